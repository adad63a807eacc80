"""List the positions and outcomes of one turn, for the Odds sheet.

A "position" is the table just before a roll, and an "outcome" is one way for its dice to land.
Pig has a position for each turn total that is rolled on, and each has six outcomes. Until the list
is finished, a position is held as a `Throw`.

The sheet has a row for each outcome. Only the dice and their chances are typed in: formulas
decide what follows, so that the sheet answers to changed inputs. How often each position comes up
is found on the sheet in one of two ways:

- If positions lead only onward, or straight back to themselves, they are put in topological
  order. Each is then the sum of the ways in, divided by 1 minus the chance to stay.
- If they lead round in a circle, a table follows the rolls until less than 1e-9 is left.

A turn with too many outcomes is not listed, nor a circle whose tables need too many cells.

A `Throw` has each die's "fate" (to be rolled, kept, set aside or out) and any face that it shows,
the variables, the number of `rolls` so far, and the cards `gone` from each deck.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.ways_to_land import outcomes_of
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Face, Held, Number
from dicebook.game.turn_model import Rules
from dicebook.results.outcomes import MOST_OUTCOMES, MoveMade, Outcome, Position, TurnOutcomes
from dicebook.rules.explorer import Numbers, TurnExplorer
from dicebook.rules.turn import Fate, Standing, Throw, Turn
from dicebook.simulation.dice_outcomes import count_outcomes
from dicebook.simulation.state_merging import EVERY_ROLL, rolls_told_apart, tally_detail

_LEFT_OVER = 1e-9
"""The most chance that the rolls followed may leave unaccounted for."""
_MOST_CELLS = 20_000  # in the tables that follow a circle of positions roll by roll
_MOST_DICE_SHOWN = 30_000  # in all the rows
_SHORT_TABLE = 600  # rows. To cover other inputs, a table may grow to this, or else double.
_Outcomes = dict[Throw, dict[Numbers, Outcome]]
"""Each position's outcomes, by the random number that each die draws (0 if it is not rolled)."""


class _TooManyOutcomes(Exception):
    """The turn does not fit a sheet."""


class _Transition(NamedTuple):
    """An outcome after which the turn goes on, with the move made and the position it leads to."""

    position: Throw
    numbers: Numbers
    move: MoveMade
    following: Throw


@dataclass
class _Play:
    """How a turn goes with some values of the inputs."""

    changes: dict[str, Number]
    start: Throw
    start_key: tuple[Held, ...] = ()
    """The key by which the sheet looks up the start: the counts of dice, then the variables."""
    transitions: list[_Transition] = field(default_factory=list)
    chances: dict[tuple[Throw, Throw], float] = field(default_factory=lambda: defaultdict(float))
    """The chance that one position leads to another, by the pair."""
    scores: set[Number] = field(default_factory=set)


