"""Compile a book: find the formulas that are copies of one another, and compile each once.

A formula and its copies directly below it are a strip. If B2 is =A2+1, the text that a copy in B3
would have, =A3+1, is spelt out and compared with what B3 holds. That is ten times quicker than
parsing B3. Strips elsewhere on the sheet that hold the same formula share its compiled form too.

Equal text is not always enough: =[@Die] means another cell in another table. A formula's "context"
is whatever else its meaning depends on, and copies must have equal contexts.

A formula's `Pattern` is its text with gaps for the relative rows and columns, so all its copies
have the same one. A "spill" is an array formula over several cells: `book.spills` gives each of
those cells the whole range. `book.arrays` has the array formulas of a single cell, and
`book.dynamic` the first cell of each formula that Excel sizes to fit its result.
"""

import operator
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from itertools import repeat
from string import ascii_uppercase

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.book import DATA_TABLE_FORMULA, Book
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.compiler import compile_tree
from dicebook.evaluator.engine.data_tables import compile_data_table
from dicebook.evaluator.engine.filled import fill_from_array, only_value
from dicebook.evaluator.engine.names import resolve
from dicebook.evaluator.engine.picked import Circle
from dicebook.evaluator.engine.spills import anchored, formula_of_each_cell, varies_by_cell
from dicebook.evaluator.functions.information import AS_DISPLAYED
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.parser import parse
from dicebook.evaluator.syntax.pattern import Pattern
from dicebook.evaluator.syntax.tree import FunctionCall, Node

FormulaOrError = CompiledFormula | FormulaError

# What these compile to depends on the formulas in the cells that they name, so they have no copies.
_LOOKS_AT_FORMULAS = re.compile(r"(ANCHORARRAY|FORMULATEXT|SUBTOTAL)\(", re.IGNORECASE)
_WITHOUT_LETTERS = str.maketrans("", "", ascii_uppercase)


