"""One recalculation of a whole workbook as the rules have it, and the cells that differ.

The workbook's "map", kept on its hidden sheet, says what each cell shows. It lists each part's
tables, and the "summary cells" outside them, such as a figure or the name of the winner.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from dicebook.cells import Cell
from dicebook.crosscheck.expected.sheet import ExpectedSheet
from dicebook.crosscheck.faults import Fault, Precedents, causes_first, fault_at
from dicebook.crosscheck.sameness import differences, grid, same
from dicebook.crosscheck.saved import Inputs, SavedWorkbook
from dicebook.workbook.map import (
    AnySummaryCell,
    ChangedCell,
    CopyCell,
    FigureCell,
    ShareCell,
    SwitchCell,
    UnfinishedCell,
    VerdictCell,
)


@dataclass(frozen=True, eq=False)
class ExpectedWorkbook:
    """A sheet for each part, played with the same inputs, and the summary that follows."""

    saved: SavedWorkbook
    inputs: Inputs
    sheets: Sequence[ExpectedSheet]

    @cached_property
    def values(self) -> list[Any]:
        """What each of `SavedWorkbook.cells` should show."""
        values: list[Any] = []
        for sheet in self.sheets:
            for table in sheet.map.tables:
                values += sheet.values_in(table)
        return values + self.summary_values

    @cached_property
    def figures(self) -> dict[str, Any]:
        return {
            figure.name: sheet.figure(figure)
            for sheet in self.sheets
            for figure in sheet.part.figures
        }

    @cached_property
    def summary_values(self) -> list[Any]:
        """What each of the map's summary cells should show."""
        book_map = self.saved.map
        values = {
            summary.at: self._summary_value(summary)
            for summary in book_map.summary_cells
            if not isinstance(summary, SwitchCell)
        }
        # A switch shows one thing while another summary cell counts 0, and else another. What it
        # shows at 0 is either a text or the constant in some cell.
        for switch in book_map.of_kind(SwitchCell):
            if values[switch.on]:
                values[switch.at] = switch.otherwise
            elif isinstance(switch.then, str):
                values[switch.at] = switch.then
            else:
                values[switch.at] = self.saved.book.constants.get(switch.then)
        return [values[cell] for cell in book_map.summary_places]

    def _summary_value(self, summary: AnySummaryCell) -> Any:
        match summary:
            case FigureCell():
                return self.figures[summary.name]
            case UnfinishedCell():  # counts the play that ran out of room
                return sum(self.sheets[part].unfinished for part in summary.parts)
            case VerdictCell():
                return summary.words[self.sheets[summary.part].winner]
            case ShareCell():  # a bar of a chart
                return self.sheets[summary.part].share(summary.column, summary.low, summary.high)
            case CopyCell():  # repeats a cell from the first row of play
                sheet = self.sheets[summary.part]
                column = sheet.map.play.column_at(summary.column)
                assert column is not None
                return sheet.rows[0].value(column)
        assert isinstance(summary, ChangedCell)  # counts the inputs that are not as built
        return len(set(self.saved.changed(self.inputs)).intersection(summary.inputs))

    def compare(
        self,
        cells: Sequence[Cell],
        expected: Sequence[Any],
        actual: Sequence[Any],
        precedents: Precedents,
    ) -> list[Fault]:
        """Give the first faults among some cells, with their causes first."""
        differing = differences(grid([expected]), grid([actual]))
        found = {cells[index]: (expected[index], actual[index]) for _, index in differing}
        wrong = {cell: found[cell] for cell in sorted(found, key=self._order_of_play)}
        faults = []
        for cell in causes_first(wrong, precedents):
            dice = self.saved.with_changed_inputs(self._describe_dice(cell), self.inputs)
            faults.append(fault_at(self.saved.book, cell, *wrong[cell], dice=dice))
        return faults

    def _order_of_play(self, cell: Cell) -> tuple[int, Cell]:
        """Give a key that sorts a cause before its effects.

        Play runs down the rows, and the parts' sheets come before those that sum them up.
        """
        return self._sheet_numbers.get(cell.sheet, len(self.sheets)), cell

    @cached_property
    def _sheet_numbers(self) -> dict[str, int]:
        return {sheet.map.sheet: number for number, sheet in enumerate(self.sheets)}

    def report_faults(self) -> list[Fault]:
        """Find the figures, as the report quotes them, that the recorded dice no longer give."""
        if self.saved.changed(self.inputs):
            return []
        book_map = self.saved.map
        in_report = book_map.run
        cause = "differs from the report, so a recorded die was changed"
        # A figure may be shown in several cells. Reversed, the first of them is the one kept.
        first_cell = {figure.name: figure.at for figure in reversed(book_map.of_kind(FigureCell))}
        return [
            fault_at(self.saved.book, first_cell[name], quoted, self.figures[name], cause=cause)
            for name, quoted in in_report.items()
            if not same(self.figures[name], quoted)
        ]

    def _describe_dice(self, cell: Cell) -> str:
        """Give the dice behind a cell in words; or, outside a table of play, the scores."""
        own_sheets = [sheet for sheet in self.sheets if sheet.map.sheet == cell.sheet]
        for sheet in own_sheets:
            table = sheet.map.play
            column = table.column_at(cell.column)
            if column and cell.row >= table.first_row:
                row = sheet.rows_in(table)[min(cell.row - table.first_row, table.rows - 1)]
                return sheet.describe_turn(row, column.player)
        return "; ".join(sheet.describe_scores() for sheet in own_sheets or self.sheets)
