"""Gathers the items that a search could return, in two round trips."""

import math
from datetime import timedelta
from typing import TYPE_CHECKING, NamedTuple

from ..backends.base import Backend
from ..backends.statements import search as sql
from ..kinds import SEARCHED, Record
from .meaning import Meaning, Query
from .question import Question

if TYPE_CHECKING:
    from .matrix import Comparison, Likeness

_K1 = 1.2
_B = 0.4
# Matches that are read for what they tell of their sessions, and the best, whose neighbours are read too.
_MATCHES = 200
_SEEDS = 25
# People tell of things in the days after them.
_AFTERMATH = timedelta(days=7)


Place = tuple[str | None, int]
"""A message's session and position. Any other item has no session, and its number."""


class Candidate:
    __slots__ = ("bm25", "likeness", "passage", "place", "row", "terms")

    def __init__(self, row: Record) -> None:
        self.row = row
        self.place: Place = (row["session"], row["position"]) if row["session"] else (None, row["number"])
        self.terms: list[str] = []
        self.bm25 = 0.0
        self.passage: int | None = None
        """The passage that has the terms."""
        self.likeness: Likeness | None = None


class Found(NamedTuple):
    candidates: list[Candidate]
    shortlist: list[Candidate]
    """Those that could come near the top. The rest only count as their surroundings."""
    rarity: dict[str, float]
    """Each of the question's terms, with its weight times its inverse document frequency."""
    comparison: "Comparison | None" = None

    def share(self, candidate: Candidate) -> float:
        """How much of the question the candidate has, with rare terms counting most."""
        return (
            sum([self.rarity[term] for term in candidate.terms]) / sum(self.rarity.values()) if candidate.terms else 0.0
        )


def gather(
    backend: Backend, meaning: Meaning, namespace: str, question: Question, filters: Record, limit: int
) -> Found:
    scope = {"namespace": namespace, **filters}
    is_filtered = any(value is not None for value in filters.values())
    query = meaning.query(namespace, question.passages)
    cursor = {"vector_set": query.matrix.vector_set, "revision": query.matrix.revision} if query else {}
    totals, counts, matches, *on_vectors = backend.read(
        sql.match(query is not None, is_filtered),
        terms=list(question.weights),
        limit=_MATCHES + limit,
        **cursor,
        **scope,
    )
    if not totals:
        return Found([], [], {})
    rarity = _rarity(question, totals[0]["passages"], {row["term"]: row["count"] for row in counts})
    usual_length = max(totals[0]["words"] / max(totals[0]["passages"], 1), 1)
    by_number = {row["number"]: _matched(row, rarity, usual_length) for row in matches}
    shortlist = set(list(by_number)[: 2 * _SEEDS + limit])
    seeds = sorted(by_number, key=lambda number: -by_number[number].bm25)[:_SEEDS]

    comparison: Comparison | None = None
    if query and on_vectors[0]:
        (state,), new_vectors, *eligible = on_vectors
        query.matrix.add(new_vectors, state["revision"])
        if state["embedded_through"] < totals[0]["revision"]:
            meaning.notice_write(namespace)
        numbers = [row["number"] for row in eligible[0]] if eligible else None
        comparison = query.matrix.compare(query.vectors, numbers)
    elif query:
        meaning.forget_matrix(namespace)

    count = _SEEDS + limit
    while True:
        nearest = comparison.nearest(count) if comparison else {}
        for row in _surroundings(backend, scope, question, {*seeds, *list(nearest)[:_SEEDS]}, [*nearest], limit):
            shortlist.add(row["number"])
            if row["number"] not in by_number:
                by_number[row["number"]] = Candidate(row)
        if not query or _drop_stale(query, nearest, by_number) >= _SEEDS // 2 + limit or len(nearest) < count:
            break
        count *= 4
    for number, candidate in by_number.items() if comparison else ():
        likeness = comparison and comparison.of(number)
        if likeness and likeness.revision == candidate.row["revision"]:
            candidate.likeness = likeness
    return Found(list(by_number.values()), [by_number[number] for number in shortlist], rarity, comparison)


def _drop_stale(query: Query, nearest: "dict[int, Likeness]", by_number: dict[int, Candidate]) -> int:
    """Drops the vectors of items that were erased, changed or have expired. Returns how many items remain."""
    stale = [n for n, like in nearest.items() if n not in by_number or by_number[n].row["revision"] != like.revision]
    for number in stale:
        query.matrix.drop(number, nearest[number].revision)
    return len(nearest) - len(stale)


def _rarity(question: Question, passages: int, counts: dict[str, int]) -> dict[str, float]:
    """A term that occurs nowhere counts as one that occurs once."""
    return {
        term: weight * math.log(1 + (max(passages - counts.get(term, 1), 0) + 0.5) / (counts.get(term, 1) + 0.5))
        for term, weight in question.weights.items()
    }


def _matched(row: Record, rarity: dict[str, float], usual_length: float) -> Candidate:
    candidate = Candidate(row)
    found = row["matched"].split(" ")
    candidate.terms = found[::2]
    candidate.passage = row["passage"]
    damping = _K1 * (1 - _B + _B * row["words"] / usual_length)
    candidate.bm25 = math.fsum(
        rarity[term] * count * (_K1 + 1) / (count + damping)
        for term, count in zip(candidate.terms, map(int, found[1::2]), strict=True)
    )
    return candidate


def _surroundings(
    backend: Backend, scope: Record, question: Question, seeds: set[int], others: list[int], limit: int
) -> list[Record]:
    period = question.period
    if not seeds and not period:
        return []
    when = {}
    if period:
        end = period.end if question.is_only_about_time else period.end + _AFTERMATH
        when = {
            "period_start": period.start,
            "period_end": end,
            "all_kinds": list(SEARCHED),
            "limit": 100 + limit,
        }
    answers = backend.read(sql.surroundings(bool(period)), seeds=sorted(seeds), numbers=others, **when, **scope)
    return [row for rows in answers for row in rows]
