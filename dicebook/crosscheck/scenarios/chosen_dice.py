"""Choose the sets of inputs that a check tries, and the games to play under each.

The inputs as saved get the most effort. Where a turn has more than about 12,000 ways to roll, or a
third of that for one class of standings, its dice are sampled. The inputs are then all raised, all
lowered, moved far off, put on each side of their thresholds, and changed one at a time, so that a
formula that ignores an input, or reads the wrong one, goes wrong.

A "threshold" is a comparison in the rules, such as `goal > 50`. A part is known by its number. The
inputs "as saved" are those now in the workbook, which may have been edited since it was built.
"""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from random import Random
from typing import NamedTuple

from msgspec import structs

from dicebook.crosscheck.expected.sheet import ExpectedSheet
from dicebook.crosscheck.saved import Inputs, SavedWorkbook
from dicebook.crosscheck.scenarios.player_scripts import Effort
from dicebook.crosscheck.scenarios.scripted_games import ScriptedGames, script_games
from dicebook.crosscheck.scenarios.thresholds import Thresholds
from dicebook.errors import InputError
from dicebook.game.expression import Number, tidy
from dicebook.game.settings import Input
from dicebook.rules.turn import Turn

# An effort is a budget for one part. A "step" is one way for a roll to land, with its decision.
#   steps        how many to list for each player
#   cells        about how many cells the turns that try those steps may fill
#   every_step   whether to try all, or only those that meet a new rule or side of a threshold
#   patterns     the most games to play by a pattern, such as "always the longest turn"
_THOROUGH = Effort(steps=12_000, cells=1_500_000, every_step=True, patterns=80)  # inputs as saved
_NUDGED = Effort(steps=4_000, cells=150_000, every_step=False, patterns=2)  # all moved a little
_BRIEF = Effort(steps=900, cells=40_000, every_step=False, patterns=2)  # far off, or at thresholds
_QUICK = Effort(steps=600, cells=20_000, every_step=False, patterns=0)  # the check in `build`
_GLANCE = Effort(steps=0, cells=0, every_step=False, patterns=1)  # one input changed alone

_THRESHOLD_REACH = 30  # how far each way an input is moved, in search of a threshold
_MOST_THRESHOLD_SETS = 24
_FAR = 10  # a far-off value is moved by its own size and this much more: 20 goes to 50 and to -10


class InputSet(NamedTuple):
    """Values for all the inputs, and how hard to try them."""

    inputs: Inputs
    effort: Effort


class ChosenDice:
    """The games that a workbook is tried on. They are played when first asked for, and kept.

    They depend on the game, its map, its inputs and the seed, and on no formula. So one choice
    serves any number of edited copies of a workbook.
    """

    def __init__(self, saved: SavedWorkbook, seed: int, *, quick: bool = False) -> None:
        self._saved, self.seed, self.quick = saved, seed, quick
        self.input_sets = [InputSet(saved.inputs, _QUICK)] if quick else _input_sets(saved)
        """The workbook's own inputs come first."""
        self._games: dict[Hashable, ScriptedGames] = {}
        self._openings: dict[int, list[tuple[Inputs, ExpectedSheet]]] = {}

    def games(self, part: int, input_set: int) -> ScriptedGames:
        """Give a part's games for one of `input_sets`.

        Two sets share their games if they differ only in inputs that the part does not use.
        """
        inputs, effort = self.input_sets[input_set]
        key = self._key(part, inputs)
        if key not in self._games:
            changed = self._saved.parts[part].with_inputs(inputs)
            rng = Random(f"{self.seed} {key}")
            self._games[key] = script_games(changed, self._saved.map.parts[part], effort, rng)
        return self._games[key]

    def distinct_games(self, part: int) -> list[tuple[Inputs, ScriptedGames]]:
        """List a part's games, once for each set of inputs that it can tell from the others."""
        found: dict[Hashable, tuple[Inputs, ScriptedGames]] = {}
        for number, (inputs, _) in enumerate(self.input_sets):
            found.setdefault(self._key(part, inputs), (inputs, self.games(part, number)))
        return list(found.values())

    def _key(self, part: int, inputs: Inputs) -> Hashable:
        used = sorted(self._saved.parts[part].inputs_used)
        return part, tuple(inputs[name] for name in used)

    def openings(self, part: int) -> list[tuple[Inputs, ExpectedSheet]]:
        """List sheets of one row, for a table's first row, which may assume no earlier play."""
        if part not in self._openings:
            self._openings[part] = list(self._play_openings(part))
        return self._openings[part]

    def _play_openings(self, number: int) -> Iterator[tuple[Inputs, ExpectedSheet]]:
        part, part_map = self._saved.parts[number], self._saved.map.parts[number]
        if not part.is_series:
            part = replace(part, rounds=1)
        # A copy of the part's map, in which the table of play has just one row.
        one_row = structs.replace(part_map, play=structs.replace(part_map.play, rows=1))
        for inputs, effort in self.input_sets:
            games = script_games(part.with_inputs(inputs), one_row, effort, Random(self.seed))
            for sheet in games.sheets:
                yield inputs, sheet


