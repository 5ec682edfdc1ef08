"""How alike in meaning one query and the candidates are."""

from typing import NamedTuple

import numpy as np

from ..backends.statements.index import PASSAGES_PER_ITEM
from ..kinds import Record
from .embedding import Vectors, dots, from_bytes
from .found import Candidate, Likeness
from .matrix import Matrix, Nominee, distances


class Query(NamedTuple):
    vectors: Vectors
    matrix: Matrix

    def compare(self, eligible: list[int] | None, all_should_exist: bool) -> "Comparison":
        return Comparison(self, eligible, all_should_exist)


class Comparison:
    """First `nearest` names passages to read, and then `measure` takes the rows that were read."""

    def __init__(self, query: Query, eligible: list[int] | None, all_should_exist: bool) -> None:
        """Unless `all_should_exist`, a passage that gets no row may only have failed a filter."""
        self._queries, self._matrix = query
        self._eligible = None if eligible is None else np.sort(np.array([*eligible, 2**62], np.int64))
        self._all_should_exist = all_should_exist
        self._revision = self._matrix.revision
        self._nominees: list[Nominee] = []
        self.needs_vectors = self._matrix.has_sketches
        """Whether the rows must come with their vectors."""
        self.vectors = len(self._matrix)

    def nearest(self, count: int) -> list[int]:
        """The passages of at least `count` items if there are so many, the likeliest first."""
        taken = 2 * count
        while True:
            nominees, self._mean = self._matrix.nearest(self._queries, taken, self._eligible)
            by_item: dict[int, Nominee] = {}
            for place, nominee in enumerate(nominees):
                if nominee.sketch or len(by_item) < count or (self.needs_vectors and place < taken):
                    by_item.setdefault(nominee.passage // PASSAGES_PER_ITEM, nominee)
            # One long item can have all of the best passages.
            if len(by_item) >= count or len(nominees) < taken:
                self._nominees = list(by_item.values())
                return [nominee.passage for nominee in self._nominees]
            taken *= 4

    def measure(self, rows: list[Record], by_number: dict[int, Candidate]) -> int:
        """Gives each candidate the likeness of its best passage. Returns how many stale vectors it dropped."""
        dimensions = self._matrix.dimensions
        if self.needs_vectors:
            held = [row for row in rows if row["vector"] and len(row["vector"]) == dimensions and any(row["vector"])]
            vectors = from_bytes([row["vector"] for row in held], dimensions)
        else:
            held, vectors = self._matrix.current(rows)
        cosines = np.max([dots(vectors, query) for query in self._queries], axis=0)
        contrasts = (cosines - (self._queries @ self._mean).max()) / distances(dots(vectors, self._mean), self._mean)
        passages = [row["passage"] for row in held]
        for likeness in map(Likeness._make, zip(cosines.tolist(), contrasts.tolist(), passages, strict=True)):
            candidate = by_number[likeness.passage // PASSAGES_PER_ITEM]
            if candidate.likeness is None or likeness.contrast > candidate.likeness.contrast:
                candidate.likeness = likeness
        self._sessions, self._centred = [row["session"] for row in held], vectors - self._mean
        return self._drop_stale(rows, held)

    def related(self, leaders: list[str]) -> dict[str, float]:
        """From 0 to 1, how much each session's candidates resemble those of a leader other than itself."""
        places = {session: place for place, session in enumerate(dict.fromkeys(self._sessions))}
        leading = [places[session] for session in leaders if session in places]
        if not leading:
            return {}
        homes = np.array([places[session] for session in self._sessions])
        order = np.argsort(homes, kind="stable")
        gists = np.add.reduceat(self._centred[order], np.searchsorted(homes[order], np.arange(len(places))))
        gists /= np.maximum(np.linalg.norm(gists, axis=1, keepdims=True), 1e-6)
        alike = np.array([dots(gists, gists[place]) for place in leading])
        alike[range(len(leading)), leading] = 0
        return dict(zip(places, np.clip(alike.max(axis=0), 0, 1).tolist(), strict=True))

    def _drop_stale(self, rows: list[Record], held: list[Record]) -> int:
        """Drops the vectors of items that were changed, forgotten or have expired."""
        revisions = {row["passage"]: row.get("seen_revision", 0) for row in held}
        read = {row["passage"] for row in rows}
        stale = [
            each
            for each in self._nominees
            if (each.passage in read or self._all_should_exist)
            and revisions.get(each.passage, np.inf) > (each.sketch or self._revision)
        ]
        if stale:
            self._matrix.drop(stale, self._revision)
        return len(stale)
