"""Reading a set's vectors in their short form, and keeping that form up."""

from functools import cache

from ..operation import FIRST, LIMIT, Guard, Operation, insert, parameters, query
from .index import HOLD, OURS, PASSAGES_PER_ITEM
from .vectors import THE_SET

_OUR_SET = "[vector_set] = @vector_set"
_SKETCHED = f"COALESCE((SELECT MAX([through_revision]) FROM memory.Sketches WHERE {_OUR_SET}), 0)"
_IN_RANGE = (
    f"FROM memory.Vectors AS v WHERE v.{_OUR_SET} AND v.[revision] > @after_revision"
    " AND v.[revision] <= @through_revision"
)


def _unless_erased(cursor: str) -> str:
    """After an erasure the caller starts again."""
    return f"(SELECT CASE WHEN [epoch] = @epoch THEN {cursor} ELSE 0 END FROM memory.VectorSets WHERE {THE_SET})"


# In this order, a sketch that is made between two of them repeats some vectors, and none is missed.
_CATCH_UP = (
    f"SELECT [vector_set], [revision], [epoch], [embedded_through], [complete] FROM memory.VectorSets WHERE {THE_SET}",
    "SELECT v.[passage], v.[vector], v.[revision], i.[revision] AS [item_revision], i.[session]"
    f" FROM memory.Vectors AS v CROSS JOIN memory.Items AS i WHERE v.{_OUR_SET} AND v.[revision] >"
    f" (SELECT MAX([revision]) FROM (SELECT {_unless_erased('@revision')} AS [revision]"
    f" UNION ALL SELECT {_SKETCHED}) AS known) AND i.[number] = v.[passage] / {PASSAGES_PER_ITEM}",
    # A sketch that waits to be made again comes as its vectors.
    "SELECT s.[after_revision], s.[through_revision], s.[sketch], v.[passage], v.[vector] FROM memory.Sketches AS s"
    " LEFT JOIN memory.Vectors AS v ON v.[vector_set] = s.[vector_set] AND v.[revision] > s.[after_revision]"
    " AND v.[revision] <= CASE WHEN s.[sketch] IS NULL THEN s.[through_revision] ELSE 0 END"
    f" WHERE s.{_OUR_SET} AND s.[through_revision] > {_unless_erased('@through_revision')}",
)

_MODELS_SET = f"(SELECT m.[vector_set] FROM memory.VectorSets AS m WHERE m.{OURS} AND m.[model] = @model)"


@cache
def catch_up(by_model: bool) -> Operation:
    """The set's state, and its vectors and sketches from a cursor on. `by_model` spares a look-up of the set."""
    return query(*(answer.replace("@vector_set", _MODELS_SET) if by_model else answer for answer in _CATCH_UP))


_UNSKETCHED = f"FROM memory.Vectors WHERE {_OUR_SET} AND [revision] > {_SKETCHED}"
# A sketch to make again; and the range of the next one, which is due once @most vectors are in none.
DUE = query(
    f"SELECT [after_revision], [through_revision] FROM memory.Sketches WHERE {_OUR_SET} AND [sketch] IS NULL"
    f" ORDER BY [through_revision] {FIRST}",
    f"SELECT {_SKETCHED} AS [after_revision], (SELECT MAX([revision]) FROM"
    f" (SELECT [revision] {_UNSKETCHED} ORDER BY [revision] {LIMIT}) AS oldest) AS [through_revision]"
    f" WHERE @most = (SELECT COUNT(*) FROM (SELECT [revision] {_UNSKETCHED}"
    " ORDER BY [revision] OFFSET 0 ROWS FETCH NEXT @most ROWS ONLY) AS waiting)",
)
VECTORS = query(f"SELECT v.[passage], v.[vector] {_IN_RANGE} ORDER BY v.[passage]")
MADE = query("SELECT [vector_set], [through_revision] FROM memory.Sketches WHERE [sketch] IS NOT NULL")
_AT_REVISION = f"{_OUR_SET} AND [through_revision] = @through_revision"
ONE = query(f"SELECT [sketch] FROM memory.Sketches WHERE {_AT_REVISION} AND [sketch] IS NOT NULL")
BLANK = Operation([f"UPDATE memory.Sketches SET [sketch] = NULL WHERE {_AT_REVISION}"])

_THE_SKETCH = f"{_AT_REVISION} AND [after_revision] = @after_revision"
_ITEM = f"v.[passage] / {PASSAGES_PER_ITEM}"
STORE = Operation(
    (
        HOLD,
        insert(
            "Sketches",
            parameters("vector_set", "after_revision", "through_revision"),
            f"FROM memory.VectorSets WHERE {THE_SET} AND {_SKETCHED} = @after_revision"
            " AND @through_revision > @after_revision",
        ),
        # A past range only ever loses vectors, so with the same count none has been erased since they were read.
        Guard(
            f"UPDATE memory.Sketches SET [sketch] = @sketch WHERE {_THE_SKETCH}"
            f" AND @count = (SELECT COUNT(*) {_IN_RANGE})"
        ),
        insert(
            "SketchedItems",
            {"number": "r.[number]", **parameters("vector_set", "through_revision")},
            f"FROM (SELECT DISTINCT {_ITEM} AS [number] {_IN_RANGE}) AS r WHERE NOT EXISTS"
            " (SELECT 1 FROM memory.SketchedItems AS k WHERE k.[number] = r.[number]"
            f" AND k.{_OUR_SET} AND k.[through_revision] = @through_revision)",
        ),
    )
)
