"""Find the cells that show their number as a percentage."""

import io
import re
import warnings

from openpyxl import load_workbook

from dicebook.cells import Cell

# In a number format, as in 0"%" or 0\%, this is only printed, and does not multiply by 100.
_PLAIN_TEXT = re.compile(r'"[^"]*"|\\.')


def shown_as_percentages(data: bytes, sheet: str) -> set[Cell]:
    """The cells of a sheet in which 0.85 shows as 85%. `read_book` leaves the styles unread."""
    with warnings.catch_warnings(action="ignore"):
        page = load_workbook(io.BytesIO(data), read_only=True)[sheet]
        page.reset_dimensions()  # the size that the file states may be wrong
        return {
            Cell(sheet, cell.row, cell.column)
            for row in page.iter_rows()
            for cell in row
            if cell.value is not None and "%" in _PLAIN_TEXT.sub("", cell.number_format)
        }
