"""What the solver and the simulator find, as plain data for the workbook and the report."""

from dataclasses import dataclass, field
from fractions import Fraction
from math import inf
from typing import Literal

Chances = dict[float, float]
"""Each outcome and its chance, in rising order of outcome."""


@dataclass(frozen=True)
class Answer:
    """A long-run number."""

    value: float
    fraction: Fraction | None = None
    tolerance: float | None = None
    """How far off an iterated or truncated answer can be; for a simulated one, the 95% margin."""
    simulated: bool = False


@dataclass(frozen=True)
class FigureAnswer:
    expected: Answer
    usual: tuple[float, float] = (-inf, inf)
    """The range that holds 95% of runs of the workbook; unbounded if it was not asked for."""
    usual_simulated: bool = False
    """Whether that range comes from simulation, as it does when rounds affect each other."""


@dataclass(frozen=True)
class Odds:
    """How one whole game between several players ends."""

    wins: tuple[Answer, ...]
    tie: Answer


@dataclass(frozen=True)
class PartAnswer:
    figures: dict[str, FigureAnswer]
    turn_scores: tuple[Chances, ...]
    """For each player, a turn's score: over all rounds, or in a series the first turn's."""
    game_results: Chances | None = None
    """In a series: the turns that a game takes to its goal, or else player 1's final score."""
    odds: Odds | None = None
    simulated: str | None = None
    """Why these answers come from simulation, if they do."""


@dataclass(frozen=True)
class Room:
    """How much of a sheet a part needs, so that play almost never runs off it."""

    rolls: tuple[int, ...]
    """For each player, the rolls of a turn; in a series, one number, the rolls of all its games."""
    risk: float
    """The chance, in one recalculation, that this is too few. 0 when the rules set the limit."""


@dataclass(frozen=True)
class Estimate:
    """A simulated mean with its 95% interval."""

    mean: float
    low: float
    high: float


@dataclass(frozen=True)
class PartEstimate:
    """What many simulated games of a part show."""

    games: int
    figures: dict[str, Estimate]
    wins: tuple[Estimate, ...] = ()
    """In a match, the share of games that each player wins."""
    tie: Estimate | None = None


@dataclass(frozen=True)
class SweepAnswer:
    """One entry in each list for each of the sweep's values."""

    exact: list[Answer] = field(default_factory=list)
    simulated: list[Estimate] = field(default_factory=list)
    games: int = 0
    scoring_turns: list[Chances] = field(default_factory=list)
    """In a solo race to a goal: how many turns that add to the bank a game takes."""


@dataclass(frozen=True)
class Advice:
    """One line of a policy, in the game's words."""

    situation: str
    moves: tuple[str, ...]
    """The best move, and any that tie with it."""


@dataclass(frozen=True)
class Thresholds:
    """A policy that rolls on until one quantity is high enough: `stop_at[own][opponent]`."""

    quantity: str
    """The label of that quantity, such as "Turn total"."""
    own: tuple[float, ...]
    opponent: tuple[float, ...]
    """Empty in a solo game, where each row of `stop_at` has one entry."""
    stop_at: tuple[tuple[float | None, ...], ...]
    """The first value at which to stop; None where the player never stops."""
    irregular: frozenset[tuple[int, int]] = frozenset()
    """The cells, as (row, column), where it is best to roll again at some higher value."""


@dataclass(frozen=True)
class Grid:
    """A small table of text, ready to print."""

    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    note: str = ""


@dataclass(frozen=True)
class Policy:
    """How to play, in whichever of these forms suit the game; possibly none."""

    advice: tuple[Advice, ...] = ()
    thresholds: Thresholds | None = None
    grid: Grid | None = None
    """What to aim for by standing and rounds left, where the best turn depends on them."""


@dataclass(frozen=True)
class Reply:
    """The best play against one strategy, from one seat."""

    against: str
    """The label of the other player's strategy."""
    player: int
    """The replying player, counted from 0: 0 moves first."""
    wins: Answer
    before: Answer | None = None
    """The same player's chance with the strategy that the part seats there, if there is one."""
    policy: Policy = Policy()


@dataclass(frozen=True)
class HeadToHead:
    """`first_wins[a][b]` is the chance that strategy a, moving first, beats strategy b."""

    labels: tuple[str, ...]
    first_wins: tuple[tuple[float, ...], ...]
    tolerance: float


@dataclass(frozen=True)
class BestPlay:
    """The best that can be done in one problem, which several parts may share."""

    kind: Literal["mean", "turns", "race", "match"]
    """Solo rounds, solo to a goal, two players to a goal, or two players over rounds."""
    parts: tuple[str, ...]
    """The names of the parts that pose it."""
    measure: str
    """What `value`, or else each reply's chance, is, in words: "Best average per round"."""
    value: Answer | None = None
    """The best mean, the fewest turns, or the first player's chance when both play their best."""
    compared: tuple[tuple[str, Answer], ...] = ()
    """In a solo problem, each part's strategy by its label, and what it gets by that measure."""
    policy: Policy = Policy()
    replies: tuple[Reply, ...] = ()
    head_to_head: HeadToHead | None = None
    unsolved: str | None = None
    """Why there is no answer, as a sentence, if there is none."""


@dataclass(frozen=True)
class KeyFormula:
    """A formula of the workbook that a reader should see."""

    what: str
    cell: str
    formula: str
