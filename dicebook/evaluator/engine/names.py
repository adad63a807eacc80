"""Replace the names in a formula's tree with what they stand for, ready for the compiler.

    Sides                   a defined name becomes the tree of its definition
    Rolls[Die]              a part of a table becomes a plain reference
    LET(x,RAND(),x-x)       each use of x becomes one shared `LetValue`, calculated once

On the way, an unknown function is refused, and each call is offered to `rewritten_calls`.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from dicebook.cells import Cell
from dicebook.evaluator.book import Book
from dicebook.evaluator.engine.rewritten_calls import ALWAYS_REWRITTEN, rewritten
from dicebook.evaluator.engine.tables import table_cells
from dicebook.evaluator.functions import FUNCTIONS
from dicebook.evaluator.functions.chance import DRAWS
from dicebook.evaluator.functions.dates import DATE_FUNCTIONS
from dicebook.evaluator.functions.position import POSITION_FUNCTIONS
from dicebook.evaluator.problems import FormulaError, unsupported_function
from dicebook.evaluator.syntax.parser import DEEPEST, parse
from dicebook.evaluator.syntax.tree import (
    DefinedName,
    FunctionCall,
    LetValue,
    LiteralValue,
    Node,
    OperatorChain,
    Reference,
    TableReference,
)

MOST_NODES = 20_000  # names that use names could otherwise double a formula again and again

# These are known, though not in FUNCTIONS. A file spells @A1 as SINGLE(A1). The function ":" is a
# colon whose ends are not plain addresses.
_KNOWN_TO_COMPILER = {"RANDARRAY", "OFFSET", ":", "SINGLE", *DRAWS, *POSITION_FUNCTIONS}


class _Binding(NamedTuple):
    """What a name in a LET stands for."""

    value: Node
    levels: int
    """The depth of the value's own tree, which is added wherever the name is used."""


_Scope = Mapping[str, _Binding]
"""The names of the LETs around a node, in lower case."""


def resolve(tree: Node, book: Book, cell: Cell) -> Node:
    """A cell's tree without names, whose references spell their sheets as the book does."""
    return _Resolver(book, cell).resolve(tree, 0, {})


