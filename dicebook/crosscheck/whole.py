"""Recalculate the whole workbook with the dice of some trials, and compare every cell."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from dicebook.crosscheck.draws import Draws, Feed
from dicebook.crosscheck.facts import Trial, mapped_cells
from dicebook.crosscheck.faults import Fault
from dicebook.crosscheck.map_check import cells_of
from dicebook.crosscheck.saved import Saved
from dicebook.crosscheck.shown import die_of
from dicebook.evaluator import Calculator, Cell


@dataclass
class Whole:
    """A workbook under test, compiled."""

    saved: Saved
    calculator: Calculator
    rng: np.random.Generator
    recalculations: int = 0
    turns: int = 0

    @cached_property
    def cells(self) -> list[Cell]:
        return mapped_cells(self.saved)

    @cached_property
    def draws(self) -> Draws:
        return Draws(self.saved, self.calculator)

    def replay(self, trial: Trial, expected: Sequence[Any] | None = None) -> list[Fault]:
        inputs = {
            Cell(*self.saved.layout.inputs[name]): float(value)
            for name, value in trial.inputs.items()
            if value != self.saved.inputs[name]
        }
        run = self.calculator.recalculate(1, self.rng, draws=self._feed(trial), inputs=inputs)
        self.recalculations += 1
        self.turns += sum(played.turns for played in trial.parts)
        actual = run.values(self.cells)[:, 0].tolist()
        return trial.compare(
            self.cells, expected or trial.values(), actual, self.calculator.precedents
        )

    def _feed(self, trial: Trial) -> Feed:
        cells, numbers = [], []
        for played in trial.parts:
            table = played.map.play
            for column in filter(lambda column: column.draws, table.columns):
                die = die_of(column)
                for cell, row in zip(
                    cells_of(played.map.sheet, table, column), played.rows, strict=False
                ):
                    if number := row.number(column, die):
                        cells.append(cell)
                        numbers.append(number)
        return self.draws.feed(cells, np.array(numbers).reshape(-1, 1), self.rng)
