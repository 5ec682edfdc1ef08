"""Reads an operation's answers as they stood at one moment, row by row."""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from ..base import Stream
from ..fields import type_of
from ..operation import Operation, query
from ..retry import TransientFault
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


def rows(cursor: Any, count: int, decoders: Mapping[str, Callable[[Any], Any]]) -> Stream:
    """The rows of `count` answers, after which the batch must say that it is done."""
    number = 0
    while True:
        if cursor.description:
            columns = [column[0] for column in cursor.description]
            encoded = [(column, decode) for column in columns if (decode := decoders.get(type_of(column)))]
            while (values := cursor.fetchone()) is not None:
                row = dict(zip(columns, values, strict=True))
                for column, decode in encoded:
                    if row[column] is not None:
                        row[column] = decode(row[column])
                if number < count:
                    yield number, row
            number += 1
        if not cursor.nextset():
            break
    if number <= count:
        raise TransientFault("The server's reply was cut short.")
