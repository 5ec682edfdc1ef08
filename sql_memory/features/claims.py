"""Remembers the claim tokens that an instance was given, for calls that leave the token out."""

import threading
from contextvars import ContextVar
from typing import NamedTuple

# Beyond this many unfinished or lost claims, the oldest are dropped.
_MOST = 100_000


class Claim(NamedTuple):
    namespace: str
    token: str
    claimed_from: str
    """The namespace of the instance that claimed it, which differs with all_namespaces=True."""


acting_for: ContextVar[object] = ContextVar("sql_memory claimant")
"""Set by a caller that runs on changing threads, to something that stays the same."""


def _claimant() -> object:
    return acting_for.get(None) or threading.get_ident()


class Claims:
    """Threads may share an instance, and one may claim a task whose lease another has lost.

    So each gets its own token back, and only a thread that never claimed the task gets the latest.
    """

    def __init__(self) -> None:
        self._by_task: dict[str, dict[object, Claim]] = {}

    def add(self, task_id: str, claim: Claim) -> None:
        holders = self._by_task.pop(task_id, {})
        holders.pop(_claimant(), None)
        self._by_task[task_id] = {**holders, _claimant(): claim}
        if len(self._by_task) > _MOST:
            for oldest in list(self._by_task)[: _MOST // 10]:
                self.drop(oldest)

    def get(self, task_id: str) -> Claim | None:
        holders = self._by_task.get(task_id)
        return (holders.get(_claimant()) or list(holders.values())[-1]) if holders else None

    def disown(self, task_id: str) -> None:
        """Forgets the calling thread's token. Another thread may still be at work with its own."""
        holders = self._by_task.get(task_id, {})
        holders.pop(_claimant(), None)

    def drop(self, task_id: str) -> None:
        self._by_task.pop(task_id, None)
