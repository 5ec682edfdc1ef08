"""Turns the shared T-SQL into SQLite's SQL, and holds the statements that only SQLite needs."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from ..fields import type_of
from ..operation import EXACT, LIST, NOW, Operation, RowSet, fill_holes
from . import terms

NATIVE = {
    "has_versions": "SELECT 1 AS [one] FROM sqlite_master WHERE name = 'SchemaVersions' COLLATE NOCASE",
    "columns": "SELECT m.name AS table_name, c.name AS column_name, c.type AS data_type, NULL AS max_length,"
    " c.[notnull] AND c.dflt_value IS NULL AS required, 1 AS loosely_typed"
    " FROM sqlite_master AS m, pragma_table_info(m.name) AS c"
    " WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%'",
    # One writer at a time holds the whole file.
    "lock_dedupe_key": "",
    "lower_id": "lower([id])",
    "database_size": "SELECT page_count * page_size AS [size] FROM pragma_page_count(), pragma_page_size()",
    **terms.NATIVE,
}

_REWRITES = (
    # Any error undoes the whole transaction, so SQLite need not copy pages in order to undo one statement. Not on the
    # tables that users may have triggers on, whose own conflict clauses this would override.
    (r"^(INSERT|UPDATE)(?= (?:INTO )?memory\.(?:Items|Passages|Namespaces|Imports|Vectors)\b)", r"\1 OR FAIL"),
    (r"\bmemory\.", ""),
    (f" {EXACT}", ""),
    (re.escape(NOW), "@now"),
    (r" WITH \((?:UPDLOCK|READPAST)[^)]*\)", ""),
    (r"(?:ORDER BY \(SELECT NULL\) )?OFFSET 0 ROWS FETCH NEXT (\S+) ROWS ONLY", r"LIMIT \1"),
    (LIST.pattern, r"json_each(@\1)"),
    (r"\bCONCAT\(([^,()]+), ([^,()]+)\)", r"(\1 || \2)"),
    (r"\bCHARINDEX\(([^,()]+), ([^,()]+)\)", r"instr(\2, \1)"),
    (r"\bDATALENGTH\(", "length("),
    (r"\bCAST\(CAST\(([^()]+) AS DATE\) AS DATETIME2\)", r"(substr(\1, 1, 10) || ' 00:00:00.000000')"),
    (r"\bDATEADD\((\w+),", r"dateadd('\1',"),
)


_TEXT_OR_PARAMETER = re.compile(r"('[^']*')|@(\w+)")


class Statement(NamedTuple):
    sql: str
    arguments: Callable[[Mapping[str, Any]], Sequence[Any]]
    """Picks the values for its question marks, which bind faster than names."""
    parameters: tuple[str, ...]
    row_set: str | None
    """It runs once for each row of this parameter, and cannot read the clock."""
    role: type[str]
    """Guard, IfChanged, IfUnchanged, or plain str."""


class Script(NamedTuple):
    changes: tuple[Statement, ...]
    answers: tuple[Statement, ...]
    row_sets: dict[str, tuple[str, ...]]
    """Each with its columns that are times."""
    times: tuple[str, ...]
    lists: tuple[str, ...]
    reads_clock: bool


@cache
def translate(operation: Operation) -> Script:
    changes = [_statement(sql, operation.row_sets) for sql in operation.changes]
    answers = [_statement(sql) for sql in operation.answers]
    named = {name for statement in (*changes, *answers) for name in statement.parameters}
    text = fill_holes(" ".join([*operation.changes, *operation.answers]), NATIVE)
    return Script(
        tuple(statement for statement in changes if statement.sql),
        tuple(answers),
        row_sets={rows.name: _times(rows.columns) for rows in operation.row_sets},
        times=_times(named),
        lists=tuple(set(re.findall(r"\b(?:LIST|json_each)\(@(\w+)\)", text))),
        reads_clock="now" in named,
    )


def _times(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(name for name in names if type_of(name) == "time")


def _statement(sql: str, row_sets: Sequence[RowSet] = ()) -> Statement:
    rows = next((rows for rows in row_sets if str(rows) in sql), None)
    named = _rewrite(rows.for_one_row(sql) if rows else sql)
    parameters = tuple(name for _, name in _TEXT_OR_PARAMETER.findall(named) if name)
    # Of one name, itemgetter gives the bare value.
    arguments = itemgetter(*parameters) if len(parameters) > 1 else lambda values: [values[n] for n in parameters]
    marked = _TEXT_OR_PARAMETER.sub(lambda found: found[1] or "?", named)
    return Statement(marked, arguments, parameters, rows.name if rows else None, type(sql))


def _rewrite(sql: str) -> str:
    sql = fill_holes(sql, NATIVE)
    for pattern, replacement in _REWRITES:
        sql = re.sub(pattern, replacement, sql)
    return sql
