"""Find how far each input can be changed before play would outlast the largest sheets allowed.

A sheet has room for so many rolls, and raising an input such as Pig's "hold at k" makes turns
longer. So the sheets grow to fit other inputs, and the input cells accept only what fits.

1. Each input is solved alone, outward from the value built, until one value does not fit. With
   k = 20, the "near" values above it might be 21 to 40, which make the What if tables. The "far"
   ones, 60, 100, 180 and 340, only see how far the cell may go.
2. The inputs of each part are tried together, and values are given up until every combination
   of them fits.

An input's cell then accepts everything from the lowest value that was kept to the highest, though
only some between were tried. Only an input that is "in play", and so can change how many rolls are
made, is limited so: in Pig, both k and the goal. Others, such as a prize, are tried for What if.

Where solving is slow or an input has many values, only some are tried, and only the worst are
tried together. If a cell will accept values that were not tried, the sheet gets 5% more room,
within the same limits. Such a value could still need more, as its check cell would show.

A part is known here by its number, from 0. A "trial" is a part solved with some other inputs. It
gives the room that play needs: for a log, its rows; otherwise each player's rolls in a turn.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

from dicebook.exact.trials import ALLOWANCE, Changes, Trial, Trials
from dicebook.game.expression import Number
from dicebook.game.settings import Input
from dicebook.progress import Progress
from dicebook.results.room import SheetSize, WorkbookRoom

_MOST_EFFORT_FOR_A_SIDE = 3 * ALLOWANCE
"""Effort counts the solver's work, in units of about a millisecond. `Trials.values_near` budgets
one ALLOWANCE of it. Distant values can cost more than foreseen, so the walk stops at three."""
_FAR_VALUES = 4  # each twice as far out as the last
_WORTH_SKIPPING = 3
"""Looking for a plateau costs a trial. So it is done only after this many values have shown that
the walk may be a long one, and while more than this many are left to skip."""
_FEW_TO_COVER = 60  # the Odds sheet covers every whole value in a span no wider than this
_SAME_ANSWER = 1e-12
_LONG_LOG = 1_000  # rows, from which more of them slow a recalculation noticeably
_MARGIN = 1.05  # more room, for the values that lie between those tried


@dataclass
class _Side:
    """An input's values that were tried and fit, below the one built or above it, nearest first."""

    input: Input
    near: list[Number] = field(default_factory=list)
    far: list[Number] = field(default_factory=list)

    @property
    def values(self) -> list[Number]:
        return [*self.near, *self.far]

    def add(self, value: Number, *, is_near: bool) -> None:
        if is_near:
            self.near.append(value)
        else:
            self.far.append(value)

    def drop_from(self, value: Number) -> None:
        """Give up a value, and all beyond it."""
        kept = self.values[: self.values.index(value)]
        self.near, self.far = kept[: len(self.near)], kept[len(self.near) :]


