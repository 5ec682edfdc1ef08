"""Sessions: conversations, with their messages and a saved context."""

import json
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from .. import clock, values
from ..backends.operation import Operation
from ..backends.statements import sessions as sql
from ..errors import InputError
from ..ids import new_id
from ..kinds import MESSAGE, Record
from ..rows import Message, Rows, Session
from ..search.entries import entry, without_hall_prefix
from ..values import Document
from .base import Feature, batches

_OPTIONAL = ("name", "at", "metadata", "importance", "tags", "source")


class Sessions(Feature):
    def start_session(self, session: str, agent: str = "") -> str:
        """Starts the session, or resumes it, and returns its id."""
        return self._session_id(sql.START, session, agent=values.text("agent", agent) or None)

    def end_session(self, session: str) -> bool:
        """False if there is no such session or it has ended. Its messages stay."""
        return self._run(sql.END, **values.fields(session=session), ended_at=clock.now()) is not None

    def list_sessions(self, limit: int = 100) -> Rows[Session]:
        """Newest first."""
        rows: list[Any] = self._limited(sql.LIST, limit)
        return Rows(rows)

    def save_session_context(self, session: str, data: Document) -> str:
        """Keeps text, or a dict or list as JSON, with the session. Starts it if need be, and returns its id."""
        return self._session_id(sql.SAVE_CONTEXT, session, metadata=values.document("data", data))

    def get_session_context(self, session: str) -> Any:
        """What was saved: a dict or list if it is the JSON of one, else the text. None if nothing was."""
        rows = self._rows(sql.CONTEXT, **values.fields(session=session))
        saved = rows[0]["metadata"] if rows else None
        if saved and saved[0] in "[{":
            with suppress(ValueError, RecursionError):
                return json.loads(saved)
        return saved or None

    def add_messages(
        self,
        session: str,
        messages: Iterable[Mapping[str, Any]],
        *,
        wing: str | None = None,
        room: str = "",
        category: str = "",
    ) -> list[str]:
        """Appends messages and returns their ids. Starts the session if need be.

        Each has `role` and `content`, and may have `name`, `at`, `metadata`, `importance` and `tags`.
        One bad message means that none is stored.
        """
        shared = values.fields(session=session, room=room)
        shared["category"] = without_hall_prefix(values.text("category", category))
        checked = []
        for index, given in enumerate(values.records("messages", messages, ("role", "content"), _OPTIONAL)):
            try:
                fields = values.fields(**{k: v for k, v in given.items() if v is not None or k not in _OPTIONAL})
            except InputError as error:
                raise InputError(f"messages[{index}]: {error}") from None
            checked.append(self._new_item(MESSAGE, wing, fields.get("at"), shared | fields))
        for batch in batches(checked):
            entries = [entry(MESSAGE, message | {"position": place}) for place, message in enumerate(batch, 1)]
            self._write(sql.ADD_MESSAGES, entries, count=len(batch), **_new_session(session))
        return [message["id"] for message in checked]

    def get_messages(self, session: str, limit: int | None = None) -> Rows[Message]:
        """The session's latest messages, oldest first."""
        limit = values.MAX_INT if limit is None else limit
        messages = self._list(MESSAGE, sql.LATEST_MESSAGES, limit, **values.fields(session=session))
        messages.reverse()
        return messages

    def _session_id(self, operation: Operation, session: str, **params: Any) -> str:
        return str(self._rows(operation, **_new_session(session), **params)[0]["id"])


def _new_session(session: str) -> Record:
    return {**values.fields(session=session), "id": new_id(), "started_at": clock.now()}
