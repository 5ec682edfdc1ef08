"""What a namespace holds, at a glance."""

from ..backends.statements import items as item_sql
from ..kinds import SEARCHED
from ..rows import AnyItem
from .base import Feature


class Overview(Feature):
    def flush(self) -> None:
        """Waits until every item in this namespace has its vectors. Raises if the embedder fails."""
        self._store.open()
        self._meaning.flush(self._namespace)

    def status(self) -> AnyItem:
        """How many items of each kind this namespace holds, and how search works on them."""
        counted = {row["kind"]: row["count"] for row in self._rows(item_sql.COUNT_KINDS)}
        return {
            "backend": self._store.settings.backend,
            "namespace": self._namespace,
            "counts": dict.fromkeys(SEARCHED, 0) | counted,
            **self._meaning.status(self._namespace),
        }
