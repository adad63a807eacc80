"""Check the formulas that sum play up: tables of results, figures and verdicts.

A part's `play` is the table that rolls the dice. If that is a log, with a row for each roll,
`results` is the table of rounds or games beside it. A *run* is one recalculation as the reference
simulator played it: an `ExpectedWorkbook`, with its inputs and what each cell should show.

The tables of play are not calculated here. Their cells are *supplied* with the values that the
rules have, so a run is quick, and can be arranged to make the first row, the last or a tie matter.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.crosscheck.checks.chart_bars import chart_bar_faults
from dicebook.crosscheck.expected.sheet import ExpectedSheet
from dicebook.crosscheck.expected.workbook import ExpectedWorkbook
from dicebook.crosscheck.faults import Fault
from dicebook.crosscheck.sameness import differences, grid
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.evaluator import Calculator, excerpt
from dicebook.workbook.map import ColumnMap, PartMap, WorkbookMap

_CELLS_AT_ONCE = 4_000_000  # to bound the memory used


class SummaryCheck:
    """Checks the tables of results and the summary cells against some runs played by the rules."""

    def __init__(self, workbook: WorkbookUnderTest) -> None:
        self._workbook, self._map = workbook, workbook.saved.map
        self._checked = _cells_that_sum_up(self._map)
        self._calculator = _without_formulas_of_play(workbook, self._checked)
        areas = self._areas_read()
        self._supplied = [
            (part, column)
            for part, part_map in enumerate(self._map.parts)
            for column in part_map.play.columns
            if any(area.overlaps(_area_of(part_map, column)) for area in areas)
        ]
        """The columns of play that the checked cells read, each with the number of its part."""

    def _areas_read(self) -> set[CellRange]:
        """Find all that the checked cells read, directly or through other formulas."""
        # By the range that holds one formula filled down, the ranges that all its copies read.
        unvisited = {
            copies.place: {read.by_all for read in copies.reads()}
            for copies in self._calculator.copies
        }
        checked = set(self._checked)
        areas: set[CellRange] = set()
        reached = [place for place in unvisited if not checked.isdisjoint(place.cells())]
        while reached:
            for place in reached:
                areas |= unvisited.pop(place)
            reached = [place for place in unvisited if any(map(place.overlaps, areas))]
        return areas

    def faults(self, runs: Sequence[ExpectedWorkbook]) -> list[Fault]:
        """Give what goes wrong in the first run that fails, or else in the bars of the charts."""
        supplied_cells = sum(self._map.parts[part].play.rows for part, _ in self._supplied)
        runs_at_once = _CELLS_AT_ONCE // (supplied_cells + len(self._checked)) + 1
        for start in range(0, len(runs), runs_at_once):
            if faults := self._faults_of_first_failure(runs[start : start + runs_at_once]):
                return faults
        return chart_bar_faults(self._workbook, self._calculator)

    def _faults_of_first_failure(self, runs: Sequence[ExpectedWorkbook]) -> list[Fault]:
        calculated = self._calculator.recalculate(
            len(runs), self._workbook.rng, watch=self._checked, inputs=self._inputs(runs)
        )
        # Both arrays have a row for each run, and a column for each checked cell.
        expected = grid([_expected_values(run) for run in runs])
        actual = calculated.values(self._checked).T
        difference = next(differences(expected, actual), None)
        if difference is None:
            return []
        failed, _cell = difference
        wanted, shown = expected[failed].tolist(), actual[failed].tolist()
        return runs[failed].compare(self._checked, wanted, shown, self._calculator.precedents)

    def _inputs(self, runs: Sequence[ExpectedWorkbook]) -> dict[Cell, Any]:
        """Give each input, and each cell of the supplied columns, its value in every run."""
        inputs: dict[Cell, Any] = {
            cell: np.array([float(run.inputs[name]) for run in runs])
            for name, cell in self._map.inputs.items()
        }
        for part, column in self._supplied:
            sheets = [run.sheets[part] for run in runs]  # many runs share a sheet
            by_sheet = {sheet: _column_values(sheet, column) for sheet in set(sheets)}
            values = grid([by_sheet[sheet] for sheet in sheets])
            part_map = self._map.parts[part]
            inputs.update(zip(part_map.cells(part_map.play, column), values.T, strict=True))
        return inputs


def _cells_that_sum_up(book_map: WorkbookMap) -> list[Cell]:
    """List the cells of the tables of results, and then the summary cells."""
    cells: list[Cell] = []
    for part_map in book_map.parts:
        if results := part_map.results:
            for column in results.columns:
                cells += part_map.cells(results, column)
    return [*cells, *book_map.summary_places]


def _without_formulas_of_play(workbook: WorkbookUnderTest, checked: list[Cell]) -> Calculator:
    book = workbook.calculator.book
    cells_of_play = set(workbook.saved.cells).difference(checked)
    other_formulas = book.formulas.keys() - cells_of_play
    return excerpt(workbook.calculator, book.constants.keys() | other_formulas)


def _expected_values(run: ExpectedWorkbook) -> list[Any]:
    """List what the checked cells should show, in their order."""
    values: list[Any] = []
    for sheet in run.sheets:
        if sheet.map.results:
            values += sheet.values_in(sheet.map.results)
    return values + run.summary_values


def _column_values(sheet: ExpectedSheet, column: ColumnMap) -> list[Any]:
    """List what a column of play shows, with "" in the rows that play did not reach."""
    values: list[Any] = [row.value(column) for row in sheet.rows]
    return values + [""] * (sheet.map.play.rows - len(values))


def _area_of(part_map: PartMap, column: ColumnMap) -> CellRange:
    rows = part_map.play.span
    return CellRange(part_map.sheet, rows[0], column.index, rows[-1], column.index)
