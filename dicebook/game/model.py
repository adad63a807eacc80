"""A game, as read from its file. Settings are already worked in; inputs stay as names."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from dicebook.game.expression import Number, Value, show
from dicebook.game.functions import Expression
from dicebook.game.place import Place
from dicebook.game.turn_model import Rules, Strategy

UNLIMITED = "unlimited"


@dataclass(frozen=True)
class Figure:
    """A number to report for one player, gathered over a part's turns or its games.

    The expression of a count or a share is a condition. For a turn it sees the last roll's
    names and `score`, `rolls`, `outcome` and `other`; for a game, `score`, `turns`, `won`
    and `other`.
    """

    name: str
    """The name in JSON and in the workbook, such as Part3_P1_Total."""
    label: str
    player: int
    """Counted from 0."""
    gather: Literal["total", "average", "count", "share"]
    expression: Expression

    @property
    def is_mean(self) -> bool:
        return self.gather in ("average", "share")


@dataclass(frozen=True)
class Part:
    """One way to play: who plays, for how long, and what is reported."""

    name: str
    title: str
    sheet: str
    text: str
    weight: Number | None
    rules: Rules
    players: tuple[Strategy, ...]
    rounds: int | None
    goal: Expression | None
    """Of inputs alone. A part has rounds or a goal; the first to reach the goal wins at once."""
    games: int
    figures: tuple[Figure, ...]
    own_settings: tuple[str, ...]
    """The names of the settings that this part sets for itself."""
    place: Place = field(compare=False)
    names: tuple[str, ...] = field(default=(), compare=False)
    """Of the players in the order of play, if the file gives them."""

    @property
    def is_series(self) -> bool:
        """Whether the figures are gathered over games, rather than over one game's turns."""
        return self.goal is not None or self.games > 1

    @property
    def is_match(self) -> bool:
        return len(self.players) > 1

    @property
    def players_alike(self) -> bool:
        return len({strategy.play for strategy in self.players}) == 1

    @property
    def seats_matter(self) -> bool:
        """Whether the order of play can change who wins."""
        watches = any("opponent" in self.names_used(each) for each in range(len(self.players)))
        return self.goal is not None or (watches and not self.rules.round_start)

    def called(self, player: int) -> str:
        """Within a sentence."""
        return self.names[player] if self.names else f"player {player + 1}"

    @property
    def all_called(self) -> tuple[str, ...]:
        return tuple(map(self.called, range(len(self.players))))

    def player_name(self, player: int) -> str:
        """The start of a player's defined names: Part1, or Part3_P2."""
        return f"{self.name}_P{player + 1}" if self.is_match else self.name

    def names_used(self, player: int) -> frozenset[str]:
        """Every name that matters to a player's turn and to its figures."""
        figures = [f.expression for f in self.figures if f.player == player and not self.is_series]
        strategy = self.players[player].expressions
        return self.rules.names_behind([*self.rules.expressions, *strategy, *figures])

    def is_shared(self, name: str) -> bool:
        """Whether several players use an input. Then what suits one seat is not how to play."""
        return sum(name in self.names_used(player) for player in range(len(self.players))) > 1

    @property
    def inputs_used(self) -> frozenset[str]:
        behind = [self.names_used(player) for player in range(len(self.players))]
        direct = [figure.expression.names for figure in self.figures]
        names = frozenset().union(*behind, *direct, self.goal.names if self.goal else ())
        return names & self.rules.inputs.keys()

    @property
    def inputs_in_play(self) -> frozenset[str]:
        """The inputs that can change how many rolls are made."""
        rules = self.rules
        tests = [
            *(end.when for end in rules.ends),
            *(e for p in self.players for e in p.expressions),
        ]
        names = rules.names_behind(tests if any(each.moves for each in self.players) else [])
        if self.goal or names & {"banked", "opponent"}:
            names = rules.names_behind([*tests, *rules.expressions, *filter(None, [self.goal])])
        return names & rules.inputs.keys()

    def lowest_is_best(self, figure: Figure) -> bool:
        uses = figure.expression.names
        is_score = figure.gather in ("total", "average") and "won" not in uses
        return is_score and ("turns" in uses or self.rules.lowest_wins)

    def with_inputs(self, inputs: Mapping[str, Number]) -> "Part":
        return replace(self, rules=replace(self.rules, inputs={**self.rules.inputs, **inputs}))


