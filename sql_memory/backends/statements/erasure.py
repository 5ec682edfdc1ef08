"""Erasing what is not a whole item, and emptying a namespace."""

from ...kinds import EVENT, MESSAGE, SESSION_SOURCE
from ..operation import EXACT, Operation, RowSet, query
from . import index, items, rollups
from .index import OURS
from .transfer import DERIVATION, PARTS, SESSION, select

_IDS = "(SELECT [value] FROM LIST(@ids) AS o)"

_OF_SESSION = {
    SESSION.name: f" AND [session_key] {EXACT} = @session",
    MESSAGE.name: " AND [session] = @session",
    EVENT.name: f" AND [source] = '{SESSION_SOURCE}'",
    DERIVATION.name: "",
}
SESSION_PARTS = [PARTS[name] for name in _OF_SESSION]
OF_SESSION = query(*(select(part) + _OF_SESSION[part.name] for part in SESSION_PARTS), is_slow=True)
"""All that erasing from one session can concern."""

BLANK_ROLLUPS = Operation(rollups.BLANK, row_sets=[rollups.PERIODS])
VERSIONS = Operation(
    (
        *index.LOCK,
        f"DELETE FROM memory.History WHERE {OURS} AND [item_id] IN {_IDS}"
        " AND [number] IN (SELECT [value] FROM LIST(@numbers) AS k)",
    )
)
SESSIONS = Operation(
    (
        *index.LOCK,
        f"DELETE FROM memory.Sessions WHERE {OURS} AND [id] IN {_IDS}",
        f"DELETE FROM memory.Derivations WHERE {OURS} AND [source_id] IN {_IDS}",
    )
)
_EMPTIED = RowSet("sessions", "s", ("id", "session", "count"))
# Not one that has had a context or a message added since it was read.
EMPTIED_SESSIONS = Operation(
    (
        *index.LOCK,
        f"DELETE FROM memory.Sessions WHERE {OURS} AND COALESCE(DATALENGTH([metadata]), 0) = 0"
        f" AND [id] IN (SELECT s.[id] FROM {_EMPTIED} WHERE s.[count] ="
        f" (SELECT COUNT(*) FROM memory.Messages AS m WHERE m.{OURS} AND m.[session] = s.[session]))",
    ),
    row_sets=[_EMPTIED],
)
CONTEXTS = Operation([f"UPDATE memory.Sessions SET [metadata] = '' WHERE {OURS} AND [id] IN {_IDS}"])

# The namespace's own row stays: its revision must never go back, since other processes' caches follow it.
EVERYTHING = Operation(
    (
        *items.drop_entries("1 = 1"),
        items.DELETE_ENTRIES,
        *(f"DELETE FROM memory.{part.table} WHERE {OURS}" for part in PARTS.values()),
    ),
    is_slow=True,
)
