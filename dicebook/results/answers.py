"""The long-run answers for a game, as plain data: its means, distributions and odds.

An `Expectation` is one number from the solver, such as a mean score of 22/9, with how far off it
can be. A `PartAnswer` gathers them for one part. `Mean` and `PartEstimate` are their counterparts
from the simulator, with 95% intervals. `SweepAnswer` and `WhatIf` follow them as an input changes.
"""

from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from statistics import fmean

from dicebook.number_words import NO_MEAN, ROUNDING_ERROR
from dicebook.results.bins import Chances as Chances
from dicebook.results.bins import make_bins

_HALF_THE_FOURTH_PLACE = 0.00005


@dataclass(frozen=True)
class Expectation:
    """A long-run mean, chance or spread. The solver leaves its label empty, for `api` to fill."""

    label: str = field(default="", kw_only=True)
    value: float
    """It may be infinite, or NaN if a figure's `given` never holds."""
    fraction: Fraction | None = None
    """The exact value, where the solver found one."""
    tolerance: float | None = None
    """How far off an iterated or truncated answer can be; for a simulated one, the 95% margin."""
    simulated: bool = False
    in_words: str | None = None
    """What to show for a value that is not a finite number, such as "no finite mean"."""


def is_rough(answer: Expectation) -> bool:
    """Return whether the four decimal places that are shown could be wrong."""
    return answer.simulated or (answer.tolerance or 0) > _HALF_THE_FOURTH_PLACE


def same(first: Expectation, second: Expectation) -> bool:
    """Return whether two answers are equal, as far as their tolerances can tell."""
    margin = ROUNDING_ERROR + (first.tolerance or 0) + (second.tolerance or 0)
    return abs(first.value - second.value) <= margin


def average(*answers: Expectation) -> Expectation:
    """Return the mean of some answers, which counts as simulated if any of them is."""
    return Expectation(
        fmean(answer.value for answer in answers),
        tolerance=fmean(answer.tolerance or 0 for answer in answers),
        simulated=any(answer.simulated for answer in answers),
    )


def mean(chances: Chances) -> float:
    """Return the mean of a distribution, given each outcome's chance."""
    return sum(value * chance for value, chance in chances.items())


@dataclass(frozen=True)
class FigureAnswer:
    """One figure in the long run."""

    expected: Expectation
    usual: tuple[float, float] = (-inf, inf)
    """The range that holds 95% of runs of the workbook; unbounded if it was not asked for."""
    usual_simulated: bool = False
    """Whether that range comes from simulation, as it does when rounds affect each other."""


@dataclass(frozen=True)
class ScoreDistribution:
    """The chance of each score, in rising order of score."""

    label: str
    values: list[float]
    chances: list[float]
    sd: float
    """Infinite if there is no finite one."""
    simulated: bool

    @property
    def by_value(self) -> Chances:
        return dict(zip(self.values, self.chances, strict=True))

    @property
    def bars(self) -> list[tuple[str, float, float]]:
        """The bars of a chart: each one's label, its chance, and the chance of it or more."""
        chances = self.by_value
        return [
            (bar.label, bar.chance(chances), bar.at_least(chances)) for bar in make_bins(chances)
        ]


@dataclass(frozen=True)
class Odds:
    """How one whole game between several players ends."""

    wins: tuple[Expectation, ...]
    tie: Expectation
    players_alike: bool = False
    """Whether all the players follow the same strategy."""
    seats_matter: bool = True
    """Whether the order of play can make a difference."""
    exchanged: "Odds | None" = None
    """For two players, if asked for: the odds with their order of play reversed.

    Its `wins[0]` is for whoever then moves first, who is player 2 here.
    """
    players: tuple[str, ...] = ()
    """What each player is called within a sentence."""
    over_seatings: tuple[tuple[str, Expectation], ...] = ()
    """For three or more players, if asked for: each strategy's label, and a chance of winning.

    That is the chance for one player who follows it, averaged over every order of play.
    """


@dataclass(frozen=True)
class PartAnswer:
    """One part in the long run. A series is a part with a goal, or with several games."""

    figures: dict[str, FigureAnswer]
    turn_scores: tuple[Chances, ...]
    """For each player, a turn's score: over all rounds, or in a series the first turn's."""
    game_results: Chances | None = None
    """In a series: the turns that a game takes to its goal, or else player 1's final score."""
    odds: Odds | None = None
    simulated: str | None = None
    """Why these answers come from simulation, if they do: a clause that can follow "because"."""
    games_simulated: int = 0
    """How many games were played: for the whole part, or else for just some of its figures."""

    @property
    def has_means(self) -> bool:
        """Whether no figure's mean is infinite."""
        return all(figure.expected.in_words != NO_MEAN for figure in self.figures.values())


@dataclass(frozen=True)
class Mean:
    """A simulated mean with its 95% interval. `api` fills in its label."""

    label: str = field(default="", kw_only=True)
    value: float
    low: float
    high: float


@dataclass(frozen=True)
class PartEstimate:
    """What many simulated games of a part show."""

    games: int
    figures: dict[str, Mean]
    wins: tuple[Mean, ...] = ()
    """In a match, the share of games that each player wins."""
    tie: Mean | None = None


@dataclass(frozen=True)
class SweepAnswer:
    """A figure at each value of the input that is swept. The lists follow those values."""

    exact: list[Expectation] = field(default_factory=list)
    simulated: list[Mean] = field(default_factory=list)
    games: int = 0
    """How many games were simulated at each value."""
    scoring_turns: list[Chances] = field(default_factory=list)
    """In a solo race to a goal: the chance that a game takes each number of turns that score."""
    scores: dict[int, Chances] = field(default_factory=dict)
    """If the input is a number of dice: the chance of each score of a turn, at a few values."""


@dataclass(frozen=True)
class WhatIf:
    """One part's long-run answers for some values of one input, with the others as built."""

    part: int
    input: str
    values: list[int | Fraction]
    answers: dict[str | int, list[float]]
    """A number for each of `values`: a figure's mean, or a player's chance of winning.

    The key is the figure's name, or the player's number from 0.
    """
    is_simulated: bool = False


@dataclass(frozen=True)
class KeyFormula:
    """A formula of the workbook that a reader should see."""

    what: str
    cell: str
    formula: str
