"""A namespace's vectors in memory, kept current by adding what is new and dropping what turns out stale."""

import threading
import time
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..backends.statements.index import PASSAGES_PER_ITEM
from ..kinds import Record
from .embedding import Vectors, from_bytes

# The mean of few vectors is no background yet, so it is trusted in step with their number.
_TRUSTED_FROM = 100


class Likeness(NamedTuple):
    cosine: float
    contrast: float
    """The cosine once what all the namespace's texts have in common is taken out."""
    passage: int
    revision: int


class Matrix:
    """Rows are only ever added, so a search can go on reading while another thread catches up."""

    def __init__(self, vector_set: int, dimensions: int) -> None:
        self.vector_set = vector_set
        self.revision = 0
        self.used_at = time.monotonic()
        self._lock = threading.Lock()
        self._size = 0
        self._vectors: Vectors = np.empty((0, dimensions), np.float32)
        self._passages: NDArray[np.int64] = np.empty(0, np.int64)
        self._live: NDArray[np.bool_] = np.empty(0, np.bool_)
        self._sum: NDArray[np.float64] = np.zeros(dimensions)
        # By item number: the item's revision, and its row for each passage.
        self._items: dict[int, tuple[int, dict[int, int]]] = {}

    def add(self, rows: list[Record], revision: int) -> None:
        dimensions = len(self._sum)
        rows = [row for row in rows if len(row["vector"]) == dimensions]
        with self._lock:
            if rows:
                self._make_room(len(rows))
                for row, vector in zip(rows, from_bytes([row["vector"] for row in rows], dimensions), strict=True):
                    self._add(row["passage"], row["revision"], vector)
            self.revision = max(self.revision, revision)

    def drop(self, number: int, revision: int) -> None:
        with self._lock:
            if self._items.get(number, (None,))[0] == revision:
                self._drop(number)

    def compare(self, queries: Vectors, eligible: Iterable[int] | None) -> "Comparison":
        self.used_at = time.monotonic()
        with self._lock:
            vectors, passages = self._vectors[: self._size], self._passages[: self._size]
            live = self._live[: self._size].copy()
            mean = (self._sum / (live.sum() + _TRUSTED_FROM)).astype(np.float32)
            items = self._items
        cosines = np.max([vectors @ query for query in queries], axis=0)
        distance_from_mean = np.sqrt(np.maximum(1 - 2 * (vectors @ mean) + mean @ mean, 0.05))
        contrasts = (cosines - (queries @ mean).max()) / distance_from_mean
        if eligible is not None:
            live &= np.isin(passages // PASSAGES_PER_ITEM, np.fromiter(eligible, np.int64))
        return Comparison(items, passages, cosines, np.where(live, contrasts, -np.inf))

    def _add(self, passage: int, revision: int, vector: Vectors) -> None:
        number = passage // PASSAGES_PER_ITEM
        known = self._items.get(number)
        if known and (known[0] > revision or (known[0] == revision and passage in known[1])):
            return
        if known and known[0] < revision:
            self._drop(number)
        if vector.any():
            row = self._size
            self._vectors[row], self._passages[row], self._live[row] = vector, passage, True
            self._sum += vector
            self._size += 1
            self._items.setdefault(number, (revision, {}))[1][passage] = row

    def _drop(self, number: int) -> None:
        rows = list(self._items.pop(number)[1].values())
        self._live[rows] = False
        self._sum -= self._vectors[rows].sum(axis=0)

    def _make_room(self, more: int) -> None:
        """Moves the live rows to new, larger arrays. Searches in progress keep the old ones."""
        if self._size + more <= len(self._vectors):
            return
        kept = np.flatnonzero(self._live[: self._size])
        moved = dict(zip(kept.tolist(), range(len(kept)), strict=True))
        spare = more + len(kept) // 4 + 64
        self._vectors = np.concatenate([self._vectors[kept], np.empty((spare, len(self._sum)), np.float32)])
        self._passages = np.concatenate([self._passages[kept], np.empty(spare, np.int64)])
        self._live = np.arange(len(kept) + spare) < len(kept)
        self._size = len(kept)
        self._items = {
            number: (revision, {passage: moved[row] for passage, row in rows.items()})
            for number, (revision, rows) in self._items.items()
        }


class Comparison:
    """How alike a query and each eligible passage are."""

    def __init__(
        self,
        items: dict[int, tuple[int, dict[int, int]]],
        passages: NDArray[np.int64],
        cosines: Vectors,
        contrasts: Vectors,
    ) -> None:
        self._items = items
        self._passages = passages
        self._cosines = cosines
        self._contrasts = contrasts

    def nearest(self, count: int) -> dict[int, Likeness]:
        """The best items, by number."""
        total, taken = len(self._contrasts), count
        while True:
            rows = np.argpartition(-self._contrasts, taken)[:taken] if taken < total else np.arange(total)
            rows = rows[np.argsort(-self._contrasts[rows], kind="stable")]
            rows = rows[np.isfinite(self._contrasts[rows])]
            numbers = list(dict.fromkeys((self._passages[rows] // PASSAGES_PER_ITEM).tolist()))
            # One long item can have all of the best passages.
            if len(numbers) >= count or len(rows) < taken or taken >= total:
                return {number: likeness for number in numbers[:count] if (likeness := self.of(number))}
            taken *= 4

    def of(self, number: int) -> Likeness | None:
        """The item's best passage."""
        revision, rows = self._items.get(number, (0, {}))
        compared = [row for row in list(rows.values()) if row < len(self._contrasts)]
        if not compared:
            return None
        row = compared[0] if len(compared) == 1 else compared[int(self._contrasts[compared].argmax())]
        return Likeness(self._cosines.item(row), self._contrasts.item(row), self._passages.item(row), revision)
