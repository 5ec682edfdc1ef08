"""Reads an operation's answers row by row, in one transaction."""

import sqlite3
from collections.abc import Callable
from typing import TypeVar

from ..base import Params, Stream
from .dialect import Script
from .running import as_records

T = TypeVar("T")


def stream(connection: sqlite3.Connection, script: Script, params: Params, receive: Callable[[Stream], T]) -> T:
    cursor = connection.cursor()

    def rows() -> Stream:
        for number, answer in enumerate(script.answers):
            cursor.execute(answer.sql, answer.arguments(params))
            for values in cursor:
                yield number, as_records(cursor, [values])[0]

    connection.execute("BEGIN")
    try:
        return receive(rows())
    finally:
        cursor.close()
