"""Choose what RAND and RANDBETWEEN give. A code says how far through its range a draw falls."""

import math
from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator import Calculator, ChosenDraws, Draw

CODES = 2**16

Codes = NDArray[np.uint16]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]


def random_codes(rng: np.random.Generator, *shape: int) -> Codes:
    """Four from each of the generator's numbers. `integers` takes several times as long."""
    count = math.prod(shape)
    return rng.bit_generator.random_raw(count // 4 + 1).view(np.uint16)[:count].reshape(shape)


def codes_for(faces: Ints, sides: int, rng: np.random.Generator) -> Codes:
    """Codes for faces counted from 0. Each falls anywhere in its face's share of the range."""
    return _first_codes(sides).take(faces) + random_codes(rng, *faces.shape) % (CODES // sides - 1)


@cache
def _first_codes(sides: int) -> Codes:
    return (-(-np.arange(sides) * CODES // sides)).astype(np.uint16)


def faces_of(codes: Codes, sides: int | Ints) -> Ints:
    """The faces, counted from 0, that codes stand for."""
    return (2 * codes.astype(np.intp) + 1) * sides // (2 * CODES)


class Draws:
    """A workbook's draws, numbered in reading order."""

    def __init__(self, calculator: Calculator) -> None:
        self._calculator = calculator

    @cached_property
    def each(self) -> list[Draw]:
        sheets = {sheet: place for place, sheet in enumerate(self._calculator.book.sheets)}
        draws = self._calculator.draws
        return sorted(draws, key=lambda d: (sheets[d.cell.sheet], d.cell.row, d.cell.column, d.nth))

    @cached_property
    def by_cell(self) -> dict[Cell, list[int]]:
        found: dict[Cell, list[int]] = {}
        for number, draw in enumerate(self.each):
            found.setdefault(draw.cell, []).append(number)
        return found

    def __len__(self) -> int:
        return len(self.each)

    def bounds(self, number: int) -> tuple[int, int] | None:
        return self._calculator.bounds(self.each[number])

    def suits(self, number: int, sides: int) -> bool:
        """Whether a draw can make a fair die with so many sides."""
        if self.each[number].function == "RAND":
            return True
        bounds = self.bounds(number)
        return bounds is not None and (bounds[1] - bounds[0] + 1) % sides == 0

    def chosen(self, codes: Mapping[int, Codes]) -> ChosenDraws:
        """Codes, by the number of each draw, as the evaluator takes them."""
        by_draw = {self.each[number]: each for number, each in codes.items()}
        return ChosenDraws(self._calculator, by_draw, CODES)
