"""Feeds an import from files or from a backend, and decides when it has failed."""

from pathlib import Path

from ...backends.base import Backend
from ...errors import InputError
from ...progress import progress_bar
from .. import older_layouts
from ..files import DiskFile
from ..records import Found, Skip, Unreadable
from ..walking import Reading, Walk
from .intake import Intake


def from_files(path: Path, intake: Intake, own_database: str | None, progress: bool | None) -> None:
    root, tally = DiskFile(path), intake.tally
    formats = set()
    with progress_bar("Importing", None, "B", progress) as bar:
        walk = Walk(bar, own_database)
        for reading in walk.readings(root):
            formats.add(reading.format)
            intake.take(reading)
        intake.flush()
    if root.is_folder or formats & {"document", ""}:
        intake.refresher.retire_gone(root.path, walk.unread)
    if not formats:
        tally.skip(root.path, Skip("it holds no files"))
    has_failed = root.path in walk.unread or not (root.is_folder or any(formats))
    if has_failed and not tally.records and not tally.counts["retired"]:
        (where, reason), *others = tally.report()["skipped"]
        inside = "" if where == root.path else f"no file in it has a known format. {where}: "
        more = f" (and {len(others)} more)" if others else ""
        raise InputError(f"{root.path} cannot be imported: {inside}{reason}{more}.")


def from_backend(backend: Backend, intake: Intake, progress: bool | None) -> None:
    try:
        found = older_layouts.read(backend)
    except Unreadable as error:
        raise InputError(f"{backend.where} cannot be imported: {error}.") from None
    with progress_bar("Importing", None, " rows", progress) as bar:

        def counted() -> Found:
            for record in found:
                bar.update()
                yield record

        intake.take(Reading(backend.where, "older layout", counted(), keeps_sources=True))
        intake.flush()
