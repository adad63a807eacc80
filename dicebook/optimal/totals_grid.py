"""Number every pair of totals that a turn can start from, so that arrays can be indexed by them.

Such a pair, as in "30 points against 50", is a standing. `TotalsGrid` numbers the standings, and
`TurnChances` lists the scores that a turn can make from each.

Totals and scores are counted in "units": the step between possible totals. In a game of half
points the unit is 1/2, and a total of 3 points is 6 units.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from dicebook.exact.turn_table import TurnTable
from dicebook.game.expression import Number
from dicebook.optimal.search_limits import NoBestPlay
from dicebook.simulation.encoding import Column, Matrix, column_of, is_whole
from dicebook.simulation.expressions import apply
from dicebook.simulation.limits import GAME, TooLarge

_MOST_STANDINGS = 250_000
ONLY_ZERO = range(1)
"""The totals that a player can have before their first turn."""

Worth = Callable[[Matrix, Matrix], Matrix]
"""`worth(standings, scores)`: the value of ending a turn with each score, from each standing given
by its number. In a race, a score that reaches the goal is worth 1, as a chance of winning."""


@dataclass(frozen=True)
class TotalsGrid:
    """Every pair of a player's own total and the other player's, numbered from 0.

    With both totals from 0 to 9, standing 37 is an own total of 3 against 7.
    """

    unit: Number
    own_range: range = ONLY_ZERO
    other_range: range = ONLY_ZERO

    def __post_init__(self) -> None:
        if self.size > _MOST_STANDINGS:
            raise TooLarge(GAME, f"has more than {_MOST_STANDINGS:,} standings when play is free")

    @property
    def size(self) -> int:
        return len(self.own_range) * len(self.other_range)

    @cached_property
    def own(self) -> Column:
        """The player's own total at each standing."""
        return np.arange(self.own_range.start, self.own_range.stop).repeat(len(self.other_range))

    @cached_property
    def other(self) -> Column:
        """The other's total at each standing."""
        others = np.arange(self.other_range.start, self.other_range.stop)
        return np.tile(others, len(self.own_range))

    def number(self, own: Matrix, other: Matrix | int = 0) -> Matrix:
        """The number of the standing with these totals, or of the nearest that is on the grid."""
        row = np.minimum(np.maximum(own - self.own_range.start, 0), len(self.own_range) - 1)
        width = len(self.other_range)
        if width == 1:
            return np.asarray(row)
        return np.asarray(row * width + np.clip(other - self.other_range.start, 0, width - 1))

    def standings(self, round_: int) -> dict[str, Column]:
        """Every standing, in the names that the rules read."""
        banked, opponent = self._in_points(self.own), self._in_points(self.other)
        return {"round": np.array([round_]), "banked": banked, "opponent": opponent}

    def _in_points(self, units: Column) -> Column:
        return units if self.unit == 1 else apply("*", units, column_of([self.unit]))

    def in_units(self, scores: Column) -> Column:
        """Some scores, as whole numbers of units.

        The simulator's columns hold fractions encoded as integers, so `apply` does the arithmetic.
        """
        units = scores if self.unit == 1 else apply("/", scores, column_of([self.unit]))
        if not is_whole(units):
            raise NoBestPlay("the game has scores that fall between ever finer steps")
        return units


class TurnChances(NamedTuple):
    """The chance of each score of a turn from each standing of a grid, as parallel arrays.

    From standing `standing[i]`, the turn scores `score[i]` with the chance `chance[i]`.
    """

    standing: Column
    score: Column
    """In units."""
    chance: Column

    @classmethod
    def joined(cls, lots: Iterable["TurnChances"]) -> "TurnChances":
        """Join the entries for several groups of standings."""
        return cls(*map(np.concatenate, zip(*lots, strict=True)))


def strategy_chances(
    table: TurnTable, grid: TotalsGrid, round_: int = 1, *, as_other: bool = False
) -> TurnChances:
    """The chances of a fixed strategy's scores, when the grid's own player or the other uses it."""
    standings = grid.standings(round_)
    if as_other:
        standings |= {"banked": standings["opponent"], "opponent": standings["banked"]}
    standing, endings, chance = table.turns(standings, grid.size)
    return TurnChances(standing, grid.in_units(endings.scores), chance)
