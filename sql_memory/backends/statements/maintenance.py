"""Comparing the items with the index, and mending the index."""

from functools import cache

from ...kinds import KINDS, SEARCHED
from ..operation import LIMIT, Operation, RowSet, names, query
from . import index, items
from .index import OURS, PASSAGES

NAMESPACES = query(
    " UNION ".join(
        f"SELECT [namespace] FROM memory.{table}" for table in (*(kind.table for kind in KINDS.values()), "Sessions")
    )
)
_LOWER_ID = "{{lower_id}}"
# Plain SQL may have left NULLs in what lists are sorted by, and, where ids are text, capitals in an id.
TIDY = Operation(
    [
        *(f"UPDATE memory.{kind.table} SET [id] = {_LOWER_ID} WHERE [id] <> {_LOWER_ID}" for kind in KINDS.values()),
        *(
            f"UPDATE memory.{kind.table} SET [{column}] = {kind.columns[column]!r} WHERE [{column}] IS NULL"
            for kind in KINDS.values()
            if kind.has_workflow
            for column in ("status", "priority")
        ),
    ],
    is_slow=True,
)
INDEXED_NAMESPACES = query("SELECT [namespace] FROM memory.Namespaces")


@cache
def next_ids(kind_name: str, first: bool = False) -> Operation:
    """A page of a whole table, in the database's own order of ids."""
    after = "" if first else " WHERE [id] > @id"
    return query(f"SELECT [id], [namespace] FROM memory.{SEARCHED[kind_name].table}{after} ORDER BY [id] {LIMIT}")


_LISTED = "FROM LIST(@orderings) AS o CROSS JOIN memory.Items AS i"
_IS_LISTED = f"i.{OURS} AND i.[ordering] = o.[value]"
ENTRIES = query(
    f"SELECT {names(('revision', *index.ENTRY_COLUMNS), 'i')} {_LISTED} WHERE {_IS_LISTED}",
    f"SELECT i.[ordering], {names(index.PASSAGE_COLUMNS, 'p')} {_LISTED} {index.ITS_PASSAGES}"
    f" WHERE {_IS_LISTED} AND {index.passages_of('i')} ORDER BY p.[passage]",
)


@cache
def mend(kind_name: str) -> Operation:
    rows = RowSet("items", "r", (*index.ENTRY_COLUMNS, "seen_revision"))
    return Operation((*index.LOCK, *items.put_entries(rows, SEARCHED[kind_name])), row_sets=(rows, PASSAGES))


def _is_orphan(item: str) -> str:
    return " AND ".join(
        f"({item}.[kind] <> '{kind.name}' OR NOT EXISTS"
        f" (SELECT 1 FROM memory.{kind.table} AS t WHERE t.[id] = {item}.[id] AND t.{OURS}))"
        for kind in SEARCHED.values()
    )


OUR_PASSAGES = f"FROM memory.Items AS i {index.ITS_PASSAGES} WHERE i.{OURS} AND {index.passages_of('i')}"
_TOTALS = {
    "passages": f"(SELECT COUNT(*) {OUR_PASSAGES})",
    "words": f"(SELECT COALESCE(SUM(CAST(p.[words] AS BIGINT)), 0) {OUR_PASSAGES})",
}

NAMESPACE_DAMAGE = query(
    f"SELECT COUNT(*) AS [count] FROM memory.Items AS i WHERE i.{OURS} AND {_is_orphan('i')}",
    f"SELECT COUNT(*) AS [count] FROM memory.Namespaces WHERE {OURS}"
    f" AND ([passages] <> {_TOTALS['passages']} OR [words] <> {_TOTALS['words']})",
    is_slow=True,
)
MEND_NAMESPACE = Operation(
    (
        *items.drop_entries(_is_orphan("Items")),
        f"DELETE FROM memory.History WHERE {OURS}"
        f" AND [item_id] IN (SELECT i.[id] FROM memory.Items AS i WHERE {index.STAMPED})",
        items.DELETE_ENTRIES,
        f"UPDATE memory.Namespaces SET [passages] = {_TOTALS['passages']}, [words] = {_TOTALS['words']} WHERE {OURS}",
    ),
    is_slow=True,
)

_STRAY_PASSAGES = (
    "FROM memory.Passages WHERE NOT EXISTS"
    f" (SELECT 1 FROM memory.Items AS i WHERE i.[number] = Passages.[passage] / {index.PASSAGES_PER_ITEM})"
)
_BAD_VECTORS = (
    "FROM memory.Vectors WHERE NOT EXISTS (SELECT 1 FROM memory.Passages AS p WHERE p.[passage] = Vectors.[passage])"
    " OR NOT EXISTS (SELECT 1 FROM memory.VectorSets AS s"
    " WHERE s.[vector_set] = Vectors.[vector_set] AND DATALENGTH(Vectors.[vector]) = {{vector_length}})"
)
STRAYS = query(
    f"SELECT COUNT(*) AS [count] {_STRAY_PASSAGES}", f"SELECT COUNT(*) AS [count] {_BAD_VECTORS}", is_slow=True
)
REMOVE_STRAYS = Operation((f"DELETE {_STRAY_PASSAGES}", f"DELETE {_BAD_VECTORS}"), is_slow=True)

WRONG_TERMS = query("{{count_wrong_terms}}", is_slow=True)
REBUILD_TERMS = Operation(
    ("UPDATE memory.Namespaces SET [revision] = [revision]", "{{clear_terms}}", "{{add_all_terms}}"), is_slow=True
)
