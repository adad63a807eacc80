"""Open a workbook that dicebook built: its map, its game, and its inputs as they are now.

The *map* is JSON on a hidden sheet. It holds the game file, and says what each cell shows.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from dicebook.cells import Cell
from dicebook.crosscheck.map_validation import check_map
from dicebook.crosscheck.moved_cells import check_nothing_moved
from dicebook.errors import InputError
from dicebook.evaluator import Book
from dicebook.game import Game, Part, read_game
from dicebook.game.expression import Number, show, tidy
from dicebook.game.settings import Input, describe_range
from dicebook.workbook.map import MAP_FIRST_ROW, MAP_SHEET, WorkbookMap, map_from_cells

Inputs = Mapping[str, Number]
"""A value for every input, by name."""


@dataclass(frozen=True)
class SavedWorkbook:
    """A workbook as read from its file, with the map and the game from its hidden sheet."""

    book: Book
    file: str
    map: WorkbookMap
    game: Game
    """As built. `inputs` and `parts` follow the input cells."""

    @cached_property
    def inputs(self) -> dict[str, Number]:
        """What the input cells hold. Raises InputError for a value that the game does not allow."""
        return {input_.name: self._read_input(input_) for input_ in self.game.inputs}

    @cached_property
    def parts(self) -> list[Part]:
        return [part.with_inputs(self.inputs) for part in self.game.parts]

    @cached_property
    def cells(self) -> list[Cell]:
        """Every cell that the map describes."""
        return self.map.table_cells + self.map.summary_places

    def changed(self, inputs: Inputs) -> list[str]:
        """List the names of those inputs that differ from the workbook as built."""
        return [input_.name for input_ in self.game.inputs if inputs[input_.name] != input_.value]

    def with_changed_inputs(self, dice: str, inputs: Inputs) -> str:
        """Add the inputs that differ from their cells to a text: "3, 5" to "3, 5, with k = 2"."""
        changed = [
            f"{name} = {show(value)}"
            for name, value in inputs.items()
            if value != self.inputs[name]
        ]
        if not changed:
            return dice
        changes = f"with {', '.join(changed)}"
        return f"{dice}, {changes}" if dice else changes

    def _read_input(self, input_: Input) -> Number:
        cell = self.map.inputs[input_.name]
        value = self.book.constants.get(cell)
        if isinstance(value, int | float) and not isinstance(value, bool):
            # A cell holds 15 digits, so a third comes back a little changed.
            number = tidy(Fraction(f"{value:.15g}"))
            if number == Fraction(f"{float(input_.value):.15g}"):
                return input_.value
            if input_.allows(number):
                return number
        held = self.book.formulas.get(cell, value)
        shown = "nothing" if held is None else f"'{held}'"
        fix = f"type {describe_range(input_.low, input_.high, whole=input_.whole)} there."
        raise InputError(
            f"{self.file}, {cell}",
            f"the input '{input_.name}' holds {shown:.60}",
            fix,
            "bad-input-cell",
        )


def open_book(book: Book, file: str) -> SavedWorkbook:
    """Read a workbook's map. Raise InputError unless it is sound, and the cells still fit it."""
    # The map is too long for one cell, so it runs down column A in chunks.
    chunks = [
        (cell.row, value)
        for cell, value in book.constants.items()
        if cell.sheet == MAP_SHEET and cell.column == 1 and cell.row >= MAP_FIRST_ROW
    ]
    book_map = map_from_cells((value for _, value in sorted(chunks)), file)
    try:
        game = read_game(book_map.source)
    except InputError as error:
        cause = f"the game on the hidden sheet cannot be read ({error.cause})"
        raise InputError(file, cause, "build the workbook again.", "workbook-changed") from error
    check_map(book_map, game, file)
    check_nothing_moved(book_map, book, file)
    return SavedWorkbook(book, file, book_map, game)
