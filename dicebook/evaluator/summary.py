"""Recalculate a workbook many times and sum up some of its cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dicebook.errors import InputError
from dicebook.evaluator.book import Book
from dicebook.evaluator.calculator import Calculator
from dicebook.evaluator.cells import Cell
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.run import Run
from dicebook.evaluator.tally import Bar, Tally
from dicebook.evaluator.values import Value, as_text
from dicebook.progress import Progress, silent

PERCENTS = (2.5, 25.0, 50.0, 75.0, 97.5)
MOST_CELLS = 2_000
MOST_CHOSEN = 40  # when no cell is asked for
_DISTINCT_NUMBERS = 4_000_000  # counted exactly, over all the cells

Recorder = Callable[[Sequence[Sequence[Value]]], object]
"""Takes rows, as `csv.writer(...).writerows` does: the labels first, then each recalculation."""


@dataclass(frozen=True)
class CellSummary:
    """The statistics are of the recalculations that gave a number, and None if there were none."""

    cell: Cell
    numbers: int
    """How many recalculations gave a number."""
    mean: float | None
    sd: float | None
    minimum: float | None
    maximum: float | None
    percentiles: dict[float, float]
    histogram: list[Bar]
    exact: bool
    """False if the percentiles and the histogram are close estimates, made to save memory."""
    counts: dict[str, int]
    """How often each text, logical value or error came, the commonest first."""
    problem: Problem | None


@dataclass(frozen=True)
class Summary:
    times: int
    seed: int
    cells: dict[str, CellSummary]
    """By the reference that was given or, for a cell of a range, by its address."""
    problems: list[Problem]
    """Where each problem in the workbook starts, whether or not it stops one of these cells."""
    left_out: int
    """How many more cells could have been chosen, when none was asked for."""


def summarise(
    book: Book,
    references: Sequence[str],
    times: int,
    seed: int,
    progress: Progress = silent,
    record: Recorder | None = None,
) -> Summary:
    """With no references, sum up the named figures or else the random cells that nothing uses."""
    if times < 1:
        raise InputError("--times", f"{times} is too few", "give 1 or more.")
    chosen = _asked_for(book, references)
    calculator, left_out = Calculator(book), 0
    if not references:
        candidates = list((_named_figures(calculator) or _final_cells(calculator)).items())
        chosen, left_out = dict(candidates[:MOST_CHOSEN]), len(candidates[MOST_CHOSEN:])
    cells = list(chosen.values())
    tallies = [Tally(min(_DISTINCT_NUMBERS // len(cells), 100_000)) for _ in cells]
    problems, done = dict(calculator.problems), 0
    if record:
        record([list(chosen)])
    progress("Recalculating", 0.0)
    for run in calculator.batches(times, np.random.default_rng(seed), watch=cells):
        problems.update(run.problems)
        for cell, tally in zip(cells, tallies, strict=True):
            _count(run, cell, tally)
        if record:
            for rows in run.rows(cells):
                record(rows)
        done += run.times
        progress("Recalculating", done / times)
        del run  # or two batches would be in memory at once
    summaries = {
        label: _summary(cell, tally, problems.get(cell))
        for (label, cell), tally in zip(chosen.items(), tallies, strict=True)
    }
    origins = sorted(set(problems.values()), key=lambda problem: problem.cell)
    return Summary(times, seed, summaries, origins, left_out)


def _asked_for(book: Book, references: Sequence[str]) -> dict[str, Cell]:
    chosen: dict[str, Cell] = {}
    for reference in references:
        cells = book.cells(reference)
        if len(chosen) + len(cells) > MOST_CELLS:
            raise InputError(reference, f"that makes over {MOST_CELLS:,} cells", "ask for fewer.")
        chosen |= {reference: cells[0]} if len(cells) == 1 else {str(cell): cell for cell in cells}
    return chosen


def _named_figures(calculator: Calculator) -> dict[str, Cell]:
    named = calculator.book.named_cells()
    return {name: cell for name, cell in named.items() if _may_vary(calculator, cell)}


def _final_cells(calculator: Calculator) -> dict[str, Cell]:
    unused = calculator.unused_cells()
    if not unused and not calculator.problems:
        raise InputError("--cell", "the workbook has no formulas", "give one that has some.")
    final = [cell for cell in unused if _may_vary(calculator, cell)]
    return {str(cell): cell for cell in final or unused or calculator.problems}


def _may_vary(calculator: Calculator, cell: Cell) -> bool:
    return cell in calculator.problems or calculator.is_random(cell)


def _count(run: Run, cell: Cell, tally: Tally) -> None:
    numbers = run.numbers([cell])[0]
    tally.add_numbers(numbers[~np.isnan(numbers)])
    for value, times in run.non_numbers(cell):
        tally.add_other("(blank)" if value is None else as_text(value), times)


def _summary(cell: Cell, tally: Tally, problem: Problem | None) -> CellSummary:
    if problem or not tally.count:
        counts = {} if problem else dict(tally.others.most_common())
        return CellSummary(cell, 0, None, None, None, None, {}, [], True, counts, problem)
    return CellSummary(
        cell=cell,
        numbers=tally.count,
        mean=tally.mean,
        sd=tally.sd,
        minimum=tally.minimum,
        maximum=tally.maximum,
        percentiles={percent: tally.percentile(percent) for percent in PERCENTS},
        histogram=tally.histogram(),
        exact=tally.exact,
        counts=dict(tally.others.most_common()),
        problem=None,
    )
