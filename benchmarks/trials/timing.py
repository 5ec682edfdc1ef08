"""Times contenders in turn, each in a process of its own, and sets their figures against a target."""

import multiprocessing
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

HEADER = "| | Ours | Peer | Its figure | Ours ÷ peer | Target | Met |\n|---|--:|---|--:|--:|--:|---|"

_contender = None


class Times:
    """The seconds that each call took, and the processor time of all."""

    def __init__(self, calls=(), cpu=0.0):
        self.calls, self.cpu = list(calls), cpu

    def __add__(self, other):
        return Times(self.calls + other.calls, self.cpu + other.cpu)

    def figure(self, percentile=50):
        if percentile == 50:
            return Figure(statistics.median(self.calls), cpu=self.cpu / len(self.calls))
        return Figure(sorted(self.calls)[len(self.calls) * percentile // 100])

    def for_each(self, rows):
        return Figure(sum(self.calls) / rows, cpu=self.cpu / rows)


class Figure(NamedTuple):
    value: float
    cpu: float | None = None
    is_bytes: bool = False

    def __str__(self):
        if self.is_bytes:
            return f"{self.value / 1e6:.1f} MB"
        scale, unit = (1e6, "µs") if self.value < 0.002 else (1e3, "ms")
        digits = int(self.value * scale < 100 and unit == "ms")
        cpu = "" if self.cpu is None else f" ({self.cpu * scale:.{digits}f})"
        return f"{self.value * scale:.{digits}f} {unit}{cpu}"


def size(count):
    return Figure(count, is_bytes=True)


def row(what, ours, peers=None, at_most=None):
    """A line of the table. Of several peers, the best counts. `at_most` is the target for ours over the peer's."""
    if not peers:
        return f"| {what} | {ours} | | | | | |"
    name = min(peers, key=lambda each: peers[each].value)
    ratio = ours.value / peers[name].value
    verdict = " | " if at_most is None else f"{at_most:.2g} | {'yes' if ratio <= at_most else '**no**'}"
    return f"| {what} | {ours} | {name} | {peers[name]} | {ratio:.{3 if ratio < 0.1 else 2}f} | {verdict} |"


def timed(function, arguments):
    calls, cpu = [], time.process_time()
    for each in arguments:
        start = time.perf_counter()
        function(each)
        calls.append(time.perf_counter() - start)
    return Times(calls, time.process_time() - cpu)


class Runner:
    """A contender in its own process, so that none shares another's imports, threads or memory."""

    def __init__(self, contender, *arguments):
        self._process = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._process.submit(_start, contender, arguments).result()

    def call(self, method, *arguments):
        return self._process.submit(_call, method, arguments).result()

    def time(self, method, arguments):
        return self._process.submit(_time, method, arguments).result()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        with self._process:
            self.call("close")


def interleaved(runners, method, arguments, at_a_time):
    """Each runner's times. They take turns, so that a slow spell of the machine falls on all."""
    times = {name: Times() for name in runners}
    for start in range(0, len(arguments), at_a_time):
        for name, runner in runners.items():
            times[name] += runner.time(method, arguments[start : start + at_a_time])
    return times


def _start(contender, arguments):
    global _contender
    _contender = contender(*arguments)


def _call(method, arguments):
    return getattr(_contender, method)(*arguments)


def _time(method, arguments):
    times = timed(getattr(_contender, method), arguments)
    _contender.settle()
    return times
