"""Rollups, and the list of periods that are due.

A period is due for one of three reasons. 'changed': its sources have. 'blank': it quoted something that is gone, and
was emptied. 'interim': it was filled again by quoting, and awaits the next rollup() and any summariser of the user's.
"""

from functools import cache

from ...kinds import MEMORY, ROLLED_UP, ROLLUP, SEARCHED
from ..operation import LIMIT, Guard, Operation, RowSet, copied, insert, query
from . import index, items
from .index import OURS

PERIODS = RowSet("periods", "d", ("level", "period_start", "period_end"))

_IS_ENTRY = f"i.[kind] IN ({', '.join(repr(kind.name) for kind in ROLLED_UP)})"
_IN_PERIOD = f"i.{OURS} AND i.[at] >= @period_start AND i.[at] < @period_end AND i.[visible] = 1"
_THE_PERIOD = f"{OURS} AND [level] = @level AND [period_start] = @period_start"
_DUE = f"SELECT [level], [period_start], [period_end] FROM memory.DuePeriods WHERE {OURS}"


def _is_listed(table: str) -> str:
    return f"{table}.{OURS} AND {table}.[level] = d.[level] AND {table}.[period_start] = d.[period_start]"


def _mark(reason: str, only_if: str = "1 = 1") -> tuple[str, ...]:
    """Makes the listed periods due. Whoever is making one of them now will find its mark changed."""
    values = {"namespace": "@namespace", **copied(PERIODS.columns, "d"), "reason": reason, "mark": "@new_mark"}
    is_due = f"EXISTS (SELECT 1 FROM memory.DuePeriods AS e WHERE {_is_listed('e')})"
    return (
        "UPDATE memory.DuePeriods SET [mark] = @new_mark,"
        f" [reason] = CASE WHEN [reason] <> 'blank' AND {only_if} THEN {reason} ELSE [reason] END"
        f" FROM {PERIODS} WHERE {_is_listed('DuePeriods')}",
        insert("DuePeriods", values, f"FROM {PERIODS} WHERE {only_if} AND NOT {is_due}"),
    )


PROGRESS = query(
    f"SELECT [revision], [rolled_revision] FROM memory.Namespaces WHERE {OURS}",
    f"{_DUE} AND [period_end] <= @until ORDER BY [period_start]",
)
_CHANGED = f"i.{OURS} AND i.[revision] > @rolled_revision AND i.[revision] <= @revision"
CHANGED_DAYS = query(
    # Grouped by kind, not filtered: a planner would then read every entry by its kind.
    "SELECT DISTINCT i.[kind], CAST(CAST(i.[at] AS DATE) AS DATETIME2) AS [day]"
    f" FROM memory.Items AS i WHERE {_CHANGED}",
    "SELECT DISTINCT u.[day] FROM memory.Items AS i CROSS JOIN memory.RolledUp AS u"
    f" WHERE {_CHANGED} AND u.{OURS} AND u.[ordering] = i.[ordering]",
    # Before the first run, any rollups came by a restore, and may be behind their entries.
    f"SELECT [period_start] AS [day] FROM memory.Rollups WHERE @rolled_revision = 0 AND {OURS} AND [level] = 'day'",
    is_slow=True,
)
MARK_CHANGED = Operation(
    (
        Guard(
            "UPDATE memory.Namespaces SET [rolled_revision] = @revision"
            f" WHERE {OURS} AND [rolled_revision] = @rolled_revision"
        ),
        *_mark("'changed'"),
    ),
    row_sets=[PERIODS],
)
BLANK_PERIODS = query(f"{_DUE} AND [reason] = 'blank'")

_ENTRY_COUNT = f"(SELECT COUNT(*) FROM memory.Items AS i WHERE {_IS_ENTRY} AND {_IN_PERIOD})"
_ITS_ENTRY = f"FROM memory.Items AS i WHERE i.{OURS} AND i.[kind] = '{ROLLUP.name}' AND i.[category_key] = @level"
_ITS_ENTRY += " AND i.[at] = @period_start"
_SEEN = f"COALESCE((SELECT MAX(i.[revision] + 0) {_ITS_ENTRY}), 0)"
STATE = query(
    "SELECT [mark], [reason],"
    f" {index.REVISION} AS [revision], {_SEEN} AS [seen_revision],"
    f" CASE WHEN @level = 'day' THEN {_ENTRY_COUNT} ELSE 0 END AS [count] FROM memory.DuePeriods WHERE {_THE_PERIOD}",
    f"{items.select(ROLLUP)} WHERE {_THE_PERIOD}",
)
WITHIN = query(
    f"{items.select(ROLLUP)} WHERE {OURS} AND [level] = @level"
    " AND [period_start] >= @period_start AND [period_start] < @period_end ORDER BY [period_start]"
)
LATEST = query(
    f"{items.select(ROLLUP)} WHERE {OURS} AND [level] = @level AND [status] = 'active'"
    f" ORDER BY [period_start] DESC {LIMIT}"
)


