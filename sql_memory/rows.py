"""What calls return: plain dicts, and lists of them that show as tables."""

from datetime import datetime
from typing import Any, TypedDict, TypeVar

RowT = TypeVar("RowT")

AnyItem = dict[str, Any]
"""An item of any kind; its `kind` says which columns it has."""

_SHOWN_ROWS = 50
_SHOWN_CHARACTERS = 300


class Rows(list[RowT]):
    """A list of dicts that Jupyter shows as a table."""

    def _repr_html_(self) -> str:
        from html import escape

        def cell(value: object) -> str:
            shown = "" if value is None else str(value)
            return escape(shown if len(shown) <= _SHOWN_CHARACTERS else shown[:_SHOWN_CHARACTERS] + "…")

        rows: list[Any] = self[:_SHOWN_ROWS]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        head = "".join(f"<th>{cell(column)}</th>" for column in columns)
        body = "".join(
            "<tr>" + "".join(f"<td>{cell(row.get(column))}</td>" for column in columns) + "</tr>" for row in rows
        )
        count = f"{len(rows)} of {len(self)}" if len(rows) < len(self) else len(self)
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{count} rows</p>"


class Item(TypedDict):
    id: str
    kind: str
    uri: str
    status: str
    created_at: datetime


class SearchedItem(Item):
    wing: str
    room: str
    tags: str
    importance: int
    at: datetime


class Memory(SearchedItem):
    category: str
    key: str
    content: str
    expires_at: datetime | None
    updated_at: datetime


class Knowledge(SearchedItem):
    domain: str
    key: str
    content: str
    source: str
    updated_at: datetime | None


class Message(SearchedItem):
    session: str
    position: int
    role: str
    name: str
    content: str
    metadata: str
    category: str


class Event(SearchedItem):
    event_type: str
    agent: str
    description: str
    metadata: str
    category: str


class Todo(SearchedItem):
    title: str
    description: str
    priority: int
    due_at: datetime | None
    updated_at: datetime
    closed_at: datetime | None


class Task(Item):
    namespace: str
    agent: str
    task_type: str
    payload: str
    priority: int
    model_hint: str
    result: str
    error: str
    retries: int
    max_retries: int
    lost_leases: int
    dedupe_key: str | None
    run_at: datetime | None
    lease_until: datetime | None
    updated_at: datetime
    claimed_at: datetime | None
    completed_at: datetime | None


class ClaimedTask(Task):
    claim: str


class TaskCount(TypedDict):
    agent: str
    status: str
    count: int


class Version(TypedDict):
    """An earlier value of a memory. `id` and `uri` are the memory's."""

    id: str
    kind: str
    uri: str
    content: str
    valid_from: datetime
    valid_to: datetime


class Session(TypedDict):
    id: str
    session: str
    agent: str
    status: str
    started_at: datetime
    ended_at: datetime | None
