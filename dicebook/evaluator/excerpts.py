"""Cut some cells out of a workbook, and choose what their draws give."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.frame import Draw
from dicebook.evaluator.calculator import Calculator

_UNKNOWN = np.nan, np.nan


def excerpt(whole: Calculator, cells: Collection[Cell]) -> Calculator:
    """A small book that is quick to recalculate. Every other cell is blank, or can be an input."""
    book = whole.book
    formulas = {cell: book.formulas[cell] for cell in cells if cell in book.formulas}
    constants = {cell: book.constants[cell] for cell in cells if cell in book.constants}
    return Calculator(replace(book, formulas=formulas, constants=constants, stored={}), whole)


def with_fixed_cells(whole: Calculator, cells: Iterable[Cell]) -> set[Cell]:
    """Some cells, and the cells that they need which no draw affects."""
    needed = set(cells)
    waiting = list(needed)
    while waiting:
        sources = set(whole.precedents(waiting.pop())) - needed - whole.random_cells
        needed |= sources
        waiting += sources
    return needed


class ChosenDraws(Mapping[Draw, Array]):
    """Draws for `recalculate`, each given as how far through its range it falls, from 0 to 1.

    So one share means the same face whether the die is RANDBETWEEN(1,6) or INT(RAND()*6)+1. A NaN
    is left to chance. With `steps`, a choice is instead the number of one of so many equal steps.
    """

    def __init__(self, whole: Calculator, chosen: Mapping[Draw, Array], steps: int = 0) -> None:
        self._whole, self._chosen, self._steps = whole, chosen, steps

    def __getitem__(self, draw: Draw) -> Array:
        bounds = None if draw.function == "RAND" else self._whole.bounds(draw) or _UNKNOWN
        if self._steps:
            return _at_each_step(self._steps, bounds).take(self._chosen[draw])
        return _results(np.asarray(self._chosen[draw]), bounds)

    def __iter__(self) -> Iterator[Draw]:
        return iter(self._chosen)

    def __len__(self) -> int:
        return len(self._chosen)


def _results(shares: Array, bounds: tuple[float, float] | None) -> Array:
    return np.floor(shares * (bounds[1] - bounds[0] + 1)) + bounds[0] if bounds else shares


@lru_cache(maxsize=16)
def _at_each_step(steps: int, bounds: tuple[float, float] | None) -> Array:
    """As bytes where they fit, for such a table stays in the processor's cache."""
    results = _results((np.arange(steps) + 0.5) / steps, bounds)
    return results.astype(np.int8) if bounds and -128 <= bounds[0] <= bounds[1] < 128 else results
