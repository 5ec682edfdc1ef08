"""Runs a job in a process of its own, and says what it cost."""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from typing import Any, NamedTuple


class Cost(NamedTuple):
    result: Any
    wall: float
    cpu: float
    helper_cpu: float
    """Of the processes that the job started."""
    peak: float
    """In MB, theirs included."""


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def peak_megabytes(who=resource.RUSAGE_SELF):
    return resource.getrusage(who).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6


def measured(job, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = job(*arguments)
    helpers = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = peak_megabytes() + peak_megabytes(resource.RUSAGE_CHILDREN)
    return Cost(
        result, time.perf_counter() - wall, time.process_time() - cpu, helpers.ru_utime + helpers.ru_stime, peak
    )
