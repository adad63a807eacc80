"""A game as read from its file: its parts, their figures, and what the report studies.

A `Game` has parts. A `Part` is one way to play, such as "two players, 100 rounds", and has a sheet
in the workbook. A `Figure` is a number that a part reports, such as player 1's total score. The
rules of a turn, and the players' strategies, are in `turn_model`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

from dicebook.errors import InputError
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Number, Value
from dicebook.game.place import Place
from dicebook.game.settings import Input, Setting
from dicebook.game.turn_model import Rules, Strategy

Gather = Literal["total", "average", "count", "share", "sd", "median", "min", "max"]
"""How a figure sums up the values of its expression."""
LEFT_OUT = ""
"""The term of a turn or game that a figure leaves out, as in a blank cell."""


@dataclass(frozen=True)
class Figure:
    """A number to report for one player, gathered over a part's turns or its games.

    "The share of turns that score 0" has the gather "share" and the expression `score == 0`. The
    expression's value in one turn or game is a "term" of the figure. For a turn it sees the last
    roll's names and `score`, `rolls`, `outcome` and `other`; for a game, `score`, `turns`, `won`
    and `other`.
    """

    name: str
    """The name in JSON and in the workbook, such as Part3_P1_Total."""
    label: str
    player: int
    """Counted from 0."""
    gather: Gather
    expression: Expression
    """It includes the file's `given`, a condition such as `rolls > 1` for a turn to be counted.

    Where that fails, the term is 0 in a sum, and LEFT_OUT in any other figure.
    """
    is_conditional: bool = False
    """Whether some terms may be LEFT_OUT."""

    @property
    def is_sum(self) -> bool:
        return self.gather in ("total", "count")

    @property
    def is_result(self) -> bool:
        """Whether it measures success: wins, or the total or average of scores or of turns.

        Only such a figure has a "best" value. A count of zeros, say, has just a highest one.
        """
        names = self.expression.names
        if not self.is_additive:
            return False
        if names == {"won"}:
            return True
        return self.gather in ("total", "average") and names in ({"score"}, {"turns"})

    @property
    def is_mean(self) -> bool:
        return self.gather in ("average", "share")

    @property
    def is_spread(self) -> bool:
        """Whether it is a standard deviation, a median, a minimum or a maximum."""
        return not (self.is_sum or self.is_mean)

    @property
    def is_additive(self) -> bool:
        """Whether a running sum is enough to work it out, so that its terms need not be kept."""
        return not (self.is_spread or self.is_conditional)

    @property
    def fewest_terms(self) -> int:
        """How many terms it needs to have a value."""
        return 2 if self.gather == "sd" else 1


@dataclass(frozen=True)
class Part:
    """One of a game's ways to play: who plays, for how long, and what is reported."""

    name: str
    title: str
    sheet: str
    """The name of its tab in the workbook."""
    text: str
    weight: Number | None
    """Its marks in an assignment."""
    rules: Rules
    players: tuple[Strategy, ...]
    """Each player's strategy, in the order of play."""
    rounds: int | None
    goal: Expression | None
    """The total that wins at once, which may use inputs. A part has either rounds or a goal."""
    games: int
    figures: tuple[Figure, ...]
    own_settings: tuple[str, ...]
    """The names of the settings that this part sets for itself."""
    settings: tuple[Setting, ...] = field(compare=False)
    """Every setting, as it is for this part."""
    place: Place = field(compare=False)
    names: tuple[str, ...] = field(default=(), compare=False)
    """The players' names in the order of play, if the file gives them."""

    @property
    def is_series(self) -> bool:
        """Whether the figures are gathered over games, rather than over one game's turns."""
        return self.goal is not None or self.games > 1

    @property
    def length(self) -> int:
        """How many games, or else turns, a figure is gathered over."""
        return self.games if self.is_series else self.rounds or 1

    @property
    def is_match(self) -> bool:
        """Whether there are several players."""
        return len(self.players) > 1

    @property
    def players_alike(self) -> bool:
        """Whether all the players follow the same strategy, whatever it is called."""
        return len({strategy.play for strategy in self.players}) == 1

    @property
    def seats_matter(self) -> bool:
        """Whether the order of play can change who wins.

        It can in a race, and where a later player reacts to the turns already taken in a round.
        """
        if self.goal is not None:
            return True
        sees_this_round = not self.rules.round_start  # rather than the totals as it began
        return "opponent" in self.names_used_by_anyone and sees_this_round

    def called(self, player: int) -> str:
        """A player's name as it stands within a sentence: "Red", or "player 1"."""
        return self.names[player] if self.names else f"player {player + 1}"

    @property
    def all_called(self) -> tuple[str, ...]:
        return tuple(map(self.called, range(len(self.players))))

    def player_name(self, player: int) -> str:
        """The prefix of a player's defined names in the workbook: Part1, or Part3_P2."""
        return f"{self.name}_P{player + 1}" if self.is_match else self.name

    def names_used(self, player: int) -> frozenset[str]:
        """Every name that a player's turn and its figures use, even through other values."""
        expressions = [*self.rules.expressions, *self.players[player].expressions]
        if not self.is_series:
            expressions += [figure.expression for figure in self.figures if figure.player == player]
        return self.rules.names_behind(expressions) | self.rules.inputs_in_weights

    @property
    def names_used_by_anyone(self) -> frozenset[str]:
        return frozenset().union(*map(self.names_used, range(len(self.players))))

    def is_choice(self, name: str) -> bool:
        """Whether one player chooses an input: only their strategy reads it, and no rule does."""
        rules = self.rules
        counts_of_dice = [dice.live_count for dice in rules.dice if dice.live_count]
        of_rules = [*rules.expressions, *counts_of_dice]
        if self.goal:
            of_rules.append(self.goal)
        if name in rules.names_behind(of_rules):
            return False
        readers = sum(name in rules.names_behind(strategy.expressions) for strategy in self.players)
        return readers == 1

    def has_best(self, name: str, player: int, figure: Figure | None) -> bool:
        """Whether a value of an input can be called best for a player.

        It is judged by one of the player's figures or, with none, by their chance to win.
        """
        is_result = figure is None or figure.is_result
        is_own = name in self.names_used(player)
        return is_result and is_own and self.is_choice(name)

    @property
    def inputs_used(self) -> frozenset[str]:
        """The inputs that a turn, a figure or the goal depends on."""
        names = self.names_used_by_anyone.union(*(fig.expression.names for fig in self.figures))
        if self.goal:
            names |= self.goal.names
        return names & self.rules.inputs.keys()

    @property
    def inputs_in_play(self) -> frozenset[str]:
        """The inputs that can change how many rolls are made.

        In Pig, the total at which a player stops is one. An input that only scales the score is
        not, unless play runs to a goal or a decision looks at the players' totals.
        """
        rules = self.rules
        deciding = [end.when for end in rules.ends]
        for strategy in self.players:
            deciding += strategy.expressions
        can_roll_again = any(strategy.moves for strategy in self.players)
        names = rules.names_behind(deciding) if can_roll_again else frozenset()
        # Once the totals affect the length of play, so does everything that affects a score.
        if self.goal:
            names = rules.names_behind([*deciding, *rules.expressions, self.goal])
        elif names & {"banked", "opponent"}:
            names = rules.names_behind([*deciding, *rules.expressions])
        return names & rules.inputs.keys()

    def lowest_is_best(self, figure: Figure) -> bool:
        """Whether a player wants a figure low, as with the turns taken to reach a goal."""
        names = figure.expression.names
        if figure.gather in ("count", "share") or "won" in names:  # more is taken to be better
            return False
        return "turns" in names or self.rules.lowest_wins

    def allows(self, inputs: Mapping[str, Number]) -> bool:
        """Whether other values for some inputs leave the dice's weights and the goal sound."""
        try:
            rules = self.rules.with_inputs(inputs)
            return self.goal is None or self.goal(rules.inputs) > 0
        except InputError:
            return False

    def with_inputs(self, inputs: Mapping[str, Number]) -> "Part":
        """The same part with other values for some inputs."""
        return replace(self, rules=self.rules.with_inputs(inputs))


