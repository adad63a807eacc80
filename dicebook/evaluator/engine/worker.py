"""Calculate a book's formulas in the order that a schedule gives, for many recalculations at once.

A strip is a formula with its copies below it, and is known by its index. The schedule lists stages.
A stage is either one strip to calculate all at once, or some strips to step through a cell at a
time, as a running total needs. The store holds a strip's values as one "block" (an array for some
rows) or as a block for each row, until nothing later reads them.

Most of a dice sheet is "", because play ended further up. In =IF(A2="","",B2+1), A2 is a guard: it
"holds" where it is "", and the result is then known. In =IF(A2=0,"",B2+1) the guard holds at 0.
Guards are put to use in three ways:

- A block that is mostly "" is made sparse. It then lists only its other lanes, a lane being one
  cell in one recalculation.
- A formula is calculated only in the lanes where its guards do not all hold.
- A stage in which every formula is sure to give "" is not visited.
"""

from collections.abc import Collection

import numpy as np

from dicebook.evaluator.arrays.blocks import Block, stack
from dicebook.evaluator.arrays.boxing import (
    EMPTY_TEXT_BITS,
    ZERO,
    Array,
    all_numbers,
    bits,
    boxed,
    highest_bits,
    stretch,
)
from dicebook.evaluator.arrays.coercion import blanks_as_zero
from dicebook.evaluator.arrays.frame import DrawSource, Frame
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.engine.idle import (
    Guard,
    busy_lanes,
    find_counter_guards,
    find_guards,
    hold_throughout,
)
from dicebook.evaluator.engine.repeats import Repeats
from dicebook.evaluator.engine.schedule import Schedule, Stage
from dicebook.evaluator.problems import FormulaError, Problem

_TEMPORARIES = 8  # arrays that a formula may have in hand
_MANY_RECALCULATIONS = 2_000  # with fewer, a strip is quicker to read as one block than row by row

# The share of a block that may be "" before it is made sparse.
_DENSE_STRIP = 1 / 8
_DENSE_ROW = 3 / 4  # for a single row, being sparse pays only when most of it is ""
_DENSE_GUARD = 0.0  # a guard spares other formulas their work only if it is sparse


