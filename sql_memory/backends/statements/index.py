"""The statements that keep Items, Passages and the terms in step with a write.

A write takes its namespace's lock and next revision, stamps the Items rows that it touches with that
revision, and then replaces the passages of the rows so stamped. Holding the lock from the start is
what leaves one entry for each key, and what makes revisions commit in order.
"""

from collections.abc import Mapping

from ..operation import NOW, Guard, IfUnchanged, RowSet, assignments, copied, insert

PASSAGES_PER_ITEM = 65536

# Terms that no text has. They keep an old item that matters from being lost among the many that share its words.
KEPT_MARK = "#kept"
IMPORTANT_MARK = "#important"
ROUTINE_IMPORTANCE = 3
MARK_IF_IMPORTANT = f"CASE WHEN i.[importance] > {ROUTINE_IMPORTANCE} THEN ' {IMPORTANT_MARK}' ELSE '' END"

ENTRY_COLUMNS = (
    *(
        "id",
        "ordering",
        "kind",
        "identity_key",
        "status_key",
        "visible",
        "category_key",
        "wing_key",
        "room_key",
    ),
    *(
        "speaker_key",
        "object_key",
        "tag_keys",
        "tag_terms",
        "cues",
        "session",
        "position",
        "importance",
        "at",
        "expires_at",
    ),
    "digest",
)
PASSAGE_COLUMNS = ("first_char", "end_char", "words", "terms")
PASSAGES = RowSet("passages", "n", ("owner", "ordinal", *PASSAGE_COLUMNS))

OURS = "[namespace] = @namespace"
REVISION = f"(SELECT [revision] FROM memory.Namespaces WHERE {OURS})"
NAMESPACE_NUMBER = f"(SELECT [number] FROM memory.Namespaces WHERE {OURS})"
STAMPED = f"i.{OURS} AND i.[revision] = {REVISION}"
IN_VIEW = f"i.[visible] = 1 AND (i.[expires_at] IS NULL OR i.[expires_at] > {NOW})"


def passages_of(item: str, most: int = PASSAGES_PER_ITEM) -> str:
    """The condition that the passage `p` belongs to the row of Items with this alias."""
    first = f"{item}.[number] * {PASSAGES_PER_ITEM}"
    return f"p.[passage] >= {first} AND p.[passage] < {first} + {most}"


# Joins Passages as `p` to each of many rows `i`, so that a planner looks up theirs and does not go through all.
ITS_PASSAGES = "{{its_passages}}"
STAMPED_PASSAGES = f"FROM memory.Items AS i CROSS JOIN memory.Passages AS p WHERE {STAMPED} AND {passages_of('i')}"

LOCK = (
    f"UPDATE memory.Namespaces SET [revision] = [revision] + 1 WHERE {OURS}",
    IfUnchanged(insert("Namespaces", {"namespace": "@namespace", "revision": "1"})),
)


# Takes the namespace's lock, which keeps its items still, without taking a revision.
HOLD = f"UPDATE memory.Namespaces SET [revision] = [revision] WHERE {OURS}"


def only_if(*conditions: str) -> Guard:
    """Undoes the operation unless what its caller has read still holds, now that the namespace is locked."""
    return Guard(" AND ".join((HOLD, *conditions)))


def _count_passages(sign: str) -> str:
    return (
        f"UPDATE memory.Namespaces SET [passages] = [passages] {sign} (SELECT COUNT(*) {STAMPED_PASSAGES}),"
        f" [words] = [words] {sign} (SELECT COALESCE(SUM(p.[words]), 0) {STAMPED_PASSAGES}) WHERE {OURS}"
    )


REMOVE_PASSAGES = (
    "{{remove_terms}}",
    _count_passages("-"),
    "{{remove_vectors}}",
    "{{remove_passages}}",
)


def add_passages(owner: str = "ordering") -> tuple[str, ...]:
    """`owner` is the column of Items by which each passage names its item."""
    values = {
        "passage": f"i.[number] * {PASSAGES_PER_ITEM} + n.[ordinal]",
        **copied(PASSAGE_COLUMNS, "n"),
        "terms": "CONCAT(n.[terms], {{item_terms}})",
    }
    source = f"FROM {PASSAGES} CROSS JOIN memory.Items AS i WHERE i.[{owner}] = n.[owner] AND {stamped_too('i')}"
    return insert("Passages", values, source), "{{add_terms}}", _count_passages("+")


def stamped_too(item: str) -> str:
    """STAMPED for a row that is found by its key. The sum keeps planners from reading a whole batch for each."""
    return f"{item}.{OURS} AND {item}.[revision] + 0 = {REVISION}"


def add_entries(rows: RowSet, where: str = "", overrides: Mapping[str, str] | None = None) -> str:
    values = {
        "namespace": "@namespace",
        "revision": REVISION,
        **copied(ENTRY_COLUMNS, "r"),
        **(overrides or {}),
    }
    return insert("Items", values, f"FROM {rows} {where}")


def change_entries(rows: RowSet, values: Mapping[str, str], where: str) -> str:
    return f"UPDATE memory.Items SET [revision] = {REVISION}, {assignments(values)} FROM {rows} WHERE {where}"


def has_entry(column: str) -> str:
    return f"EXISTS (SELECT 1 FROM memory.Items AS e WHERE e.{OURS} AND e.[{column}] = r.[{column}])"


_STAMPED_SKETCHES = (
    f"FROM memory.Items AS i CROSS JOIN memory.SketchedItems AS k WHERE {STAMPED} AND k.[number] = i.[number]"
)
OUR_SETS = f"[vector_set] IN (SELECT [vector_set] FROM memory.VectorSets WHERE {OURS})"
ERASE_SKETCHES = (
    f"UPDATE memory.Sketches SET [sketch] = NULL WHERE {OUR_SETS}"
    f" AND [through_revision] IN (SELECT k.[through_revision] {_STAMPED_SKETCHES})",
    f"DELETE FROM memory.SketchedItems WHERE [number] IN (SELECT i.[number] FROM memory.Items AS i WHERE {STAMPED})",
    f"UPDATE memory.VectorSets SET [epoch] = [epoch] + 1 WHERE {OURS}"
    f" AND EXISTS (SELECT 1 FROM memory.Items AS i WHERE {STAMPED})",
)
