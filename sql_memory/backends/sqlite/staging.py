"""A scratch database that holds records on their way, so that any number can be sorted and looked up."""

import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...errors import SQLMemoryError

_OURS = "FROM records WHERE namespace = ? AND part = ?"


class Staged(NamedTuple):
    namespace: str
    part: str
    id: str | None
    place: str
    """Records of one part come back in this order, and else in the order they were added."""
    line: str


class Staging:
    """SQLite makes the file for its owner only, and removes it however the process ends."""

    def __init__(self, records: Iterable[Staged]) -> None:
        self._connection = sqlite3.connect("", isolation_level=None, check_same_thread=False)
        self._connection.executescript(
            "PRAGMA journal_mode = OFF; BEGIN;"
            " CREATE TABLE records (namespace TEXT, part TEXT, id TEXT, place TEXT, line TEXT);"
        )
        try:
            self._connection.executemany("INSERT INTO records VALUES (?, ?, ?, ?, ?)", records)
            self._connection.execute("CREATE INDEX by_place ON records (namespace, part, place)")
            self._connection.execute("CREATE INDEX by_id ON records (id)")
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.Error) and "full" in str(error):
                raise SQLMemoryError("The temporary folder is full. Make room, or set TMPDIR to another.") from error
            raise

    def counts(self) -> dict[tuple[str, str], int]:
        """By namespace and part."""
        found = self._connection.execute("SELECT namespace, part, COUNT(*) FROM records GROUP BY 1, 2")
        return {(namespace, part): count for namespace, part, count in found}

    def lines(self, namespace: str, part: str) -> Iterator[str]:
        found = self._connection.execute(f"SELECT line {_OURS} ORDER BY place, rowid", (namespace, part))
        return (line for (line,) in found)

    def lines_under(self, namespace: str, part: str, prefix: str) -> list[str]:
        """Those whose place begins with the prefix, and goes on in ASCII."""
        sql = f"SELECT line {_OURS} AND place >= ? AND place < ? ORDER BY place, rowid"
        return [line for (line,) in self._connection.execute(sql, (namespace, part, prefix, prefix + "\x7f"))]

    def ids(self) -> Iterator[tuple[str, str]]:
        """Each id in order, with its part."""
        return self._connection.execute("SELECT id, part FROM records WHERE id IS NOT NULL ORDER BY id")

    def has(self, item_id: str) -> bool:
        return bool(self._connection.execute("SELECT 1 FROM records WHERE id = ?", (item_id,)).fetchall())

    def close(self) -> None:
        self._connection.close()
