"""Runs a translated operation on a connection, and converts what goes in and comes out."""

import json
import sqlite3
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from typing import Any

from ... import clock
from ...kinds import Record
from ...values import as_utc, parse_time
from ..base import Answers, Params
from ..fields import type_of
from .dialect import Script


def run_script(connection: sqlite3.Connection, script: Script, params: Params) -> Answers | None:
    bound = _bind(script, params)
    if not script.changes and len(script.answers) == 1:
        return [read_rows(connection, script.answers[0], _with_clock(script, bound))]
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
    answers = [read_rows(connection, sql, bound) for sql in script.answers]
    connection.execute("COMMIT")
    return answers


def _bind_row(script: Script, row: Params) -> Record:
    bound = dict(row)
    for name in script.times:
        if (time := bound.get(name)) is not None:
            bound[name] = time_text(time)
    return bound


def _bind(script: Script, params: Params) -> Record:
    bound = _bind_row(script, params)
    for name in script.lists:
        if bound[name] is not None:
            bound[name] = json.dumps(bound[name], ensure_ascii=False)
    return bound


def _with_clock(script: Script, bound: Record) -> Record:
    if script.reads_clock:
        bound["now"] = time_text(clock.now())
    return bound


def read_rows(connection: sqlite3.Connection, sql: str, bound: Params) -> list[Record]:
    cursor = connection.execute(sql, bound)
    found = cursor.fetchall()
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