class InputRanges:
    """The values of each input that fit the `largest` sheet of each part, alone and together."""

    def __init__(self, trials: Trials, largest: Sequence[SheetSize], progress: Progress) -> None:
        self._trials = trials
        self._game = game = trials.game
        self._largest = largest
        self._in_play = {name for part in game.parts for name in part.inputs_in_play}
        """The inputs that can change how many rolls are made."""
        self._sides: dict[str, tuple[_Side, _Side]] = {}
        for done, input_ in enumerate(game.inputs):
            progress("Trying other inputs", done / len(game.inputs))
            below, above = trials.values_near(input_)
            self._sides[input_.name] = (
                self._walk_outward(input_, below, input_.low),
                self._walk_outward(input_, above, input_.high),
            )
        for number in range(len(game.parts)):
            self._narrow_until_all_fit(number)

    def near(self, input_: Input) -> list[Number]:
        """The values worth tabulating, in rising order."""
        below, above = self._sides[input_.name]
        return sorted({*below.near, input_.value, *above.near})

    def covered(self, input_: Input) -> list[Number]:
        """The values that the Odds sheet's exact answers must hold for.

        They are those kept and, if the near ones are close together, every whole number between.
        """
        values = set(self._kept_values(input_))
        near = self.near(input_)
        if input_.whole and near[-1] - near[0] <= _FEW_TO_COVER:
            values.update(range(int(near[0]), int(near[-1])))
        return sorted(values)

    def room(self, least: Sequence[SheetSize]) -> WorkbookRoom:
        """Each part's sheet, grown from its `least` size, and the range of each input."""
        sizes = [self._size(number, size) for number, size in enumerate(least)]
        in_play = [input_ for input_ in self._game.inputs if input_.name in self._in_play]
        return WorkbookRoom(sizes, {input_.name: self._range(input_) for input_ in in_play})

    def _kept_values(self, input_: Input) -> list[Number]:
        """The values that were tried and kept, in rising order."""
        below, above = self._sides[input_.name]
        return sorted({*below.values, input_.value, *above.values})

    def _range(self, input_: Input) -> tuple[Number, Number]:
        values = self._kept_values(input_)
        return values[0], values[-1]

    def _inputs_in_play(self, number: int) -> list[Input]:
        names = self._game.parts[number].inputs_in_play
        return [input_ for input_ in self._game.inputs if input_.name in names]

    def _share_needed(self, number: int, changes: Changes) -> float:
        """The share of a part's largest sheet that play needs; infinite if it has no trial."""
        trial = self._trials.of(number, changes)
        if trial is None:
            return math.inf
        pairs = zip(trial.room.capacities, self._largest[number].capacities, strict=True)
        return max(rolls / most for rolls, most in pairs)

    # Step 1: each input alone

    def _walk_outward(self, input_: Input, near: list[Number], limit: Number | None) -> _Side:
        """Try the near values on one side, and then far ones.

        The walk ends early in three ways: a value does not fit; the answers have reached a plateau,
        so the rest need not be tried; or the trials have cost too much.
        """
        values = list(near)
        if near and input_.name in self._in_play:
            values += _far_values(input_, near[-1], limit)
        side = _Side(input_)
        effort = 0.0
        previous = None
        for done, value in enumerate(values):
            trials = self._trials_if_fits(input_, value)
            if trials is None:
                self._try_halfway(side, value, is_near=value in near)
                break
            is_worth_looking = done >= _WORTH_SKIPPING and len(values) - done > _WORTH_SKIPPING
            if is_worth_looking and self._is_on_plateau(input_, trials, previous, values[-1]):
                self._finish_on_plateau(side, trials, values[-1])
                break
            side.add(value, is_near=value in near)
            previous = trials
            effort += sum(trial.effort for trial in trials)
            if effort > _MOST_EFFORT_FOR_A_SIDE:
                break
        return side

    def _is_on_plateau(
        self, input_: Input, trials: list[Trial], previous: list[Trial] | None, furthest: Number
    ) -> bool:
        """Whether a value plays just as the one before it does, and as the furthest one does.

        If a player re-rolls any difference below k, every k from 6 up plays alike, since no
        difference is above 5.
        """
        if not _are_same(trials, previous):
            return False
        return _are_same(trials, self._trials_if_fits(input_, furthest))

    def _trials_if_fits(self, input_: Input, value: Number) -> list[Trial] | None:
        """The trial of each part that reads an input; None if this value does not fit one."""
        changes = {input_.name: value}
        trials = []
        for number in self._trials.parts_using(input_.name):
            trial = self._trials.of(number, changes)
            if trial is None or self._share_needed(number, changes) > 1:
                return None
            trials.append(trial)
        return trials

    def _try_halfway(self, side: _Side, unfit: Number, *, is_near: bool) -> None:
        """Try one more value, halfway from the last that fits to one that does not.

        A goal gets no such extra value, since it is the first thing that step 2 would cut back.
        """
        input_ = side.input
        if not input_.whole or input_.name in self._game.goal_names:
            return
        fitting = [input_.value, *side.values]
        halfway = (fitting[-1] + unfit) // 2
        if halfway not in (*fitting, unfit) and self._trials_if_fits(input_, halfway):
            side.add(halfway, is_near=is_near)

    def _finish_on_plateau(self, side: _Side, plateau: list[Trial], furthest: Number) -> None:
        """Let the input's cell accept the whole of a plateau, or none of it.

        Usually `furthest` is added, which takes in all between. But values that play alike are not
        worth a slower workbook. If they would lengthen a log beyond `_LONG_LOG` rows, they are
        dropped although they fit: with a plateau from k = 6 up, the cell accepts 5 at most.
        """
        values = [side.input.value, *side.values]
        trials = [self._trials_if_fits(side.input, value) or [] for value in values]
        # The side's last value is on the plateau, so there is a first that is.
        start = next(place for place, found in enumerate(trials) if _are_same(plateau, found))
        if start > 0 and _lengthens_long_log(trials[start - 1], plateau):
            side.drop_from(values[start])
        else:
            side.add(furthest, is_near=False)

    # Step 2: the inputs of a part together

    def _narrow_until_all_fit(self, number: int) -> None:
        """Give up one value at a time, from the first combination that does not fit."""
        part = self._game.parts[number]

        def blame(change: tuple[str, Number]) -> tuple[bool, bool, float]:
            """Rank a change: by whether it lengthens play, is a goal, and then by its room."""
            name, value = change
            need = self._share_needed(number, {name: value})
            lengthens_play = need > self._share_needed(number, {})
            is_goal = part.goal is not None and name in part.goal.names
            return lengthens_play, is_goal, need

        while changes := self._changes_that_do_not_fit(number):
            name, value = max(changes.items(), key=blame)
            below, above = self._sides[name]
            side = below if value in below.values else above
            side.drop_from(value)

    def _changes_that_do_not_fit(self, number: int) -> Changes:
        """The changed inputs in the first combination that does not fit, if there is one."""
        built = self._game.parts[number].rules.inputs
        for combination in self._combinations(number):
            if self._share_needed(number, combination) > 1:
                return {name: value for name, value in combination.items() if value != built[name]}
        return {}

    def _combinations(self, number: int) -> list[Changes]:
        """Every combination of a part's inputs if that is cheap, or else of their worst values."""
        part = self._game.parts[number]
        inputs = self._inputs_in_play(number)

        def is_too_slow(choices: list[list[Number]]) -> bool:
            """Whether the solver's effort on all the combinations would pass its allowance."""
            count = math.prod(map(len, choices))
            return count * self._trials.as_built[number].effort > ALLOWANCE

        # A player's turn reads an input such as k, so any of its values may matter. A goal changes
        # only how soon the game ends, so its worst values are enough.
        choices = [
            self._kept_values(input_)
            if input_.name in part.names_used_by_anyone
            else self._worst_values(number, input_)
            for input_ in inputs
        ]
        if is_too_slow(choices):
            choices = [self._worst_values(number, input_) for input_ in inputs]
        if is_too_slow(choices):
            choices = [values[:1] for values in choices]  # only the very worst of each
        names = [input_.name for input_ in inputs]
        return [dict(zip(names, combination, strict=True)) for combination in product(*choices)]

    def _worst_values(self, number: int, input_: Input) -> list[Number]:
        """List the values of an input that are likeliest to need the most room, worst first.

        From each side comes the value that needs most, unless that is less than the built one does.
        In a race between players, the furthest value on each side is added.
        """

        def need(value: Number) -> float:
            return self._share_needed(number, {input_.name: value})

        part = self._game.parts[number]
        sides = [side.values for side in self._sides[input_.name] if side.values]
        worst = [max(reversed(values), key=need) for values in sides]  # the furthest, in a tie
        worst = [value for value in worst if need(value) >= need(input_.value)]
        if part.is_match and part.goal and input_.name not in part.goal.names:
            # In a race both ends count: one timid player loses quickly, but two take long.
            worst += [values[-1] for values in sides if values[-1] not in worst]
        return sorted(worst, key=need, reverse=True) or [input_.value]

    # The sheets

    def _size(self, number: int, least: SheetSize) -> SheetSize:
        """The size that holds a part's play under every combination of its inputs."""
        rooms = [self._trials.as_built[number].room]
        for combination in self._combinations(number):
            if trial := self._trials.of(number, combination):
                rooms.append(trial.room)
        margin = _MARGIN if any(map(self._has_gaps, self._inputs_in_play(number))) else 1
        capacities = []  # one entry for a log; otherwise one for each player
        for place, most in enumerate(self._largest[number].capacities):
            needed = max(least.capacities[place], *(room.capacities[place] for room in rooms))
            capacities.append(min(math.ceil(margin * needed), most))
        return least._replace(capacities=tuple(capacities), risk=max(room.risk for room in rooms))

    def _has_gaps(self, input_: Input) -> bool:
        """Whether the input's cell will accept values that were not tried."""
        low, high = self._range(input_)
        accepted_count = high - low + 1
        return not input_.whole or len(self._kept_values(input_)) < accepted_count