@dataclass(frozen=True)
class Mistake:
    """A usual way to get one part wrong."""

    label: str
    """What went wrong, in a student's words."""
    part: Part
    """The part as it is then played. It keeps the right part's name and figures."""


@dataclass(frozen=True)
class Sweep:
    """A study of one figure at each value of an input, such as the average for k from 0 to 5."""

    name: str
    title: str
    text: str
    part: Part
    figure: Figure
    swept: Input
    """The input that takes each of `values`."""
    held: tuple[Input, ...]
    """The part's other inputs."""
    values: tuple[int, ...]
    close_up: tuple[int, int] | None
    """The ends of a range of values to chart again, on a larger scale."""
    compare_with: str | None
    """The name of another sweep to draw on the same axes."""
    lowest_is_best: bool

    @property
    def input(self) -> str:
        return self.swept.name

    @property
    def has_best(self) -> bool:
        return self.part.has_best(self.input, self.figure.player, self.figure)

    @property
    def changes_weights(self) -> bool:
        """Whether each value has dice of its own, so that the values cannot be played together."""
        return self.input in self.part.rules.inputs_in_weights


@dataclass(frozen=True)
class SumTable:
    """The chance of each sum of some like dice, for the report."""

    title: str
    text: str
    ways_to: tuple[tuple[int, int], ...]
    """Each face, and how many of the ways to land show it."""
    count: int


