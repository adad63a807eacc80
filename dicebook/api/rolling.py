"""Roll a workbook's dice once, for the values that its file stores.

The values come from evaluating the formulas, not from the simulator, so that each checks the other.
A "draw" is the number that one die's RANDBETWEEN gives. The draws are kept with the values, so that
the recorded workbook can have them in place of its dice.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dicebook.api.laying_out import LaidOutGame
from dicebook.cells import Cell
from dicebook.evaluator import Book, Calculator, Draw
from dicebook.progress import Progress
from dicebook.workbook.assemble import plan_workbook
from dicebook.workbook.map import DrawKey
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.writing.writer import StoredValues

KnownDraws = Mapping[DrawKey, int]
"""What RANDBETWEEN gave, by part, player, row, roll and die."""


@dataclass(frozen=True)
class RolledWorkbook:
    """A workbook after one press of F9, ready to be written."""

    laid_out: LaidOutGame
    seed: int
    plan: WorkbookPlan
    stored: StoredValues
    formulas: Mapping[Cell, str]
    """What the stored values were calculated from."""


def roll(
    laid_out: LaidOutGame,
    seed: int,
    author: str,
    progress: Progress,
    *,
    caption: str | None = None,
    known: KnownDraws | None = None,
) -> RolledWorkbook:
    """Roll the dice from a seed, except those that are `known` from a saved run.

    The plan that it makes lists every cell of the workbook, with no values yet for the formulas.
    """
    byline = caption or f"Seed {seed}"
    if author:
        byline = f"{author} · {byline}"
    game = laid_out.solved.game
    plan = plan_workbook(game, laid_out.parts, laid_out.room, laid_out.long_run, byline)
    progress("Rolling the dice", 0)
    book = _as_book(plan)
    stored = _recalculate(plan, book, seed, known or {})
    return RolledWorkbook(laid_out, seed, plan, stored, book.formulas)


def recalculate_once(plan: WorkbookPlan, seed: int) -> StoredValues:
    """Evaluate every formula of a plan, and keep what each RANDBETWEEN drew."""
    return _recalculate(plan, _as_book(plan), seed, known={})


def _recalculate(plan: WorkbookPlan, book: Book, seed: int, known: KnownDraws) -> StoredValues:
    """Draw the dice here, and feed them to the evaluator as the results of RANDBETWEEN."""
    rng = np.random.default_rng(seed)
    draws, varying = _draw_dice(plan, rng)
    known_by_cell = _by_cell(plan, known)
    draws |= known_by_cell
    varying -= known_by_cell.keys()

    run = Calculator(book).recalculate(1, rng, draws=_for_the_evaluator(draws, varying))
    cells = list(book.formulas)
    values: dict[Cell, Any] = dict(zip(cells, run.values(cells)[:, 0].tolist(), strict=True))
    # Keep the evaluator's own draws too. The cell of a die that was not rolled shows "".
    draws |= {cell: int(values[cell]) for cell in varying if values[cell] != ""}
    return StoredValues(draws, values)


def _for_the_evaluator(draws: dict[Cell, int], varying: set[Cell]) -> dict[Draw, np.ndarray]:
    """Give each cell's RANDBETWEEN an array of its results, one for each recalculation.

    There is only one recalculation here, so a die that shows 4 gets [4]. A `varying` cell gets
    [NaN], which tells the evaluator to make the draw itself: its range depends on earlier draws,
    as with a card from those left.
    """
    numbers = np.array([np.nan if cell in varying else drawn for cell, drawn in draws.items()])
    arrays_of_one = numbers.reshape(-1, 1)
    first_in_cell = 0  # no cell has a second RANDBETWEEN
    return {
        Draw(cell, first_in_cell, "RANDBETWEEN"): array
        for cell, array in zip(draws, arrays_of_one, strict=True)
    }


def _draw_dice(plan: WorkbookPlan, rng: np.random.Generator) -> tuple[dict[Cell, int], set[Cell]]:
    """Draw a number for every die, needed or not. Also give the cells whose range varies."""
    draws: dict[Cell, int] = {}
    varying: set[Cell] = set()
    for sheet in plan.sheets:
        for filled in sheet.filled:  # each formula that is filled down a column
            if not filled.draw:
                continue
            cells = filled.cells(sheet.name)
            numbers = rng.integers(1, filled.draw.most + 1, len(filled.rows)).tolist()
            draws.update(zip(cells, numbers, strict=True))
            if filled.draw.varies:
                varying.update(cells)
    return draws, varying


def _by_cell(plan: WorkbookPlan, draws: KnownDraws) -> dict[Cell, int]:
    by_cell = {}
    for (part_number, player, row, roll_number, die), drawn in draws.items():
        part = plan.parts[part_number]
        column = part.draw_columns[player, roll_number, die]
        by_cell[Cell(part.sheet, part.play.first_row + row, column)] = drawn
    return by_cell


def _as_book(plan: WorkbookPlan) -> Book:
    return Book(
        sheets=[sheet.name for sheet in plan.sheets],
        constants=dict(plan.constants()),
        formulas=dict(plan.formulas()),
        names={name: str(area) for name, area in plan.names.items()},
    )
