"""Chooses the passages that are worth reading, by which of the question's terms they have."""

import json
import math
from typing import NamedTuple

from ..backends.statements.index import IMPORTANT_MARK, KEPT_MARK, PASSAGES_PER_ITEM
from ..kinds import Record
from .question import Question

# Passages that tie for the last places could still reach the top if their terms are worth this much of its.
_IN_THE_RUNNING = 0.75
# A passage is passed over if its terms are worth less than this much of those that are sure of a place.
_WORTH_READING = 0.7


class Matches(NamedTuple):
    best: list[int]
    """One passage for each item, best first."""
    tied: list[int]
    """Passages among which the database picks for the last places, since it knows their lengths and importance."""
    tied_term: str


def numbers(row: Record) -> list[int]:
    """Long lists of numbers come as one text, which is far quicker than a row for each."""
    return json.loads(f"[{row['matched'] or ''}]")  # type: ignore[no-any-return]


class Postings:
    """The passages that have each term, of which the database sent at most `most` at a time."""

    def __init__(self, rows: list[Record], question: Question, passages: int, most: int) -> None:
        counts = {row["term"]: row["count"] for row in rows}
        self.rarity = {
            term: weight * _rarity(counts.get(term, 1), passages) for term, weight in question.weights.items()
        }
        """Each term's weight times its inverse document frequency. One that is nowhere counts as being there once."""
        self.is_cut = False
        self._most = most
        having: dict[str, list[int]] = {}
        for row in rows:
            listed = numbers(row)
            self.is_cut |= len(listed) >= most
            for term in {row["term"], row["other"]}:
                having.setdefault(term, []).extend(listed)
        self._important, self._kept = (having.pop(mark, []) for mark in (IMPORTANT_MARK, KEPT_MARK))
        # From the rarest term on, so that sums come out the same in whatever order a database answers.
        self._having = {term: having[term] for term in sorted(having, key=lambda term: (-self.rarity[term], term))}

    def set_aside(self, items: set[int], count: int) -> list[int]:
        """Takes the items out of the running, and returns the passages of the best `count` of them."""
        theirs = {}
        for term, passages in self._having.items() if items else ():
            theirs[term] = [passage for passage in passages if passage // PASSAGES_PER_ITEM in items]
            self._having[term] = list(set(passages).difference(theirs[term]))
        return _best(theirs, self.rarity, count)

    def best(self, count: int) -> list[int]:
        """One passage for each of the best `count` items."""
        return _best(self._having, self.rarity, count)

    def choose(self, count: int, limit: int) -> Matches:
        """The best `count` items, for a search that shows `limit`."""
        weights = _weigh(self._having, self.rarity, limit)
        best = _leaders(weights, count)
        if len(best) <= count or weights[best[-1]] < _IN_THE_RUNNING * weights[best[limit - 1]]:
            return Matches(best[:count], [], "")
        tied = [passage for passage in best if weights[passage] == weights[best[-1]]]
        tied_term = next(term for term, passages in self._having.items() if tied[0] in passages)
        if len(tied) > self._most:
            important, kept = set(self._important), set(self._kept)
            tied.sort(key=lambda passage: (passage not in important, passage not in kept))
        return Matches(best[: -len(tied)], tied[: self._most], tied_term)


def _rarity(count: int, passages: int) -> float:
    return math.log(1 + (max(passages - count, 0) + 0.5) / (count + 0.5))


def _best(having: dict[str, list[int]], rarity: dict[str, float], count: int) -> list[int]:
    return _leaders(_weigh(having, rarity, count // 4 + 1), count)[:count]


def _weigh(having: dict[str, list[int]], rarity: dict[str, float], limit: int) -> dict[int, float]:
    """Once the terms that are left could not lift a passage near the top, they only add to those already found."""
    weights: dict[int, float] = {}
    left, is_open = sum([rarity[term] for term in having]), True
    for term, passages in having.items():
        weight = rarity[term]
        if is_open and len(passages) > len(weights) >= 2 * limit:
            leaders = _leaders(weights, 2 * limit)
            is_open = len(leaders) < 2 * limit or left > _WORTH_READING * weights[leaders[-1]]
        sums = {passage: weights[passage] + weight for passage in weights.keys() & passages}
        if is_open:
            weights |= dict.fromkeys(passages, weight)
        weights |= sums
        left -= weight
    return weights


def _leaders(weights: dict[int, float], count: int) -> list[int]:
    """The best passage of each of the best `count` items and of any that tie with them. Of equals, the newest first."""
    levels, taken = sorted(weights.values(), reverse=True), count
    while True:
        least = levels[taken - 1] if taken < len(levels) else 0.0
        passages = [passage for passage, weight in weights.items() if weight >= least]
        # The newest item first, and of its passages the first.
        passages.sort(key=(PASSAGES_PER_ITEM - 1).__xor__, reverse=True)
        passages.sort(key=weights.__getitem__, reverse=True)
        best = {passage // PASSAGES_PER_ITEM: passage for passage in reversed(passages)}
        if len(best) >= count or not least:
            leaders = [passage for passage in passages if best[passage // PASSAGES_PER_ITEM] == passage]
            least = weights[leaders[count - 1]] if len(leaders) > count else 0.0
            return [passage for passage in leaders if weights[passage] >= least]
        taken = 2 * len(passages)