def _input_sets(saved: SavedWorkbook) -> list[InputSet]:
    """List the saved inputs, and then each different change under which the game can be played."""
    input_sets = [InputSet(saved.inputs, _THOROUGH)]
    for changed in _changed_inputs(saved):
        is_new = all(changed.inputs != earlier.inputs for earlier in input_sets)
        if is_new and all(part.allows(changed.inputs) for part in saved.parts):
            input_sets.append(changed)
    return input_sets


def _changed_inputs(saved: SavedWorkbook) -> Iterator[InputSet]:
    inputs = saved.game.inputs
    for sign in (1, -1):
        yield InputSet(_all_nudged(saved, sign), _NUDGED)
    for sign in (-1, 1):
        far_off = {
            input_.name: _far_off(input_, saved.inputs[input_.name], sign) for input_ in inputs
        }
        yield InputSet(far_off, _BRIEF)
    for across in islice(_across_thresholds(saved), _MOST_THRESHOLD_SETS):
        yield InputSet(across, _BRIEF)
    # Some cells count the inputs that differ from those built. So try none changed, then each one.
    as_built = {input_.name: input_.value for input_ in inputs}
    yield InputSet(as_built, _GLANCE)
    for input_ in inputs:
        value = _nudged(input_, input_.value, 1)
        if value == input_.value:
            value = _nudged(input_, input_.value, -1)
        yield InputSet(as_built | {input_.name: value}, _GLANCE)


def _all_nudged(saved: SavedWorkbook, sign: int) -> Inputs:
    """Move every input a little. Equal ones move by different steps, to tell them apart."""
    nudged = {}
    seen: Counter[Number] = Counter()
    for input_ in saved.game.inputs:
        value = saved.inputs[input_.name]
        seen[value] += 1
        nudged[input_.name] = _nudged(input_, value, sign * seen[value])
    return nudged


def _nudged(input_: Input, value: Number, step: int) -> Number:
    """Move a value by a step, or by less if its range requires, or else not at all."""
    candidates: list[Number]
    if input_.whole:
        candidates = [value + step, value + (1 if step > 0 else -1)]
    else:
        candidates = [value + Fraction(step, scale) for scale in (10, 100, 1000)]
    return next((tidy(number) for number in candidates if input_.allows(number)), value)


def _far_off(input_: Input, value: Number, sign: int) -> Number:
    """Move a value far in one direction, or to its limit if that is nearer."""
    far = value + sign * (max(value, -value) + _FAR)
    limit = input_.high if sign > 0 else input_.low
    number = far if limit is None or input_.allows(far) else limit
    return number if input_.allows(number) else value


def _across_thresholds(saved: SavedWorkbook) -> Iterator[Inputs]:
    """Yield inputs on each side of the comparisons that no dice can change, the nearest first.

    If the rules ask `goal > 50`, the goals tried are 49, 50, 51 and one further off on each side,
    as far as those are within reach of the saved goal.
    """
    thresholds = [
        Thresholds(Turn.of(part, player))
        for part in saved.parts
        for player in range(len(part.players))
    ]
    seen: set[Hashable] = set()
    for step in sorted(range(-_THRESHOLD_REACH, _THRESHOLD_REACH + 1), key=abs):
        for input_ in saved.game.inputs:
            value = saved.inputs[input_.name] + step
            if not input_.allows(value):
                continue
            inputs = saved.inputs | {input_.name: value}
            try:
                # Equal for two sets of inputs that roll as many dice, and lie alike to each of the
                # thresholds: on it, next to it or well away.
                classes = tuple(of_player.class_of_inputs(inputs) for of_player in thresholds)
            except InputError:  # the rules give no value for these inputs
                continue
            if classes not in seen:
                seen.add(classes)
                yield inputs
