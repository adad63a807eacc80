"""Parse a formula as .xlsx files spell it, by recursive descent.

    formula   = ["="] compare
    compare   = join {("=" | "<>" | "<" | "<=" | ">" | ">=") join}
    join      = sum {"&" sum}
    sum       = product {("+" | "-") product}
    product   = power {("*" | "/") power}
    power     = operand {"^" operand}
    operand   = {"+" | "-"} primary {":" primary} {"%"}
    primary   = literal | [sheet "!"] (range | name | table) | call | array | "(" compare ")"
    call      = function "(" [[compare] {"," [compare]}] ")"
    array     = "{" row {";" row} "}"
    row       = ["-"] literal {"," ["-"] literal}
    literal   = number | text | "TRUE" | "FALSE" | error

As in Excel, a sign binds tighter than `^`, and `^` groups to the left: -2^2 is 4, 2^3^2 is 64.

Excel gives 0 for =0.3-0.1-0.2, although floats leave a tiny error. So a + or - is marked for the
evaluator if it is the formula's last step, or if its result is compared with 0. The mark is the
text LAST_STEP or AGAINST_ZERO, added to the operator's symbol.

Operators make an `OperatorChain`, worked out from the left: A1-B1+2 has the `first` operand A1, and
the `links` ("-", B1) and ("+", 2).
"""

import math
import re
from typing import TypeGuard

from dicebook.evaluator.problems import FormulaError, across_sheets, unsupported_function
from dicebook.evaluator.syntax.references import read_range, read_table_reference
from dicebook.evaluator.syntax.tokens import Token, tokenize
from dicebook.evaluator.syntax.tree import (
    AGAINST_ZERO,
    LAST_STEP,
    OMITTED,
    ArrayConstant,
    DefinedName,
    FunctionCall,
    LiteralValue,
    Node,
    OperatorChain,
)
from dicebook.evaluator.values import ErrorValue, Value

# Room for Excel's 64 levels of functions with an operator at each, within Python's stack.
DEEPEST = 140

_COMPARISON = 1
_PRECEDENCE = {
    **dict.fromkeys(["=", "<>", "<", "<=", ">", ">="], _COMPARISON),
    "&": 2,
    "+": 3,
    "-": 3,
    "*": 4,
    "/": 4,
    "^": 5,
}
_LOGICAL = {"TRUE": True, "FALSE": False}
_ERRORS = {error.value: error for error in ErrorValue if error is not ErrorValue.UNKNOWN}
_NEW_FUNCTION_PREFIX = re.compile(r"^(?:_XLFN\.|_XLWS\.|_XLUDF\.)+")
_ZERO = LiteralValue(0.0)
_END = Token("end", "")


def parse(formula: str, row: int = 0, column: int = 0) -> Node:
    """The tree of the formula in a cell. Raises FormulaError for anything it cannot read."""
    return _FormulaParser(formula, row, column).formula()


