"""All the dice that a check chooses: for each part, with its inputs as they are and as changed."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from random import Random

from msgspec import structs

from dicebook.crosscheck.choosing import Chosen, choose
from dicebook.crosscheck.played import Played
from dicebook.crosscheck.saved import Inputs, Saved, allows
from dicebook.crosscheck.scripts import Effort
from dicebook.errors import InputError
from dicebook.game import Part
from dicebook.game.expression import Number, tidy
from dicebook.game.model import Input

THOROUGH = Effort(steps=12_000, cells=1_500_000, every_state=True, patterns=80)
NUDGED = Effort(steps=4_000, cells=150_000, every_state=False, patterns=2)
EXTREME = Effort(steps=900, cells=40_000, every_state=False, patterns=2)
QUICK = Effort(steps=600, cells=20_000, every_state=False, patterns=0)
GLANCE = Effort(steps=0, cells=0, every_state=False, patterns=1)


class ChosenDice:
    """They depend on the game, its map, its inputs and the seed, and on no formula."""

    def __init__(self, saved: Saved, seed: int, *, quick: bool) -> None:
        self._saved, self.seed, self.quick = saved, seed, quick
        self._chosen: dict[tuple[int, tuple[Number, ...]], Chosen] = {}
        self._openings: dict[int, list[tuple[Inputs, Played]]] = {}
        self.settings: list[tuple[Inputs, Effort]] = [(saved.inputs, QUICK if quick else THOROUGH)]
        """Each set of inputs to try, the workbook's own first, and how hard to try it."""
        for inputs, effort in () if quick else _changes(saved):
            is_new = all(inputs != other for other, _ in self.settings)
            if is_new and all(_has_sound_goal(part.with_inputs(inputs)) for part in saved.parts):
                self.settings.append((inputs, effort))

    def of(self, part: int, setting: int) -> Chosen:
        """A part's games for one of the settings. Settings that it cannot tell apart share them."""
        inputs, effort = self.settings[setting]
        played = self._saved.parts[part].with_inputs(inputs)
        key = part, tuple(inputs[name] for name in sorted(played.inputs_used))
        if key not in self._chosen:
            rng = Random(f"{self.seed} {key}")
            self._chosen[key] = choose(played, self._saved.layout.parts[part], effort, rng)
        return self._chosen[key]

    def distinct(self, part: int) -> list[tuple[Inputs, Chosen]]:
        found: dict[int, tuple[Inputs, Chosen]] = {}
        for setting, (inputs, _) in enumerate(self.settings):
            chosen = self.of(part, setting)
            found.setdefault(id(chosen), (inputs, chosen))
        return list(found.values())

    def openings(self, part: int) -> list[tuple[Inputs, Played]]:
        """Games of one row, since nothing else can happen in a table's first row."""
        if part not in self._openings:
            self._openings[part] = list(self._open(part))
        return self._openings[part]

    def _open(self, number: int) -> Iterator[tuple[Inputs, Played]]:
        part, part_map = self._saved.parts[number], self._saved.layout.parts[number]
        part = part if part.is_series else replace(part, rounds=1)
        part_map = structs.replace(part_map, play=structs.replace(part_map.play, rows=1))
        for inputs, effort in self.settings:
            chosen = choose(part.with_inputs(inputs), part_map, effort, Random(self.seed))
            yield from ((inputs, game) for game in [*chosen.steered, *chosen.patterned])


def _changes(saved: Saved) -> Iterator[tuple[Inputs, Effort]]:
    """All inputs up, down, lowest and highest; then each alone, for the counts of changes."""
    now, inputs = saved.inputs, saved.game.inputs
    # Inputs that are equal now move by different steps, so that one cannot pass for another.
    steps = [
        1 + [now[other.name] for other in inputs[:at]].count(now[each.name])
        for at, each in enumerate(inputs)
    ]
    for sign in (1, -1):
        pairs = zip(inputs, steps, strict=True)
        yield (
            {each.name: _moved(each, now[each.name], sign * step) for each, step in pairs},
            NUDGED,
        )
    for sign in (-1, 1):
        yield {each.name: _furthest(each, now[each.name], sign) for each in inputs}, EXTREME
    built = {each.name: each.value for each in inputs}
    yield built, GLANCE
    for each in inputs:
        moves = (_moved(each, each.value, step) for step in (1, -1))
        yield built | {each.name: next((m for m in moves if m != each.value), each.value)}, GLANCE


def _moved(each: Input, value: Number, step: int) -> Number:
    tries = [value + step, value + (1 if step > 0 else -1)]
    tries = tries if each.whole else [value + Fraction(step, 10**digits) for digits in (1, 2, 3)]
    return next((tidy(number) for number in tries if allows(each, number)), value)


def _furthest(each: Input, value: Number, sign: int) -> Number:
    """An input's limit, unless that is far off or there is none."""
    far = value + sign * (max(value, -value) + 10)
    limit = each.high if sign > 0 else each.low
    number = far if limit is None or allows(each, far) else limit
    return number if allows(each, number) else value


def _has_sound_goal(part: Part) -> bool:
    with suppress(InputError):
        return part.goal is None or part.goal(part.rules.inputs) > 0
    return False
