"""Translate a game's expressions into formulas that mean the same in every spreadsheet app.

With `a` in A1, `b` in B1 and the pool `dice` in C1:E1:

    abs(a - b) < 3      ABS(A1-B1)<3
    count(dice, 6)      COUNTIF(C1:E1,6)
    a / 10 == 0.3       ROUND(A1/10-0.3,9)=0

The last is rounded because the rules use exact fractions, and a spreadsheet uses binary floats.

A pool has a cell for each die. A tally has a cell for each value that it can gain, which counts how
often that value has come up in the turn.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from dicebook.game.expression import (
    Call,
    Constant,
    Kind,
    Name,
    Node,
    TableName,
    Value,
    kind_of,
    show,
)
from dicebook.game.functions import can_fail
from dicebook.workbook.formulas.building_blocks import BLANK, if_else, literal, rounded
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.pools import PoolCells
from dicebook.workbook.formulas.simplify import simplify
from dicebook.workbook.formulas.tallies import TallyCells

COMPARISONS = {"==": "=", "!=": "<>", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_COMPARE, _ADD, _MULTIPLY, _POWER, _ATOM = range(5)  # precedence, from the loosest
_PRECEDENCE = {"+": _ADD, "-": _ADD, "*": _MULTIPLY, "/": _MULTIPLY}
_SPREADSHEET_FUNCTIONS = {
    "abs": "ABS",
    "not": "NOT",
    "sum": "SUM",
    "max": "MAX",
    "min": "MIN",
    "if": "IF",
    "%": "MOD",
}
"""The functions that take the same arguments in a spreadsheet."""
_POOL_KINDS = (Kind.POOL, Kind.WORD_POOL)


def input_name(name: str) -> str:
    """Give the defined name of an input's cell."""
    return f"Input_{name}"


def table_name(name: str) -> str:
    """Give the defined name of a lookup table."""
    return f"Table_{name}"


def equals(node: Node, value: Value) -> Node:
    """Make the expression `node == value`."""
    return Call("==", (node, Constant(value, kind_of(value))), Kind.TRUTH)


class _Term(NamedTuple):
    """Part of a formula, with the precedence of its outermost operator."""

    text: str
    precedence: int = _ATOM

    def as_operand(self, precedence: int) -> str:
        """Give the text, in brackets if it binds less tightly than its place requires."""
        return self.text if self.precedence >= precedence else f"({self.text})"


