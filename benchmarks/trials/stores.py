"""Single writes, reads and jobs on new files, beside a key-value store and a queue."""

from benchmarks.trials.contenders import BareSQLite, Huey, LangGraph, Ours
from benchmarks.trials.timing import Runner, interleaved, row

_CALLS = 3000
_AT_A_TIME = 50


def small_operations(data, scratch):
    turns = data.turns(_CALLS)
    with (
        Runner(Ours, {"path": scratch / "words.db", "embedder": None}) as ours,
        Runner(BareSQLite, scratch / "bare.db") as bare,
        Runner(LangGraph, scratch / "langgraph.db") as langgraph,
        Runner(Huey, scratch / "huey.db") as huey,
    ):

        def race(method, peers):
            times = interleaved({"ours": ours, **peers}, method, turns, _AT_A_TIME)
            return times.pop("ours").figure(), *({name: each.figure()} for name, each in times.items())

        put, in_store, in_table = race("put", {"LangGraph `put`": langgraph, "sqlite3 insert and commit": bare})
        yield row("`remember`, words only", put, in_store, 1)
        yield row("`remember`, words only", put, in_table, 4)
        yield row("`recall`", *race("get", {"LangGraph `get`": langgraph}), 1)
        yield row("queue, claim and complete", *race("run_job", {"huey enqueue, dequeue and run": huey}), 1.5)
        yield row("`log_event`", *race("log", {}))
