"""Reading, adding, changing and erasing items of any kind."""

from collections.abc import Mapping, Sequence
from functools import cache

from ...kinds import KINDS, MEMORY, SEARCHED, TASK, Kind
from ..operation import EXACT, LIMIT, NOW, Guard, Operation, RowSet, assignments, copied, insert, names, query
from . import index
from .index import IN_VIEW, OURS, PASSAGES, REVISION

FILTERS = (
    "(@kinds IS NULL OR i.[kind] IN (SELECT [value] FROM LIST(@kinds) AS k))"
    " AND (@category_key IS NULL OR i.[category_key] = @category_key)"
    " AND (@wing_key IS NULL OR i.[wing_key] = @wing_key)"
    " AND (@room_key IS NULL OR i.[room_key] = @room_key)"
    " AND (@session IS NULL OR i.[session] = @session)"
    " AND (@since IS NULL OR i.[at] >= @since) AND (@until IS NULL OR i.[at] <= @until)"
    " AND (@tag_keys IS NULL OR NOT EXISTS"
    " (SELECT 1 FROM LIST(@tag_keys) AS g WHERE CHARINDEX(g.[value], i.[tag_keys]) = 0))"
)


def columns(kind: Kind) -> str:
    return names(("id", *kind.columns), "t")


def select(kind: Kind) -> str:
    return f"SELECT {columns(kind)} FROM memory.{kind.table} AS t"


def select_indexed(kind: Kind) -> str:
    """The items whose Items row, `i`, meets the conditions that follow."""
    return (
        f"SELECT {columns(kind)} FROM memory.Items AS i CROSS JOIN memory.{kind.table} AS t"
        f" WHERE i.{OURS} AND t.[id] = i.[id] AND t.{OURS}"
    )


def item_rows(kind: Kind, *extra: str) -> RowSet:
    return RowSet("items", "r", dict.fromkeys((*index.ENTRY_COLUMNS, *kind.columns, *extra)))


# The revision is read first: if the item then changes, a write that relies on the revision is refused.
FIND = query(
    f"SELECT [revision], [identity_key] FROM memory.Items WHERE {OURS} AND [ordering] = @ordering",
    *(
        f"SELECT {columns(kind)}{', t.[former_status]' if kind.has_workflow else ''}"
        f" FROM memory.{kind.table} AS t WHERE t.[id] = @id AND t.{OURS}"
        for kind in KINDS.values()
    ),
)
MEMORY_BY_KEY = query(
    f"{select_indexed(MEMORY)} AND i.[identity_key] = @identity_key AND {IN_VIEW} ORDER BY i.[at] DESC, i.[number] DESC"
)
IMPORTED = query(f"SELECT [item_id] FROM memory.Imports WHERE {OURS} AND [origin] = @origin")


@cache
def fetch(*kind_names: str) -> Operation:
    """One answer for each kind."""
    listed = "CROSS JOIN memory.{} AS t WHERE t.[id] = wanted.[value] AND t.[namespace] = @namespace"
    return query(
        *(
            f"SELECT {columns(KINDS[name])} FROM LIST(@ids) AS wanted {listed.format(KINDS[name].table)}"
            for name in kind_names
        )
    )


# @status is NULL for all items, or one of the three below, or a kind's own status.
PAGE = query(
    f"SELECT i.[id], i.[kind], i.[ordering] FROM memory.Items AS i WHERE i.{OURS} AND i.[ordering] > @after"
    f" AND {FILTERS} AND (@status IS NULL OR (@status = 'active' AND {IN_VIEW})"
    f" OR (@status = 'inactive' AND i.[visible] = 0)"
    f" OR (@status = 'expired' AND i.[visible] = 1 AND i.[expires_at] <= {NOW})"
    f" OR (@status <> 'active' AND i.[status_key] = @status)) ORDER BY i.[ordering] {LIMIT}"
)
TASK_PAGE = query(
    f"SELECT [id], 'task' AS [kind], [ordering] FROM memory.{TASK.table} WHERE {OURS} AND [ordering] > @after"
    f" AND (@status IS NULL OR (@status = 'active' AND [status] <> 'inactive') OR [status] {EXACT} = @status)"
    f" ORDER BY [ordering] {LIMIT}"
)


@cache
def recent(kind_name: str, by_category: bool = False, condition: str = "") -> Operation:
    return query(
        f"{select_indexed(SEARCHED[kind_name])} AND i.[kind] = '{kind_name}' AND {IN_VIEW}"
        f"{' AND i.[category_key] = @category_key' if by_category else ''}{condition}"
        f" ORDER BY i.[at] DESC, i.[ordering] DESC {LIMIT}"
    )


