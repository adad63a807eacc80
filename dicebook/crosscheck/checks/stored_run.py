"""Read the dice that a workbook shows, play them by the rules, and check its stored values.

The stored values are those of the last recalculation before the file was saved. `report` quotes
them, so it first makes sure here that they follow from the stored dice.

The reference simulator plays each part, and asks `Replay._draw` for one die at a time. The
workbook's *map*, on its hidden sheet, says which cell shows that die. The play fills an
`ExpectedWorkbook`, which has what every cell should then show.
"""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from dicebook.cells import Cell
from dicebook.crosscheck.expected.play import play_with_dice
from dicebook.crosscheck.expected.workbook import ExpectedWorkbook
from dicebook.crosscheck.faults import Fault, Precedents, fault_at
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.errors import InputError
from dicebook.evaluator import Calculator
from dicebook.game.turn_model import Dice
from dicebook.rules.dealer import numbers_for
from dicebook.workbook.map import DrawKey, FigureCell

ReadDraw = Callable[[Cell, Dice, int], int | None]
"""Given a cell, its dice and the n of its RANDBETWEEN(1, n), gives the number that it drew.

None means that the cell shows something that no draw could have given.
"""


class StoredRun(NamedTuple):
    """The run that a workbook was saved with."""

    draws: dict[DrawKey, int]
    """What RANDBETWEEN gave for each die that was rolled. No other draw matters.

    A key is (part, player, row, roll, die).
    """
    faults: list[Fault]
    """Stored values that do not follow from the stored dice by the rules."""


class Replay:
    """One run of a workbook as the rules play it, with the dice that `read` finds in its cells."""

    def __init__(self, saved: SavedWorkbook, read: ReadDraw) -> None:
        self._saved, self._read = saved, read
        self.draws: dict[DrawKey, int] = {}
        self.impossible: dict[Cell, Dice] = {}
        """The cells that should have shown a face of these dice, and did not."""
        sheets = [
            play_with_dice(part, saved.map.parts[number], partial(self._draw, number))
            for number, part in enumerate(saved.parts)
        ]
        self.expected = ExpectedWorkbook(saved, saved.inputs, sheets)

    def _draw(self, part: int, player: int, row: int, roll: int, die: int, top: int) -> int:
        """Read one die. Where there is none to read, give 1 so that play can go on."""
        part_map = self._saved.map.parts[part]
        column = part_map.draw_columns.get((player, roll, die))
        if column is None or row >= part_map.play.rows:
            return 1
        cell = Cell(part_map.sheet, part_map.play.first_row + row, column)
        dice = self._saved.parts[part].rules.single_dice[die]
        number = self._read(cell, dice, top)
        if number is None:
            # This is no fault yet. The cell may be blank because an earlier decision was wrong.
            self.impossible[cell] = dice
            return 1
        self.draws[part, player, row, roll, die] = number
        return number


def stored_run(saved: SavedWorkbook) -> StoredRun:
    """Read the dice from the stored values, and check every other stored value against them."""
    replay = replay_stored(saved)
    calculator = cache(partial(Calculator, saved.book))  # slow, and needed only to trace a fault
    faults = stored_faults(replay, lambda cell: calculator().precedents(cell))
    return StoredRun(replay.draws, faults)


def replay_stored(saved: SavedWorkbook) -> Replay:
    """Play the dice that the workbook shows. Raise InputError if it has no stored values."""
    if not any(figure.at in saved.book.stored for figure in saved.map.of_kind(FigureCell)):
        fix = "open it in Excel, Google Sheets or LibreOffice, recalculate it and save it."
        raise InputError(saved.file, "the workbook has no stored values", fix, "no-stored-values")

    def read(cell: Cell, dice: Dice, top: int) -> int | None:
        shown = _stored_value(saved, cell)
        if dice.is_deck:  # a card's cell shows the number drawn, and a die's shows its face
            return int(shown) if shown in range(1, top + 1) else None
        if shown not in dice.ways_to:  # whose keys are the faces that can come up
            return None
        return numbers_for(dice, [shown])[0]  # a draw that gives this face

    return Replay(saved, read)


def stored_faults(replay: Replay, precedents: Precedents) -> list[Fault]:
    """Find the stored values that differ from a replay of the stored dice."""
    expected, saved = replay.expected, replay.expected.saved
    actual = [_stored_value(saved, cell) for cell in saved.cells]
    faults = expected.compare(saved.cells, expected.values, actual, precedents)
    return [
        _impossible_roll(saved, fault, replay.impossible[fault.cell])
        if fault.cell in replay.impossible
        else fault
        for fault in faults
    ]


def _stored_value(saved: SavedWorkbook, cell: Cell) -> Any:
    book = saved.book
    if cell in book.formulas:
        return book.stored.get(cell, "")  # some apps store nothing for a result of ""
    return book.constants.get(cell)


def _impossible_roll(saved: SavedWorkbook, fault: Fault, dice: Dice) -> Fault:
    """Reword a fault, which would otherwise say that the die should show the 1 put in for it."""
    expected = "a pick among the cards left" if dice.is_deck else f"a face of '{dice.label}'"
    found = "nothing" if fault.actual in ("", None) else fault.actual
    return fault_at(saved.book, fault.cell, expected, found, cause="holds no possible roll")
