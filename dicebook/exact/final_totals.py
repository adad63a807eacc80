"""Compare the final totals of players who were solved apart: who wins, and each figure of games.

`totals` has a distribution for each player, which is a dict of each total and its chance. They are
independent, so the chance of two totals together is the product of their own.

A figure of games can read `score` (the player's total), `other` (the best of the other totals),
`won` and `turns`. A "scope" has an array for each, with an entry for each way the game can end.
"""

from collections.abc import Sequence

import numpy as np

from dicebook.exact.distribution import (
    Chance,
    Distribution,
    chances_below,
    chances_of,
    highest_of,
    negated,
)
from dicebook.exact.solution import FigureDistribution
from dicebook.game.model import Figure, Part
from dicebook.simulation.encoding import Column, column_of
from dicebook.simulation.expressions import Columns, apply
from dicebook.simulation.limits import GAME, check_steps
from dicebook.simulation.seat import needs_other


def best_of_others(part: Part, distributions: Sequence[Distribution], player: int) -> Distribution:
    """The distribution of the best score among the other players, or of 0 if there are none."""
    others = [scores for other, scores in enumerate(distributions) if other != player]
    if not others:
        return {0: 1}
    if len(others) == 1:
        return others[0]
    if part.rules.lowest_wins:
        return negated(highest_of([negated(scores) for scores in others]))
    return highest_of(others)


def chance_to_win(part: Part, totals: Sequence[Distribution], player: int) -> Chance:
    """The chance that a player's total beats every other. A tie is nobody's win."""
    scope, chances = _by_total_and_result(part, totals, player)
    return sum(chances[scope["won"] == 1].tolist())


def figure_of_games(
    part: Part, figure: Figure, totals: Sequence[Distribution], lost: float
) -> FigureDistribution:
    """A figure's distribution in one game. `lost` is the chance that the totals leave out."""
    if needs_other(figure):
        scope, chances = _by_both_totals(part, totals, figure.player)
    else:
        scope, chances = _by_total_and_result(part, totals, figure.player)
    return FigureDistribution.of_games(part, figure, scope, chances, lost)


def _by_total_and_result(
    part: Part, totals: Sequence[Distribution], player: int
) -> tuple[Columns, Column]:
    """The ways for a player's game to end, as the names that a figure reads, and their chances.

    Each total is listed twice: with `won` as 1, and then with `won` as 0.
    """
    own, others = totals[player], best_of_others(part, totals, player)
    if part.rules.lowest_wins:
        wins = np.array(chances_below(negated(others), [-total for total in own]))
    else:
        wins = np.array(chances_below(others, list(own)))
    scope = {
        "score": np.tile(column_of(own), 2),
        "won": np.repeat([1, 0], len(own)),
        "turns": column_of([part.rounds]),
    }
    chances = chances_of(own)
    return scope, np.concatenate([chances * wins, chances * np.maximum(1 - wins, 0)])


def _by_both_totals(
    part: Part, totals: Sequence[Distribution], player: int
) -> tuple[Columns, Column]:
    """The ways for a player's game to end, as the names that a figure reads, and their chances.

    Each total is paired with each best total among the other players.
    """
    own, others = totals[player], best_of_others(part, totals, player)
    check_steps(len(own) * len(others), GAME)
    score = column_of(own).repeat(len(others))
    other = np.tile(column_of(others), len(own))
    won = apply("<" if part.rules.lowest_wins else ">", score, other).astype(np.int64)
    scope = {"score": score, "other": other, "won": won, "turns": column_of([part.rounds])}
    chances = np.outer(chances_of(own).astype(float), chances_of(others).astype(float))
    return scope, chances.ravel()
