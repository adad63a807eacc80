"""Explore the ways that a turn can go from one standing, as many as a budget allows.

A *state* is the table just before a roll, and a *step* is one way for the dice to land from it,
with the decision that follows. The search is breadth-first, with a layer of states for each roll.
It tries every step of a layer if it can afford to, and otherwise a sample that favours unusual
dice. Any step that it has found can then be extended into a *script*: a whole turn on chosen dice.

In Pig the first layer is the state with a total of 0, which has six steps. The five that do not
roll a 1 lead to the second layer: the totals 2 to 6, with thirty steps between them.

Dice are chosen as *numbers*: what each die's RANDBETWEEN gives, and not the face that this stands
for. A state's `ranges` lists the numbers to try for each die, and `ways` counts their combinations.
A step's `following` is the next state, or None if the turn is over.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random

from dicebook.crosscheck.expected.rolls import PlayerColumns
from dicebook.errors import InputError
from dicebook.game.turn_model import Dice
from dicebook.rules.dealer import numbers_for
from dicebook.rules.explorer import Numbers, Step, TurnExplorer, TurnState
from dicebook.rules.turn import Standing, Throw

Script = list[Step]

_DEEPEST_IN_A_LOG = 64  # the most rolls to explore, since a log sets no limit on a turn
_USUAL_ROLLS = 12  # in a log, the budget is shared out as if at most this many rolls remained
_MANY_DICE = 20
_FEWEST_STEPS = 6  # for any one layer
_WORTH_LISTING = 4  # a layer up to this many times its budget is listed, and sampled evenly
_REPEAT_ONE_IN = 10  # for every ten steps of a sample, one more repeats the dice of the roll before
_TRIES_FOR_A_REROLL = 500
_RANDOM_CANDIDATES = 4  # for a favourite number, beside the extremes and the dice kept
_FAVOURITE_COUNTS = (1, 2, 2, 3, 0, 0)
"""How many different faces an unusual roll is made from, picked at random. 0 is any number."""


class TurnSampler:
    """Explores one player's turn from one standing, and makes scripts for it.

    `columns` has the player's rules, and says how the sheet lays out a turn: in a log, or else in
    one row that has columns for `room` rolls.
    """

    def __init__(self, columns: PlayerColumns, standing: Standing, rng: Random) -> None:
        self._columns, self._rng = columns, rng
        self._explorer = TurnExplorer(columns.turn, standing, columns.room)
        self._state_before: dict[Step, TurnState] = {}
        self._steps_into: dict[TurnState, list[Step]] = {}
        self._is_sampled = False
        self.explored: list[Step] = []
        """The steps tried, with those of the first roll first."""
        self.every_way: list[Step] = []
        """Every way to roll that the sheet can tell apart, or empty if the search missed some.

        It is set once a layer leads to no new state, provided that no layer so far was sampled.
        """

    def random_turn(self, like: Sequence[Step] = ()) -> Script:
        """Make a turn on random dice, after first copying those of the turn that it is `like`."""
        return self._finish([], self._explorer.start, like)

    def turn_through(self, step: Step) -> Script:
        """Make a turn that comes to an explored step, by a random one of the ways there."""
        backwards = [step]
        while ways_in := self._steps_before(backwards[-1]):
            backwards.append(ways_in[int(self._rng.random() * len(ways_in))])
        return self._finish(backwards[::-1], step.following)

    def _steps_before(self, step: Step) -> list[Step]:
        """List the explored steps that can come just before one. A first roll has none."""
        return self._steps_into.get(self._state_before[step], [])

    def explore(self, budget: int) -> None:
        """Explore about `budget` steps, shared out among the rolls. Many dice get fewer."""
        columns = self._columns
        budget = min(budget, budget * _MANY_DICE // len(columns.dice))
        is_log = columns.is_by_roll
        depth = min(columns.room, _DEEPEST_IN_A_LOG) if is_log else columns.room
        layer = [self._explorer.start]
        went_on: list[Step] = []  # the steps that led into the layer
        throws_met: set[Throw] = set()
        for rolls_left in range(depth, 0, -1):
            shares = min(rolls_left, _USUAL_ROLLS) if is_log else rolls_left
            share = max((budget - len(self.explored)) // shares, _FEWEST_STEPS)
            steps = self._take_steps(self._dice_to_try(layer, share, went_on))
            some_roll_again = any(step.decision.throw for step in steps)
            if self._is_sampled and not some_roll_again:
                steps += self._rare_reroll(layer)
            self.explored += steps
            went_on = [step for step in steps if step.following]
            layer = self._next_layer(went_on)

            throws = {self._as_the_sheet_sees(state.throw) for state in layer}
            has_nothing_new = throws <= throws_met
            if has_nothing_new and not self._is_sampled and not self.every_way:
                self.every_way = list(self.explored)
            throws_met |= throws
            if not layer:
                return

    def _next_layer(self, steps: list[Step]) -> list[TurnState]:
        """List the states that some steps lead to, and note the ways into each."""
        states = []
        for step in steps:
            if step.following:
                self._steps_into.setdefault(step.following, []).append(step)
                states.append(step.following)
        return list(dict.fromkeys(states))

    def _as_the_sheet_sees(self, throw: Throw) -> Throw:
        """Forget the number of rolls, for a log that does not show it."""
        return throw if self._columns.counts_rolls else throw._replace(rolls=0)

    def _dice_to_try(
        self, layer: list[TurnState], share: int, went_on: list[Step]
    ) -> Iterator[tuple[TurnState, Numbers]]:
        """Yield every way for a layer's dice to land, or about `share` of them."""
        rng = self._rng
        ways = sum(state.result_count for state in layer)
        every_way = ((state, numbers) for state in layer for numbers in state.results())
        if ways <= share:
            yield from every_way
            return
        self._is_sampled = True
        if ways <= _WORTH_LISTING * share:
            yield from rng.sample(list(every_way), share)
        else:
            for state in rng.choices(layer, k=share):
                yield state, self._unusual_dice(state)
        # Dice that kept the turn going are the likeliest to keep it going to its last roll.
        repeats = min(len(went_on), 1 + share // _REPEAT_ONE_IN)
        for step in rng.sample(went_on, repeats):
            assert step.following is not None
            yield step.following, self._dice_like(step.numbers, step.following)

    def _rare_reroll(self, layer: list[TurnState]) -> list[Step]:
        """Look for a step that rolls again, where those are so rare that the sample had none."""
        for state in self._rng.choices(layer, k=_TRIES_FOR_A_REROLL):
            for step in self._take_steps([(state, self._unusual_dice(state))]):
                if step.decision.throw:
                    return [step]
        return []

    def _unusual_dice(self, state: TurnState) -> Numbers:
        """Roll random dice that are often alike or extreme, since rules care about those."""
        rng = self._rng
        count = rng.choice(_FAVOURITE_COUNTS)
        # A few numbers to roll from, in place of all that are possible. Dice with the same range
        # share them, so five dice with the favourites 2 and 6 might show 2 6 6 2 6.
        favourites: dict[Sequence[int], list[int]] = {}
        for dice, possible in zip(self._columns.dice, state.ranges, strict=True):
            if count and len(possible) > 1 and possible not in favourites:
                favourites[possible] = rng.choices(self._likely(dice, possible, state), k=count)
        return tuple(rng.choice(favourites.get(possible, possible)) for possible in state.ranges)

    def _likely(self, dice: Dice, possible: Sequence[int], state: TurnState) -> list[int]:
        """List candidates for favourites: a few at random, the extremes, and the dice kept."""
        own_faces = dice.ways_to.keys()
        kept = [face for face in state.throw.faces if face in own_faces and not dice.is_deck]
        at_random = self._rng.choices(possible, k=_RANDOM_CANDIDATES)
        return [*at_random, 1, possible[-1], *numbers_for(dice, kept)]

    def _dice_like(self, numbers: Numbers, state: TurnState) -> Numbers:
        """Repeat some numbers in another state, with a random one for any that cannot come up."""
        return tuple(
            number if number in possible else self._rng.choice(possible)
            for number, possible in zip(numbers, state.ranges, strict=True)
        )

    def _take_steps(self, rolls: Iterable[tuple[TurnState, Numbers]]) -> list[Step]:
        """Play some rolls by the rules, and give the different steps."""
        steps: dict[Step, TurnState] = {}
        for state, numbers in rolls:
            try:
                steps[self._explorer.step(state, numbers)] = state
            except InputError:  # where the rules give no value, a sheet may show anything
                continue
        self._state_before |= steps
        return list(steps)

    def _finish(self, script: Script, state: TurnState | None, like: Sequence[Step] = ()) -> Script:
        """Extend a script until the turn ends, with the dice of `like` and then at random."""
        while state:
            if len(script) < len(like):
                numbers = self._dice_like(like[len(script)].numbers, state)
            else:
                numbers = tuple(map(self._rng.choice, state.ranges))
            script.append(self._explorer.step(state, numbers))
            state = script[-1].following
        return script
