"""Todos: things for a person or an agent to do, outside the queue."""

from typing import Any

from .. import clock, values
from ..backends.statements import todos as sql
from ..kinds import TODO, Kind, Record
from ..rows import Rows, Todo
from ..values import Priority, Tags, Time
from .removal import Removal
from .uris import id_of


class Todos(Removal):
    def add_todo(
        self,
        title: str,
        description: str = "",
        priority: Priority = 3,
        tags: Tags = "",
        *,
        due_at: Time | None = None,
        wing: str | None = None,
        room: str = "",
    ) -> str:
        """Adds an open todo and returns its id."""
        fields = values.fields(title=title, description=description, priority=priority, tags=tags, room=room)
        return self._append(TODO, sql.ADD, self._new_item(TODO, wing, None, fields | values.fields(due_at=due_at)))

    def list_todos(self, status: str | None = "open", limit: int = 100) -> Rows[Todo]:
        """Most urgent first, then oldest first. None or 'all' lists every todo that is not forgotten."""
        if status is None or status == "all":
            return self._list(TODO, sql.ALL, limit)
        return self._list(TODO, sql.WITH_STATUS, limit, status=values.label("status", status).strip().lower())

    def complete_todo(self, todo_id: str) -> bool:
        """False if there is no such todo, or it is done or forgotten."""

        def close(kind: Kind, todo: Record) -> Record | None:
            is_past = todo["status"] == "done" or not kind.is_visible(todo["status"])
            return None if is_past else {"status": "done", "closed_at": clock.now()}

        return self._change(_uri(todo_id), close)

    def update_todo(self, /, todo_id: str, **kwargs: Any) -> bool:
        """Changes the given fields. An unknown field is an InputError."""
        return self._update(_uri(todo_id), self._editable(TODO, kwargs))

    def delete_todo(self, todo_id: str) -> bool:
        """Erases the todo."""
        return self.erase(_uri(todo_id), scrub=False)


def _uri(todo_id: str) -> str:
    """Names the todo in a way that no other kind of item answers to."""
    return TODO.uri(id_of(TODO, todo_id) or "")
