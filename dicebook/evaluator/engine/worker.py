"""Work through a plan, for many recalculations at once."""

from collections.abc import Collection, Iterator
from functools import reduce

import numpy as np

from dicebook.evaluator.arrays.blocks import NO_LANES, Block, stack
from dicebook.evaluator.arrays.boxing import BLANK, EMPTY_BITS, Array, bits, boxed, highest
from dicebook.evaluator.arrays.frame import Dice, Frame
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.cells import Cell
from dicebook.evaluator.engine.compiler import Formula
from dicebook.evaluator.engine.idle import guards
from dicebook.evaluator.engine.schedule import Schedule, Stage, Step
from dicebook.evaluator.problems import FormulaError, Problem

_TEMPORARIES = 8  # arrays that a formula may have in hand


class Worker:
    """Fills a store, which already holds the constants and the inputs."""

    def __init__(self, schedule: Schedule, store: Store, dice: Dice) -> None:
        self._schedule, self._store, self._dice = schedule, store, dice
        self._last_lanes = NO_LANES
        self._failures: list[Problem] = []

    @np.errstate(all="ignore")  # infinities and NaNs are looked for in the results
    def work(self, kept: Collection[int]) -> list[Problem]:
        """Calculate the kept strips, and let go of every other as soon as it has been used.

        Returns the cells that could not be calculated. What depends on them is not valid.
        """
        for stage, spent in self._agenda(kept):
            if stage.steps is None:
                strip = self._schedule.layout.strips[stage.strips[0]]
                block = self._calculate(stage.strips[0], strip.top, len(strip.rows))
                self._store.put(stage.strips[0], block)
            else:
                self._step_through(stage.strips, stage.steps, spent)
            for index in spent:
                self._store.drop(index)
        return self._failures

    def _agenda(self, kept: Collection[int]) -> Iterator[tuple[Stage, set[int]]]:
        """The stages that are needed, each with the strips that nothing later reads."""
        needed, agenda = set(kept), []
        for stage in reversed(self._schedule.stages):
            if not needed.isdisjoint(stage.strips):
                used = set(stage.strips).union(*[self._schedule.sources[i] for i in stage.strips])
                agenda.append((stage, used - needed))
                needed |= used
        return reversed(agenda)

    def _step_through(self, strips: list[int], steps: list[Step], spent: set[int]) -> None:
        store, layout = self._store, self._schedule.layout
        rows = {index: [Block.idle(1, 1)] * len(layout.strips[index].rows) for index in strips}
        store.blocks.update(rows)
        for index, row in steps:
            block = rows[index][row - layout.strips[index].top] = self._calculate(index, row, 1)
            store.held += block.values.size
        for index in set(strips) - spent:
            store.put(index, stack(rows.pop(index)))

    def _calculate(self, index: int, top: int, rows: int) -> Block:
        sheet, column, _, _ = self._schedule.layout.strips[index]
        formula, times = self._schedule.formulas[index], self._store.times
        width = times if index in self._schedule.varying else 1
        frame = Frame(self._store, self._dice, Cell(sheet, top, column), rows, width)
        if (lanes := self._busy_lanes(formula, frame)) is not None:
            if not lanes.size:
                return Block.idle(rows, width)
            frame.narrow(lanes)
        self._store.need(_TEMPORARIES * frame.size)
        try:
            return self._pack(frame, boxed(formula.code(frame)))
        except FormulaError as error:
            self._failures += [error.at(Cell(sheet, row, column)) for row in range(top, top + rows)]
            return Block(rows, width, np.zeros(rows * width))

    def _busy_lanes(self, formula: Formula, frame: Frame) -> Array | None:
        """The lanes where the formula might not give "", or None for all of them."""
        if formula.guards is None:
            formula.guards = guards(formula, frame.words)
        busy: list[Array] = []
        for guard in formula.guards:
            lanes = frame.block(guard).lanes
            if lanes is None:
                return None
            if not any(lanes is other for other in busy):
                busy.append(lanes)
        return reduce(np.union1d, busy) if busy else None

    def _pack(self, frame: Frame, values: Array) -> Block:
        """Results as a block, which is sparse if many of them are ""."""
        lanes = frame.lanes
        if values.size != frame.size:
            values = values.repeat(frame.size)
        if highest(values) < BLANK:
            return Block(frame.rows, frame.width, values, lanes)
        if np.count_nonzero(blank := bits(values) == BLANK):
            values = np.where(blank, 0.0, values)  # a formula that gives a blank cell shows 0
        filled = bits(values) != EMPTY_BITS
        empties = filled.size - np.count_nonzero(filled)
        worth_it = empties > (filled.size // 8 if lanes is None else 0)
        if worth_it and frame.width == self._store.times:
            places = filled.nonzero()[0]
            values = values.take(places)
            lanes = self._share(places if lanes is None else lanes.take(places))
        return Block(frame.rows, frame.width, values, lanes)

    def _share(self, lanes: Array) -> Array:
        """Neighbours tend to be busy in the same lanes. One array for both makes that plain."""
        last = self._last_lanes
        if lanes.size != last.size or np.count_nonzero(lanes != last):
            self._last_lanes = lanes
        return self._last_lanes
