"""Sum up a range such as A$2:A9, which gains a row each time that its formula is copied down.

Reading it afresh in every row would take quadratic time. Instead the store remembers what was
worked out for A$2:A8, and only the new row is added to that. The key that it is remembered under
has the range's first cell but not its last, so all the copies of the formula find the same entry.

The store holds every value calculated so far. It gives the new rows in `pieces`: arrays of shape
(rows, recalculations). Text and errors are "boxed" in them, as special NaNs.

A spreadsheet function is given a range as an `Area`, the base class here, and calls its methods:
SUM calls `fold` and `errors`, and COUNTIF may call `measured`. An Area works those out from its
`grid` of all the values. This one overrides them to use what is remembered.
"""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from dicebook.cells import LAST_ROW, CellRange
from dicebook.evaluator.arrays.areas import Area, Measure
from dicebook.evaluator.arrays.boxing import ZERO, Array, boxed, is_error
from dicebook.evaluator.arrays.store import Store

_ROWS_AT_ONCE = 16  # `rows_short_of` passes over rows in groups of this many
_BELOW_ALL = np.array([-np.inf])  # the highest value of no rows


class GrowingRange(Area):
    """A range of one column, read by a formula of one cell.

    The formula has `times` recalculations. `lanes` lists those that are being calculated, or is
    None for all. `spread` cuts an array with a value for each recalculation down to those listed.
    A "measure" says what each cell adds to a result: for COUNT, 1 if it is a number.
    """

    def __init__(
        self,
        cells: CellRange,
        store: Store,
        times: int,
        lanes: Array | None,
        spread: Callable[[Array], Array],
    ) -> None:
        self.height = cells.height
        self.width = cells.width
        self._range = cells
        self._store = store
        self._times = times
        self._lanes = lanes
        self._spread = spread

    @cached_property
    def grid(self) -> Array:  # type: ignore[override]
        """The cells' own values, in an Area's shape: (rows, one column, lanes)."""
        return self.measured(boxed)[:, None]

    @property
    def omitted_blanks(self) -> int:
        """How many blank cells the grid leaves out. It covers this whole range."""
        return 0

    def fold(self, combine: np.ufunc, measure: Measure, start: float) -> Array:
        """Combine the measures of the cells, going on from the last result for this column.

        COUNT is `fold(np.add, is_number, 0)`: `start` is the result for no cells.
        """
        key = combine, measure, start, self._range.first
        # `result` covers the rows above `next_row`. It is no use if those go beyond this range.
        next_row, result = self._store.remembered.get(key, (None, None))
        if next_row is None or next_row > self._range.bottom + 1:
            next_row, result = self._range.top, np.full(1, start)
        for cells in self._store.pieces(self._range._replace(top=next_row)):
            new_rows = Area.of(cells[:, None])
            result = combine(result, new_rows.fold(combine, measure, start))
        self._store.remember(key, (self._range.bottom + 1, result), self._store.times, self._range)
        return self._spread(result)

    def errors(self) -> Array | None:
        """Each lane's first error, or None. A running count spares most rows the search."""
        error_counts = self.fold(np.add, is_error, 0.0)
        return super().errors() if error_counts.any() else None

    def measured(self, measure: Measure) -> Array:
        """The measure of each cell. They are kept in a table, so each is measured only once."""
        key = measure, self._times, self._range.first
        filled, table = self._store.remembered.get(key, (0, None))  # `filled` counts rows
        if table is None or len(table) < self.height:
            filled, table = 0, self._new_table(measure, is_outgrown=table is not None)
        for cells in self._store.pieces(self._range._replace(top=self._range.top + filled)):
            table[filled : filled + len(cells)] = measure(cells)
            filled += len(cells)
        self._store.remember(key, (filled, table), table.size, self._range)
        measures: Array = table[: self.height]
        return measures if self._lanes is None else measures.take(self._lanes, axis=1)

    def _new_table(self, measure: Measure, *, is_outgrown: bool) -> Array:
        """An empty table with a row for each cell down to the column's last filled one.

        A range can grow on into blank cells. Its table is then doubled, so that this is rare.
        """
        sheet, top, column, bottom, _ = self._range
        layout = self._store.layout
        last_row = 2 * bottom if is_outgrown else bottom
        if strips_below := layout.in_column(sheet, column, top, LAST_ROW):
            last_row = max(last_row, layout.strips[strips_below[-1]].bottom)
        rows = last_row - top + 1
        self._store.reserve(rows * self._times)
        dtype = measure(ZERO).dtype  # any value shows what type this measure gives
        return np.empty((rows, self._times), dtype)

    def rows_short_of(self, measure: Measure, least: Array) -> int:
        """How many rows at the top are sure to be below `least`, in every recalculation.

        Say that B has the times at which customers leave a queue, and A those at which they come.
        COUNTIF(B$1:B9,">"&A10) counts those who are still there, and can pass over the rows of
        those who left long ago.

        The count goes on from that of the row above, unless `least` has fallen to one of the values
        passed. 0 is always safe, and is the answer if only some recalculations are being made.
        """
        if self._lanes is not None:
            return 0
        key = "short of", measure, self._times, self._range.first
        # How many rows have been passed over, and their highest value in each recalculation.
        passed, highest = self._store.remembered.get(key, (0, _BELOW_ALL))
        if passed > self.height or (highest >= least).any():
            passed, highest = 0, _BELOW_ALL
        measures = self.measured(measure)
        while passed + _ROWS_AT_ONCE < self.height:
            next_rows = measures[passed : passed + _ROWS_AT_ONCE]
            highest_with_next = np.fmax(highest, np.fmax.reduce(next_rows))  # fmax ignores NaN
            if (highest_with_next >= least).any():
                break
            passed += _ROWS_AT_ONCE
            highest = highest_with_next
        self._store.remember(key, (passed, highest), self._times, self._range)
        return int(passed)
