"""The client's clock. Leases and due times use the database's instead."""

import time
from datetime import datetime, timedelta, timezone

EPOCH = datetime(1970, 1, 1, tzinfo=timezone.utc)

_last = 0


def microseconds() -> int:
    """Microseconds since 1970, rising with every call even where the system's clock is coarse."""
    global _last
    current = time.time_ns() // 1000
    # Once the clock has been set back by more than a second, it is right and we are not.
    _last = current = _last + 1 if _last - 1_000_000 < current <= _last else current
    return current


def now() -> datetime:
    return EPOCH + timedelta(microseconds=microseconds())
