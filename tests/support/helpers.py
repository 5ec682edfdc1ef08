import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timezone

QUICK_START = """
from sql_memory import SQLMemory, get_memory

mem = get_memory('cloud')
mem.remember('facts', 'user_timezone', 'User is in EST/EDT', importance=7, tags='user,prefs')
assert mem.recall('facts', 'user_timezone') == 'User is in EST/EDT'
assert mem.search_memories('timezone')[0]['key'] == 'user_timezone'
task_id = mem.queue_task('my_agent', 'process_data', payload='{"source":"api"}', priority=3)
mem.log_event(event_type='task_started', agent='my_agent', description='Processing began')
todo_id = mem.add_todo('Fix the login bug', priority=2, tags='bug,auth')
assert mem.complete_todo(todo_id)
assert mem.ping()
"""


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


def by_topic(texts):
    """An embedder under which "alike" is exact."""
    topics = (("dog", "puppy"), ("car", "sedan"), ("coffee", "espresso"))
    return [[sum(word in text for word in words) for words in topics] for text in texts]
