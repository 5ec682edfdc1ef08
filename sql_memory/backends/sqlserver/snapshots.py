"""Makes an operation answer as things stood at one moment."""

import re
from functools import cache

from ..operation import Operation, query
from ..statements.index import OURS

HAS_SNAPSHOTS = query("SELECT 1 AS [one] FROM sys.databases WHERE [name] = DB_NAME() AND snapshot_isolation_state = 1")
# Sent by itself, since Babelfish refuses it within a procedure.
USE_SNAPSHOTS = "SET TRANSACTION ISOLATION LEVEL SNAPSHOT"

# These are written without their namespace's lock.
_UNLOCKED_TABLE = re.compile(r"\bFROM memory\.(?:TaskQueue|Sessions)\b")


@cache
def at_one_moment(operation: Operation, has_snapshots: bool) -> Operation:
    """Without snapshots, writers wait while the server copies the rows aside, but never for the network."""
    if has_snapshots:
        return query("BEGIN TRANSACTION", *operation.answers, "COMMIT")
    scope = f" WHERE {OURS}" if OURS in operation.answers[0] else ""
    held = [_UNLOCKED_TABLE.sub(r"\g<0> WITH (HOLDLOCK)", answer) for answer in operation.answers]
    copies = [f"SELECT * INTO #answer{number} FROM ({answer}) AS answer" for number, answer in enumerate(held)]
    return query(
        "BEGIN TRANSACTION",
        f"UPDATE memory.Namespaces WITH (HOLDLOCK) SET [revision] = [revision]{scope}",
        # The queue is held up last, and so for the shortest time.
        *sorted(copies, key=lambda copy: "HOLDLOCK" in copy),
        "COMMIT",
        *(f"SELECT * FROM #answer{number}; DROP TABLE #answer{number}" for number in range(len(held))),
    )
