"""Is anything lost or done twice when workers are killed, writers collide or links fail? See docs/reliability.md.

Each scenario takes `place`, the keyword arguments of SQLMemory, and returns its figures and its `problems`.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import random
import shlex
import subprocess
import sys
import tempfile
import threading
import time
import uuid
from collections import Counter, defaultdict
from pathlib import Path

if not __package__:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.proxy import FAULTS, Proxy
from sql_memory import BackendUnavailable, SQLMemory

SPAWN = multiprocessing.get_context("spawn")
EVERYTHING = 10_000_000
# What the scheduler of a busy machine may add to a timeout.
SLACK_SECONDS = 1.0


def _work_until_killed(place, journal, lease, first_claim):
    """Notes each step once the library has acknowledged it, with a write that a kill cannot tear."""
    descriptor = os.open(journal, os.O_WRONLY | os.O_APPEND | os.O_CREAT)

    def note(*fields):
        os.write(descriptor, json.dumps(fields).encode() + b"\n")

    memory = SQLMemory(**place, embedder=None)
    while True:
        task = memory.claim_next_task("stress", lease=lease)
        if task is None:
            time.sleep(0.05)
            continue
        first_claim.value = 1
        note("claimed", task["id"], task["claimed_at"].timestamp(), task["lease_until"].timestamp())
        if int(task["payload"]) % 10 == 0:
            memory.remember("stress", task["claim"], f"written for {task['id']}")
            note("wrote", task["id"], task["claim"])
        time.sleep(0.005)
        if memory.complete_task(task["id"], task["claim"]):
            note("completed", task["id"], task["claim"])


def kill_workers(place, tasks=10_000, workers=8, kills=200, lease=5.0, seed=1):
    """Kills workers at random while they drain a queue."""
    chance = random.Random(seed)
    with SQLMemory(**place, embedder=None) as memory, tempfile.TemporaryDirectory() as folder:
        queued = {memory.queue_task("stress", "count", str(n), chance.randint(1, 9)) for n in range(tasks)}
        journals = (Path(folder, f"{number}.jsonl") for number in itertools.count())

        def start():
            at_work = SPAWN.RawValue("b", 0)
            process = SPAWN.Process(target=_work_until_killed, args=(place, next(journals), lease, at_work))
            process.start()
            return process, at_work

        def unfinished():
            return sum(row["count"] for row in memory.task_counts() if row["status"] in ("pending", "processing"))

        fleet, killed, problems = [start() for _ in range(workers)], 0, []
        try:
            while (left := unfinished()) and not problems:
                # Paced by progress, so that all kills fall while there is work, and on workers that are doing it.
                busy = [slot for slot, (_, at_work) in enumerate(fleet) if at_work.value]
                due = min(kills, int(kills * 1.5 * (tasks - left) / tasks) + 1) - killed
                for slot in chance.sample(busy, min(due, len(busy))):
                    time.sleep(chance.uniform(0, 0.01))
                    fleet[slot][0].kill()
                    fleet[slot][0].join()
                    fleet[slot] = start()
                    killed += 1
                problems += [f"A worker ended by itself with {p.exitcode}." for p, _ in fleet if p.exitcode is not None]
                time.sleep(0.02 if "path" in place else 0.3)
        finally:
            for process, _ in fleet:
                process.kill()
                process.join()
        notes = [json.loads(line) for file in Path(folder).iterdir() for line in file.read_text().splitlines()]
        stored = {task["id"]: task for task in memory.list_tasks(limit=EVERYTHING)}
        problems += _audit(memory, queued, stored, notes) + memory.check()
        problems += [f"Only {killed} kills were made."] * (killed < kills)
    return {
        "tasks completed": sum(task["status"] == "completed" for task in stored.values()),
        "kills": killed,
        "leases lost": sum(task["lost_leases"] for task in stored.values()),
        "writes acknowledged": sum(note[0] == "wrote" for note in notes),
        "problems": problems,
    }


def _audit(memory, queued, stored, notes):
    problems = [f"Task {each} is lost or doubled." for each in queued ^ stored.keys()]
    problems += [f"Task {each['id']} is {each['status']}." for each in stored.values() if each["status"] != "completed"]
    leases = defaultdict(list)
    for step, task_id, *rest in notes:
        if step == "claimed":
            leases[task_id].append(rest)
        elif step == "completed" and stored[task_id]["result"] != rest[0]:
            problems.append(f"Task {task_id} was completed twice.")
        elif step == "wrote" and memory.recall("stress", rest[0]) != f"written for {task_id}":
            problems.append(f"An acknowledged write for task {task_id} is lost.")
    for task_id, held in leases.items():
        if any(later[0] < earlier[1] for earlier, later in itertools.pairwise(sorted(held))):
            problems.append(f"Two leases on task {task_id} overlap.")
    return problems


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


def _round_of_calls(memory, number, before_call):
    """One call of each kind that must not be doubled. Returns the longest that any took, and what went wrong."""
    longest = 0.0

    def call(method, *args, **kwargs):
        nonlocal longest
        before_call()
        start = time.monotonic()
        result = method(*args, **kwargs)
        longest = max(longest, time.monotonic() - start)
        return result

    call(memory.remember, "links", "one key", f"value {number}")
    call(memory.log_event, "link", description=str(number))
    call(memory.add_messages, "links", [{"role": "user", "content": f"{number}{part}"} for part in "ab"])
    task_id = call(memory.queue_task, "links", "count", str(number), max_retries=1)
    answers = []
    for finish in (memory.fail_task, memory.complete_task):
        task = call(memory.claim_next_task, "links")
        answers += [task is not None and task["id"] == task_id, call(finish, task_id)]
    return longest, [f"Round {number} was answered {answers}."] * (not all(answers))


def _audit_rounds(memory, rounds):
    values = [version["content"] for version in memory.history("links", "one key")] + [
        memory.recall("links", "one key")
    ]
    found = {
        "values": (values, [f"value {n}" for n in range(rounds)]),
        "events": (
            sorted(int(e["description"]) for e in memory.get_recent_activity(EVERYTHING)),
            list(range(rounds)),
        ),
        "messages": (
            [m["content"] for m in memory.get_messages("links")],
            [f"{n}{p}" for n in range(rounds) for p in "ab"],
        ),
        "tasks": (
            Counter((t["status"], t["retries"], t["lost_leases"]) for t in memory.list_tasks(limit=EVERYTHING)),
            {("completed", 1, 0): rounds},
        ),
    }
    return [f"The {name} are {got}, not {wanted}." for name, (got, wanted) in found.items() if got != wanted]


def bad_links(place, faults=tuple(FAULTS), timeout=20.0):
    """Spoils every kind of call with every fault, through a proxy, and then lets the link go silent for good."""
    with SQLMemory(**place, embedder=None) as direct:
        proxy = Proxy(direct.settings.server, direct.settings.port or 1433, late_by=timeout * 0.75)
        through = {"server": "127.0.0.1", "port": proxy.port, "timeout": timeout, "retry_delay": 0}
        with proxy, SQLMemory(**place | through, embedder=None) as memory:
            longest, problems = _round_of_calls(memory, 0, lambda: None)
            for number, fault in enumerate(faults, 1):
                took, wrong = _round_of_calls(memory, number, lambda fault=fault: proxy.spoil_next(fault))
                longest, problems = max(longest, took), problems + wrong
            proxy.wait_for_late_requests()
            proxy.silent, start = True, time.monotonic()
            try:
                problems.append(f"A dead link answered {memory.recall('links', 'one key')!r}.")
            except BackendUnavailable:
                gave_up = time.monotonic() - start
                problems += [f"A call took {gave_up:.1f} s."] * (max(longest, gave_up) > timeout + SLACK_SECONDS)
        problems += _audit_rounds(direct, len(faults) + 1) + direct.check()
    figures = {"faults": sum(proxy.done.values()), "timeout": timeout, "longest call": round(longest, 1)}
    return figures | {"gave up on a dead link after": round(gave_up, 1), "problems": problems}


def restart_server(place, command, restarts=3):
    """Keeps calling while `command` restarts the server."""
    with SQLMemory(**place, embedder=None, retry_delay=0) as memory:
        (longest, problems), rounds = _round_of_calls(memory, 0, lambda: None), 1
        for _ in range(restarts):
            with subprocess.Popen(shlex.split(command), stdout=subprocess.DEVNULL) as restart:
                while restart.poll() is None:
                    took, wrong = _round_of_calls(memory, rounds, lambda: None)
                    longest, problems, rounds = max(longest, took), problems + wrong, rounds + 1
            problems += [f"The restart command ended with {restart.returncode}."] * bool(restart.returncode)
        problems += _audit_rounds(memory, rounds) + memory.check()
    return {
        "restarts": restarts,
        "calls": rounds * 8,
        "longest call": round(longest, 1),
        "problems": problems,
    }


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