class Program:
    """The compiled formulas of a book, in strips."""

    def __init__(self, book: Book, earlier: "Program | None" = None) -> None:
        """If the book is an excerpt or an edited copy, `earlier` is the original's program.

        Its compiled formulas are used again, unless they may be wrong for this book.
        """
        self.book = book
        self.vocabulary: Vocabulary = earlier.vocabulary if earlier else Vocabulary()
        self._compiled: dict[Hashable, FormulaOrError] = {}
        """By sheet, context and pattern. An array formula over several cells is by its range."""
        self._lookalikes: dict[Hashable, tuple[Pattern, FormulaOrError]] = {}
        """The formulas met so far, by keys that are quick to make but may match a wrong one."""
        self._is_reusable: bool = True
        """Whether a later program may take these compiled formulas. `_context` makes it False on
        meeting one that depends on the book's other cells, as a spill or SUBTOTAL does."""
        if earlier and earlier._is_reusable:
            self._compiled = dict(earlier._compiled)
            self._lookalikes = dict(earlier._lookalikes)

        columns: defaultdict[tuple[str, int], dict[int, str]] = defaultdict(dict)
        for (sheet, row, column), text in book.formulas.items():
            columns[sheet, column][row] = text
        self.strips: list[tuple[Strip, FormulaOrError]] = []
        for sheet, column in sorted(columns):
            self.strips += self._split_column(sheet, column, columns[sheet, column])

    def recompile_circles(self, circles: list[list[Cell]]) -> bool:
        """Compile again the formulas that may only seem circular. Returns whether there are any.

        INDEX(B:B,A2) in column B names its own cell, but may only ever read the cells above it.
        `circles` has the cells of each seeming circular reference. Given those in a `Circle`, the
        compiler makes INDEX and OFFSET avoid them.
        """
        if not circles:
            return False
        cells = {cell for circle in circles for cell in circle}
        found = False
        for place, (strip, formula) in enumerate(self.strips):
            first = strip.cell(strip.top)
            may_read_fewer_cells = isinstance(formula, CompiledFormula) and formula.picks
            if not may_read_fewer_cells or first in self.book.spills:
                continue
            if not cells.isdisjoint(strip.cells()):
                text = self.book.formulas[first]
                self.strips[place] = strip, self._try_to_compile(first, text, Circle(strip, cells))
                found = True
        return found

    def _split_column(
        self, sheet: str, column: int, texts: dict[int, str]
    ) -> Iterator[tuple[Strip, FormulaOrError]]:
        """The strips of a column, given the text of its formulas by row."""
        book = self.book
        contexts_may_differ = bool(book.arrays or book.spills or book.tables)
        bottom = 0
        for top in sorted(texts):
            if top <= bottom:  # it is in the last strip
                continue
            first = Cell(sheet, top, column)
            context = self._context(first, texts[top])
            formula, copies = self._formula_and_copies(first, texts[top], context)
            can_have_copies = context is not first  # as no other cell could share that context
            bottom = top
            for row, copy in enumerate(copies, top + 1):
                if not can_have_copies or texts.get(row) != copy:
                    break
                if contexts_may_differ and self._context(Cell(sheet, row, column), copy) != context:
                    break
                bottom = row
            yield Strip(sheet, column, top, bottom), formula

    def _context(self, cell: Cell, text: str) -> Hashable:
        """A key for all that decides what a formula means, beyond its text and its sheet.

        an array formula over several cells    its range, which all those cells share
        SUBTOTAL(...), or the like             the cell itself, so that it has no copies
        any other formula                      whether it is an array, and where among tables
        """
        book = self.book
        spill = book.spills.get(cell)
        if spill or _LOOKS_AT_FORMULAS.search(text):
            self._is_reusable = False
            return spill or cell
        context = [cell in book.arrays, cell in book.dynamic]
        if "[" in text:  # it may name a table
            for table in book.tables:
                context += [cell.row in table.data, table.area.holds(cell)]
        return tuple(context)

    def _formula_and_copies(
        self, cell: Cell, text: str, context: Hashable
    ) -> tuple[FormulaOrError, Iterator[str]]:
        """A cell's compiled formula, and the text that a copy would have in each row below."""
        if spill := self.book.spills.get(cell):
            if spill not in self._compiled:
                self._compiled[spill] = self._try_to_compile(spill.first, text)
            return self._compiled[spill], repeat(text)
        try:
            pattern, formula = self._find_or_compile(cell, text, context)
        except FormulaError as error:  # it is too long even to be cut into tokens
            return error, iter(())
        return formula, pattern.below(cell.row, cell.column)

    def _find_or_compile(
        self, cell: Cell, text: str, context: Hashable
    ) -> tuple[Pattern, FormulaOrError]:
        """A formula's pattern and compiled form. It is compiled only if no copy has been."""
        sheet, row, column = cell
        # A copy higher up the column differs only in its row numbers, and one further left in the
        # row only in its letters. So these keys often find one without tokenizing the text.
        guesses = (
            (sheet, column, context, text.replace(str(row), "")),
            (sheet, row, context, text.translate(_WITHOUT_LETTERS)),
        )
        for guess in guesses:
            if guess in self._lookalikes:
                pattern, formula = self._lookalikes[guess]
                if pattern.at(row, column) == text:
                    return pattern, formula

        pattern = Pattern(text, row, column)
        key = sheet, context, pattern.key
        if key not in self._compiled:
            self._compiled[key] = self._try_to_compile(cell, text)
        for guess in guesses:
            self._lookalikes[guess] = pattern, self._compiled[key]
        return pattern, self._compiled[key]

    def _try_to_compile(
        self, cell: Cell, text: str, circle: Circle | None = None
    ) -> FormulaOrError:
        try:
            formula = self._compile(cell, text, circle)
        except FormulaError as error:
            return error.with_traceback(None)  # it is kept, and a traceback can be large
        # A caller who chooses every die cannot do so for a data table or a large array of draws.
        if formula.has_unchosen_draws and self.book.draws_are_chosen:
            is_data_table = text == DATA_TABLE_FORMULA
            what = "a data table" if is_data_table else "an array of draws like this one"
            return FormulaError("array formula", f"{what} cannot be tried with chosen dice")
        return formula

    def _compile(self, cell: Cell, text: str, circle: Circle | None) -> CompiledFormula:
        book, vocabulary = self.book, self.vocabulary
        spill = book.spills.get(cell)
        if spill and spill in book.data_tables:
            return compile_data_table(book.data_tables[spill])
        tree = resolve(parse(text, cell.row, cell.column), book, cell)
        if book.is_as_displayed:  # the workbook is set to round each result to the digits shown
            tree = FunctionCall(AS_DISPLAYED, (tree,))
        if spill:
            return self._compile_spill(tree, spill, is_dynamic=cell in book.dynamic)
        if cell in book.dynamic:  # it fills one cell in the file, so a larger result is refused
            return compile_tree(
                tree, vocabulary, is_array_formula=True, if_array=only_value, circle=circle
            )
        return compile_tree(tree, vocabulary, is_array_formula=cell in book.arrays, circle=circle)

    def _compile_spill(self, tree: Node, area: CellRange, *, is_dynamic: bool) -> CompiledFormula:
        """An array formula over several cells: cell by cell if it can be, or else as one array."""
        if of_each_cell := formula_of_each_cell(tree, area):
            return compile_tree(of_each_cell, self.vocabulary, is_array_formula=True)
        function = varies_by_cell(tree)  # the name of such a function, if the formula has one
        if function and not is_dynamic:  # RAND, say, might be drawn once or for each cell
            detail = f"an array formula over several cells with {function} in it is not supported"
            raise FormulaError("array formula", detail)
        formula = compile_tree(
            anchored(tree, area),  # with `$` throughout, to mean the same in every cell
            self.vocabulary,
            is_array_formula=True,
            if_array=operator.call,  # keep the whole array, and not just its first value
        )
        formula.has_unchosen_draws = bool(formula.draws)
        fill_from_array(formula, area, is_dynamic=is_dynamic)
        return formula
