"""Writers that start at the same moment."""

import multiprocessing
import threading

from benchmarks.scenarios import EVERYTHING, SPAWN
from sql_memory import SQLMemory


def _write_notes(memory, place, writer, rows, barrier):
    barrier.wait()
    memory = memory or SQLMemory(**place, embedder=None)
    for row in range(rows):
        memory.remember("notes", f"{writer}-{row}", f"Note {row} from writer {writer} is about the harbour.")
        memory.remember("shared", "one key", f"{writer}-{row}")
    memory.flush()
    if not memory.search("harbour"):
        raise AssertionError("A writer could not find what it wrote.")


def write_together(place, how="processes", writers=16, rows=100, embedder=None):
    """Writers that start at one moment: new processes, threads, or forks of a process that is using the memory."""
    context = multiprocessing.get_context("fork") if how == "forks" else SPAWN
    barrier = context.Barrier(writers)
    failures = []

    def as_thread(*args):
        try:
            _write_notes(*args)
        except Exception as error:
            failures.append(repr(error))

    with SQLMemory(**place, embedder=embedder) as memory:
        if how == "forks":
            memory.log_event("started", description="The parent has its connections and its model in use.")
            memory.flush()
            memory.log_event("forking", description="This one is still on its way to the model.")
        kind, target = (threading.Thread, as_thread) if how == "threads" else (context.Process, _write_notes)
        # Half of the threads share an instance, and half open their own.
        shares = [how == "forks" or (how == "threads" and writer % 2) for writer in range(writers)]
        running = [
            kind(target=target, args=(memory if shared else None, place, writer, rows, barrier))
            for writer, shared in enumerate(shares)
        ]
        for each in running:
            each.start()
        for each in running:
            each.join()
        failures += [f"A writer ended with {each.exitcode}." for each in running if getattr(each, "exitcode", 0)]
        memory.flush()
        notes = len(memory.get_recent("notes", EVERYTHING))
        shared = len(memory.get_recent("shared", EVERYTHING)), len(memory.history("shared", "one key")) + 1
        failures += [f"{notes} of {writers * rows} notes are there."] * (notes != writers * rows)
        failures += [f"The shared key has (entries, values) {shared}."] * (shared != (1, writers * rows))
        status = memory.status()
        failures += [f"{status['vectors_pending']} vectors are missing."] * bool(status["vectors_pending"])
        return {"notes": notes, "search": status["search_mode"], "problems": failures + memory.check()}
