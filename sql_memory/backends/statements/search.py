"""Finding candidates for a search: first the passages that have its terms, and then their rows."""

from functools import cache
from typing import Literal

from ...kinds import DEFAULT_WING, ROLLUP
from ..operation import LIMIT, Operation, names, query
from .index import IMPORTANT_MARK, IN_VIEW, KEPT_MARK, OURS, PASSAGES_PER_ITEM
from .items import FILTERS
from .sketches import catch_up

# Of a long query, the rarest terms are read, until they come to this many times @most passages.
_READ_LISTS = 16
_PAIRED_TERMS = 6

_MOST = "OFFSET 0 ROWS FETCH NEXT @most ROWS ONLY"
_SEEN = f"i.{OURS} AND {IN_VIEW}"
_ELIGIBLE = f"{_SEEN} AND {FILTERS}"
_OF_KINDS = "LIST(@all_kinds) AS a CROSS JOIN memory.Items AS i WHERE i.[kind] = a.[value]"
_TOTALS = (
    "SELECT [revision], [passages], [words], (SELECT {{passage_list}} FROM (SELECT [number] AS [passage]"
    f" FROM memory.Items WHERE {OURS} AND [kind] = '{ROLLUP.name}') AS h) AS [matched]"
    f" FROM memory.Namespaces WHERE {OURS}"
)

# Each term alone; and a term that has more than @most passages, with each rarer term and with each mark.
_PROBES = (
    "WITH counts AS (SELECT a.[term], (SELECT COUNT(*) FROM {{with_term}}) AS [count]"
    " FROM (SELECT [value] AS [term] FROM LIST(@terms) AS q) AS a{{only_once}}),"
    " rarest AS (SELECT [term], [count], ROW_NUMBER() OVER (ORDER BY [count], [term]) AS [place],"
    " SUM(CASE WHEN [count] > @most THEN @most ELSE [count] END) OVER (ORDER BY [count], [term]) AS [spent]"
    " FROM counts WHERE [count] > 0),"
    f" partners AS (SELECT [term], [place] FROM rarest UNION ALL SELECT '{KEPT_MARK}', 0"
    f" UNION ALL SELECT '{IMPORTANT_MARK}', 0),"
    " probes AS (SELECT [term], [term] AS [other], [term] AS [rarer], [count], [spent] FROM rarest"
    " UNION ALL SELECT b.[term], o.[term], {{rarer_term}}, b.[count], 0 FROM rarest AS b CROSS JOIN partners AS o"
    f" WHERE b.[count] > @most AND b.[place] <= {_PAIRED_TERMS} AND o.[place] < b.[place])"
)

# The filter by whose index the eligible items are sought.
Scope = Literal["kinds", "session", "period", "wing"]
_IN_SCOPE: dict[Scope, str] = {
    "kinds": _OF_KINDS,
    "session": "memory.Items AS i WHERE i.[session] = @session",
    "period": f"{_OF_KINDS} AND i.[at] >= @period_start AND i.[at] <= @period_end",
    "wing": f"{_OF_KINDS} AND i.[wing_key] = @wing_key AND i.[wing_key] <> '{DEFAULT_WING}'",
}
_PAST_EVERY_ITEM = f"CAST({2**62 // PASSAGES_PER_ITEM} AS BIGINT)"
# Items are scattered if their span holds this many times as many.
_SCATTERED = 4


def _span(numbers: str) -> str:
    """The passages between which all these items lie. All passages, if the items are too many to go through."""
    first = "CASE WHEN COUNT(*) < @limit THEN COALESCE(MIN([number]), 0) ELSE 0 END"
    end = f"CASE WHEN COUNT(*) < @limit THEN COALESCE(MAX([number]) + 1, 0) ELSE {_PAST_EVERY_ITEM} END"
    scattered = f"COUNT(*) < @limit AND COUNT(*) < (MAX([number]) - MIN([number])) / {_SCATTERED}"
    return (
        f"SELECT {first} * {PASSAGES_PER_ITEM} AS [first], {end} * {PASSAGES_PER_ITEM} AS [end],"
        f" CASE WHEN {scattered} THEN 1 ELSE 0 END AS [scattered]"
        f" FROM ({numbers} ORDER BY (SELECT NULL) {LIMIT}) AS few"
    )


