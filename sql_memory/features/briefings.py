"""What an agent should know when it wakes up, and before it answers."""

import json
from collections.abc import Iterable
from contextlib import suppress

from .. import values
from ..backends.statements import briefings as sql
from ..kinds import (
    EVENT,
    FACT,
    KNOWLEDGE,
    MEMORY,
    ROLLUP,
    TASK,
    TODO,
    Record,
    is_identity,
    is_private,
    is_session_summary,
)
from .searching import Searching

_MOST_LINES = 200
_CANDIDATES = 50


class Briefings(Searching):
    def wake_up(self, budget: int = 170) -> str:
        """Identity, then permanent and critical facts, then work in progress, in at most `budget` tokens."""
        from ..summaries import briefing

        budget = values.integer("budget", budget)
        kinds = (MEMORY, MEMORY, KNOWLEDGE, FACT, EVENT, TASK, TODO, TASK)
        answers = self._answers(sql.WAKE_UP, limit=min(max(budget // 8, 20), _MOST_LINES))
        identity, *critical, running, todos, pending = (
            [kind.item(row) for row in rows] for kind, rows in zip(kinds, answers, strict=True)
        )
        weighty = [item for items in critical for item in items]
        identity += [item for item in weighty if is_identity(item) and item not in identity]
        facts = [item for item in weighty if not is_identity(item)]
        return briefing.wake_up(
            _by_importance(identity), _by_importance(facts), running + _by_turn(todos, pending), budget
        )

    def context(
        self,
        query: str | None = None,
        *,
        budget: int = 500,
        exclude_session: str | None = None,
        max_tasks: int = 5,
        max_events: int = 3,
        max_hits: int = 5,
        include_identity: bool = True,
    ) -> str:
        """A block for a prompt, of at most `budget` tokens. Empty if there is nothing to say, or no room to say it.

        `max_tasks` counts open todos and pending tasks together. `exclude_session` leaves out the conversation that
        the model can see already.
        """
        from ..summaries import briefing

        budget = values.integer("budget", budget)
        counts = {"max_tasks": max_tasks, "max_events": max_events, "max_hits": max_hits}
        max_tasks, max_events, max_hits = (min(values.integer(*count), _MOST_LINES) for count in counts.items())
        if exclude_session is not None:
            values.exact_name("session", exclude_session)
        answers = self._answers(sql.CONTEXT, limit=max(max_tasks, max_events + 1, 20))
        identity, todos, pending, events = (
            [kind.item(row) for row in rows] for kind, rows in zip((MEMORY, TODO, TASK, EVENT), answers, strict=True)
        )
        work = _by_turn(todos, pending)[:max_tasks]
        events = [event for event in events if not _is_from(event, exclude_session)][:max_events]
        hits = [] if query is None or not max_hits else self._hits(query, max_hits, exclude_session, include_identity)
        return briefing.context(_by_importance(identity) if include_identity else [], work, events, hits, budget)

    def _hits(self, query: str, count: int, exclude_session: str | None, include_identity: bool) -> list[Record]:
        """Asks for more until enough are left, since the present conversation tends to match best."""
        for limit in (2 * count, 10 * count + _CANDIDATES, 2000):
            found = self.search(query, limit)
            hits = [
                hit
                for hit in found
                if not (hit["kind"] == ROLLUP.name or is_session_summary(hit) or _is_from(hit, exclude_session))
                and not (is_private(hit) or (is_identity(hit) and not include_identity))
            ]
            if len(hits) >= count or len(found) < limit:
                break
        return hits[:count]


def _is_from(item: Record, session: str | None) -> bool:
    if session is not None and is_session_summary(item):
        # The user may have edited it into anything.
        with suppress(ValueError, TypeError, KeyError, RecursionError):
            return bool(json.loads(item["metadata"])["session"] == session)
    return session is not None and item.get("session") == session


def _by_importance(items: Iterable[Record]) -> list[Record]:
    return sorted(items, key=lambda item: (item["importance"], item["at"]), reverse=True)


def _by_turn(todos: list[Record], tasks: list[Record]) -> list[Record]:
    """Most urgent first. The first of each comes before the rest, so that neither list hides the other."""

    def urgency(item: Record) -> int:
        return int(item["priority"])

    return sorted(todos[:1] + tasks[:1], key=urgency) + sorted(todos[1:] + tasks[1:], key=urgency)