class _FormulaParser:
    """Has a method for each rule of the grammar, which takes its tokens and gives its tree.

    The five rules from `compare` to `power` share `expression`, by precedence climbing.
    """

    def __init__(self, formula: str, row: int, column: int) -> None:
        tokens = [token for token in tokenize(formula) if token.kind != "space"]
        self.unread = [_END, *reversed(tokens)]
        """The tokens still to be read, with the next one last."""
        self.row = row
        self.column = column
        self.depth = 0
        self.last_bracketed: Node | None = None
        """What the last brackets held. If that is the whole tree, the formula is like =(A1-B1)."""

    def formula(self) -> Node:
        self.accept("=")
        tree = self.expression()
        if self.next is not _END:
            raise self.unexpected()
        if tree is self.last_bracketed:  # in brackets, Excel keeps the rounding error of a sum
            return tree
        return _mark_if_sum(tree, LAST_STEP)

    def expression(self, weakest: int = _COMPARISON) -> Node:
        """Operands joined by operators of at least a given precedence.

        Each right operand takes in all the operators that bind tighter than the one before it. So
        the links can be worked out from the left: A1-B1*2=0 is A1, then ("-", B1*2), then ("=", 0).
        Only at that last link is A1-B1*2 seen to be compared with 0. It is then folded into a
        marked chain of its own, which becomes `first`.
        """
        self.depth += 1
        if self.depth > DEEPEST:
            raise FormulaError("syntax", "the formula is nested too deeply")
        first = self.operand()
        links: list[tuple[str, Node]] = []
        while _PRECEDENCE.get(self.next.text, 0) >= weakest:
            symbol = self.take()
            right = self.expression(_PRECEDENCE[symbol] + 1)
            is_comparison = _PRECEDENCE[symbol] == _COMPARISON
            if is_comparison and right == _ZERO:  # as in A1-B1=0
                left = _chain(first, links)
                if _is_sum(left):
                    first, links = _mark_if_sum(left, AGAINST_ZERO), []
            elif is_comparison and first == _ZERO and not links:  # as in 0=A1-B1
                right = _mark_if_sum(right, AGAINST_ZERO)
            links.append((symbol, right))
        self.depth -= 1
        return _chain(first, links)

    def operand(self) -> Node:
        """A primary with its signs and percent signs: -A1% becomes A1*-1/100."""
        signs = []
        while self.next.text in ("+", "-"):
            signs.append(self.take())
        node = self.primary()
        # A1:B9 is one token, so a colon here is like that of A1:INDEX(B:B,3).
        colons = 0
        while colons < DEEPEST and self.accept(":"):  # each makes the tree one deeper
            colons += 1
            if isinstance(node, DefinedName) and self.next.kind == "sheet":  # Jan:Dec!A1
                raise across_sheets()
            node = FunctionCall(":", (node, self.primary()))
        links: list[tuple[str, Node]] = []
        if "-" in signs:
            # Even when the signs cancel they make a number of the operand, as in --TRUE.
            links.append(("*", LiteralValue((-1.0) ** signs.count("-"))))
        while self.accept("%"):
            links.append(("/", LiteralValue(100.0)))
        return _chain(node, links)

    def primary(self) -> Node:
        kind, text = self.next
        if kind == "function":
            return self.call()
        is_name = kind == "name" and text.upper() not in _LOGICAL
        if is_name or kind in ("sheet", "range", "table"):
            return self.reference()
        if self.accept("{"):
            return self.array()
        if self.accept("("):
            self.last_bracketed = self.expression()
            self.expect(")")
            return self.last_bracketed
        value = self.literal()
        if value is ErrorValue.REF and self.next.kind in ("range", "error"):
            self.take()  # #REF!A1 was on a sheet that has been deleted
        return LiteralValue(value)

    def reference(self) -> Node:
        sheet = self.sheet() if self.next.kind == "sheet" else None
        if self.next.kind == "range":
            return read_range(self.take(), sheet, self.row, self.column)
        if self.next.kind == "name":
            return DefinedName(sheet, self.take())
        if self.next.kind == "table":
            text = self.take()
            if self.next.kind == "sheet":  # as in [Other.xlsx]Sheet1!A1
                raise _outside_link()
            return read_table_reference(text)
        if self.next.kind == "error":
            return LiteralValue(self.literal())
        raise self.unexpected()

    def sheet(self) -> str | None:
        name = self.take().removesuffix("!")
        if name.startswith("'"):
            name = name[1:-1].replace("''", "'")
        name = name.removeprefix("[0]")  # this workbook
        if "[" in name:
            raise _outside_link()
        if ":" in name:
            raise across_sheets()
        return name or None

    def call(self) -> FunctionCall:
        function = _NEW_FUNCTION_PREFIX.sub("", self.take().removesuffix("(").upper())
        arguments: list[Node] = []
        if self.accept(")"):
            return FunctionCall(function, ())
        while not arguments or self.accept(","):
            is_left_empty = self.next.text in (",", ")")
            arguments.append(OMITTED if is_left_empty else self.expression())
        self.expect(")")
        if self.next.text == "(":  # only a LAMBDA can be called like this
            raise unsupported_function("LAMBDA")
        return FunctionCall(function, tuple(arguments))

    def array(self) -> ArrayConstant:
        rows = [self.array_row()]
        while self.accept(";"):
            rows.append(self.array_row())
        self.expect("}")
        if len({len(row) for row in rows}) > 1:
            raise FormulaError("syntax", "the rows of an array constant differ in length")
        return ArrayConstant(tuple(rows))

    def array_row(self) -> tuple[Value, ...]:
        values: list[Value] = []
        while not values or self.accept(","):
            values.append(-self.number() if self.accept("-") else self.literal())
        return tuple(values)

    def literal(self) -> Value:
        kind, text = self.next
        if kind == "text":
            return self.take()[1:-1].replace('""', '"')
        if text.upper() in _LOGICAL:
            return _LOGICAL[self.take().upper()]
        if text.upper() in _ERRORS:
            return _ERRORS[self.take().upper()]
        return self.number()

    def number(self) -> float:
        if self.next.kind != "number":
            raise self.unexpected()
        if not math.isfinite(float(self.next.text)):
            raise FormulaError("syntax", f"the number {self.next.text[:20]} is too large")
        return float(self.take())

    @property
    def next(self) -> Token:
        return self.unread[-1]

    def take(self) -> str:
        return self.unread.pop().text

    def accept(self, symbol: str) -> bool:
        """Take the next token if it is this symbol, and say whether it was."""
        if self.next.text != symbol:
            return False
        self.take()
        return True

    def expect(self, symbol: str) -> None:
        if not self.accept(symbol):
            raise self.unexpected()

    def unexpected(self) -> FormulaError:
        if self.next is _END:
            return FormulaError("syntax", "the formula ends too soon")
        return FormulaError("syntax", f"the formula has an unexpected {self.next.text[:20]!r}")


def _chain(first: Node, links: list[tuple[str, Node]]) -> Node:
    return OperatorChain(first, tuple(links)) if links else first


def _is_sum(node: Node) -> TypeGuard[OperatorChain]:
    """Whether the last thing that an expression does is to add or subtract."""
    if not isinstance(node, OperatorChain):
        return False
    symbol, _ = node.links[-1]
    return symbol in ("+", "-")


def _mark_if_sum(node: Node, mark: str) -> Node:
    """Mark a sum's last + or -, so that a rounding error gives 0. Any other node is unchanged."""
    if not _is_sum(node):
        return node
    *earlier, (symbol, operand) = node.links
    return OperatorChain(node.first, (*earlier, (symbol + mark, operand)))


def _outside_link() -> FormulaError:
    return FormulaError("outside link", "the formula reads another workbook")
