"""Decides which candidates bear on the question at all, so that a search for nothing finds nothing."""

from .candidates import Candidate, Found, Place
from .question import Question

# A longer query is a prompt, of which any part may be what matters.
_LONGEST_QUESTION = 12
_TELLING_SHARE = 0.3
_CHANCE_LIKENESS = 0.6
_NEXT_BEST = 0.6
_REACH = (-2, -1, 1, 2)


def relevant_places(found: Found, question: Question, min_similarity: float) -> set[Place]:
    if question.is_only_about_time:
        assert question.period
        start, end, _ = question.period
        return {c.place for c in found.candidates if c.terms or start <= c.row["at"] < end}
    best = max((c.likeness.cosine for c in found.candidates if c.likeness), default=0.0)
    if best < min_similarity and all(_is_chance(c, found, question, min_similarity) for c in found.candidates):
        return set()
    floor = max(min_similarity, _NEXT_BEST * best)
    own = {c.place for c in found.candidates if c.terms or (c.likeness and c.likeness.cosine >= floor)}
    around = {(session, position + step) for session, position in own if session is not None for step in _REACH}
    # What was said at the named time may tell of the subject in other words.
    sessions = {session for session, _ in own if session is not None} if question.period else set()
    return own | around | {c.place for c in found.candidates if c.row["session"] in sessions}


def _is_chance(candidate: Candidate, found: Found, question: Question, min_similarity: float) -> bool:
    """Whether it shares no word with the question, or only a stray one in a text about something else."""
    if not candidate.terms:
        return True
    if not candidate.likeness or len(found.rarity) > _LONGEST_QUESTION or question.identifiers & {*candidate.terms}:
        return False
    share = sum(found.rarity[term] for term in candidate.terms) / sum(found.rarity.values())
    return share < _TELLING_SHARE and candidate.likeness.cosine < _CHANCE_LIKENESS * min_similarity
