"""Give the values of the names that a figure reads from outside its own turn.

These are the inputs, the best `other` score, and for a whole game its `score`, `won` and `turns`.
Each is a `Column`: an array with an entry for each round or game, or one entry that all share.

The entries are integer codes that keep fractions exact: `column_of` encodes values, and `apply`
works out an operator or function on the codes.
"""

from collections.abc import Sequence
from functools import partial, reduce

import numpy as np

from dicebook.game.turn_model import Rules
from dicebook.simulation.encoding import Column, Matrix, column_of
from dicebook.simulation.expressions import apply


def best_other(rules: Rules, scores: Sequence[Column] | Matrix, player: int) -> Column:
    """The best score among the other players, or 0 if there are none."""
    others = [score for other, score in enumerate(scores) if other != player]
    if not others:
        return column_of([0])
    better = partial(apply, "min" if rules.lowest_wins else "max")
    return reduce(better, others)


def input_columns(rules: Rules) -> dict[str, Column]:
    """Each input, as a value that all rows share."""
    return {name: column_of([value]) for name, value in rules.inputs.items()}


def game_scope(rules: Rules, totals: Matrix, turns: Column, player: int) -> dict[str, Column]:
    """The names that a figure of games sees, from `totals[player, game]`. A tie is nobody's win."""
    other = best_other(rules, totals, player)
    won = apply("<" if rules.lowest_wins else ">", totals[player], other)
    return {"score": totals[player], "other": other, "won": won.astype(np.int64), "turns": turns}
