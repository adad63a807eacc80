"""Carry out a Calculator's recalculations: all at once, or in batches that fit in memory.

A *run* makes many recalculations together. It takes a plan, which lists the cells in strips (such
as a formula and its copies below it) and puts those in order. It fills a `Store` with the constants
and inputs, and has a `Worker` calculate the rest.

A *batch* is one run of several, when there are too many recalculations for one. A *trial* is one of
the extra recalculations by which a what-if data table fills its cells.
"""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.boxing import Array, all_numbers, boxed, finite, is_mask
from dicebook.evaluator.arrays.frame import DrawSource
from dicebook.evaluator.arrays.store import Store, TooManyAtOnce
from dicebook.evaluator.arrays.strips import Strip, StripIndex, strips_of
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.engine.plan import CalculationPlan, Overrides, Plans
from dicebook.evaluator.engine.program import Program
from dicebook.evaluator.engine.worker import Worker
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.run import Run
from dicebook.evaluator.values import Value

USUAL_BYTES = 640_000_000  # what a batch is sized to take
MOST_BYTES = 800_000_000  # a batch that takes more is given up, and tried again smaller
LARGEST_BATCH = 20_000  # recalculations; beyond this, arrays outgrow the processor's caches
_DATA_TABLE_DIVISOR = 5  # a book with data tables gets less, as their trials need room too
_SHRINK_BY = 4  # for a batch that took too much
_BYTES_TO_READ_A_VALUE = 24  # a caller makes about three copies of each watched value

Inputs = Mapping[Cell, Value | Array]
"""Values to put in place of some cells. An array has a value for each recalculation."""


class Runner:
    """Makes the runs of one compiled book. `plans` gives its plans, with some cells overridden."""

    def __init__(self, program: Program, plans: Callable[[Overrides], Plans]) -> None:
        self._program = program
        self._plans = plans

    def run(
        self,
        times: int,
        draws: DrawSource,
        watch: Iterable[Cell] | None,
        inputs: Inputs,
        limit: float = math.inf,
        outer: Store | None = None,
    ) -> Run:
        """Make one run, in at most `limit` bytes. If cells fail, make it again without them.

        A failed cell is given a stand-in value, which spoils the cells that read it. The next plan
        leaves all of those out. Each pass thus has fewer formulas than the last, and the loop ends.

        `outer` is given only for a data table's trials, and is the store of the table's own run.
        """
        watched = None if watch is None else list(strips_of(watch))
        varying = frozenset(cell for cell in inputs if isinstance(inputs[cell], np.ndarray))
        overrides = Overrides(steady=frozenset(inputs) - varying, varying=varying)
        while True:
            plan = self._plans(overrides).runnable
            vocabulary = outer.vocabulary if outer else self._program.vocabulary.copy()
            store = Store(plan.layout, vocabulary, times, limit)
            if outer is None:  # a data table's trials cannot run trials of their own
                store.what_if = partial(self._run_trials, draws.rng, inputs)
            _add_constants_and_inputs(store, plan, inputs)
            kept = _strips_to_keep(plan.layout, watched)
            failures = Worker(plan.schedule, store, draws).work(kept)
            if not failures:
                return Run(store, kept, plan.problems)
            overrides = overrides._replace(failed=overrides.failed | set(failures))

    def batches(
        self,
        times: int,
        draws: DrawSource,
        watch: Collection[Cell],
        inputs: Inputs,
        outer: Store | None = None,
    ) -> Iterator[Run]:
        """Make `times` recalculations in all, in runs that each fit in memory.

        The first run has one recalculation. Each later one is sized by what the last took.
        """
        divisor = _DATA_TABLE_DIVISOR if outer or self._program.book.data_tables else 1
        size, done = 1, 0
        while done < times:
            batch_inputs = {
                cell: value[done : done + size] if isinstance(value, np.ndarray) else value
                for cell, value in inputs.items()
            }
            limit = MOST_BYTES / divisor if size > 1 else math.inf
            try:
                run = self.run(size, draws, watch, batch_inputs, limit, outer)
            except TooManyAtOnce:
                size = math.ceil(size / _SHRINK_BY)
                continue
            done += size
            bytes_for_one = run.peak_bytes // size + _BYTES_TO_READ_A_VALUE * len(watch) + 1
            room = USUAL_BYTES // divisor // bytes_for_one  # in recalculations
            size = _even_batch_size(times - done, room)
            yield run
            del run  # or two batches would be in memory at once

    def _run_trials(
        self,
        rng: np.random.Generator,
        inputs: Inputs,
        outer: Store,
        cells: Sequence[Cell],
        tried: Mapping[Cell, Array],
        width: int,
    ) -> Array:
        """Run a data table's trials, and give the values of `cells`, in shape (cells, trials).

        A trial is one more recalculation of the book, with fresh draws and with a value from
        `tried` in each input cell of the table. The table is wanted in `width` recalculations of
        the `outer` run. If that is 3 and the table tries 10 and 20, the trials are 10, 10, 10, 20,
        20, 20, and they take their other `inputs` from outer recalculations 0, 1, 2, 0, 1, 2.
        """
        trials = len(next(iter(tried.values())))
        given = dict(inputs)
        for cell, value in inputs.items():
            if isinstance(value, np.ndarray):
                given[cell] = np.tile(value[:width], trials // width)
        for cell, values in tried.items():
            given[cell] = values if all_numbers(values) else outer.vocabulary.unbox(values)

        results = []
        for run in self.batches(trials, DrawSource(rng, {}), cells, given, outer):
            for cell in cells:
                if problem := run.problems.get(cell):
                    raise FormulaError(problem.kind, problem.detail)
            outer.doubts |= run.doubts
            results.append(run.numbers(cells))
            del run  # or two batches would be in memory at once
        return np.concatenate(results, axis=1)


def _even_batch_size(left: int, room: int) -> int:
    """The size of the fewest equal batches that fit: 50 if 100 are left, with room for 90."""
    if not left:
        return 0
    largest = max(1, min(room, LARGEST_BATCH))
    return math.ceil(left / math.ceil(left / largest))


def _strips_to_keep(layout: StripIndex, watched: list[Strip] | None) -> set[int]:
    """The layout's indices of the strips that hold the watched cells, or of them all."""
    if watched is None:
        return set(range(len(layout.strips)))
    return {index for strip in watched for index in layout.in_column(*strip)}


def _add_constants_and_inputs(store: Store, plan: CalculationPlan, inputs: Inputs) -> None:
    store.add_constants(plan.constants)
    for index in plan.inputs:
        cells = plan.layout.strips[index].cells()
        rows = [_boxed_input(store.vocabulary, inputs[cell], store.times) for cell in cells]
        store.put(index, Block(len(rows), len(rows[0]), np.concatenate(rows)))


def _boxed_input(vocabulary: Vocabulary, value: Value | Array, times: int) -> Array:
    """An input as an array of float64, in which other values than numbers are boxed in NaNs."""
    if not isinstance(value, np.ndarray):
        return vocabulary.box([value])
    if value.shape != (times,):
        raise ValueError(f"an input has the shape {value.shape}, not ({times},)")
    if is_mask(value):  # of dtype bool
        return boxed(value)
    if value.dtype.kind in "iuf":  # integers or floats
        numbers = value.astype(np.float64)
        # A caller's NaN might have the bits of some text. Make it a plain NaN, and so #NUM!.
        return finite(np.where(np.isnan(numbers), np.nan, numbers))
    return vocabulary.box_repeats(value.tolist())