class _Resolver:
    """Rewrites one cell's tree. It counts nodes and depth, since names can make a tree huge."""

    def __init__(self, book: Book, cell: Cell) -> None:
        self.book = book
        self.cell = cell
        self.open_names: list[str] = []
        """The defined names whose definitions are being resolved, the innermost last."""
        self.node_count = 0
        self.deepest = 0
        """The greatest depth reached so far, from which `binding` measures a value."""

    def resolve(self, node: Node, depth: int, scope: _Scope) -> Node:
        self.count_node(depth)
        match node:
            case Reference():
                return self.reference(node)
            case FunctionCall("LET", arguments):
                return self.let(arguments, depth + 1, scope)
            case FunctionCall(function, arguments):
                self.check_known(node)
                resolved = [self.resolve(argument, depth + 1, scope) for argument in arguments]
                return rewritten(FunctionCall(function, tuple(resolved)), self.book, self.cell)
            case OperatorChain(first, links):
                rest = [(symbol, self.resolve(right, depth + 1, scope)) for symbol, right in links]
                return OperatorChain(self.resolve(first, depth + 1, scope), tuple(rest))
            case DefinedName(None, name) if name.lower() in scope:
                binding = scope[name.lower()]
                self.count_node(depth + binding.levels)
                return binding.value
            case DefinedName():
                return self.defined_name(node, depth + 1)
            case TableReference():
                is_relative = node.is_this_row or not node.table
                if self.open_names and is_relative:
                    raise self.relative_name()
                return table_cells(node, self.book, self.cell)
        return node

    def count_node(self, depth: int) -> None:
        """Refuse a tree that has grown too large or too deep."""
        self.node_count += 1
        self.deepest = max(self.deepest, depth)
        if depth > DEEPEST or self.node_count > MOST_NODES:
            raise FormulaError("syntax", "the formula is nested too deeply")

    def check_known(self, call: FunctionCall) -> None:
        """Refuse an unknown function, and do so before it is blamed on a name in its arguments."""
        name = call.function
        if name in DATE_FUNCTIONS and self.book.counts_from_1904:
            raise FormulaError("unsupported", f"{name} is not supported where dates begin in 1904")
        if name in FUNCTIONS or name in _KNOWN_TO_COMPILER or name in ALWAYS_REWRITTEN:
            return
        if name == "TABLE":
            raise FormulaError("array formula", "this data table has lost its input cell")
        if name == "__XLUDF.DUMMYFUNCTION":
            raise unsupported_function(f"{_google_function(call)} of Google Sheets")
        # What is called may be a name from a LET, which a file prefixes, or a defined name.
        is_lambda = name.startswith("_XLPM.") or self.book.definition(name, self.cell.sheet)
        raise unsupported_function("LAMBDA" if is_lambda else name)

    def reference(self, node: Reference) -> Reference:
        """A reference with its sheet checked. In a defined name, it must be fixed with `$`."""
        if self.open_names and not node.is_fixed:
            raise self.relative_name()
        if node.sheet is None:
            return node
        if sheet := self.book.find_sheet(node.sheet):
            return node._replace(sheet=sheet)
        raise FormulaError("unknown name", f"there is no sheet '{node.sheet}'")

    def defined_name(self, node: DefinedName, depth: int) -> Node:
        definition = self.book.definition(node.name, node.sheet or self.cell.sheet)
        if definition is None and self.book.find_table(node.name):
            return table_cells(TableReference(node.name, (), ()), self.book, self.cell)
        if definition is None:
            raise FormulaError("unknown name", f"the name {node.name} is not defined")
        if node.name.lower() in map(str.lower, self.open_names):
            raise FormulaError("circular reference", f"the name {node.name} is defined by itself")
        self.open_names.append(node.name)
        meaning = self.resolve(parse(definition), depth, {})
        self.open_names.pop()
        return meaning

    def relative_name(self) -> FormulaError:
        detail = f"the name {self.open_names[-1]} is a relative reference"
        return FormulaError("unsupported", detail)

    def let(self, arguments: tuple[Node, ...], depth: int, scope: _Scope) -> Node:
        """LET(name, value, ..., result) as its result, with each name replaced."""
        names = [name.name for name in arguments[:-1:2] if isinstance(name, DefinedName)]
        if not names or len(arguments) != 2 * len(names) + 1:
            raise FormulaError("syntax", "LET needs pairs of a name and a value, then a result")
        for name, value in zip(names, arguments[1::2], strict=True):
            scope = {**scope, name.lower(): self.binding(value, depth, scope)}
        return LetValue(self.resolve(arguments[-1], depth + 1, scope))

    def binding(self, value: Node, depth: int, scope: _Scope) -> _Binding:
        """Resolve one value of a LET, and measure how deep its tree is.

        In LET(x,ABS(A1),y,ABS(x),ABS(y)) nothing is written deeply, but the result stands for
        ABS(ABS(ABS(A1))). A value is resolved only once, so each use must add its depth instead.
        """
        deepest_outside = self.deepest
        self.deepest = depth
        meaning = self.resolve(value, depth + 1, scope)
        levels = self.deepest - depth
        self.deepest = deepest_outside
        if isinstance(meaning, Reference | LiteralValue):  # there is nothing to calculate
            return _Binding(meaning, levels)
        return _Binding(LetValue(meaning), levels)


def _google_function(call: FunctionCall) -> str:
    """The function that Excel lacks, in a formula that Google Sheets exported as quoted text."""
    match call.arguments:
        case (LiteralValue(str(formula)), *_):
            for name in re.findall(r"([\w.]+)\(", formula.upper()):
                if name not in FUNCTIONS:
                    return str(name)
    return "used here"
