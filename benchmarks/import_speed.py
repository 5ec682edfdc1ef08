"""Imports a generated ChatGPT export, words only, beside a plain load of the same messages into SQLite and FTS5.

    python -m benchmarks.import_speed DATA --megabytes 50 500

DATA is LongMemEval or LoCoMo (see datasets.py), whose turns are the messages. Each run has a process of its own.
"""

import argparse
import itertools
import json
import random
import sqlite3
import tempfile
import uuid
from pathlib import Path

from benchmarks.datasets import data_files, read_cases
from benchmarks.processes import in_new_process, measured
from sql_memory import SQLMemory


def conversation(turns, chance):
    """With the fields that a real export has."""
    names = [str(uuid.UUID(int=chance.getrandbits(128))) for _ in range(len(turns) + 2)]
    start = 1.7e9 + chance.random() * 5e7
    mapping = {names[0]: {"id": names[0], "message": None, "parent": None, "children": names[1:2]}}
    for place, (role, text) in enumerate(turns, 1):
        message = {
            "id": names[place],
            "author": {"role": role, "name": None, "metadata": {}},
            "create_time": start + 30 * place,
            "update_time": None,
            "content": {"content_type": "text", "parts": [text]},
            "status": "finished_successfully",
            "end_turn": role == "assistant" or None,
            "weight": 1.0,
            "metadata": {"model_slug": "a-model", "message_type": None, "timestamp_": "absolute"},
            "recipient": "all",
        }
        children = names[place + 1 : -1][:1]
        mapping[names[place]] = {
            "id": names[place],
            "message": message,
            "parent": names[place - 1],
            "children": children,
        }
    title = turns[0][1][:40]
    return {"title": title, "create_time": start, "mapping": mapping, "current_node": names[-2], "id": names[-1]}


def generate(data, export, megabytes):
    """Also writes the bare messages, which spares the peer all parsing of the export."""
    sessions = [session for file in data_files(data) for case in read_cases(file) for session in case["sessions"]]
    said = [
        [(turn["role"], turn["content"]) for turn in each["messages"] if turn["content"].strip()] for each in sessions
    ]
    chance, count, characters = random.Random(1), 0, 0
    with export.open("w") as out, export.with_suffix(".jsonl").open("w") as bare:
        for turns in itertools.cycle(filter(None, said)):
            out.write(("," if count else "[") + json.dumps(conversation(turns, chance)))
            bare.writelines(json.dumps(turn) + "\n" for turn in turns)
            count, characters = count + len(turns), characters + sum(len(text) for _, text in turns)
            if out.tell() >= megabytes * 1e6:
                break
        out.write("]")
    return count, characters


def ours(export, database):
    with SQLMemory(path=database, embedder=None) as memory:
        report = memory.mine(export, progress=False)
    return report["messages"] + report["duplicates"]


def plain(export, database):
    connection = sqlite3.connect(database)
    connection.executescript(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;"
        " CREATE VIRTUAL TABLE messages USING fts5 (role UNINDEXED, content, tokenize = 'porter unicode61')"
    )
    count = 0
    with export.with_suffix(".jsonl").open() as lines:
        while batch := list(map(json.loads, itertools.islice(lines, 1000))):
            with connection:
                count += connection.executemany("INSERT INTO messages VALUES (?, ?)", batch).rowcount
    connection.close()
    return count


def main(argv=None):
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--megabytes", type=float, nargs="+", default=[50, 500])
    arguments = parser.parse_args(argv)
    for megabytes in arguments.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            export = Path(folder, "conversations.json")
            expected, characters = in_new_process(generate, arguments.data, export, megabytes)
            print(f"{megabytes:g} MB: {expected:,} messages of {characters / expected:.0f} characters on average")
            for label, load, name in (("mine", ours, "a"), ("mine again", ours, "a"), ("sqlite3 + FTS5", plain, "b")):
                database = Path(folder, f"{name}.db")
                count, wall, cpu, helper, peak = in_new_process(measured, load, export, database)
                assert count == expected, f"{label} met {count} messages"
                print(
                    f"  {label:15} wall {wall:6.1f} s ({count / wall:7,.0f}/s)  CPU {cpu:5.1f} + {helper:5.1f} s"
                    f"  peak {peak:4.0f} MB  file {database.stat().st_size / 1e6:,.0f} MB",
                    flush=True,
                )


if __name__ == "__main__":
    main()
