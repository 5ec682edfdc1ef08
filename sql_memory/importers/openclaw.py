"""OpenClaw's sessions, from JSON Lines or from its SQLite store."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from . import limits
from . import records as r
from .database import Database
from .files import File
from .jsonstream import Values
from .records import Found, Message, Skip, Unreadable, as_dict, as_text, as_time
from .zstd import unpacked_zstd

TABLES = {"transcript_events"}

_OTHER_TYPES = (
    *("session", "custom", "custom_message", "model_change", "thinking_level_change", "compaction"),
    *("branch_summary", "label", "session_info", "reset", "leaf"),
)
_OTHER_ROLES = {"toolresult": r.TOOLS, "tool": r.TOOLS, "bashexecution": r.TOOLS, "system": r.INJECTED}
_STAMP = re.compile(r"\s*\[(?:[A-Z][A-Za-z]{1,20} [^\]\n]{0,120})?\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]{0,60}\] *")
_METADATA = re.compile(
    r"\s*(Conversation info|Sender|Thread starter|Replied message|Forwarded message|Chat history since)"
    r"[^\n]{0,200}\n\s{0,9}```json\n(.*?)\n```\s*",
    re.DOTALL,
)
_TRAILER = re.compile(r"\n\[message_id: [^\]\n]{1,100}\]\Z")
_REPLY_TAG = re.compile(r"\[\[ ?reply_to(?:_current|:[^\]\n]{1,100}) ?\]\] *")
_PROMPTS = (
    "Read HEARTBEAT.md",
    "[OpenClaw heartbeat",
    "A new session was started via /",
    "Pre-compaction memory flush",
)


def recognises(value: dict[str, Any]) -> bool:
    if value.get("type") == "session":
        return "id" in value and not {"cwd", "version", "timestamp"}.isdisjoint(value)
    return value.get("type") == "message" and "role" in as_dict(value.get("message"))


def read(values: Values, file: File) -> Found:
    return read_session(values, file.name.partition(".")[0])


def read_database(database: Database) -> Found:
    rows = database.rows("transcript_events", order=("session_id", "seq"))
    for session, events in groupby(rows, lambda row: as_text(row.get("session_id"))):
        yield from read_session(map(_event, events), session)


def _event(row: dict[str, Any]) -> dict[str, Any] | Skip:
    text = row.get("event_json")
    try:
        if text is None and isinstance(packed := row.get("event_zstd"), bytes):
            text = unpacked_zstd(packed, limits.VALUE_CHARACTERS)
    except Unreadable as error:
        return Skip(f"an event was not read: {error}")
    event = as_dict(r.decoded(text.decode(errors="replace") if isinstance(text, bytes) else text))
    return {"timestamp": row.get("created_at")} | event if event else Skip(f"event {row.get('seq')} is not valid JSON")


def read_session(lines: Values, session: str) -> Iterator[Message | Skip]:
    at = None
    for line in lines:
        if isinstance(line, Skip):
            yield line
            continue
        kind, message = r.as_word(line.get("type")), as_dict(line.get("message"))
        at = as_time(line.get("timestamp")) or as_time(message.get("timestamp")) or at
        if kind == "session":
            session = as_text(line.get("id")) or session
        role, text = r.as_word(message.get("role")), r.prose(message.get("content"))
        if kind != "message":
            yield r.BOOKKEEPING if kind in _OTHER_TYPES else r.unknown("line type", kind)
        elif role not in ("user", "assistant"):
            yield _OTHER_ROLES.get(role) or r.unknown("role", role)
        elif message.get("model") == "delivery-mirror":
            yield r.REPEAT
        elif not text:
            yield r.why_wordless(message.get("content"))
        else:
            text, name = unwrapped(text) if role == "user" else (_REPLY_TAG.sub("", text), "")
            key = f"{session}/{as_text(line.get('id')) or r.key_of(at, role, text)}"
            is_routine = text.strip() in ("", "HEARTBEAT_OK", "NO_REPLY") or text.startswith(_PROMPTS)
            yield r.INJECTED if is_routine else Message(key, session, role, text, at, name)


def unwrapped(text: str) -> tuple[str, str]:
    """What the user typed, and who they are if the wrapping says."""
    name, position = "", 0
    while wrapping := _METADATA.match(text, position) or _STAMP.match(text, position):
        position = wrapping.end()
        if wrapping.re is _METADATA:
            facts = as_dict(r.decoded(wrapping[2]))
            if wrapping[1] == "Sender":
                name = as_text(facts.get("name") or facts.get("label") or facts.get("username")) or name
            elif wrapping[1] == "Conversation info":
                name = name or as_text(as_dict(facts.get("sender")).get("name") or facts.get("sender"))
    return _TRAILER.sub("", text[position:]), name
