"""The bars of a histogram once an input has been changed, when formulas must choose them.

Nobody knows beforehand what the results will then be. So the formulas look at those of this roll
and, if the Odds sheet has them, at all that can come up. A few different results get a bar each.
Otherwise the bars are ranges of one round width, which also span the chart as it was built.

    Lowest  Highest  Width  A bar for each?  One value to a bar?
    -10     140      50     TRUE             TRUE

    Next value  From  Exactly that  Label  This roll  Exact
    -10         -10   13            -10    12%        10%
"""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.results.bins import FEW_OUTCOMES, NUDGE, OPEN_END, Bin
from dicebook.workbook.formulas.building_blocks import BLANK, literal, unless_blank
from dicebook.workbook.plan import Formula, Sheet

ANY_NUMBER = f'">="&{-OPEN_END:.0E}'
"""A criterion, as for COUNTIF, that every number meets and no text does."""
_SETTINGS = ("Lowest", "Highest", "Least width", "Width", "A bar for each?", "One value to a bar?")
_HEADINGS = ("Next value", "From", "Exactly that", "Label", "This roll", "Exact")
_NEXT, _FROM, _EXACTLY, _LABEL, _ROLLED, _EXACT = range(len(_HEADINGS))
_NUDGE = f"{NUDGE:.7f}"
_LABEL_PLACES = 4
ROWS_ABOVE = 2
"""The rows that the settings take, above the row of headings."""


class Outcomes(NamedTuple):
    """The ways that a turn can end, with the inputs as they stand."""

    scores: CellRange
    """Each one's score. It is blank where the turn goes on, or the row cannot come up."""
    chances: CellRange
    are_complete: str
    """The address of a cell that tests that the chances add up to 100%."""


class LiveBar(NamedTuple):
    """The cells that a chart takes for one bar."""

    label: Cell
    rolled: Cell
    exact: Cell


class LiveBars:
    """Writes the workings for one histogram: a bar in each of `rows`, from the column `left`."""

    def __init__(
        self, sheet: Sheet, left: int, rows: range, results: CellRange, outcomes: Outcomes | None
    ) -> None:
        self._sheet, self._left, self._rows = sheet, left, rows
        self._results, self._outcomes = results, outcomes
        self._ranges = [str(results), *([outcomes.scores.absolute] if outcomes else [])]
        self._all_values = ",".join(self._ranges)

    def write(self, as_built: Sequence[Bin], *, are_whole: bool) -> list[LiveBar]:
        """Write everything. `are_whole` says whether the results as built are whole numbers."""
        sheet, top = self._sheet, self._rows[0] - 1
        sheet.put_row(top - ROWS_ABOVE, self._left, _SETTINGS, "group")
        sheet.put_row(top, self._left, _HEADINGS, "heading")
        lowest, _, _, width, by_value, is_single = self._put_settings(as_built, are_whole)
        bars = []
        for bar, row in enumerate(self._rows):
            in_steps = f"ROUND((INT({lowest}/{width}+{_NUDGE})+{bar})*{width},10)"
            value = self._at(row, _NEXT) if bar < FEW_OUTCOMES else BLANK
            start = self._put(row, _FROM, f"IF({by_value},{value},{in_steps})").address
            exactly = "+".join(f"COUNTIF({cells},{start})" for cells in self._ranges)
            self._put(row, _EXACTLY, unless_blank(start, exactly))
            as_range = f"{start}&{literal(' to <')}&ROUND({start}+{width},10)"
            label = f"IF({is_single},ROUND({start},{_LABEL_PLACES})&{BLANK},{as_range})"
            bars.append(
                LiveBar(
                    self._put(row, _LABEL, unless_blank(start, label)),
                    self._put(row, _ROLLED, self._share_rolled(row), "cell percent"),
                    self._put(row, _EXACT, self._chance(row), "cell percent"),
                )
            )
        return bars

    def _put_settings(self, as_built: Sequence[Bin], are_whole: bool) -> list[str]:
        """Write the row that settles how the bars are chosen. Give its cells' addresses."""
        row = self._rows[0] - ROWS_ABOVE
        cells = [self._at(row, column) for column in range(len(_SETTINGS))]
        lowest, highest, least_width, width, by_value, _ = cells
        unit = f"10^INT(LOG10({least_width}))"
        steps = f"ROUND({least_width}/{unit},9)"
        has_few = f"{self._put_next_values()}>=MAX({self._all_values})-{_NUDGE}"
        exactly = self._sheet.column_range(self._left + _EXACTLY, self._rows).absolute
        formulas = [
            f"MIN({self._all_values},{as_built[0].first:.15g})",
            f"MAX({self._all_values},{as_built[-1].first:.15g})",
            f"MAX(({highest}-{lowest})/{len(self._rows) - 1},{1 if are_whole else 0.0001})",
            f"{unit}*IF({steps}<=1,1,IF({steps}<=2,2,IF({steps}<=5,5,10)))",
            # Whole numbers that lie close together keep their gaps, as in the chart as built.
            f"AND({width}>1,{has_few})" if are_whole else has_few,
            f"OR({by_value},SUM({exactly})=COUNT({self._all_values}))",
        ]
        for column, formula in enumerate(formulas):
            self._put(row, column, formula)
        return cells

    def _put_next_values(self) -> str:
        """List the first few different values in rising order. Give a formula for the last."""
        rows = self._rows[:FEW_OUTCOMES]
        self._put(rows[0], _NEXT, f"MIN({self._all_values})")
        for row in rows[1:]:
            above = self._at(row - 1, _NEXT)
            so_far = f'"<="&({above}+{_NUDGE})'
            nexts = [
                f"IFERROR(SMALL({cells},COUNTIF({cells},{so_far})+1),{OPEN_END:.0E})"
                for cells in self._ranges
            ]
            is_last = f"{above}>=MAX({self._all_values})-{_NUDGE}"
            formula = f"IF({is_last},{BLANK},MIN({','.join(nexts)}))"
            self._put(row, _NEXT, unless_blank(above, formula))
        return f"MAX({self._sheet.column_range(self._left + _NEXT, rows).absolute})"

    def _share_rolled(self, row: int) -> str:
        results = self._results
        count = f"{self._count_from(row)}-{self._count_from(row + 1)}"
        return f"({count})/ROWS({results})"

    def _count_from(self, row: int) -> str:
        """Give a formula for how many results are in a row's bar or a later one."""
        return self._from(row, f"COUNTIF({self._results},%s)")

    def _chance(self, row: int) -> str:
        if not self._outcomes:
            return BLANK
        scores, chances, are_complete = self._outcomes
        total = f"SUMIF({scores.absolute},%s,{chances})"
        is_known = f"AND({are_complete},{self._at(row, _FROM)}<>{BLANK})"
        return f"IF({is_known},{self._from(row, total)}-{self._from(row + 1, total)},{BLANK})"

    def _from(self, row: int, function: str) -> str:
        """Fill in the %s of a function with the criterion for a row's bar and all later ones."""
        before, _, after = function.rpartition("%s")
        if row not in self._rows:
            return "0"
        if row == self._rows[0]:
            return f"{before}{ANY_NUMBER}{after}"
        start = self._at(row, _FROM)
        return f'IF({start}={BLANK},0,{before}">="&({start}-{_NUDGE}){after})'

    def _at(self, row: int, column: int) -> str:
        return Cell(self._sheet.name, row, self._left + column).address

    def _put(self, row: int, column: int, formula: str, style: str = "cell") -> Cell:
        return self._sheet.put(row, self._left + column, Formula(formula), style)
