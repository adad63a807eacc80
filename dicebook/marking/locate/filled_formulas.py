"""Find the formulas that were filled down a column or along a row."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass
from itertools import pairwise
from operator import itemgetter

from dicebook.cells import Cell
from dicebook.marking.locate.live_cells import LiveCells

_LONG = 20  # so many copies of a formula are one for each round, and not a few figures
_MOST = 0.9  # the share of the rounds that a cell must read to be counting them up
# What is left is the same in a copy with a slipped reference, a longer sum or a mistyped number.
_REFERENCE_OR_NUMBER = re.compile(r"(?:[,+]?\$?[A-Za-z]{0,3}\$?\d+|\s)+")


@dataclass(frozen=True)
class FilledFormula:
    """Live cells in one column or one row whose formulas have one shape."""

    cells: tuple[int, ...]
    across: bool


def filled_formulas(live: LiveCells) -> list[FilledFormula]:
    """Every live cell is in one run, which goes whichever way is longer."""
    shape_of: dict[Hashable, str] = {}
    shapes: dict[int | None, str] = {}
    for copies in live.calculator.copies:
        if copies.formula not in shape_of:
            text = live.book.formulas[Cell(*copies.place[:3])]
            shape_of[copies.formula] = _REFERENCE_OR_NUMBER.sub("", text)
        shapes |= dict.fromkeys(live.numbers_down(copies.place), shape_of[copies.formula])
    places = [(shapes.get(number, ""), *cell) for number, cell in enumerate(live.cells)]
    along, down = (Counter(map(itemgetter(0, 1, axis), places)) for axis in (2, 3))
    runs: dict[tuple[bool, str, str, int], list[int]] = {}
    for number, (shape, sheet, row, column) in enumerate(places):
        across = along[shape, sheet, row] > down[shape, sheet, column]
        runs.setdefault((across, shape, sheet, row if across else column), []).append(number)
    return [FilledFormula(tuple(cells), key[0]) for key, cells in runs.items()]


def fewest_copies(rounds: int) -> int:
    """So many copies of a formula are one for each round."""
    return min(_LONG, max(rounds - 2, 3))  # in a short game; its first and last rows may differ


def summary_cells(
    live: LiveCells, runs: list[FilledFormula], rounds: int
) -> tuple[list[int], list[int]]:
    """The cells that stand alone, and the last copy of each formula that is in every round."""
    long = fewest_copies(rounds)
    alone: list[int] = []
    feet: list[int] = []
    for run in runs:
        is_tally = all(len(live.reads[cell]) >= _MOST * rounds for cell in run.cells)
        if len(run.cells) < long or (is_tally and len(run.cells) < _MOST * rounds):
            alone += run.cells
        else:
            feet.append(run.cells[-1])
    return alone, feet


def split_at_headings(live: LiveCells, run: FilledFormula) -> list[FilledFormula]:
    """The pieces of a run that text comes between, as when parts are stacked."""
    pieces = [[run.cells[0]]]
    for before, after in pairwise(run.cells):
        between = _between(live.cells[before], live.cells[after], 1)
        if between and any(isinstance(live.book.constants.get(cell), str) for cell in between):
            pieces.append([])
        pieces[-1].append(after)
    return [FilledFormula(tuple(piece), run.across) for piece in pieces]


def gaps_in(cells: list[Cell]) -> list[Cell]:
    """Where a line of cells skips a step, and the step before it and the step after it."""
    steps = [(b.row - a.row, b.column - a.column) for a, b in pairwise(cells)]
    if not steps:
        return []
    (rows, columns), _ = Counter(steps).most_common(1)[0]
    first, last = cells[0], cells[-1]
    inside = [gap for a, b in pairwise(cells) for gap in _between(a, b, max(rows, columns, 1))]
    before = Cell(first.sheet, first.row - rows, first.column - columns)
    return [*inside, before, Cell(last.sheet, last.row + rows, last.column + columns)]


def _between(first: Cell, last: Cell, step: int) -> list[Cell]:
    sheet, row, column = first
    if column == last.column:
        return [Cell(sheet, each, column) for each in range(row + step, last.row, step)]
    columns = range(column + step, last.column, step) if row == last.row else ()
    return [Cell(sheet, row, each) for each in columns]
