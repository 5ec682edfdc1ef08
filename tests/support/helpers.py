import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone


def utc(*parts):
    return datetime(*parts, tzinfo=timezone.utc)


def column(rows, name="content"):
    return [row[name] for row in rows]


def in_threads(count, function):
    with ThreadPoolExecutor(count) as threads:
        return list(threads.map(function, range(count)))


def eventually(condition, seconds=60):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def python(*arguments, check=True, **options):
    done = subprocess.run(
        [sys.executable, *map(str, arguments)], capture_output=True, text=True, timeout=300, **options
    )
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def as_variables(place, backend):
    return {f"SQL_{backend}_{name}": str(value) for name, value in place.items() if name != "backend"}


def one_of_each(mem, text):
    """An item of every kind, by its kind."""
    return {
        "memory": mem.remember("facts", "a key", text),
        "knowledge": mem.store_knowledge("docs", "a key", text),
        "message": mem.add_messages("a session", [{"role": "user", "content": text}])[0],
        "event": mem.log_event("noted", description=text),
        "todo": mem.add_todo(text),
        "task": mem.queue_task("an agent", "a type", text),
    }


def remember_all(mem, texts, **fields):
    """Under keys that add no words."""
    start = len(mem.items(status=None))
    return mem.remember_many(
        {"category": "-", "key": "-" * (start + n + 1), "content": text, **fields} for n, text in enumerate(texts)
    )


def say(mem, session, *texts):
    return mem.add_messages(session, [{"role": "user", "content": text} for text in texts])