def _far_values(input_: Input, last: Number, limit: Number | None) -> Iterator[Number]:
    """Values ever further beyond the last of the near ones, up to the input's limit."""
    for _ in range(_FAR_VALUES):
        if last == limit:
            return
        last = input_.value + 2 * (last - input_.value)
        if limit is not None and not input_.allows(last):
            last = limit
        yield last


def _lengthens_long_log(before: list[Trial], after: list[Trial]) -> bool:
    """Whether some part needs more rows than it did before, and more than `_LONG_LOG`.

    A log has one capacity, its rows. Other sheets never pass the test, since a turn is
    given at most `limits.ROLLS` rolls, and that is no more than `_LONG_LOG`.
    """
    return any(
        new.room.capacities[0] > max(old.room.capacities[0], _LONG_LOG)
        for old, new in zip(before, after, strict=True)
    )


def _are_same(trials: list[Trial], others: list[Trial] | None) -> bool:
    """Whether two values of an input give every part the same room and the same answers."""
    if others is None:
        return False
    for trial, other in zip(trials, others, strict=True):
        if trial.room.capacities != other.room.capacities:
            return False
        if trial.answers.keys() != other.answers.keys():  # a mean is infinite in only one
            return False
        for name, answer in trial.answers.items():
            if not math.isclose(answer, other.answers[name], abs_tol=_SAME_ANSWER):
                return False
    return True
