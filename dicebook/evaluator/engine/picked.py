"""Compile a range that OFFSET, INDEX or a colon picks, such as A1:INDEX(A:A,D1).

Two things are made of it. For A1:INDEX(A:A,RANDBETWEEN(1,6)):

    window  the cells that it stands for in each recalculation: A1:A4 where the die shows 4
    reach   every cell that it might stand for, as far as the formula's text shows: A1:A6

The order of calculation rests on the reach, so each window is checked against it before it is
read. This module finds the reach, and joins up the functions of `picking` that give the window.

A reach can be so wide that a sound formula seems circular. The formula is first compiled with no
`Circle`. If the workbook's references then turn out to form a loop through it, it is compiled again
with that loop as its `Circle`, and its reach is cut down to one side of the formula.

A reach is built from two `Extent`s, which say where the rows, and the columns, may begin and end.
It becomes a `Reference` of four `Edge`s. An edge is a row or column number if it is `fixed`, as by
`$`, and otherwise a distance from the formula's own cell.
"""

from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

from dicebook.cells import LAST_COLUMN, LAST_ROW, Cell
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.arrays.windows import Window
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.operands import PICKERS, gives_range, is_on_sheet
from dicebook.evaluator.engine.picking import (
    WindowExpression,
    index_window,
    intersection,
    joined_window,
    offset_window,
    plain_window,
    within_reach,
)
from dicebook.evaluator.engine.spans import Extent, whole_span
from dicebook.evaluator.problems import FormulaError, wrong_count
from dicebook.evaluator.syntax.tree import OMITTED, Edge, FunctionCall, LetValue, Node, Reference

# The row or the column next to the formula's own.
_JUST_BEFORE = Edge(-1, fixed=False)
_JUST_AFTER = Edge(1, fixed=False)


class Circle(NamedTuple):
    """What seemed to be a circular reference, through a formula that picks a range.

    INDEX(B:B,A2) in column B can reach its own cell, but may only ever read the cells above it.
    """

    strip: Strip
    """The cells, one below the other, that hold the formula and its copies."""
    cells: Collection[Cell]
    """The cells that seemed to need one another."""

    def meets(self, reference: Reference) -> bool:
        """Whether a reference, in any of the copies, takes in one of the cells."""
        area = self.strip.sweep(reference)
        return any(map(area.holds, self.cells))

    def short_of(self, reach: Reference) -> Reference:
        """Guess on which side of the formula it picks, and cut the reach down to that side.

        Above or to the left is preferred. A wrong guess is safe: a pick outside the cut reach is
        refused by `within_reach`. The five cases, in the order of the code:

            formula in    reach       cut to
            C2            A2:F2       A2:B2       to its left
            A2            A2:F2       B2:F2       to its right, as nothing is to its left
            B5            B$2:B$9     B$2:B4      above it
            B2 to B9      B$2:B$9     B$1:B1      above each copy: in B9, that is B$1:B8
            B2 alone      B$2:B$9     B3:B$9      below it, as nothing is above
        """
        area = self.strip.sweep(reach)
        _, column, top, bottom = self.strip
        picks_along_a_row = reach.top == reach.bottom
        if picks_along_a_row:
            if area.left < column:
                return reach._replace(right=_JUST_BEFORE)
            return reach._replace(left=_JUST_AFTER)
        if area.top < top:
            return reach._replace(bottom=_JUST_BEFORE)
        is_filled_down = top < bottom
        if is_filled_down and top > 1:
            # The reach begins a row early. In B2, B$2:B1 would mean B1:B2, and take in B2 itself.
            return reach._replace(top=Edge(top - 1, fixed=True), bottom=_JUST_BEFORE)
        return reach._replace(top=_JUST_AFTER)


class Picked(NamedTuple):
    """A compiled range: the function that gives its window, and where its edges may lie."""

    evaluate: WindowExpression
    sheet: str | None
    rows: Extent
    columns: Extent

    @property
    def reach(self) -> Reference:
        top, bottom = self.rows.edges(LAST_ROW)
        left, right = self.columns.edges(LAST_COLUMN)
        return Reference(self.sheet, top, left, bottom, right)


