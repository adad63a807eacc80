"""What the public functions return, and the defaults that they share with the command line.

Each field is also a key of the --json output. A *figure* is a number that the game file asks for,
such as the average score. A *sweep* is one figure at each value of an input.
"""

from dataclasses import dataclass, field
from pathlib import Path

from dicebook.results.answers import Expectation, Mean, ScoreDistribution
from dicebook.results.best_play import TextTable

GAME = "difference"
"""The template to use, unless another game is named."""
GAMES = 10_000
"""How many to simulate, unless another number is asked for."""
TIMES = 1_000
"""How often to recalculate, unless another number is asked for."""
RECORDED = "-recorded"
"""How a workbook's name ends if it has the dice of one run as plain numbers."""
NOTATION = "notation"
"""The code of the note that says how dice notation was read."""


@dataclass(frozen=True)
class SweepRow:
    """A figure's mean when an input has one value.

    `low` and `high` are the 95% interval of `simulated`. All three are None from `solve`.
    """

    sweep: str
    figure: str
    input: str
    value: int
    exact: float
    simulated: float | None
    low: float | None
    high: float | None
    best: bool
    """Whether no other value gives a better mean."""
    word: str = "best"
    """What to call such a value: "highest" or "lowest" if it is no player's choice."""


@dataclass(frozen=True)
class Optimum:
    """The best play in the parts named."""

    parts: list[str]
    values: list[Expectation]
    """What it achieves, such as the best average, each with a label."""
    advice: list[str]
    head_to_head: dict[str, dict[str, float]]
    """The chance that the first strategy, moving first, beats the second."""
    guessed: bool = False
    """Whether the legal moves were taken from the strategies, because the file lists none."""
    tables: list[TextTable] = field(default_factory=list)
    """When to stop, where that depends on the totals."""


@dataclass(frozen=True)
class Written:
    """From `build`, `report` and `handout`. A handout has no figures."""

    seed: int
    files: list[Path]
    settings: dict[str, float | str]
    figures: dict[str, float | str]
    """Each figure's value in the run that the report quotes."""
    expected: dict[str, Expectation]
    """Each figure's long-run mean."""
    notes: list[str]
    warnings: list[str]


@dataclass(frozen=True)
class Solution:
    """From `solve`. `odds` has the chances of each player winning a match, and of a tie."""

    settings: dict[str, float | str]
    figures: dict[str, Expectation]
    odds: dict[str, Expectation]
    sweeps: list[SweepRow]
    optimal: list[Optimum]
    notes: list[str]
    distributions: dict[str, ScoreDistribution] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Simulation:
    """From `simulate`. Each `Mean` comes with its 95% confidence interval."""

    seed: int
    games: int
    settings: dict[str, float | str]
    figures: dict[str, Mean]
    odds: dict[str, Mean]
    sweeps: list[SweepRow]
    notes: list[str]
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Verification:
    """From `verify`."""

    passed: bool
    seed: int
    faults: list[str]
    """The first cell that goes wrong comes first."""
    covered: list[str]
    """What was checked, in words."""
