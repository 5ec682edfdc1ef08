"""Finding candidates for a search."""

from functools import cache

from ..operation import LIMIT, Operation, names, query
from .index import IN_VIEW, OURS, PASSAGES_PER_ITEM
from .items import FILTERS
from .vectors import THE_SET

_CANDIDATE = names(
    ("number", "id", "kind", "revision", "session", "position", "speaker_key", "importance", "at", "cues"),
    "i",
)
_ELIGIBLE = f"i.{OURS} AND {IN_VIEW} AND {FILTERS}"
_TOTALS = f"SELECT [revision], [passages], [words] FROM memory.Namespaces WHERE {OURS}"

# The score here only picks the candidates. The ranking works from `matched`, alike for every backend.
_MATCHES = (
    "WITH hits AS ({{postings}}),"
    " counts AS (SELECT [term], COUNT(*) AS [count] FROM hits GROUP BY [term]),"
    f" weights AS (SELECT c.[term], LOG(1 + ABS(s.[passages] - c.[count] + 0.5E0) / (c.[count] + 0.5E0)) AS [weight]"
    f" FROM counts AS c CROSS JOIN memory.Namespaces AS s WHERE s.{OURS}),"
    " scored AS (SELECT h.[passage], {{found_terms}} AS [matched],"
    " SUM(w.[weight] * h.[frequency] / (h.[frequency] + 1E0)) AS [weight]"
    " FROM hits AS h JOIN weights AS w ON w.[term] = h.[term] GROUP BY h.[passage]),"
    " placed AS (SELECT [passage], [matched], [weight], ROW_NUMBER() OVER"
    f" (PARTITION BY [passage] / {PASSAGES_PER_ITEM} ORDER BY [weight] DESC, [passage]) AS [place] FROM scored)"
    f" SELECT {_CANDIDATE}, b.[matched], p.[passage], p.[words]"
    " FROM placed AS b CROSS JOIN memory.Items AS i CROSS JOIN memory.Passages AS p"
    f" WHERE b.[place] = 1 AND i.[number] = b.[passage] / {PASSAGES_PER_ITEM} AND p.[passage] = b.[passage]"
    f" AND {_ELIGIBLE} ORDER BY ROUND(b.[weight] * (1 + i.[importance] / 25E0) / (1 + p.[words] / 400E0), 6) DESC,"
    f" i.[at] DESC, i.[number] DESC {LIMIT}"
)
_COUNTS = "SELECT [term], COUNT(*) AS [count] FROM ({{postings}}) AS hits GROUP BY [term]"

_NEW_VECTORS = (
    "SELECT v.[passage], v.[vector], i.[revision], i.[session]"
    " FROM memory.Vectors AS v CROSS JOIN memory.Items AS i"
    f" WHERE v.[vector_set] = @vector_set AND v.[revision] > @revision"
    f" AND i.[number] = v.[passage] / {PASSAGES_PER_ITEM} AND i.{OURS}"
)


@cache
def match(with_vectors: bool, with_filters: bool) -> Operation:
    """The totals, the terms' counts and the best matches. With vectors, also what is needed to catch up on them."""
    answers = [_TOTALS, _COUNTS, _MATCHES]
    if with_vectors:
        answers += [
            f"SELECT [revision], [embedded_through] FROM memory.VectorSets WHERE {THE_SET}",
            _NEW_VECTORS,
        ]
    if with_vectors and with_filters:
        answers.append(f"SELECT i.[number] FROM memory.Items AS i WHERE {_ELIGIBLE}")
    return query(*answers)


_NEAR = (
    "SELECT [value] AS [number] FROM LIST(@numbers) AS k UNION SELECT [value] FROM LIST(@seeds) AS k"
    " UNION SELECT e.[number] FROM LIST(@seeds) AS k CROSS JOIN memory.Items AS c CROSS JOIN memory.Items AS e"
    f" WHERE c.[number] = k.[value] AND e.{OURS} AND e.[session] = c.[session]"
    " AND e.[position] >= c.[position] - 2 AND e.[position] <= c.[position] + 2"
)
_IN_PERIOD = (
    f"SELECT {_CANDIDATE} FROM LIST(@all_kinds) AS a CROSS JOIN memory.Items AS i WHERE i.[kind] = a.[value]"
    f" AND i.[at] >= @period_start AND i.[at] < @period_end AND {_ELIGIBLE}"
    f" ORDER BY i.[importance] DESC, i.[at] DESC, i.[number] DESC {LIMIT}"
)


@cache
def surroundings(with_period: bool) -> Operation:
    """The listed items, the seeds and the messages around them, and the items from a period."""
    near = f"SELECT {_CANDIDATE} FROM ({_NEAR}) AS near CROSS JOIN memory.Items AS i WHERE i.[number] = near.[number]"
    return query(f"{near} AND {_ELIGIBLE}", *[_IN_PERIOD] * with_period)
