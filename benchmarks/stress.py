"""Is anything lost or done twice when workers are killed, writers collide or links fail? See docs/reliability.md."""

import argparse
import json
import sys
import tempfile
import time
import uuid
from pathlib import Path

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.scenarios.kills import kill_workers
from benchmarks.scenarios.links import bad_links, restart_server
from benchmarks.scenarios.migrations import kill_migrations
from benchmarks.scenarios.writers import write_together


def _kill_migrations_on(backend, folder):
    """A server's login must be allowed to create databases."""
    from tests.support.servers import Files, Server, settings_of

    if not backend:
        return kill_migrations(Files(Path(folder)).new_database)
    with Server(settings_of(backend)) as server:
        return kill_migrations(server.new_database, kills=12)


def main():
    scenarios = {
        "kills": lambda place: kill_workers(place, args.tasks, kills=args.kills, lease=args.lease, seed=args.seed),
        "processes": write_together,
        "threads": lambda place: write_together(place, "threads"),
        "forks": lambda place: write_together(place, "forks", embedder="auto"),
        "migrations": lambda place: _kill_migrations_on(args.backend, folder),
        "links": lambda place: bad_links(place, timeout=args.timeout),
        "restart": lambda place: restart_server(place, args.restart_command),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="+", choices=scenarios)
    parser.add_argument(
        "--backend", help="a server to use, in new namespaces that are left there; else new SQLite files"
    )
    parser.add_argument("--restart-command", help="restarts that server, for the restart scenario")
    parser.add_argument("--tasks", type=int, default=10_000)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--lease", type=float, default=5.0)
    parser.add_argument("--timeout", type=float, default=20.0, help="the timeout setting, for links")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    if {"links", "restart"} & {*args.scenarios} and not args.backend:
        parser.error("links and restart need --backend")
    if "restart" in args.scenarios and not args.restart_command:
        parser.error("restart needs --restart-command")
    failed = False
    for name in args.scenarios:
        with tempfile.TemporaryDirectory() as folder:
            on_server = {"backend": args.backend, "namespace": f"stress-{uuid.uuid4()}"}
            start = time.monotonic()
            figures = scenarios[name](on_server if args.backend else {"path": str(Path(folder, "stress.db"))})
        print(name, json.dumps(figures | {"seconds": round(time.monotonic() - start)}), flush=True)
        failed |= bool(figures["problems"])
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
