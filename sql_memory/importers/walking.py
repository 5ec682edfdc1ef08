"""Goes through a file, a folder or a zip, and yields what the readers find in each file."""

import os
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from ..progress import Bar
from . import formats, limits
from .files import ZIP, File, unzipped
from .project import Project, project_of
from .records import Found, Skip, Unreadable


class Reading(NamedTuple):
    """Its records must be taken before the next is asked for."""

    path: str
    format: str
    """Empty if the file was not recognised."""
    found: Found
    modified: datetime | None = None
    keeps_sources: bool = False
    """Its records name their own sources, which are not places in the file."""


class _Visit(NamedTuple):
    file: File
    project: Project
    objection: str = ""


class Walk:
    def __init__(self, bar: Bar, own_database: str | None) -> None:
        self._bar = bar
        self._own_database = own_database
        self._done = 0
        self.unread: list[str] = []
        """Paths that could not be read this time, so nothing is known of what has left them."""

    def readings(self, root: File) -> Iterator[Reading]:
        try:
            project = project_of(root)
        except Unreadable as error:
            yield self._unread(root, error)
        else:
            yield from self._read_all(root, project, archives=0, is_named=not root.is_folder)

    def _read_all(self, root: File, project: Project, archives: int, is_named: bool = False) -> Iterator[Reading]:
        visits = list(self._visits(root, project, 0))
        self._bar.total = (self._bar.total or 0) + sum(visit.file.size for visit in visits if not visit.objection)
        for file, its_project, objection in visits:
            if objection:
                yield Reading(file.path, "", iter([Skip(objection)]))
                continue
            try:
                yield from self._read(file, its_project, archives, is_named)
            except Unreadable as error:
                yield self._unread(file, error)
            self._advance(file.size)
            self._done = 0
            # Kept for each file of a large folder, these would add up.
            vars(file).pop("head", None)

    def _visits(self, file: File, project: Project, depth: int) -> Iterator[_Visit]:
        if not file.is_folder:
            yield _Visit(file, project)
            return
        try:
            if depth > limits.FOLDER_DEPTH:
                raise Unreadable(f"it is more than {limits.FOLDER_DEPTH} folders deep, which is the limit")
            project, children = project.entering(file), file.children
        except Unreadable as error:
            self.unread.append(file.path)
            yield _Visit(file, project, str(error))
            return
        for child in children.values():
            if objection := project.objection(child):
                yield _Visit(child, project, objection)
            else:
                yield from self._visits(child, project, depth + 1)

    def _read(self, file: File, project: Project, archives: int, is_named: bool) -> Iterator[Reading]:
        with suppress(OSError):
            if file.on_disk and self._own_database and os.path.samefile(file.on_disk, self._own_database):  # noqa: PTH121
                raise Unreadable("it is this memory's own database")
        if formats.is_database(file) or not file.magic.startswith(ZIP):
            name, found = formats.recognise(file, project, is_named)
            file.on_read = self._advance
            yield Reading(file.path, name, self._guarded(file, found), file.modified)
        elif archives >= limits.ARCHIVE_DEPTH:
            raise Unreadable(f"it is a zip inside {archives} others, which is past the limit")
        else:
            with unzipped(file) as folder:
                self._bar.total = (self._bar.total or 0) - file.size
                file.size = 0
                (top, *others) = folder.children.values() or [folder]
                root = top if top.is_folder and not others else folder
                yield from self._read_all(folder, Project(root.name, root.path), archives + 1)

    def _advance(self, done: int) -> None:
        """To this many bytes of the file in hand."""
        if done > self._done:
            self._bar.update(done - self._done)
            self._done = done

    def _guarded(self, file: File, found: Found) -> Found:
        try:
            yield from found
        except Unreadable as error:
            yield from self._unread(file, error).found

    def _unread(self, file: File, error: Unreadable) -> Reading:
        # A file that has been emptied holds nothing now. Of any other, that is not known.
        if str(error) != formats.EMPTY:
            self.unread.append(file.path)
        return Reading(file.path, "", iter([Skip(str(error))]))
