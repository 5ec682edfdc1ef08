"""Stores imported items together with the hashes that say where they came from, so that nothing comes in twice."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from ..backends.statements import imports as sql
from ..ids import new_id, ordering
from ..kinds import KINDS, MESSAGE, Kind, Record
from ..search.entries import entry
from .items import Items


class Arrival(NamedTuple):
    """An item that is new to the ledger."""

    item: Record
    origin: str
    alias: str | None = None
    parent_id: str | None = None


class Ledger(Items):
    def _known(self, kind: Kind, origins: Collection[str]) -> dict[str, str | None]:
        """For each origin that has been imported, its item's id, or None if that has been erased."""
        operation = sql.known(kind.name) if kind.name in KINDS else sql.KNOWN_SESSIONS
        rows = self._rows(operation, origin_keys=list(origins)) if origins else []
        return {row["origin"]: row["item_id"] for row in rows}

    def _admit(self, kind: Kind, arrivals: Sequence[Arrival]) -> bool:
        """All of them in one transaction. False, with none stored, if another writer has got in the way."""
        marks = {each.alias: each.item["id"] for each in reversed(arrivals) if each.alias}
        marks |= {each.origin: each.item["id"] for each in arrivals}
        ledger = {"origin_keys": [each.origin for each in arrivals], "marks": as_marks(marks)}
        items = [each.item for each in arrivals]
        if not kind.body:
            operation = sql.add(kind.name) if kind.name in KINDS else sql.ADD_SESSIONS
            rows = [item | {"ordering": ordering(item["id"])} for item in items]
            return self._run(operation, items=rows, **ledger) is not None
        params: Record = {"sessions": _sessions(items)} if kind is MESSAGE else {}
        entries = [entry(kind, item) for item in items]
        if kind.keyed:
            links = [
                {"source_id": each.parent_id, "derived_id": each.item["id"]} for each in arrivals if each.parent_id
            ]
            params = {"links": links, "ids": [link["source_id"] for link in links]}
            params["identity_keys"] = [each.row["identity_key"] for each in entries]
        return self._write(sql.add(kind.name), entries, **ledger, **params) is not None


def as_marks(item_ids: dict[str, str]) -> list[Record]:
    return [{"origin": origin, "item_id": item_ids[origin]} for origin in sorted(item_ids)]


def _sessions(messages: list[Record]) -> list[Record]:
    """A row for each session. Also gives each message its position, counted back from its session's last."""
    sessions: dict[str, Record] = {}
    for message in reversed(messages):
        name, at = message["session"], message["at"]
        if name not in sessions:
            fields = {"id": new_id(), "session": name, "agent": name.partition(":")[0]}
            sessions[name] = fields | {"count": 0, "started_at": at, "ended_at": at}
        session = sessions[name]
        message["position"] = -session["count"]
        session["count"] += 1
        session["started_at"], session["ended_at"] = min(session["started_at"], at), max(session["ended_at"], at)
    return list(sessions.values())