@cache
def entries(kind_name: str) -> Operation:
    """A page of a period's entries. For the next, start the period at the last one's time, and after its id."""
    return query(
        f"{items.select_indexed(SEARCHED[kind_name])} AND i.[kind] = '{kind_name}' AND {_IN_PERIOD}"
        f" AND (i.[at] > @period_start OR i.[ordering] > @after) ORDER BY i.[at], i.[ordering] {LIMIT}"
    )


_DAY_IS_AS_READ = (
    f"{_ENTRY_COUNT} = @count AND NOT EXISTS"
    f" (SELECT 1 FROM memory.Items AS i WHERE {_IS_ENTRY} AND {_IN_PERIOD} AND i.[revision] + 0 > @revision)"
)
_PARTS_ARE_DONE = (
    f"NOT EXISTS (SELECT 1 FROM memory.DuePeriods AS e WHERE e.{OURS} AND e.[level] IN ('day', 'month')"
    " AND (e.[level] = 'day' OR @level = 'year') AND e.[period_start] >= @period_start"
    " AND e.[period_start] < @period_end)"
)
_SETTLE = (
    Guard(
        f"UPDATE memory.DuePeriods SET [reason] = @reason WHERE {_THE_PERIOD} AND [mark] = @mark"
        f" AND {_SEEN} = @seen_revision AND ((@level = 'day' AND {_DAY_IS_AS_READ})"
        f" OR (@level <> 'day' AND (@reason = 'interim' OR {_PARTS_ARE_DONE})))"
    ),
    f"DELETE FROM memory.DuePeriods WHERE {_THE_PERIOD} AND [reason] = 'done'",
    f"DELETE FROM memory.RolledUp WHERE @level = 'day' AND {OURS} AND [day] = @period_start",
    insert(
        "RolledUp",
        {"namespace": "@namespace", "ordering": "i.[ordering]", "day": "@period_start"},
        f"FROM memory.Items AS i WHERE @level = 'day' AND i.[kind] = '{MEMORY.name}' AND {_IN_PERIOD}",
    ),
)
# Both are refused if anything has changed since STATE was read.
KEEP = Operation((*index.LOCK, *_SETTLE))
REPLACE = items.append(
    ROLLUP,
    before=(
        *_SETTLE,
        *_mark("'changed'"),
        *items.drop_entries(f"[number] IN (SELECT i.[number] {_ITS_ENTRY})"),
        items.DELETE_ENTRIES,
        f"DELETE FROM memory.Rollups WHERE {_THE_PERIOD}",
    ),
    row_sets=[PERIODS],
)

_LISTED_ENTRY = (
    f"Items.{OURS} AND Items.[kind] = '{ROLLUP.name}' AND Items.[category_key] = d.[level]"
    " AND Items.[at] = d.[period_start]"
)
BLANK = (
    *index.LOCK,
    *_mark("'blank'", only_if=f"EXISTS (SELECT 1 FROM memory.Rollups AS t WHERE {_is_listed('t')})"),
    f"UPDATE memory.Rollups SET [content] = '' FROM {PERIODS} WHERE {_is_listed('Rollups')}",
    f"UPDATE memory.Items SET [revision] = {index.REVISION} FROM {PERIODS} WHERE {_LISTED_ENTRY}",
    *index.ERASE_SKETCHES,
    *index.REMOVE_PASSAGES,
    items.DELETE_ENTRIES,
)
"""Empties the listed periods' rollups and takes them out of the index, as part of hiding or erasing an entry."""

_LISTED = (
    "FROM LIST(@orderings) AS o CROSS JOIN memory.{} WHERE i.[namespace] = @namespace AND i.[ordering] = o.[value]"
)
QUOTING = (
    f"SELECT i.[kind], i.[at] AS [day] {_LISTED.format('Items AS i')}",
    f"SELECT i.[day] {_LISTED.format('RolledUp AS i')}",
    f"{_DUE} AND [level] <> 'day' AND [reason] = 'changed' AND EXISTS (SELECT 1 FROM memory.Rollups AS t"
    f" WHERE t.{OURS} AND t.[level] = DuePeriods.[level] AND t.[period_start] = DuePeriods.[period_start])",
)
"""The days of the listed items, the days that they were rolled up in, and the rollups that are behind their parts."""
