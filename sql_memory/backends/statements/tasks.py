"""The task queue. Every change of state is one guarded UPDATE, and all times are the database's."""

from functools import cache

from ...kinds import INACTIVE, TASK
from ..operation import EXACT, FIRST, LIMIT, NOW, Guard, Operation, RowSet, insert, parameters, query
from .index import OURS
from .items import columns, select

_TABLE = f"memory.{TASK.table}"
_THE_TASK = f"[id] = @id AND {OURS}"
_UNFINISHED = "[status] IN ('pending', 'processing')"
_FINISHED = "[status] IN ('completed', 'failed', 'cancelled')"
_DUE = f"[status] = 'pending' AND ([run_at] IS NULL OR [run_at] <= {NOW})"
_LAPSED = f"[status] = 'processing' AND [lease_until] <= {NOW}"
_HELD = f"[status] = 'processing' AND [claim] = @claim AND [lease_until] > {NOW}"
_RELEASE = f"[claim] = NULL, [lease_until] = NULL, [updated_at] = {NOW}"
_LEASE_END = f"DATEADD(millisecond, @milliseconds, {NOW})"
_TURN = "ORDER BY [priority], [created_at], [ordering]"
_SKIP_LOCKED = "WITH (UPDLOCK, READPAST, ROWLOCK)"
# The first comparison can use the index; the second ignores the column's collation.
_AGENT = f"[agent] = @agent AND [agent] {EXACT} = @agent"
_ANY_AGENT = f"(@agent IS NULL OR [agent] {EXACT} = @agent)"


def _change(assignments: str, condition: str) -> Operation:
    return Operation([Guard(f"UPDATE {_TABLE} SET {assignments} WHERE {_THE_TASK} AND {condition}")])


_NEW = {
    **parameters("id", "ordering", "namespace", *TASK.editable, "dedupe_key"),
    "status": "'pending'",
    "created_at": NOW,
    "updated_at": NOW,
}
QUEUE = Operation([insert(TASK.table, _NEW)])

_KEY = f"{OURS} AND [dedupe_key] = @dedupe_key"
_WINDOW_START = f"DATEADD(second, 0 - @count, DATEADD(millisecond, 0 - @milliseconds, {NOW}))"
_JUST_FINISHED = f"(@count > 0 OR @milliseconds > 0) AND {_FINISHED} AND [completed_at] > {_WINDOW_START}"
_TWIN = f"{_KEY} AND ({_UNFINISHED} OR ({_JUST_FINISHED}))"
QUEUE_ONCE = Operation(
    [
        "{{lock_dedupe_key}}",
        insert(TASK.table, _NEW, f"WHERE NOT EXISTS (SELECT 1 FROM {_TABLE} WHERE {_TWIN})"),
    ],
    # The twin may have finished by now, so the answer does not insist on it.
    [
        f"SELECT [id] FROM {_TABLE} WHERE {_KEY}"
        f" ORDER BY CASE WHEN [id] = @id THEN 0 WHEN {_UNFINISHED} THEN 1 ELSE 2 END, [completed_at] DESC {FIRST}"
    ],
)


def _claim(scope: str) -> Operation:
    """Frees the lapsed leases in scope, then claims the next task. Also answers whether any is left to claim."""
    last = "[lost_leases] + 1 >= @max_lost_leases"
    free = (
        f"UPDATE {_TABLE} SET [status] = CASE WHEN {last} THEN 'failed' ELSE 'pending' END,"
        f" [error] = CASE WHEN {last} THEN @error ELSE [error] END,"
        f" [completed_at] = CASE WHEN {last} THEN {NOW} END, [lost_leases] = [lost_leases] + 1, {_RELEASE}"
        f" WHERE [id] IN (SELECT [id] FROM {_TABLE} {_SKIP_LOCKED} WHERE {_LAPSED} AND {scope})"
        # Said twice for servers that ignore the hints, here and below: a rival may have come first.
        f" AND {_LAPSED}"
    )
    take = (
        f"UPDATE {_TABLE} SET [status] = 'processing', [claim] = @claim, [lease_until] = {_LEASE_END},"
        f" [claimed_at] = {NOW}, [updated_at] = {NOW}"
        f" WHERE [id] = (SELECT [id] FROM {_TABLE} {_SKIP_LOCKED} WHERE {_DUE} AND {scope} {_TURN} {FIRST}) AND {_DUE}"
    )
    return Operation(
        (free, take),
        (
            f"{select(TASK)} WHERE [status] = 'processing' AND [claim] = @claim AND {scope}",
            f"SELECT 1 AS [more] WHERE EXISTS (SELECT 1 FROM {_TABLE} WITH (READPAST) WHERE {_DUE} AND {scope})",
        ),
    )


def _scope(by_agent: bool, by_type: bool = False, all_namespaces: bool = False) -> str:
    types = f"[task_type] {EXACT} IN (SELECT [value] FROM LIST(@task_types) AS y)"
    return " AND ".join([OURS] * (not all_namespaces) + [_AGENT] * by_agent + [types] * by_type) or "1 = 1"


@cache
def claim_next(by_agent: bool, by_type: bool, all_namespaces: bool) -> Operation:
    return _claim(_scope(by_agent, by_type, all_namespaces))


CLAIM = _claim(_THE_TASK)

