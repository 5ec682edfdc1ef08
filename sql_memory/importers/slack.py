"""Slack's export: a folder for each channel, and in it a file for each day."""

import re
from contextlib import suppress
from typing import Any

from . import records as r
from .files import File
from .jsonstream import Values, objects
from .records import Found, Message, Skip, Unreadable, as_dict, as_text, as_time

_LISTINGS = ("users.json", "org_users.json", "channels.json", "groups.json", "dms.json", "mpims.json")

_KEPT = ("", "thread_broadcast", "reply_broadcast", "file_share", "file_comment", "me_message", "bot_message")
_NOTICES = (
    *("channel_", "group_", "bot_", "tombstone", "message_", "pinned_", "unpinned_", "reminder_", "huddle_"),
    *("app_", "joiner_", "slackbot_", "sh_room", "tabbed_canvas", "file_mention", "ekm_"),
)
_MARKUP = re.compile(r"<([^<>|\s]{1,2000})(?:\|([^<>]{0,2000}))?>")


def recognises(value: dict[str, Any]) -> bool:
    return (
        r.as_word(value.get("type")) in ("", "message") and "ts" in value and not {"text", "subtype"}.isdisjoint(value)
    )


def read(values: Values, file: File) -> Found:
    channel = file.parent.name if file.parent else ""
    names = _names(file.parent.parent) if file.parent and file.parent.parent else {}
    for value in values:
        yield value if isinstance(value, Skip) else _message(value, channel or "channel", names)


def _message(message: dict[str, Any], channel: str, names: dict[str, str]) -> Message | Skip:
    subtype, stamp = r.as_word(message.get("subtype")), as_text(message.get("ts"))
    if r.as_word(message.get("type")) not in ("", "message"):
        return r.unknown("type", message["type"])
    if subtype not in _KEPT and subtype.startswith(_NOTICES):
        return r.BOOKKEEPING
    if subtype not in _KEPT:
        return r.unknown("subtype", subtype)
    if not (text := as_text(message.get("text"))).strip():
        return r.EMPTY
    if not stamp:
        return Skip("a message has no ts")
    user = as_text(message.get("user") or message.get("bot_id"))
    inline = _name(as_dict(message.get("user_profile"))) or as_text(message.get("username"))
    name = names.get(user) or inline or _name(as_dict(message.get("bot_profile"))) or user
    role = "assistant" if subtype == "bot_message" or message.get("bot_id") else "user"
    # A channel's name changes when it, or its folder, is renamed.
    alias = r.key_of(user, stamp, text)
    text = _MARKUP.sub(lambda markup: _plain(markup[1], markup[2], names), text)
    text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
    return Message(f"{channel}/{stamp}", channel, role, text, as_time(stamp), name, room=channel, alias=alias)


def _plain(target: str, label: str | None, names: dict[str, str]) -> str:
    mark, rest = target[0], target[1:]
    if mark in "@#":
        return mark + (names.get(rest) or label or rest)
    if mark == "!":
        return label or f"@{rest}"
    return f"{label} ({target})" if label and label not in target else target.removeprefix("mailto:")


def _name(entry: dict[str, Any]) -> str:
    both = (as_dict(entry.get("profile")), entry)
    return next(
        (name for key in ("display_name", "real_name", "name") for d in both if (name := as_text(d.get(key)))), ""
    )


def _names(root: File) -> dict[str, str]:
    """Of users and channels, by id. Without them, messages still have inline names or ids."""
    if "slack" not in root.notes:
        names = root.notes["slack"] = {}
        for listing in _LISTINGS:
            with suppress(Unreadable):
                if file := root.children.get(listing):
                    with file.text() as stream:
                        entries = map(as_dict, objects(stream, file.head))
                        names.update((as_text(entry["id"]), _name(entry)) for entry in entries if entry.get("id"))
    return as_dict(root.notes["slack"])
