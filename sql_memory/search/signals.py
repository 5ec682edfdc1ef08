"""Measures each candidate: the evidence that it answers the question, and the traits that make that likelier."""

from collections.abc import Iterator, Set
from functools import cache
from typing import NamedTuple

from . import cues
from .candidates import Candidate, Found, Place
from .conversations import Conversations, best_by_session
from .question import Question

# An assistant's replies touch on everything, and would drown what the user said.
_ASSISTANT_VOICE = 0.5
# An item outside a conversation stands in for its own neighbours, at what they usually add.
_AS_NEIGHBOUR = 0.4
# A best likeness below this is noise, and is not scaled up to full marks.
_LEAST_BEST_CONTRAST = 0.3
_LEADING_SESSIONS = 2


class Signals(NamedTuple):
    candidate: Candidate
    evidence: dict[str, float]
    traits: tuple[str, ...]
    terms_in_session: Set[str]


def measure(found: Found, chosen: list[Candidate], question: Question) -> Iterator[Signals]:
    """All evidence is from 0 to 1, where 1 is the best of this search."""
    by_place = {candidate.place: candidate for candidate in found.candidates}
    muted = 0 if question.asks_assistant or question.is_keywords else cues.BY_ASSISTANT
    voice = {place: _ASSISTANT_VOICE if c.row["cues"] & muted else 1.0 for place, c in by_place.items()}
    words = _scaled({place: c.bm25 * voice[place] for place, c in by_place.items()})
    contrasts = {place: max(c.likeness.contrast, 0) for place, c in by_place.items() if c.likeness}
    meaning = _scaled(contrasts, _LEAST_BEST_CONTRAST)
    if meaning:
        # An item whose vector is not made yet, or cannot be, must not lose to one that has a vector.
        meaning = {place: meaning.get(place, words[place]) for place in by_place}
    conversations = Conversations(found, question)
    near, topic = map(_scaled, conversations.coverage(chosen))
    theme = _scaled(conversations.themes(chosen))
    session_words, session_meaning = best_by_session(words), best_by_session(meaning)
    leaders = sorted(session_meaning, key=lambda session: -session_meaning[session] - session_words[session])
    related = found.comparison.related(leaders[:_LEADING_SESSIONS], leaders) if found.comparison else {}
    named = {speaker for speaker in {c.row["speaker_key"] for c in chosen} if question.names(speaker)}

    for candidate in chosen:
        session, position = place = candidate.place
        own_words, own_meaning = words[place], meaning.get(place, 0.0)
        evidence = {
            "words": own_words,
            "coverage": found.share(candidate) ** 2,
            "meaning": own_meaning,
            "nearby_words": near[place],
            "topic_words": topic[place],
            "session_theme": theme[place],
        }
        if session is None:
            evidence["session_words"], evidence["session_meaning"] = own_words, own_meaning
            evidence |= dict.fromkeys(("asked_words", "earlier_words"), _AS_NEIGHBOUR * own_words)
            around = ("asked_meaning", "earlier_meaning", "reply_meaning", "related_meaning")
            evidence |= dict.fromkeys(around, _AS_NEIGHBOUR * own_meaning)
        else:
            before, earlier = (session, position - 1), (session, position - 2)
            was_asked = before in by_place and by_place[before].row["cues"] & cues.ASKS
            evidence["session_words"] = session_words[session]
            evidence["session_meaning"] = session_meaning.get(session, 0.0)
            evidence["related_meaning"] = related.get(session, 0.0)
            evidence["asked_words"] = words[before] if was_asked else 0.0
            evidence["asked_meaning"] = meaning.get(before, 0.0) if was_asked else 0.0
            evidence["earlier_words"] = words.get(earlier, 0.0)
            evidence["earlier_meaning"] = meaning.get(earlier, 0.0)
            evidence["reply_meaning"] = meaning.get((session, position + 1), 0.0)
        if question.period:
            evidence["time"] = question.period.closeness(candidate.row["at"])
            evidence["timely_meaning"] = evidence["time"] * evidence["session_meaning"]
        yield Signals(candidate, evidence, _traits(candidate, question, named), conversations.terms_around(candidate))


def _traits(candidate: Candidate, question: Question, named: set[str]) -> tuple[str, ...]:
    row = candidate.row
    # What was stored on purpose is a statement, whatever its wording.
    marks = row["cues"] if row["session"] else row["cues"] & cues.TELLS_TIME | cues.FIRST_PERSON
    if question.is_keywords or question.identifiers.intersection(candidate.terms):
        marks &= ~cues.BY_ASSISTANT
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
