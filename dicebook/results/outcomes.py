"""The ways in which one turn can go, listed so that the Odds sheet can work out their chances.

A turn is a graph. A *position* is how things stand just before a roll, and each way for its dice to
land is an *outcome*. An outcome either ends the turn, or leads by some move to another position.
In Pig, "a turn total of 7" is a position with six outcomes. The 1 ends the turn, and the 4 leads to
"a turn total of 11" if the player rolls on.

The sheet's inputs can be changed, so all this is listed for several values of them at once. If an
input sets how likely a face is, as on a loaded die, that face's weight is *live*.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from dicebook.game.expression import Face, Held, Number
from dicebook.game.model import Figure
from dicebook.game.turn_model import Rules, Strategy

MOST_OUTCOMES = 3_000
"""A turn with more than this is not listed."""


class Position(NamedTuple):
    """How things stand just before a roll."""

    roll: int
    """The roll's number, from 1. If the rules ask only `roll == 1`, every later roll is 2."""
    fates: tuple[str, ...]
    """What happens to each die: "roll", "keep", "aside" or "out"."""
    faces: tuple[Face | None, ...]
    """What each die shows, if it is kept or set aside."""
    variables: tuple[Held, ...]
    """The value of each variable that the turn keeps track of. A tally's is a tuple."""
    gone: tuple[Face, ...] = ()
    """The cards that have been drawn."""


class MoveMade(NamedTuple):
    """A decision to roll again: the move's label, and how it leaves the dice and the variables."""

    label: str
    fates: tuple[str, ...]
    variables: tuple[Held, ...]


class LiveFace(NamedTuple):
    """A face whose weight follows the inputs."""

    pool: int
    """The index of its dice in `Rules.dice`."""
    number: int
    """Its place among their faces, from 1."""


@dataclass
class Outcome:
    """One way for the dice of a position to land. The dice of a pool are in rising order."""

    position: int
    """The index of that position."""
    faces: tuple[Face | None, ...]
    ways: int
    out_of: int
    """`ways / out_of` is the chance of the dice whose weights are not live."""
    live_faces: Mapping[LiveFace, int]
    """How many of the other dice show each face."""
    leads_to: dict[MoveMade, int] = field(default_factory=dict)
    """The next position after each move. Which move is made, if any, may depend on the inputs."""

    def chance(self, rules: Rules) -> float:
        """The chance of this outcome from its position, with the weights that these rules have."""
        chance = self.ways / self.out_of
        for face, times in self.live_faces.items():
            dice = rules.dice[face.pool]
            chance *= (dice.weights[face.number - 1] / dice.ways) ** times
        return chance


@dataclass
class TurnOutcomes:
    """One strategy's turn from one standing. Positions count from 0."""

    rules: Rules
    strategy: Strategy
    seats: list[tuple[int, int]]
    """Who takes this turn, as (part, player), each counted from 0."""
    standing: tuple[int, int, int] | None
    """The round, the player's total and the opponent's; None if they make no difference."""
    figures: list[Figure]
    """The figures whose expectation follows from this turn alone."""
    names: frozenset[str]
    """The values and variables that the turn keeps track of."""
    positions: list[Position] = field(default_factory=list)
    """Empty if there are too many. Unless the turn has a loop, none leads to an earlier one."""
    outcomes: list[Outcome] = field(default_factory=list)
    """In order of position."""
    starts: dict[tuple[Held, ...], int] = field(default_factory=dict)
    """The position in which the turn starts, which an input may change.

    A key has the numbers of dice that the strategy starts with, and then each variable's start.
    """
    scores: list[Number] = field(default_factory=list)
    """Every score that the turn can end with, in rising order."""
    rolls_to_follow: int = 0
    """In a turn that can come back to a position, enough rolls to end almost every turn.

    It is 0 if the turn has no such loop.
    """
    changes_covered: list[dict[str, Number]] = field(default_factory=list)
    """The changes of inputs that all this was listed for, such as {"hold_at": 25}."""