class Worker:
    """Fills a store, which already holds the constants and the inputs."""

    def __init__(self, schedule: Schedule, store: Store, draws: DrawSource) -> None:
        self._schedule = schedule
        self._strips = schedule.layout.strips
        self._store = store
        self._draws = draws
        self._empty_row = Block.empty(1, store.times)
        self._failures: list[Problem] = []

    @np.errstate(all="ignore")  # infinities and NaNs are looked for in the results
    def work(self, kept: Collection[int]) -> list[Problem]:
        """Calculate the kept strips, and whatever they need.

        Returns the cells that could not be calculated. What depends on them is not valid.
        """
        for stage, finished in self._agenda(kept):
            if self._can_go_at_once(stage):
                self._calculate_at_once(stage.strips[0])
            elif not self._fill_if_idle(stage):
                self._step_through(stage, finished)
            for index in finished:
                self._store.drop(index)
        return self._failures

    def _agenda(self, kept: Collection[int]) -> list[tuple[Stage, set[int]]]:
        """The stages that the kept strips need, each with the strips that can be freed after it.

        Going backwards, the first stage seen to use a strip is the last that will.
        """
        needed = set(kept)
        agenda = []
        for stage in reversed(self._schedule.stages):
            if needed.isdisjoint(stage.strips):
                continue
            used = set(stage.strips)
            for index in stage.strips:
                used |= self._schedule.sources[index]
            agenda.append((stage, used - needed))
            needed |= used
        return agenda[::-1]

    def _can_go_at_once(self, stage: Stage) -> bool:
        """Whether a stage is one strip whose rows need not be calculated in turn."""
        if not stage.needs_steps:
            return True
        # Some strips need steps only when there are several recalculations: =COUNTIF($A$1:$A$9,B1)
        # filled down, say, where column A holds dice.
        return stage.at_once_if_single and self._store.times == 1

    def _calculate_at_once(self, index: int) -> None:
        strip = self._strips[index]
        if strip.top < strip.bottom:  # it reads many rows together, so make each source one block
            for source in self._schedule.sources[index]:
                self._store.join(source)
        self._store.put(index, self._calculate(index, strip.top, len(strip.rows)))

    def _step_through(self, stage: Stage, finished: set[int]) -> None:
        """Calculate a stage a cell at a time. No later stage reads the `finished` strips."""
        store = self._store
        guard_columns = self._sole_guard_columns(stage, holds_at_zero=False)
        repeats = {}
        for index in stage.strips:
            store.begin_rows(index)
            formula = self._schedule.formulas[index]
            if store.times == 1 and formula.follows_from_its_cells:
                repeats[index] = Repeats(formula, self._strips[index], store)
        for index, row in self._schedule.steps(stage):
            _, column, top, _ = self._strips[index]
            dense_up_to = _DENSE_GUARD if column in guard_columns else _DENSE_ROW
            if index in repeats:
                block = self._calculate_unless_seen(index, row, dense_up_to, repeats[index])
            else:
                block = self._calculate(index, row, 1, dense_up_to)
            store.put_row(index, row - top, block)
            # A step reads at most `lookback` rows up, so the row above those can be freed.
            row_done_with = row - stage.lookback - 1
            if index in finished and row_done_with >= top:
                store.put_row(index, row_done_with - top, self._empty_row)
        if self._width(stage.strips[0]) < _MANY_RECALCULATIONS:
            for index in set(stage.strips) - finished:
                store.join(index)

    def _calculate_unless_seen(
        self, index: int, row: int, dense_up_to: float, seen: Repeats
    ) -> Block:
        """One cell's value: that of an earlier copy which read the same, if there is one."""
        key = seen.key(row)
        if key in seen.results:
            return seen.results[key]
        remarks_before = len(self._failures) + len(self._store.doubts)
        block = self._calculate(index, row, 1, dense_up_to)
        is_remarked_on = len(self._failures) + len(self._store.doubts) > remarks_before
        if not is_remarked_on:  # each cell with a failure or a doubt must be named
            seen.results[key] = block
        return block

    def _fill_if_idle(self, stage: Stage) -> bool:
        """Fill a stage without calculating it, if play has ended above it. Returns whether it has.

        Guess that every cell is "", except in a counter: a column that guards others by being 0,
        like column A in =IF(A2=0,"",...). Guess that those are 0. If every formula's guards then
        hold, the first row gives just what was guessed, so the next does too, and so on.

        The guesses are put in the store for the guards to read, and dropped again if they fail.
        """
        store = self._store
        counter_columns = self._sole_guard_columns(stage, holds_at_zero=True)
        guards = {}
        for index in stage.strips:
            strip = self._strips[index]
            rows = len(strip.rows)
            if strip.column in counter_columns:
                evaluate = self._schedule.formulas[index].evaluate
                guards[index] = find_counter_guards(evaluate, store.vocabulary)
                store.put(index, Block(rows, 1, np.zeros(rows)))
            else:
                guards[index] = self._guards(index)
                store.put(index, Block.empty(rows, store.times))

        can_be_sparse = self._width(stage.strips[0]) == store.times
        if can_be_sparse and all(
            hold_throughout(store, guards[index], self._strips[index]) for index in stage.strips
        ):
            return True
        for index in stage.strips:
            store.drop(index)
        return False

    def _sole_guard_columns(self, stage: Stage, *, holds_at_zero: bool) -> set[int]:
        """The columns that hold the only guard of some formula in a stage.

        `holds_at_zero` chooses between the guards that hold at 0 and those that hold at "".
        """
        columns = set()
        for index in stage.strips:
            guards = self._guards(index)
            if len(guards) == 1 and guards[0].holds_at_zero == holds_at_zero:
                guard_column = guards[0].cell.left  # as the formula writes it, perhaps relative
                columns.add(guard_column.at(self._strips[index].column))
        return columns

    def _guards(self, index: int) -> list[Guard]:
        formula = self._schedule.formulas[index]
        if formula.guards is None:
            formula.guards = find_guards(formula.evaluate, self._store.vocabulary)
        return formula.guards

    def _width(self, index: int) -> int:
        """How many values each cell of a strip has: only one, if chance does not affect it."""
        return self._store.times if index in self._schedule.varying else 1

    def _calculate(
        self, index: int, top: int, rows: int, dense_up_to: float = _DENSE_STRIP
    ) -> Block:
        """The values of some rows of a strip. `dense_up_to` is a share, as in `_as_block`."""
        store, strip = self._store, self._strips[index]
        width, guards = self._width(index), self._guards(index)
        can_be_sparse = width == store.times
        # The lanes in which some guard does not hold. None stands for every lane.
        lanes = busy_lanes(store, guards, strip, top, rows) if can_be_sparse else None
        if lanes is not None and not lanes.size:
            return self._empty_row if rows == 1 else Block.empty(rows, width)

        first = strip.cell(top)
        frame = Frame(store, self._draws, first, rows, width, lanes)  # the formula reads through it
        store.reserve(_TEMPORARIES * frame.size)
        try:
            values = boxed(self._schedule.formulas[index].evaluate(frame))
        except FormulaError as error:
            if rows > 1:  # find out which rows are at fault
                return stack([self._calculate(index, row, 1) for row in range(top, top + rows)])
            self._failures.append(error.at(first))
            values = ZERO  # a stand-in, so that the run goes on and finds any other failures
        # IF(test,then,"") drops from the frame each lane where its test fails, so none may remain.
        is_only_empty_text = values.size == 1 and highest_bits(values) == EMPTY_TEXT_BITS
        if not frame.size or (is_only_empty_text and frame.may_be_sparse):
            return Block.empty(rows, width)
        return self._as_block(frame, stretch(values, frame.size), dense_up_to)

    def _as_block(self, frame: Frame, values: Array, dense_up_to: float) -> Block:
        """A frame's results as they are kept: sparse, if more than a share of them are ""."""
        lanes = frame.lanes
        if not all_numbers(values):
            values = blanks_as_zero(values)
            is_filled = bits(values) != EMPTY_TEXT_BITS
            empty_count = values.size - np.count_nonzero(is_filled)
            if frame.may_be_sparse and empty_count > dense_up_to * values.size:
                places = is_filled.nonzero()[0]
                values = values.take(places)
                lanes = self._store.share(places if lanes is None else lanes.take(places))
        return Block(frame.rows, frame.width, values, lanes)
