"""Step 4: name what is wrong, by finding another way to play that gives the sheet's results.

The ways tried are the game file's usual mistakes, a few that any game can have, the game's other
strategies, and other values of its inputs and settings. None needs to know the sheet's layout.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.game import Part, Source, Strategy, read_game, usual_mistakes
from dicebook.game.expression import Number, show
from dicebook.game.model import Mistake
from dicebook.game.settings import Input, Setting
from dicebook.marking.chances import as_fraction
from dicebook.marking.findings import Criterion, OtherValue
from dicebook.marking.readings import REROLLS, Cap, PartToMark, Reading, with_cap
from dicebook.marking.step2_find.attempt import Attempt
from dicebook.marking.step3_judge.play import Play

NEVER_ROLLS_AGAIN = "The dice are never rolled again"
_MOST_VALUES = 3  # from the sheet itself, for each input or setting
_NUMBER = re.compile(r"(?<![\w$.])\d+(?:\.\d+)?")


class Variant(NamedTuple):
    """A wrong way to play a part."""

    mistake: str
    costs: tuple[Criterion, ...]
    part: Part
    other_value: OtherValue | None = None


class Named(NamedTuple):
    """What explains one line of results."""

    variant: Variant
    reading: Reading
    """The one that it is a variant of."""
    right_with: tuple[OtherValue, ...]


def name_mistake(play: Play, line: int, nearest_cap: Cap) -> Named | None:
    """Find the first variant that a line's results fit, and every other value that would do."""
    attempt, task = play.attempt, play.attempt.task
    caps: list[Cap] = [None]
    if task.least_cap is not None:
        room = attempt.rolls_of_room(line)
        caps = [max(room - 1, task.least_cap) if room else None, nearest_cap, task.least_cap]
    if line in attempt.lines and attempt.cells_of_turn(line, 0) is None:
        # Wrong play may take more rolls than a log has rows, which spoils its later results too.
        play = replace(play, places=play.places or range(max(task.length // 2, 1)))
    usual_rules = task.readings[0].part.rules
    sees_totals = task.part.is_series or "opponent" in task.part.names_used(line)

    def fits(variant: Variant) -> bool:
        parts = (with_cap(variant.part, cap) for cap in dict.fromkeys(caps))
        return any(play.gap(part, line).is_by_chance for part in parts)

    for reading in task.readings:
        if not sees_totals and reading.part.rules.round_start != usual_rules.round_start:
            continue
        mistakes = list(_mistakes(task, reading.source, line))
        if attempt.lacks_a_second_roll(line):  # whatever else may give the same results
            mistakes.sort(key=lambda variant: variant.mistake != NEVER_ROLLS_AGAIN)
        named = next(filter(fits, mistakes), None)
        values = list(filter(fits, _other_values(attempt, reading, line, is_named=bool(named))))
        if named or values:
            right_with = tuple(filter(None, (variant.other_value for variant in values)))
            return Named(named or values[0], reading, right_with)
    return None


@lru_cache(maxsize=64)
def _mistakes(task: PartToMark, source: Source, line: int) -> list[Variant]:
    (reading,) = (reading for reading in task.readings if reading.source == source)
    right = reading.part
    variants = []
    for label, part in _usual_mistakes(task, reading):
        # A mistake that is listed only for one re-roll can be made with any number.
        part = replace(part, rules=replace(part.rules, most_rolls=right.rules.most_rolls))
        variants.append(Variant(label, _cost_of(part, right), part))
    variants += _wrong_dice(right)
    for player in task.players if right.is_series else [line]:
        variants += _wrong_strategies(task, right, player)
    return variants


def _usual_mistakes(task: PartToMark, reading: Reading) -> list[tuple[str, Part]]:
    """Give the game file's mistakes, whichever part it lists them for."""
    sources = [reading.source]
    if task.least_cap is not None:  # some are listed only for one number of re-rolls
        (setting,) = (setting for setting in task.game.settings if setting.name == REROLLS)
        sources = [reading.source.changed({REROLLS: value}) for value in setting.readings]
    mistakes = (mistake for source in sources for mistake in _mistakes_of(source))
    return list({it.label: it.part for it in mistakes if it.part.name == task.part.name}.items())


@lru_cache(maxsize=16)
def _mistakes_of(source: Source) -> list[Mistake]:
    try:
        return usual_mistakes(read_game(source), in_every_part=True)
    except InputError:  # `handout` reports that, and the class can be marked without them
        return []


def _wrong_dice(right: Part) -> Iterator[Variant]:
    def with_dice(mistake: str, **changes: object) -> Variant:
        dice = tuple(replace(dice, **changes) for dice in right.rules.dice)  # type: ignore[arg-type]
        return Variant(mistake, ("dice",), replace(right, rules=replace(right.rules, dice=dice)))

    if any(dice.weights for dice in right.rules.dice):
        yield with_dice("Every face is given the same chance", weights=())
    if any(dice.is_deck for dice in right.rules.dice):
        yield with_dice("What is drawn is put back before the next draw", is_deck=False)


def _wrong_strategies(task: PartToMark, right: Part, player: int) -> Iterator[Variant]:
    def playing(strategy: Strategy) -> Part:
        players = *right.players[:player], strategy, *right.players[player + 1 :]
        return replace(right, players=players)

    own = right.players[player]
    for strategy in right.rules.strategies:
        needs_opponent = "opponent" in right.rules.names_behind(strategy.expressions)
        if strategy.play != own.play and (right.is_match or not needs_opponent):
            mistake = f"The strategy '{strategy.label}' is played instead"
            yield Variant(mistake, ("strategy",), playing(strategy))
    if task.can_roll_again and right.rules.score:
        # With no second roll, neither the rules of one nor the choice of one has been modelled.
        yield Variant(NEVER_ROLLS_AGAIN, ("rules", "strategy"), playing(replace(own, rules=())))


def _other_values(
    attempt: Attempt, reading: Reading, line: int, *, is_named: bool
) -> Iterator[Variant]:
    """Give the part with each input or setting one off, or at a number that the sheet has."""
    game, right = attempt.task.game, reading.part
    in_sheet = [] if is_named else _numbers_in(attempt)
    used = right.inputs_used if right.is_series else right.names_used(line)

    def near(value: Number) -> list[Number]:
        others = (number for number in in_sheet if number != value)
        from_sheet = sorted(others, key=lambda number: abs(float(number - value)))[:_MOST_VALUES]
        # A sheet that tests `< 21` has 21 where the rules, with `<= 20`, have 20.
        around = [number + by for by in (0, -1, 1) for number in from_sheet]
        return [other for other in dict.fromkeys([value + 1, value - 1, *around]) if other != value]

    for given in game.inputs:
        if given.name in used:
            for value in filter(given.allows, near(given.value)):
                if right.allows({given.name: value}):
                    part = right.with_inputs({given.name: value})
                    yield _with_value(given, value, part, right)
    for setting in game.settings_shared:
        is_open_cap = setting.name == REROLLS and attempt.task.least_cap is not None
        is_free = not is_open_cap and setting.name not in right.own_settings
        if is_free and type(setting.value) is int:
            for value in near(setting.value)[: 2 + _MOST_VALUES]:
                with suppress(InputError):  # the setting does not allow it
                    parts = _parts_of(reading.source.changed({setting.name: value}))
                    yield _with_value(setting, value, parts[right.name], right)


@lru_cache(maxsize=128)
def _parts_of(source: Source) -> dict[str, Part]:
    return {part.name: part for part in read_game(source).parts}


def _numbers_in(attempt: Attempt) -> list[Number]:
    """Give the numbers in an attempt's formulas, and in the single cells that they all read."""
    live = attempt.live
    numbers: set[float] = set()
    for copies in {live.copies[at].formula: live.copies[at] for at in attempt.behind}.values():
        numbers.update(map(float, _NUMBER.findall(live.book.formulas[copies.place.first])))
        fixed = (read.by_first.first for read in copies.reads() if read.is_single and read.stays)
        numbers.update(live.typed_numbers[cell] for cell in fixed if cell in live.typed_numbers)
    return list(map(as_fraction, sorted(numbers)))


def _with_value(named: Setting | Input, value: Number, part: Part, right: Part) -> Variant:
    name, assigned = named.name, show(named.value)
    mistake = f"The sheet plays as if '{named.label}' were {show(value)}, and not {assigned}"
    of_rules = [*right.rules.expressions, *filter(None, [right.goal])]
    is_of_rules = name in right.rules.names_behind(of_rules)
    costs = ("rules",) if is_of_rules else _cost_of(part, right)
    return Variant(mistake, costs, part, OtherValue(name, show(value)))


def _cost_of(part: Part, right: Part) -> tuple[Criterion, ...]:
    if part.rules.dice != right.rules.dice:
        return ("dice",)
    return ("strategy",) if _scoring(part) == _scoring(right) else ("rules",)


def _scoring(part: Part) -> object:
    """Give a key that is equal for parts whose turns end alike, and score alike."""
    rules = part.rules
    definitions = rules.definitions(rules.names_behind(rules.expressions))
    return rules.expressions, definitions, rules.most_rolls, part.goal
