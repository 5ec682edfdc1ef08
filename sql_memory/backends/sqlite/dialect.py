"""Turns the shared T-SQL into SQLite's SQL, and holds the statements that only SQLite needs."""

import re
from functools import cache
from typing import NamedTuple

from ..fields import type_of
from ..operation import EXACT, LIST, NOW, Guard, Operation, RowSet, fill_holes
from ..statements.index import NAMESPACE_NUMBER, PASSAGES_PER_ITEM, STAMPED_PASSAGES


def _prefixed(number: str) -> str:
    """A passage's terms, each of which follows a space, as FTS5 holds them."""
    return f"replace(p.[terms], ' ', ' ' || {number} || '_')"


_ALL_PASSAGES = (
    "FROM Passages AS p CROSS JOIN Items AS i CROSS JOIN Namespaces AS s"
    f" WHERE i.[number] = p.[passage] / {PASSAGES_PER_ITEM} AND s.[namespace] = i.[namespace]"
)

NATIVE = {
    "has_versions": "SELECT 1 AS [one] FROM sqlite_master WHERE name = 'SchemaVersions' COLLATE NOCASE",
    "columns": "SELECT m.name AS table_name, c.name AS column_name, c.type AS data_type, NULL AS max_length,"
    " c.[notnull] AND c.dflt_value IS NULL AS required, 1 AS loosely_typed"
    " FROM sqlite_master AS m, pragma_table_info(m.name) AS c"
    " WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%'",
    # One writer at a time holds the whole file.
    "lock_dedupe_key": "",
    "lower_id": "lower([id])",
    "vector_length": "s.[dimensions]",
    "add_terms": "INSERT INTO Terms (rowid, body)"
    f" SELECT p.[passage], {_prefixed(NAMESPACE_NUMBER)} {STAMPED_PASSAGES}",
    "remove_terms": "INSERT INTO Terms (Terms, rowid, body)"
    f" SELECT 'delete', p.[passage], {_prefixed(NAMESPACE_NUMBER)} {STAMPED_PASSAGES}",
    "clear_terms": "INSERT INTO Terms (Terms) VALUES ('delete-all')",
    "add_all_terms": f"INSERT INTO Terms (rowid, body) SELECT p.[passage], {_prefixed('s.[number]')} {_ALL_PASSAGES}",
    # Compares each passage's count and total length of terms, in the index and in the passage.
    "count_wrong_terms": "SELECT COUNT(*) AS [count] FROM (SELECT 1 FROM ("
    "SELECT doc, 1 AS n, length(term) + 1 AS size FROM TermInstances UNION ALL"
    " SELECT p.[passage], length(replace(p.[terms], ' ', '')) - length(p.[terms]),"
    f" -length({_prefixed('s.[number]')}) {_ALL_PASSAGES}"
    ") GROUP BY doc HAVING SUM(n) <> 0 OR SUM(size) <> 0)",
    "found_terms": "group_concat(h.[term] || ' ' || h.[frequency], ' ')",
    "postings": "SELECT q.[value] AS [term], v.doc AS [passage], COUNT(*) AS [frequency]"
    " FROM LIST(@terms) AS q CROSS JOIN TermInstances AS v"
    f" WHERE v.term = {NAMESPACE_NUMBER} || '_' || q.[value] GROUP BY q.[value], v.doc",
}

_REWRITES = (
    (r"\bmemory\.", ""),
    (f" {EXACT}", ""),
    (re.escape(NOW), "@now"),
    (r" WITH \((?:UPDLOCK|READPAST)[^)]*\)", ""),
    (r"(?:ORDER BY \(SELECT NULL\) )?OFFSET 0 ROWS FETCH NEXT (\S+) ROWS ONLY", r"LIMIT \1"),
    (LIST.pattern, r"json_each(@\1)"),
    (r"\bCONCAT\(([^,()]+), ([^,()]+)\)", r"(\1 || \2)"),
    (r"\bCHARINDEX\(([^,()]+), ([^,()]+)\)", r"instr(\2, \1)"),
    (r"\bDATALENGTH\(", "length("),
    (r"\bLOG\(", "ln("),
    (r"\bDATEADD\((\w+),", r"dateadd('\1',"),
)


class Statement(NamedTuple):
    sql: str
    row_set: str | None
    """It runs once for each row of this parameter."""
    is_guard: bool


class Script(NamedTuple):
    changes: tuple[Statement, ...]
    answers: tuple[str, ...]
    times: tuple[str, ...]
    lists: tuple[str, ...]
    reads_clock: bool


@cache
def translate(operation: Operation) -> Script:
    changes = [_statement(sql, operation) for sql in operation.changes]
    answers = [_rewrite(sql) for sql in operation.answers]
    text = " ".join([*(statement.sql for statement in changes), *answers])
    named = set(re.findall(r"@(\w+)", text))
    return Script(
        tuple(statement for statement in changes if statement.sql),
        tuple(answers),
        times=tuple(name for name in named if type_of(name) == "time"),
        lists=tuple(set(re.findall(r"json_each\(@(\w+)\)", text))),
        reads_clock="now" in named,
    )


def _statement(sql: str, operation: Operation) -> Statement:
    rows: RowSet | None = next((rows for rows in operation.row_sets if str(rows) in sql), None)
    return Statement(
        _rewrite(rows.for_one_row(sql) if rows else sql), rows.name if rows else None, isinstance(sql, Guard)
    )


def _rewrite(sql: str) -> str:
    sql = fill_holes(sql, NATIVE)
    for pattern, replacement in _REWRITES:
        sql = re.sub(pattern, replacement, sql)
    return sql
