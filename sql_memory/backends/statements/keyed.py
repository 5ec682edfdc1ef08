"""Memories and knowledge: items that are found by their key."""

from functools import cache

from ...kinds import KINDS, MEMORY
from ..fields import type_of
from ..operation import EXACT, FIRST, IfChanged, Operation, assignments, copied, insert, query
from . import index, items
from .index import IN_VIEW, OURS, PASSAGES

# Adopted tables can have several rows for a key. This order puts the one that counts first.
_CURRENT_FIRST = "ORDER BY i.[visible] DESC, i.[at] DESC, i.[number] DESC"
_BY_KEY = f"i.{OURS} AND i.[identity_key] = @identity_key"

# A NULL in these means "keep what is there"; a new item gets the default.
_KEPT = {"importance": "3", "tags": "''", "room": "''"}
_KEPT_IN_ENTRY = {"importance": "3", "tag_keys": "''", "tag_terms": "''", "room_key": "''"}


def _or_else(kept: dict[str, str], table: str | None = None) -> dict[str, str]:
    """What is given, or else what `table` has, or else the default. Text on both sides needs one collation."""
    stored = {column: f"{table}.[{column}]{f' {EXACT}' if type_of(column) == 'text' else ''}" for column in kept}
    return {column: f"COALESCE(r.[{column}], {fallback})" for column, fallback in (stored if table else kept).items()}


@cache
def upsert(kind_name: str) -> Operation:
    """Stores each row under its key, which must occur once. Answers with every item that has one of the keys."""
    kind = KINDS[kind_name]
    table, rows = kind.table, items.item_rows(kind)
    current = (
        f"SELECT i.[number] FROM memory.Items AS i WHERE i.{OURS} AND i.[identity_key] = r.[identity_key]"
        f" {_CURRENT_FIRST} {FIRST}"
    )
    with_entry = " CROSS JOIN memory.Items AS i"
    its_entry = f"i.[identity_key] = r.[identity_key] AND {index.stamped_too('i')}"
    given = copied(kind.columns, "r")
    changed = {**given, **_or_else(_KEPT, table), "valid_from": items.valid_from(kind)}
    del changed["created_at"]
    new = {"id": "i.[id]", "namespace": "@namespace", **given, **_or_else(_KEPT), "valid_from": "r.[at]"}
    replace_old_values = (
        *index.REMOVE_PASSAGES,
        items.to_history(kind, rows, with_entry, f"{its_entry} AND t.[id] = i.[id]"),
        f"UPDATE memory.{table} SET {assignments(changed)} FROM {rows}"
        f" WHERE {table}.[id] = (SELECT i.[id] FROM memory.Items AS i WHERE {its_entry}) AND {table}.{OURS}",
    )
    changes = (
        *index.LOCK,
        index.change_entries(
            rows,
            copied(index.ENTRY_COLUMNS[4:], "r") | _or_else(_KEPT_IN_ENTRY, "Items"),
            f"Items.[number] = ({current})",
        ),
        *map(IfChanged, replace_old_values),
        index.add_entries(rows, f"WHERE NOT {index.has_entry('identity_key')}", _or_else(_KEPT_IN_ENTRY)),
        insert(
            table,
            new,
            f"FROM {rows}{with_entry} WHERE {its_entry}"
            f" AND NOT EXISTS (SELECT 1 FROM memory.{table} AS t WHERE t.[id] = i.[id] AND t.{OURS})",
        ),
        *index.add_passages("identity_key"),
    )
    answer = (
        "SELECT i.[identity_key], i.[id], i.[revision], i.[visible]"
        " FROM LIST(@identity_keys) AS k CROSS JOIN memory.Items AS i"
        f" WHERE i.{OURS} AND i.[identity_key] = k.[value]"
    )
    return Operation(changes, [answer], (rows, PASSAGES))


_MEMORY = (
    f"FROM memory.Items AS i CROSS JOIN memory.{MEMORY.table} AS t WHERE {_BY_KEY} AND t.[id] = i.[id] AND t.{OURS}"
)

RECALL = query(f"SELECT t.[content], t.[status] {_MEMORY} AND {IN_VIEW} {_CURRENT_FIRST}")
HOLDERS = query(f"SELECT i.[id] FROM memory.Items AS i WHERE {_BY_KEY} AND i.[visible] = 1")
IS_TAKEN = query(f"SELECT i.[id] FROM memory.Items AS i WHERE {_BY_KEY}")

_HISTORY = (
    f"FROM memory.Items AS i CROSS JOIN memory.History AS h WHERE {_BY_KEY} AND h.[item_id] = i.[id] AND h.{OURS}"
)
HISTORY = query(f"SELECT h.[item_id] AS [id], h.[content], h.[valid_from], h.[valid_to] {_HISTORY} ORDER BY h.[number]")
RECALL_AS_OF = query(
    f"SELECT t.[content], t.[status], t.[expires_at] AS [valid_to], {items.held_since('t')} AS [valid_from]"
    f" {_MEMORY} AND i.[visible] = 1 {_CURRENT_FIRST}",
    f"SELECT h.[content], h.[valid_to] {_HISTORY} AND i.[visible] = 1 AND h.[valid_from] <= @as_of"
    f" ORDER BY h.[number] DESC {FIRST}",
)
