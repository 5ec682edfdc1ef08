"""Runs two steps at once, where each mostly waits: for the database, or for native code."""

import _thread
import sys
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
U = TypeVar("U")


def both(aside: Callable[[], T], here: Callable[[], U]) -> tuple[T, U]:
    """`here` runs in the calling thread. An error of either is raised in that thread."""
    if sys.is_finalizing():
        # A new thread would never run.
        return aside(), here()
    results: list[T] = []
    errors: list[BaseException] = []
    running = _thread.allocate_lock()

    def run() -> None:
        try:
            results.append(aside())
        except BaseException as error:
            errors.append(error)
        finally:
            running.release()

    running.acquire()
    try:
        # threading.Thread would wait until the thread has begun, which takes a good part of what it saves.
        _thread.start_new_thread(run, ())
    except RuntimeError:
        # Python may start no thread once it is exiting.
        return aside(), here()
    ours = here()
    # On Windows, Ctrl-C does not end a wait for a lock.
    while not running.acquire(timeout=0.1):
        pass
    if errors:
        raise errors.pop()
    return results[0], ours
