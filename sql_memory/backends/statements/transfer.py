"""Reading all that a namespace holds, and putting it back."""

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from ...kinds import ACTIVE, KINDS, ROLLUP, SEARCHED, Kind
from ..operation import EXACT, Guard, Operation, RowSet, assignments, copied, insert, names, query
from . import index, items
from .index import OURS, PASSAGES


class Part(NamedTuple):
    """A table that cannot be rebuilt from the others."""

    name: str
    table: str
    columns: Mapping[str, object]
    """Each with what a NULL reads as."""
    key: tuple[str, ...] = ("id",)
    required: tuple[str, ...] = ()
    """The columns beside the key that have no default, and must have a value."""


_REQUIRED = {
    "message": ("created_at",),
    "fact": ("valid_from", "created_at"),
    "rollup": ("period_start", "period_end", "created_at"),
}


def _part_of(kind: Kind) -> Part:
    hidden = ("valid_from",) * kind.keyed + ("former_status",) * kind.has_workflow
    columns = {"id": None, **kind.columns, **dict.fromkeys(hidden)}
    columns.pop("namespace", None)
    return Part(kind.name, kind.table, columns, required=_REQUIRED.get(kind.name, ()))


def _link(name: str, table: str, key: tuple[str, ...], *others: str, required: tuple[str, ...] = ()) -> Part:
    return Part(name, table, dict.fromkeys((*key, *required, *others)), key, required)


SESSION = Part(
    "session",
    "Sessions",
    {
        "id": None,
        "session_key": "",
        "agent": "",
        "status": ACTIVE,
        "metadata": "",
        "started_at": None,
        "ended_at": None,
    },
)
HISTORY = _link("history", "History", ("item_id",), "valid_from", required=("content", "valid_to"))
DERIVATION = _link("derivation", "Derivations", ("source_id", "derived_id"))
IMPORT = _link("import", "Imports", ("origin",), "item_id")
LINKS = (
    DERIVATION,
    IMPORT,
    _link("rolled_up", "RolledUp", ("ordering", "day")),
    _link("due_period", "DuePeriods", ("level", "period_start"), required=("period_end", "reason", "mark")),
)
WITH_IDS = (SESSION, *map(_part_of, KINDS.values()))
PARTS = {part.name: part for part in (*WITH_IDS, HISTORY, *LINKS)}


def select(part: Part, all_namespaces: bool = False) -> str:
    extra = ("namespace",) * all_namespaces + ("number",) * (part is HISTORY)
    scope = "" if all_namespaces else f" WHERE {OURS}"
    return f"SELECT {names((*part.columns, *extra))} FROM memory.{part.table}{scope}"


@cache
def everything(all_namespaces: bool = False) -> Operation:
    """An answer for each part, whose rows are in no order."""
    return query(*(select(part, all_namespaces) for part in PARTS.values()), is_slow=True)


_LISTED = "FROM LIST(@ids) AS wanted CROSS JOIN memory.{} AS t WHERE t.[id] = wanted.[value]"
HOLDERS = query(*(f"SELECT t.[id], t.[namespace] {_LISTED.format(part.table)}" for part in WITH_IDS))


def _stored(part: Part) -> str:
    return f"SELECT {names(part.columns, 't')} {_LISTED.format(part.table)} AND t.{OURS}"


def _entries(listed: str, column: str) -> str:
    return f"FROM LIST(@{listed}) AS k CROSS JOIN memory.Items AS e WHERE e.{OURS} AND e.[{column}] = k.[value]"


_BY_ID, _BY_KEY = _entries("orderings", "ordering"), _entries("identity_keys", "identity_key")
# Revisions only rise, so this sum changes with any write to the listed items or keys.
_REVISIONS = " + ".join(f"(SELECT COALESCE(SUM(e.[revision]), 0) {entries})" for entries in (_BY_ID, _BY_KEY))

