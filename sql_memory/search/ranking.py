"""The one ranking: evidence is added up, and traits, importance and age then scale it."""

import math
from datetime import datetime
from typing import NamedTuple

from ..settings import Settings
from .candidates import Candidate, Found
from .question import Question
from .relevance import confidence, relevant_places
from .signals import Signals, measure

# Fitted to the development data of benchmarks/recall.py, then rounded. See docs/search.md.
EVIDENCE = {
    "words": 1.0,
    "coverage": 1.0,
    "meaning": 1.6,
    "nearby_words": 1.7,
    "topic_words": 1.5,
    "asked_words": 1.5,
    "asked_meaning": 1.0,
    "earlier_words": 0.8,
    "earlier_meaning": 0.45,
    "reply_meaning": 0.65,
    "session_words": 1.0,
    "session_theme": 0.9,
    "session_meaning": 1.2,
    "related_meaning": 1.5,
    "time": 2.6,
    "timely_meaning": 0.65,
}
# Natural logarithms of factors.
TRAITS = {
    "speaker": 0.12,
    "tells_when": 0.24,
    "dates_itself": 0.12,
    "about_self": 0.12,
    "opens_session": 0.18,
    "only_asks": -0.07,
    "brief": -0.05,
    "assistant": -0.5,
    "assistant_asked_for": 0.2,
}
_PER_IMPORTANCE = 0.035
_PERMANENT = 10
_EXACT_IDENTIFIER = 1.5
# Whoever searches for a word or two expects the text that has them, before its neighbours.
_ALL_WORDS = 1.4


class Ranked(NamedTuple):
    candidate: Candidate
    score: float
    """From 0 to 1."""
    strength: float
    """The same order, but without a ceiling."""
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
        if (has_meaning or "meaning" not in name) and (question.period or not name.startswith("time"))
    )
    scale = (0.3 + 3 * confidence(found) ** 2) / full_marks
    ranked = []
    for signals in measure(found, [each for each in found.shortlist if each.place in relevant], question):
        factors = _factors(signals.candidate, question, settings, now)
        evidence = sum([EVIDENCE[name] * value for name, value in signals.evidence.items()])
        traits = math.exp(sum([TRAITS[name] for name in signals.traits]))
        strength = evidence * traits * math.prod(factors.values()) * scale
        ranked.append(Ranked(signals.candidate, round(strength / (1 + strength), 9), strength, signals, factors))
    ranked.sort(key=lambda hit: (hit.score, hit.candidate.row["at"], hit.candidate.row["number"]), reverse=True)
    return ranked


def _factors(candidate: Candidate, question: Question, settings: Settings, now: datetime) -> dict[str, float]:
    importance = min(max(candidate.row["importance"], 1), _PERMANENT)
    factors = {"importance": 1 + _PER_IMPORTANCE * (importance - 3), "age": 1.0}
    if importance < _PERMANENT and not question.period:
        # Whole days, so that a score does not change from one call to the next.
        days = max((now - candidate.row["at"]).days, 0)
        factors["age"] = 1 - settings.decay * (1 - 0.5 ** (days / settings.half_life_days))
    if question.is_keywords and len(candidate.terms) == len(question.weights):
        factors["all_words"] = _ALL_WORDS
    if question.identifiers:
        share = len(question.identifiers.intersection(candidate.terms)) / len(question.identifiers)
        factors["identifier"] = 1 + _EXACT_IDENTIFIER * share
    return factors
