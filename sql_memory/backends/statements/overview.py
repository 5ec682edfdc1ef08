"""Counting a namespace's items by kind, place and day, and reading a room."""

from collections.abc import Mapping

from ...kinds import FACT, ROLLED_UP, ROLLUP, SEARCHED
from ..operation import EXACT, LIMIT, query
from .index import IN_VIEW, OURS
from .tasks import COUNTS

_SHOWN = f"i.{OURS} AND {IN_VIEW}"
_PLACED = {name: kind for name, kind in SEARCHED.items() if kind is not ROLLUP}
_HALLS = {name: kind.category for name, kind in _PLACED.items() if kind.category and kind is not FACT}


def _spelling(columns: Mapping[str, str]) -> str:
    """A name as the item `e` spells it, since Items only has it folded."""
    cases = " ".join(
        f"WHEN '{name}' THEN (SELECT t.[{column}] {EXACT} FROM memory.{SEARCHED[name].table} AS t"
        f" WHERE t.[id] = e.[id] AND t.{OURS})"
        for name, column in columns.items()
    )
    return f"CASE e.[kind] {cases} END"


def _grouped(keys: str, condition: str, **spelled: Mapping[str, str]) -> str:
    """Counts by `keys`, with names as the oldest item of each group spells them, oldest group first."""
    names = ", ".join(f"{_spelling(columns)} AS [{name}]" for name, columns in spelled.items())
    return (
        f"SELECT g.*, {names} FROM (SELECT {keys}, COUNT(*) AS [count], MIN(i.[number]) AS [number]"
        f" FROM memory.Items AS i WHERE {_SHOWN} AND {condition} GROUP BY {keys}) AS g"
        " CROSS JOIN memory.Items AS e WHERE e.[number] = g.[number] ORDER BY g.[number]"
    )


_PLACES = _grouped(
    "i.[kind], i.[wing_key], i.[room_key]",
    "1 = 1",
    wing=dict.fromkeys(_PLACED, "wing"),
    room=dict.fromkeys(_PLACED, "room"),
)
PLACES = query(_PLACES)
STATUS = query(_PLACES, *COUNTS.answers, "{{database_size}}")
HALLS = query(
    _grouped(
        "i.[category_key]",
        f"i.[kind] IN ({', '.join(map(repr, _HALLS))}) AND i.[category_key] <> ''"
        " AND (@wing_key IS NULL OR i.[wing_key] = @wing_key)",
        hall=_HALLS,
    )
)

_IN_ROOM = (
    f"SELECT i.[id], i.[kind] FROM memory.Items AS i WHERE {_SHOWN} AND i.[kind] <> '{ROLLUP.name}'"
    " AND i.[wing_key] = @wing_key AND i.[room_key] = @room_key"
)
ROOM = query(f"{_IN_ROOM} ORDER BY i.[importance] DESC, i.[at] DESC, i.[ordering] DESC {LIMIT}")

DAILY_COUNTS = query(
    "SELECT [day], COUNT(*) AS [count] FROM (SELECT CAST(CAST(i.[at] AS DATE) AS DATETIME2) AS [day]"
    f" FROM memory.Items AS i WHERE {_SHOWN} AND i.[kind] IN ({', '.join(repr(kind.name) for kind in ROLLED_UP)})"
    " AND i.[at] >= @since AND i.[at] < @before) AS dated GROUP BY [day]"
)
