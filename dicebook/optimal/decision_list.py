"""Sum up the best moves as a decision list: a few lines, of which the first that fits applies.

A "situation" is a point at which the player must choose, known here only by its number, from 0.
Given six of them, in which the feature "Die" is 1 to 6 and "roll" is best up to 3, it finds:

    Die is 3 or less: roll
    Otherwise: stop

The method is greedy sequential covering. Take one situation as a seed, and find a few of its
features that no situation with another best move shares. Widen their values as far as is safe.
Keep the line that settles the most situations for the effort of reading it, and repeat on the rest.

While a line is being made for a move, the `right` situations are those in which that move is best,
and the `wrong` ones are the others. A condition is "safe" if it holds in no wrong situation.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, islice
from typing import Any, NamedTuple

from dicebook.game.expression import show
from dicebook.results.best_play import Advice

Moves = tuple[str, ...]
"""What one line advises, also called its *answer*: a move, and any that tie with it."""
Situations = int
"""A set of situations, as an integer with one bit for each."""
_EVERY_SITUATION: Situations = -1  # every bit is set

# Limits on the search for each line.
_MOVES_TRIED = 6
_FEATURES_COMBINED = 10
_SEEDED_CONDITIONS_TRIED = 12
_MOST_VALUES_LISTED = 6


class Feature:
    """Something that a player can see, such as the turn's total."""

    def __init__(self, label: str, by_situation: list[Any]) -> None:
        self.label = label
        self.by_situation = by_situation
        """Its value in each situation."""
        self.values = sorted(set(by_situation))
        self._is_number = not isinstance(self.values[0], str | tuple)
        self._situations_by_value: dict[Any, Situations] = dict.fromkeys(self.values, 0)
        for situation, value in enumerate(by_situation):
            self._situations_by_value[value] |= 1 << situation

    def situations_with(self, values: Sequence[Any]) -> Situations:
        """The situations in which the feature has any of these values."""
        situations = 0
        for value in values:
            situations |= self._situations_by_value[value]
        return situations

    def widen(self, seed_value: Any, right: Situations, wrong: Situations) -> list[Any]:
        """Choose values that a line can test for, to take in right situations and no wrong one.

        The result is one range if that is safe, or else a short list, or else the widest safe range
        around `seed_value`, the feature's value in the seed situation.
        """
        is_safe = [not self._situations_by_value[value] & wrong for value in self.values]
        useful_indices = [
            index
            for index, value in enumerate(self.values)
            if is_safe[index] and self._situations_by_value[value] & right
        ]
        low, high = useful_indices[0], useful_indices[-1]
        one_range_is_safe = self._is_number and all(is_safe[low:high])
        if one_range_is_safe:
            # "4 or more" is easier to read than "4 to 6", if it is as safe.
            if low < high:
                low = 0 if all(is_safe[:low]) else low
                high = len(is_safe) - 1 if all(is_safe[high:]) else high
            return self.values[low : high + 1]
        listed = [self.values[index] for index in useful_indices]
        if len(listed) <= _MOST_VALUES_LISTED:
            return listed
        if self._is_number:
            return self._safe_range_around(seed_value, is_safe)
        others = [value for value in listed if value != seed_value]
        return [seed_value, *others][:_MOST_VALUES_LISTED]

    def _safe_range_around(self, seed_value: Any, is_safe: list[bool]) -> list[Any]:
        low = high = self.values.index(seed_value)
        while low > 0 and is_safe[low - 1]:
            low -= 1
        while high + 1 < len(is_safe) and is_safe[high + 1]:
            high += 1
        return self.values[low : high + 1]

    def _is_range(self, values: list[Any]) -> bool:
        start = self.values.index(values[0])
        return self._is_number and values == self.values[start : start + len(values)]

    def effort(self, values: list[Any]) -> float:
        """How hard it is to check for these values, where a range or a single value counts 1."""
        if isinstance(values[0], tuple):  # hands of dice
            return 1 + len(values)
        return 1 if self._is_range(values) else max(1, len(values) / 2)

    def describe(self, values: list[Any]) -> str:
        """The test for these values, in words."""
        words = [_in_words(value) for value in values]
        if len(words) == 1:
            return f"{self.label} is {words[0]}"
        if self._is_range(values):
            if values[-1] == self.values[-1]:
                return f"{self.label} is {words[0]} or more"
            if values[0] == self.values[0]:
                return f"{self.label} is {words[-1]} or less"
            if len(values) > 2:
                return f"{self.label} is {words[0]} to {words[-1]}"
        return f"{self.label} is {', '.join(words[:-1])} or {words[-1]}"


def _in_words(value: Any) -> str:
    if isinstance(value, tuple):
        return "-".join(map(show, sorted(value))) or "nothing"
    return show(value)


Condition = dict[Feature, list[Any]]
"""The values that each of some features must have. An empty condition always holds."""


class DecisionLine(NamedTuple):
    """One line of a decision list."""

    condition: Condition
    moves: Moves


