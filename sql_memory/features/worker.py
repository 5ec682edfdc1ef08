"""The worker loop: claims tasks, keeps their leases alive, and records what the handler did."""

import json
import logging
import random
import signal
import threading
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

from .. import values
from ..backends.statements import tasks as sql
from ..errors import BackendUnavailable, InputError, SQLMemoryError
from ..rows import ClaimedTask
from .tasks import Stop, Tasks, listed_types

log = logging.getLogger("sql_memory")

_LONGEST_ERROR = 100_000
_SHORTEST_PAUSE = 0.05
# How often a waiting worker looks at `stop`.
_GLANCE = 0.05


class Interrupted(Exception):
    """The handler was stopped from outside, through no fault of its task."""


class Worker(Tasks):
    def work(
        self,
        agent: str | None,
        handler: Callable[[ClaimedTask], Any],
        *,
        lease: float = 300,
        task_types: str | Iterable[str] | None = None,
        until_empty: bool = False,
        stop: Stop | Callable[[], bool] | None = None,
        all_namespaces: bool = False,
        poll_interval: float = 2.0,
    ) -> int:
        """Runs `handler(task)` on each task, and returns how many it ran.

        What the handler returns is the task's result; an exception fails the task. The loop ends when
        `stop` is set, when nothing is due and `until_empty` is true, or on Ctrl-C or SIGTERM, in each
        case after the task in hand. A second signal interrupts the handler and gives its task back.
        """
        if not callable(handler):
            raise InputError(f"handler must be a function of the task, not {type(handler).__name__}.")
        types = listed_types(task_types)
        longest_pause = values.seconds("poll_interval", poll_interval, 0.001)
        asked_to_stop = stop if callable(stop) else stop.is_set if stop is not None else bool
        handled, pause = 0, _SHORTEST_PAUSE
        with _catching_signals() as signals:

            def stopping() -> bool:
                return bool(signals or asked_to_stop())

            while not stopping():
                try:
                    task = self.claim_next_task(agent, lease=lease, task_types=types, all_namespaces=all_namespaces)
                    if task:
                        handled, pause = handled + 1, _SHORTEST_PAUSE
                        self._handle(task, handler, lease)
                        continue
                except Interrupted:
                    break
                except BackendUnavailable as error:
                    if until_empty:
                        raise
                    log.error("The worker will keep trying. %s", error)
                if until_empty:
                    break
                # Idle workers spread out, so that a fleet does not ask all at once.
                _sleep(min(pause, longest_pause) * random.uniform(0.5, 1), stopping)
                pause = min(pause * 2, longest_pause)
        return handled

    def _handle(self, task: ClaimedTask, handler: Callable[[ClaimedTask], Any], lease: float) -> None:
        # Read first: the handler may change its dict.
        task_id, claim = task["id"], task["claim"]
        with self._renewing(task_id, claim, lease):
            try:
                result = _as_result(handler(task))
            except (KeyboardInterrupt, Interrupted):
                self._as_holder(sql.GIVE_BACK, task_id, claim)
                raise
            except Exception as error:
                log.exception("The handler failed on task %s.", task_id)
                recorded = self.fail_task(task_id, _described(error), claim=claim)
            else:
                recorded = self.complete_task(task_id, result, claim=claim)
        if not recorded:
            log.warning("The outcome of task %s was not recorded: it was finished, cancelled or taken over.", task_id)

    @contextmanager
    def _renewing(self, task_id: str, claim: str, lease: float) -> Iterator[None]:
        done = threading.Event()

        def renew() -> None:
            while not done.wait(lease / 3):
                try:
                    if not self.extend_lease(task_id, claim, lease):
                        return
                except SQLMemoryError as error:
                    log.warning("The lease on task %s was not renewed. %s", task_id, error)

        threading.Thread(target=renew, name="sql-memory lease", daemon=True).start()
        try:
            yield
        finally:
            done.set()


def _as_result(returned: object) -> str:
    """The work is done, so a result that JSON has no form for is kept as its text."""
    if isinstance(returned, Awaitable):
        getattr(returned, "close", bool)()
        raise InputError("The handler is asynchronous. Use AsyncSQLMemory.work.")
    if isinstance(returned, Mapping | list | tuple | bool):
        with suppress(TypeError, ValueError):
            plain = dict(returned) if isinstance(returned, Mapping) else returned
            returned = json.dumps(plain, ensure_ascii=False, default=str)
    return values.text("result", "" if returned is None else values.storable(str(returned)))


def _described(error: Exception) -> str:
    import traceback

    summary, trace = f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error))
    return values.storable(f"{summary[:_LONGEST_ERROR]}\n\n{trace[:_LONGEST_ERROR]}")


def _sleep(seconds: float, stopping: Callable[[], bool]) -> None:
    end = time.monotonic() + seconds
    while not stopping() and (left := end - time.monotonic()) > 0:
        time.sleep(min(left, _GLANCE))


@contextmanager
def _catching_signals() -> Iterator[list[int]]:
    """Collects Ctrl-C and SIGTERM. Only the main thread can."""
    received: list[int] = []

    def note(number: int, frame: object) -> None:
        received.append(number)
        if len(received) > 1:
            raise KeyboardInterrupt

    is_main = threading.current_thread() is threading.main_thread()
    previous = {number: signal.signal(number, note) for number in (signal.SIGINT, signal.SIGTERM) if is_main}
    try:
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, signal.SIG_DFL if handler is None else handler)
