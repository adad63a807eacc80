"""Recalculate a workbook many times at once, and say which of its cells depend on which.

    calculator = Calculator(book)
    run = calculator.recalculate(10_000, np.random.default_rng(1), watch=[total])
    run.numbers([total]).mean()

A formula that cannot be calculated stops its cell and the cells that depend on it, even through
IFERROR, and no others. They are listed in `problems`.

This class is the evaluator's front door, and hands the work on. A `Program` compiles the formulas,
a plan puts them in order, the plan's tracer follows references, and a `Runner` calculates. They
handle cells in strips: a formula with its copies below it, such as =A2+1 in B2:B9.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cache, cached_property, lru_cache, partial

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.frame import Draw, DrawSource
from dicebook.evaluator.book import Book
from dicebook.evaluator.copies import Copies
from dicebook.evaluator.engine.bounds import Bounds, BoundsFinder
from dicebook.evaluator.engine.plan import Overrides, make_plans
from dicebook.evaluator.engine.program import Program
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.run import Run
from dicebook.evaluator.runner import Inputs, Runner


class Calculator:
    """A compiled book. It never looks at the results stored there."""

    def __init__(self, book: Book, like: "Calculator | None" = None) -> None:
        """If the book is an excerpt or an edited copy, `like` is the original's calculator.

        The formulas that it has compiled are then not compiled again.
        """
        self.book = book
        self._program: Program = Program(book, like._program if like else None)
        # A run needs a plan of its own if it overrides any cells, as with inputs.
        plans_for = lru_cache(maxsize=8)(partial(make_plans, self._program))
        as_written = Overrides()
        circles = plans_for(as_written).full.schedule.circles
        if self._program.recompile_circles(circles):  # INDEX and OFFSET may only seem circular
            plans_for.cache_clear()
        # The full plan has every formula that compiles, for tracing references. The runnable plan
        # leaves out the cells that a problem stops.
        self._full, self._runnable = plans_for(as_written)
        self._runner = Runner(self._program, plans_for)
        self._tracer = self._full.tracer
        self.problems: dict[Cell, Problem] = self._runnable.problems
        """Each cell that cannot be calculated. `Run.problems` adds any that only values reveal."""

    # What the formulas are, and what they read

    @cached_property
    def copies(self) -> list[Copies]:
        """Each formula that compiles, with its copies. Ask one of them what it reads."""
        return list(map(Copies, self._full.layout.strips, self._full.schedule.formulas))

    def copies_holding(self, cell: Cell) -> int | None:
        """The index in `copies` of a cell's formula, or None if it has none that compiles."""
        return self._tracer.formula_index(cell)

    def copies_behind(self, cells: Iterable[Cell]) -> set[int]:
        """The indices in `copies` of some cells' formulas, and of all that those depend on.

        This is much quicker than following each cell, but takes in a formula's unread copies too.
        """
        return self._tracer.strips_behind(cells)

    def copies_after(self, indices: Iterable[int]) -> set[int]:
        """Some indices in `copies`, with those of all the formulas that depend on them."""
        return self._tracer.strips_after(indices)

    @cached_property
    def draws(self) -> list[Draw]:
        """Every call of RAND or RANDBETWEEN, down each column in turn."""
        draws = []
        for index, formula in enumerate(self._full.schedule.formulas):
            if not formula.draws:
                continue
            for cell in self._full.layout.strips[index].cells():
                draws += [Draw(cell, nth, call.function) for nth, call in enumerate(formula.draws)]
        return draws

    def bounds(self, draw: Draw) -> Bounds:
        """A draw's least and greatest result: (0, 1) for RAND.

        None if they depend on chance, or if the draw gives an error.
        """
        return self._find_bounds(draw)

    @cached_property
    def _find_bounds(self) -> Callable[[Draw], Bounds]:
        return cache(BoundsFinder(self._runnable, self._program.vocabulary).find)

    def is_random(self, cell: Cell) -> bool:
        """Whether a cell holds a draw or depends on one."""
        return self._tracer.is_random(cell)

    @cached_property
    def random_cells(self) -> frozenset[Cell]:
        """All the cells that hold a draw or depend on one."""
        return self.downstream(draw.cell for draw in self.draws)

    def draws_gathered(self, cell: Cell) -> int:
        """About how many draws a cell depends on."""
        return self._tracer.draws_gathered(cell)

    def precedents(self, cell: Cell) -> list[Cell]:
        """The cells that a formula reads, leaving out the blank cells of ranges."""
        return self._tracer.precedents(cell)

    def dependents(self, cell: Cell) -> list[Cell]:
        """The cells whose formulas read a cell."""
        return self._tracer.dependents(cell)

    def downstream(self, cells: Iterable[Cell]) -> frozenset[Cell]:
        """Some cells, and every cell that depends on one of them."""
        marks = dict.fromkeys(cells, True)  # the tracer spreads any mark to a cell's dependents
        return frozenset(self._tracer.downstream(marks))

    def unused_cells(self) -> list[Cell]:
        """The formula cells that no formula reads, in reading order."""
        return self.book.in_reading_order(self._tracer.unread(self.book.formulas))

    # Recalculating

    def recalculate(
        self,
        times: int,
        rng: np.random.Generator,
        *,
        watch: Iterable[Cell] | None = None,
        draws: Mapping[Draw, Array] | None = None,
        inputs: Inputs | None = None,
    ) -> Run:
        """Recalculate the book `times` times, all at once, as pressing F9 does once.

        `watch` names the cells to keep, or else all are kept. `inputs` puts a value in place of
        any cell. `draws` gives chosen results to some draws: for RANDBETWEEN(1,6), 4 is a 4, 0.9
        is a 6 (nine tenths through the range), and NaN is left to chance. An array in `inputs` or
        `draws` has a value for each recalculation.
        """
        if times < 1:
            raise ValueError("there must be at least one recalculation")
        return self._runner.run(times, DrawSource(rng, draws or {}), watch, inputs or {})

    def batches(
        self, times: int, rng: np.random.Generator, *, watch: Collection[Cell]
    ) -> Iterator[Run]:
        """Make `times` recalculations in all, in runs that each fit in memory."""
        return self._runner.batches(times, DrawSource(rng, {}), watch, {})
