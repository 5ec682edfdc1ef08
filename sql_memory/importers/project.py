"""Which project a file belongs to, and which of a folder's files are not to be read."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import translate
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from pathspec import GitIgnoreSpec

from . import limits
from .files import DiskFile, File
from .records import Unreadable

SECRET = "it is a file of secrets"
_MOST_WILDCARDS = 6


def _any_of(patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(map(translate, patterns.split())), re.IGNORECASE)


_FOLDERS = {
    SECRET: _any_of(".ssh .gnupg .aws .kube .secrets"),
    "it holds a tool's own files": _any_of(
        ".git .hg .svn node_modules __pycache__ .venv site-packages .tox .*_cache .ipynb_checkpoints __MACOSX"
    ),
}
_SECRETS = _any_of(
    """
    .env .env.* .env-* .envrc *.env *.pem *.key *.p8 *.p12 *.pfx *.jks *.keystore *.kdbx *.ppk *.gpg *.tfvars *.tfstate*
    id_rsa* id_dsa* id_ecdsa* id_ed25519* .netrc _netrc .npmrc .pypirc .pgpass .my.cnf .htpasswd .git-credentials
    .dev.vars kubeconfig
    """
)
_SECRET_DATA = re.compile(
    r"(?:.*[._-])?(?:secrets?|credentials?|passwords?)(?:\.(?:json|ya?ml|toml|ini|cfg|conf|txt|properties))?",
    re.IGNORECASE,
)
_FILES = {
    "it is a binary file": _any_of(
        """
        *.png *.jpg *.jpeg *.gif *.webp *.heic *.ico *.mp3 *.wav *.m4a *.mp4 *.mov *.webm *.pdf *.docx *.xlsx *.pptx
        *.odt *.epub *.jar *.whl *.apk *.nupkg *.npz *.pt *.pyc *.so *.dll *.exe *.woff* *.ttf *-wal *-shm *-journal
        .DS_Store ._*
        """
    ),
    "it is data or generated": _any_of(
        """
        *.lock *-lock.yaml go.sum *.min.js *.min.css *.map *.svg *.csv *.tsv .gitignore .gitattributes .git
        chat.html MyActivity.html archive_browser.html *.checkpoint.*.jsonl
        """
    ),
}


def is_secret(file: File) -> bool:
    return bool(_SECRETS.match(file.name) or _SECRET_DATA.fullmatch(file.name))


class _Rules(NamedTuple):
    folder: str
    spec: GitIgnoreSpec


class Project(NamedTuple):
    name: str
    root: str
    rules: tuple[_Rules, ...] = ()

    def relative(self, file: File) -> str:
        return _below(self.root, file)

    def entering(self, folder: File) -> "Project":
        """With the folder's own ignore rules. A repository inside a folder is a project of its own."""
        project = Project(folder.name, folder.path) if _is_repository(folder) else self
        return project._replace(rules=(*project.rules, *_rules(folder)))

    def objection(self, file: File) -> str:
        """Why a file that was found in a folder is not read."""
        if self.ignores(file):
            return "it is listed in .gitignore"
        if not file.is_folder and _SECRETS.match(file.name):
            return SECRET
        reasons = _FOLDERS if file.is_folder else _FILES
        return next((reason for reason, names in reasons.items() if names.match(file.name)), "")

    def ignores(self, file: File) -> bool:
        for folder, spec in reversed(self.rules):
            if (verdict := spec.check_file(_below(folder, file) + "/" * file.is_folder).include) is not None:
                return bool(verdict)
        return False


def project_of(file: File) -> Project:
    """The repository that a named file or folder is in, or else the folder itself."""
    folder = file if file.is_folder else file.parent or file
    upward = [folder]
    while not _is_repository(upward[-1]):
        if upward[-1].parent is None:
            # A daily note belongs to the workspace that has the memory folder.
            root = folder.parent if folder.name == "memory" and folder.parent else folder
            return Project(root.name, root.path)
        upward.append(upward[-1].parent)
    project = Project(upward[-1].name, upward[-1].path)
    for outer, inner in pairwise(reversed(upward)):
        project = project.entering(outer)
        if project.ignores(inner):
            # The user has named it all the same.
            return Project(folder.name, folder.path)
    return project


def _is_repository(folder: File) -> bool:
    # One in the home folder holds settings, and is not the project of everything below it.
    with suppress(OSError, RuntimeError):
        return folder.on_disk is not None and (folder.on_disk / ".git").exists() and folder.on_disk != Path.home()
    return False


def _below(folder: str, file: File) -> str:
    return file.path[len(folder) :].replace("\\", "/").lstrip("/")


def _rules(folder: File) -> Iterator[_Rules]:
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
        yield _Rules(folder.path, GitIgnoreSpec(list(_patterns(lines))))


def _patterns(lines: list[str]) -> Iterator[Any]:
    for line in lines:
        # Matching takes time exponential in the number of wildcards.
        if not line.startswith("#") and len(re.findall(r"\*+", line)) > _MOST_WILDCARDS:
            raise Unreadable(
                f"its ignore rule {line!r:.60} has more than {_MOST_WILDCARDS} wildcards, which is the limit"
            )
        # Git passes over a pattern that is malformed.
        with suppress(ValueError, re.error):
            yield from GitIgnoreSpec.from_lines([line]).patterns
