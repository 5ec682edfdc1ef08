"""The ledger of what has been imported, and the writes that go with it."""

from collections.abc import Sequence
from functools import cache

from ...kinds import ACTIVE, IMPORTED_KINDS, KNOWLEDGE, MESSAGE, SESSION, TASK, Kind
from ..operation import EXACT, Guard, Operation, RowSet, copied, insert, query
from . import index, items
from .index import OURS, PASSAGES

_MARKS = RowSet("marks", "g", ("origin", "item_id"))
_LINKS = RowSet("links", "d", ("source_id", "derived_id"))
_SESSIONS = RowSet("sessions", "s", ("id", "session", "agent", "started_at", "ended_at", "count"))

_LISTED = f"FROM LIST(@origin_keys) AS o CROSS JOIN memory.Imports AS m WHERE m.{OURS} AND m.[origin] = o.[value]"


def _still_there(kind: Kind, item_id: str) -> str:
    return f"EXISTS (SELECT 1 FROM memory.{kind.table} AS t WHERE t.[id] = {item_id} AND t.{OURS})"


@cache
def known(kind_name: str) -> Operation:
    """The listed origins that the ledger has. `item_id` is NULL where the item has been erased."""
    present = f"CASE WHEN {_still_there(IMPORTED_KINDS[kind_name], 'm.[item_id]')} THEN m.[item_id] END"
    return query(f"SELECT m.[origin], {present} AS [item_id] {_LISTED}")


HOLDERS = query(f"SELECT m.[origin], m.[item_id] {_LISTED}")

_TAKEN = f"FROM LIST(@identity_keys) AS k CROSS JOIN memory.Items AS i WHERE i.{OURS} AND i.[identity_key] = k.[value]"
TAKEN_KEYS = query(f"SELECT i.[identity_key] {_TAKEN}")

_MARK = insert(
    "Imports",
    {"namespace": "@namespace", **copied(_MARKS.columns, "g")},
    f"FROM {_MARKS} WHERE NOT EXISTS (SELECT 1 FROM memory.Imports AS m WHERE m.{OURS} AND m.[origin] = g.[origin])",
)
MARK = Operation((*index.LOCK, _MARK), row_sets=[_MARKS])
UNMARK = Operation(
    (
        *index.LOCK,
        f"DELETE FROM memory.Imports WHERE {OURS} AND [origin] IN (SELECT [value] FROM LIST(@origin_keys) AS o)",
    )
)


def _only_if(*conditions: str) -> Guard:
    return index.only_if(f"NOT EXISTS (SELECT 1 {_LISTED})", *conditions)


def _with_ledger(operation: Operation, *row_sets: RowSet, after: Sequence[str] = ()) -> Operation:
    return Operation((*operation.changes, _MARK, *after), row_sets=(*operation.row_sets, _MARKS, *row_sets))


def _is_session(table: str, alias: str) -> str:
    # The first comparison can use the index; the second ignores the column's collation.
    key, given = f"{table}.[session_key]", f"{alias}.[session]"
    return f"{table}.{OURS} AND {key} = {given} AND {key} {EXACT} = {given}"


def _add_messages() -> Operation:
    """Each message's `position` is counted back from the last of its session in the batch, which has 0."""
    new_session = {"namespace": "@namespace", "session_key": "s.[session]", "status": "'ended'"}
    create = insert(
        "Sessions",
        new_session | copied(("id", "agent", "started_at", "ended_at"), "s"),
        f"FROM {_SESSIONS} WHERE NOT EXISTS (SELECT 1 FROM memory.Sessions AS e WHERE {_is_session('e', 's')})",
    )
    last = (
        f"SELECT COALESCE(MAX(m.[position]), 0) FROM memory.Messages AS m WHERE m.{OURS} AND m.[session] = s.[session]"
    )
    later = "CASE WHEN Sessions.[ended_at] < s.[ended_at] THEN s.[ended_at] ELSE Sessions.[ended_at] END"
    extend = (
        f"UPDATE memory.Sessions SET [last_position] = ({last}) + s.[count], [ended_at] = {later}"
        f" FROM {_SESSIONS} WHERE {_is_session('Sessions', 's')}"
    )
    position = f"(SELECT MAX(e.[last_position]) FROM memory.Sessions AS e WHERE {_is_session('e', 'r')}) + r.[position]"
    return _with_ledger(items.append(MESSAGE, (_only_if(), create, extend), {"position": position}), _SESSIONS)


def _add_unindexed(kind: Kind, *extra: str) -> Operation:
    rows = RowSet("items", "r", ("id", *(column for column in kind.columns if column != "namespace"), *extra))
    values = {"session_key" if name == "session" else name: value for name, value in copied(rows.columns, "r").items()}
    add = insert(kind.table, {"namespace": "@namespace", **values}, f"FROM {rows}")
    return _with_ledger(Operation((*index.LOCK, _only_if(), add), row_sets=[rows]))


@cache
def add(kind_name: str) -> Operation:
    """Stores items with their ledger rows, unless an origin or a key has been taken, or a parent has been erased."""
    kind = IMPORTED_KINDS[kind_name]
    if kind is SESSION:
        return _add_unindexed(SESSION)
    if kind is MESSAGE:
        return _add_messages()
    if kind is TASK:
        return _add_unindexed(TASK, "ordering")
    if not kind.keyed:
        return _with_ledger(items.append(kind, [_only_if()]))
    orphans = f"SELECT 1 FROM LIST(@ids) AS p WHERE NOT {_still_there(MESSAGE, 'p.[value]')}"
    guard = _only_if(f"NOT EXISTS (SELECT 1 {_TAKEN})", f"NOT EXISTS ({orphans})")
    link = insert("Derivations", {"namespace": "@namespace", **copied(_LINKS.columns, "d")}, f"FROM {_LINKS}")
    rows = items.item_rows(kind)
    values = {"namespace": "@namespace", **copied(("id", *kind.columns), "r"), "valid_from": "r.[at]"}
    changes = (*index.LOCK, guard, insert(kind.table, values, f"FROM {rows}"), index.add_entries(rows))
    return _with_ledger(Operation((*changes, *index.add_passages()), row_sets=(rows, PASSAGES)), _LINKS, after=[link])


CAPTURED = query(
    f"SELECT t.[id], t.[role], t.[content] FROM memory.Messages AS t WHERE t.{OURS} AND t.[session] = @session"
    " AND DATALENGTH(t.[source]) = 0 ORDER BY t.[position]"
)
"""A session's messages that were stored as they were said."""

CHUNKS_UNDER = query(
    f"SELECT t.[id], t.[source] FROM memory.{KNOWLEDGE.table} AS t WHERE t.{OURS} AND t.[status] = '{ACTIVE}'"
    f" AND CHARINDEX(@source, t.[source] {EXACT}) = 1"
)
IMPORTED = query(
    f"SELECT m.[item_id] FROM memory.Imports AS m WHERE m.{OURS}"
    " AND m.[item_id] IN (SELECT [value] FROM LIST(@ids) AS p)"
)
