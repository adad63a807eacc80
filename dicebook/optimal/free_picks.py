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

from dicebook.game.evaluation import Expression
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
    # A tally has a second entry in the scope, `values_of(name)`: the values that it counts.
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
    # The faces start with a row of no dice, so that they are never without rows.
    picks = _Picks(np.arange(rolls.size), unpicked, faces=np.full((1, rolls.size), ABSENT))
    for dice in batch.rules.dice:
        if dice.name not in move.pools:
            continue
        span = batch.rules.spans[dice.name]
        sides = rolls.sides[span]
        # A die can be picked if it would otherwise be rolled. Pieces that are laid out never are
        # rolled, so any of those can be picked unless it is "fixed": already aside or out.
        can_pick = ~is_fixed(unpicked[span]) if dice.is_laid_out else unpicked[span] == ROLL
        for die in range(dice.count):
            extended = _picks_that_can_take(die, picks, sides, can_pick)
            their_rolls = picks.source[extended]
            status = _status_if_picked(move, sides[die, their_rolls])
            face = rolls.scope[dice.name][die, their_rolls]
            picks = _with_copies(picks, extended, span.start + die, status, face)
            check_steps(len(picks.source), TURN)
    return picks


def _picks_that_can_take(die: int, picks: _Picks, sides: Matrix, can_pick: Matrix) -> Column:
    """The numbers of the picks that a pool's next die can join. The matrices are `[die, roll]`.

    The second 2 of 2, 2, 5 joins only picks that have the first, or (2) would be listed twice.
    """
    is_like = can_pick[:die] & (sides[:die] == sides[die])
    earlier_dice_of_pool = picks.faces[len(picks.faces) - die :]
    left_a_like_die = (is_like[:, picks.source] & (earlier_dice_of_pool == ABSENT)).any(axis=0)
    return np.flatnonzero(can_pick[die, picks.source] & ~left_a_like_die)


def _with_copies(
    picks: _Picks, copied: Column, place_on_table: int, status: Column | int, face: Column
) -> _Picks:
    """Append a copy of some picks, with one more die in each. The faces gain a row for that die."""
    new_statuses = picks.statuses[:, copied]
    new_statuses[place_on_table] = status
    earlier_dice = np.hstack([picks.faces, picks.faces[:, copied]])
    this_die = np.append(np.full(len(picks.source), ABSENT), face)
    return _Picks(
        source=np.append(picks.source, picks.source[copied]),
        statuses=np.hstack([picks.statuses, new_statuses]),
        faces=np.vstack([earlier_dice, this_die]),
    )


def _status_if_picked(move: Move, sides: Column) -> Column | int:
    if move.picks_any == "keep":
        return kept(sides)
    if move.picks_any == "aside":
        return aside(sides)
    return OUT
