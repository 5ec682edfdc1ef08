"""For our processes that a host starts and waits on."""

import logging
import os
import sys
import threading
from typing import BinaryIO

LINGER_SECONDS = 3
"""How long unfinished work may keep a process alive once its host has gone."""


def log_to_stderr() -> None:
    logging.basicConfig(format="sql-memory: %(message)s")


def claim_stdout() -> BinaryIO:
    """The real standard output. Whatever else prints, native code included, goes to standard error from now on."""
    wire = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    return wire


def exit_within(seconds: float) -> None:
    """Even if a thread still waits for the database. Every write that has been acknowledged is committed."""
    timer = threading.Timer(seconds, os._exit, (0,))
    timer.daemon = True
    timer.start()
