"""Makes one T-SQL batch of an operation, and holds the statements that only SQL Server needs."""

import itertools
import random
import re
import time
from functools import cache
from typing import Any, NamedTuple

from ...kinds import FIELD_LENGTHS
from ..base import Params
from ..fields import type_of
from ..operation import LIST, Guard, IfChanged, IfUnchanged, Operation, fill_holes
from . import packing, terms

NATIVE = {
    "has_versions": "SELECT 1 AS [one] WHERE OBJECT_ID(N'memory.SchemaVersions') IS NOT NULL",
    "columns": "SELECT c.TABLE_NAME AS [table_name], c.COLUMN_NAME AS [column_name], c.DATA_TYPE AS [data_type],"
    " c.CHARACTER_MAXIMUM_LENGTH AS [max_length],"
    " CASE WHEN c.IS_NULLABLE = 'NO' AND c.COLUMN_DEFAULT IS NULL THEN 1 ELSE 0 END AS [required],"
    " 0 AS [loosely_typed] FROM INFORMATION_SCHEMA.COLUMNS AS c WHERE c.TABLE_SCHEMA = 'memory'",
    "lock_dedupe_key": "DECLARE @locked INT;"
    " EXEC @locked = sp_getapplock @Resource = @lock_name, @LockMode = N'Exclusive', @LockTimeout = 30000;"
    " IF @locked < 0 THROW 51222, N'Timed out waiting for the lock on a dedupe key.', 1",
    "lower_id": "[id]",
    "database_size": "SELECT SUM(CAST([size] AS BIGINT)) * 8192 AS [size] FROM sys.database_files WHERE [type] = 0",
    **terms.NATIVE,
}

SESSION_OPTIONS = "SET NOCOUNT ON; SET XACT_ABORT ON; SET TRANSACTION ISOLATION LEVEL READ COMMITTED"
INTEGRITY_CHECK = "DBCC CHECKDB WITH NO_INFOMSGS, TABLERESULTS"
# A receipt begins with the client's time, which finds the old ones; the server's own time has the last word.
_PRUNE_RECEIPTS = (
    "IF @oldest IS NOT NULL DELETE FROM memory.Receipts WHERE [receipt] IN (SELECT TOP (2000) [receipt]"
    " FROM memory.Receipts WITH (READPAST, UPDLOCK, ROWLOCK) WHERE [receipt] < @oldest"
    " AND [created_at] < DATEADD(hour, -2, SYSUTCDATETIME()) ORDER BY [receipt]);"
)
_UNDO_IF_UNCHANGED = "\nIF @@ROWCOUNT = 0 BEGIN ROLLBACK; SELECT 0 AS [done]; RETURN; END;"
_CONDITIONS: dict[type, str] = {IfChanged: "IF @@ROWCOUNT > 0", IfUnchanged: "IF @@ROWCOUNT = 0"}
_RECEIPT_SECONDS = 7200
_WRITES_BETWEEN_PRUNES = 500
# From a random start, so that processes that make one write each also take their turn.
_writes = itertools.count(random.SystemRandom().randrange(_WRITES_BETWEEN_PRUNES))

_SQL_TYPES = {
    "guid": "UNIQUEIDENTIFIER",
    "time": "DATETIME2(7)",
    "int": "INT",
    "bigint": "BIGINT",
    "vector": "VARCHAR(MAX)",
}
_SHORT_TEXT = re.compile(r"\w+_key|identity_keys|orderings?|owner|after|oldest|receipt|kinds?|digest|lock_name")
_LOCAL_NAMES = {"locked", "Resource", "LockMode", "LockTimeout"}


class Parameter(NamedTuple):
    name: str
    sql_type: str


class Batch(NamedTuple):
    """`text` ends with a one-row answer that says whether it ran to its end."""

    text: str
    parameters: tuple[Parameter, ...]
    lists: frozenset[str]
    packed: dict[str, tuple[str, ...]]
    """The columns that are sent of each row set."""


def sql_type(name: str) -> str:
    if (kind := type_of(name)) != "text":
        return _SQL_TYPES[kind]
    # Wider than any column, so that a value too long is an error and is never cut.
    return "NVARCHAR(1000)" if name in FIELD_LENGTHS or _SHORT_TEXT.fullmatch(name) else "NVARCHAR(MAX)"


