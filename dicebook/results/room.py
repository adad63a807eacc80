"""How many rolls each part's sheet has space for, and how far its inputs can then be edited.

A turn of Pig can go on for ever, but a sheet has space for a fixed number of rolls, and play that
needs more is cut off. `Room` is what play needs, and `SheetSize` is what is built. Both count
`rolls` in the way that suits the layout:

    a row for each round        (12, 9)     a turn has columns for 12 rolls, or 9 for player 2
    a log: a row for each roll  (800,)      the log has 800 rows
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal, NamedTuple

Layout = Literal["auto", "rounds", "rolls"]
"""The layout that a user asks for: a row for each round, or for each roll."""


@dataclass(frozen=True)
class Room:
    """How much of a sheet a part needs, so that play almost never runs off it."""

    rolls: tuple[int, ...]
    risk: float
    """The chance, in one recalculation, that this is too few. 0 when the rules set the limit."""


class SheetSize(NamedTuple):
    """The layout and size that one part's sheet is built with."""

    is_by_roll: bool
    """Whether the sheet is a log."""
    rolls: tuple[int, ...]
    """It may be more than play needs, to leave room for edited inputs."""
    rows_needed: int = 0
    """The rows that a log needs with the inputs as built.

    It is 0 for a sheet that is not a log, and for one that was read from a saved workbook.
    """
    risk: float | None = None
    """The chance that play outlasts the sheet, with the inputs at their worst; if it is known."""
    usual_rows: int = 0
    """The rows of a log that nearly every run fills, which are printed. 0 if that is not known."""


@dataclass(frozen=True)
class WorkbookRoom:
    """The sizes of a workbook's sheets, and how far its inputs can be edited within them."""

    sizes: list[SheetSize]
    """One for each part."""
    ranges: dict[str, tuple[int | Fraction, int | Fraction]]
    """For each input that can lengthen play, the lowest and highest values that have room."""
