"""Facts. In Items, the subject is speaker_key, the predicate category_key, and the span at and expires_at."""

from functools import cache

from ...kinds import FACT
from ..operation import LIMIT, Operation, copied, insert, query
from . import index, items
from .index import OURS

_FACTS = f"{items.select_indexed(FACT)} AND i.[visible] = 1"
_IS_FACT = f"i.[kind] = '{FACT.name}'"
_HELD = "(@as_of IS NULL OR (i.[at] <= @as_of AND (i.[expires_at] IS NULL OR i.[expires_at] > @as_of)))"
_IN_TIME = "ORDER BY i.[at], i.[ordering]"


@cache
def matching(by_subject: bool, by_predicate: bool, by_object: bool) -> Operation:
    """The facts that held at @as_of."""
    # Sorted by the caller where a name narrows them down, or a planner would walk all facts in time order.
    conditions = [
        *[_IS_FACT] * (by_subject or not by_object),
        *["i.[speaker_key] = @speaker_key"] * by_subject,
        *["i.[category_key] = @category_key"] * by_predicate,
        *["i.[object_key] = @object_key"] * by_object,
    ]
    order = "" if by_subject or by_object else f" {_IN_TIME} {LIMIT}"
    return query(f"{_FACTS} AND {' AND '.join(conditions)} AND {_HELD}{order}")


_ABOUT = (
    f"SELECT {items.columns(FACT)} FROM LIST(@entities) AS k CROSS JOIN memory.Items AS i"
    f" CROSS JOIN memory.{FACT.table} AS t WHERE i.{OURS} AND t.[id] = i.[id] AND t.{OURS} AND i.[visible] = 1"
    f" AND {_HELD}"
)
# The facts that name any of the entities, at @as_of or, if that is NULL, at any time.
ABOUT = query(f"{_ABOUT} AND {_IS_FACT} AND i.[speaker_key] = k.[value]", f"{_ABOUT} AND i.[object_key] = k.[value]")

_IN_RELATION = f"{_IS_FACT} AND i.[speaker_key] = @speaker_key AND i.[category_key] = @category_key"
_STAMP = f"(SELECT COALESCE(SUM(i.[revision]), 0) FROM memory.Items AS i WHERE i.{OURS} AND {_IN_RELATION})"
# The stamp is read first. It changes with any write to the subject's facts of that predicate.
RELATION = query(f"SELECT {_STAMP} AS [seen_revision]", f"{_FACTS} AND {_IN_RELATION}")

_ROWS = items.item_rows(FACT)
_THE_ROW = f"{FACT.table}.[id] = r.[id] AND {FACT.table}.{OURS}"
# Adds the rows that are new and ends the others, unless the relation has changed since it was read.
CHANGE = Operation(
    (
        *index.LOCK,
        index.only_if(f"{_STAMP} = @seen_revision"),
        f"UPDATE memory.{FACT.table} SET [valid_to] = r.[valid_to], [updated_at] = r.[updated_at]"
        f" FROM {_ROWS} WHERE {_THE_ROW}",
        insert(
            FACT.table,
            {"namespace": "@namespace", **copied(("id", *FACT.columns), "r")},
            f"FROM {_ROWS} WHERE NOT EXISTS (SELECT 1 FROM memory.{FACT.table} WHERE {_THE_ROW})",
        ),
        *items.put_entries(_ROWS, FACT, unless_changed=False),
    ),
    row_sets=(_ROWS, index.PASSAGES),
)
