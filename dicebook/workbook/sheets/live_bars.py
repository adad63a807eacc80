"""Write the formulas that choose a histogram's bars, for when an input has been changed.

dicebook cannot know what the results will then be. So the formulas look at the results of this roll
and, if the Odds sheet lists them, at every score that can come up. A few different values get a bar
each. Otherwise the bars are ranges of one round width, which also span the chart as it was built.

One row, the *scale*, settles that. Below it is a row for each bar. For the values -10, 40 and 140:

    Lowest  Highest  Least width  Width  A bar for each?  One value to a bar?
    -10     140      15           20     TRUE             TRUE

    Next value  From  Exactly that  Label  This roll  Exact
    -10         -10   13            -10    12%        10%
    40          40    51            40     50%        55%

"Next value" lists the different values, and "From" is where a bar starts. "Exactly that" counts the
values equal to that start. If those are all the values, a label is "40" rather than "40 to <60".

"A few" is at most FEW_OUTCOMES. A `Bin` is a bar of the chart as built, and its `first` is the
first value that its label names. OPEN_END is a huge number that stands for infinity.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.results.bins import FEW_OUTCOMES, NUDGE, OPEN_END, Bin
from dicebook.workbook.formulas.building_blocks import BLANK, literal, unless_blank
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import Sheet

ROWS_ABOVE = 2
"""The rows that the scale takes, with its own headings, above the headings of the bars."""
_SCALE = ("Lowest", "Highest", "Least width", "Width", "A bar for each?", "One value to a bar?")
_HEADINGS = ("Next value", "From", "Exactly that", "Label", "This roll", "Exact")
_NEXT, _FROM, _EXACTLY, _LABEL, _ROLLED, _EXACT = range(len(_HEADINGS))
_ANY_NUMBER = f'">="&{-OPEN_END:.0E}'  # as a criterion, every number meets this and no text does
_NUDGE = f"{NUDGE:.7f}"  # so that a rounding error cannot move a value into another bar
_LABEL_PLACES = 4
_NEVER = "0.0000001"  # a score with less chance than this gets no bar of its own
_MAY_BE_MISSING = "0.0005"  # the chance of all such scores together


class PossibleScores(NamedTuple):
    """The scores that a turn can end with, for the inputs as they stand."""

    scores: CellRange
    """A cell for each way that a roll can land: blank if the turn goes on, or it cannot come up."""
    chances: CellRange
    are_complete: str
    """The address of a cell that tests that the chances add up to 100%."""


def copy_possible_scores(
    sheet: Sheet, column: int, scores: CellRange, chances: CellRange
) -> PossibleScores:
    """Copy a turn's scores from the Odds sheet to a column, without those that cannot come up."""
    sheet.put(1, column, "Can come up", "heading")
    rows = range(2, 2 + scores.height)
    for row, score, chance in zip(rows, scores.cells(), chances.cells(), strict=True):
        if_possible = f"IF({chance.reference}>{_NEVER},{score.reference},{BLANK})"
        sheet.put(row, column, Formula(f"IFERROR({if_possible},{BLANK})"), "cell")
    copied = sheet.column_range(column, rows)
    total = f"SUMIF({copied.absolute},{_ANY_NUMBER},{chances})"
    adds_up = Formula(f"IFERROR(ABS({total}-1)<{_MAY_BE_MISSING},FALSE)")
    are_complete = sheet.put(rows.stop, column, adds_up, "figure")
    return PossibleScores(copied, chances, are_complete.absolute)


class LiveBar(NamedTuple):
    """The cells that a chart takes for one bar."""

    label: Cell
    rolled: Cell
    exact: Cell


class _Scale(NamedTuple):
    """The addresses of the scale's cells."""

    lowest: str
    highest: str
    least_width: str
    width: str
    has_bar_for_each: str
    has_one_value_to_a_bar: str


