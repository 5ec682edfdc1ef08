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


class _Item(NamedTuple):
    revision: int
    session: str | None
    rows: dict[int, int]
    """By passage."""


class _Total(NamedTuple):
    sum: NDArray[np.float64]
    vectors: int


class Matrix:
    """Rows are only ever added, so a search can go on reading while another thread catches up."""

    def __init__(self, vector_set: int, dimensions: int) -> None:
        self.vector_set = vector_set
        self.revision = 0
        self.used_at = time.monotonic()
        self._dimensions = dimensions
        self._lock = threading.Lock()
        self._size = 0
        self._vectors: Vectors = np.empty((0, dimensions), np.float32)
        self._passages: NDArray[np.int64] = np.empty(0, np.int64)
        self._live: NDArray[np.bool_] = np.empty(0, np.bool_)
        self._items: dict[int, _Item] = {}
        # For each session, and under None for the whole namespace.
        self._totals: dict[str | None, _Total] = {None: _Total(np.zeros(dimensions), 0)}

    def add(self, rows: list[Record], revision: int) -> None:
        rows = [row for row in rows if len(row["vector"]) == self._dimensions]
        with self._lock:
            if rows:
                self._make_room(len(rows))
                vectors = from_bytes([row["vector"] for row in rows], self._dimensions)
                for row, vector in zip(rows, vectors, strict=True):
                    self._add(row["passage"], _Item(row["revision"], row["session"], {}), vector)
            self.revision = max(self.revision, revision)

    def drop(self, number: int, revision: int) -> None:
        with self._lock:
            if number in self._items and self._items[number].revision == revision:
                self._drop(number)

    def compare(self, queries: Vectors, eligible: Iterable[int] | None) -> "Comparison":
        self.used_at = time.monotonic()
        with self._lock:
            vectors, passages = self._vectors[: self._size], self._passages[: self._size]
            live = self._live[: self._size].copy()
            items, everything = self._items, self._totals[None]
        mean = (everything.sum / (everything.vectors + _TRUSTED_FROM)).astype(np.float32)
        cosines = np.max([vectors @ query for query in queries], axis=0)
        distance_from_mean = np.sqrt(np.maximum(1 - 2 * (vectors @ mean) + mean @ mean, 0.05))
        contrasts = (cosines - (queries @ mean).max()) / distance_from_mean
        if eligible is not None:
            live &= np.isin(passages // PASSAGES_PER_ITEM, np.fromiter(eligible, np.int64))
        return Comparison(items, self._totals, mean, passages, cosines, np.where(live, contrasts, -np.inf))

    def _add(self, passage: int, new: _Item, vector: Vectors) -> None:
        number = passage // PASSAGES_PER_ITEM
        known = self._items.get(number, new)
        if known.revision < new.revision:
            self._drop(number)
        elif known.revision > new.revision or passage in known.rows:
            return
        if vector.any():
            row = self._size
            self._vectors[row], self._passages[row], self._live[row] = vector, passage, True
            self._size += 1
            self._items.setdefault(number, new).rows[passage] = row
            self._count(new.session, vector, 1)

    def _drop(self, number: int) -> None:
        item = self._items.pop(number)
        rows = list(item.rows.values())
        self._live[rows] = False
        self._count(item.session, -self._vectors[rows].sum(axis=0), -len(rows))

    def _count(self, session: str | None, change: Vectors, vectors: int) -> None:
        for key in {None, session}:
            total = self._totals.get(key) or _Total(np.zeros(self._dimensions), 0)
            self._totals[key] = _Total(total.sum + change, total.vectors + vectors)

    def _make_room(self, more: int) -> None:
        """Moves the live rows to new, larger arrays. Searches in progress keep the old ones."""
        if self._size + more <= len(self._vectors):
            return
        kept = np.flatnonzero(self._live[: self._size])
        moved = dict(zip(kept.tolist(), range(len(kept)), strict=True))
        spare = more + len(kept) // 4 + 64
        self._vectors = np.concatenate([self._vectors[kept], np.empty((spare, self._dimensions), np.float32)])
        self._passages = np.concatenate([self._passages[kept], np.empty(spare, np.int64)])
        self._live = np.arange(len(kept) + spare) < len(kept)
        self._size = len(kept)
        self._items = {
            number: item._replace(rows={passage: moved[row] for passage, row in item.rows.items()})
            for number, item in self._items.items()
        }


class Comparison(NamedTuple):
    """How alike a query and each eligible passage are."""

    items: dict[int, _Item]
    totals: dict[str | None, _Total]
    mean: Vectors
    passages: NDArray[np.int64]
    cosines: Vectors
    contrasts: Vectors

    def nearest(self, count: int) -> dict[int, Likeness]:
        """The best items, by number."""
        total, taken = len(self.contrasts), count
        while True:
            rows = np.argpartition(-self.contrasts, taken)[:taken] if taken < total else np.arange(total)
            rows = rows[np.argsort(-self.contrasts[rows], kind="stable")]
            rows = rows[np.isfinite(self.contrasts[rows])]
            numbers = list(dict.fromkeys((self.passages[rows] // PASSAGES_PER_ITEM).tolist()))
            # One long item can have all of the best passages.
            if len(numbers) >= count or len(rows) < taken or taken >= total:
                return {number: likeness for number in numbers[:count] if (likeness := self.of(number))}
            taken *= 4

    def of(self, number: int) -> Likeness | None:
        """The item's best passage."""
        item = self.items.get(number)
        rows = [row for row in list(item.rows.values()) if row < len(self.contrasts)] if item else []
        if not item or not rows:
            return None
        row = rows[0] if len(rows) == 1 else rows[int(self.contrasts[rows].argmax())]
        return Likeness(self.cosines.item(row), self.contrasts.item(row), self.passages.item(row), item.revision)

    def related(self, leaders: list[str], sessions: list[str]) -> dict[str, float]:
        """From 0 to 1, how much each session as a whole resembles one of the leaders other than itself."""
        known = [session for session in sessions if session in self.totals]
        leading = [place for place, session in enumerate(known) if session in leaders]
        if not leading:
            return {}
        totals = [self.totals[session] for session in known]
        gists = np.array([total.sum - total.vectors * self.mean for total in totals])
        gists /= np.maximum(np.linalg.norm(gists, axis=1, keepdims=True), 1e-6)
        alike = gists @ gists[leading].T
        alike[leading, range(len(leading))] = 0
        return dict(zip(known, np.clip(alike.max(axis=1), 0, 1).tolist(), strict=True))
