"""A first look at sql-memory: python examples/quickstart.py [backend]

With no backend and no settings, this uses an SQLite file under ~/.sql-memory.
"""

import sys

from sql_memory import get_memory

mem = get_memory(sys.argv[1] if len(sys.argv) > 1 else None, namespace="quickstart")
print(mem.location)

mem.remember("facts", "user_timezone", "User is in EST/EDT", importance=7, tags="user,prefs")
print("recall:", mem.recall("facts", "user_timezone"))
for hit in mem.search_memories("which timezone?"):
    print(f"search: {hit['score']:.2f} {hit['key']}: {hit['snippet']}")

task_id = mem.queue_task("my_agent", "process_data", payload={"source": "api"}, priority=3)
mem.work("my_agent", lambda task: f"processed {task['payload']}", until_empty=True)
print("task:", mem.get(task_id)["result"])

mem.log_event("task_finished", agent="my_agent", description="Processed the data from the API")
print("log:", mem.get_recent_activity(1)[0]["description"])

todo_id = mem.add_todo("Fix the login bug", priority=2, tags="bug,auth")
print("todo done:", mem.complete_todo(todo_id))
print("ping:", mem.ping())
