"""The one ranking: evidence is added up, and traits, importance and age then scale it."""

import math
from datetime import datetime
from typing import NamedTuple

from ..settings import Settings
from .candidates import Candidate, Found
from .question import Question
from .relevance import relevant_places
from .signals import Signals, measure

# Fitted to the development data of benchmarks/recall.py, then rounded. See docs/search.md.
EVIDENCE = {
    "words": 1.0,
    "coverage": 1.0,
    "meaning": 2.0,
    "nearby_words": 2.0,
    "topic_words": 2.0,
    "session_words": 1.3,
    "session_meaning": 1.7,
    "asked_words": 0.7,
    "asked_meaning": 1.2,
    "earlier_words": 0.5,
    "earlier_meaning": 0.6,
    "reply_meaning": 0.6,
    "time": 4.0,
}
TRAITS = {
    "speaker": 0.12,
    "tells_when": 0.2,
    "dates_itself": 0.1,
    "about_self": 0.035,
    "much_about_self": 0.035,
    "opens_session": 0.1,
    "only_asks": -0.08,
    "brief": -0.05,
    "assistant": -0.3,
    "assistant_asked_for": 0.1,
}
_PER_IMPORTANCE = 0.035
_PERMANENT = 10
_EXACT_IDENTIFIER = 1.0


class Ranked(NamedTuple):
    candidate: Candidate
    score: float
    signals: Signals
    factors: dict[str, float]

    def explanation(self) -> dict[str, dict[str, float]]:
        """The parts that are added up, and the factors by which their sum is then multiplied."""
        parts = {name: EVIDENCE[name] * value for name, value in self.signals.evidence.items() if value}
        traits = {name: math.exp(TRAITS[name]) for name in self.signals.traits}
        return {"parts": parts, "factors": traits | self.factors}


def rank(found: Found, question: Question, settings: Settings, now: datetime) -> list[Ranked]:
    """The relevant candidates, best first, and of equals the newest first."""
    relevant = relevant_places(found, question, settings.min_similarity)
    if not relevant:
        return []
    # What a search could reach at best, so that scores mean much the same with and without a model.
    has_meaning = any(candidate.likeness for candidate in found.candidates)
    full_marks = sum(
        weight
        for name, weight in EVIDENCE.items()
        if (has_meaning or "meaning" not in name) and (question.period or name != "time")
    )
    ranked = []
    for signals in measure(found, [each for each in found.shortlist if each.place in relevant], question):
        factors = _factors(signals.candidate, question, settings, now)
        evidence = sum([EVIDENCE[name] * value for name, value in signals.evidence.items()])
        traits = math.exp(sum([TRAITS[name] for name in signals.traits]))
        strength = evidence * traits * math.prod(factors.values()) / full_marks
        ranked.append(Ranked(signals.candidate, round(1 - math.exp(-1.5 * strength), 9), signals, factors))
    ranked.sort(key=lambda hit: (hit.score, hit.candidate.row["at"], hit.candidate.row["number"]), reverse=True)
    return ranked


def _factors(candidate: Candidate, question: Question, settings: Settings, now: datetime) -> dict[str, float]:
    importance = min(max(candidate.row["importance"], 1), _PERMANENT)
    factors = {"importance": 1 + _PER_IMPORTANCE * (importance - 3), "age": 1.0}
    if importance < _PERMANENT and not question.period:
        # Whole days, so that a score does not change from one call to the next.
        days = max((now - candidate.row["at"]).days, 0)
        factors["age"] = 1 - settings.decay * (1 - 0.5 ** (days / settings.half_life_days))
    if question.identifiers:
        share = len(question.identifiers.intersection(candidate.terms)) / len(question.identifiers)
        factors["identifier"] = 1 + _EXACT_IDENTIFIER * share
    return factors
