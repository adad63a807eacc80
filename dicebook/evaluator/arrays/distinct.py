"""Find the distinct rows in some columns of values, so that work is done once for each.

The columns [4, 2, 4] and ["a", "b", "a"] have three rows, but only two distinct ones: (4, "a") and
(2, "b"). If those get the numbers 0 and 1, `DistinctRows.number` gives [0, 1, 0].

Every value is a float64, and text, TRUE and errors are "boxed" as NaNs with telling bits. No NaN
equals another, so values are compared by their bits.
"""

from collections.abc import Sequence

import numpy as np

from dicebook.evaluator.arrays.boxing import Array, bits, boxed

_FEW_ROWS = 64  # up to here, looking each row up is quicker than starting NumPy


class DistinctRows:
    """Gives each distinct row a number, which it keeps from one call to the next."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[int, ...], int] = {}
        """The number of each row met so far, by the bits of its values."""

    @property
    def columns(self) -> Array:
        """The values of the rows met so far, in shape (columns, rows)."""
        return np.array(list(self.numbers), np.int64).T.view(np.float64)

    def number(self, columns: Sequence[Array]) -> Array:
        """The number of each row. The columns are flat, and of one length."""
        if len(columns[0]) <= _FEW_ROWS:
            return self._look_up(columns)
        distinct, places = _unique_rows(columns)
        return self._look_up(distinct).take(places)

    def _look_up(self, columns: Sequence[Array]) -> Array:
        rows = zip(*[bits(column).tolist() for column in columns], strict=True)
        return np.array([self.numbers.setdefault(row, len(self.numbers)) for row in rows], np.intp)


def places_by_row(columns: Sequence[Array]) -> list[Array]:
    """For each distinct row, the indices where it comes: [0, 2] and [1], in the example above."""
    if not len(columns[0]):
        return []
    numbers = DistinctRows().number(columns)
    order = numbers.argsort(kind="stable")
    starts_of_groups = np.flatnonzero(np.diff(numbers[order])) + 1
    return np.split(order, starts_of_groups)


def _unique_rows(columns: Sequence[Array]) -> tuple[list[Array], Array]:
    """The distinct rows, as columns, and the place of every row among them."""
    values, places = _unique(columns[0])
    distinct = [values]
    for column in columns[1:]:
        # Pair each row so far with its value in this column, as one integer. If the column has 10
        # distinct values, row 3 with value 7 is 37. The distinct pairs are the new rows.
        values, places_in_column = _unique(column)
        pairs = places.astype(np.int64) * len(values) + places_in_column
        found, places = np.unique(pairs, return_inverse=True)
        row_of_pair, value_of_pair = np.divmod(found, len(values))
        distinct = [*(earlier[row_of_pair] for earlier in distinct), values[value_of_pair]]
    return distinct, places


def _unique(column: Array) -> tuple[Array, Array]:
    """The distinct values of a column, and the place of every value among them."""
    column = boxed(column)
    # Anything but a number, such as text, is held as a NaN. The maximum then fails this test.
    are_small_numbers = column.max() < len(column) and not np.signbit(column).any()
    if are_small_numbers:
        whole = column.astype(np.intp)
        if (whole == column).all():
            # Small whole numbers, such as the rounds in a log, can be counted and need no sorting.
            is_present = np.bincount(whole) > 0
            place_of_number = is_present.cumsum() - 1
            return np.flatnonzero(is_present).astype(float), place_of_number.take(whole)
    patterns, places = np.unique(bits(column), return_inverse=True)
    return patterns.view(np.float64), places
