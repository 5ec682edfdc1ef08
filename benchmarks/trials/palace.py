"""Import, search, writes with the model, start-up and size, beside both of MemPalace's backends."""

import os
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from importlib import metadata

from benchmarks.trials import environment
from benchmarks.trials.contenders import HITS, BareModel, MemPalace, Ours, expect
from benchmarks.trials.timing import Runner, Times, interleaved, row, size

TURNS = 5882
_BACKENDS = {f"MemPalace, {backend}": backend for backend in ("chroma", "sqlite_exact")}
# MemPalace would take over ten minutes to embed every turn, so its import is timed on this many.
_SAMPLE = 128
_ROUNDS = 4
_QUESTIONS = 100
_ADDS = 40
_STARTS = 5


def beside_mempalace(data, scratch, kept):
    our_model, their_model = environment.fetch_models()
    *turns, first = data.turns(TURNS + 1)
    ours = scratch / "ours" / "memory.db"
    yield from _import(turns, first, ours, scratch)
    palaces = {name: scratch / backend for name, backend in _BACKENDS.items()}
    for name, filled in _filled_palaces(turns, kept / f"{metadata.version('mempalace')}-{data.size}").items():
        shutil.copytree(filled, palaces[name])
    for name, folder in palaces.items():
        yield row(
            "disk", size(environment.folder_bytes(ours.parent)), {name: size(environment.folder_bytes(folder))}, 0.5
        )
    questions = data.questions(_QUESTIONS)
    yield from _start_up(first, questions, ours, palaces)
    with _runners(ours, palaces) as runners:
        yield from _search(runners, questions)
        yield from _add(runners, turns)
    theirs = {"MemPalace": size(environment.installed_bytes("mempalace") + their_model)}
    with_model = environment.installed_bytes("sql-memory[semantic]") + our_model
    yield row("installed, with the model", size(with_model), theirs, 0.5)
    yield row("installed, words only", size(environment.installed_bytes("sql-memory")), theirs, 0.5)


@contextmanager
def _runners(ours, palaces):
    with ExitStack() as stack:
        runners = {"ours": stack.enter_context(Runner(Ours, {"path": ours}))}
        expect((mode := runners["ours"].call("search_mode")) == "words and meaning", mode)
        for name, folder in palaces.items():
            runners[name] = stack.enter_context(Runner(MemPalace, folder, _BACKENDS[name]))
        yield runners


def _peak_memory(what, runners):
    peaks = {name: size(runner.call("peak_bytes")) for name, runner in runners.items()}
    return row(f"peak memory, {what}", peaks.pop("ours"), peaks, 0.5)


def _import(turns, first, ours, scratch):
    with _runners(ours, {name: scratch / f"sample-{backend}" for name, backend in _BACKENDS.items()}) as runners:
        shares = {name: turns if name == "ours" else turns[:_SAMPLE] for name in runners}
        times = {name: Times() for name in runners}
        for runner in runners.values():
            # Loads the model, which the rows on start-up are about.
            runner.call("load", [first])
        for part in range(_ROUNDS):
            for name, share in shares.items():
                batch = share[len(share) * part // _ROUNDS : len(share) * (part + 1) // _ROUNDS]
                times[name] += runners[name].time("load", [batch])
        figures = {name: times[name].for_each(len(share)) for name, share in shares.items()}
        yield row("import until `flush()` returns, each turn", figures.pop("ours"), figures, 0.1)
        yield _peak_memory("importing", runners)


def _filled_palaces(turns, kept):
    """Filled with vectors from the quantized copy of MemPalace's model, and kept for the next run."""
    folders = {name: kept / backend for name, backend in _BACKENDS.items()}
    if not (kept / "full").exists():
        shutil.rmtree(kept, ignore_errors=True)
        with Runner(BareModel) as model:
            vectors = model.call("vectors", [turn.text for turn in turns])
        for name, folder in folders.items():
            with Runner(MemPalace, folder, _BACKENDS[name]) as palace:
                for start in range(0, len(turns), 1000):
                    palace.call("load", turns[start : start + 1000], vectors[start : start + 1000])
        (kept / "full").touch()
    return folders


def _search(runners, questions):
    with Runner(BareModel, TURNS) as bare:
        racing = runners | {"bare": bare}
        interleaved(racing, "search", questions[:1], 1)
        times = interleaved(racing, "search", questions, 10)
    ours, least = times.pop("ours"), times.pop("bare")
    for percentile in (50, 95):
        theirs = {name: each.figure(percentile) for name, each in times.items()}
        yield row(f"search with the model, p{percentile}", ours.figure(percentile), theirs, 0.1)
    yield row("search with the model, p50", ours.figure(), {"one embedding and one matrix product": least.figure()}, 2)
    yield _peak_memory("searching", runners)


def _add(runners, turns):
    new = [turn._replace(key=f"new-{turn.key}") for turn in turns[: 2 * _ADDS + 6]]
    interleaved(runners, "put", new[:1], 1)
    times = {name: each.figure() for name, each in interleaved(runners, "put", new[1 : _ADDS + 1], 10).items()}
    yield row("`remember` with the model on", times.pop("ours"), times, 0.02)
    ours = runners["ours"]
    yield row("… until its vector is there, with `flush()`", ours.time("put_and_flush", new[-_ADDS:]).figure(), times)
    unprompted = ours.time("put_and_wait", new[_ADDS + 1 : -_ADDS]).figure()._replace(cpu=None)
    yield row("… until its vector is there, unprompted", unprompted, times)


def _start_up(turn, questions, ours, palaces):
    def our_code(call, embedder="auto"):
        return f"from sql_memory import SQLMemory\nassert SQLMemory(path={str(ours)!r}, embedder={embedder!r}).{call}"

    def their_code(question):
        request = MemPalace.request("search", query=question, limit=HITS)
        answer = f"handle_request({request!r})['result']['content'][0]['text']"
        return f"import json\nfrom mempalace.mcp_server import handle_request\nassert json.loads({answer})['results']"

    with Runner(Ours, {"path": ours}) as runner:
        runner.time("put", [turn])
    times = {name: Times() for name in ("model", "words", "recall", "imports", *palaces)}
    for question in questions[:_STARTS]:
        search = f"search({question!r}, limit={HITS})"
        for name, folder in palaces.items():
            times[name] += _new_process(their_code(question), MemPalace.variables(folder, _BACKENDS[name]))
        times["model"] += _new_process(our_code(search))
        for _ in range(3):
            times["words"] += _new_process(our_code(search, None))
            times["recall"] += _new_process(our_code(f"recall('turns', {turn.key!r})"))
            times["imports"] += _new_process("import sqlite3, json, logging, uuid")
    figures = {name: each.figure() for name, each in times.items()}
    theirs = {name: figures[name] for name in palaces}
    yield row("new process to first search, with the model", figures["model"], theirs, 1 / 3)
    yield row("new process to first search, words only", figures["words"], theirs, 0.1)
    imports = {"importing sqlite3, json, logging and uuid": figures["imports"]}
    yield row("new process to first `recall`", figures["recall"], imports, 3)


def _new_process(code, variables=None):
    """Ends at the first result, so what a contender does on its way out is not counted."""
    code += "\nimport os\nos._exit(0)"
    before, start = os.times(), time.perf_counter()
    done = subprocess.run([sys.executable, "-c", code], env=os.environ | (variables or {}), capture_output=True)
    seconds, after = time.perf_counter() - start, os.times()
    expect(done.returncode == 0, done.stderr[-300:])
    return Times([seconds], sum(after[2:4]) - sum(before[2:4]))
