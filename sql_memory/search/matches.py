"""Chooses the passages that are worth reading, by which of the question's terms they have."""

import math
from typing import NamedTuple

from ..backends.statements.index import PASSAGES_PER_ITEM
from ..kinds import Record
from .question import Question

# Passages that tie for the last places could still reach the top if their terms are worth this much of its.
_IN_THE_RUNNING = 0.75


class Matches(NamedTuple):
    best: list[int]
    """One passage for each item, best first."""
    tied: list[int]
    """Passages among which the database picks for the last places, since it knows their lengths and importance."""
    tied_term: str
    is_all: bool
    """No other item has any of the terms."""


def rarities(question: Question, postings: list[Record], passages: int) -> dict[str, float]:
    """Each term's weight times its inverse document frequency. One that occurs nowhere counts as occurring once."""
    counts = {row["term"]: row["count"] for row in postings}
    return {
        term: weight * math.log(1 + (max(passages - counts.get(term, 1), 0) + 0.5) / (counts.get(term, 1) + 0.5))
        for term, weight in question.weights.items()
    }


def choose(postings: list[Record], rarity: dict[str, float], count: int, limit: int, most: int) -> Matches:
    """The best `count` items, for a search that shows `limit`. Each list of the postings was cut at `most`."""
    having = _by_term(postings, rarity)
    weights: dict[int, float] = {}
    for term, passages in having.items():
        weight = rarity[term]
        sums = {passage: weights[passage] + weight for passage in weights.keys() & passages}
        weights |= dict.fromkeys(passages, weight)
        weights |= sums
    # Stable sorts: of equals, the newest comes first.
    ordered = sorted(sorted(weights, reverse=True), key=weights.__getitem__, reverse=True)
    by_item: dict[int, int] = {}
    least = 0.0
    for passage in ordered:
        if weights[passage] < least:
            break
        by_item.setdefault(passage // PASSAGES_PER_ITEM, passage)
        if len(by_item) == count and not least:
            least = weights[passage]
            if least < _IN_THE_RUNNING * weights[list(by_item.values())[min(limit, count) - 1]]:
                break
    best = list(by_item.values())
    if len(best) <= count:
        was_cut = any(len(having.get(row["term"], ())) >= most for row in postings)
        return Matches(best, [], "", len(best) < count and not was_cut)
    tied = [passage for passage in best if weights[passage] == least]
    return Matches(best[: -len(tied)], tied, next(term for term in having if tied[0] in having[term]), False)


def _by_term(postings: list[Record], rarity: dict[str, float]) -> dict[str, set[int]]:
    """From the rarest term on, so that sums come out the same in whatever order a database answers."""
    having: dict[str, set[int]] = {}
    for row in postings:
        if row["matched"]:
            passages = list(map(int, row["matched"].split()))
            for term in {row["term"], row["other"]}:
                having.setdefault(term, set()).update(passages)
    return {term: having[term] for term in sorted(having, key=lambda term: (-rarity[term], term))}
