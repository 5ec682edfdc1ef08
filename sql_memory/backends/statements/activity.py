"""The activity log."""

from ...kinds import EVENT, PERMANENT
from ..operation import EXACT, LIMIT, query
from . import items
from .index import OURS

LOG = items.append(EVENT)

MATCHING = (
    " AND (@speaker_key IS NULL OR i.[speaker_key] = @speaker_key) AND (@since IS NULL OR i.[at] >= @since)"
    f" AND (@event_type IS NULL OR t.[event_type] {EXACT} = @event_type)"
)
RECENT = items.recent(EVENT.name, False, MATCHING)
RECENT_IN_CATEGORY = items.recent(EVENT.name, True, MATCHING)

_OLD = f"{OURS} AND [kind] = '{EVENT.name}' AND [at] < @before AND [importance] < {PERMANENT}"
OLD = query(
    f"SELECT [id] FROM memory.Items WHERE {_OLD} AND EXISTS"
    f" (SELECT 1 FROM memory.{EVENT.table} AS t WHERE t.[id] = Items.[id] AND t.{OURS}) ORDER BY [at] {LIMIT}"
)
