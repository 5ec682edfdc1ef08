"""The schema's own state."""

from ..operation import FIRST, Operation, query

PING = query("SELECT 1 AS [one]")
HAS_VERSIONS = query("{{has_versions}}")
COLUMNS = query("{{columns}}")
LATEST_VERSION = query(f"SELECT [version], [index_version] FROM memory.SchemaVersions ORDER BY [version] DESC {FIRST}")
SET_INDEX_VERSION = Operation(["UPDATE memory.SchemaVersions SET [index_version] = @index_version"])