def append(
    kind: Kind, before: Sequence[str] = (), overrides: Mapping[str, str] | None = None, row_sets: Sequence[RowSet] = ()
) -> Operation:
    """Adds new items that have no key. `overrides` are columns that the database works out."""
    rows = item_rows(kind)
    values = {"namespace": "@namespace", **copied(("id", *kind.columns), "r"), **(overrides or {})}
    changes = (
        *index.LOCK,
        *before,
        insert(kind.table, values, f"FROM {rows}"),
        index.add_entries(rows, overrides=overrides),
        *index.add_passages(),
    )
    return Operation(changes, row_sets=(rows, PASSAGES, *row_sets))


def put_entries(rows: RowSet, kind: Kind, unless_changed: bool = True) -> tuple[str, ...]:
    """Replaces what the index has on each row, unless the item has changed since `seen_revision`."""
    unchanged = f"Items.{OURS} AND Items.[ordering] = r.[ordering]"
    unchanged += " AND Items.[revision] + 0 = r.[seen_revision]" * unless_changed
    still_there = f"EXISTS (SELECT 1 FROM memory.{kind.table} AS t WHERE t.[id] = r.[id] AND t.{OURS})"
    return (
        index.change_entries(rows, copied(index.ENTRY_COLUMNS[2:], "r"), unchanged),
        index.add_entries(rows, f"WHERE NOT {index.has_entry('ordering')} AND {still_there}"),
        *index.REMOVE_PASSAGES,
        *index.add_passages(),
    )


@cache
def rewrite(kind_name: str) -> Operation:
    """Replaces one item, unless it has changed since it was read, or its new key is taken."""
    kind = SEARCHED[kind_name]
    extra = ("former_status",) * kind.has_workflow
    rows = item_rows(kind, "seen_revision", *extra)
    values = copied((*(column for column in kind.columns if column != "created_at"), *extra), "r")
    seen = f"(SELECT e.[revision] FROM memory.Items AS e WHERE e.{OURS} AND e.[ordering] = r.[ordering])"
    where = f"{kind.table}.[id] = r.[id] AND {kind.table}.{OURS} AND COALESCE({seen}, 0) = r.[seen_revision]"
    keep_old_value: tuple[str, ...] = ()
    if kind.keyed:
        where += f" AND (@new_identity IS NULL OR NOT {index.has_entry('identity_key')})"
        values["valid_from"] = valid_from(kind)
        keep_old_value = (to_history(kind, rows, "", "t.[id] = r.[id]"),)
    changes = (
        *index.LOCK,
        *keep_old_value,
        Guard(f"UPDATE memory.{kind.table} SET {assignments(values)} FROM {rows} WHERE {where}"),
        *put_entries(rows, kind),
    )
    return Operation(changes, row_sets=(rows, PASSAGES))


def held_since(table: str) -> str:
    """Rows from plain SQL say less about when their value was set."""
    return f"COALESCE({table}.[valid_from], {table}.[updated_at], {table}.[created_at])"


def valid_from(kind: Kind) -> str:
    return f"CASE WHEN {_content_differs(kind.table)} THEN r.[at] ELSE {held_since(kind.table)} END"


def _content_differs(table: str) -> str:
    # Without the lengths, SQL Server would take 'a ' for 'a'.
    return f"({table}.[content] {EXACT} <> r.[content] OR DATALENGTH({table}.[content]) <> DATALENGTH(r.[content]))"


def to_history(kind: Kind, rows: RowSet, joins: str, where: str) -> str:
    """The old value held until the new one's time, or until it expired."""
    end = (
        "CASE WHEN t.[expires_at] < r.[at] THEN t.[expires_at] ELSE r.[at] END"
        if "expires_at" in kind.columns
        else "r.[at]"
    )
    values = {
        "namespace": "@namespace",
        "item_id": "t.[id]",
        "content": "t.[content]",
        "valid_from": held_since("t"),
        "valid_to": f"CASE WHEN {end} < {held_since('t')} THEN {held_since('t')} ELSE {end} END",
    }
    source = f"FROM {rows}{joins} CROSS JOIN memory.{kind.table} AS t"
    return insert("History", values, f"{source} WHERE {where} AND t.{OURS} AND {_content_differs('t')}")


def drop_entries(chosen: str) -> tuple[str, ...]:
    """Takes the Items rows that `chosen` picks out of the index, and leaves them stamped."""
    return (
        *index.LOCK,
        f"UPDATE memory.Items SET [revision] = {REVISION} WHERE {OURS} AND {chosen}",
        *index.ERASE_SKETCHES,
        *index.REMOVE_PASSAGES,
    )


DELETE_ENTRIES = f"DELETE FROM memory.Items WHERE {OURS} AND [revision] = {REVISION}"
