"""What a backend is asked to do: a fixed script, run as one transaction in one round trip.

Statements are written once, in T-SQL with @parameters. A backend with another dialect rewrites the
few constructs that differ, and supplies its own text for the `{{name}}` holes.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

EXACT = "COLLATE Latin1_General_100_BIN2"
NOW = "SYSUTCDATETIME()"
LIMIT = "OFFSET 0 ROWS FETCH NEXT @limit ROWS ONLY"
FIRST = "OFFSET 0 ROWS FETCH NEXT 1 ROWS ONLY"

LIST = re.compile(r"\bLIST\(@(\w+)\)")
"""`LIST(@name)` is a table with one column, `value`, made from a list of values."""

_HOLE = re.compile(r"\{\{(\w+)\}\}")


class Guard(str):
    """A statement that must change a row. If it does not, the whole operation is undone."""


class IfChanged(str):
    """A statement that is skipped unless the last unconditional one changed a row. Several may follow that one."""


class IfUnchanged(str):
    """The opposite of IfChanged. The two are not to be mixed after one statement."""


class RowSet:
    """A parameter that is a list of dicts. Statements read it as a table."""

    def __init__(self, name: str, alias: str, columns: Iterable[str]) -> None:
        self.name = name
        self.alias = alias
        self.columns = tuple(columns)

    def __str__(self) -> str:
        return f"@{self.name} AS {self.alias}"

    def for_one_row(self, sql: str, prefix: str = "") -> str:
        """The statement with the set replaced by one row of plain parameters."""
        # With no FROM at all where the set stood alone, SQLite needs no temporary table for an UPDATE.
        sql = re.sub(rf" FROM {self}(?= WHERE |$)", "", sql)
        sql = sql.replace(str(self), f"(SELECT 1 AS [one]) AS {self.alias}")
        return re.sub(rf"\b{self.alias}\.\[(\w+)\]", rf"@{prefix}\1", sql)


class Operation:
    """`changes` are made together or not at all, and only once however often a lost link repeats them.

    `answers` are SELECTs that follow. They must be safe to repeat.
    One that `is_slow` goes over whole tables, and is not held to the `timeout` setting.
    """

    def __init__(
        self,
        changes: Sequence[str] = (),
        answers: Sequence[str] = (),
        row_sets: Sequence[RowSet] = (),
        is_slow: bool = False,
    ) -> None:
        self.changes = changes
        self.answers = answers
        self.row_sets = row_sets
        self.is_slow = is_slow


def query(*answers: str, is_slow: bool = False) -> Operation:
    return Operation(answers=answers, is_slow=is_slow)


def fill_holes(sql: str, native: Mapping[str, str]) -> str:
    return _HOLE.sub(lambda hole: native[hole[1]], sql)


def names(columns: Iterable[str], alias: str = "") -> str:
    return ", ".join(f"{alias}.[{column}]" if alias else f"[{column}]" for column in columns)


def assignments(values: Mapping[str, str]) -> str:
    return ", ".join(f"[{column}] = {value}" for column, value in values.items())


def insert(table: str, values: Mapping[str, str], source: str = "") -> str:
    """INSERT of the given expressions, once for each row of `source`."""
    return f"INSERT INTO memory.{table} ({names(values)}) SELECT {', '.join(values.values())} {source}".rstrip()


def copied(columns: Iterable[str], alias: str) -> dict[str, str]:
    return {column: f"{alias}.[{column}]" for column in columns}


def parameters(*columns: str) -> dict[str, str]:
    return {column: f"@{column}" for column in columns}
