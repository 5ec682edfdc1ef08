"""Runs a translated operation on a connection, and converts what goes in and comes out."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, lru_cache
from typing import Any

from ... import clock
from ...kinds import Record
from ...values import as_utc, parse_time
from ..base import Answers, Params
from ..fields import type_of
from ..operation import Guard, IfChanged, IfUnchanged
from .dialect import Script

_as_json = json.JSONEncoder(ensure_ascii=False).encode


def run_script(connection: sqlite3.Connection, script: Script, params: Params) -> Answers | None:
    bound = _with_times(dict(params), script.times)
    for name in script.lists:
        if bound[name] is not None:
            bound[name] = _as_json(bound[name])
    if not script.changes and len(script.answers) == 1:
        [answer] = script.answers
        if script.reads_clock:
            bound["now"] = _now()
        return [read_rows(connection, answer.sql, answer.arguments(bound))]
    # Before the lock is taken, so that other writers need not wait for this.
    row_sets = {
        name: [_with_times({**bound, **row}, times) for row in params[name]] for name, times in script.row_sets.items()
    }
    connection.execute("BEGIN IMMEDIATE" if script.changes else "BEGIN")
    if script.reads_clock:
        # Read once the lock is held, so that waiting for it does not shorten a lease.
        bound["now"] = _now()
    if not _make_changes(connection, script, bound, row_sets):
        return None
    answers = [read_rows(connection, answer.sql, answer.arguments(bound)) for answer in script.answers]
    connection.execute("COMMIT")
    return answers


def _make_changes(
    connection: sqlite3.Connection, script: Script, bound: Record, row_sets: dict[str, list[Record]]
) -> bool:
    """False if a guard has changed nothing."""
    skipped: type[str] | None = None
    for sql, arguments, _, row_set, role in script.changes:
        if role is skipped:
            continue
        if row_set:
            changed = connection.executemany(sql, map(arguments, row_sets[row_set])).rowcount
        else:
            changed = connection.execute(sql, arguments(bound)).rowcount
        if role is Guard and changed < 1:
            return False
        if role is not IfChanged and role is not IfUnchanged:
            skipped = IfUnchanged if changed > 0 else IfChanged
    return True


def _with_times(values: Record, names: Sequence[str]) -> Record:
    # An item's times are mostly one and the same.
    last, text = None, ""
    for name in names:
        if isinstance(time := values.get(name), datetime):
            if time is not last:
                last, text = time, time_text(time)
            values[name] = text
    return values


def _now() -> str:
    second, microsecond = divmod(clock.microseconds(), 1_000_000)
    return f"{_second_text(second)}{microsecond:06}"


@lru_cache(maxsize=1)
def _second_text(second: int) -> str:
    """Writing out a time costs a tenth of a whole recall."""
    return time_text(clock.EPOCH + timedelta(seconds=second))[:-6]


def read_rows(connection: sqlite3.Connection, sql: str, arguments: Params | Sequence[Any]) -> list[Record]:
    cursor = connection.execute(sql, arguments)
    return as_records(cursor, cursor.fetchall())


def as_records(cursor: sqlite3.Cursor, found: list[Any]) -> list[Record]:
    if not found:
        return []
    columns, times = _layout(cursor.description)
    rows = [dict(zip(columns, values, strict=True)) for values in found]
    for name in times:
        for row in rows:
            if row[name] is not None:
                row[name] = read_time(row[name])
    return rows


@cache
def _layout(description: tuple[tuple[Any, ...], ...]) -> tuple[list[str], list[str]]:
    columns = [column[0] for column in description]
    return columns, [name for name in columns if type_of(name) == "time"]


def time_text(time: datetime) -> str:
    return time.isoformat(" ", "microseconds")[:26]


def read_time(stored: Any) -> datetime | None:
    try:
        return datetime.fromisoformat(stored + "+00:00" if len(stored) == 26 else "")
    except (ValueError, TypeError):
        pass
    # SQLite lets plain SQL put anything in any column, and one odd row must not hide the others.
    with suppress(ValueError, OverflowError):
        return as_utc(parse_time(stored)) if isinstance(stored, str) else clock.EPOCH + timedelta(seconds=stored)
    return None


def dateadd(unit: str, amount: int, time: str) -> str:
    return time_text(datetime.fromisoformat(time) + timedelta(**{unit + "s": amount}))
