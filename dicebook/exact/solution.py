"""What the exact solver finds about a part, as distributions. `answers` makes results of them.

A `Distribution` is a dict of each value and its chance. A `Column` is an array, and a value in one
is "encoded" as an integer, as the simulator stores it.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import nan

import numpy as np

from dicebook.exact.distribution import Chance, Distribution, distribution_of, mean
from dicebook.game.expression import Number
from dicebook.game.model import Figure, Part
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.expressions import Columns, evaluate
from dicebook.simulation.figures import LEFT_OUT_CODE
from dicebook.simulation.scopes import input_columns


@dataclass(frozen=True)
class FigureDistribution:
    """The distribution of a figure's "term": its value in a random turn or, in a series, a game.

    For a figure with a `given` it is conditional on that, and is empty if that never holds.
    """

    distribution: Distribution
    mean: Chance
    lost: float
    """The chance that was left out where endless play had to be cut off."""
    chance_given: float = 1.0
    """The chance that a turn or game has a term at all."""
    sample_terms: Callable[[], Matrix] | None = None
    """Draws `terms[round, game]` for many games. It is given where rounds affect each other."""
    extremes: tuple[Number, Number] | None = None
    """The lowest and highest terms, where those are known although too rare to be listed."""

    @classmethod
    def of(cls, values: Column, chances: Column, lost: float) -> "FigureDistribution":
        """Make one from the figure's encoded value in each way that play can go, and its chance."""
        has_term = values != LEFT_OUT_CODE
        if has_term.all():
            distribution = distribution_of(values, chances)
            return cls(distribution, mean(distribution), lost)
        chances = chances[np.broadcast_to(has_term, len(chances))]
        given = chances.sum()
        if not given:
            return cls({}, nan, lost, chance_given=0.0)
        distribution = distribution_of(values[has_term], chances / given)
        return cls(distribution, mean(distribution), lost / float(given), float(given))

    @classmethod
    def of_games(
        cls, part: Part, figure: Figure, scope: Columns, chances: Column, lost: float
    ) -> "FigureDistribution":
        """Make one by evaluating a figure for each way that a game can end.

        `scope` has the names that the figure reads, such as `won`, with an entry for each way.
        """
        values = evaluate(figure.expression, {**input_columns(part.rules), **scope})
        return cls.of(values, chances, lost)


@dataclass(frozen=True)
class TurnDistribution:
    """One player's turns: what they score, how long they last, and which rules they use."""

    scores: Distribution
    tail: list[float]
    """The chance that a turn needs more than 0, 1, 2... rolls: the greatest over its standings."""
    ends_met: frozenset[int]
    """The numbers of the ends that can apply. An end is a rule that ends a turn, as a bust does."""
    rules_met: frozenset[int]
    """The numbers of the strategy's rules that can apply."""
    steps: int = 0
    """How many results of the dice were worked through to find this."""


@dataclass(frozen=True)
class PartSolution:
    """All the distributions of one part."""

    figures: Mapping[str, FigureDistribution]
    """It lacks any figure that alone would have made the part too large to solve."""
    turns: list[TurnDistribution]
    """For each player."""
    results: Distribution | None
    """In a series: the rounds that a race takes, or else player 1's final score."""
    wins: list[Chance]
    """For each player of a match."""
    lost: float
    """The chance that was left out of a whole game."""
    steps: int = 0
    """How many moves from one standing to the next were followed to find this."""
