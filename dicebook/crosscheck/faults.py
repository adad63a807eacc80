"""Report each wrong cell as a `Fault`, which says what it shows and what it should show.

One edit makes many cells wrong, so `causes_first` puts the likeliest cause before the rest.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from dicebook.cells import Cell
from dicebook.evaluator import Book, ErrorValue, as_text

MOST_FAULTS = 10
_MOST_TRACED = 200  # wrong cells whose causes are looked for

Plain = float | str | bool | None
"""A value that JSON can hold. None is a blank cell."""
Precedents = Callable[[Cell], Iterable[Cell]]
"""Gives the cells that a cell's formula reads."""


@dataclass(frozen=True)
class Fault:
    """A cell that is not as it should be."""

    cell: Cell
    formula: str | None
    """None where the cell has none."""
    dice: str
    """The dice that show the fault, with the standing and any changed inputs; or ""."""
    expected: Plain
    actual: Plain
    cause: str = ""
    """What is wrong, where it is more than a value: `expected` and `actual` are then words."""
    is_elsewhere: bool = False
    """Whether the fault is in a chart or a setting, so that the cell's formula is not quoted."""

    def __str__(self) -> str:
        if self.cause:
            lines = [f"{self.cell} {self.cause}: expected {self.expected}, found {self.actual}."]
        else:
            actual, expected = _spelt(self.actual), _spelt(self.expected)
            lines = [f"{self.cell} shows {actual} where the rules give {expected}."]
        if not self.is_elsewhere:
            lines.append(f"Formula: {self.formula}" if self.formula else "The cell has no formula.")
        if self.dice:
            lines.append(f"Dice: {self.dice}")
        return "\n  ".join(lines)


def fault_at(
    book: Book, cell: Cell, expected: Any, actual: Any, *, dice: str = "", cause: str = ""
) -> Fault:
    """Make a fault that quotes the cell's formula."""
    return Fault(cell, book.formulas.get(cell), dice, _plain(expected), _plain(actual), cause)


def _plain(value: Fraction | ErrorValue | Plain) -> Plain:
    if isinstance(value, Fraction):
        return float(value)
    return str(value) if isinstance(value, ErrorValue) else value


def _spelt(value: Plain) -> str:
    if value is None or value == "":
        return "nothing"
    return f'"{value}"' if isinstance(value, str) else as_text(value)


def causes_first(wrong: Collection[Cell], precedents: Precedents) -> list[Cell]:
    """List some of the wrong cells: first the causes, and then the cells that they mislead.

    A cause reads no wrong cell. If C reads B, B reads A and all are wrong, the order is A, B, C.
    """
    misled_by = _trace_back(wrong, precedents)
    causes = [cell for cell, source in misled_by.items() if source is None]
    ordered = causes or list(wrong)[:1]  # if the wrong cells read each other in a circle, take any
    for cause in ordered:  # a breadth-first search, so the list grows as it is read
        if len(ordered) >= MOST_FAULTS:
            break
        misled = [cell for cell, source in misled_by.items() if source == cause]
        ordered += [cell for cell in misled if cell not in ordered]
    return ordered[:MOST_FAULTS]


def _trace_back(wrong: Collection[Cell], precedents: Precedents) -> dict[Cell, Cell | None]:
    """Map wrong cells to a wrong cell that each reads, or to None if all that it reads is right."""
    misled_by: dict[Cell, Cell | None] = {}
    for start in list(wrong)[:_MOST_TRACED]:
        cell: Cell | None = start
        while cell and cell not in misled_by:
            misled_by[cell] = next((read for read in precedents(cell) if read in wrong), None)
            cell = misled_by[cell]
    return misled_by
