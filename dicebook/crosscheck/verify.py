"""Check that a saved workbook's formulas follow its game's rules, and say where they do not.

The same dice are given to the formulas and to the reference simulator, and the cells are compared.
The steps run in this order, and stop at the first that finds a fault:

    As written      Each die is a draw of its own. Names, labels and charts are as built.
    A run           Every cell, on random dice, or on those that a recorded workbook has fixed.
    Exact answers   The Odds and What if sheets, against the solver.
    Rows            Each different formula of a table, on thousands of chosen rows.
    Summary         Figures, verdicts and charts' bars, on runs where the ends and ties matter.
    A full sheet    Every cell, with every turn as long as it can be.
    Distribution    The workbook's own dice, against the exact solver.

`build` runs a quick form: the first step, the stored run with its stored values, some rows that
include the longest turns, and the exact answers as built.

A part's *table of play* holds its dice, in a row for each round or for each roll. The second kind,
a log, has a *table of results* beside it, with a row for each round or game.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from random import Random
from typing import NamedTuple

import numpy as np

from dicebook.cells import Cell
from dicebook.crosscheck.checks import as_written
from dicebook.crosscheck.checks.distribution import compare_distributions
from dicebook.crosscheck.checks.exact_answers import ExactCheck
from dicebook.crosscheck.checks.recorded import recorded_faults, thaw
from dicebook.crosscheck.checks.row_dependencies import RowDependencies
from dicebook.crosscheck.checks.rows import RowCheck
from dicebook.crosscheck.checks.stored_run import Replay, replay_stored, stored_faults
from dicebook.crosscheck.checks.summary import SummaryCheck
from dicebook.crosscheck.coverage import Coverage, PartCoverage
from dicebook.crosscheck.faults import MOST_FAULTS, Fault
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.crosscheck.scenarios import cases
from dicebook.crosscheck.scenarios.cases import RowCase
from dicebook.crosscheck.scenarios.chosen_dice import ChosenDice
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.evaluator import Calculator
from dicebook.progress import Progress, silent
from dicebook.results.answers import PartAnswer
from dicebook.workbook import roles

_CHECKING = "Checking the formulas"
_STOPPED = "The check stopped at the first faults that it found, so there may be others."
_FAULTS_A_ROW = 3


@dataclass(frozen=True)
class Check:
    """The result of a cross-check."""

    faults: list[Fault]
    """The first cell that goes wrong comes first."""
    covered: list[str]
    """Sentences that say what was checked, and what was only sampled."""

    @property
    def passed(self) -> bool:
        return not self.faults


def cross_check(
    saved: SavedWorkbook,
    dice: ChosenDice,
    answers: Sequence[PartAnswer] | None = None,
    progress: Progress = silent,
    *,
    stored_from: Mapping[Cell, str] | None = None,
) -> Check:
    """Check a workbook against its rules. `answers`, if known, are for its inputs as they are now.

    `dice` has the sets of inputs to try, and for each, games whose dice cover the rules. With
    `dice.quick`, the workbook needs stored values, which are checked. The full check ignores them.

    `stored_from` has the formulas that the evaluator has just calculated those values from. If the
    file holds the very same, calculating them on the same dice again would add nothing, and that
    is skipped. It is about a tenth of the time of building Pig.
    """
    progress(_CHECKING, 0.0)
    checker = _Checker(saved, dice, answers, stored_from or {})
    steps = checker.steps()
    faults: list[Fault] = []
    for done, step in enumerate(steps, start=1):
        faults = list(islice(step(), MOST_FAULTS))
        if faults:
            break
        progress(_CHECKING, done / len(steps))
    progress(_CHECKING, 1.0)
    return Check(faults, [_STOPPED] if faults else checker.covered())


class _Tables(NamedTuple):
    """What the formulas read in a part's table of play, and in any table of results beside it."""

    play: RowDependencies
    results: RowDependencies | None