@dataclass(frozen=True)
class Words:
    """The game's own words for a round, a score and the two usual decisions."""

    round: str = "round"
    rounds: str = "rounds"
    score: str = "score"
    stop: str = "stop"
    roll: str = "roll again"


Version = tuple[tuple[str, str], ...]
"""One student's version of an assignment: each varied setting or input, with its value."""


@dataclass(frozen=True)
class Source:
    """A game file's text and the options given with it: all that is needed to read it again."""

    name: str
    file: str
    text: str
    changes: Mapping[str, str] = field(default_factory=dict, hash=False)
    """Settings and inputs given with --set."""
    rounds: int | None = None
    """The number given with --rounds."""

    def changed(self, changes: Mapping[str, Value]) -> "Source":
        """The same source with some more settings or inputs changed."""
        texts = {name: str(value) for name, value in changes.items()}
        return replace(self, changes={**self.changes, **texts})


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
    """A whole game file."""

    source: Source
    title: str
    summary: str
    teaches: str
    """The topic under which a template is listed."""
    rules_text: str
    closing_text: str
    words: Words
    settings: tuple[Setting, ...]
    inputs: tuple[Input, ...]
    parts: tuple[Part, ...]
    sweeps: tuple[Sweep, ...]
    sum_tables: tuple[SumTable, ...]
    marks: MarkScheme
    stated: frozenset[str]
    """The settings and inputs whose values stand in the text of the rules or of a strategy."""
    warnings: tuple[str, ...] = ()
    """What a newer format of the file would refuse."""

    @property
    def name(self) -> str:
        return self.source.name

    @property
    def figures(self) -> list[Figure]:
        return [figure for part in self.parts for figure in part.figures]

    @property
    def goal_names(self) -> set[str]:
        """The inputs that set a goal."""
        return {name for part in self.parts if part.goal for name in part.goal.names}

    @property
    def weights(self) -> dict[str, float]:
        """Each part's marks, by its name. In a game that gives none, every part counts 1."""
        if all(part.weight is None for part in self.parts):
            return {part.name: 1.0 for part in self.parts}
        return {part.name: float(part.weight or 0) for part in self.parts}

    @property
    def settings_shared(self) -> list[Setting]:
        """The settings, but for those that every part sets for itself."""
        return [
            setting
            for setting in self.settings
            if any(setting.name not in part.own_settings for part in self.parts)
        ]

    @property
    def readings_used(self) -> list[Setting]:
        """The settings on which the rules can be read in several ways. Every output states them."""
        return [setting for setting in self.settings_shared if setting.readings]

    def settings_apart(self, part: Part) -> list[Setting]:
        """The settings that may differ between parts, each as it is for this part."""
        names = {name for other in self.parts for name in other.own_settings}
        return [setting for setting in part.settings if setting.name in names]

    def readings_for(self, part: Part) -> list[Setting]:
        """The settings with several readings that bear on one part."""
        unused = set(part.own_settings)
        if not part.is_match:
            # This setting says when the opponent's total is seen, and a lone player has none.
            unused.add("standings")
        return [setting for setting in self.readings_used if setting.name not in unused]