class LiveBars:
    """Writes the formulas of one histogram: a bar in each of `rows`, from the column `left`."""

    def __init__(
        self,
        sheet: Sheet,
        left: int,
        rows: range,
        results: CellRange,
        possible: PossibleScores | None,
    ) -> None:
        self._sheet, self._left, self._rows = sheet, left, rows
        self._results, self._possible = results, possible
        self._ranges = [str(results)]
        """The ranges with the values that the bars must hold."""
        if possible:
            self._ranges.append(possible.scores.absolute)
        self._all_values = ",".join(self._ranges)

    def write(self, as_built: Sequence[Bin], *, are_whole: bool) -> list[LiveBar]:
        """Write the scale and bars. `are_whole` says if the results as built are whole numbers."""
        headings_row = self._rows[0] - 1
        self._sheet.put_row(headings_row - ROWS_ABOVE, self._left, _SCALE, "group")
        self._sheet.put_row(headings_row, self._left, _HEADINGS, "heading")
        last_listed = self._put_next_values()
        scale = self._put_scale(as_built, last_listed, are_whole)
        return [self._put_bar(row, scale) for row in self._rows]

    def _put_next_values(self) -> str:
        """List the first few different values in rising order. Give a formula for the last."""
        rows = self._rows[:FEW_OUTCOMES]
        self._put(rows[0], _NEXT, f"MIN({self._all_values})")
        for row in rows[1:]:
            above = self._at(row - 1, _NEXT)
            # If n of a range's values are listed already, its next is the (n+1)th smallest.
            is_listed = f'"<="&({above}+{_NUDGE})'
            next_in_each_range = [
                f"IFERROR(SMALL({cells},COUNTIF({cells},{is_listed})+1),{OPEN_END:.0E})"
                for cells in self._ranges
            ]
            formula = f"IF({self._is_highest(above)},{BLANK},MIN({','.join(next_in_each_range)}))"
            self._put(row, _NEXT, unless_blank(above, formula))
        return f"MAX({self._column(_NEXT, rows)})"

    def _is_highest(self, value: str) -> str:
        return f"{value}>=MAX({self._all_values})-{_NUDGE}"

    def _put_scale(self, as_built: Sequence[Bin], last_listed: str, are_whole: bool) -> _Scale:
        row = self._rows[0] - ROWS_ABOVE
        scale = _Scale(*(self._at(row, column) for column in range(len(_SCALE))))
        narrowest = 1 if are_whole else 0.0001
        has_bar_for_each = self._is_highest(last_listed)  # so "Next value" lists them all
        if are_whole:  # those that lie close together keep their gaps, as in the chart as built
            has_bar_for_each = f"AND({scale.width}>1,{has_bar_for_each})"
        all_start_a_bar = f"SUM({self._column(_EXACTLY, self._rows)})=COUNT({self._all_values})"
        formulas = [
            f"MIN({self._all_values},{as_built[0].first:.15g})",
            f"MAX({self._all_values},{as_built[-1].first:.15g})",
            f"MAX(({scale.highest}-{scale.lowest})/{len(self._rows) - 1},{narrowest})",
            _rounded_up(scale.least_width),
            has_bar_for_each,
            f"OR({scale.has_bar_for_each},{all_start_a_bar})",
        ]
        for column, formula in enumerate(formulas):
            self._put(row, column, formula)
        return scale

    def _put_bar(self, row: int, scale: _Scale) -> LiveBar:
        bars_before, width = self._rows.index(row), scale.width
        # Ranges start at multiples of the width: at -20, 0, 20 and so on, if the lowest is -10.
        range_start = f"ROUND((INT({scale.lowest}/{width}+{_NUDGE})+{bars_before})*{width},10)"
        value = self._at(row, _NEXT) if bars_before < FEW_OUTCOMES else BLANK
        start = self._put(row, _FROM, f"IF({scale.has_bar_for_each},{value},{range_start})").address
        equal_to_start = "+".join(f"COUNTIF({cells},{start})" for cells in self._ranges)
        self._put(row, _EXACTLY, unless_blank(start, equal_to_start))

        as_value = f"ROUND({start},{_LABEL_PLACES})&{BLANK}"
        as_range = f"{start}&{literal(' to <')}&ROUND({start}+{width},10)"
        label = f"IF({scale.has_one_value_to_a_bar},{as_value},{as_range})"
        return LiveBar(
            self._put(row, _LABEL, unless_blank(start, label)),
            self._put(row, _ROLLED, self._share_rolled(row), "cell percent"),
            self._put(row, _EXACT, self._chance(row), "cell percent"),
        )

    def _share_rolled(self, row: int) -> str:
        count = self._within_bar(row, lambda criterion: f"COUNTIF({self._results},{criterion})")
        return f"({count})/ROWS({self._results})"

    def _chance(self, row: int) -> str:
        if not self._possible:
            return BLANK
        scores, chances, are_complete = self._possible
        chance = self._within_bar(
            row, lambda criterion: f"SUMIF({scores.absolute},{criterion},{chances})"
        )
        is_known = f"AND({are_complete},{self._at(row, _FROM)}<>{BLANK})"
        return f"IF({is_known},{chance},{BLANK})"

    def _within_bar(self, row: int, total_if: Callable[[str], str]) -> str:
        """Give a bar's total: all from its start upwards, less all from the next bar's start.

        `total_if` writes a COUNTIF or a SUMIF, given its criterion.
        """

        def from_start_of(row: int) -> str:
            if row not in self._rows:  # there is no next bar
                return "0"
            if row == self._rows[0]:
                return total_if(_ANY_NUMBER)
            start = self._at(row, _FROM)
            at_least_start = f'">="&({start}-{_NUDGE})'
            return f"IF({start}={BLANK},0,{total_if(at_least_start)})"

        return f"{from_start_of(row)}-{from_start_of(row + 1)}"

    def _column(self, column: int, rows: range) -> str:
        return self._sheet.column_range(self._left + column, rows).absolute

    def _at(self, row: int, column: int) -> str:
        return Cell(self._sheet.name, row, self._left + column).address

    def _put(self, row: int, column: int, formula: str, style: str = "cell") -> Cell:
        return self._sheet.put(row, self._left + column, Formula(formula), style)


def _rounded_up(width: str) -> str:
    """Give the formula that rounds a width up to 1, 2 or 5 times a power of ten: 15 to 20."""
    power = f"10^INT(LOG10({width}))"
    digits = f"ROUND({width}/{power},9)"
    return f"{power}*IF({digits}<=1,1,IF({digits}<=2,2,IF({digits}<=5,5,10)))"
