"""Plan a run: which cells are formulas, constants and inputs, and what order to calculate them in.

Cells are laid out in strips, each some cells one below the other, and a strip is known by its
index. Say that B2:B9 is one formula filled down, and the caller gives B5 a value. The plan then has
B2:B4 and B6:B9 as strips of formulas, and B5 as a strip of inputs. A cell that cannot be calculated
is cut out likewise, with all that depends on it: those become constants that hold
ErrorValue.UNKNOWN.

A plan starts from a `Program`, which pairs each strip of formulas with their compiled formula, or
with the error that kept it from compiling. A `Problem` says why one cell cannot be calculated.
"""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.blocks import Block
from dicebook.evaluator.arrays.strips import Strip, StripIndex, down_columns, strips_of
from dicebook.evaluator.book import Book
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.graph import components
from dicebook.evaluator.engine.program import FormulaOrError, Program
from dicebook.evaluator.engine.schedule import Schedule, in_bands
from dicebook.evaluator.engine.tracing import Tracer
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.values import ErrorValue, Value

_MOST_NAMED = 5  # cells of a circular reference that its message lists


class Overrides(NamedTuple):
    """The cells that a run does not take from the book."""

    steady: frozenset[Cell] = frozenset()
    """Inputs with one value for all recalculations."""
    varying: frozenset[Cell] = frozenset()
    """Inputs with a value for each recalculation."""
    failed: frozenset[Problem] = frozenset()
    """Problems that showed only while calculating."""


class CalculationPlan:
    """A layout of strips, and the order to calculate them in.

    The strips of formulas come first, then those of constants, then those of inputs.
    """

    def __init__(
        self, program: Program, overrides: Overrides, problems: Mapping[Cell, Problem]
    ) -> None:
        self.problems = dict(problems)
        """The problems given, and those of the formulas that did not compile."""
        inputs = overrides.steady | overrides.varying
        strips: list[Strip] = []

        formulas = []
        for strip, formula in _without_cells(program.strips, inputs | problems.keys()):
            if isinstance(formula, CompiledFormula):
                for band in in_bands(strip):  # short pieces, which can be freed sooner
                    strips.append(band)
                    formulas.append(formula)
            else:
                error = formula
                self.problems.update({cell: error.at(cell) for cell in strip.cells()})

        constants = self._constant_values(program.book, inputs)
        self.constants: dict[int, Block] = {}
        """The values of each strip of constants, by its index."""
        for strip in _as_strips(constants):
            # `box` codes values of any type as floats. A width of 1 serves every recalculation.
            values = program.vocabulary.box(constants[cell] for cell in strip.cells())
            self.constants[len(strips)] = Block(rows=len(values), width=1, values=values)
            strips.append(strip)

        first_input = len(strips)
        strips += _as_strips(overrides.steady)
        first_varying = len(strips)
        strips += _as_strips(overrides.varying)
        self.inputs = range(first_input, len(strips))
        """The indices of the strips of inputs."""

        self.layout = StripIndex(strips)
        varying_inputs = range(first_varying, len(strips))
        self.schedule = Schedule(self.layout, formulas, varying_inputs)
        """The order of calculation, and the circular references that were met in finding it."""
        self.tracer = Tracer(self.schedule)
        """Finds the cells that a cell reads, and the cells that depend on it."""

    def _constant_values(self, book: Book, inputs: Collection[Cell]) -> dict[Cell, Value]:
        values = {
            cell: value
            for cell, value in book.constants.items()
            if cell not in inputs and cell not in book.formulas
        }
        return values | dict.fromkeys(self.problems, ErrorValue.UNKNOWN)


class Plans(NamedTuple):
    """Two plans of one book. They are the same plan if it has no problems."""

    full: CalculationPlan
    """Of every formula that compiles, to trace references in."""
    runnable: CalculationPlan
    """Without the cells that a problem stops, to calculate."""


def make_plans(program: Program, overrides: Overrides) -> Plans:
    """Plan the whole book, find the cells that are stopped, and plan it again without them."""
    book = program.book
    failed = {problem.cell: problem for problem in overrides.failed}
    full = CalculationPlan(program, overrides, failed)

    problems = dict(full.problems)
    for circle in [*_circles_through_spills(book, full), *full.schedule.circles]:
        problems |= dict.fromkeys(circle, _circular_problem(circle, book))
    inputs = overrides.steady | overrides.varying
    for cell, value in book.constants.items():
        if value is ErrorValue.UNKNOWN and cell not in inputs:
            problems[cell] = Problem("unsupported", cell, "the cell holds an unknown kind of error")

    if not problems:
        return Plans(full, full)
    stopped = full.tracer.downstream(problems)  # each dependent cell gets a problem that reaches it
    return Plans(full, CalculationPlan(program, overrides, stopped))


def _circles_through_spills(book: Book, plan: CalculationPlan) -> Iterator[list[Cell]]:
    """The circular references that there are if each array formula is taken as a whole.

    Excel works out all the cells of one at once, so none of them may need another. In this graph
    a vertex is the range of an array formula, or any other cell. `book.spills` gives that range for
    each of its cells. A circle is a strongly connected component of the graph.
    """

    def cells_of(vertex: Cell | CellRange) -> list[Cell]:
        return vertex.cells() if isinstance(vertex, CellRange) else [vertex]

    def needs(vertex: Cell | CellRange) -> set[Cell | CellRange]:
        cells = cells_of(vertex)
        all_read_the_same = plan.tracer.is_one_array(cells[0])  # as in a data table
        if all_read_the_same:
            cells = cells[:1]
        read = (source for cell in cells for source in plan.tracer.precedents(cell))
        return {book.spills.get(source, source) for source in read}

    spills: list[Cell | CellRange] = list(dict.fromkeys(book.spills.values()))
    for component in components(spills, needs):
        first = component[0]
        is_array = isinstance(first, CellRange)  # the schedule finds a cell that reads itself
        if len(component) > 1 or (is_array and first in needs(first)):
            yield sorted(cell for vertex in component for cell in cells_of(vertex))


def _circular_problem(circle: list[Cell], book: Book) -> Problem:
    others = ", ".join(map(str, circle[1:_MOST_NAMED])) or "this cell alone"
    if len(circle) > _MOST_NAMED:
        others += " and more"
    detail = f"a circular reference runs through {others}"
    if book.is_iterative:
        detail = f"iterative calculation is not supported, and {detail}"
    return Problem("circular reference", circle[0], detail)


def _as_strips(cells: Iterable[Cell]) -> Iterator[Strip]:
    return strips_of(sorted(cells, key=down_columns))


def _without_cells(
    strips: list[tuple[Strip, FormulaOrError]], holes: Collection[Cell]
) -> Iterator[tuple[Strip, FormulaOrError]]:
    """The pieces of strips that are left when some cells are cut out."""
    rows_of_holes: defaultdict[tuple[str, int], list[int]] = defaultdict(list)
    for sheet, row, column in sorted(holes):
        rows_of_holes[sheet, column].append(row)
    for (sheet, column, top, bottom), formula in strips:
        rows = rows_of_holes[sheet, column]
        for hole in rows[bisect_left(rows, top) : bisect_right(rows, bottom)]:
            if hole > top:
                yield Strip(sheet, column, top, hole - 1), formula
            top = hole + 1
        if top <= bottom:
            yield Strip(sheet, column, top, bottom), formula
