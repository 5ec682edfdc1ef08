"""Ids: GUIDs that are made in the client and sort by age."""

import os
import re

from . import clock

_GUID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")


def new_id() -> str:
    """A version 8 GUID with the time in its last groups, which SQL Server sorts first."""
    milliseconds, rest = divmod(clock.microseconds(), 1000)
    noise = os.urandom(8).hex()
    return f"{noise[:8]}-{noise[8:12]}-8{noise[12:15]}-{0x8000 | rest:04x}-{milliseconds:012x}"


def new_bulk_id() -> str:
    """Starts like the others of its moment, so that an index of ids as text takes many in a few of its pages."""
    item_id = new_id()
    return item_id[-5:-2] + item_id[3:]


def ordering(item_id: str) -> str:
    """Text that sorts ids by age, the same way on every backend."""
    return item_id[24:] + item_id[19:23] + item_id[:8] + item_id[9:13] + item_id[14:18]


def parse_id(text: str) -> str | None:
    """The GUID in its stored spelling, or None if the text is not one."""
    candidate = text.strip().strip("{}").lower()
    return candidate if _GUID.fullmatch(candidate) else None
