"""Say what the rules allow a player to do after each of many rolls: stop, or make some move.

The rules list their choices in `turn.choices`. A choice is a move, or None for a stop, with an
optional condition `when`. Pig has two, "hold" and "roll", and both are always allowed.

`Rolls` holds many tables just after a roll, and each array here has an entry for each of them. A
`Batch` applies the rules to such arrays.
"""

from collections.abc import Iterator

import numpy as np

from dicebook.game.turn_model import Rule
from dicebook.optimal.free_picks import MovesMade, every_pick
from dicebook.simulation.batch import Batch
from dicebook.simulation.encoding import Column
from dicebook.simulation.expressions import EVERY_ROW, evaluate
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.throws import Rolls

# Against the limit on a turn's steps, this many picks of dice count as one. Most picks are refused
# by their condition, and take no memory.
_PICKS_TO_A_STEP = 10


class AllowedMoves:
    """Tests the rules' choices on rolls, and raises TooLarge after too many ways to pick dice."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._picks_tried = 0

    def may_stop(self, rolls: Rolls) -> Column:
        """Whether some choice lets the player stop after each roll."""
        rules = self._batch.rules
        may_stop = np.zeros(rolls.size, dtype=bool)
        if not rules.score:  # the game gives no score for stopping
            return may_stop
        for choice in rules.choices:
            is_a_stop = choice.move is None
            if is_a_stop:
                may_stop |= evaluate(choice.when, rolls.scope) if choice.when else EVERY_ROW
        return may_stop

    def stop_scores(self, rolls: Rolls, stops: Column) -> Column:
        """What stopping scores where `stops` is true. It is 0 in a game without such a score."""
        score = self._batch.rules.score
        scores = evaluate(score, rolls.scope, stops) if score else np.zeros(1, dtype=np.int64)
        return np.broadcast_to(scores, rolls.size)

    def ways_to_move(self, choice: Rule, rolls: Rolls, may_move: Column) -> Iterator[MovesMade]:
        """Every way to make one choice's move after the rolls for which `may_move`, in lots.

        Most moves can be made in one way. One such as `keep = "any"` has a way for each pick.
        """
        move = choice.move
        if move is None:
            return
        if move.picks_any:
            for tried, made in every_pick(self._batch, choice, move, rolls, may_move):
                self._picks_tried += tried
                check_steps(self._picks_tried / _PICKS_TO_A_STEP, TURN)
                yield made
            return
        if choice.when:
            may_move = may_move & evaluate(choice.when, rolls.scope, may_move)
        source = np.flatnonzero(may_move)  # the numbers of the rolls that the move can follow
        if len(source):
            statuses = self._batch.statuses_after(move, rolls, may_move)[:, source]
            nothing_picked = np.zeros(1, int)
            yield MovesMade(move, source, rolls.only(source), statuses, nothing_picked)