def _postings(scope: Scope | None) -> str:
    """Each probe's term, its count, and as one text the newest passages that have both terms."""
    item = f"m.[passage] / {PASSAGES_PER_ITEM}"
    joined = f" CROSS JOIN memory.Items AS i WHERE i.[number] = {item} AND {_ELIGIBLE}" if scope else ""
    probes = "probes AS a"
    if scope and scope != "kinds":
        # Where few items pass, each of a common term's passages would otherwise be looked up and turned down.
        numbers = f"SELECT i.[number] FROM {_IN_SCOPE[scope]} AND i.{OURS}"
        probes = f"({_span(numbers)}) AS span CROSS JOIN {probes}"
        joined += " AND m.[passage] >= span.[first] AND m.[passage] < span.[end]"
        joined += f" AND (span.[scattered] = 0 OR {item} IN ({numbers}))"
    newest = f"SELECT m.[passage] FROM ({{{{with_both_terms}}}}) AS m{joined} ORDER BY m.[passage] DESC {_MOST}"
    return (
        f"{_PROBES} SELECT a.[term], a.[other], a.[count], CASE WHEN a.[spent] / {_READ_LISTS} <= @most"
        f" THEN (SELECT {{{{passage_list}}}} FROM ({newest}) AS h) END AS [matched] FROM {probes}"
    )


@cache
def match(with_vectors: bool, by_model: bool, scope: Scope | None) -> Operation:
    """The totals with the rollups, and the postings. With vectors, the new ones too.

    With a `scope`, the filters apply, and the vectors come with up to @limit eligible items.
    """
    answers = [_TOTALS, _postings(scope), *(catch_up(by_model).answers if with_vectors else ())]
    if with_vectors and scope:
        answers.append(
            "SELECT {{passage_list}} AS [matched] FROM (SELECT i.[number] AS [passage]"
            f" FROM {_IN_SCOPE[scope]} AND {_ELIGIBLE} ORDER BY (SELECT NULL) {LIMIT}) AS h"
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
    f" AND {_SEEN}"
    f" ORDER BY (25 + i.[importance]) * (2000 - 2000 / (1 + {_REPEATS})) * 400 / (400 + p.[words]) DESC,"
    " i.[at] DESC, i.[number] DESC OFFSET 0 ROWS FETCH NEXT @spare ROWS ONLY) AS best"
)
_START_OF_LATEST = (
    f"(SELECT MIN([at]) FROM (SELECT e.[at] FROM memory.Items AS e WHERE e.{OURS} AND e.[kind] = a.[value]"
    f" AND e.[at] >= @period_start AND e.[at] < @period_end ORDER BY e.[at] DESC {_MOST}) AS latest)"
)
_MATCHES_IN_PERIOD = (
    "SELECT [value] FROM (SELECT k.[value] FROM LIST(@numbers) AS k CROSS JOIN memory.Items AS i"
    f" WHERE i.[number] = k.[value] / {PASSAGES_PER_ITEM} AND i.[at] >= @period_start AND i.[at] < @period_end"
    f" ORDER BY i.[at], i.[number] {LIMIT}) AS dated"
)
_ITEM_COLUMNS = ("id", "kind", "revision", "session", "position", "speaker_key", "importance", "at", "cues")


def _in_period(with_filters: bool) -> str:
    """The most important items. With no filter, of each kind's latest @most."""
    start, eligible = ("@period_start", _ELIGIBLE) if with_filters else (_START_OF_LATEST, _SEEN)
    return (
        f"SELECT [number] * {PASSAGES_PER_ITEM} FROM (SELECT i.[number] FROM {_OF_KINDS} AND i.[at] >= {start}"
        f" AND i.[at] < @period_end AND {eligible} ORDER BY i.[importance] DESC, i.[at] DESC, i.[number] DESC {LIMIT})"
        " AS best"
    )


@cache
def candidates(with_filters: bool, with_ties: bool, with_period: bool, with_vectors: bool) -> Operation:
    """The chosen passages, the messages around the seeds, the best of the tied, and the items from a period.

    Of the passages in @numbers, only those from the period are wanted.
    """
    wanted = ["SELECT [value] AS [passage] FROM LIST(@chosen) AS k", _AROUND_SEEDS]
    wanted += [_BEST_OF_TIED] * with_ties + [_in_period(with_filters), _MATCHES_IN_PERIOD] * with_period
    columns = f"p.[passage], p.[words], p.[terms], {names(_ITEM_COLUMNS, 'i')}"
    tables = f"({' UNION '.join(wanted)}) AS w CROSS JOIN memory.Passages AS p CROSS JOIN memory.Items AS i"
    if with_vectors:
        columns += ", v.[vector], v.[revision] AS [seen_revision]"
        tables += " LEFT JOIN memory.Vectors AS v ON v.[passage] = w.[passage] AND v.[vector_set] = @vector_set"
    return query(
        f"SELECT {columns} FROM {tables} WHERE p.[passage] = w.[passage]"
        f" AND i.[number] = w.[passage] / {PASSAGES_PER_ITEM} AND {_ELIGIBLE if with_filters else _SEEN}"
    )
