"""Codex CLI's rollouts, which write each turn twice: as an item for the model, and as an event for the screen."""

from typing import Any

from . import records as r
from .files import File
from .jsonstream import Values
from .records import Found, Message, Skip, as_dict, as_text, as_time

_WRAPPERS = ("session_meta", "response_item", "event_msg", "turn_context", "compacted")
_EVENT_ROLES = {
    "user_message": "user",
    "agent_message": "assistant",
    "UserMessage": "user",
    "AgentMessage": "assistant",
}
_INJECTED = (
    *("<environment_context>", "# AGENTS.md", "<user_instructions>", "<recommended_plugins>", "<turn_aborted>"),
    *("<skill>", "<INSTRUCTIONS>", "<permissions instructions>", "<user_shell_command>", "<subagent_notification>"),
    *("<user_action>", "<image", "</image>", "<goal_context>", "<codex_internal_context", "<hook_prompt"),
)
_REQUEST = "## My request for Codex:"


def recognises(value: dict[str, Any]) -> bool:
    if value.get("type") in _WRAPPERS:
        return "payload" in value
    return "record_type" in value or _is_old_header(value)


def _is_old_header(value: dict[str, Any]) -> bool:
    return {"id", "timestamp"} <= value.keys() <= {"id", "timestamp", "instructions", "git", "cwd"}


def read(values: Values, file: File) -> Found:
    headers: list[dict[str, Any]] = []
    turns: list[tuple[bool, Message]] = []
    at = None
    for line in values:
        if isinstance(line, Skip):
            yield line
            continue
        at, kind = as_time(line.get("timestamp")) or at, r.as_word(line.get("type"))
        payload = as_dict(line.get("payload", line))
        if kind == "session_meta" or _is_old_header(line):
            headers.append(as_dict(payload.get("meta")) or payload)
            continue
        turn = _event(payload) if kind == "event_msg" else _item(payload, kind)
        if isinstance(turn, Skip):
            yield turn
        else:
            turns.append((kind == "event_msg", Message("", "", *turn, at)))
    yield from _one_layer(turns, headers or [{}], _families(file))


def _families(file: File) -> dict[str, str]:
    """For each rollout read so far, which are the older ones, the rollout that its line of forks began with."""
    while file.parent:
        file = file.parent
    return as_dict(file.notes.setdefault("codex", {}))


def _one_layer(turns: list[tuple[bool, Message]], headers: list[dict[str, Any]], families: dict[str, str]) -> Found:
    own, oldest = headers[0], headers[-1]
    session = as_text(own.get("id")) or r.key_of(*(turns[0][1] if turns else ()))
    shared = {"session": session, "title": as_text(own.get("title")), "wing": r.last_folder(own.get("cwd"))}
    # A fork replays its parent under new times, so a key stands for the family and the turns so far.
    ancestor = as_text(oldest.get("forked_from_id") or oldest.get("parent_thread_id") or oldest.get("id")) or session
    key = families[session] = families.get(ancestor, ancestor)
    # Read alone, a file knows only its parent.
    alone = ancestor
    in_items = {message.role for is_event, message in turns if not is_event}
    for is_event, message in turns:
        if is_event and message.role in in_items:
            yield r.REPEAT
        else:
            key = r.key_of(key, message.role, message.text.strip())
            alone = r.key_of(alone, message.role, message.text.strip())
            yield message._replace(key=key, other_key=None if alone == key else alone, **shared)  # type: ignore[arg-type]


def _event(payload: dict[str, Any]) -> tuple[str, str] | Skip:
    event = as_dict(payload.get("item")) if payload.get("type") == "item_completed" else payload
    role = _EVENT_ROLES.get(as_text(event.get("type")))
    return _turn(role, event.get("message") or event.get("content") or event.get("text")) if role else r.BOOKKEEPING


def _item(payload: dict[str, Any], wrapper: str) -> tuple[str, str] | Skip:
    kind, role = r.as_word(payload.get("type")), r.as_word(payload.get("role"))
    if wrapper == "compacted":
        return r.REPEAT
    if kind == "message" or (role and not kind):
        if role in ("user", "assistant"):
            return _turn(role, payload.get("content"))
        return r.INJECTED if role in ("developer", "system") else r.unknown("role", role)
    if kind == "reasoning":
        return r.REASONING
    if "call" in kind or kind.endswith("_output"):
        return r.TOOLS
    if role:
        return r.unknown("item type", kind)
    is_known = wrapper in (*_WRAPPERS, "world_state") or "record_type" in payload
    return r.BOOKKEEPING if is_known else r.unknown("line type", wrapper)


def _turn(role: str, content: object) -> tuple[str, str] | Skip:
    if not (blocks := r.text_blocks(content)):
        return r.why_wordless(content)
    if role == "user":
        blocks = [text for text in blocks if not text.lstrip().startswith(_INJECTED)]
        blocks = [text.partition(_REQUEST)[2].strip() if _REQUEST in text else text for text in blocks]
    return (role, text) if (text := r.prose(blocks)) else r.INJECTED
