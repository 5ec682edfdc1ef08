"""Gemini CLI's sessions: one object, or a log to replay."""

from collections.abc import Iterator
from typing import Any

from . import records as r
from .files import File
from .jsonstream import Values
from .records import Found, Message, Skip, as_dict, as_list, as_text, as_time

_ROLES = {"user": "user", "gemini": "assistant"}
_INJECTED = ("<session_context>", "<hook_context>")


def recognises(value: dict[str, Any]) -> bool:
    if "sessionId" in value and "type" not in value:
        return "projectHash" in value or "startTime" in value
    return value.get("type") == "gemini" and "content" in value


def read(values: Values, file: File) -> Found:
    header: dict[str, Any] = {}
    messages: dict[str, dict[str, Any]] = {}
    for line in values:
        if isinstance(line, Skip):
            yield line
        elif "$rewindTo" in line:
            target = as_text(line["$rewindTo"])
            while target in messages:
                messages.popitem()
                yield r.BRANCH
        elif "type" in line:
            messages.update([_keyed(line)])
        else:
            changes = as_dict(line.get("$set", line))
            if "$set" not in line and header.get("sessionId") not in (None, changes.get("sessionId")):
                yield from _session(header, messages)
                header, messages = {}, {}
            header |= changes
            if "messages" in changes:
                messages = dict(_keyed(as_dict(message)) for message in as_list(changes["messages"]))
    yield from _session(header, messages)


def _keyed(message: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    kept = {field: message.get(field) for field in ("type", "timestamp")}
    kept |= {"texts": r.text_blocks(message.get("content")), "used_tools": bool(message.get("toolCalls"))}
    return as_text(message.get("id")) or r.key_of(as_text(kept["timestamp"]), kept["texts"]), kept


def _session(header: dict[str, Any], messages: dict[str, dict[str, Any]]) -> Iterator[Message | Skip]:
    session = as_text(header.get("sessionId")) or next(iter(messages), "")
    title, at = as_text(header.get("summary")), as_time(header.get("startTime"))
    for name, message in messages.items():
        kind, at = r.as_word(message["type"]), as_time(message["timestamp"]) or at
        text = r.prose([text for text in message["texts"] if not text.lstrip().startswith(_INJECTED)])
        if kind not in _ROLES:
            yield r.BOOKKEEPING if kind in ("info", "error", "warning") else r.unknown("message type", kind)
        elif text:
            yield Message(f"{session}/{name}", session, _ROLES[kind], text, at, title=title)
        else:
            yield r.INJECTED if message["texts"] else r.TOOLS if message["used_tools"] else r.EMPTY
