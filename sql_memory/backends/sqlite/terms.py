"""The search index's statements that only SQLite needs: terms are kept in FTS5."""

from ..statements.index import MARK_IF_IMPORTANT, NAMESPACE_NUMBER, PASSAGES_PER_ITEM, STAMPED_PASSAGES


def distinct_terms(terms: object) -> str:
    """A function for SQL. FTS5 notes a term once for each passage."""
    return " ".join(dict.fromkeys(str(terms).split(" ")))


def _prefixed(number: str) -> str:
    """A passage's terms, each of which follows a space, as FTS5 holds them."""
    return f"replace(p.[terms], ' ', ' ' || {number} || '_')"


def _quoted(term: str) -> str:
    """That expression's term, for MATCH. No term has a quote, and a namespace with no items may have no number."""
    return f"'\"' || COALESCE({NAMESPACE_NUMBER}, 0) || '_' || {term} || '\"'"


_ALL_PASSAGES = (
    "FROM Passages AS p CROSS JOIN Items AS i CROSS JOIN Namespaces AS s"
    f" WHERE i.[number] = p.[passage] / {PASSAGES_PER_ITEM} AND s.[namespace] = i.[namespace]"
)

NATIVE = {
    "its_passages": "CROSS JOIN Passages AS p",
    "vector_length": "s.[dimensions]",
    "add_terms": "INSERT INTO Terms (rowid, body)"
    f" SELECT p.[passage], {_prefixed(NAMESPACE_NUMBER)} {STAMPED_PASSAGES}",
    "remove_terms": "INSERT INTO Terms (Terms, rowid, body)"
    f" SELECT 'delete', p.[passage], {_prefixed(NAMESPACE_NUMBER)} {STAMPED_PASSAGES}",
    **{
        f"remove_{table.lower()}": f"DELETE FROM {table} WHERE [passage] IN (SELECT p.[passage] {STAMPED_PASSAGES})"
        for table in ("Vectors", "Passages")
    },
    "clear_terms": "INSERT INTO Terms (Terms) VALUES ('delete-all')",
    "add_all_terms": f"INSERT INTO Terms (rowid, body) SELECT p.[passage], {_prefixed('s.[number]')} {_ALL_PASSAGES}",
    # Compares each passage's count and total length of distinct terms, in the index and in the passage.
    "count_wrong_terms": "SELECT COUNT(*) AS [count] FROM (SELECT 1 FROM ("
    "SELECT doc, 1 AS n, length(term) + 1 AS size FROM TermInstances UNION ALL"
    f" SELECT doc, length(replace(body, ' ', '')) - length(body), -length(body) FROM (SELECT p.[passage] AS doc,"
    f" distinct_terms({_prefixed('s.[number]')}) AS body {_ALL_PASSAGES} LIMIT -1 OFFSET 0)"
    ") GROUP BY doc HAVING SUM(n) <> 0 OR SUM(size) <> 0)",
    "item_terms": f"i.[tag_terms] || {MARK_IF_IMPORTANT}",
    "with_term": f"Terms WHERE Terms MATCH {_quoted('a.[term]')}",
    # FTS5 finds that out by itself.
    "rarer_term": "NULL",
    "with_both_terms": f"SELECT rowid AS [passage] FROM Terms WHERE Terms MATCH {_quoted('a.[term]')}"
    f" || CASE WHEN a.[other] = a.[term] THEN '' ELSE ' ' || {_quoted('a.[other]')} END"
    # A mark that every eligible passage has lets FTS5 skip the others.
    f" || COALESCE(' ' || {_quoted('@mark')}, '')",
    "passage_list": "group_concat(h.[passage], ',')",
    # A subquery with a limit is not merged into its users, each of which would count again.
    "only_once": " LIMIT -1 OFFSET 0",
}
