"""Migrations that are killed part of the way through."""

import time
from collections import Counter

from benchmarks.scenarios import SPAWN
from sql_memory import SQLMemory


def _migrate(place, started):
    with SQLMemory(**place, embedder=None) as memory:
        started.set()
        memory.ensure_schema()


def kill_migrations(new_database, kills=60):
    """Kills a migration at evenly spread moments. `new_database` is a context manager whose value has a `place`."""
    problems, steps_left, duration = [], Counter(), None
    # The first run is left to finish, to learn how long one takes.
    for kill in range(kills + 1):
        with new_database() as database:
            started = SPAWN.Event()
            process = SPAWN.Process(target=_migrate, args=(database.place, started))
            process.start()
            started.wait()
            start = time.monotonic()
            process.join(duration and duration * kill / (kills + 1))
            process.kill()
            process.join()
            duration = duration or time.monotonic() - start
            with SQLMemory(**database.place, embedder=None) as memory:
                steps_left[len(memory.ensure_schema())] += bool(kill)
                memory.remember("facts", "k", "a walrus")
                problems += memory.check() + ["Search finds nothing."] * (not memory.search("walrus"))
    return {"kills": kills, "runs by migrations left": dict(sorted(steps_left.items())), "problems": problems}
