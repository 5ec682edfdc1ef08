"""What Jupyter shows: static HTML and SVG that take their colours from the notebook's theme."""

from typing import Any

from ..blocks import shortened
from ..rows import Rows
from .graph import graph_picture
from .markup import folded, view
from .overview import overview_html
from .palace import palace_html
from .table import MOST_ROWS, table
from .trace import trace_tree

__all__ = ["overview_html", "palace_html", "rows_abridged", "rows_html"]

_LONGEST_PLAIN = 1000


def rows_html(rows: Rows[Any]) -> str:
    about = rows.about
    if about.get("view") == "graph" and (picture := graph_picture(about["entity"], rows)):
        return view(picture, folded("As a table", table(rows)))
    if about.get("view") == "trace" and about.get("rollup"):
        return view(trace_tree(about["rollup"], about["rollups"], rows))
    return view(table(rows, about.get("query", ""), is_cut=bool(about.get("truncated"))))


def rows_abridged(rows: Rows[Any]) -> list[Any]:
    """For IPython's plain text, which a notebook saves beside the table."""

    def short(value: object) -> object:
        if isinstance(value, dict):
            return {name: short(each) for name, each in value.items()}
        return shortened(value, _LONGEST_PLAIN) if isinstance(value, str) else value

    return [*map(short, rows[:MOST_ROWS]), *([...] if len(rows) > MOST_ROWS else [])]
