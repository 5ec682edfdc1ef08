"""A folder's ignore rules, as git reads them."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pathspec import GitIgnoreSpec, RegexPattern

from . import limits
from .files import DiskFile, File
from .records import Unreadable

_MOST_WILDCARDS = 6
_ANY_CHARACTER, _STAR = "[^/]", "[^/]*"


def rules_of(folder: File) -> Iterator[GitIgnoreSpec]:
    if folder.on_disk is None:
        found = [file for name, file in folder.children.items() if name == ".gitignore"]
    else:
        paths = (folder.on_disk / ".git" / "info" / "exclude", folder.on_disk / ".gitignore")
        found = [DiskFile(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113
    for file in found:
        try:
            lines = file.whole_text(limits.DOCUMENT_BYTES).split("\n")
        except Unreadable as error:
            raise Unreadable(f"its {file.name} is needed, and {error}") from None
        # pathspec would take re2 or Hyperscan where they are installed, and those cannot look ahead.
        yield GitIgnoreSpec(list(_patterns(lines)), backend="simple")


def _patterns(lines: list[str]) -> Iterator[Any]:
    for line in lines:
        # Each ** multiplies the time to match by the depth of the path.
        if not line.startswith("#") and len(re.findall(r"\*+", line)) > _MOST_WILDCARDS:
            raise Unreadable(
                f"its ignore rule {line!r:.60} has more than {_MOST_WILDCARDS} wildcards, which is the limit"
            )
        # Git passes over a pattern that is malformed.
        with suppress(ValueError, re.error):
            for pattern in GitIgnoreSpec.from_lines([line]).patterns:
                if isinstance(pattern, RegexPattern) and pattern.regex:
                    yield RegexPattern(re.compile(_without_backtracking(pattern.regex.pattern)), pattern.include)


def _without_backtracking(regex: str) -> str:
    """What stands between two stars of one name may as well match at its first place, and is then never tried again."""
    first, *others = regex.split(_STAR)
    for number, part in enumerate(others, 1):
        is_inner = number < len(others) and "/" not in part.replace(_ANY_CHARACTER, "")
        first += f"(?=(?P<part{number}>{_STAR}?{part}))(?P=part{number})" if is_inner else _STAR + part
    return first
