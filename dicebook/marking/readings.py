"""Say what each part asks for: its length, and the readings of the rules under which it is right.

A game file may leave a setting open, and list its readings. If one of those is `rerolls`, a sheet
may stop re-rolling after any number of tries, since no sheet has room for them all. That number is
the sheet's "cap". Each player may have their own.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from dicebook.errors import InputError
from dicebook.exact.independent_turns import standing_read
from dicebook.game import Game, Part, Source, read_game, readings
from dicebook.game.expression import Value, show
from dicebook.game.settings import UNLIMITED
from dicebook.marking.chances import Chances, chances_of_more_rolls, game_chances, turn_chances
from dicebook.marking.findings import PLAY, Criterion
from dicebook.results.wording import counted, listed
from dicebook.simulation.limits import TooLarge

REROLLS = "rerolls"
Cap = int | None
"""The most re-rolls in a turn. None leaves a part's own limit, or lack of one, as it is."""


class Reading(NamedTuple):
    """A part under one choice of the open settings."""

    part: Part
    settings: dict[str, str]
    """Those that make a difference to this part."""
    source: Source


@dataclass(eq=False)
class PartToMark:
    """One part of the assignment."""

    game: Game
    part: Part
    readings: list[Reading]
    """The one nearest to the assigned settings is first."""
    least_cap: int | None
    """The fewest re-rolls that a sheet must allow. None if the number is not left open."""

    @property
    def players(self) -> range:
        return range(len(self.part.players))

    @property
    def length(self) -> int:
        """How many results the part asks for."""
        return self.part.length

    @property
    def unit(self) -> str:
        """What each result is of: a game, or whatever the game file calls a round."""
        return "game" if self.part.is_series else self.game.words.round

    @property
    def units(self) -> str:
        return "games" if self.part.is_series else self.game.words.rounds

    def in_units(self, count: int) -> str:
        return counted(count, self.unit, self.units)

    @property
    def line_count(self) -> int:
        """How many lines of results there are. A series has one, and other parts one a player."""
        return 1 if self.part.is_series else len(self.players)

    @property
    def criteria(self) -> tuple[Criterion, ...]:
        return (*PLAY, *self.part.figures)

    @property
    def dice_in_a_roll(self) -> int:
        return sum(dice.count for dice in self.part.rules.dice if not dice.is_laid_out)

    @cached_property
    def can_roll_again(self) -> bool:
        """Whether a right turn can have a second roll."""
        chances = (chances_of_more_rolls(self.part, player)[1:2] for player in self.players)
        return any(map(any, chances))

    @cached_property
    def usual_chances(self) -> list[list[Chances]]:
        """For each line, the distribution of its first result, with no cap and with the least."""
        part = self.readings[0].part
        parts = dict.fromkeys([part, with_cap(part, self.least_cap)])
        if self.part.is_series:
            return [[game_chances(part) for part in parts]]
        return [[turn_chances(part, player) for part in parts] for player in self.players]

    @cached_property
    def obstacle(self) -> str | None:
        """Why no sheet can be judged by its results, if that is so."""
        try:
            is_constant = [len(chances.possible) == 1 for chances, *_ in self.usual_chances]
            for player in self.players:
                turn_chances(self.part, player)
        except TooLarge as reason:
            return str(reason)
        except InputError as error:
            return error.cause
        can_change = any(standing_read(self.part, player) for player in self.players)
        if any(is_constant) and (self.part.is_series or not can_change):
            return f"every {self.unit} has the same result"
        return None

    def who(self, player: int) -> str:
        """Give the words that say whose something is, if there are several players."""
        return f" ({self.part.called(player)})" if self.part.is_match else ""

    def settings_followed(self, reading: Reading, caps: Sequence[Cap]) -> dict[str, str]:
        """Spell out how a sheet reads the open settings, such as {"rerolls": "1"}."""
        if self.least_cap is None:
            return reading.settings
        texts = [UNLIMITED if cap is None else str(cap) for cap in caps]
        if len(set(texts)) > 1:
            texts = [f"{text} for {self.part.called(player)}" for player, text in enumerate(texts)]
        return reading.settings | {REROLLS: listed(list(dict.fromkeys(texts)))}


def with_cap(part: Part, cap: Cap) -> Part:
    if cap is None:
        return part
    return replace(part, rules=replace(part.rules, most_rolls=cap + 1))


def unmarkable(game: Game) -> list[str]:
    """Tell an instructor of the parts that dicebook cannot mark, before they are assigned."""
    return [
        f"{task.part.title} will be left to a person to mark: {task.obstacle}."
        for task in parts_to_mark(game.source)
        if task.obstacle
    ]


@lru_cache(maxsize=8)  # a class shares these
def parts_to_mark(source: Source) -> list[PartToMark]:
    game = read_game(source)
    least_cap = _least_cap(game)
    games = readings(game)
    if least_cap is not None:  # each cap is then tried on the reading that has none
        games = [(settings, read) for settings, read in games if settings[REROLLS] == UNLIMITED]
    assigned = {(setting.name, setting.value) for setting in game.settings}
    games.sort(key=lambda pair: len(pair[0].items() - assigned))
    return [
        PartToMark(game, part, _readings_of(place, games), least_cap)
        for place, part in enumerate(game.parts)
    ]


def _least_cap(game: Game) -> int | None:
    for setting in game.settings:
        if setting.name == REROLLS and UNLIMITED in setting.readings:
            return 0 if 0 in (setting.value, *setting.readings) else 1
    return None


def _readings_of(place: int, games: list[tuple[dict[str, Value], Game]]) -> list[Reading]:
    """Give a reading for each different way to play one part."""
    alike: dict[Part, list[tuple[dict[str, Value], Game]]] = {}
    for settings, game in games:
        part = game.parts[place]
        if "opponent" not in part.names_used_by_anyone:  # then it is no matter when totals are seen
            part = replace(part, rules=replace(part.rules, round_start=False))
        alike.setdefault(part, []).append((settings, game))
    found = []
    for part, ((first, game), *others) in alike.items():
        settled = {
            name: show(value)
            for name, value in first.items()
            if all(settings[name] == value for settings, _ in others)
        }
        found.append(Reading(part, settled, game.source))
    return found