@dataclass(frozen=True)
class Translator:
    """Called with an expression's tree, it gives the formula. Its fields say where names are."""

    cell: Callable[[str], str]
    """Gives the formula for a name, which must need no brackets round it."""
    pool: Callable[[str], PoolCells | TallyCells]
    """Gives the cells of a pool, which has one for each die, or of a tally, which has counts."""
    inexact: InexactNames
    """The names that may carry a rounding error. `affects` says whether an expression may too."""
    known: Mapping[str, Node] = field(default_factory=dict)
    """Expressions to put in the place of some names, such as 1 for `roll` in a first roll."""
    worked_out: Mapping[Node, str] = field(default_factory=dict)
    """The cells that already hold some expressions, and can be read in their place."""

    def __call__(self, node: Node) -> str:
        return self._text(simplify(node, self.known))

    def with_cells(self, cells: Mapping[str, str]) -> "Translator":
        """Make a translator that finds some names in other cells."""
        return replace(self, cell=lambda name: cells.get(name) or self.cell(name))

    def _text(self, node: Node) -> str:
        return self._term(node).text

    def _term(self, node: Node) -> _Term:
        match node:
            case Constant(value, kind):
                return _constant(value, kind)
            case Name(name, kind):
                return _Term(str(self.pool(name)) if kind in _POOL_KINDS else self.cell(name))
            case TableName(table):
                return _Term(table_name(table.name))
        if node in self.worked_out:
            return _Term(self.worked_out[node])
        if formula := self._call_on_tally(node):
            return _Term(formula)
        return self._operator(node) or _Term(self._function(node))

    def _operator(self, call: Call) -> _Term | None:
        """Translate arithmetic or a comparison. For any other call, give None."""
        match call:
            case Call(sign, (left, right)) if sign in COMPARISONS:
                return self._compare(sign, left, right)
            case Call(sign, (left, right)) if sign in _PRECEDENCE:
                precedence = _PRECEDENCE[sign]
                first = self._term(left).as_operand(precedence)
                second = self._term(right).as_operand(precedence + 1)  # as in a-(b-c)
                return _Term(first + sign + second, precedence)
            case Call("**", arguments):
                operands = (self._term(argument).as_operand(_ATOM) for argument in arguments)
                return _Term("^".join(operands), _POWER)
            case Call("negative", (operand,)):
                # A spreadsheet's minus sign binds tighter than its ^.
                return _Term("-" + self._term(operand).as_operand(_ATOM), _ADD)
            case Call("ceil", (operand,)):  # as -floor(-x), which needs only INT
                return self._term(_call("negative", _call("floor", _call("negative", operand))))
            case Call("//", (left, right)):
                quotient = _call("/", left, right)
                if self.inexact.affects(left, right):
                    return _Term(f"INT({self._without_error(quotient)})")
                return _Term(f"INT({self._text(quotient)})")
            case Call("%", (left, right)) if self.inexact.affects(left, right):
                # As a - b * (a // b), since a rounding error can put MOD out by the whole of b.
                return self._term(_call("-", left, _call("*", right, _call("//", left, right))))
        return None

    def _compare(self, sign: str, left: Node, right: Node) -> _Term:
        operator = COMPARISONS[sign]
        if self.inexact.affects(left, right):
            return _Term(f"{self._without_error(_call('-', left, right))}{operator}0", _COMPARE)
        sides = (self._term(side).as_operand(_ADD) for side in (left, right))
        return _Term(operator.join(sides), _COMPARE)

    def _without_error(self, node: Node) -> str:
        """Translate a number, and round it if it may carry an error that could tip a test."""
        text = self._text(node)
        return rounded(text) if self.inexact.affects(node) else text

    def _function(self, call: Call) -> str:
        match call:
            case Call(function, arguments) if function in _SPREADSHEET_FUNCTIONS:
                return f"{_SPREADSHEET_FUNCTIONS[function]}({','.join(map(self._text, arguments))})"
            case Call("and" | "or", tests):
                return self._logic(call.function, tests)
            case Call("number", (test,)):
                return f"IF({self._text(test)},1,0)"
            case Call("lookup", (table, key, otherwise)):
                entry = f"VLOOKUP({self._without_error(key)},{self._text(table)},2,FALSE)"
                return f"IFERROR({entry},{self._text(otherwise)})"
            case Call("floor", (number,)):
                return f"INT({self._without_error(number)})"
            case Call("round", (number, digits)):
                return f"ROUND({self._without_error(number)},{self._text(digits)})"
            case Call(function, (Name() as pool, *others)) if pool.kind in _POOL_KINDS:
                return self._pool_function(function, pool, others)
        raise NotImplementedError(f"{call.function}() has no formula")

    def _logic(self, function: str, tests: Sequence[Node]) -> str:
        """Translate `and` or `or`.

        AND and OR work out every argument, so a later test that could fail goes behind an IF:
        `a != 0 and 6 / a > 1` must not divide when a is 0.
        """
        # With a risky c, `a and b and c and d` becomes IF(AND(a,b),AND(c,d),FALSE).
        safe = 1  # how many of the leading tests can be worked out together
        while safe < len(tests) and not can_fail(tests[safe]):
            safe += 1
        head = ",".join(map(self._text, tests[:safe]))
        if safe > 1:
            head = f"{function.upper()}({head})"
        if safe == len(tests):
            return head
        tail = self._logic(function, tests[safe:])
        return f"IF({head},{tail},FALSE)" if function == "and" else f"IF({head},TRUE,{tail})"

    def _pool_function(self, function: str, name: Name, arguments: list[Node]) -> str:
        """Translate a function of a pool that has a cell for each die."""
        pool = self.pool(name.name)
        assert isinstance(pool, PoolCells)
        match function, arguments:
            case "size", _ if name.kind is Kind.POOL:
                return f"COUNT({pool})"
            case "size", _:  # COUNT does not count words
                return f"SUMPRODUCT(--({pool}<>{BLANK}))" if pool.has_gaps else str(len(pool.cells))
            case "count", [face]:
                return f"COUNTIF({pool},{self._without_error(face)})"
            case "at_least", [Constant(int(number))]:
                return f'COUNTIF({pool},">={number}")'
            case "at_least", [low]:
                return f'COUNTIF({pool},">="&{self._without_error(low)})'
            case "highest" | "lowest", [Constant(int(n))]:
                return pool.nth(n, highest=function == "highest")
            case "highest_up_to", [top]:  # if n dice show `top` or less, it is the nth lowest
                return f'IFERROR(SMALL({pool},COUNTIF({pool},"<="&{self._without_error(top)})),0)'
            case "most_alike", _:
                return pool.most_alike(name.kind)
            case "distinct", _:
                return pool.distinct()
            case "commonest", _:
                return pool.commonest(self._text(_call("most_alike", name)))
        raise NotImplementedError(f"{function}() has no formula")

    def _call_on_tally(self, call: Call) -> str | None:
        """Translate a call that has a tally among its arguments. For any other, give None."""
        for index, argument in enumerate(call.arguments):
            if not isinstance(argument, Name) or argument.kind not in _POOL_KINDS:
                continue
            tally = self.pool(argument.name)
            if not isinstance(tally, TallyCells):
                continue
            others = call.arguments[:index] + call.arguments[index + 1 :]
            if others and call.function in ("sum", "max", "min"):
                return self._tally_among_numbers(call.function, argument, tally, others)
            return self._tally_function(call, tally)
        return None

    def _tally_among_numbers(
        self, function: str, name: Name, tally: TallyCells, others: Sequence[Node]
    ) -> str:
        """Translate `max(seen, 3)` as `max(max(seen), 3)`, or without `seen` while it is empty."""
        of_tally = self._text(_call(function, name))
        # The tally's formula goes in as the "cell" of a made-up name, spelt like that formula.
        stand_in = Name(of_tally, Kind.NUMBER)
        with_tally = self.with_cells({stand_in.name: of_tally})(_call(function, stand_in, *others))
        return if_else(tally.is_empty, self._text(_call(function, *others)), with_tally)

    def _tally_function(self, call: Call, tally: TallyCells) -> str:
        """Translate a function of one tally. Any function of an empty tally is 0."""
        is_always_empty = tally.is_empty == "TRUE"  # `is_empty` is a formula
        if is_always_empty:
            return "0"
        argument = call.arguments[-1]  # the 6 of count(seen, 6)

        def compare(sign: str, value: Value) -> str:
            """Give the formula that compares the argument with one of the tally's values."""
            return self._compare(sign, argument, Constant(value, kind_of(value))).text

        formula = None
        # If each roll adds `die` to `seen`, then count(seen, die) may have a shorter formula.
        if call.function == "count" and argument == tally.gains:
            formula = tally.count_of_gain(self._without_error(argument))
        if formula is None:
            formula = tally.formula(call.function, argument, compare)
        return if_else(tally.is_empty, "0", formula)


def _call(function: str, *arguments: Node) -> Call:
    return Call(function, arguments, Kind.NUMBER)


def _constant(value: Value, kind: Kind) -> _Term:
    """Write a number as a decimal where that is exact, as 3.5 is, and otherwise as in 1/3."""
    if kind is Kind.TRUTH:
        return _Term("TRUE" if value else "FALSE")
    if isinstance(value, str):
        return _Term(literal(value))
    decimal = show(value)
    is_exact_decimal = "e" not in decimal and Fraction(decimal) == value  # "e" as in 1e-09
    if is_exact_decimal:
        return _Term(decimal, _ADD if value < 0 else _ATOM)
    return _Term(str(value), _ADD if value < 0 else _MULTIPLY)
