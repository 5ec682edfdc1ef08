"""The schema's own state."""

from ..operation import Operation, query

PING = query("SELECT 1 AS [one]")
HAS_VERSIONS = query("{{has_versions}}")
COLUMNS = query("{{columns}}")
# A migration's own row says nothing of the index.
LATEST_VERSION = query(
    "SELECT COALESCE(MAX([version]), 0) AS [version], COALESCE(MAX([index_version]), 0) AS [index_version]"
    " FROM memory.SchemaVersions"
)
SET_INDEX_VERSION = Operation(["UPDATE memory.SchemaVersions SET [index_version] = @index_version"])
