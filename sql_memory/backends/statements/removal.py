"""Hiding and erasing items, together with what summaries quote of them."""

from functools import cache

from ...kinds import KINDS
from ..operation import Operation, query
from . import index, items, rollups
from .index import OURS

# The concatenation keeps planners from reading a whole namespace to find a few ids.
_IS_OURS = "CONCAT([namespace], '') = @namespace"
_IDS = "(SELECT [value] FROM LIST(@ids) AS o)"
_ORDERINGS = "(SELECT [value] FROM LIST(@orderings) AS o)"

DEPENDENTS = query(
    "SELECT DISTINCT v.[derived_id] FROM LIST(@ids) AS o CROSS JOIN memory.Derivations AS v"
    f" WHERE v.{OURS} AND v.[source_id] = o.[value]",
    *rollups.QUOTING,
)
SOURCES = query(f"SELECT [source_id] FROM memory.Derivations WHERE {OURS} AND [derived_id] = @id")

_ANY_IS_THERE = " OR ".join(
    f"EXISTS (SELECT 1 FROM memory.{kind.table} WHERE [id] IN {_IDS} AND {_IS_OURS})" for kind in KINDS.values()
)
ERASE = Operation(
    (
        *rollups.BLANK,
        index.only_if(f"({_ANY_IS_THERE})"),
        *items.drop_entries(f"[ordering] IN {_ORDERINGS}"),
        items.DELETE_ENTRIES,
        *(f"DELETE FROM memory.{kind.table} WHERE [id] IN {_IDS} AND {_IS_OURS}" for kind in KINDS.values()),
        f"DELETE FROM memory.History WHERE [item_id] IN {_IDS} AND {_IS_OURS}",
        f"DELETE FROM memory.RolledUp WHERE {OURS} AND [ordering] IN {_ORDERINGS}",
        f"DELETE FROM memory.Derivations WHERE {OURS} AND [source_id] IN {_IDS}",
        f"DELETE FROM memory.Derivations WHERE {OURS} AND [derived_id] IN {_IDS}",
    ),
    row_sets=[rollups.PERIODS],
)


@cache
def hide(kind_name: str) -> Operation:
    rewrite = items.rewrite(kind_name)
    return Operation((*rollups.BLANK, *rewrite.changes), row_sets=(*rewrite.row_sets, rollups.PERIODS))
