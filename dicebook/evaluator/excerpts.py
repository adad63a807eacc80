"""Cut some cells out of a workbook, so that they can be recalculated quickly without the rest."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from dicebook.cells import Cell
from dicebook.evaluator.calculator import Calculator


def excerpt(whole: Calculator, cells: Collection[Cell]) -> Calculator:
    """A calculator for just some cells.

    The other cells are blank, unless the caller gives them values when it recalculates. It reuses
    the formulas that `whole` has compiled.
    """
    book = whole.book
    formulas = {cell: book.formulas[cell] for cell in cells if cell in book.formulas}
    constants = {cell: book.constants[cell] for cell in cells if cell in book.constants}
    return Calculator(replace(book, formulas=formulas, constants=constants, stored={}), like=whole)


def with_non_random_sources(whole: Calculator, cells: Iterable[Cell]) -> set[Cell]:
    """Some cells, with the non-random cells that they read, directly or through other such cells.

    If C1 is =A1+B1, where A1 is 10 and B1 is a die, then C1 comes back with A1 but not B1.
    """
    needed = set(cells)
    waiting = list(needed)
    while waiting:
        sources = set(whole.precedents(waiting.pop())) - needed - whole.random_cells
        needed |= sources
        waiting += sources
    return needed
