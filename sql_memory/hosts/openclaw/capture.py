"""Stores each message once, though OpenClaw sends the whole history after every turn."""

from collections import Counter
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from ...importers.records import Message
from ...memory import SQLMemory
from ..storing import searchable

_MARKS = "captured"
# A message that has left the history, by compaction or a change of branch, is unlikely to come back after this many.
_FORMER_MARKS = 1000


def capture(memory: SQLMemory, session: str, said: Sequence[Message], masks: bool, passed_over: int = 0) -> int:
    """How many were new. The last `passed_over` are never stored.

    A mark for each message is kept with the session, so that one which the user has erased stays away.
    """
    marks = dict(zip(_marks(said), said, strict=True))
    saved = memory.get_session_context(session)
    context = saved if isinstance(saved, dict) else {}
    before = context.get(_MARKS, "").split()
    known = set(before)
    if not (unseen := [mark for mark in marks if mark not in known]):
        return 0
    # A process that died between the two writes below has left the marks on the messages alone.
    known.update(message["metadata"] for message in memory.get_messages(session, len(unseen)))
    new = [
        {"role": message.role, "name": message.name[:100], "content": text, "at": message.at, "metadata": mark}
        for mark, message in list(marks.items())[: len(marks) - passed_over]
        if mark not in known and (text := searchable(message.text, masks).strip())
    ]
    memory.add_messages(session, new, room="conversations", category="events")
    former = [mark for mark in before if mark not in marks][-_FORMER_MARKS:]
    memory.save_session_context(session, context | {_MARKS: " ".join((*former, *marks))})
    return len(new)


def _marks(said: Sequence[Message]) -> Iterator[str]:
    """The same words can be said twice, and compaction shifts positions, so the time is part of a mark."""
    counts: Counter[str] = Counter()
    for message in said:
        name = repr((message.role, message.at, message.text))
        counts[name] += 1
        yield blake2b(f"{name}{counts[name]}".encode(), digest_size=8).hexdigest()
