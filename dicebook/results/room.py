"""How many rolls each part's sheet has space for, and how far its inputs can then be edited.

A turn of Pig can go on for ever, but a sheet has space for a fixed number of rolls, and play that
needs more is cut off. `Room` is what play needs, and `SheetSize` is what is built.

Rolls fill stretches of cells, and a "capacity" is the most rolls that one stretch holds:

    Layout                      Capacities  Stretches
    a row for each round        (12, 9)     one for each player: the columns of their turn
    a log: a row for each roll  (800,)      only one, which all turns share: the log's rows
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

Layout = Literal["auto", "rounds", "rolls"]
"""The layout that a user asks for: a row for each round, or for each roll."""


@dataclass(frozen=True)
class Room:
    """How much of a sheet a part needs, so that play almost never runs off it."""

    capacities: tuple[int, ...]
    risk: float
    """The chance, in one recalculation, that this is too few. 0 when the rules set the limit."""

    @property
    def log_rows(self) -> int:
        """The one capacity of a log."""
        (rows,) = self.capacities
        return rows


class SheetSize(NamedTuple):
    """The layout and size that one part's sheet is built with."""

    is_by_roll: bool
    """Whether the sheet is a log."""
    capacities: tuple[int, ...]
    """They may be more than play needs, to leave room for edited inputs."""
    rows_needed: int = 0
    """The rows that a log needs with the inputs as built.

    It is 0 for a sheet that is not a log, and for one that was read from a saved workbook.
    """
    risk: float | None = None
    """The chance that play outlasts the sheet, with the inputs at their worst; if it is known."""
    usual_rows: int = 0
    """The rows of a log that nearly every run fills, which are printed. 0 if that is not known."""

    @property
    def log_rows(self) -> int:
        """The one capacity of a log."""
        (rows,) = self.capacities
        return rows


@dataclass(frozen=True)
class WorkbookRoom:
    """The sizes of a workbook's sheets, and how far its inputs can be edited within them."""

    sizes: list[SheetSize]
    """One for each part."""
    ranges: dict[str, tuple[int | Fraction, int | Fraction]]
    """For each input that can lengthen play, the lowest and highest values that have room."""
