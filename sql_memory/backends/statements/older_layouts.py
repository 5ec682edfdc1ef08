"""Reading the six tables in their older layouts."""

from functools import cache

from ...kinds import KINDS, SESSION
from ..operation import LIMIT, Operation, query

TABLES = {name: KINDS[name].table for name in ("memory", "knowledge", "event", "todo", "task")}
TABLES[SESSION.name] = SESSION.table
DBO_IDS = query(
    "SELECT TABLE_NAME AS [table_name], DATA_TYPE AS [data_type] FROM INFORMATION_SCHEMA.COLUMNS"
    " WHERE TABLE_SCHEMA = 'dbo' AND COLUMN_NAME = 'id'"
)


@cache
def page(kind_name: str, is_numbered: bool, in_dbo: bool) -> Operation:
    table = f"{'dbo' if in_dbo else 'memory'}.{TABLES[kind_name]}"
    after = "@after IS NULL OR [id] > CAST(@after AS BIGINT)" if is_numbered else "@id IS NULL OR [id] > @id"
    return query(f"SELECT * FROM {table} WHERE {after} ORDER BY [id] {LIMIT}")
