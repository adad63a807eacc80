"""Work out the least and greatest result of a draw: 1 and 6 for RANDBETWEEN(1,Sides).

The draw's two arguments are compiled and calculated by themselves. If they read cells, the cells
that no draw affects are calculated first, into a store of values that only this module uses.

The plan is the whole workbook, compiled. It knows cells by strip (a formula with its copies, or
some constants), and a strip by its index. `plan.layout` finds the strips under a cell or a range,
and `plan.schedule` has each strip's formula. A draw is the `nth` random call in its cell's formula.
"""

from functools import cached_property

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.coercion import refuse_logical, to_number
from dicebook.evaluator.arrays.frame import Draw, DrawSource, Frame
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.compiler import compile_tree
from dicebook.evaluator.engine.plan import CalculationPlan
from dicebook.evaluator.engine.worker import Worker
from dicebook.evaluator.functions.chance import whole_bounds
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import LiteralValue, Node, Reference

Bounds = tuple[int, int] | None
"""The least and the greatest result, or None if they are not known."""


class BoundsFinder:
    """Finds the bounds of the draws in one plan."""

    def __init__(self, plan: CalculationPlan, vocabulary: Vocabulary) -> None:
        self._plan = plan
        self._draws = DrawSource(np.random.default_rng(0), {})  # never drawn from
        self._store = Store(plan.layout, vocabulary.copy(), times=1)
        self._store.add_constants(plan.constants)
        self._of_all_copies: dict[tuple[CompiledFormula, int, str], Bounds] = {}
        """Bounds that are the same in every copy of a formula, by formula, `nth` and sheet."""

    def find(self, draw: Draw) -> Bounds:
        """A draw's bounds. None if they depend on chance, or if the draw gives an error."""
        if draw.function == "RAND":
            return 0, 1
        strip = self._plan.layout.holding(draw.cell)
        if strip is None or draw.cell in self._plan.problems:  # blank, or cannot be calculated
            return None
        formula = self._plan.schedule.formulas[strip]
        if formula.has_unchosen_draws:  # it draws a whole array at once, as RANDARRAY may
            return None
        arguments = formula.draws[draw.nth].arguments
        if not all(map(_is_same_in_every_copy, arguments)):
            return self._evaluate(arguments, draw.cell)
        key = formula, draw.nth, draw.cell.sheet
        if key not in self._of_all_copies:
            self._of_all_copies[key] = self._evaluate(arguments, draw.cell)
        return self._of_all_copies[key]

    def _evaluate(self, arguments: tuple[Node, ...], cell: Cell) -> Bounds:
        low, high = (self._number(argument, cell) for argument in arguments)
        if low is None or high is None:
            return None
        are_in_order = low.item() <= high.item()  # false of an error, which is a NaN
        if not are_in_order:
            return None
        least, greatest = whole_bounds(low, high)
        return int(least.item()), int(greatest.item())

    def _number(self, tree: Node, cell: Cell) -> Array | None:
        """What an expression in a cell gives. None if it depends on chance, or is refused."""
        vocabulary = self._store.vocabulary
        formula = compile_tree(tree, vocabulary)
        if formula.draws:
            return None
        for reference in formula.references:
            strips_read = self._plan.layout.within(reference.at(*cell))
            # With nothing to read, there is no need to calculate the book.
            if strips_read and not self._steady_strips.issuperset(strips_read):
                return None
        try:
            with np.errstate(all="ignore"):
                value = formula.evaluate(Frame(self._store, self._draws, cell, rows=1, width=1))
                # To RANDBETWEEN, TRUE is an error and not 1.
                return to_number(vocabulary, refuse_logical(value))
        except FormulaError:
            return None

    @cached_property
    def _steady_strips(self) -> set[int]:
        """The strips that no draw affects and that have a value. The first use fills the store."""
        plan = self._plan
        steady = set(range(len(plan.layout.strips))) - plan.schedule.varying
        failures = Worker(plan.schedule, self._store, self._draws).work(steady)
        # A cell that reads a failed cell has failed too.
        failed = plan.tracer.downstream({problem.cell: problem for problem in failures})
        return steady - {plan.layout.holding(cell) for cell in failed}


def _is_same_in_every_copy(node: Node) -> bool:
    if isinstance(node, Reference):
        return node.is_cell and node.is_fixed
    return isinstance(node, LiteralValue)