@dataclass(frozen=True)
class Mistake:
    """A usual way to get one part wrong."""

    label: str
    """What went wrong, in a student's words."""
    part: Part
    """The part as it is then played. It keeps the right part's name and figures."""


@dataclass(frozen=True)
class Sweep:
    """One figure of a part, for each value of an input."""

    name: str
    title: str
    text: str
    part: Part
    figure: Figure
    input: str
    values: tuple[int, ...]
    close_up: tuple[int, int] | None
    compare_with: str | None
    """The name of another sweep to draw on the same axes."""
    lowest_is_best: bool


@dataclass(frozen=True)
class SumTable:
    """The chance of each sum of some like dice, for the report."""

    title: str
    text: str
    ways_to: tuple[tuple[int, int], ...]
    """Each face, and how many of the ways to land show it."""
    count: int


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    value: Value
    readings: tuple[Value, ...]
    """The values in real use, which reports compare and marking accepts."""
    meaning: str
    """The value in force, as a sentence."""


@dataclass(frozen=True)
class Input:
    name: str
    label: str
    value: Number
    low: Number | None
    high: Number | None
    whole: bool

    def allows(self, number: Number) -> bool:
        return in_range(number, self.low, self.high, whole=self.whole)


def in_range(number: Number, low: Number | None, high: Number | None, *, whole: bool) -> bool:
    between = (low is None or number >= low) and (high is None or number <= high)
    return between and (number.denominator == 1 or not whole)


def describe_range(low: Number | None, high: Number | None, *, whole: bool) -> str:
    noun = "a whole number" if whole else "a number"
    if low is None:
        return noun if high is None else f"{noun} up to {show(high)}"
    return f"{noun} from {show(low)} " + ("up" if high is None else f"to {show(high)}")


@dataclass(frozen=True)
class Words:
    """What this game calls things."""

    round: str = "round"
    rounds: str = "rounds"
    score: str = "score"
    stop: str = "stop"
    roll: str = "roll again"


Version = tuple[tuple[str, str], ...]
"""Each varied name, with its value."""


@dataclass(frozen=True)
class Source:
    """All that is needed to read the same game again."""

    name: str
    file: str
    text: str
    changes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Settings and inputs given with --set."""
    rounds: int | None = None

    def changed(self, changes: Mapping[str, Value]) -> "Source":
        return replace(self, changes={**self.changes, **{k: str(v) for k, v in changes.items()}})


@dataclass(frozen=True)
class MarkScheme:
    """How `grade` shares out a part's marks. Only the ratios matter, except in `report`."""

    dice: int = 15
    rules: int = 20
    strategy: int = 25
    rounds: int = 10
    figures: int | None = None
    """For all of a part's figures together. None gives 10 to each, and 30 at most to them all."""
    report: int = 0
    """The marks out of 100 that are kept for the written report."""


@dataclass(frozen=True)
class Game:
    source: Source
    title: str
    summary: str
    teaches: str
    rules_text: str
    closing_text: str
    words: Words
    settings: tuple[Setting, ...]
    inputs: tuple[Input, ...]
    parts: tuple[Part, ...]
    sweeps: tuple[Sweep, ...]
    sum_tables: tuple[SumTable, ...]
    marks: MarkScheme

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def figures(self) -> list[Figure]:
        return [figure for part in self.parts for figure in part.figures]

    @property
    def goal_names(self) -> set[str]:
        return {name for part in self.parts if part.goal for name in part.goal.names}

    @property
    def weights(self) -> dict[str, float]:
        """Each part's marks, by its name. In a game that gives none, every part counts 1."""
        usual = all(part.weight is None for part in self.parts)
        return {part.name: float(part.weight or usual) for part in self.parts}

    @property
    def settings_shared(self) -> list[Setting]:
        """All but those that every part sets for itself."""
        return [s for s in self.settings if any(s.name not in p.own_settings for p in self.parts)]

    @property
    def readings_used(self) -> list[Setting]:
        """The settings that are open to several readings, which every output must state."""
        return [setting for setting in self.settings_shared if setting.readings]

    def readings_for(self, part: Part) -> list[Setting]:
        unused = {*part.own_settings, *([] if part.is_match else ["standings"])}
        return [setting for setting in self.readings_used if setting.name not in unused]
