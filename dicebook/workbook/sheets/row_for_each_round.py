"""The sheet of a part that is one game, with a row for each round and its rolls side by side.

    Round | Roll 1         | Roll 2         | Roll 3 | Final roll    | Result
          | Die  Decision  | Die  Decision  | ...    | Die  Outcome  | Score  Running total
    1     | 2    re-roll   | 5    stop      |        | 5    stop     | 5      5

A roll that does not take place is blank. "Final roll" repeats whichever came last, so that the
score has fixed cells to read. In a match, each player has such a set of columns.

`TurnColumns` adds one player's columns to the table, and writes their formulas. This module adds
the rest: the round's number and the figures. `PartSheet` writes all that stands around the table.
"""

from collections.abc import Sequence

from dicebook.cells import Cell
from dicebook.game.model import Figure, Game
from dicebook.game.turn_model import CUT_OFF
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures
from dicebook.workbook.formulas.building_blocks import (
    literal,
)
from dicebook.workbook.map import PartMap
from dicebook.workbook.sheets.part_sheet import TABLE_TOP, BuiltPart, PartSheet
from dicebook.workbook.sheets.table import ColumnHeading, Key, SheetTable
from dicebook.workbook.sheets.turn_columns import TurnColumns


class RoundsSheet(PartSheet):
    """Builds the sheet. `room` has, for each player, the number of rolls that get columns."""

    def __init__(self, game: Game, number: int, name: str, room: Sequence[int]) -> None:
        super().__init__(game, number, name)
        assert self.part.rounds is not None
        self.table = SheetTable(self.sheet, TABLE_TOP, 1, self.part.rounds)
        self.turns = [
            TurnColumns(self, self.table, player, room[player]) for player in self.players
        ]

    def build(self) -> BuiltPart:
        table = self.table
        self._add_columns()
        for turn in self.turns:
            turn.set_formulas()
        has_fractions = bool(self.inexact.names)
        play = table.finish(decimals=has_fractions)
        part_map = PartMap(self.sheet.name, [turn.room for turn in self.turns], play)
        return self.finish_game(part_map, table, self._unfinished(), self._guide(), table.rows[-1])

    def figure_formula(self, figure: Figure, unfinished: Cell) -> str:
        """Give the formula that gathers a figure down a column. `finish_game` calls this for each.

        A simple figure, such as "score" or "score > 3", reads a column that is there already. Any
        other has a helper column, with what each row adds to it.
        """
        if simple := figures.as_simple(figure, self.part, self.inexact):
            cells = self.table.area(self.turns[figure.player].key_of_name(simple.name))
            return figures.figure_formula(figure, cells, simple.criterion)
        helper = self.table.area(Key(roles.figure(figure.name), figure.player))
        return figures.figure_formula(figure, helper)

    def _add_columns(self) -> None:
        table = self.table
        table.add(ColumnHeading(roles.ROUND, capital(self.game.words.round)), "")
        table.put_numbers(Key(roles.ROUND))
        table.put_start(Key(roles.ROUND), "Start")
        for turn in self.turns:
            turn.add_columns()
        for figure in self.part.figures:
            if not figures.as_simple(figure, self.part, self.inexact):
                table.add(figures.helper_heading(figure), "For the figures", figure.player)

    def _unfinished(self) -> str:
        """Give the formula that counts the turns that were cut off."""
        counts = []
        for turn in self.turns:
            if turn.can_be_cut_off:
                outcomes = self.table.area(turn.key_of_name("outcome"))
                counts.append(f"COUNTIF({outcomes.absolute},{literal(CUT_OFF)})")
        return "+".join(counts) or "0"

    def _guide(self) -> str:
        word = self.game.words.round
        return f"Each row is one {word}. Read it from left to right, in the order of play."