def summarise(
    features: list[Feature], answers: Sequence[Sequence[Moves]], most_lines: int
) -> list[DecisionLine]:
    """Lines that give each situation a right answer; [] if that takes more than `most_lines`.

    `answers[situation]` lists what a line may advise there.
    """
    features = [feature for feature in features if len(feature.values) > 1]
    right_in: dict[Moves, Situations] = defaultdict(int)  # where each answer is right
    for situation, its_answers in enumerate(answers):
        for moves in its_answers:
            right_in[moves] |= 1 << situation
    situations = (1 << len(answers)) - 1  # a bit for each of them
    lines = _greedy_lines(features, right_in, situations, most_lines)
    # A later line may have made an earlier one needless.
    for line in lines[:-1]:
        without = [other for other in lines if other is not line]
        if _is_right(without, right_in, situations):
            lines = without
    return lines


def moves_in(situation: int, lines: Sequence[DecisionLine]) -> Moves:
    """The moves for a situation as a reader finds them: on the first line that fits."""

    def fits(condition: Condition) -> bool:
        return all(feature.by_situation[situation] in condition[feature] for feature in condition)

    return next(line.moves for line in lines if fits(line.condition))


def in_words(lines: Sequence[DecisionLine]) -> list[Advice]:
    """The lines as they are printed."""
    for_the_rest = "Otherwise" if len(lines) > 1 else "Always"
    advice = []
    for condition, moves in lines:
        tests = [feature.describe(values) for feature, values in condition.items()]
        advice.append(Advice(" and ".join(tests) or for_the_rest, moves))
    return advice


def _is_right(
    lines: Sequence[DecisionLine], right_in: Mapping[Moves, Situations], unsettled: Situations
) -> bool:
    """Whether the lines give a right answer in each of these situations."""
    for condition, moves in lines:
        settled = unsettled & _where_true(condition)
        if settled & ~right_in[moves]:
            return False
        unsettled &= ~settled
    return True


def _greedy_lines(
    features: list[Feature],
    right_in: Mapping[Moves, Situations],
    unsettled: Situations,
    most_lines: int,
) -> list[DecisionLine]:
    """Take the best line for the situations that are left, until one answer suits them all."""
    lines: list[DecisionLine] = []
    while len(lines) < most_lines:
        commonest_first = sorted(
            right_in, key=lambda moves: -(right_in[moves] & unsettled).bit_count()
        )
        commonest = commonest_first[0]
        exceptions = unsettled & ~right_in[commonest]
        if not exceptions:
            return [*lines, DecisionLine({}, commonest)]
        candidates = []
        for moves in commonest_first[:_MOVES_TRIED]:
            right, wrong = unsettled & right_in[moves], unsettled & ~right_in[moves]
            if right:
                for condition in _safe_conditions(features, right, wrong):
                    candidates.append(DecisionLine(condition, moves))
        if not candidates:
            return []
        best = max(candidates, key=lambda line: _settled_per_effort(line.condition, unsettled))
        lines.append(best)
        unsettled &= ~_where_true(best.condition)
    return []


def _where_true(condition: Condition) -> Situations:
    """The situations in which a condition holds."""
    situations = _EVERY_SITUATION
    for feature, values in condition.items():
        situations &= feature.situations_with(values)
    return situations


def _settled_per_effort(condition: Condition, unsettled: Situations) -> float:
    """The situations that a condition settles, for each test that the reader must make."""
    effort = sum(feature.effort(values) for feature, values in condition.items())
    return (_where_true(condition) & unsettled).bit_count() / effort


def _safe_conditions(
    features: list[Feature], right: Situations, wrong: Situations
) -> Iterator[Condition]:
    """Some conditions that hold in some of the right situations, and in none of the wrong."""
    feature_sets: list[tuple[Feature, ...]] = []
    for size in (1, 2, 3):
        feature_sets += combinations(features[:_FEATURES_COMBINED], size)
    feature_sets.append(tuple(features))
    # The seeds are the first and the last of the right situations.
    first = (right & -right).bit_length() - 1  # the lowest bit that is set
    last = right.bit_length() - 1
    for seed in {first, last}:
        same_as_seed = (
            {feature: [feature.by_situation[seed]] for feature in feature_set}
            for feature_set in feature_sets
        )
        safe = (condition for condition in same_as_seed if not _where_true(condition) & wrong)
        for condition in islice(safe, _SEEDED_CONDITIONS_TRIED):
            yield _widened(condition, seed, right, wrong)


def _widened(condition: Condition, seed: int, right: Situations, wrong: Situations) -> Condition:
    """Widen each feature's values in turn, and drop any feature that may then have any value."""
    widened = dict(condition)
    for feature in condition:
        # Only the situations that pass the tests of the other features are at stake.
        others = _where_true({other: widened[other] for other in widened if other is not feature})
        widened[feature] = feature.widen(feature.by_situation[seed], right & others, wrong & others)
    return {
        feature: values for feature, values in widened.items() if len(values) < len(feature.values)
    }
