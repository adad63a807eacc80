"""Guess which cells show a workbook's results, for a user who has asked for none.

A result is a cell that gathers many random draws. If A1:A1000 each roll a die, and C1 is their
average, then C1 gathers 1,000 draws and is a result, while A1 gathers one and is not.

The results are the first of these that the workbook has:

1. The cells that the author named, if one of them gathers many draws.
2. The cells that gather the most draws.
3. If nothing that can be calculated depends on chance, the formulas that no other formula reads.
4. The cells that cannot be calculated (`calculator.problems`), so that the user learns why.

The copies of one formula are a family. A family counts once, by its last cell, since a running
total ends there.
"""

from collections import defaultdict
from collections.abc import Hashable
from fractions import Fraction

from dicebook.cells import Cell
from dicebook.errors import InputError
from dicebook.evaluator.book import Book
from dicebook.evaluator.calculator import Calculator
from dicebook.evaluator.typed_references import named_cells

_FEW_COPIES = 5  # up to this many, side by side, are more likely results than a row of trials
_MOST_CANDIDATES = 300  # counting the draws that a cell depends on is slow

# The fewest draws that a result may gather, compared with the cell that gathers the most.
_SHARE_FOR_A_MAIN_RESULT = Fraction(1, 2)
_SHARE_FOR_A_LESSER_RESULT = Fraction(1, 10)


def results_of(calculator: Calculator) -> dict[str, Cell]:
    """The cells that seem to be the results, each by its name or else its address."""
    if not calculator.book.formulas:
        raise InputError(
            "--cell",
            "the workbook has no formulas",
            "give one that has some.",
            "no-formulas",
            field="cells",
        )
    unused = calculator.unused_cells()  # the formulas that no other formula reads
    families = _families_of_copies(calculator)
    draws = _draws_of_candidates(calculator, families, set(unused))

    named = _named_cells(calculator)
    main_draws = _SHARE_FOR_A_MAIN_RESULT * max(draws.values(), default=0)
    if any(calculator.draws_gathered(cell) >= main_draws for cell in named.values()):
        return named

    cells = _gathering_most_draws(calculator.book, draws, families, unused)
    if not cells:
        cells = _read_by_no_formula(calculator, families, unused)
    if not cells:
        cells = list(calculator.problems)
    names = {cell: name for name, cell in named.items()}
    return {names.get(cell, str(cell)): cell for cell in cells}


def _named_cells(calculator: Calculator) -> dict[str, Cell]:
    """The named cells that depend on chance, or might: one with a problem cannot be judged."""
    return {
        name: cell
        for name, cell in named_cells(calculator.book).items()
        if cell in calculator.problems or calculator.is_random(cell)
    }


def _gathering_most_draws(
    book: Book, draws: dict[Cell, int], families: list[list[Cell]], unused: list[Cell]
) -> list[Cell]:
    """The cells of `draws` that gather enough: those with no copies first, then by most draws."""
    without_copies = {family[0] for family in families if len(family) == 1}
    final = without_copies.intersection(unused)  # these are shown however few their draws
    lesser_draws = _SHARE_FOR_A_LESSER_RESULT * max(draws.values(), default=0)
    cells = book.in_reading_order(
        cell for cell, count in draws.items() if count >= lesser_draws or cell in final
    )
    return sorted(cells, key=lambda cell: (cell not in without_copies, -draws[cell]))


def _read_by_no_formula(
    calculator: Calculator, families: list[list[Cell]], unused: list[Cell]
) -> list[Cell]:
    """The unused cells that end a family, or that cannot be calculated."""
    last_copies = {family[-1] for family in families}
    return [cell for cell in unused if cell in last_copies or cell in calculator.problems]


def _families_of_copies(calculator: Calculator) -> list[list[Cell]]:
    """The cells that share each formula, in order. A few side by side are each taken alone."""
    by_formula: defaultdict[Hashable, list[Cell]] = defaultdict(list)
    for copies in calculator.copies:
        by_formula[copies.formula] += copies.place.cells()
    families = []
    for cells in by_formula.values():
        are_few = len(cells) <= _FEW_COPIES
        are_side_by_side = are_few and not any(cell.below() in cells for cell in cells)
        if are_side_by_side:
            families += [[cell] for cell in cells]
        else:
            families.append(sorted(cells))
    return families


def _draws_of_candidates(
    calculator: Calculator, families: list[list[Cell]], unused: set[Cell]
) -> dict[Cell, int]:
    """How many draws each likely result depends on.

    The likeliest are formulas with no copies, and among equals those that no formula reads.
    """
    random = [
        family
        for family in families
        if family[-1] not in calculator.problems and calculator.is_random(family[-1])
    ]
    random.sort(key=lambda family: (len(family) > 1, family[-1] not in unused))
    candidates = [family[-1] for family in random[:_MOST_CANDIDATES]]
    return {cell: calculator.draws_gathered(cell) for cell in candidates}
