"""Where in their sessions the question's terms are said. An item outside any session is one by itself."""

import math
from collections import Counter, defaultdict
from collections.abc import Set

from .candidates import Candidate, Found, Place
from .question import Question

# How much a term counts for a message that stands this many places after the one that has it.
_NEAR = {0: 1.0, 1: 0.8, -1: 0.6, 2: 0.6, -2: 0.4}
# A topic lasts longer: a term fades by this much with each message, up to this many.
_TOPIC_FADE = 0.85
_TOPIC_REACH = 6
_MOST_TERMS = 16
# Said this often, a term is halfway to being a theme of its session.
_HALF_THEME = 2


class Conversations:
    def __init__(self, found: Found, question: Question) -> None:
        self._rarity = found.rarity
        self._weights = question.weights
        present = {term for candidate in found.candidates for term in candidate.terms}
        telling = set(sorted(present, key=lambda term: (-found.rarity[term], term))[:_MOST_TERMS])
        self._positions: dict[str | int, dict[str, list[int]]] = defaultdict(dict)
        for candidate in found.candidates:
            said = self._said(candidate)
            for term in candidate.terms:
                if term in telling:
                    said.setdefault(term, []).append(candidate.place[1])

    def terms_around(self, candidate: Candidate) -> Set[str]:
        return self._said(candidate).keys()

    def coverage(self, chosen: list[Candidate]) -> tuple[dict[Place, float], dict[Place, float]]:
        """How much of the question is said near each candidate, and in its topic. A term counts where closest."""
        near, topic = {}, {}
        for candidate in chosen:
            position = candidate.place[1]
            in_near = in_topic = 0.0
            for term, positions in self._said(candidate).items():
                # Of two that are as close, the earlier counts, since its share is larger.
                distance = min([position - other for other in positions], key=_earlier_first)
                if abs(distance) <= _TOPIC_REACH:
                    in_near += _NEAR.get(distance, 0) * self._rarity[term]
                    in_topic += _TOPIC_FADE ** abs(distance) * self._rarity[term]
            near[candidate.place], topic[candidate.place] = in_near, in_topic
        return near, topic

    def themes(self, chosen: list[Candidate]) -> dict[Place, float]:
        """How much each candidate's session dwells on terms that few other sessions have."""
        sessions = len(self._positions)
        spread = Counter(term for said in self._positions.values() for term in said)
        weights = {
            term: self._weights[term] * math.log(1 + (sessions - count + 0.5) / (count + 0.5))
            for term, count in spread.items()
        }
        by_session = {
            # An item by itself has said all that it has to say.
            session: math.fsum(
                weights[term] * (len(at) / (len(at) + _HALF_THEME) if isinstance(session, str) else 0.5)
                for term, at in said.items()
            )
            for session, said in self._positions.items()
        }
        return {c.place: by_session[c.place[0] or c.place[1]] for c in chosen}

    def _said(self, candidate: Candidate) -> dict[str, list[int]]:
        return self._positions[candidate.place[0] or candidate.place[1]]


def _earlier_first(distance: int) -> float:
    return abs(distance - 0.1)


def best_by_session(values: dict[Place, float]) -> dict[str, float]:
    best: dict[str, float] = {}
    for (session, _), value in values.items():
        if session is not None and value >= best.get(session, 0):
            best[session] = value
    return best
