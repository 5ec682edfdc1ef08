"""Tables for a terminal. Stored text goes in as `Text`, so rich never reads it as markup."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from ..blocks import shortened
from ..display.columns import Row, is_item, says_something, value_of, worth_showing
from ..display.marks import Marker
from ..display.text import harmless, shown
from ..kinds import FACT

_LONGEST_CELL = 300
_ROOMY = 160
_ID_WIDTH = 36
# These go under an item's text where the terminal has no room for more columns.
_DETAILS = ("about", "category", "domain", "key", "session", "agent", "task_type", "outcome", "source", "tags", "place")
_SHORT = ("id", "score", "kind", "status", "at", "due_at", "valid_from", "valid_to", "period_start")


def print_table(rows: Sequence[Row], columns: Sequence[str], query: str) -> None:
    console, marker = Console(), Marker(query)
    names = worth_showing(rows, columns)
    is_narrow = console.width < _ROOMY and "id" in names and all(map(is_item, rows))
    tucked = [name for name in names if name in (*_DETAILS, "id")] if is_narrow else []
    if is_narrow and "text" not in names:
        names = ["text", *(name for name in names if name not in FACT.body)]
    names = [name for name in names if name not in tucked]

    def cell(row: Row, name: str) -> Text:
        text = harmless(shortened(" ".join(shown(value_of(row, name))[: 4 * _LONGEST_CELL].split()), _LONGEST_CELL))
        pieces = marker.pieces(text) if name in ("text", "about") else [(text, False)]
        marked = Text.assemble(*((piece, "bold underline" if matches else "") for piece, matches in pieces))
        if name in tucked or name == "id":
            marked.stylize("dim")
        return marked

    def with_details(row: Row) -> Text:
        details = [cell(row, name) for name in tucked if name != "id" and says_something(row, name)]
        lines = [cell(row, "text"), Text(" · ", "dim").join(details), cell(row, "id")]
        return Text("\n").join(filter(None, lines))

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True, leading=is_narrow)
    for name in names:
        width = _ID_WIDTH if is_narrow and name == "text" else None
        table.add_column(Text(harmless(name)), overflow="fold", no_wrap=name in _SHORT, min_width=width)
    for row in rows:
        table.add_row(*(with_details(row) if is_narrow and name == "text" else cell(row, name) for name in names))
    console.print(table, crop=False)


def print_fields(fields: Mapping[str, object]) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for name, value in fields.items():
        table.add_row(Text(harmless(name)), Text(harmless(shown(value))))
    Console().print(table)


def print_check(state: str, colour: str, check: str, detail: str, advice: str) -> None:
    table = Table.grid(padding=(0, 2))
    table.add_column(width=7, style=colour)
    table.add_column(width=10, style="bold")
    table.add_column(overflow="fold")
    table.add_row(state, check, Text(harmless(detail)))
    if advice:
        table.add_row("", "", Text(harmless(advice), "cyan"))
    Console().print(table)
