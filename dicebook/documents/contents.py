"""The data that the PDF report and the instructor's key are made from.

`dicebook.api` fills these in, and the documents only present them. A *run* is one recalculation of
the whole workbook. A *series* is a part with a goal, or with several games.
"""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from dicebook.game.model import Game, Mistake, Sweep
from dicebook.results.answers import Expectation, KeyFormula, PartAnswer, SweepAnswer
from dicebook.results.best_play import BestPlay


@dataclass(frozen=True)
class PartRun:
    """What one part's sheet shows in the run that the report quotes."""

    charted: list[list[float]]
    """The numbers behind the sheet's histograms. Read them by `turn_scores` or `game_results`."""
    totals: list[list[float]]
    """Each player's running total; empty in a series."""
    winner: int | None
    """Counted from 0. None for a tie, or in a solo part."""
    unfinished: int
    """How often play ran out of room on the sheet, and was cut off."""
    is_by_roll: bool
    """Whether the sheet has a row for each roll."""
    room: list[int]
    """How many rolls fit: [rows] if the sheet is by roll, or else each player's rolls a turn."""
    chance_of_cut_off: float | None
    """The chance that a run needs more room than that; None if it is not known."""

    def turn_scores(self, player: int) -> list[float]:
        """List a player's score in each round, in a part that is not a series."""
        return self.charted[player]

    @property
    def game_results(self) -> list[float]:
        """In a series: the turns that each game took to its goal, or else player 1's totals."""
        return self.charted[0]


class SolvedSweep(NamedTuple):
    """A sweep, which is one figure at each value of an input, with its answer."""

    sweep: Sweep
    answer: SweepAnswer

    @property
    def curve(self) -> dict[int, float]:
        """The exact mean at each value that has a finite one."""
        pairs = zip(self.sweep.values, self.answer.exact, strict=True)
        return {value: exact.value for value, exact in pairs if math.isfinite(exact.value)}


@dataclass(frozen=True)
class ReadingAnswers:
    """The long-run answers under one reading, or way to settle what the rules leave open."""

    game: Game
    answers: list[PartAnswer]


@dataclass(frozen=True)
class MistakeAnswer:
    """The means that a sheet with one of the usual mistakes would give."""

    mistake: Mistake
    figures: dict[str, Expectation]
    unsolved: str = ""
    """Why there are no figures, if there are none."""


@dataclass(frozen=True)
class ReportContents:
    """All that the report on one run tells. Its lists follow the game's parts, sweeps and sums."""

    game: Game
    origin: str
    """Where the run came from, and how to get it again."""
    figures: dict[str, float | str]
    """Each figure in this run, by name; text where the run gave no number."""
    runs: list[PartRun]
    answers: list[PartAnswer]
    sweeps: list[SweepAnswer]
    sums: list[dict[int, Fraction]]
    """For each of the game's tables of sums, the chance of each sum of its dice."""
    best: list[BestPlay]
    readings: list[ReadingAnswers]
    """The reading that the workbook was built with comes first."""
    formulas: list[KeyFormula]
    checked: list[str]
    """Sentences on how the workbook was checked."""


@dataclass(frozen=True)
class VersionAnswers:
    """The long-run answers for the values that some of the students were given."""

    label: str
    students: list[str]
    game: Game
    answers: list[PartAnswer]
