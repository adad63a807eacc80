"""How far each input can be changed before play would outlast the largest sheets allowed."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from dicebook.exact.trials import ALLOWANCE, Changes, Trial, Trials
from dicebook.game.expression import Number
from dicebook.game.model import Input
from dicebook.progress import Progress
from dicebook.results.room import SheetSize, WorkbookRoom

_OVERRUN = 3  # values far out can cost more than the one built, by which the allowance was shared
_DOUBLINGS = 4
_FEW_TO_TRY = 3  # values, on each side of the one at which the answers are seen to level off
_FEW = 60  # whole values, which the Odds sheet then covers one by one
_SAME = 1e-12
_LONG = 1_000  # rows, from which more of them slow F9 noticeably
_BETWEEN = 1.05  # more room, for the values that lie between those tried


@dataclass
class _Side:
    """The values on one side of the one built that fit, nearest first."""

    input: Input
    near: list[Number] = field(default_factory=list)
    far: list[Number] = field(default_factory=list)
    """Tried only to see how far the cell may go."""

    @property
    def values(self) -> list[Number]:
        return [*self.near, *self.far]

    def drop_from(self, value: Number) -> None:
        kept = self.values[: self.values.index(value)]
        self.near, self.far = kept[: len(self.near)], kept[len(self.near) :]


class InputRanges:
    """Each input is tried alone, outward from its value, and then the worst are tried together."""

    def __init__(self, trials: Trials, largest: Sequence[SheetSize], progress: Progress) -> None:
        self._trials, self._game, self._largest = trials, trials.game, largest
        self._in_play = frozenset().union(*(part.inputs_in_play for part in self._game.parts))
        self._sides: list[_Side] = []
        for done, each in enumerate(self._game.inputs):
            progress("Trying other inputs", done / len(self._game.inputs))
            below, above = trials.values_near(each)
            self._sides += [self._walk(each, below, each.low), self._walk(each, above, each.high)]
        for number in range(len(self._game.parts)):
            self._narrow(number)

    def near(self, each: Input) -> list[Number]:
        """The values worth tabulating, in rising order."""
        sides = (side.near for side in self._sides if side.input == each)
        return sorted({each.value}.union(*sides))

    def covered(self, each: Input) -> list[Number]:
        """Those and the far ones, with every whole number among the near ones if they are few."""
        near = self.near(each)
        is_few = each.whole and near[-1] - near[0] <= _FEW
        return sorted(
            {*self._values(each), *(range(int(near[0]), int(near[-1])) if is_few else ())}
        )

    def room(self, least: Sequence[SheetSize]) -> WorkbookRoom:
        ranges = {e.name: self._range(e) for e in self._game.inputs if e.name in self._in_play}
        return WorkbookRoom([self._size(at, size) for at, size in enumerate(least)], ranges)

    def _values(self, each: Input) -> list[Number]:
        return sorted({each.value}.union(*(s.values for s in self._sides if s.input == each)))

    def _range(self, each: Input) -> tuple[Number, Number]:
        return min(values := self._values(each)), max(values)

    def _size(self, number: int, least: SheetSize) -> SheetSize:
        tried = filter(None, (self._trials.of(number, each) for each in self._mixes(number)))
        rooms = [self._trials.as_built[number].room, *(trial.room for trial in tried)]
        needed = map(max, zip(least.rolls, *(room.rolls for room in rooms), strict=True))
        margin = _BETWEEN if any(map(self._has_gaps, self._inputs_of(number))) else 1
        limits = zip(needed, self._largest[number].rolls, strict=True)
        rolls = tuple(min(math.ceil(margin * rolls), most) for rolls, most in limits)
        return least._replace(rolls=rolls, risk=max(room.risk for room in rooms))

    def _has_gaps(self, each: Input) -> bool:
        low, high = self._range(each)
        return not each.whole or len(self._values(each)) <= high - low

    def _inputs_of(self, number: int) -> list[Input]:
        return [e for e in self._game.inputs if e.name in self._game.parts[number].inputs_in_play]

    def _walk(self, each: Input, near: list[Number], limit: Number | None) -> _Side:
        side, spent, before = _Side(each), 0.0, None
        is_in_play = each.name in self._in_play
        values = [*near, *(_further(each, near[-1], limit) if near and is_in_play else ())]
        for done, value in enumerate(values):
            if (found := self._fitting(each, value)) is None:
                self._close_in(side, value, side.near if value in near else side.far)
                break
            is_level = _FEW_TO_TRY <= done < len(values) - _FEW_TO_TRY and _same(found, before)
            if is_level and _same(found, self._fitting(each, values[-1])):
                self._level_off(side, found, values[-1])
                break
            (side.near if value in near else side.far).append(value)
            before, spent = found, spent + sum(trial.effort for trial in found)
            if spent > _OVERRUN * ALLOWANCE:
                break
        return side

    def _level_off(self, side: _Side, level: list[Trial], furthest: Number) -> None:
        """From some value on, no dice can pass the threshold. That is not worth a longer log."""
        each = side.input
        tried = [(value, self._fitting(each, value) or []) for value in [each.value, *side.values]]
        first = next(at for at, (_, found) in enumerate(tried) if _same(level, found))
        pairs = zip(level, tried[first - 1][1], strict=True) if first else ()
        if any(there.room.rolls[0] > max(before.room.rolls[0], _LONG) for there, before in pairs):
            side.drop_from(tried[first][0])
        else:
            side.far.append(furthest)

    def _close_in(self, side: _Side, unfit: Number, fitting: list[Number]) -> None:
        """Try halfway to a value that does not fit. A goal needs no more: it gives way first."""
        each = side.input
        halfway = ([each.value, *side.values][-1] + unfit) // 2
        is_new = each.whole and halfway not in (each.value, *side.values, unfit)
        if is_new and each.name not in self._game.goal_names and self._fitting(each, halfway):
            fitting.append(halfway)

    def _fitting(self, each: Input, value: Number) -> list[Trial] | None:
        found, changes = [], {each.name: value}
        for number in self._trials.parts_using(each.name):
            trial = self._trials.of(number, changes)
            if trial is None or self._need(number, changes) > 1:
                return None
            found.append(trial)
        return found

    def _need(self, number: int, changes: Changes) -> float:
        """The share of the largest sheet that some inputs call for."""
        if (trial := self._trials.of(number, changes)) is None:
            return math.inf
        pairs = zip(trial.room.rolls, self._largest[number].rolls, strict=True)
        return max(rolls / most for rolls, most in pairs)

    def _mixes(self, number: int) -> list[Changes]:
        """Every mix of a part's inputs if that is cheap, or else of their worst values."""
        part, inputs = self._game.parts[number], self._inputs_of(number)
        read = frozenset().union(*map(part.names_used, range(len(part.players))))
        # A goal that no player looks at only ends the same play sooner or later.
        choices = [self._values(e) if e.name in read else self._worst(number, e) for e in inputs]
        if math.prod(map(len, choices)) * self._trials.as_built[number].effort > ALLOWANCE:
            choices = [self._worst(number, each) for each in inputs]
        if math.prod(map(len, choices)) * self._trials.as_built[number].effort > ALLOWANCE:
            choices = [values[:1] for values in choices]
        return [dict(zip((e.name for e in inputs), mix, strict=True)) for mix in product(*choices)]

    def _worst(self, number: int, each: Input) -> list[Number]:
        """Of each side that needs no less room than the value built, its worst; the worse first.

        In a race the other side counts too: one timid player loses quickly, but two take long.
        """

        def need(value: Number) -> float:
            return self._need(number, {each.name: value})

        part = self._game.parts[number]
        sides = [side.values for side in self._sides if side.input == each and side.values]
        worst = [max(values[::-1], key=need) for values in sides]
        worst = [value for value in worst if need(value) >= need(each.value)]
        if part.is_match and part.goal and each.name not in part.goal.names:
            worst += [values[-1] for values in sides if values[-1] not in worst]
        return sorted(worst, key=need, reverse=True) or [each.value]

    def _narrow(self, number: int) -> None:
        """Give up one value at a time until the inputs fit together. A goal gives way first."""
        goal = self._game.parts[number].goal

        def cost(change: tuple[str, Number]) -> tuple[bool, bool, float]:
            alone = self._need(number, dict([change]))
            is_longer = alone > self._need(number, {})
            return is_longer, bool(goal and change[0] in goal.names), alone

        while mix := next((m for m in self._mixes(number) if self._need(number, m) > 1), None):
            built = self._game.parts[number].rules.inputs
            if not (changes := [each for each in mix.items() if each[1] != built[each[0]]]):
                return
            name, value = max(changes, key=cost)
            side = next(s for s in self._sides if s.input.name == name and value in s.values)
            side.drop_from(value)


def _further(each: Input, last: Number, limit: Number | None) -> Iterator[Number]:
    """Ever longer strides from the last of the near values, up to the input's limit."""
    for _ in range(_DOUBLINGS):
        if last == limit:
            return
        last = each.value + 2 * (last - each.value)
        last = last if limit is None or each.allows(last) else limit
        yield last


def _same(one: list[Trial], other: list[Trial] | None) -> bool:
    return other is not None and all(
        a.room.rolls == b.room.rolls
        and all(math.isclose(a.answers[n], b.answers[n], abs_tol=_SAME) for n in a.answers)
        for a, b in zip(one, other, strict=True)
    )
