"""Recalculate a workbook many times and sum up some of its cells, as `dicebook recalc` does.

The recalculations are made in batches, and each cell's values go into a tally, so memory does not
grow with their number. Some problems show only in values. Those are looked for in a few
recalculations of the whole workbook, and in every recalculation of the cells that are summed up.

A problem stops a cell. A doubt does not: it says why spreadsheet apps may differ on a cell's value.
"""

from collections.abc import Callable, Sequence

import numpy as np

from dicebook.cells import Cell
from dicebook.errors import InputError
from dicebook.evaluator.book import Book
from dicebook.evaluator.calculator import Calculator
from dicebook.evaluator.chosen_cells import results_of
from dicebook.evaluator.labels import label_of
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.recalc_warnings import (
    other_warnings,
    stopped_by_cause,
    warnings_of_doubts,
    warnings_of_stopped,
)
from dicebook.evaluator.run import Run
from dicebook.evaluator.tally import CellTally
from dicebook.evaluator.typed_references import cells_of
from dicebook.evaluator.values import Value, as_text
from dicebook.progress import Progress, silent
from dicebook.results.recalculation import CellSummary, Recalculation

PERCENTS = (2.5, 25.0, 50.0, 75.0, 97.5)
MOST_SUMMARISED = 2_000
MOST_CHOSEN = 40  # when no cell is asked for
_WHOLE_RECALCULATIONS = 4  # of every cell, to look for problems
# Percentiles are exact while a cell's distinct numbers fit both its own limit and its equal share
# of the limit for all cells. Beyond that, they are estimates.
_DISTINCT_IN_A_CELL = 100_000
_DISTINCT_IN_ALL = 4_000_000

Recorder = Callable[[Sequence[Sequence[Value]]], object]
"""Takes rows, as `csv.writer(...).writerows` does: the labels first, then each recalculation."""


def summarise(
    book: Book,
    references: Sequence[str],
    times: int,
    seed: int,
    progress: Progress = silent,
    record: Recorder | None = None,
) -> Recalculation:
    """Summarise the cells of some references or, with none, those that seem to be the results."""
    if times < 1:
        raise InputError(
            "--times", f"{times} is too few", "give 1 or more.", "bad-value", field="times"
        )
    chosen = _asked_for(book, references)
    calculator = Calculator(book)
    left_out = 0
    if not references:
        candidates = list(results_of(calculator).items())
        chosen = dict(candidates[:MOST_CHOSEN])
        left_out = len(candidates) - len(chosen)
    cells = list(chosen.values())
    # A tally keeps a cell's running statistics, and counts a limited number of distinct values.
    tallies = [CellTally(min(_DISTINCT_IN_ALL // len(cells), _DISTINCT_IN_A_CELL)) for _ in cells]
    problems, doubts = _survey(calculator, seed)

    if record:
        record([list(chosen)])
    done = 0
    progress("Recalculating", 0.0)
    for run in calculator.batches(times, np.random.default_rng(seed), watch=cells):
        problems.update(run.problems)
        doubts.update(run.doubts)
        for cell, tally in zip(cells, tallies, strict=True):
            _add_to_tally(run, cell, tally)
        if record:
            for rows in run.rows(cells):
                record(rows)
        done += run.times
        progress("Recalculating", done / times)
        del run  # or two batches would be in memory at once

    summaries = {
        name: _summary(tally, problems.get(cell), label_of(book, cell))
        for (name, cell), tally in zip(chosen.items(), tallies, strict=True)
    }
    has_estimates = any(
        not tally.is_exact and cell not in problems
        for cell, tally in zip(cells, tallies, strict=True)
    )
    stopped = stopped_by_cause(book, problems)
    warnings = [
        *warnings_of_stopped(stopped),
        *warnings_of_doubts(doubts),
        *other_warnings(book, left_out, has_estimates),
    ]
    return Recalculation(times, seed, summaries, warnings, len(book.formulas), stopped)


def _asked_for(book: Book, references: Sequence[str]) -> dict[str, Cell]:
    """The cells of some references, by the reference itself or, in a range, by address."""
    chosen: dict[str, Cell] = {}
    for reference in references:
        cells = cells_of(book, reference)
        if len(chosen) + len(cells) > MOST_SUMMARISED:
            cause = f"that makes over {MOST_SUMMARISED:,} cells"
            raise InputError(reference, cause, "ask for fewer.", "too-large", field="cells")
        if len(cells) == 1:
            chosen[reference] = cells[0]
        else:
            chosen |= {str(cell): cell for cell in cells}
    return chosen


def _survey(calculator: Calculator, seed: int) -> tuple[dict[Cell, Problem], dict[Cell, str]]:
    """The problems and the doubts that a few recalculations of every cell show."""
    run = calculator.recalculate(_WHOLE_RECALCULATIONS, np.random.default_rng(seed))
    return dict(run.problems), dict(run.doubts)


def _add_to_tally(run: Run, cell: Cell, tally: CellTally) -> None:
    numbers = run.numbers([cell])[0]
    tally.add_numbers(numbers[~np.isnan(numbers)])
    for value, times in run.non_numbers(cell):
        tally.add_other("(blank)" if value is None else as_text(value), times)


def _summary(tally: CellTally, problem: Problem | None, label: str | None) -> CellSummary:
    """A cell's statistics. It has none if it cannot be calculated, or never showed a number."""
    counts = {} if problem else dict(tally.others.most_common())  # of the values that are no number
    if problem or not tally.count:
        return CellSummary(
            mean=None,
            sd=None,
            minimum=None,
            maximum=None,
            percentiles={},
            histogram=[],
            counts=counts,
            problem=str(problem) if problem else None,
            label=label,
        )
    return CellSummary(
        mean=tally.mean,
        sd=tally.sd,
        minimum=tally.minimum,
        maximum=tally.maximum,
        percentiles={f"{percent:g}": tally.percentile(percent) for percent in PERCENTS},
        histogram=tally.histogram(),
        counts=counts,
        problem=None,
        label=label,
    )
