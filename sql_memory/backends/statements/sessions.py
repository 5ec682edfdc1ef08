"""Sessions and their messages. Adopted tables can have several rows for a session; changes reach them all."""

from ...kinds import ACTIVE, EVENT, MESSAGE
from ..operation import EXACT, FIRST, LIMIT, Guard, Operation, insert, parameters, query
from . import index, items
from .index import OURS

# The first comparison can use the index; the second ignores the column's collation.
_SESSION = f"{OURS} AND [session_key] = @session AND [session_key] {EXACT} = @session"
_NEWEST = f"FROM memory.Sessions WHERE {_SESSION} ORDER BY [started_at] DESC {FIRST}"

_CREATE = insert(
    "Sessions",
    {**parameters("id", "namespace", "started_at"), "session_key": "@session", "status": f"'{ACTIVE}'"},
    f"WHERE NOT EXISTS (SELECT 1 FROM memory.Sessions WHERE {_SESSION})",
)


def _change(assignments: str) -> str:
    return f"UPDATE memory.Sessions SET {assignments} WHERE {_SESSION}"


_REOPEN = f"[status] = '{ACTIVE}', [ended_at] = NULL"
_ID = f"SELECT [id] {_NEWEST}"

START = Operation((*index.LOCK, _CREATE, _change(f"{_REOPEN}, [agent] = COALESCE(@agent, [agent])")), [_ID])
END = Operation(
    [
        Guard(
            _change("[status] = 'ended', [ended_at] = @ended_at") + f" AND COALESCE([status], '{ACTIVE}') = '{ACTIVE}'"
        )
    ],
    [f"SELECT [id], [agent] {_NEWEST}"],
)
SAVE_CONTEXT = Operation((*index.LOCK, _CREATE, _change("[metadata] = @metadata")), [_ID])
CONTEXT = query(f"SELECT [metadata] {_NEWEST}")
LIST = query(
    "SELECT [id], [session_key] AS [session], COALESCE([agent], '') AS [agent],"
    f" COALESCE([status], '{ACTIVE}') AS [status], [started_at], [ended_at]"
    f" FROM memory.Sessions WHERE {OURS} ORDER BY [started_at] DESC {LIMIT}"
)

_LAST_MESSAGE = (
    f"(SELECT COALESCE(MAX(m.[position]), 0) FROM memory.Messages AS m WHERE m.{OURS} AND m.[session] = @session)"
)
ADD_MESSAGES = items.append(
    MESSAGE,
    before=(_CREATE, _change(f"{_REOPEN}, [last_position] = {_LAST_MESSAGE} + @count")),
    overrides={
        "position": f"(SELECT MAX([last_position]) FROM memory.Sessions WHERE {_SESSION}) - @count + r.[position]"
    },
)
LATEST_MESSAGES = query(
    f"{items.select(MESSAGE)} WHERE t.{OURS} AND t.[session] = @session AND t.[status] = '{ACTIVE}'"
    f" ORDER BY t.[position] DESC {LIMIT}"
)

# A summary is derived from its session, by which it is found again, and from the messages that it may quote.
SUMMARIES = query(f"SELECT [derived_id] FROM memory.Derivations WHERE {OURS} AND [source_id] = @id")
_STILL_THERE = (
    "(SELECT COUNT(*) FROM LIST(@orderings) AS o CROSS JOIN memory.Items AS i"
    f" WHERE i.{OURS} AND i.[ordering] = o.[value] AND i.[visible] = 1)"
)
LOG_SUMMARY = items.append(
    EVENT,
    before=(
        index.only_if(f"{_STILL_THERE} = @count"),
        insert(
            "Derivations",
            {"namespace": "@namespace", "source_id": "o.[value]", "derived_id": "@derived_id"},
            "FROM LIST(@ids) AS o",
        ),
    ),
)
