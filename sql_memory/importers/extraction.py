"""Finds the sentences that state a decision, a milestone, a problem, a preference or advice. English only.

A sentence must say so in plain words, at its start, and make sense alone. Few and right beats many.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .chunks import outside_fences

HALLS = {
    "decision": "facts",
    "milestone": "events",
    "problem": "discoveries",
    "preference": "preferences",
    "advice": "advice",
}

_WE = r"(?:i|we)(?:'ve| have)?(?: (?:also|just|finally|recently|actually|already|now|successfully|ultimately))*"
_I = r"(?:i|we)(?: (?:really|much|strongly|generally|usually|always|definitely|personally|also|absolutely|do|still))*"
_PATTERNS = {
    "decision": (
        rf"{_WE} (?:decided (?:to|on|against|that|not)|chose|chosen|settled on|opted (?:for|to)|agreed (?:to|on|that)"
        r"|went with|switched (?:to|from)) "
        r"|(?:we're|we are|i'm|i am|we'll|i'll|we will|let's) (?:going with|go with|switching to|sticking with) "
        r"|(?:the )?(?:final )?decision(?: is|:) "
    ),
    "milestone": (
        rf"{_WE} (?:shipped|launched|released|deployed|published|graduated|got (?:promoted|married|engaged|accepted)"
        r"|(?:completed|finished|ran|won|passed|landed|earned|sold|bought) (?:my|our) (?:very )?first"
        r"|(?:passed|completed|defended|earned) (?:my|our|the) (?:\S+ ){0,3}"
        r"(?:exam|degree|thesis|certification|migration)"
        r"|accepted (?:a|the) (?:job|offer)|started (?:a|my) new job"
        r"|finally (?:finished|completed|fixed|got (?:the|my|our) .* working))\b"
        r"|(?:version |v)\d[\w.]* (?:is|was|has been) (?:now )?(?:released|shipped|live|deployed)\b"
    ),
    "problem": (
        r"(?:the|my|our) (?:main |real |actual |underlying )?(?:problem|bug|root cause|issue)"
        r" (?:is|was|turned out to be) "
        r"|(?:i|we)(?:'m|'re| am| are|'ve been| have been) (?:still |also |really )?"
        r"(?:having (?:some |a lot of )?(?:trouble|problems|issues)|struggling) "
        r"|(?:the|my|our) (?:[\w./-]+ ){1,4}(?:keeps? (?:crashing|failing|freezing|timing out|dropping)"
        r"|crashes|fails (?:when|with|on|because)|(?:is|was) (?:broken|failing|crashing|leaking)|stopped working)\b"
    ),
    "preference": (
        rf"{_I}(?:'d| would)? (?:prefer|hate|dislike|can't stand|don't like|do not like) "
        r"|my (?:all-time )?favou?rite (?:[\w-]+ ){1,3}(?:is|are) "
        r"|i'm (?:a (?:big|huge) fan of|not a (?:big )?fan of|allergic to) "
        r"|(?:i|we) (?:always|never) use |please (?:always|never) |from now on,? "
    ),
    "advice": (
        r"(?:i|we)(?:'d| would)?(?: (?:strongly|highly|also))? (?:recommend|advise|suggest) "
        r"|my (?:advice|recommendation)(?: is|:) |(?:the )?lesson learned(?: is|:) "
        r"|(?:as )?a (?:good |general )?rule of thumb(?: is|,|:) |(?:the )?best practice is "
        r"|you should (?:always|never) "
    ),
}
_LEAD_IN = (
    r"(?:(?:by the way|btw|ok|okay|so|well|also|actually|anyway|personally|in the end|yesterday|today|last week"
    r"|good news|update|yes|yeah|and|but|oh|after [^,]{3,60}(?=,))[,:!]? ){0,2}"
)
_STATEMENT = re.compile(_LEAD_IN + "(?:" + "|".join(f"(?P<{name}>{each})" for name, each in _PATTERNS.items()) + ")")
# What an assistant prefers or has achieved is mostly a story or a draft that it was asked for.
_BY_ASSISTANT = re.compile(r"the (?:root cause|bug) |(?:the )?(?:problem|issue) (?:was|turned out)")
# Straight after the opening words, these stand for something that was said before.
_POINTS_BACK = re.compile(
    r"\s*(?:(?!because |since |as |and |so )[^\s,]+ ){0,3}"
    r"(?:it|this(?! (?:morning|week|month|year))|these|those|them|him|her|ones?|former|latter|option)\b"
)
_UNSURE_OR_PARTIAL = re.compile(
    r"\b(?:if|might|maybe|perhaps|above|following|mentioned)\b|[\[\]{}]|^[^\"]*\"[^\"]*$"
    r"|^(?:\w+ ){2,3}(?:is|was) (?:now )?(?:fixed|solved|resolved|gone|closed)\b"
)
_STOCK_ADVICE = re.compile(
    r"\b(?:check|consult|contact|reach|research|visit|book|explor)(?:e|ing)?\b|reviews|trying out"
)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:Dr|Mr|Ms|St|vs)\.)(?<!\b(?:Mrs|e\.g|i\.e)\.)\s+")
_SHORTEST_WORDS, _LONGEST = 4, 300
# Longer than this, a user's message is mostly something that they have pasted.
_LONGEST_OWN_MESSAGE = 1500


class Statement(NamedTuple):
    type: str
    text: str


def statements(text: str, role: str) -> Iterator[Statement]:
    is_assistant = role == "assistant"
    if not is_assistant and len(text) > _LONGEST_OWN_MESSAGE:
        return
    lines = text.split("\n")
    for line, is_outside in zip(lines, outside_fences(lines), strict=True):
        for sentence in _SENTENCE_END.split(line.strip().removeprefix("- ")) if is_outside else ():
            if len(sentence) <= _LONGEST and (found := _type_of(sentence, is_assistant)):
                yield Statement(found, sentence)


def _type_of(sentence: str, is_assistant: bool) -> str | None:
    plain = sentence.lower().replace("’", "'").replace("**", "")
    found = _STATEMENT.match(plain)
    if not found or "?" in plain or plain.endswith((":", ",")) or len(plain.split()) < _SHORTEST_WORDS:
        return None
    name = str(found.lastgroup)
    said = plain[found.start(name) :]
    if _POINTS_BACK.match(plain, found.end()) or _UNSURE_OR_PARTIAL.search(said):
        return None
    if name == "advice" and _STOCK_ADVICE.search(said):
        return None
    return name if not is_assistant or name == "advice" or _BY_ASSISTANT.match(said) else None