KEY_HOLDERS = query(f"SELECT e.[id], e.[identity_key] {_BY_KEY} ORDER BY e.[visible], e.[at], e.[number]")
SESSION_HOLDERS = query(
    "SELECT t.[id], t.[session_key] FROM LIST(@sessions) AS k CROSS JOIN memory.Sessions AS t"
    f" WHERE t.{OURS} AND t.[session_key] {EXACT} = k.[value]"
)
PERIOD_HOLDERS = query(f"SELECT [id], [level], [period_start] FROM memory.{ROLLUP.table} WHERE {OURS}")
POSITIONS = query(f"SELECT [position] FROM memory.Messages WHERE {OURS} AND [session] = @session")
LAST_POSITIONS = query(
    "SELECT m.[session], MAX(m.[position]) AS [position] FROM LIST(@sessions) AS k CROSS JOIN memory.Messages AS m"
    f" WHERE m.{OURS} AND m.[session] = k.[value] GROUP BY m.[session]"
)


def _read(part: Part) -> Operation:
    """The revisions come first: if an item then changes, the write that relies on them is refused."""
    return query(
        f"SELECT CAST({_REVISIONS} AS BIGINT) AS [revision]",
        _stored(part),
        f"SELECT {names(HISTORY.columns, 'h')} FROM LIST(@ids) AS wanted CROSS JOIN memory.History AS h"
        f" WHERE h.[item_id] = wanted.[value] AND h.{OURS} ORDER BY h.[number]",
    )


_VERSIONS = RowSet("versions", "v", (*HISTORY.columns, "ordinal"))
_REPLACE_HISTORY = (
    f"DELETE FROM memory.History WHERE {OURS} AND [item_id] IN (SELECT [value] FROM LIST(@ids) AS o)",
    # The subquery is for a single row, which is sent as variables. They may not stand alone in an ORDER BY.
    insert(
        HISTORY.table,
        {"namespace": "@namespace", **copied(HISTORY.columns, "v")},
        f"FROM {_VERSIONS} ORDER BY (SELECT v.[ordinal])",
    ),
)


def _add_missing(part: Part, rows: RowSet, values: Mapping[str, str]) -> str:
    same = " AND ".join(f"t.[{column}] = r.[{column}]" for column in part.key)
    missing = f"NOT EXISTS (SELECT 1 FROM memory.{part.table} AS t WHERE t.{OURS} AND {same})"
    return insert(part.table, {"namespace": "@namespace", **values}, f"FROM {rows} WHERE {missing}")


def _put(part: Part) -> Operation:
    """Adds or replaces each row. Items get their index entries, and those with a key get their whole history."""
    kind = SEARCHED.get(part.name)
    values = copied(part.columns, "r")
    if part.name == "task":
        values |= {"ordering": "r.[ordering]", "claim": "NULL"}
    rows = RowSet("items", "r", dict.fromkeys((*part.columns, *index.ENTRY_COLUMNS)))
    changed = {column: value for column, value in values.items() if column != "id"}
    write = (
        f"UPDATE memory.{part.table} SET {assignments(changed)} FROM {rows}"
        f" WHERE {part.table}.[id] = r.[id] AND {part.table}.{OURS}",
        _add_missing(part, rows, values),
    )
    if kind is None:
        return Operation((*index.LOCK, *write), row_sets=[rows])
    unchanged = index.only_if(f"{_REVISIONS} = @revision")
    changes = (
        *index.LOCK,
        unchanged,
        *write,
        *items.put_entries(rows, kind, unless_changed=False),
        *_REPLACE_HISTORY * kind.keyed,
    )
    return Operation(changes, row_sets=[rows, PASSAGES, *[_VERSIONS] * kind.keyed])


def _add_links(part: Part) -> Operation:
    """Undone, and so without a trace, if all the rows are there."""
    rows = RowSet("items", "r", part.columns)
    return Operation((*index.LOCK, Guard(_add_missing(part, rows, copied(part.columns, "r")))), row_sets=[rows])


READ = {part.name: _read(part) for part in WITH_IDS}
PUT = {part.name: _put(part) for part in WITH_IDS} | {part.name: _add_links(part) for part in LINKS}
