"""Keeping the vectors of a model in step with the passages."""

from ..operation import LIMIT, Guard, Operation, RowSet, insert, parameters, query
from .index import HOLD, ITS_PASSAGES, OURS, PASSAGES_PER_ITEM, passages_of

EMBEDDED_PASSAGES = 1024

THE_SET = f"[vector_set] = @vector_set AND {OURS}"
_SETS = (
    "SELECT [vector_set], [model], [probe], [embedded_through], [complete] FROM memory.VectorSets"
    f" WHERE {OURS} ORDER BY [vector_set]"
)
SETS = query(_SETS)
MODEL_NAMESPACES = query("SELECT DISTINCT [namespace] FROM memory.VectorSets")

ADD_SET = Operation(
    (
        Guard(HOLD),
        insert(
            "VectorSets",
            parameters("namespace", "model", "dimensions", "probe", "embedded_through", "complete"),
            f"WHERE NOT EXISTS (SELECT 1 FROM memory.VectorSets WHERE {OURS} AND [model] = @model)",
        ),
    ),
    [_SETS],
)


def _has_no_vector(row: str) -> str:
    """As a count, and with the sum, a planner that has no statistics yet cannot read the whole set for each row."""
    its_own = f"v.[passage] = {row}.[passage] AND v.[vector_set] + 0 = @vector_set"
    return f"(SELECT COUNT(*) FROM memory.Vectors AS v WHERE {its_own}) = 0"


_PENDING = (
    f"FROM memory.Items AS i {ITS_PASSAGES} WHERE i.{OURS} AND i.[revision] > @embedded_through"
    f" AND {passages_of('i', most=EMBEDDED_PASSAGES)} AND {_has_no_vector('p')}"
)
# The revision is read first, so every item up to it is among those that the second answer looks at.
PENDING = query(
    f"SELECT [revision] FROM memory.Namespaces WHERE {OURS}",
    "SELECT i.[id], i.[kind], i.[revision], p.[passage], p.[first_char], p.[end_char]"
    f" {_PENDING} ORDER BY i.[revision], i.[number] {LIMIT}",
)
COUNT_PENDING = query(f"SELECT COUNT(*) AS [count] {_PENDING}")

_VECTORS = RowSet("vectors", "r", ("passage", "seen_revision", "vector"))
STORE = Operation(
    (
        HOLD,
        Guard(
            "UPDATE memory.VectorSets SET [revision] = [revision] + 1, [embedded_through] ="
            f" CASE WHEN [embedded_through] = @revision THEN @embedded_through ELSE [embedded_through] END"
            f" WHERE {THE_SET}"
        ),
        insert(
            "Vectors",
            {
                "passage": "r.[passage]",
                "vector_set": "@vector_set",
                "revision": f"(SELECT [revision] FROM memory.VectorSets WHERE {THE_SET})",
                "vector": "r.[vector]",
            },
            f"FROM {_VECTORS} CROSS JOIN memory.Items AS i WHERE i.[number] = r.[passage] / {PASSAGES_PER_ITEM}"
            f" AND i.{OURS} AND i.[revision] + 0 = r.[seen_revision] AND {_has_no_vector('r')}",
        ),
    ),
    row_sets=[_VECTORS],
)


def _drop_sketches(sets: str) -> list[str]:
    return [f"DELETE FROM memory.{table} WHERE [vector_set] {sets}" for table in ("Sketches", "SketchedItems")]


_OTHER_SETS = f"FROM memory.VectorSets WHERE {OURS} AND [vector_set] <> @vector_set"
# All zeros stands for a text that the embedder refused, which gets another try.
START_OVER = Operation(
    (
        HOLD,
        f"UPDATE memory.VectorSets SET [embedded_through] = 0, [complete] = 1, [epoch] = [epoch] + 1 WHERE {THE_SET}",
        *_drop_sketches("= @vector_set"),
        "DELETE FROM memory.Vectors WHERE [vector_set] = @vector_set AND [vector] = @vector",
    ),
    is_slow=True,
)
DROP_OTHER_SETS = Operation(
    (
        HOLD,
        f"DELETE FROM memory.Vectors WHERE [vector_set] IN (SELECT [vector_set] {_OTHER_SETS})",
        *_drop_sketches(f"IN (SELECT [vector_set] {_OTHER_SETS})"),
        f"DELETE {_OTHER_SETS}",
    ),
    is_slow=True,
)
