"""Print lines, tables and bars, without any control characters that came from a user's file."""

import math
import sys
from collections.abc import Iterable

import rich.box
import rich.table
from rich.console import Console
from rich.text import Text

from dicebook.api.results import NOTATION
from dicebook.errors import Note
from dicebook.number_words import figure_text, value_text
from dicebook.results.tables import Table
from dicebook.text import printable

_BAR_WIDTH = 40
_WIDTH_WHEN_PIPED = 200


def say(lines: Iterable[str]) -> None:
    for line in lines:
        print("\n".join(map(printable, line.split("\n"))))


def say_indented(items: Iterable[object]) -> None:
    say(f"  {item}" for item in items)


def say_notation_notes(notes: list[str]) -> list[str]:
    """Print the notes on how dice such as 4d6kh3 were read, and return the other notes.

    Those on the dice go before any answer, and the caller prints the others after it.
    """
    on_notation = [note for note in notes if isinstance(note, Note) and note.code == NOTATION]
    if on_notation:
        say([*on_notation, ""])
    return [note for note in notes if note not in on_notation]


def print_table(table: Table) -> None:
    """Print a table, unless it has no rows."""
    if not table.rows:
        return
    drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    # Text() keeps Rich from taking [brackets] for markup.
    for column, heading in enumerate(table.headings):
        holds_bars = not heading
        is_left = column < table.text_columns or holds_bars
        drawn.add_column(Text(heading), justify="left" if is_left else "right", overflow="fold")
    for row in table.rows:
        drawn.add_row(*(Text(printable(text)) for text in row))
    Console(width=None if sys.stdout.isatty() else _WIDTH_WHEN_PIPED).print(drawn)
    print()


def cell_text(value: float | str | None, digits: int = 6) -> str:
    """Return a table's cell for a number, for text, or for nothing."""
    if value is None:
        return ""
    if isinstance(value, str):
        return value
    return value_text(value, digits) if math.isfinite(value) else figure_text(value)


def bar(share_of_tallest: float) -> str:
    return "#" * round(_BAR_WIDTH * share_of_tallest)
