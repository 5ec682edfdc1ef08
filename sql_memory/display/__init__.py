"""What Jupyter shows."""

from html import escape
from typing import Any

from ..rows import Rows

_SHOWN_ROWS = 50
_SHOWN_CHARACTERS = 300


def rows_html(listed: Rows[Any]) -> str:
    def cell(value: object) -> str:
        shown = "" if value is None else str(value)
        return escape(shown if len(shown) <= _SHOWN_CHARACTERS else shown[:_SHOWN_CHARACTERS] + "…")

    rows: list[Any] = listed[:_SHOWN_ROWS]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    head = "".join(f"<th>{cell(column)}</th>" for column in columns)
    body = "".join(
        "<tr>" + "".join(f"<td>{cell(row.get(column))}</td>" for column in columns) + "</tr>" for row in rows
    )
    count = f"{len(rows)} of {len(listed)}" if len(rows) < len(listed) else len(listed)
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{count} rows</p>"


def overview_html(mem: object) -> str:
    return escape(repr(mem))


def palace_html(wings: dict[str, dict[str, int]], tunnels: Rows[Any]) -> str:
    return rows_html(Rows({"wing": wing, **rooms} for wing, rooms in wings.items())) + rows_html(tunnels)
