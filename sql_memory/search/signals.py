"""Measures each candidate: the evidence that it answers the question, and the traits that make that likelier."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from . import cues
from .candidates import Candidate, Found, Place
from .question import Question

# How much a term counts for a message that stands this many places after the one that has it.
_NEAR = {0: 1.0, 1: 0.8, -1: 0.6, 2: 0.6, -2: 0.4}
# A topic lasts longer: a term fades by this much with each message, up to this many.
_TOPIC_FADE = 0.85
_TOPIC_REACH = 6
_MOST_CONTEXT_TERMS = 16
# An item outside a conversation stands in for its own neighbours, at what they usually add.
_AS_NEIGHBOUR = 0.4
# A best likeness below this is noise, and is not scaled up to full marks.
_LEAST_BEST_CONTRAST = 0.3


class Signals(NamedTuple):
    candidate: Candidate
    evidence: dict[str, float]
    traits: tuple[str, ...]


def measure(found: Found, chosen: list[Candidate], question: Question) -> Iterator[Signals]:
    """Every value is from 0 to 1, where 1 is the best of this search."""
    by_place = {candidate.place: candidate for candidate in found.candidates}
    words = _scaled({place: candidate.bm25 for place, candidate in by_place.items()})
    contrasts = {place: max(c.likeness.contrast, 0) for place, c in by_place.items() if c.likeness}
    meaning = _scaled(contrasts, _LEAST_BEST_CONTRAST)
    if meaning:
        # An item whose vector is not made yet, or cannot be, must not lose to one that has a vector.
        meaning = {place: meaning.get(place, words[place]) for place in by_place}
    near, wide = map(_scaled, _coverage(found, chosen))
    session_words, session_meaning = _best_by_session(words), _best_by_session(meaning)
    named = {speaker for speaker in {c.row["speaker_key"] for c in found.candidates} if question.names(speaker)}
    all_terms = sum(found.rarity.values())

    for candidate in chosen:
        session, position = place = candidate.place
        own_words, own_meaning = words[place], meaning.get(place, 0.0)
        evidence = {
            "words": own_words,
            "coverage": (sum(found.rarity[term] for term in candidate.terms) / all_terms) ** 2 if own_words else 0.0,
            "meaning": own_meaning,
            "nearby_words": near[place],
            "topic_words": wide[place],
            "session_words": session_words.get(session, own_words),
            "session_meaning": session_meaning.get(session, own_meaning),
        }
        if session is None:
            evidence |= dict.fromkeys(("asked_words", "earlier_words"), _AS_NEIGHBOUR * own_words)
            evidence |= dict.fromkeys(
                ("asked_meaning", "earlier_meaning", "reply_meaning"), _AS_NEIGHBOUR * own_meaning
            )
        else:
            before, earlier = (session, position - 1), (session, position - 2)
            was_asked = before in by_place and by_place[before].row["cues"] & cues.ASKS
            evidence["asked_words"] = words[before] if was_asked else 0.0
            evidence["asked_meaning"] = meaning.get(before, 0.0) if was_asked else 0.0
            evidence["earlier_words"] = words.get(earlier, 0.0)
            evidence["earlier_meaning"] = meaning.get(earlier, 0.0)
            evidence["reply_meaning"] = meaning.get((session, position + 1), 0.0)
        evidence["time"] = question.period.closeness(candidate.row["at"]) if question.period else 0.0
        yield Signals(candidate, evidence, _traits(candidate, question, named))


def _traits(candidate: Candidate, question: Question, named: set[str]) -> tuple[str, ...]:
    row = candidate.row
    # What was stored on purpose is a statement, whatever its wording.
    marks = row["cues"] if row["session"] else row["cues"] & cues.TELLS_TIME | cues.FIRST_PERSON
    opens = not row["session"] or row["position"] == 1
    asked = question.asks_when, question.period is not None, question.asks_assistant
    return _trait_names(marks, row["speaker_key"] in named, opens, *asked)


@cache
def _trait_names(
    marks: int, is_named: bool, opens: bool, asks_when: bool, has_period: bool, asks_assistant: bool
) -> tuple[str, ...]:
    holds = {
        "speaker": is_named,
        "tells_when": marks & cues.TELLS_TIME and asks_when,
        "dates_itself": marks & cues.TELLS_TIME and has_period,
        "about_self": marks & cues.FIRST_PERSON,
        "much_about_self": marks & cues.MOSTLY_FIRST_PERSON,
        "opens_session": opens,
        "only_asks": marks & cues.ENDS_ASKING,
        "brief": marks & cues.BRIEF,
        "assistant": marks & cues.BY_ASSISTANT and not asks_assistant,
        "assistant_asked_for": marks & cues.BY_ASSISTANT and asks_assistant,
    }
    return tuple(name for name, does in holds.items() if does)


def _scaled(values: dict[Place, float], least_best: float = 1e-9) -> dict[Place, float]:
    best = max([least_best, *values.values()])
    return {place: value / best for place, value in values.items()}


def _coverage(found: Found, chosen: list[Candidate]) -> tuple[dict[Place, float], dict[Place, float]]:
    """How much of the question is said near each candidate, and in its topic. A term counts once, where closest."""
    present = {term for candidate in found.candidates for term in candidate.terms}
    telling = set(sorted(present, key=lambda term: (-found.rarity[term], term))[:_MOST_CONTEXT_TERMS])
    said: dict[object, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
    for candidate in found.candidates:
        session, position = candidate.place
        for term in candidate.terms:
            if term in telling:
                said[session or position][term].append(position)
    near, wide = {}, {}
    for candidate in chosen:
        session, position = candidate.place
        in_near = in_topic = 0.0
        for term, positions in said[session or position].items():
            # Of two that are as close, the earlier counts for more.
            distance = min([position - other for other in positions], key=lambda d: abs(d - 0.1))
            if abs(distance) <= _TOPIC_REACH:
                in_near += _NEAR.get(distance, 0) * found.rarity[term]
                in_topic += _TOPIC_FADE ** abs(distance) * found.rarity[term]
        near[candidate.place], wide[candidate.place] = in_near, in_topic
    return near, wide


def _best_by_session(values: dict[Place, float]) -> dict[str | None, float]:
    best: dict[str | None, float] = {}
    for (session, _), value in values.items():
        if session is not None and value >= best.get(session, 0):
            best[session] = value
    return best
