"""A command's process ends before its background thread can make many vectors, so bulk commands wait for them."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from ..errors import SQLMemoryError
from ..memory import SQLMemory
from ..progress import progress_bar

_POLL_SECONDS = 1.0


def make_vectors(memory: SQLMemory) -> None:
    with vector_progress(memory):
        memory.flush()


@contextmanager
def vector_progress(memory: SQLMemory) -> Iterator[None]:
    """Shows how many of the namespace's missing vectors have been made while the block runs."""
    pending = memory.status()["vectors_pending"]
    if not pending:
        yield
        return
    ended = threading.Event()

    def watch(left: int) -> None:
        # Whatever goes wrong here also stops the work itself, which reports it.
        with suppress(SQLMemoryError), progress_bar("Vectors", left, "item") as bar:
            while not ended.wait(_POLL_SECONDS):
                before, left = left, min(left, memory.status()["vectors_pending"])
                bar.update(before - left)

    watcher = threading.Thread(target=watch, args=(pending,), daemon=True)
    watcher.start()
    try:
        yield
    finally:
        ended.set()
        watcher.join()
