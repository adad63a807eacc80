"""One player's turn as a Markov chain, followed until it has all but surely ended.

A state is a throw, which is the table just before a roll: the dice kept, the variables, the cards
gone, and the roll number as far as the rules tell rolls apart. An ending holds the score. In Pig,
held at 20, the states are the totals 0 and 2 to 19, and the endings the scores 0 and 20 to 25.

A "context" is all that stays the same for a whole turn: the standing and the inputs. One chain
follows the turn in many contexts at once, and each state belongs to one of them.

A state is "explored" once its transitions have been worked out, which is when play first leaves
it. If every state is explored, the chain is complete: no new state can come up.

`MarkovChain` numbers the states and endings, and its `step` moves a distribution on by one roll. It
calls `exits` to explore a state. `states.rows[CONTEXT, n]` is the context that state n belongs to.
"""

from collections.abc import Iterator

import numpy as np

from dicebook.errors import InputError
from dicebook.game import limits
from dicebook.game.expression import show
from dicebook.simulation.encoding import Column, Matrix, decode
from dicebook.simulation.every_roll import land_in_every_way
from dicebook.simulation.expressions import Columns
from dicebook.simulation.limits import TURN, TooLarge, check_states, check_steps
from dicebook.simulation.markov_chain import Exits, MarkovChain
from dicebook.simulation.matrices import distinct, pick
from dicebook.simulation.random_sides import roll_dice
from dicebook.simulation.seat import Seat
from dicebook.simulation.throws import CONTEXT

TRUNCATION = 1e-13
"""Play that keeps meeting new states is followed until its chance of going on is this small."""
_ROUNDING = 1e-17  # too small a chance to change a sum of floats near 1
_MOST_EQUATIONS = 2_000  # solving them takes time as their number cubed
_TRAP_CHECKS = (50, limits.ROLLS)  # the rolls after which to look for play that can never end
_STALLED = 0.999  # a turn that outlasts hundreds more rolls with this chance is taken as endless
# A "survey" simulates some turns to foresee how many states the chain will have, so that one which
# would pass the limits is given up early.
_WORTH_A_SURVEY = 20_000  # states met so far
_TURNS_IN_A_SURVEY = 3_000
_THROWS_IN_A_SURVEY = 200_000
_SURVEY_MARGIN = 2  # for the estimate's own error


