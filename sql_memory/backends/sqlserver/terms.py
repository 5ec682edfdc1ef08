"""The search index's statements that only SQL Server needs: terms are rows of a plain table."""

from ..operation import EXACT
from ..statements.index import MARK_IF_IMPORTANT, NAMESPACE_NUMBER, PASSAGES_PER_ITEM, STAMPED, passages_of

_SPLIT = "CROSS APPLY STRING_SPLIT(p.[terms], N' ') AS w"
_TERM = f"CAST(w.[value] AS NVARCHAR(64)) {EXACT}"
_STAMPED_TERMS = (
    f"FROM memory.Items AS i JOIN memory.Passages AS p ON {passages_of('i')} {_SPLIT}"
    f" WHERE {STAMPED} AND DATALENGTH(w.[value]) > 0"
)
# A planner takes an item's range of passages for a large share of all, and would read every term to delete a few.
# It expects little of a list, so the terms are made into one, each after its passage's number in 19 digits.
_WIDE = 10**18
_LISTED = (
    f"SELECT CAST(STRING_AGG(CAST(CONCAT(p.[passage] + CAST({_WIDE} AS BIGINT), w.[value]) AS NVARCHAR(MAX)), N' ')"
    f" AS NVARCHAR(MAX)) {_STAMPED_TERMS}"
)
_OLD_TERMS = (
    f"SELECT CAST(SUBSTRING([value], 20, 64) AS NVARCHAR(64)) {EXACT} AS [term],"
    f" CAST(SUBSTRING([value], 2, 18) AS BIGINT) AS [passage] FROM STRING_SPLIT(({_LISTED}), N' ')"
)
_ALL_TERMS = (
    f"SELECT s.[number] AS [namespace_number], {_TERM} AS [term], p.[passage], COUNT(*) AS [frequency]"
    f" FROM memory.Passages AS p JOIN memory.Items AS i ON i.[number] = p.[passage] / {PASSAGES_PER_ITEM}"
    f" JOIN memory.Namespaces AS s ON s.[namespace] = i.[namespace] {_SPLIT}"
    f" WHERE DATALENGTH(w.[value]) > 0 GROUP BY s.[number], {_TERM}, p.[passage]"
)
_ADD_TERMS = "INSERT INTO memory.Terms ([namespace_number], [term], [passage], [frequency])"
_OUR_TERMS = f"memory.Terms AS t WHERE t.[namespace_number] = {NAMESPACE_NUMBER}"

NATIVE = {
    "its_passages": f"CROSS APPLY (SELECT TOP ({PASSAGES_PER_ITEM}) * FROM memory.Passages AS p"
    f" WHERE {passages_of('i')} ORDER BY p.[passage]) AS p",
    "vector_length": "(s.[dimensions] + 2) / 3 * 4",
    "add_terms": f"{_ADD_TERMS} SELECT {NAMESPACE_NUMBER}, {_TERM}, p.[passage], COUNT(*) {_STAMPED_TERMS}"
    f" GROUP BY {_TERM}, p.[passage]",
    "remove_terms": f"DELETE t FROM memory.Terms AS t JOIN ({_OLD_TERMS}) AS old"
    f" ON t.[term] = old.[term] AND t.[passage] = old.[passage] WHERE t.[namespace_number] = {NAMESPACE_NUMBER}",
    **{
        f"remove_{table.lower()}": f"DELETE p FROM memory.{table} AS p JOIN memory.Items AS i ON {passages_of('i')}"
        f" WHERE {STAMPED}"
        for table in ("Vectors", "Passages")
    },
    "clear_terms": "DELETE FROM memory.Terms",
    "add_all_terms": f"{_ADD_TERMS} {_ALL_TERMS}",
    "count_wrong_terms": f"SELECT COUNT(*) AS [count] FROM (SELECT [passage] FROM ({_ALL_TERMS} UNION ALL"
    " SELECT [namespace_number], [term], [passage], 0 - [frequency] FROM memory.Terms) AS compared"
    " GROUP BY [namespace_number], [term], [passage] HAVING SUM([frequency]) <> 0) AS wrong",
    "item_terms": f"CONCAT(i.[tag_terms], {MARK_IF_IMPORTANT})",
    "with_term": f"{_OUR_TERMS} AND t.[term] = a.[term]",
    # The partner, unless it is a mark that has as many passages as the term.
    "rarer_term": "CASE WHEN o.[place] > 0 THEN o.[term] WHEN b.[count] > (SELECT COUNT(*) FROM"
    f" (SELECT TOP (b.[count]) 1 AS [one] FROM {_OUR_TERMS} AND t.[term] = o.[term]) AS marked)"
    " THEN o.[term] ELSE b.[term] END",
    "with_both_terms": f"SELECT t.[passage] FROM {_OUR_TERMS} AND t.[term] = a.[rarer]"
    " AND (a.[other] = a.[term] OR EXISTS (SELECT 1 FROM memory.Terms AS u"
    " WHERE u.[namespace_number] = t.[namespace_number] AND u.[passage] = t.[passage]"
    " AND u.[term] = CASE WHEN a.[rarer] = a.[term] THEN a.[other] ELSE a.[term] END))",
    "passage_list": "CAST(STRING_AGG(CAST(h.[passage] AS VARCHAR(MAX)), ',') AS VARCHAR(MAX))",
    "only_once": "",
}
