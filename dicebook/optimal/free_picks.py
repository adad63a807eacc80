"""List every way to pick dice for a move that leaves it to the player: `aside = "any"`.

Dice that show the same face are alike, so the hand 2, 2, 5 has six picks: nothing, (2), (2, 2),
(5), (2, 5) and (2, 2, 5).

A die's "status" is a number that says what becomes of it: ROLL, OUT, or kept or set aside with
the side that it shows, a side being a face's place among the die's faces. Statuses are indexed
`[die, pick]`. Faces have a column for each pick too: an empty first row, and then a row for each
die of the move's pools, which is ABSENT where that die is not picked.

A "choice" is a move that the rules allow `when` a condition holds. The condition may read the dice
picked, under the name PICKED. `rolls.scope` has the value of each name after each roll.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from dicebook.game.functions import Expression
from dicebook.game.turn_model import PICKED, Move, Rule
from dicebook.simulation import matrices
from dicebook.simulation.batch import Batch
from dicebook.simulation.encoding import Column, Matrix
from dicebook.simulation.expressions import EVERY_ROW, evaluate, values_of
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.pool_functions import ABSENT, as_column
from dicebook.simulation.throws import OUT, ROLL, Rolls, aside, is_fixed, kept

_ROLLS_AT_ONCE = 1_000  # each can be picked from in hundreds of ways


class MovesMade(NamedTuple):
    """One move, made after each of many rolls, and perhaps in several ways after the same one."""

    move: Move
    source: Column
    """For each way, which of the rolls on offer it follows."""
    rolls: Rolls
    """For each way, the roll that it follows."""
    statuses: Matrix
    """The status of each die after the move."""
    picked: Column
    """The encoded faces of the dice that were picked freely."""


class _Picks(NamedTuple):
    """Each way to pick dice after some rolls."""

    source: Column
    """For each pick, the number of the roll that it follows."""
    statuses: Matrix
    faces: Matrix
    """The face of each die that is picked, and ABSENT for each that is left."""


def every_pick(
    batch: Batch, choice: Rule, move: Move, rolls: Rolls, may_move: Column
) -> Iterator[tuple[int, MovesMade]]:
    """Make a move with every pick that its choice allows, after each roll for which `may_move`.

    It yields a few rolls' worth at a time: how many picks were tried, and the moves made.
    """
    if choice.when and PICKED not in choice.when.names:  # it can be tested before picking
        may_move = may_move & evaluate(choice.when, rolls.scope, may_move)
    offered = np.flatnonzero(may_move)
    for first in range(0, len(offered), _ROLLS_AT_ONCE):
        rows = offered[first : first + _ROLLS_AT_ONCE]
        lot = rolls.only(rows)
        picks = _all_picks(batch, move, lot)
        allowed = _allowed(choice.when, lot, picks)
        if not len(allowed):
            continue
        source = picks.source[allowed]
        faces = picks.faces[:, allowed]
        picked_from = lot.only(source)
        picked_from.scope[PICKED] = faces
        statuses = picks.statuses[:, allowed]
        made = MovesMade(move, rows[source], picked_from, statuses, as_column(faces))
        yield len(picks.source), made


def _allowed(when: Expression | None, rolls: Rolls, picks: _Picks) -> Column:
    """The numbers of the picks for which a condition holds."""
    if when is None:
        return np.arange(len(picks.source))
    names = rolls.scope.keys() & {*when.names, *map(values_of, when.names)} - {PICKED}
    scope = {name: matrices.pick(rolls.scope[name], picks.source) for name in names}
    holds = evaluate(when, {**scope, PICKED: picks.faces})
    return np.flatnonzero(np.broadcast_to(holds, len(picks.source)))


def _all_picks(batch: Batch, move: Move, rolls: Rolls) -> _Picks:
    """Every different pick after each roll, whether or not it is allowed.

    Start from picking nothing. Then, die by die, copy each pick so far with that die added.
    For 2, 2, 5 the first 2 adds (2), the second adds (2, 2), and the 5 adds the other three.
    """
    unpicked = batch.statuses_after(move, rolls, EVERY_ROW)
    source = np.arange(rolls.size)
    statuses = unpicked
    # It starts with a row of no dice, so that it is never without rows, and gains one for each die.
    faces = np.full((1, rolls.size), ABSENT)
    for dice in batch.rules.dice:
        if dice.name not in move.pools:
            continue
        span = batch.rules.spans[dice.name]
        sides = rolls.sides[span]
        # A die can be picked if it would otherwise be rolled. Pieces that are laid out never are
        # rolled, so any of those can be picked unless it is "fixed": already aside or out.
        can_pick = ~is_fixed(unpicked[span]) if dice.is_laid_out else unpicked[span] == ROLL
        for die in range(dice.count):
            # The second 2 joins only picks that have the first, or (2) would be listed twice.
            is_like = can_pick[:die] & (sides[:die] == sides[die])
            # The last `die` rows of `faces` are those of this pool's earlier dice.
            was_left = faces[len(faces) - die :] == ABSENT
            left_a_like_die = (is_like[:, source] & was_left).any(axis=0)
            extended = np.flatnonzero(can_pick[die, source] & ~left_a_like_die)

            # Append a copy of each extended pick, with this die in it.
            new_source = source[extended]
            new_statuses = statuses[:, extended]
            new_statuses[span.start + die] = _status_if_picked(move, sides[die, new_source])
            earlier_dice = np.hstack([faces, faces[:, extended]])
            in_old_picks = np.full(len(source), ABSENT)
            in_new_picks = rolls.scope[dice.name][die, new_source]
            faces = np.vstack([earlier_dice, np.append(in_old_picks, in_new_picks)])
            statuses = np.hstack([statuses, new_statuses])
            source = np.append(source, new_source)
            check_steps(len(source), TURN)
    return _Picks(source, statuses, faces)


def _status_if_picked(move: Move, sides: Column) -> Column | int:
    if move.picks_any == "keep":
        return kept(sides)
    if move.picks_any == "aside":
        return aside(sides)
    return OUT