class TurnChain(MarkovChain):
    """A turn in each of some contexts. It is followed to its end as it is made."""

    def __init__(
        self,
        seat: Seat,
        contexts: Columns,
        size: int,
        spent: int = 0,
        most_rolls: int = limits.ROLLS,
    ) -> None:
        """Follow the turn in each of `size` contexts.

        `seat` is the player's rules and strategy. Given some rolls, its `decide` says which go on,
        the next throws of those, and the endings of the others.

        `most_rolls` is how long `tail` may grow. Raising it lengthens only a complete chain's: one
        that still meets new states after `limits.ROLLS` rolls is given up.
        """
        super().__init__(TURN, seat.batch.layout.fields, seat.ending_fields)
        self.seat = seat
        self.contexts = contexts
        self.spent = self._spent_before = spent
        """The ways to roll worked out so far, with those of earlier chains that share the limit."""
        self.starts = self.add(seat.start(contexts, size))
        self.tail = [1.0]
        """The chance of needing more than 0, 1, 2... rolls, in the context where it is highest."""
        self.lost = 0.0
        """The chance left out by truncation."""
        self._follow(most_rolls)

    def exits(self, states: Matrix) -> Iterator[Exits]:
        """Land each of some throws in every way, and let the player decide what follows."""
        for source, chance, rolls in land_in_every_way(
            self.seat.batch, states, self.contexts, self.spent
        ):
            self.spent += len(source)
            yield Exits(source, chance, *self.seat.decide(rolls))

    def endings_by_roll(self) -> tuple[Column, Column, Column]:
        """Each way for the turn to end within its `tail`: the rolls, the ending and the chance."""
        check_steps(len(self.tail) * len(self.endings), TURN)
        states, chances = self.starts, np.ones(len(self.starts))
        found = []
        for rolls in range(1, len(self.tail)):
            ending, chance = self.to_endings.carry(states, chances)
            found.append((np.full(len(ending), rolls), ending, chance))
            states, chances = self.to_states.carry(states, chances)
        all_rolls, endings, all_chances = map(np.concatenate, zip(*found, strict=True))
        return all_rolls, endings, all_chances

    @property
    def _is_complete(self) -> bool:
        return bool(self.explored.all())

    def _follow(self, most_rolls: int) -> None:
        """Step the turn on a roll at a time, until one of these happens.

        1. The chance of going on is too small to change any sum.
        2. It is below TRUNCATION, and the next roll would have new states to explore.
        3. Play is found in a state from which it cannot end, which raises InputError.
        4. The rolls run out. A complete chain is then solved, and any other raises an error.
        """
        states, chances = self.starts, np.ones(len(self.starts))
        is_surveyed = False
        for rolls in range(1, most_rolls + 1):
            if len(self.states) > _WORTH_A_SURVEY and not is_surveyed:
                self._check_size_by_survey()
                is_surveyed = True
            states, chances = self.step(states, chances)
            by_context = np.bincount(self.states.rows[CONTEXT, states], chances, minlength=1)
            going_on = float(by_context.max())
            self.tail.append(going_on)
            is_truncated = going_on < TRUNCATION and not self.explored[states].all()
            if going_on < _ROUNDING or is_truncated:
                self.lost = 0.0 if self._is_complete else going_on
                return
            if rolls in _TRAP_CHECKS:
                self._check_for_traps()
            if rolls == limits.ROLLS and not self._is_complete:
                break
        if not self._is_complete:
            raise self._unfinished(likeliest_state=int(states[chances.argmax()]))
        if len(self.states) > _MOST_EQUATIONS:
            raise TooLarge(TURN, f"goes round more than {_MOST_EQUATIONS:,} states for very long")
        self.finish(states, chances)  # solves linear equations for all the play that is left

    def _check_size_by_survey(self) -> None:
        """Raise TooLarge early, if some simulated turns show that the limits will be passed."""
        states = _states_by_survey(self.seat, self.contexts, self.states.rows[:, self.starts])
        states /= _SURVEY_MARGIN
        check_states(states, TURN)
        ways_from_a_state = (self.spent - self._spent_before) / max(self.explored.sum(), 1)
        check_steps(states * ways_from_a_state, TURN)

    def _check_for_traps(self) -> None:
        trapped = self.trapped()
        if len(trapped):
            raise self._endless(int(trapped[0]))

    def _unfinished(self, likeliest_state: int) -> InputError | TooLarge:
        """The error for a turn that still meets new states when its rolls have run out."""
        going_on_halfway = self.tail[len(self.tail) // 2]
        if self.tail[-1] > _STALLED * going_on_halfway:
            return self._endless(likeliest_state)
        return TooLarge(TURN, f"meets new states for more than {limits.ROLLS:,} rolls")

    def _endless(self, state: int) -> InputError:
        """The error for a state that never ends, naming the standing in which it comes up."""
        context = self.states.rows[CONTEXT, [state]]
        standing = []
        for name in sorted(self.seat.reads):  # the names of the standing that the turn uses
            value = decode(int(pick(self.contexts[name], context)[0]))
            standing.append(f"{name} = {show(value)}")
        cause = "a turn can reach a point from which it never ends"
        if standing:
            cause += f" when {', '.join(standing)}"
        fix = "add a rule that stops, or an end under [turn]."
        return self.seat.strategy.place.error(cause, fix)


def _states_by_survey(seat: Seat, contexts: Columns, starts: Matrix) -> float:
    """Estimate a lower bound on a turn's states, from how seldom simulated turns meet the same one.

    This is the Chao2 estimator, by which ecologists count species: many states that only one turn
    met, against few that two did, mean many more that none did.
    """
    rng = np.random.default_rng(0)
    throws = starts[:, rng.integers(starts.shape[1], size=_TURNS_IN_A_SURVEY)]
    turns = np.arange(_TURNS_IN_A_SURVEY)
    met: list[Matrix] = []  # for each roll: the number of each turn still going, above its throw
    throws_met = 0
    while len(turns) and throws_met < _THROWS_IN_A_SURVEY and len(met) < limits.ROLLS:
        met.append(np.vstack([turns, throws]))
        throws_met += len(turns)
        rolls = seat.batch.land(throws, roll_dice(seat.batch, throws, rng), contexts)
        goes_on, throws, _ = seat.decide(rolls)
        turns = turns[goes_on]
    meetings = np.hstack(met)
    once_for_each_turn, _ = distinct(meetings)
    _, state = distinct(meetings[1:, once_for_each_turn])
    turns_that_met = np.bincount(state)
    by_one, by_two = int((turns_that_met == 1).sum()), int((turns_that_met == 2).sum())
    return len(turns_that_met) + by_one * (by_one - 1) / (2 * (by_two + 1))