_MAY_FINISH = f"((@claim IS NULL AND {_UNFINISHED}) OR ({_HELD}))"
COMPLETE = _change(f"[status] = 'completed', [result] = @result, [completed_at] = {NOW}, {_RELEASE}", _MAY_FINISH)

_RETRIES = "COALESCE([retries], 0)"
_AGAIN = f"{_RETRIES} < [max_retries]"
_BACKOFF = f"@retry_delay * POWER(2, CASE WHEN {_RETRIES} < 10 THEN {_RETRIES} ELSE 10 END)"
FAIL = _change(
    f"[status] = CASE WHEN {_AGAIN} THEN 'pending' ELSE 'failed' END, [error] = @error,"
    f" [run_at] = CASE WHEN {_AGAIN} THEN DATEADD(millisecond, {_BACKOFF}, {NOW}) ELSE [run_at] END,"
    f" [completed_at] = CASE WHEN {_AGAIN} THEN NULL ELSE {NOW} END,"
    f" [retries] = {_RETRIES} + CASE WHEN {_AGAIN} THEN 1 ELSE 0 END, {_RELEASE}",
    _MAY_FINISH,
)
EXTEND = _change(f"[lease_until] = {_LEASE_END}, [updated_at] = {NOW}", _HELD)
GIVE_BACK = _change(f"[status] = 'pending', {_RELEASE}", _HELD)
CANCEL = _change(f"[status] = 'cancelled', [completed_at] = {NOW}, {_RELEASE}", _UNFINISHED)
RETRY = _change(
    f"[status] = 'pending', [retries] = 0, [lost_leases] = 0, [run_at] = NULL, [completed_at] = NULL, {_RELEASE}",
    # A task that plain SQL marked as processing has no lease that could run out.
    "([status] IN ('failed', 'cancelled') OR ([status] = 'processing' AND [lease_until] IS NULL))",
)
FORGET = _change(
    f"[former_status] = [status], [status] = '{INACTIVE}', [updated_at] = {NOW}",
    f"COALESCE([status], '') <> '{INACTIVE}'",
)
UNFORGET = _change(
    f"[status] = COALESCE([former_status], 'pending'), [former_status] = NULL, [updated_at] = {NOW}",
    f"[status] = '{INACTIVE}'",
)
# Each field changes only if @changed names it.
UPDATE = _change(
    ", ".join(
        f"[{column}] = CASE WHEN CHARINDEX(' {column} ', @changed) > 0 THEN @{column} ELSE [{column}] END"
        for column in TASK.editable
    )
    + f", [updated_at] = {NOW}",
    "1 = 1",
)

GET = query(f"{select(TASK)} WHERE {_THE_TASK}")


@cache
def claimable(by_agent: bool) -> Operation:
    listed = f"SELECT {columns(TASK)}, [ordering] FROM {_TABLE} AS t WHERE {_scope(by_agent)}"
    return query(f"{listed} AND {_DUE} {_TURN} {LIMIT}", f"{listed} AND {_LAPSED} {_TURN} {LIMIT}")


# LOWER makes planners walk the tasks by their finish, and not sort all that have the status.
COMPLETED = query(
    f"{select(TASK)} WHERE {OURS} AND [completed_at] IS NOT NULL AND LOWER([status]) = 'completed' AND {_ANY_AGENT}"
    f" ORDER BY [completed_at] DESC, [ordering] DESC {LIMIT}"
)
_NEWEST = f"AND {_ANY_AGENT} ORDER BY [created_at] DESC, [ordering] DESC {LIMIT}"
WITH_STATUS = query(f"{select(TASK)} WHERE {OURS} AND [status] = @status {_NEWEST}")
ALL = query(f"{select(TASK)} WHERE {OURS} AND COALESCE([status], '') <> '{INACTIVE}' {_NEWEST}")
COUNTS = query(
    f"SELECT [agent] {EXACT} AS [agent], [status], COUNT(*) AS [count] FROM {_TABLE}"
    f" WHERE {OURS} AND [status] <> '{INACTIVE}' GROUP BY [agent] {EXACT}, [status]"
)

_OLD = f"{OURS} AND {_FINISHED} AND COALESCE([completed_at], [updated_at]) < @before"
OLD = query(f"SELECT [id] FROM {_TABLE} WHERE {_OLD} ORDER BY (SELECT NULL) {LIMIT}")
_LISTED = f"SELECT t.[id] FROM LIST(@ids) AS o CROSS JOIN {_TABLE} AS t WHERE t.[id] = o.[value] AND {_OLD}"
PRUNE = Operation([f"DELETE FROM {_TABLE} WHERE [id] IN ({_LISTED}) AND {_FINISHED}"])

# Tasks from plain SQL have no ordering, by which items() pages, until reindex() gives them one.
UNORDERED = query(f"SELECT [id] FROM {_TABLE} WHERE [ordering] IS NULL ORDER BY (SELECT NULL) {LIMIT}")
_ORDERINGS = RowSet("tasks", "r", ("id", "ordering"))
SET_ORDERING = Operation(
    [f"UPDATE {_TABLE} SET [ordering] = r.[ordering] FROM {_ORDERINGS} WHERE {TASK.table}.[id] = r.[id]"],
    row_sets=[_ORDERINGS],
)
