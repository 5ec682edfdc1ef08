"""Finding candidates for a search: first the passages that have its terms, and then their rows."""

from functools import cache

from ...kinds import SEARCHED
from ..operation import EXACT, LIMIT, Operation, names, query
from .index import IMPORTANT_MARK, IN_VIEW, KEPT_MARK, OURS, PASSAGES_PER_ITEM
from .items import FILTERS
from .sketches import CATCH_UP

# Of a long query, the rarest terms are read, until they come to this many times @most passages.
_READ_LISTS = 16
_PAIRED_TERMS = 6

_MOST = "OFFSET 0 ROWS FETCH NEXT @most ROWS ONLY"
_ELIGIBLE = f"i.{OURS} AND {IN_VIEW} AND {FILTERS}"
_TOTALS = f"SELECT [revision], [passages], [words] FROM memory.Namespaces WHERE {OURS}"


def _listed(having: str, only_eligible: bool, is_cut: bool = True) -> str:
    """The passages in the hole, as one text. If they have to be cut, the newest."""
    joined = f" CROSS JOIN memory.Items AS i WHERE i.[number] = m.[passage] / {PASSAGES_PER_ITEM} AND {_ELIGIBLE}"
    cut = f" ORDER BY m.[passage] DESC {_MOST}"
    rows = f"SELECT m.[passage] FROM ({having}) AS m{joined * only_eligible}{cut * is_cut}"
    return f"(SELECT {{{{passage_list}}}} FROM ({rows}) AS h)"


def _postings(only_eligible: bool) -> str:
    """Each term's count and newest passages. A term that has more also gives those that it shares with each other."""
    in_pairs = _listed("{{with_both_terms}}", only_eligible)
    is_common = f"b.[count] > @most AND b.[place] <= {_PAIRED_TERMS}"
    return (
        "WITH counts AS (SELECT a.[term], (SELECT COUNT(*) FROM ({{with_term}}) AS m) AS [count]"
        " FROM (SELECT [value] AS [term] FROM LIST(@terms) AS q) AS a{{only_once}}),"
        " rarest AS (SELECT [term], [count], ROW_NUMBER() OVER (ORDER BY [count], [term]) AS [place],"
        " SUM(CASE WHEN [count] > @most THEN @most ELSE [count] END) OVER (ORDER BY [count], [term]) AS [spent]"
        " FROM counts WHERE [count] > 0),"
        f" marks AS (SELECT '{KEPT_MARK}' {EXACT} AS [term] UNION ALL SELECT '{IMPORTANT_MARK}')"
        f" SELECT a.[term], a.[term] AS [other], a.[count], CASE WHEN a.[spent] / {_READ_LISTS} > @most THEN NULL"
        f" WHEN a.[count] <= @most THEN {_listed('{{with_term}}', only_eligible, is_cut=False)}"
        f" ELSE {_listed('{{with_term}}', only_eligible)} END AS [matched] FROM rarest AS a"
        f" UNION ALL SELECT b.[term], a.[term], b.[count], {in_pairs}"
        f" FROM rarest AS b CROSS JOIN rarest AS a WHERE {is_common} AND a.[place] < b.[place]"
        f" UNION ALL SELECT b.[term], a.[term], b.[count], {in_pairs}"
        f" FROM rarest AS b CROSS JOIN marks AS a WHERE {is_common}"
    )


@cache
def match(with_vectors: bool, only_eligible: bool, in_session: bool) -> Operation:
    """The totals and the terms' passages. With vectors, also the new ones, and up to @limit eligible items."""
    answers = [_TOTALS, _postings(only_eligible), *CATCH_UP * with_vectors]
    if with_vectors and only_eligible:
        scanned = (
            "memory.Items AS i WHERE i.[session] = @session"
            if in_session
            else "LIST(@all_kinds) AS a CROSS JOIN memory.Items AS i WHERE i.[kind] = a.[value]"
            " AND i.[at] >= @period_start AND i.[at] <= @period_end"
        )
        answers.append(
            "SELECT {{passage_list}} AS [matched] FROM"
            f" (SELECT i.[number] AS [passage] FROM {scanned} AND {_ELIGIBLE} ORDER BY (SELECT NULL) {LIMIT}) AS h"
        )
    return query(*answers)


