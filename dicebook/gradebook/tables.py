"""Hold a table of text about students, such as a roster, and write tables as CSV.

A table is saved as it came, with the same encoding, delimiter and line ends. `id_key` and
`number_in` read its cells in spite of what a spreadsheet does to them. table_reading.py makes
tables from files.
"""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from dicebook.decoding import TextFile
from dicebook.errors import InputError
from dicebook.gradebook.names import folded
from dicebook.results.tables import defused
from dicebook.text import printable

_AS_EXCEL_SAVES_CSV = TextFile(codecs.BOM_UTF8 + b"\r\n", "utf-8-sig")


@dataclass
class StudentTable:
    """A table of text. Rows and columns count from 0, and rows may differ in length."""

    place: str
    """The file, for messages."""
    rows: list[list[str]]
    delimiter: str = ","
    heading_row: int = 0
    source: TextFile = _AS_EXCEL_SAVES_CSV
    """The CSV file that the table came from, whose encoding and line ends it keeps when saved."""

    @property
    def headings(self) -> list[str]:
        return [heading.strip() for heading in self.rows[self.heading_row]]

    @property
    def body(self) -> range:
        """The rows below the headings."""
        return range(self.heading_row + 1, len(self.rows))

    @property
    def filled_rows(self) -> list[int]:
        """The rows that are not blank."""
        return [row for row, cells in enumerate(self.rows) if any(map(str.strip, cells))]

    @property
    def width(self) -> int:
        return max(map(len, self.rows))

    def columns(self, *headings: str) -> list[int]:
        """Find each heading's column, in any case or spacing. A missing heading is passed over."""
        own = [folded(heading) for heading in self.headings]
        return [own.index(wanted) for wanted in map(folded, headings) if wanted in own]

    def column(self, *headings: str) -> int | None:
        """The column of the first of these headings that the table has."""
        columns = self.columns(*headings)
        return columns[0] if columns else None

    def cell(self, row: int, column: int | None) -> str:
        """A cell's text, trimmed. A cell that is not there is empty."""
        cells = self.rows[row]
        if column is None or column >= len(cells):
            return ""
        return cells[column].strip()

    def cells(self, row: int, columns: Iterable[int | None]) -> list[str]:
        return [self.cell(row, column) for column in columns]

    def put(self, row: int, column: int, text: str) -> None:
        """Set a cell, lengthening its row if need be."""
        cells = self.rows[row]
        while len(cells) <= column:
            cells.append("")
        cells[column] = text

    def error(self, row: int, cause: str, fix: str, code: str = "table-row") -> InputError:
        return InputError(f"{self.place}, row {row + 1}", cause, fix, code)

    def as_saved(self, rows: Iterable[Sequence[str]]) -> bytes:
        """Write rows as CSV, with this table's encoding, delimiter and line ends."""
        first_line_end = re.search(r"\r\n|\n|\r", self.source.text)
        line_end = first_line_end[0] if first_line_end else "\n"
        lines = []
        for row in rows:
            # The writer quotes a cell that holds \r or \n only if its line end has that character.
            # So each row is written with the default, \r\n, which is then replaced.
            line = io.StringIO()
            csv.writer(line, delimiter=self.delimiter).writerow(row)
            lines.append(line.getvalue().removesuffix("\r\n") + line_end)
        return self.source.encoded_alike("".join(lines))


def csv_bytes(rows: Iterable[Sequence[str]]) -> bytes:
    """Write a new CSV file that is safe to open in Excel: no cell of it can run as a formula."""
    text = io.StringIO()
    # Quotes keep a semicolon or a tab in some text from starting a cell of its own.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([defused(_printable_lines(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")  # the byte-order mark tells Excel that it is UTF-8


def _printable_lines(text: str) -> str:
    """Replace control characters, but keep the line breaks."""
    return "\n".join(map(printable, re.split(r"\r\n|\n", text)))


def id_key(text: str) -> str:
    """A key that is equal for an ID before and after a spreadsheet changed it: 0042, '42, 42.0."""
    text = " ".join(unicodedata.normalize("NFC", text).casefold().lstrip("'").split())
    number = re.fullmatch(r"0*(\d+)(\.0+)?", text)
    return number[1] if number else text


def number_in(text: str) -> float | None:
    """Read a cell as a number, with a decimal point or comma. Give None if it is not one."""
    try:
        number = float(text.replace(",", "."))
    except ValueError:
        return None
    return number if math.isfinite(number) else None
