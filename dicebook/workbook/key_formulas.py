"""Pick out a few formulas that show how a workbook works, for the report and the answer key.

Many columns hold near copies of one formula: the second die, or the second player's total. Two
formulas have the same *shape* if they differ only in their cells and numbers, as ABS(B6-C6) and
ABS(H6-I6) do. One formula of each shape is enough to show.
"""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from dicebook.cells import Cell
from dicebook.results.answers import KeyFormula
from dicebook.workbook.map import WHOLE_TURN, ColumnMap
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.roles import Role
from dicebook.workbook.sheets.part_sheet import BuiltPart

_LONGEST = 330  # characters; a longer formula would explain nothing
_CELL_OR_NUMBER = re.compile(r"\$?[A-Z]{0,3}\$?\d+")
_BLANKING_TEST = re.compile(r'^=IF\(\w+=(0|""),"",')
"""The opening =IF(A6=0,"", that blanks a formula where there is no roll."""


class _Priority(IntEnum):
    """Which formulas to keep first, if there are too many."""

    PLAY = 1
    DETAIL = 2
    FIGURE = 3
    BOOKKEEPING = 4


class _Candidate(NamedTuple):
    priority: _Priority
    what: str
    cell: Cell
    formula: str


def key_formulas(parts: list[BuiltPart], most: int = 14) -> list[KeyFormula]:
    """List one formula of each shape, in the order of the sheets. Keep at most `most`."""
    by_shape: dict[str, _Candidate] = {}
    for built in parts:
        for candidate in _candidates(built):
            if len(candidate.formula) <= _LONGEST:
                by_shape.setdefault(_shape(candidate.formula), candidate)
    kept = sorted(by_shape.values(), key=lambda candidate: candidate.priority)[:most]
    chosen = [candidate for candidate in by_shape.values() if candidate in kept]
    formulas = []
    for candidate in chosen:
        where = candidate.cell.address
        if len(parts) > 1:
            where = f"{candidate.cell.sheet}, {where}"
        formulas.append(KeyFormula(candidate.what, where, candidate.formula))
    return formulas


def _shape(formula: str) -> str:
    """Strip a formula of its cells and numbers, and of which test blanks it.

    =IF(A6=0,"",ABS(B6-C6)) and =IF(H6="","",ABS(H6-I6)) both give ABS(-)). The IF's last bracket
    stays, so a bare =ABS(B6-C6) has another shape, and is shown as well.
    """
    return _CELL_OR_NUMBER.sub("", _BLANKING_TEST.sub("", formula))


def _candidates(built: BuiltPart) -> Iterator[_Candidate]:
    """Yield the first formula of each column worth showing, and then the figures."""
    sheet, row = built.sheet, built.map.play.first_row
    has_deck = any(column.role.kind == "pick" for column in built.map.play.columns)
    headings_row = row - 2  # the row of starting values lies between
    # The columns that hold one formula, filled down. Other cells are pairs of content and style.
    filled_columns = {filled.column: filled for filled in sheet.filled}
    for table in built.map.tables:
        for column in table.columns:
            priority = _priority(column, has_deck)
            if priority is None or column.index not in filled_columns:
                continue
            heading, _ = sheet.cells[headings_row, column.index]
            what = f"{heading}, roll 2" if column.roll == 2 else str(heading)
            formula = filled_columns[column.index].formula_in(row)
            yield _Candidate(priority, what, Cell(sheet.name, row, column.index), formula)
    for cell in built.figures.values():
        content, _ = sheet.cells[cell.row, cell.column]
        label, _ = sheet.cells[cell.row, cell.column - 1]
        if isinstance(content, Formula):
            yield _Candidate(_Priority.FIGURE, str(label), cell, "=" + content.text)


def _priority(column: ColumnMap, has_deck: bool) -> _Priority | None:
    """Rank a column, or give None to leave it out.

    A later roll repeats the first, so only the second roll's first die is shown: that has the test
    of whether to roll again. A column has the `roll` that it shows, and the `draw_roll` that its
    RANDBETWEEN is for, or 0 if it has none:

                                                      roll         draw_roll
        a die under "Roll 2"                          2            2
        a die under "Final roll", rolled there        LAST_ROLL    2
        a die under "Final roll", copied there        LAST_ROLL    0
        a die on a sheet with a row for each roll     WHOLE_TURN   1
    """
    role = column.role  # what the column shows: a `kind`, and for some kinds which `die`, from 0
    draws_for_roll_1_or_2 = column.draw_roll in (1, 2)
    if role == Role("die", 0) and draws_for_roll_1_or_2:
        starts_the_game = column.player == 0 and column.draw_roll == 1
        return _Priority.PLAY if starts_the_game else _Priority.DETAIL
    shows_a_later_roll = column.roll not in (WHOLE_TURN, 1)
    if shows_a_later_roll:
        return None
    match role.kind:
        # A card has a random number ("pick"), a place in the deck and a face. Two cards are shown,
        # since the second's formulas must avoid the card drawn first.
        case "pick" | "place" | "die" if has_deck and role.die < 2:
            return _Priority.PLAY
        case "fate" if role.die == 0:  # whether the move keeps the die or rolls it again
            return _Priority.PLAY
        case "decision" | "choice" | "score":  # the choice is what the strategy says
            return _Priority.PLAY
        # "after" is a value once a move has set variables, and "last" tracks the cards in a deck.
        case "round" | "value" | "tally" | "after" | "last":
            return _Priority.DETAIL
        case "total" | "figure":
            return _Priority.BOOKKEEPING
    return None
