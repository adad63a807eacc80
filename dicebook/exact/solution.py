"""All that the solver finds about a part, before it is worded as answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from dicebook.exact.spread import Chance, Spread, mean, spread_of
from dicebook.game.model import Figure, Part
from dicebook.play.codes import Column
from dicebook.play.columns import Columns, evaluate
from dicebook.play.seat import input_columns


@dataclass(frozen=True)
class FigureLaw:
    """A figure's value in one turn taken at random, or in one game."""

    spread: Spread
    mean: Chance
    lost: float
    """The chance left out by truncation."""
    runs: Callable[[], Column] | None = None
    """Where rounds affect each other: draws the figure's sum over each of many games."""

    @classmethod
    def of(
        cls, values: Column, chances: Column, lost: float, runs: Callable[[], Column] | None = None
    ) -> "FigureLaw":
        spread = spread_of(values, chances)
        return cls(spread, mean(spread), lost, runs)


@dataclass(frozen=True)
class TurnLaw:
    """One player's turns."""

    scores: Spread
    tail: list[float]
    """No turn is more likely than this to need more than 0, 1, 2... rolls."""
    ends_met: frozenset[int]
    rules_met: frozenset[int]


@dataclass(frozen=True)
class Solution:
    figures: Mapping[str, FigureLaw]
    turns: list[TurnLaw]
    results: Spread | None
    """In a series: the rounds that a race takes, or else player 1's final score."""
    wins: list[Chance]
    """For each player of a match."""
    lost: float


def game_figure(
    part: Part, figure: Figure, names: Columns, chances: Column, lost: float
) -> FigureLaw:
    """A figure of games, given each way that a game can end for its player."""
    values = evaluate(figure.expression, {**input_columns(part.rules), **names})
    return FigureLaw.of(values, chances, lost)
