"""The embedded backend: one SQLite file."""

import json
import math
import os
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from ... import clock
from ...errors import BackendUnavailable, ConfigError
from ...kinds import Record
from ...settings import IN_MEMORY, Settings
from ...values import as_utc, parse_time
from ..base import Answers, Backend, Params
from ..fields import type_of
from ..operation import Operation
from ..retry import with_retries
from . import faults
from .dialect import Script, translate
from .pool import Pool

T = TypeVar("T")

_OLDEST_SQLITE = (3, 35)
_PRAGMAS = {
    "wal": "PRAGMA journal_mode = WAL",
    "delete": "PRAGMA journal_mode = DELETE",
    "full": "PRAGMA synchronous = FULL",
    "normal": "PRAGMA synchronous = NORMAL",
}


class SQLiteBackend(Backend):
    dialect = "sqlite"
    sets_itself_up = True

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
            raise ConfigError(f"sql-memory needs SQLite 3.35 or later; this Python has {sqlite3.sqlite_version}.")
        self.where = f"The SQLite file {settings.path}"
        self._busy_wait = min(2.0, settings.timeout / 10)
        self._pool = Pool(partial(_connect, settings, self._busy_wait), settings.path == IN_MEMORY)

    def _attempt(self, operation: Operation, params: Params, receipt: str | None, seconds: float) -> Answers | None:
        # The outcome of a commit is never in doubt here, so the receipt is not needed.
        return self._use(_run, translate(operation), params)

    def accept(self) -> None:
        self._patiently(_rows, _PRAGMAS[self.settings.journal_mode], {})

    def apply_migration(self, version: int, script: str) -> bool:
        return self._patiently(_migrate, version, script)

    def integrity_problems(self) -> list[str]:
        rows = self._patiently(_rows, "PRAGMA integrity_check", {})
        return [row["integrity_check"] for row in rows if row["integrity_check"] != "ok"]

    def close(self) -> None:
        self._pool.close()

    def _patiently(self, work: Callable[..., T], *args: Any) -> T:
        return with_retries(lambda _: self._use(work, *args), self.settings.timeout, self.where)

    def _use(self, work: Callable[..., T], *args: Any) -> T:
        try:
            return self._pool.call(work, *args)
        except sqlite3.Error as error:
            raise faults.translate(error, self.where) from error


def _connect(settings: Settings, busy_wait: float) -> sqlite3.Connection:
    path = str(settings.path)
    if path != IN_MEMORY:
        _create_privately(Path(path))
    connection = sqlite3.connect(
        path, timeout=busy_wait, isolation_level=None, check_same_thread=False, cached_statements=256
    )
    try:
        connection.create_function("dateadd", 3, _dateadd, deterministic=True)
        connection.create_function("power", 2, pow, deterministic=True)
        connection.create_function("ln", 1, math.log, deterministic=True)
        connection.execute(_PRAGMAS[settings.synchronous])
        connection.execute("PRAGMA secure_delete = ON")
        connection.execute("PRAGMA temp_store = MEMORY")
    except BaseException:
        connection.close()
        raise
    return connection


def _create_privately(path: Path) -> None:
    """Makes the file readable by its owner only. SQLite gives its journal the same rights."""
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing any descriptor of a file drops this process's locks on it, so the name comes last.
            draft = path.with_name(f".{path.name}.{os.urandom(4).hex()}")
            draft.touch(mode=0o600)
            with suppress(OSError):
                os.link(draft, path)
            draft.unlink()
    except OSError as error:
        raise BackendUnavailable(f"The SQLite file {path} cannot be created: {error.strerror}.") from error


def _run(connection: sqlite3.Connection, script: Script, params: Params) -> Answers | None:
    bound = _bind(script, params)
    if not script.changes and len(script.answers) == 1:
        return [_rows(connection, script.answers[0], _with_clock(script, bound))]
    row_sets = {
        name: [_bind_row(script, row) for row in params[name]]
        for name in {statement.row_set for statement in script.changes}
        if name
    }
    connection.execute("BEGIN IMMEDIATE" if script.changes else "BEGIN")
    # Read once the lock is held, so that waiting for it does not shorten a lease.
    _with_clock(script, bound)
    for sql, row_set, is_guard in script.changes:
        if row_set:
            cursor = connection.executemany(sql, [bound | row for row in row_sets[row_set]])
        else:
            cursor = connection.execute(sql, bound)
        if is_guard and cursor.rowcount < 1:
            return None
    answers = [_rows(connection, sql, bound) for sql in script.answers]
    connection.execute("COMMIT")
    return answers


def _bind_row(script: Script, row: Params) -> Record:
    bound = dict(row)
    for name in script.times:
        if (time := bound.get(name)) is not None:
            bound[name] = _time_text(time)
    return bound


def _bind(script: Script, params: Params) -> Record:
    bound = _bind_row(script, params)
    for name in script.lists:
        if bound[name] is not None:
            bound[name] = json.dumps(bound[name], ensure_ascii=False)
    return bound


def _with_clock(script: Script, bound: Record) -> Record:
    if script.reads_clock:
        bound["now"] = _time_text(clock.now())
    return bound


def _rows(connection: sqlite3.Connection, sql: str, bound: Params) -> list[Record]:
    cursor = connection.execute(sql, bound)
    found = cursor.fetchall()
    if not found:
        return []
    columns, times = _layout(cursor.description)
    rows = [dict(zip(columns, values, strict=True)) for values in found]
    for name in times:
        for row in rows:
            if row[name] is not None:
                row[name] = _read_time(row[name])
    return rows


@cache
def _layout(description: tuple[tuple[Any, ...], ...]) -> tuple[list[str], list[str]]:
    columns = [column[0] for column in description]
    return columns, [name for name in columns if type_of(name) == "time"]


def _time_text(time: datetime) -> str:
    return time.isoformat(" ", "microseconds")[:26]


def _read_time(stored: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(stored + "+00:00" if len(stored) == 26 else "")
    except (ValueError, TypeError):
        pass
    # SQLite lets plain SQL put anything in any column, and one odd row must not hide the others.
    with suppress(ValueError, OverflowError):
        return as_utc(parse_time(stored)) if isinstance(stored, str) else clock.EPOCH + timedelta(seconds=stored)
    return None


def _dateadd(unit: str, amount: int, time: str) -> str:
    return _time_text(datetime.fromisoformat(time) + timedelta(**{unit + "s": amount}))


def _migrate(connection: sqlite3.Connection, version: int, script: str) -> bool:
    connection.execute("BEGIN IMMEDIATE")
    has_versions = connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'SchemaVersions'").fetchall()
    if has_versions and connection.execute("SELECT 1 FROM SchemaVersions WHERE version = ?", (version,)).fetchall():
        return False
    # Statement by statement, since executescript would first commit, and so let go of the lock.
    statement = ""
    for line in script.partition("BEGIN IMMEDIATE;")[2].splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            connection.execute(statement)
            statement = ""
    return True
