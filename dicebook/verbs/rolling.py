"""Press F9 once on a planned workbook, for the values that the file stores."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from dicebook.evaluator import Book, Calculator, Cell, Draw
from dicebook.workbook.layout import At, DrawKey, die_of
from dicebook.workbook.plan import Plan
from dicebook.workbook.write import Recalculated

KnownDraws = Mapping[DrawKey, int]
"""What RANDBETWEEN gave, by part, player, row, roll and die."""


def _draw_dice(plan: Plan, rng: np.random.Generator) -> dict[At, int]:
    """A result for every draw of the workbook, needed or not."""
    draws: dict[At, int] = {}
    for sheet in plan.sheets:
        for filled in sheet.filled:
            if filled.sides:
                numbers = rng.integers(1, filled.sides + 1, len(filled.rows)).tolist()
                draws.update(zip(filled.cells(sheet.name), numbers, strict=True))
    return draws


def roll_once(plan: Plan, seed: int, known: KnownDraws) -> Recalculated:
    """The values come from the formulas, not from the simulator, so that each checks the other."""
    rng = np.random.default_rng(seed)
    draws = _draw_dice(plan, rng) | _place(plan, known)
    book = Book(
        sheets=[sheet.name for sheet in plan.sheets],
        constants={Cell(*at): value for at, value in plan.constants()},
        formulas={Cell(*at): formula for at, formula in plan.formulas()},
        names={name: str(area) for name, area in plan.names.items()},
    )
    numbers = np.array(list(draws.values())).reshape(-1, 1)
    fed = {Draw(Cell(*at), 0, "RANDBETWEEN"): each for at, each in zip(draws, numbers, strict=True)}
    run = Calculator(book).recalculate(1, rng, draws=fed)
    cells = list(book.formulas)
    values: dict[Any, Any] = dict(zip(cells, run.values(cells)[:, 0].tolist(), strict=True))
    return Recalculated(draws, values)


def _place(plan: Plan, draws: KnownDraws) -> dict[At, int]:
    columns = {
        (number, column.player, column.draws, die_of(column.shows)): column.index
        for number, part in enumerate(plan.parts)
        for column in part.play.columns
        if column.draws
    }
    placed = {}
    for (number, player, row, roll, die), drawn in draws.items():
        part = plan.parts[number]
        placed[At(part.sheet, part.play.first_row + row, columns[number, player, roll, die])] = (
            drawn
        )
    return placed
