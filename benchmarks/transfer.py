"""Exports, restores, backs up and erases from an SQLite store, beside what plain sqlite3 does for the same job.

    python -m benchmarks.transfer DATA --messages 10000 100000

DATA is LongMemEval or LoCoMo (see datasets.py), whose sentences make the messages. Each job has a process of its own.
"""

import argparse
import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from benchmarks.corpus import SESSION_LENGTH, Corpus
from benchmarks.processes import in_new_process, measured
from sql_memory import SQLMemory


def opened(database):
    return SQLMemory(path=database, embedder=None)


def generate(data, database, count):
    corpus = Corpus(data)
    with opened(database) as memory:
        for number in range(count // SESSION_LENGTH):
            memory.add_messages(f"session {number}", corpus.session(number))


def export(folder, database):
    with opened(database) as memory:
        memory.export(folder / "all.jsonl", progress=False)


def dump(folder, database):
    with closing(sqlite3.connect(database)) as connection, (folder / "plain.jsonl").open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in connection.execute("SELECT * FROM Messages"))


def restore(folder, database):
    with opened(folder / "restored.db") as memory:
        memory.restore(folder / "all.jsonl", progress=False)


def backup(folder, database):
    with opened(database) as memory:
        memory.backup(folder / "backup.db")


def vacuum_into(folder, database):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM INTO ?", [str(folder / "plain.db")])


def erase(folder, database, scrub=True):
    with opened(database) as memory:
        assert memory.erase(memory.items(limit=1)[0]["id"], scrub=scrub)


def erase_unscrubbed(folder, database):
    erase(folder, database, scrub=False)


def erase_where(folder, database):
    with opened(database) as memory:
        memory.remember("facts", "door", "The code is zebra-771")
        assert len(memory.erase_where(containing="ZEBRA-771", dry_run=False)) == 1


def vacuum(folder, database):
    with closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM")


JOBS = {
    "export": export,
    "sqlite3: each message as JSON": dump,
    "restore": restore,
    "restore again": restore,
    "backup": backup,
    "sqlite3: VACUUM INTO": vacuum_into,
    "erase": erase,
    "erase(scrub=False)": erase_unscrubbed,
    "erase_where(containing=)": erase_where,
    "sqlite3: VACUUM": vacuum,
}


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--messages", type=int, nargs="+", default=[10_000, 100_000])
    arguments = parser.parse_args(argv)
    for count in arguments.messages:
        with tempfile.TemporaryDirectory() as name:
            folder, database = Path(name), Path(name, "store.db")
            in_new_process(generate, arguments.data, database, count)
            print(f"{count:,} messages, {database.stat().st_size / 1e6:,.0f} MB")
            for label, job in JOBS.items():
                _, wall, cpu, _, peak = in_new_process(measured, job, folder, database)
                print(f"  {label:28} wall {wall:6.2f} s  CPU {cpu:6.2f} s  peak {peak:4.0f} MB", flush=True)


if __name__ == "__main__":
    main()
