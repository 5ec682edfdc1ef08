"""Erasing in bulk."""

import os
from collections.abc import Iterator, Sequence
from functools import partial

from .. import values
from ..backends.statements import erasure as sql
from ..backends.statements import items as item_sql
from ..backends.statements import transfer as transfer_sql
from ..batching import batches
from ..errors import InputError
from ..ids import new_id
from ..kinds import KINDS, Record
from ..rows import Rows
from ..values import Time
from .sessions import Sessions
from .sifting import Conditions, Findings, described


class Erasure(Sessions):
    def erase_where(
        self,
        *,
        containing: str | None = None,
        session: str | None = None,
        wing: str | None = None,
        source: str | os.PathLike[str] | None = None,
        before: Time | None = None,
        everything: bool = False,
        dry_run: bool = True,
    ) -> Rows[Record]:
        """Lists what meets all the conditions in this namespace, and erases it if `dry_run` is False.

        `containing` ignores letter case, and also looks at keys, metadata, earlier values, tasks and contexts.
        """
        conditions = _conditions(containing, session, wing, source, before)
        # Neither is taken for what it looks like: dry_run=None must not erase.
        if not isinstance(everything, bool) or not isinstance(dry_run, bool):
            raise InputError("everything and dry_run must each be True or False.")
        if everything == any(conditions):
            raise InputError(
                "Give either conditions (containing, session, wing, source, before),"
                " or everything=True to empty the namespace."
            )
        found = self._sift(conditions)
        derived = [described(item, "derived") for item in self._fetch_any(found.derived())]
        whole = {row["id"] for row in (*found.items, *derived)}
        partly = [row for row in (*found.versions.values(), *found.summaries) if row["id"] not in whole]
        if not dry_run:
            if everything:
                self._run(sql.EVERYTHING)
            else:
                self._erase_found(found, derived, conditions)
            self.scrub()
        return Rows([*found.items, *derived, *partly, *found.sessions, *found.emptied(), *found.contexts])

    def _sift(self, conditions: Conditions) -> Findings:
        self._outbox.drain(self._namespace)
        operation, parts = transfer_sql.everything(), list(transfer_sql.PARTS.values())
        if conditions.session is not None:
            operation, parts = sql.OF_SESSION, sql.SESSION_PARTS
        params = {"namespace": self._namespace, "session": conditions.session}
        return self._store.open().stream(operation, params, partial(Findings, conditions, parts))

    def _erase_found(self, found: Findings, derived: list[Record], conditions: Conditions) -> None:
        """Whatever leads to something else goes after it, so that an interrupted call can be repeated."""
        self._erase_batches(_ids(derived))
        for sessions in batches(found.emptied_as_read()):
            self._run(sql.EMPTIED_SESSIONS, sessions=sessions)
        self._erase_many(_ids(found.items))
        self._unquote(_ids(list(found.versions.values())))
        for numbers in batches(found.versions):
            self._run(sql.VERSIONS, numbers=numbers, ids=_ids([found.versions[number] for number in numbers]))
        for operation, rows in ((sql.SESSIONS, found.sessions), (sql.CONTEXTS, found.contexts)):
            for ids in batches(_ids(rows)):
                self._run(operation, ids=ids)
        self._erase_many([item["id"] for item in self._fetch_any(_ids(found.summaries)) if conditions.field_of(item)])

    def _unquote(self, ids: list[str]) -> None:
        """Writes anew, from what is there now, every summary that may quote one of these items."""
        for batch in batches(ids):
            _, quoting = self._detach(batch)
            self._run(sql.BLANK_ROLLUPS, periods=quoting, new_mark=new_id())
        if ids:
            self._refill_blanks()

    def _fetch_any(self, ids: list[str]) -> Iterator[Record]:
        names = sorted(KINDS)
        for batch in batches(ids):
            for name, rows in zip(names, self._answers(item_sql.fetch(*names), ids=batch), strict=True):
                yield from map(KINDS[name].item, rows)


def _conditions(containing: object, session: object, wing: object, source: object, before: object) -> Conditions:
    source = os.fspath(source) if isinstance(source, os.PathLike) else source
    return Conditions(
        None if containing is None else values.label("containing", containing),
        None if session is None else values.exact_name("session", session),
        None if wing is None else values.label("wing", wing),
        None if source is None else values.label("source", source),
        values.time("before", before),
    )


def _ids(rows: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(row["id"] for row in rows))