class Picker:
    """Compiles the picked ranges of one formula. `compile_number` does their other arguments."""

    def __init__(
        self,
        formula: CompiledFormula,
        compile_number: Callable[[Node], Expression],
        circle: Circle | None,
    ) -> None:
        self._formula = formula
        self._compile_number = compile_number
        self._circle = circle
        self._let_values: dict[LetValue, Picked] = {}

    def needs_window(self, node: FunctionCall, in_array: bool) -> bool:
        """Whether a call must be compiled here. `in_array` says that all its cells are wanted.

        INDEX of one cell is quicker as an ordinary function. But that needs its whole range to be
        calculated first, which is impossible if the range seems to depend on this formula.
        """
        picks_from_cells = node.function in PICKERS and is_on_sheet(node)  # unlike INDEX({1,2},1)
        if not picks_from_cells:
            return False
        if node.function != "INDEX" or (in_array and gives_range(node)):
            return True
        if self._circle is None:
            return False
        cells = node.arguments[0]
        return not isinstance(cells, Reference) or self._circle.meets(cells)

    def window(self, node: Node, *, one_cell: bool = False) -> WindowExpression:
        """Compile a range whose values will be read, and add its reach to the formula's references.

        With `one_cell`, the window is cut down to one cell by implicit intersection.
        """
        picked = self.picked(node)
        reach = picked.reach
        refusal = "OFFSET or INDEX reaches further than was foreseen"
        if self._circle and self._circle.meets(reach):
            reach = self._circle.short_of(reach)
            refusal = "OFFSET or INDEX picks a cell that may depend on this one"
        self._formula.references[reach] += 1
        self._formula.needs_own_row = True  # a window is found for one copy at a time
        self._formula.picks = True  # so that it is compiled again if it seems circular
        self._formula.tracks_branches = True  # so that a branch of IF not taken is never refused
        evaluate = partial(intersection, picked.evaluate) if one_cell else picked.evaluate
        return partial(within_reach, evaluate, reach, refusal)

    def picked(self, node: Node) -> Picked:
        """Compile where a range is, which is all that ROW or ROWS needs."""
        match node:
            case Reference(sheet, top, left, bottom, right):
                rows, columns = Extent.between(top, bottom), Extent.between(left, right)
                return Picked(partial(plain_window, node), sheet, rows, columns)
            case LetValue(value):  # each use of the name must see the same window
                if node not in self._let_values:
                    inner = self.picked(value)
                    once = partial(Frame.once, key=(Window, node), calculate=inner.evaluate)
                    self._let_values[node] = inner._replace(evaluate=once)
                return self._let_values[node]
            case FunctionCall("OFFSET", (base, *numbers)) if 2 <= len(numbers) <= 4:
                return self._offset(self.picked(base), *numbers)
            case FunctionCall("INDEX", (base, *numbers)) if 1 <= len(numbers) <= 2:
                return self._index(self.picked(base), numbers)
            case FunctionCall("OFFSET" | "INDEX" as name, arguments):
                raise wrong_count(name, len(arguments))
            case FunctionCall(":", (start, end)):
                first, last = self.picked(start), self.picked(end)
                evaluate = partial(joined_window, first.evaluate, last.evaluate)
                rows, columns = first.rows.joined(last.rows), first.columns.joined(last.columns)
                return Picked(evaluate, first.sheet, rows, columns)
        # IF and CHOOSE need no case: the compiler first moves them outside, so that
        # OFFSET(IF(x,A1,B1),1,0) comes here as the two branches of IF(x,OFFSET(A1..),OFFSET(B1..)).
        detail = "a range can be picked only from cells, with OFFSET, INDEX, CHOOSE or IF"
        raise FormulaError("unsupported", detail)

    def _offset(
        self, base: Picked, down: Node, across: Node, height: Node = OMITTED, width: Node = OMITTED
    ) -> Picked:
        """Compile OFFSET, and find its reach from the bounds of its arguments.

        `whole_span` reads those bounds from the text: 1 to 6 for RANDBETWEEN(1,6). Its "ROW" says
        that the argument counts rows, so that ROW()-1 is known to move with the formula.
        """
        heights = None if height == OMITTED else whole_span(height, "ROW")
        widths = None if width == OMITTED else whole_span(width, "COLUMN")
        rows = base.rows.offset(whole_span(down, "ROW"), heights)
        columns = base.columns.offset(whole_span(across, "COLUMN"), widths)
        numbers = [
            None if number == OMITTED else self._compile_number(number)
            for number in (down, across, height, width)
        ]
        return Picked(partial(offset_window, base.evaluate, numbers), base.sheet, rows, columns)

    def _index(self, base: Picked, numbers: list[Node]) -> Picked:
        """Compile INDEX. A lone number counts along a range's one row, or down its one column."""
        row: Node = OMITTED
        column: Node = OMITTED
        if len(numbers) == 2:
            row, column = numbers
        elif base.rows.is_single:
            column = numbers[0]
        elif base.columns.is_single:
            row = numbers[0]
        rows = base.rows.indexed(whole_span(row, "ROW"))
        columns = base.columns.indexed(whole_span(column, "COLUMN"))
        evaluate = partial(index_window, base.evaluate, list(map(self._compile_number, numbers)))
        return Picked(evaluate, base.sheet, rows, columns)