class OutcomeListing:
    """The outcomes of one turn, gathered over several values of the inputs."""

    def __init__(self, listed: TurnOutcomes, figure_expressions: Sequence[Expression]) -> None:
        """`listed` says which turn it is, and has no positions yet. `result` gives a full copy."""
        self._listed = listed
        self._standing = Standing(*listed.standing) if listed.standing else Standing()
        self._outcomes: _Outcomes = {}
        self._plays: list[_Play] = []
        self._most_outcomes = MOST_OUTCOMES
        rules = listed.rules
        turn = Turn(rules, listed.strategy, listed.names)
        used = [*turn.expressions, *figure_expressions]
        self._rolls_counted = EVERY_ROLL if rules.most_rolls else rolls_told_apart(used, {})
        """How far rolls must be counted: to 1 if the rules ask only whether `roll == 1`."""
        self._tally_details = [
            tally_detail(variable, rules, used, known={}) if variable.is_tally else None
            for variable in turn.variables
        ]
        """For each variable that is a tally, how much of it the rules can see; else None."""

    def cover(self, changes: dict[str, Number]) -> bool:
        """Add the turn under some inputs. False, and nothing added, if it is faulty or too long."""
        outcomes = dict(self._outcomes)
        try:
            play = self._follow(changes, outcomes)
        except (InputError, _TooManyOutcomes):
            return False
        self._outcomes = outcomes
        self._plays.append(play)
        if not changes:  # the inputs as built come first, and set the limit for the rest
            rows = sum(map(len, outcomes.values()))
            self._most_outcomes = min(MOST_OUTCOMES, max(_SHORT_TABLE, 2 * rows))
        return True

    def _follow(self, changes: dict[str, Number], outcomes: _Outcomes) -> _Play:
        """Search the turn breadth first, adding the outcomes of any new position.

        A position that earlier inputs reached keeps its outcomes, but each is played again, since
        these inputs may decide differently after it.
        """
        listed = self._listed
        weighted = listed.rules.with_inputs(changes)
        rules = _without_live_weights(weighted)
        turn = Turn(rules, listed.strategy, listed.names)
        explorer = TurnExplorer(turn, self._standing)
        play = _Play(changes, self._position_of(explorer.start.throw))
        positions = [play.start]
        for position in positions:  # which grows as new ones are met
            state = explorer.state(position)
            if position not in outcomes:
                self._check_room(rules, position, outcomes)
                outcomes[position] = outcomes_of(rules, self._rolled(position), state)
            for numbers, outcome in outcomes[position].items():
                step = explorer.step(state, numbers)  # lands the dice, and decides what follows
                outcome.faces = step.roll.faces
                throw = step.decision.throw
                if throw is None:  # the turn ends
                    play.scores.add(step.decision.score or 0)
                    continue
                following = self._position_of(throw)
                move = MoveMade(step.decision.label, throw.fates, throw.variables)
                play.transitions.append(_Transition(position, numbers, move, following))
                play.chances[position, following] += outcome.chance(weighted)
                if following not in positions:
                    positions.append(following)
        scope = turn.before_rolling(self._standing)
        dice_to_start_with = [count(scope) for _pool, count in turn.strategy.first]
        play.start_key = (*dice_to_start_with, *play.start.variables)
        return play

    def _position_of(self, throw: Throw) -> Throw:
        """The position of a throw: one form for all the throws that play alike.

        Each pool is sorted, so keeping 5, 2 is keeping 2, 5. Tallies and the number of rolls are
        counted only as far as the rules can see.
        """
        dice = list(zip(throw.fates, throw.faces, strict=True))
        for span in self._listed.rules.spans.values():  # each pool's slice of the table
            dice[span] = sorted(dice[span], key=_order_in_pool)
        fates, faces = zip(*dice, strict=True)
        variables = tuple(
            detail.simplest(held) if detail and isinstance(held, tuple) else held
            for detail, held in zip(self._tally_details, throw.variables, strict=True)
        )
        return Throw(fates, faces, variables, min(throw.rolls, self._rolls_counted), throw.gone)

    def _rolled(self, position: Throw) -> list[int]:
        """How many dice of each pool are about to be rolled."""
        return [position.fates[span].count(Fate.ROLL) for span in self._listed.rules.spans.values()]

    def _check_room(self, rules: Rules, position: Throw, outcomes: _Outcomes) -> None:
        rows = sum(map(len, outcomes.values())) + count_outcomes(rules.dice, self._rolled(position))
        if rows > self._most_outcomes or rows * len(rules.single_dice) > _MOST_DICE_SHOWN:
            raise _TooManyOutcomes

    def result(self) -> TurnOutcomes:
        """The turn with all that was covered; or with nothing, if a circle needs too many cells."""
        try:
            order, rolls = self._topological_order(), 0
        except CycleError:
            first = self._plays[0].start
            others = [position for position in self._outcomes if position != first]
            order = [first, *sorted(others, key=_reading_order)]
            rolls = max(_rolls_to_follow(order, play) for play in self._plays)
            # One table has the chance for each pair of positions, and one follows each roll.
            if len(order) * (len(order) + rolls) > _MOST_CELLS:
                return self._listed
        places = {position: place for place, position in enumerate(order)}
        leads_to = self._moves_after_outcomes(places)
        outcomes = [
            replace(outcome, position=places[position], leads_to=leads_to[position, numbers])
            for position in order
            for numbers, outcome in self._outcomes[position].items()
        ]
        return replace(
            self._listed,
            positions=[_for_the_sheet(throw) for throw in order],
            outcomes=outcomes,
            starts={play.start_key: places[play.start] for play in self._plays},
            scores=sorted({score for play in self._plays for score in play.scores}),
            rolls_to_follow=rolls,
            changes_covered=[play.changes for play in self._plays],
        )

    def _moves_after_outcomes(
        self, places: Mapping[Throw, int]
    ) -> dict[tuple[Throw, Numbers], dict[MoveMade, int]]:
        """For each outcome, the moves that any covered inputs make, and the place each leads to.

        The inputs share an outcome's row, but may go on from it differently. Take a 2 rolled on 18
        in Pig. "Hold at 20" ends the turn and adds no move, while "hold at 25" adds the move that
        leads to the position for 20.
        """
        leads_to: dict[tuple[Throw, Numbers], dict[MoveMade, int]] = defaultdict(dict)
        for play in self._plays:
            for position, numbers, move, following in play.transitions:
                leads_to[position, numbers][move] = places[following]
        return leads_to

    def _topological_order(self) -> list[Throw]:
        """The positions, each after those that lead to it, and otherwise in reading order."""
        sorter: TopologicalSorter[Throw] = TopologicalSorter()
        for position in self._outcomes:
            sorter.add(position)
        for play in self._plays:
            for position, following in play.chances:
                if following != position:
                    sorter.add(following, position)
        sorter.prepare()
        order: list[Throw] = []
        ready: list[Throw] = []
        while sorter.is_active():
            ready = sorted([*ready, *sorter.get_ready()], key=_reading_order)
            order.append(ready.pop(0))
            sorter.done(order[-1])
        return order


def _without_live_weights(rules: Rules) -> Rules:
    """Make even the dice whose weights follow the inputs.

    All inputs share the rows, so a face must be listed even while its weight is 0.
    """
    evenly = (replace(dice, weights=()) if dice.live_weights else dice for dice in rules.dice)
    return replace(rules, dice=tuple(evenly))


def _order_in_pool(die: tuple[Fate, Face | None]) -> tuple[object, ...]:
    fate, face = die
    return fate is Fate.OUT, fate, face


def _reading_order(throw: Throw) -> tuple[object, ...]:
    """A key that sorts positions as a reader expects: early rolls and low totals first."""
    kept = [face for face in throw.faces if face is not None]
    return throw.rolls, throw.variables, len(kept), throw.fates, kept, throw.gone


def _for_the_sheet(throw: Throw) -> Position:
    gone = tuple(card for _, cards in throw.gone for card in cards)
    return Position(throw.rolls + 1, throw.fates, throw.faces, throw.variables, gone)


def _rolls_to_follow(order: list[Throw], play: _Play) -> int:
    """How many rolls it takes until the turn has all but surely ended."""
    transitions = np.zeros((len(order), len(order)))
    for (position, following), chance in play.chances.items():
        transitions[order.index(position), order.index(following)] = chance
    chances = np.zeros(len(order))
    chances[order.index(play.start)] = 1
    rolls = 0
    while chances.sum() > _LEFT_OVER and rolls < _MOST_CELLS:
        chances = chances @ transitions
        rolls += 1
    return rolls
