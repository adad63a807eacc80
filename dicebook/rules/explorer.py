"""Play a turn on chosen dice, caching each state and step so that it is worked out only once.

Begin at `TurnExplorer.start`, and call `step` with the numbers that the dice draw until a step has
no `following` state. In Pig, the step for the numbers (4,) leads to the state with a total of 4,
and the step for (1,) ends the turn. The cross-check and the solver try such rolls many times over.

A `Throw` is the table just before the dice land, and a `Roll` the table just after. A `Standing` is
the round and the totals as the turn begins.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from dicebook.game.expression import Face
from dicebook.rules.dealer import Dealer, numbers_worth_trying
from dicebook.rules.reference import decide_within
from dicebook.rules.turn import Decision, Fate, Roll, Standing, Throw, Turn

Numbers = tuple[int, ...]
"""For each die on the table, what its RANDBETWEEN gave; 0 if it is not rolled."""


@dataclass(frozen=True, eq=False, slots=True)
class Step:
    """One way for a throw to land, and what is then decided."""

    roll: Roll
    decision: Decision
    numbers: Numbers
    tops: Numbers
    """For each die, the n of its RANDBETWEEN(1, n); 0 if it is not rolled."""
    following: "TurnState | None" = None
    """The state before the next roll; None if the turn is over."""


@dataclass(eq=False)
class TurnState:
    """A throw, the numbers that its dice can draw, and the steps taken from it so far."""

    throw: Throw
    tops: Numbers
    """For each die, the n of its RANDBETWEEN(1, n); 0 if it is not rolled."""
    ranges: list[Sequence[int]]
    """For each die, the numbers worth trying: all of them, unless the die is weighted."""
    steps: dict[Numbers, Step] = field(default_factory=dict)

    @property
    def result_count(self) -> int:
        """How many combinations `results` gives: 36 for two dice. They are not weighted."""
        return prod(map(len, self.ranges))

    def results(self) -> Iterator[Numbers]:
        """Every combination of the numbers worth trying. The last die changes fastest."""
        return product(*self.ranges)


class TurnExplorer:
    """One turn from one standing. With a `room`, the turn is cut off after that many rolls."""

    def __init__(self, turn: Turn, standing: Standing, room: int | None = None) -> None:
        self._turn = turn
        self._standing = standing
        self._room = room
        self._counts_rolls = bool(room or turn.rules.most_rolls) or "roll" in turn.names
        self._states: dict[Throw, TurnState] = {}
        self.start = self.state(turn.start(standing))

    def state(self, throw: Throw) -> TurnState:
        """The state of a throw. If nothing counts the rolls, their number is forgotten."""
        if not self._counts_rolls:
            throw = throw._replace(rolls=0)
        state = self._states.get(throw)
        if state is None:
            state = self._states[throw] = self._new_state(throw)
        return state

    def step(self, state: TurnState, numbers: Numbers) -> Step:
        """What happens when the dice of a state draw these numbers."""
        step = state.steps.get(numbers)
        if step is None:
            step = state.steps[numbers] = self._new_step(state, numbers)
        return step

    def _new_state(self, throw: Throw) -> TurnState:
        rules = self._turn.rules
        dealer = Dealer(rules, throw.gone)  # turns numbers into faces, given the cards drawn
        tops = [0] * len(throw.fates)
        ranges: list[Sequence[int]] = [(0,)] * len(throw.fates)
        for die, fate in enumerate(throw.fates):
            if fate is Fate.ROLL:  # and not kept, set aside or out
                tops[die] = dealer.highest_number(die)
                ranges[die] = numbers_worth_trying(rules.single_dice[die], tops[die])
                dealer.draw(die, 1)  # so that a deck has one card fewer for the next draw
        return TurnState(throw, tuple(tops), ranges)

    def _new_step(self, state: TurnState, numbers: Numbers) -> Step:
        dealer = Dealer(self._turn.rules, state.throw.gone)

        def roll_die(die: int) -> Face:
            return dealer.draw(die, numbers[die])

        roll = self._turn.land(state.throw, self._standing, roll_die)
        decision = decide_within(self._turn, roll, self._room)
        following = None
        # A turn that is cut off has a next throw too, but its score shows that it is over.
        if decision.score is None and decision.throw:
            following = self.state(decision.throw)
        return Step(roll, decision, numbers, state.tops, following)
