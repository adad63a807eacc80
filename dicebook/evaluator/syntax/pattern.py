"""Spell a formula as it would be if it were copied to another cell.

=A2+$B$1 in C3 reads the cell two to its left and one up, so in D7 it is =B6+$B$1. The formula
becomes a template with a *gap* for each relative column and row. Two rounds of `str.format` fill
the gaps, first the columns and then the rows:

    the template    ={0}{{0}}+$B$1
    in column D     =B{0}+$B$1
    in D7           =B6+$B$1
"""

from collections.abc import Iterator
from itertools import repeat

from dicebook.cells import LAST_COLUMN, LAST_ROW, column_letters, column_number
from dicebook.evaluator.syntax.tokens import corners, tokenize


class Pattern:
    """The text of the formula in one cell, with gaps for its relative rows and columns."""

    def __init__(self, formula: str, row: int, column: int) -> None:
        # By distance from the formula's own cell, the gap's number: {-1: 0} if gap 0 is one row up.
        self._row_gaps: dict[int, int] = {}
        self._column_gaps: dict[int, int] = {}
        self._template = "".join(
            self._with_gaps(text, row, column) if kind == "range" else _escaped(text)
            for kind, text in tokenize(formula)
        )
        self._templates_by_column: dict[int, str] = {}

    @property
    def key(self) -> tuple[str, tuple[int, ...], tuple[int, ...]]:
        """A key that is equal for a formula and its copies, and for no other formula."""
        return self._template, tuple(self._row_gaps), tuple(self._column_gaps)

    def at(self, row: int, column: int) -> str:
        """The formula in another cell. References wrap around the edge of the sheet."""
        rows = [_wrapped(row + distance, LAST_ROW) for distance in self._row_gaps]
        return self._in_column(column).format(*rows)

    def below(self, row: int, column: int) -> Iterator[str]:
        """The formula in each cell below one, for as long as its references stay on the sheet."""
        template = self._in_column(column)
        if not self._row_gaps:
            return repeat(template.format())
        rows = [map(str, range(row + 1 + distance, LAST_ROW + 1)) for distance in self._row_gaps]
        return map(template.format, *rows)

    def _in_column(self, column: int) -> str:
        """The template with its columns filled in."""
        if column not in self._templates_by_column:
            columns = [_wrapped(column + distance, LAST_COLUMN) for distance in self._column_gaps]
            self._templates_by_column[column] = self._template.format(*map(column_letters, columns))
        return self._templates_by_column[column]

    def _with_gaps(self, reference: str, row: int, column: int) -> str:
        """Put gaps in a reference such as A2:$B$9. A "mark" is the $ that fixes a part, or ""."""
        ends = []
        for column_mark, letters, row_mark, digits in corners(reference):
            if letters and not column_mark:
                distance = column_number(letters) - column
                gap = self._column_gaps.setdefault(distance, len(self._column_gaps))
                letters = "{" + str(gap) + "}"
            if digits and not row_mark:
                gap = self._row_gaps.setdefault(int(digits) - row, len(self._row_gaps))
                digits = "{{" + str(gap) + "}}"
            ends.append(column_mark + letters + row_mark + digits)
        return ":".join(ends)


def _wrapped(number: int, last: int) -> int:
    """Bring a row or column back on to the sheet: 0 is the last, and one past the last is 1."""
    return (number - 1) % last + 1


def _escaped(text: str) -> str:
    """Protect braces from both rounds of `str.format`."""
    return text.replace("{", "{{{{").replace("}", "}}}}")
