"""Reads an operation's answers row by row, in one transaction."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from ..base import Params, Stream
from ..fields import type_of
from .dialect import Script
from .running import read_time

T = TypeVar("T")


def stream(connection: sqlite3.Connection, script: Script, params: Params, receive: Callable[[Stream], T]) -> T:
    cursor = connection.cursor()

    def rows() -> Stream:
        for number, answer in enumerate(script.answers):
            columns = [column[0] for column in cursor.execute(answer.sql, answer.arguments(params)).description]
            times = [column for column in columns if type_of(column) == "time"]
            for values in cursor:
                row = dict(zip(columns, values, strict=True))
                for column in times:
                    if row[column] is not None:
                        row[column] = read_time(row[column])
                yield number, row

    connection.execute("BEGIN")
    try:
        return receive(rows())
    finally:
        cursor.close()
