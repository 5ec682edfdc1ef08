"""The short lists that briefings and collections are made of. Each is read from the top of an index."""

from ...kinds import EVENT, FACT, IDENTITY, KNOWLEDGE, MEMORY, PERMANENT, TASK, TODO, Kind
from ..operation import LIMIT, NOW, query
from . import items
from .index import IN_VIEW, OURS

# The same as in the index Items_by_importance.
CRITICAL = 7

_IS_IDENTITY = f"i.[category_key] = '{IDENTITY}'"
_IS_PUBLIC = f" AND NOT ({_IS_IDENTITY} AND REPLACE(i.[tag_keys], ',private,', '') <> i.[tag_keys])"
_HAS_BEGUN = f" AND i.[at] <= {NOW}"

PUBLIC_MEMORIES = items.recent(MEMORY.name, False, _IS_PUBLIC)
PUBLIC_IN_CATEGORY = items.recent(MEMORY.name, True, _IS_PUBLIC)
CURRENT_FACTS = items.recent(FACT.name, False, _HAS_BEGUN)
DIARY_ENTRIES = items.recent(MEMORY.name, True, " AND i.[room_key] = @room_key")


def _critical(kind: Kind, condition: str = "") -> str:
    return (
        f"{items.select_indexed(kind)} AND i.[kind] = '{kind.name}' AND i.[importance] >= {CRITICAL} AND {IN_VIEW}"
        f"{condition} ORDER BY i.[importance] DESC, i.[at] DESC, i.[ordering] DESC {LIMIT}"
    )


def _work(kind: Kind, status: str, last: str) -> str:
    return (
        f"{items.select(kind)} WHERE t.{OURS} AND t.[status] = '{status}'"
        f" ORDER BY t.[priority], t.[created_at], t.[{last}] {LIMIT}"
    )


_IDENTITY = items.recent(MEMORY.name, False, f" AND {_IS_IDENTITY}{_IS_PUBLIC}").answers[0]
_OPEN_TODOS = _work(TODO, "open", "id")
_PENDING_TASKS = _work(TASK, "pending", "ordering")

WAKE_UP = query(
    _IDENTITY,
    _critical(MEMORY, _IS_PUBLIC),
    _critical(KNOWLEDGE),
    _critical(FACT, _HAS_BEGUN),
    _critical(EVENT, f" AND i.[importance] = {PERMANENT}"),
    _work(TASK, "processing", "ordering"),
    _OPEN_TODOS,
    _PENDING_TASKS,
)
CONTEXT = query(_IDENTITY, _OPEN_TODOS, _PENDING_TASKS, *items.recent(EVENT.name).answers)
