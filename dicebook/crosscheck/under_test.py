"""Hold the workbook that is being checked, and compare one whole recalculation with the rules.

An `ExpectedWorkbook` is one run as the reference simulator played it: its inputs, its dice, and
what each cell should show. `run_faults` makes the workbook roll those same dice, and compares every
cell that is listed in its "map", the hidden sheet that says what each cell shows.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dicebook.cells import Cell
from dicebook.crosscheck.dice_cells import DiceCells
from dicebook.crosscheck.expected.sheet import draws_by_roll
from dicebook.crosscheck.expected.workbook import ExpectedWorkbook
from dicebook.crosscheck.faults import Fault, fault_at
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.evaluator import Calculator, Draw


@dataclass
class WorkbookUnderTest:
    """The saved workbook with its compiled formulas, which all the checks share."""

    saved: SavedWorkbook
    calculator: Calculator
    rng: np.random.Generator
    runs: int = 0
    """How many whole recalculations have been compared, cell by cell."""
    turns: int = 0
    """How many turns were played in those."""

    @cached_property
    def dice_cells(self) -> DiceCells:
        return DiceCells(self.saved, self.calculator)

    def incalculable_faults(self) -> list[Fault]:
        """Find the formulas that cannot be calculated, if the map's cells depend on any."""
        # This maps each cell to its problem. A cell that reads a faulty one has the same problem.
        problems = self.calculator.problems
        if not problems:
            return []
        faults = []
        mapped = [*self.saved.cells, *self.saved.map.working_cells]
        for problem in dict.fromkeys(problems[cell] for cell in mapped if cell in problems):
            cell = problem.cell
            if problem.kind == "circular reference":
                # Any cell of a circle would do to name it, but the edited one helps most.
                in_circle = (at for at in self._edited_cells() if problems.get(at) == problem)
                cell = next(in_circle, cell)
            found = f"that {problem.detail}"
            faults.append(
                fault_at(self.saved.book, cell, "a value", found, cause="cannot be calculated")
            )
        return faults

    def _edited_cells(self) -> Iterator[Cell]:
        """Yield the tables' cells that seem to be edited, since no other row has their formula."""
        in_tables = set(self.saved.map.table_cells)
        all_copies = self.calculator.copies  # each is one formula, filled down some rows
        # How many separate stretches of each column have each formula.
        uses = Counter((copies.place.left, copies.formula) for copies in all_copies)
        for copies in all_copies:
            is_alone = copies.place.height == 1 and uses[copies.place.left, copies.formula] == 1
            if is_alone:
                yield from in_tables.intersection(copies.place.cells())

    def run_faults(self, expected: ExpectedWorkbook) -> list[Fault]:
        """Recalculate with the dice and inputs of an expected run, and compare every cell."""
        saved = self.saved
        changed_input_cells = {
            saved.map.inputs[name]: float(value)
            for name, value in expected.inputs.items()
            if value != saved.inputs[name]
        }
        draws = self._draws_of(expected)
        run = self.calculator.recalculate(
            1, self.rng, watch=saved.cells, draws=draws, inputs=changed_input_cells
        )
        self.count_run(expected)
        actual = run.values(saved.cells)[:, 0].tolist()  # `[cell, run]`, of the one run
        return expected.compare(saved.cells, expected.values, actual, self.calculator.precedents)

    def count_run(self, expected: ExpectedWorkbook) -> None:
        self.runs += 1
        self.turns += sum(sheet.turns_begun for sheet in expected.sheets)

    def _draws_of(self, expected: ExpectedWorkbook) -> Mapping[Draw, Any]:
        """Make the workbook's draws give the dice of an expected run."""
        cells, drawn = [], []
        for sheet in expected.sheets:
            table = sheet.map.play  # the table in which the dice are rolled
            draw_columns = draws_by_roll(table.columns)
            for row_number, row in enumerate(sheet.rows, start=table.first_row):
                for position, number, out_of in row.draws(draw_columns):
                    cells.append(Cell(sheet.map.sheet, row_number, table.columns[position].index))
                    drawn.append((number, out_of))  # a 4 on a six-sided die is (4, 6)
        # `feed` takes `[cell, run, pair]`, and here there is one run.
        in_one_run = np.array(drawn).reshape(-1, 1, 2)
        return self.dice_cells.feed(cells, in_one_run, self.rng)
