"""The methods that a PDF and a web page share, so that the same code can write either."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from dicebook.results.tables import Table

TextStyle = Literal["title", "byline", "heading", "minor", "body", "note"]
"""A "minor" paragraph is a small heading, and a "note" is small print.

The style "heading" is only a look. To begin a section, call `Document.heading`.
"""


class Document(Protocol):
    """A document that is written from top to bottom: `Pages` for a PDF, or `WebPage`."""

    def heading(self, text: str) -> None:
        """Begin a section, in the style "heading". A PDF also gets a bookmark for it."""

    def text(self, text: str, style: TextStyle = "body") -> None:
        """Add a paragraph for each line of the text. Empty text adds nothing."""

    def bullets(self, items: Sequence[str]) -> None:
        """Add a list."""

    def table(self, table: Table, widths: Sequence[float]) -> None:
        """Add a table. `widths` are those of its columns on paper, relative to each other."""

    def together(self) -> AbstractContextManager[None]:
        """Keep all that is added within the `with` block on one sheet of paper."""
