"""Rewrite the calls that can be settled from the file alone, so that the compiler need not.

B2#                     the range that B2's array formula fills, such as $B$2:$B$9
FORMULATEXT(B2)         the text of B2's formula
SUBTOTAL(109,A1:A9)     SUM of the cells that it does not skip
$G$2:Rolls[@Score]      one reference, once both its ends are plain cells
XLOOKUP(x,A:A,B:D)      another function, since this form gives a whole row of results
"""

import re

from dicebook.cells import Cell
from dicebook.evaluator.book import Book
from dicebook.evaluator.engine.subtotal import subtotal
from dicebook.evaluator.functions.lookup import XLOOKUP_LINE
from dicebook.evaluator.problems import FormulaError, across_sheets
from dicebook.evaluator.syntax.tree import (
    Edge,
    FunctionCall,
    LiteralValue,
    Node,
    Reference,
)
from dicebook.evaluator.values import ErrorValue

ALWAYS_REWRITTEN = {"ANCHORARRAY", "SUBTOTAL", "FORMULATEXT"}
"""The functions that never reach the compiler. A file spells B2# as ANCHORARRAY(B2)."""

# Excel shows these differently from how the file spells them: B2#, @A1, tables and data tables.
_SHOWN_OTHERWISE = re.compile(r"\[|ANCHORARRAY\(|SINGLE\(|^=TABLE\(")
_HIDDEN_PREFIX = re.compile(r"_xl(fn|ws|pm)\.")


def rewritten(call: FunctionCall, book: Book, cell: Cell) -> Node:
    """A call in a cell's formula, in a simpler form if it has one. Its arguments have no names."""
    match call:
        case FunctionCall("SUBTOTAL", arguments):
            return subtotal(arguments, book, cell)
        case FunctionCall("ANCHORARRAY", arguments):
            return _spill(arguments, book, cell)
        case FunctionCall(":", (first, last)):
            return _range_between(_simplified_end(first), _simplified_end(last), cell.sheet)
        case FunctionCall("FORMULATEXT", (Reference() as target,)) if target.is_cell:
            return _formula_text(target.at(*cell).first, book)
        case FunctionCall("FORMULATEXT"):
            raise FormulaError("unsupported", "FORMULATEXT is supported for one cell only")
        case FunctionCall("XLOOKUP", (_, _, Reference() as results, *_)):
            gives_whole_line = results.top != results.bottom and results.left != results.right
            if gives_whole_line:
                return FunctionCall(XLOOKUP_LINE, call.arguments)
    return call


def _formula_text(cell: Cell, book: Book) -> LiteralValue:
    """What FORMULATEXT gives for a cell."""
    text = book.formulas.get(cell)
    if text is None:
        return LiteralValue(ErrorValue.NA)
    if _SHOWN_OTHERWISE.search(text) or cell in book.spills:
        detail = "FORMULATEXT of a spill, or of a formula that names a table, is not supported"
        raise FormulaError("unsupported", detail)
    text = _HIDDEN_PREFIX.sub("", text)
    is_shown_in_braces = cell in book.arrays and cell not in book.dynamic
    return LiteralValue("{" + text + "}" if is_shown_in_braces else text)


def _spill(arguments: tuple[Node, ...], book: Book, own_cell: Cell) -> Reference | LiteralValue:
    """The cells that B2# stands for. `book.spills` has the whole range for each of them."""
    match arguments:
        case (Reference() as anchor,) if anchor.is_cell:
            cell = anchor.at(*own_cell).first
            area = book.spills.get(cell)
            if area and area.first == cell:
                return Reference.to(area)
            if cell in book.arrays:  # an array formula of just one cell
                return anchor
            if area or cell not in book.formulas:  # a later cell of a spill, or no formula
                return LiteralValue(ErrorValue.REF)
    raise FormulaError("array formula", "# must follow the first cell of an array formula")


def _range_between(first: Node, last: Node, own_sheet: str) -> Node:
    """A colon between two cells as one reference. Any other stays a call of the function ":"."""
    if isinstance(first, Reference) and isinstance(last, Reference):
        if (first.sheet or own_sheet) != (last.sheet or own_sheet):
            raise across_sheets()
        if first.is_cell and last.is_cell:
            return first._replace(bottom=last.bottom, right=last.right)
    return FunctionCall(":", (first, last))


def _simplified_end(node: Node) -> Node:
    """One end of a range, with INDEX(Rolls[Score],1) as a plain reference to that first cell."""
    match node:
        case FunctionCall("INDEX", (Reference() as cells, LiteralValue(1.0))):
            if cells.is_fixed and cells.left == cells.right:
                top = Edge(min(cells.top.number, cells.bottom.number), fixed=True)
                return cells._replace(top=top, bottom=top)
    return node
