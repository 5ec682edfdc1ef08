"""The activity log."""

from ...kinds import EVENT
from ..operation import EXACT, LIMIT, Operation, query
from . import items
from .index import OURS, STAMPED

LOG = items.append(EVENT)

MATCHING = (
    " AND (@speaker_key IS NULL OR i.[speaker_key] = @speaker_key) AND (@since IS NULL OR i.[at] >= @since)"
    f" AND (@event_type IS NULL OR t.[event_type] {EXACT} = @event_type)"
)
RECENT = items.recent(EVENT.name, False, MATCHING)
RECENT_IN_CATEGORY = items.recent(EVENT.name, True, MATCHING)

# Importance 10 is permanent.
_OLD = f"{OURS} AND [kind] = '{EVENT.name}' AND [at] < @before AND [importance] < 10"
OLD = query(f"SELECT [ordering] FROM memory.Items WHERE {_OLD} ORDER BY [at] {LIMIT}")
PRUNE = Operation(
    (
        *items.drop_entries("[ordering] IN (SELECT [value] FROM LIST(@orderings) AS o) AND [importance] < 10"),
        f"DELETE FROM memory.{EVENT.table} WHERE {OURS}"
        f" AND [id] IN (SELECT i.[id] FROM memory.Items AS i WHERE {STAMPED})",
        items.DELETE_ENTRIES,
    )
)
