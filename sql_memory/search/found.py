"""The candidates of a search, with what is known of each before any is ranked."""

from typing import TYPE_CHECKING, NamedTuple

from ..backends.statements.index import PASSAGES_PER_ITEM
from ..kinds import Record

if TYPE_CHECKING:
    from .comparison import Comparison

_K1 = 1.2
_B = 0.4

Place = tuple[str | None, int]
"""A message's session and position. Any other item has no session, and its number."""


class Likeness(NamedTuple):
    cosine: float
    contrast: float
    """The cosine once what all the namespace's texts have in common is taken out."""
    passage: int


class Candidate:
    __slots__ = ("bm25", "likeness", "number", "passage", "place", "row", "share", "terms")

    def __init__(self, number: int, row: Record) -> None:
        self.number = number
        self.row = row
        self.place: Place = (row["session"], row["position"]) if row["session"] else (None, number)
        self.terms: set[str] = set()
        self.bm25 = 0.0
        self.share = 0.0
        """How much of the question it has, with rare terms counting most."""
        self.passage: int = row["passage"]
        """The passage that has the terms."""
        self.likeness: Likeness | None = None


class Found(NamedTuple):
    candidates: list[Candidate]
    rarity: dict[str, float]
    """Each of the question's terms, with its weight times its inverse document frequency."""
    comparison: "Comparison | None" = None


def read_candidates(rows: list[Record], rarity: dict[str, float], usual_length: float) -> dict[int, Candidate]:
    """One for each item, by number, with the words of the best of its passages."""
    by_number: dict[int, Candidate] = {}
    asked, whole = set(rarity), sum(rarity.values())
    for row in rows:
        number = row["passage"] // PASSAGES_PER_ITEM
        if (candidate := by_number.get(number)) is None:
            candidate = by_number[number] = Candidate(number, row)
        said = row["terms"].split(" ")
        if terms := asked.intersection(said):
            damping = _K1 * (1 - _B + _B * row["words"] / usual_length)
            bm25 = share = 0.0
            for term in sorted(terms):
                count = said.count(term)
                bm25 += rarity[term] * count * (_K1 + 1) / (count + damping)
                share += rarity[term]
            if bm25 > candidate.bm25:
                candidate.terms, candidate.bm25, candidate.share = terms, bm25, share / whole
                candidate.passage = row["passage"]
    return by_number
