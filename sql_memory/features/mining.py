"""Importing conversations, projects and other stores."""

import os
from contextlib import closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from .. import values
from ..backends import open_backend
from ..backends.base import Backend
from ..envfile import read_variables
from ..errors import InputError
from ..settings import IN_MEMORY, load_settings, locations
from .base import Feature
from .ledger import Ledger

if TYPE_CHECKING:
    from ..importers.loading.report import Report


class Mining(Ledger):
    def mine(
        self,
        path: str | os.PathLike[str] | Feature,
        *,
        wing: str | None = None,
        extract: bool = False,
        dry_run: bool = False,
        progress: bool | None = None,
        mask_secrets: bool = True,
        include_erased: bool = False,
    ) -> "Report":
        """Imports what is new in a file, a zip or a folder, and reports what it stored and skipped.

        `path` can also be a backend's name, or an SQLMemory, whose tables have an older layout. `extract` also
        files decisions, milestones, problems, preferences and advice. What the user has erased stays out unless
        `include_erased` is set. If the call is interrupted, the next one goes on where it stopped.
        """
        from ..importers.loading import feeding
        from ..importers.loading.intake import Intake

        source = _source(path)
        wing = None if wing in (None, "") else values.label("wing", wing)
        intake = Intake(self, wing, extract=extract, dry_run=dry_run, masks=mask_secrets, again=include_erased)
        with closing(intake):
            if isinstance(source, Path):
                feeding.from_files(source, intake, self._store.settings.path, progress)
            else:
                with nullcontext() if isinstance(path, Feature) else closing(source):
                    feeding.from_backend(source, intake, progress)
        return intake.tally.report()


def _source(path: object) -> Path | Backend:
    if isinstance(path, Feature):
        return _existing(path._store.backend)
    text = os.fspath(path) if isinstance(path, str | os.PathLike) else None
    if not isinstance(text, str) or not text or "\0" in text:
        raise InputError(f"path must be a file, a folder or a backend with an older layout, not {path!r:.80}.")
    # Not resolved: sources are spelled as the user knows them.
    found = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111
    if os.path.lexists(found):
        return found
    if locations(text, read_variables()):
        return _existing(open_backend(load_settings(text, {})))
    raise InputError(f"There is no file, folder or backend named {text!r}.")


def _existing(backend: Backend) -> Backend:
    """Connecting would create an SQLite file that is missing."""
    if (file := backend.settings.path) and file != IN_MEMORY and not Path(file).is_file():
        raise InputError(f"{backend.where} does not exist.")
    return backend
