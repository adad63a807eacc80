"""Say why a cell cannot be calculated.

Code that meets such a formula raises a FormulaError, which is caught and kept as the cell's
Problem. The functions at the end word the errors that several modules raise.
"""

from typing import Literal, NamedTuple

from dicebook.cells import Cell
from dicebook.errors import DicebookError

Kind = Literal[
    "unsupported function",
    "circular reference",
    "outside link",
    "array formula",
    "syntax",
    "unknown name",
    "unsupported",
]


class Problem(NamedTuple):
    """What stops a cell. `cell` is where the trouble starts, which may be further upstream."""

    kind: Kind
    cell: Cell
    detail: str

    def __str__(self) -> str:
        return f"{self.cell}: {self.detail}"


class FormulaError(DicebookError):
    """A formula that cannot be calculated. Whoever knows its cell makes a Problem of it."""

    def __init__(self, kind: Kind, detail: str) -> None:
        super().__init__(detail)
        self.kind = kind
        self.detail = detail

    def at(self, cell: Cell) -> Problem:
        return Problem(self.kind, cell, self.detail)


def unsupported_function(name: str) -> FormulaError:
    return FormulaError("unsupported function", f"the function {name} is not supported")


def size_by_chance(name: str) -> FormulaError:
    """The refusal of a function whose result would change its size between recalculations."""
    detail = f"{name} with a size that depends on chance is not supported"
    return FormulaError("array formula", detail)


def wrong_count(name: str, count: int) -> FormulaError:
    return FormulaError("syntax", f"{name} is not supported with {count} argument(s)")


def needs_array_formula(name: str) -> FormulaError:
    return FormulaError("array formula", f"{name} over an array is not supported")


def across_sheets() -> FormulaError:
    return FormulaError("unsupported", "a range across several sheets is not supported")
