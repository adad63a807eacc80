"""Try one row of a table on its own, in thousands of cases at once.

A *case* is one row of a game that was played by the rules. Say that row 10 has these formulas:

    E10  =RANDBETWEEN(1,6)
    F10  =F9+E10*Bonus

They are copied into a small workbook of their own, in which:

- E10 is a draw, and is made to give the case's die.
- F9 is *supplied*: it is in another row, so it is given the value that the rules have there.
- Bonus is *fixed*: no die affects it. It is copied too or, if an input, given the case's value.

E10 and F10 must then show what the rules do. The case may come from any row of its game, so row 10
meets totals that it could never reach, and an edit that relies on its position can fail.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from dicebook.cells import Cell
from dicebook.crosscheck.checks.row_dependencies import RelativeCell, RowDependencies
from dicebook.crosscheck.dice_cells import NOT_ROLLED
from dicebook.crosscheck.expected.sheet import draws_by_roll, roles_by_roll
from dicebook.crosscheck.faults import Fault, causes_first, fault_at
from dicebook.crosscheck.sameness import Grid, differences, grid, same
from dicebook.crosscheck.scenarios.cases import RowCase
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.evaluator import Draw, excerpt, with_non_random_sources

_CELLS_AT_ONCE = 500_000  # to bound the memory used


class RowCheck:
    """One row's formulas, cut out of the workbook with the fixed cells that they need."""

    def __init__(self, workbook: WorkbookUnderTest, formulas: RowDependencies, row: int) -> None:
        self._workbook, self._formulas, self._row = workbook, formulas, row
        # What each formula reads: fixed cells, and "relative" ones, which are cells of the table
        # given by their column and how many rows down from the formula they are.
        reads_by_column = formulas.reads_in_row(row)
        self._columns = [formulas.columns[column] for column in reads_by_column]
        self._cells = [Cell(formulas.sheet, row, column) for column in reads_by_column]
        """The cells that are checked: all of the row that can be tried apart from its sheet."""
        relative: set[RelativeCell] = set()
        fixed: set[Cell] = set()
        for reads in reads_by_column.values():
            relative |= reads.relative
            fixed |= reads.fixed
        checked = {RelativeCell(0, column) for column in reads_by_column}
        self._supplied = sorted(relative - checked)
        if fixed_formulas := fixed & workbook.saved.book.formulas.keys():
            fixed |= with_non_random_sources(
                workbook.calculator, fixed_formulas
            )  # all that they read
        inputs = workbook.saved.map.inputs
        self._inputs = {name: cell for name, cell in inputs.items() if cell in fixed}
        self._calculator = excerpt(workbook.calculator, fixed.union(self._cells))
        """Calculates the small workbook."""

    def faults(self, cases: Sequence[RowCase]) -> list[Fault]:
        """Give what goes wrong in the first case that fails."""
        if not self._cells:
            return []
        cells_in_a_case = len(self._cells) + len(self._supplied) + 1
        batch_size = _CELLS_AT_ONCE // cells_in_a_case + 1
        by_roll = roles_by_roll(self._columns)  # the columns, grouped as a row looks them up
        for start in range(0, len(cases), batch_size):
            batch = cases[start : start + batch_size]
            expected = grid([case.row.values(by_roll, len(self._cells)) for case in batch])
            actual = self._calculate(batch)
            if difference := next(differences(expected, actual), None):
                failed, _ = difference  # both grids are indexed [case, cell]
                return self._explain(batch[failed], expected[failed], actual[failed])
        return []

    def _calculate(self, cases: Sequence[RowCase]) -> Grid:
        """Give the row's values in each case."""
        inputs: dict[Cell, Any] = {
            cell: np.array([float(case.inputs[name]) for case in cases])
            for name, cell in self._inputs.items()
        }
        for supplied in self._supplied:
            cell = Cell(self._formulas.sheet, self._row + supplied.rows_down, supplied.column)
            values = [self._supplied_value(case, supplied) for case in cases]
            inputs[cell] = np.array(values, object)
        draws = self._draws(cases)
        run = self._calculator.recalculate(
            len(cases), self._workbook.rng, draws=draws, inputs=inputs
        )
        return run.values(self._cells).T

    def _supplied_value(self, case: RowCase, supplied: RelativeCell) -> Any:
        """Give a cell's value in a case's game. Above or below the table, it is as saved."""
        formulas, row_index = self._formulas, case.row_index + supplied.rows_down
        if 0 <= row_index < len(case.rows):
            return case.rows[row_index].value(formulas.columns[supplied.column])
        cell = Cell(formulas.sheet, formulas.table.first_row + row_index, supplied.column)
        return formulas.book.constants.get(cell)

    def _draws(self, cases: Sequence[RowCase]) -> Mapping[Draw, Any]:
        """Make the row's draws give each case's dice.

        `drawn[column][case]` is the number to draw and its "top": (4, 6) for a 4 on a d6. A die
        that the case does not roll is left to chance.
        """
        columns = [column for column in self._columns if column.draw_roll]  # those with a draw
        by_roll = draws_by_roll(columns)
        drawn = [[NOT_ROLLED] * len(cases) for _ in columns]
        for case_number, case in enumerate(cases):
            for position, number, top in case.row.draws(by_roll):
                drawn[position][case_number] = number, top
        cells = [Cell(self._formulas.sheet, self._row, column.index) for column in columns]
        pairs = np.array(drawn).reshape(len(columns), len(cases), 2)
        return self._workbook.dice_cells.feed(cells, pairs, self._workbook.rng)

    def _explain(self, case: RowCase, expected: Grid, actual: Grid) -> list[Fault]:
        """Make a fault of each wrong cell in one case, with the dice that show it."""
        saved = self._workbook.saved
        wrong = {
            cell: (wanted, shown)
            for cell, wanted, shown in zip(self._cells, expected, actual, strict=True)
            if not same(wanted, shown)
        }
        faults = []
        for cell in causes_first(wrong, self._calculator.precedents):
            turn = case.sheet.describe_turn(case.row, self._formulas.columns[cell.column].player)
            dice = saved.with_changed_inputs(turn, case.inputs)
            faults.append(fault_at(saved.book, cell, *wrong[cell], dice=dice))
        return faults
