"""Measures each candidate: the evidence that it answers the question, and the traits that make that likelier."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import cues
from .candidates import Candidate, Found
from .question import Question

# How much a term counts for a message that stands this many places after the one that has it.
_NEAR = {0: 1.0, 1: 0.8, -1: 0.6, 2: 0.6, -2: 0.4}
_WIDE = {distance: 0.85 ** abs(distance) for distance in range(-6, 7)}
_MOST_CONTEXT_TERMS = 16
# An item outside a conversation stands in for its own neighbours, at what they usually add.
_AS_NEIGHBOUR = 0.4
# A best likeness below this is noise, and is not scaled up to full marks.
_LEAST_BEST_CONTRAST = 0.3

Place = tuple[str | None, int]


class Signals(NamedTuple):
    candidate: Candidate
    evidence: dict[str, float]
    traits: dict[str, float]


def place_of(candidate: Candidate) -> Place:
    row = candidate.row
    return (row["session"], row["position"]) if row["session"] is not None else (None, row["number"])


def measure(found: Found, question: Question) -> Iterator[Signals]:
    """Every value is from 0 to 1, where 1 is the best of this search."""
    by_place = {place_of(candidate): candidate for candidate in found.candidates}
    words = _scaled({place: candidate.bm25 for place, candidate in by_place.items()})
    contrasts = {place: max(c.likeness.contrast, 0) for place, c in by_place.items() if c.likeness}
    meaning = _scaled(contrasts, _LEAST_BEST_CONTRAST)
    if meaning:
        # An item whose vector is not made yet, or cannot be, must not lose to one that has a vector.
        meaning = {place: meaning.get(place, words[place]) for place in by_place}
    near, wide = (_scaled(_coverage(by_place, found.rarity, reach)) for reach in (_NEAR, _WIDE))
    session_words, session_meaning = _best_by_session(words), _best_by_session(meaning)
    named = {
        speaker for speaker in {c.row["speaker_key"] for c in found.candidates} if question.names(speaker)
    }
    all_terms = sum(found.rarity.values())

    for place, candidate in by_place.items():
        session, position = place
        own_words, own_meaning = words[place], meaning.get(place, 0.0)
        evidence = {
            "words": own_words,
            "coverage": (sum(found.rarity[term] for term in candidate.terms) / all_terms) ** 2
            if own_words
            else 0.0,
            "meaning": own_meaning,
            "nearby_words": near.get(place, 0.0),
            "topic_words": wide.get(place, 0.0),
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
        yield Signals(candidate, evidence, _traits(candidate, question, named.__contains__))


def _traits(candidate: Candidate, question: Question, is_named: Callable[[str], bool]) -> dict[str, float]:
    row = candidate.row
    marks = row["cues"]
    if row["session"] is None:
        # What was stored on purpose is a statement, whatever its wording.
        marks = marks & cues.TELLS_TIME | cues.FIRST_PERSON
    by_assistant = bool(marks & cues.BY_ASSISTANT)
    tells_time = bool(marks & cues.TELLS_TIME)
    return {
        "speaker": is_named(row["speaker_key"]),
        "tells_when": tells_time and question.asks_when,
        "dates_itself": tells_time and question.period is not None,
        "about_self": (bool(marks & cues.FIRST_PERSON) + bool(marks & cues.MOSTLY_FIRST_PERSON)) / 2,
        "opens_session": row["session"] is None or row["position"] == 1,
        "only_asks": bool(marks & cues.ENDS_ASKING),
        "brief": bool(marks & cues.BRIEF),
        "assistant": by_assistant and not question.asks_assistant,
        "assistant_asked_for": by_assistant and question.asks_assistant,
    }


def _scaled(values: dict[Place, float], least_best: float = 1e-9) -> dict[Place, float]:
    best = max([least_best, *values.values()])
    return {place: value / best for place, value in values.items()}


def _coverage(
    by_place: dict[Place, Candidate], rarity: dict[str, float], reach: dict[int, float]
) -> dict[Place, float]:
    """How much of the question is said around each place. A term counts once, from its closest message."""
    holders = defaultdict(list)
    for place, candidate in by_place.items():
        for term in candidate.terms:
            holders[term].append(place)
    covered: dict[Place, float] = defaultdict(float)
    for term in sorted(holders, key=lambda term: (-rarity[term], term))[:_MOST_CONTEXT_TERMS]:
        closeness = dict.fromkeys(holders[term], 1.0)
        for session, position in holders[term]:
            for distance, share in reach.items() if session is not None else ():
                place = (session, position + distance)
                if place in by_place and closeness.get(place, 0) < share:
                    closeness[place] = share
        for place, share in closeness.items():
            covered[place] += share * rarity[term]
    return covered


def _best_by_session(values: dict[Place, float]) -> dict[str | None, float]:
    best: dict[str | None, float] = {}
    for (session, _), value in values.items():
        if session is not None and value >= best.get(session, 0):
            best[session] = value
    return best
