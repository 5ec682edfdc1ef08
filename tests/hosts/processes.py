"""Looking at a host's child processes, on Linux."""

from pathlib import Path

import pytest


def children_of(pid):
    if not Path("/proc/self/task").exists():
        pytest.skip("needs /proc")
    return [
        int(each) for task in Path(f"/proc/{pid}/task").iterdir() for each in (task / "children").read_text().split()
    ]


def has_ended(pid):
    command = Path(f"/proc/{pid}/cmdline")
    try:
        return not command.read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return True