_AROUND_SEEDS = (
    f"SELECT e.[number] * {PASSAGES_PER_ITEM} FROM LIST(@seeds) AS k CROSS JOIN memory.Items AS c"
    f" CROSS JOIN memory.Items AS e WHERE c.[number] = k.[value] AND e.{OURS} AND e.[session] = c.[session]"
    " AND e.[position] >= c.[position] - 2 AND e.[position] <= c.[position] + 2 AND e.[number] <> c.[number]"
)
_REPEATS = "(DATALENGTH(p.[terms]) - DATALENGTH(REPLACE(p.[terms], @term, ''))) / DATALENGTH(@term)"
# Of passages that have the same terms, the short and the important, and those that repeat the rarest term.
_BEST_OF_TIED = (
    "SELECT [passage] FROM (SELECT p.[passage] FROM LIST(@tied) AS k CROSS JOIN memory.Passages AS p"
    f" CROSS JOIN memory.Items AS i WHERE p.[passage] = k.[value] AND i.[number] = k.[value] / {PASSAGES_PER_ITEM}"
    f" AND i.{OURS} AND {IN_VIEW}"
    f" ORDER BY (25 + i.[importance]) * (2000 - 2000 / (1 + {_REPEATS})) * 400 / (400 + p.[words]) DESC,"
    " i.[at] DESC, i.[number] DESC OFFSET 0 ROWS FETCH NEXT @spare ROWS ONLY) AS best"
)
_LATEST_OF_KIND = (
    "SELECT * FROM (SELECT i.[number], i.[importance], i.[at] FROM memory.Items AS i WHERE i.[kind] = '{0}'"
    f" AND i.[at] >= @period_start AND i.[at] < @period_end AND {_ELIGIBLE}"
    f" AND (@kinds IS NULL OR '{{0}}' IN (SELECT [value] FROM LIST(@kinds) AS k))"
    f" ORDER BY i.[at] DESC, i.[ordering] DESC {_MOST}) AS latest"
)
_IN_PERIOD = (
    f"SELECT [number] * {PASSAGES_PER_ITEM} FROM (SELECT [number]"
    f" FROM ({' UNION ALL '.join(map(_LATEST_OF_KIND.format, SEARCHED))}) AS dated"
    f" ORDER BY [importance] DESC, [at] DESC, [number] DESC {LIMIT}) AS best"
)
_ITEM_COLUMNS = ("id", "kind", "revision", "session", "position", "speaker_key", "importance", "at", "cues")


@cache
def candidates(with_ties: bool, with_period: bool, with_vectors: bool) -> Operation:
    """The chosen passages, the messages around the seeds, the best of the tied, and the items from a period."""
    wanted = ["SELECT [value] AS [passage] FROM LIST(@chosen) AS k", _AROUND_SEEDS]
    wanted += [_BEST_OF_TIED] * with_ties + [_IN_PERIOD] * with_period
    columns = f"p.[passage], p.[words], p.[terms], {names(_ITEM_COLUMNS, 'i')}"
    tables = f"({' UNION '.join(wanted)}) AS w CROSS JOIN memory.Passages AS p CROSS JOIN memory.Items AS i"
    if with_vectors:
        columns += ", v.[vector], v.[revision] AS [seen_revision]"
        tables += " LEFT JOIN memory.Vectors AS v ON v.[passage] = w.[passage] AND v.[vector_set] = @vector_set"
    return query(
        f"SELECT {columns} FROM {tables} WHERE p.[passage] = w.[passage]"
        f" AND i.[number] = w.[passage] / {PASSAGES_PER_ITEM} AND {_ELIGIBLE}"
    )