class _Checker:
    """Has a method for each step, which gives its faults and notes what it covered."""

    def __init__(
        self,
        saved: SavedWorkbook,
        dice: ChosenDice,
        answers: Sequence[PartAnswer] | None,
        stored_from: Mapping[Cell, str],
    ) -> None:
        self.saved, self.dice, self.answers = saved, dice, answers
        self.stored_from = stored_from
        book, self.recorded_numbers = thaw(saved)  # puts a recorded workbook's draws back
        # The checks choose every draw, so a formula whose draws cannot be chosen is a problem.
        calculator = Calculator(replace(book, draws_are_chosen=True))
        self.workbook = WorkbookUnderTest(saved, calculator, np.random.default_rng(dice.seed))
        self.coverage = Coverage(cells=len(saved.cells), draws=len(self.workbook.dice_cells.tops))

    def steps(self) -> list[Callable[[], Iterable[Fault]]]:
        if self.dice.quick:
            return [self.as_written, self.stored_run, self.rows, self.exact_answers]
        return [
            self.as_written,
            self.recorded_run if self.saved.map.recorded else self.random_run,
            self.exact_answers,
            self.rows,
            self.summary,
            self.full_sheets,
            self.distribution,
        ]

    def covered(self) -> list[str]:
        coverage = replace(self.coverage, runs=self.workbook.runs, turns=self.workbook.turns)
        return coverage.sentences(self.saved, quick=self.dice.quick)

    def as_written(self) -> Iterable[Fault]:
        """Find the faults that show without any dice."""
        saved, dice_cells = self.saved, self.workbook.dice_cells
        if faults := self.workbook.incalculable_faults():
            return faults
        return chain(
            as_written.typed_faults(saved),
            dice_cells.faults(),
            recorded_faults(saved, self.recorded_numbers, dice_cells.tops),
            as_written.name_faults(saved),
            as_written.chart_faults(saved),
            as_written.calculation_mode_faults(saved),
        )

    def stored_run(self) -> list[Fault]:
        """Play the stored dice, and check first the formulas and then the stored values."""
        replay = replay_stored(self.saved)
        if self._are_stored_values_fresh():
            self.workbook.count_run(replay.expected)  # as covered, though not calculated again
        elif faults := self.workbook.run_faults(replay.expected):
            return faults
        return stored_faults(replay, self.workbook.calculator.precedents)

    def _are_stored_values_fresh(self) -> bool:
        """Whether every checked cell has the formula that its stored value was calculated from."""
        not_in_both = self.saved.book.formulas.items() ^ self.stored_from.items()
        return {cell for cell, _ in not_in_both}.isdisjoint(self.saved.cells)

    def random_run(self) -> list[Fault]:
        """Play a whole run on random dice. A die's `top` is the n of its RANDBETWEEN(1,n)."""
        rng = Random(self.dice.seed)
        replay = Replay(self.saved, lambda cell, dice, top: rng.randint(1, top))
        return self.workbook.run_faults(replay.expected)

    def recorded_run(self) -> list[Fault]:
        """Play the recorded dice, and check the cells and then the figures that the report quotes.

        A card's number is capped by the cards left, as in its cell.
        """
        replay = Replay(self.saved, lambda cell, dice, top: min(self.recorded_numbers[cell], top))
        return self.workbook.run_faults(replay.expected) or replay.expected.report_faults()

    def exact_answers(self) -> Iterator[Fault]:
        check = ExactCheck(self.workbook, quick=self.dice.quick)
        if self.saved.map.exact:  # the workbook has cells with exact answers
            self.coverage.exact_input_sets = len(check.tried)
        return check.faults()

    @cached_property
    def _tables(self) -> list[_Tables]:
        """For each part, what its tables' formulas read."""
        calculator = self.workbook.calculator
        tables = []
        for part, part_map in zip(self.saved.parts, self.saved.map.parts, strict=True):
            counter = roles.GAME if part.is_series else roles.ROUND
            # The table with a row for each round or game, which the `counter` column numbers.
            scored = RowDependencies(calculator, part_map.sheet, part_map.scored, counter)
            if part_map.is_by_roll:
                log = RowDependencies(calculator, part_map.sheet, part_map.play, counter=None)
                tables.append(_Tables(play=log, results=scored))
            else:
                tables.append(_Tables(play=scored, results=None))
        return tables

    def rows(self) -> Iterator[Fault]:
        """Try each different row of formulas alone. A *case* is one row of a chosen game."""
        for part, (play, results) in enumerate(self._tables):
            yield from self._rows_of_play(part, play)
            if results:
                yield from self._rows_of_results(part, results)

    def _rows_of_play(self, part: int, play: RowDependencies) -> Iterator[Fault]:
        """Try each different row of a table of play on the rows of the chosen games."""
        by_inputs = [
            cases.play_cases(inputs, games) for inputs, games in self.dice.distinct_games(part)
        ]
        all_cases = list(chain.from_iterable(by_inputs))
        # Coverage is reported for the workbook's own inputs, which are the first set.
        own_games, own_cases = self.dice.games(part, input_set=0), by_inputs[0]
        self.coverage.parts.append(
            PartCoverage.of(
                self.saved.parts[part], self.saved.map.parts[part], own_games, own_cases
            )
        )
        self.coverage.rows += len(all_cases)
        self.coverage.not_tried_alone += play.cells_needing_whole_sheet()
        for row in play.distinct_rows():
            # The first row's formulas may take it that play has just begun, so it gets only
            # cases that are first rows themselves.
            openings = []
            only_opens_play = row == play.table.first_row and play.table.rows > 1
            if only_opens_play:
                openings = cases.opening_cases(self.dice.openings(part))
            yield from self._row_faults(play, row, openings or all_cases)

    def _rows_of_results(self, part: int, results: RowDependencies) -> Iterator[Fault]:
        all_cases = []
        for inputs, games in self.dice.distinct_games(part):
            all_cases += cases.result_cases(inputs, games)
        for row in results.distinct_rows():
            yield from self._row_faults(results, row, all_cases)

    def _row_faults(self, formulas: RowDependencies, row: int, tried: list[RowCase]) -> list[Fault]:
        return RowCheck(self.workbook, formulas, row).faults(tried)[:_FAULTS_A_ROW]

    def summary(self) -> list[Fault]:
        """Try the summary, on runs that include logs filled to their very last row.

        Say that game 7's result was edited to sum its log only to row 499 of 500. That is wrong
        only if game 7 reaches row 500. So each game or round with a formula of its own gets a run
        in which it ends there.
        """
        to_end_on_last_row: list[set[int]] = []  # for each part, the numbers of games or rounds
        for _, results in self._tables:
            numbers: set[int] = set()
            if results:  # the part has a log
                numbers = cases.results_to_end_on(results.table, results.distinct_rows())
            to_end_on_last_row.append(numbers)
        runs = cases.summary_workbooks(self.saved, self.dice, to_end_on_last_row)
        self.coverage.summary_runs = len(runs)
        self.coverage.summary_input_sets = len({frozenset(run.inputs.items()) for run in runs})
        return SummaryCheck(self.workbook).faults(runs)

    def full_sheets(self) -> list[Fault]:
        """Compare every cell in the first chosen run, whose turns are as long as they can be.

        A cell that was edited to read a whole column, such as SUM(F$6:F10), cannot be tried in a
        row on its own. If there is one, every chosen run is compared, to make up for that.
        """
        runs = []
        for input_set in range(len(self.dice.input_sets)):
            runs += cases.whole_workbooks(self.saved, self.dice, input_set)
        if not any(play.cells_needing_whole_sheet() for play, _ in self._tables):
            runs = runs[:1]
        for expected in runs:
            if faults := self.workbook.run_faults(expected):
                return faults
        return []

    def distribution(self) -> list[Fault]:
        self.coverage.distribution = compare_distributions(self.workbook, self.answers)
        return self.coverage.distribution.faults