@cache
def compose(operation: Operation, single_rows: tuple[bool, ...]) -> Batch:
    """`single_rows` says which row sets have exactly one row. That one goes as plain parameters."""
    text = fill_holes(_script(operation), NATIVE)
    types: dict[str, str] = {}
    packed = {}
    for rows, single in zip(operation.row_sets, single_rows, strict=True):
        columns = {column: sql_type(column) for column in rows.columns if f"{rows.alias}.[{column}]" in text}
        packed[rows.name] = tuple(columns)
        if single:
            text = rows.for_one_row(text, f"{rows.name}_")
            types |= {f"{rows.name}_{column}": declared for column, declared in columns.items()}
        else:
            text = f"{packing.rows_table(rows.name, columns)};\n{text}"
    lists = frozenset(LIST.findall(text))
    text = LIST.sub(lambda found: packing.list_table(found[1], _element_type(found[1])), text)
    names = [name for name in dict.fromkeys(re.findall(r"(?<!@)@(\w+)", text)) if name not in {*_LOCAL_NAMES, *packed}]
    parameters = []
    for name in names:
        declared = "NVARCHAR(MAX)" if name in lists else types.get(name, sql_type(name))
        if declared == _SQL_TYPES["guid"]:
            # Babelfish garbles a GUID parameter in a batch that declares a table variable.
            text = re.sub(rf"@{name}\b", f"CAST(@{name} AS {declared})", text)
            declared = "NVARCHAR(36)"
        parameters.append(Parameter(name, declared))
    return Batch(text, tuple(parameters), lists, packed)


def _element_type(name: str) -> str:
    return "NVARCHAR(2000)" if sql_type(name) == "NVARCHAR(MAX)" else sql_type(name)


def _script(operation: Operation) -> str:
    lines = []
    if operation.changes:
        # A try that is still running holds its receipt's key, so a second one waits and then sees it.
        lines += [
            "BEGIN TRANSACTION;",
            "IF NOT EXISTS (SELECT 1 FROM memory.Receipts WHERE [receipt] = @receipt)",
            "BEGIN",
            "INSERT INTO memory.Receipts ([receipt]) VALUES (@receipt);",
        ]
        for role, statements in itertools.groupby(operation.changes, type):
            each = [f"{statement};{_UNDO_IF_UNCHANGED * (role is Guard)}" for statement in statements]
            lines += [_CONDITIONS[role], "BEGIN", *each, "END;"] if role in _CONDITIONS else each
        lines += ["END;", "COMMIT;", _PRUNE_RECEIPTS]
    return "\n".join([*lines, *(f"{answer};" for answer in operation.answers), "SELECT 1 AS [done];"])


def prepare(operation: Operation, params: Params, receipt: str | None) -> tuple[Batch, list[Any]]:
    """The batch and its values: text, whole numbers and None, which every driver sends unharmed."""
    batch = compose(operation, tuple(len(params[rows.name]) == 1 for rows in operation.row_sets))
    prunes = receipt and next(_writes) % _WRITES_BETWEEN_PRUNES == 0
    oldest = f"{int((time.time() - _RECEIPT_SECONDS) * 1000):012x}" if prunes else None
    values = {**params, "receipt": receipt, "oldest": oldest}
    for name, columns in batch.packed.items():
        if len(params[name]) == 1:
            values |= {f"{name}_{column}": params[name][0][column] for column in columns}
        else:
            values[f"{name}_cells"] = packing.pack_rows(params[name], columns)
    return batch, [_plain(values[name], name in batch.lists) for name, _ in batch.parameters]


def _plain(value: Any, is_list: bool) -> Any:
    if value is None or isinstance(value, int):
        return value
    return packing.pack_list(value) if is_list else packing.as_text(value)


def execute_statement(batch: Batch, arguments: list[str]) -> str:
    """The call of the batch with the given placeholders or variables. Its fixed text lets plans be reused."""
    quoted = batch.text.replace("'", "''")
    if not batch.parameters:
        return f"EXEC sp_executesql N'{quoted}'"
    declared = ", ".join(f"@{name} {sql_type}" for name, sql_type in batch.parameters)
    passed = ", ".join(f"@{name} = {value}" for (name, _), value in zip(batch.parameters, arguments, strict=True))
    return f"EXEC sp_executesql N'{quoted}', N'{declared}', {passed}"
