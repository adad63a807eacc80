"""Solve a game's parts with other values of their inputs, and count the effort that it takes.

Each such solution is a "trial". Trials size a sheet for the inputs that its cells will accept,
and fill the What if tables. A part is known here by its number, from 0.

Effort is counted in steps and not timed, so that any machine builds the same workbook. One unit
is about a millisecond.
"""

import math
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.exact.answers import long_run_of
from dicebook.exact.independent_turns import standing_read
from dicebook.exact.room import find_room
from dicebook.exact.solve import solve, solved, with_solved_figures
from dicebook.game.expression import Number, tidy
from dicebook.game.model import Game, Part
from dicebook.game.settings import Input
from dicebook.results.bins import round_step
from dicebook.results.room import Room
from dicebook.simulation.limits import TooLarge

ALLOWANCE = 700
"""The effort for the values of one input, and again for the inputs of one part together."""
# The least effort of solving one turn, of following a game's totals, and of simulating.
_TURN_EFFORT = 5
_GAME_EFFORT = 30
_SAMPLE_EFFORT = 200
# The solver's steps that add one unit to that.
_TURN_STEPS_TO_A_UNIT = 2_000
_GAME_STEPS_TO_A_UNIT = 100_000

_MOST_VALUES = 100
_MOST_FRACTIONAL_VALUES = 20
_NEAR = 10  # whole values this close to the one built are worth a row, however small that is

Changes = Mapping[str, Number]
"""New values for some inputs."""


class Trial(NamedTuple):
    """What one part needs, and gives, with some values of its inputs."""

    room: Room
    effort: float
    answers: dict[str | int, float]
    """Each figure's mean by its name, and each player's chance to win by their number. A mean that
    is infinite, here or as built, is left out. It is empty if the part had to be simulated."""
    different_scores: int = 0
    """The most different scores that any player's turn has, if the part was solved."""


class Trials:
    """The trials of one game, each worked out when it is first asked for."""

    def __init__(self, game: Game, by_roll: Sequence[bool], risk: float) -> None:
        """`by_roll` says which parts have a row for each roll. `risk` is allowed to each part."""
        self.game = game
        self._by_roll = by_roll
        self._risk = risk
        self._done: dict[tuple[int, frozenset[tuple[str, Number]]], Trial | None] = {}
        self._parts = list(map(with_solved_figures, game.parts))
        self._is_solved = [not _is_too_large(part) for part in game.parts]
        self.as_built = [
            self._try(number, part, sampled=not self._is_solved[number])
            for number, part in enumerate(game.parts)
        ]

    def of(self, number: int, changes: Changes) -> Trial | None:
        """A part's trial; None if play is then endless or faulty, or newly too large to solve."""
        part = self.game.parts[number]
        changes = {
            name: value
            for name, value in changes.items()
            if name in part.inputs_used and value != part.rules.inputs[name]
        }
        if not changes:
            return self.as_built[number]
        key = (number, frozenset(changes.items()))
        if key not in self._done:
            self._done[key] = self._try_changed(number, changes)
        return self._done[key]

    def most_scores(self, number: int) -> int:
        """The most different scores that a turn of a part has had in any trial so far."""
        trials = [trial for (part, _), trial in self._done.items() if part == number and trial]
        return max(trial.different_scores for trial in [self.as_built[number], *trials])

    def parts_using(self, name: str) -> list[int]:
        """The numbers of the parts that read an input."""
        return [number for number, part in enumerate(self.game.parts) if name in part.inputs_used]

    def values_near(self, input_: Input) -> tuple[list[Number], list[Number]]:
        """The values to try below the one built, and those above it, each nearest first.

        They are round numbers, as many as the allowance of effort pays for.
        """
        effort = sum(self.as_built[number].effort for number in self.parts_using(input_.name))
        affordable = ALLOWANCE // max(effort, 1)
        count = max(2, min(_MOST_VALUES, affordable))
        low, high = _span_to_try(input_, count)
        if input_.whole:
            spacing = max(float(high - low) / count, 1)
        else:
            spacing = float(high - low) / min(count, _MOST_FRACTIONAL_VALUES) or 1
        step = Fraction(f"{round_step(spacing):.15g}")  # through text, so that 0.1 is a tenth
        multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
        values = sorted({low, high, *(tidy(step * multiple) for multiple in multiples)})
        below = [value for value in reversed(values) if value < input_.value]
        above = [value for value in values if value > input_.value]
        return below, above

    def _try_changed(self, number: int, changes: Changes) -> Trial | None:
        """Try a changed part by the method that it had as built: solving, or else simulating."""
        was_solved = self._is_solved[number]
        part = self._parts[number]
        if not part.allows(changes):
            return None
        part = part.with_inputs(changes)
        try:
            if was_solved and _is_too_large(part):
                return None
            trial = self._try(number, part, sampled=not was_solved)
        except InputError:
            return None
        as_built = self.as_built[number].answers
        answers = {name: answer for name, answer in trial.answers.items() if name in as_built}
        return trial._replace(answers=answers)

    def _try(self, number: int, part: Part, *, sampled: bool) -> Trial:
        room = find_room(part, self._risk, by_roll=self._by_roll[number], sampled=sampled)
        if sampled:
            return Trial(room, _SAMPLE_EFFORT, answers={})
        scores = max(len(turn.scores) for turn in solved(part).turns)
        return Trial(room, _effort_to_solve(part), long_run_of(part), scores)


def _is_too_large(part: Part) -> bool:
    return isinstance(solve(part), TooLarge)


def _effort_to_solve(part: Part) -> float:
    solution = solved(part)
    reads_standing = any(standing_read(part, player) for player in range(len(part.players)))
    least = _GAME_EFFORT if part.goal or reads_standing else _TURN_EFFORT
    turn_steps = sum(turn.steps for turn in solution.turns)
    return least + solution.steps / _GAME_STEPS_TO_A_UNIT + turn_steps / _TURN_STEPS_TO_A_UNIT


def _span_to_try(input_: Input, count: float) -> tuple[Number, Number]:
    """The lowest and highest values to try.

    They are the input's own limits, if `count` values can cover those. Otherwise they run from 0 to
    double its value, within its limits: 0 to 40 for 20. A whole value gets at least 10 either side,
    but goes below 0 only if the file's limit or its value is there.
    """
    low, high = input_.low, input_.high
    if low is not None and high is not None and (not input_.whole or high - low <= count):
        return low, high
    reach = max(input_.value, -input_.value)
    if input_.whole:
        reach = max(reach, _NEAR)
    reach = reach or 1
    near_low, near_high = input_.value - reach, input_.value + reach
    if low is None:
        low = 0 if input_.value >= 0 else near_low
    return max(low, near_low), near_high if high is None else min(high, near_high)
