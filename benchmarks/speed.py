"""How fast and how small is sql-memory beside its peers? See docs/speed.md. It runs on Linux."""

import argparse
import os
import platform
import sqlite3
import sys
import tempfile
from importlib import metadata
from pathlib import Path

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.trials import environment
from benchmarks.trials.palace import beside_mempalace
from benchmarks.trials.server import on_server
from benchmarks.trials.stores import small_operations
from benchmarks.trials.timing import HEADER
from benchmarks.trials.turns import Conversations

_REPORTED = ("mempalace", "chromadb", "langgraph-checkpoint-sqlite", "huey", "onnxruntime")


def beside_peers(data, folder, only):
    versions = ", ".join(f"{name} {metadata.version(name)}" for name in _REPORTED)
    yield f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version}, {versions}."
    yield f"{len(os.sched_getaffinity(0))} cores, load {os.getloadavg()[0]:.1f}, {data.size} distinct turns.\n"
    yield HEADER
    # Beside the environment, since a temporary folder may be in memory, where a commit costs nothing.
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        if only != "mempalace":
            yield from small_operations(data, Path(scratch))
        if only != "stores":
            yield from beside_mempalace(data, Path(scratch), folder / "palaces")


def main(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="LoCoMo, as benchmarks/datasets.py reads it")
    where = parser.add_mutually_exclusive_group(required=True)
    where.add_argument("--peers", type=Path, metavar="FOLDER", help="their environment, made if need be, and kept")
    where.add_argument("--backend", help="time this server alone, in namespaces named speed-* that are left there")
    parser.add_argument("--only", choices=("stores", "mempalace"), help="one half of the table")
    parser.add_argument("--items", type=int, default=100_000, help="how many the server holds")
    args = parser.parse_args(arguments)
    if not args.data.exists():
        parser.error(f"{args.data} does not exist")
    if args.backend:
        lines = on_server(Conversations(args.data), args.backend, args.items)
    elif environment.is_inside(args.peers):
        lines = beside_peers(Conversations(args.data), args.peers, args.only)
    else:
        again = [Path(__file__).resolve(), args.data.resolve(), "--peers", args.peers.resolve()]
        return environment.run_inside(args.peers.resolve(), again + ["--only", args.only] * bool(args.only))
    for line in lines:
        print(line, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
