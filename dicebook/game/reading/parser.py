"""Turn an expression into a typed tree, refusing all that is not in this grammar.

    e = number | 'word' | name | function(e, ...)
      | -e | e + e | e - e | e * e | e / e | e // e | e % e | e ** e
      | e < e <= e ... | e == e | e != e | e in (e, ...) | e not in (e, ...) | e in pool
      | not e | e and e | e or e | e if e else e

Python's parser does the syntax (syntax.py). This module walks its tree, and on the way it

- looks up each name (known_names.py) and each function (signatures.py);
- checks types, converting between a condition and a number where need be;
- refuses a misspelt word, as in `coin == 'haeds'` (spelling.py);
- expands shorthands: `a in (1, 2)` becomes `a == 1 or a == 2`;
- folds constants: with the setting sides = 6, `(sides + 1) / 2` becomes 7/2.

An `Entry` is one value of the game file, with its place for errors. `entry.holding(x)` is another
value at the same place, so that a literal gets the same checks as any number or word in the file.
"""

import ast
from functools import reduce
from itertools import pairwise

from dicebook.game import limits
from dicebook.game.evaluation import BareNumber, Expression, compile_node
from dicebook.game.expression import (
    Call,
    Constant,
    Kind,
    LookupTable,
    Name,
    Node,
    TableName,
    Value,
    kind_of,
)
from dicebook.game.functions import FUNCTIONS, OptionalConstant, Takes
from dicebook.game.reading.entry import Entry
from dicebook.game.reading.known_names import KnownNames
from dicebook.game.reading.signatures import MOST_ARGUMENTS, check_call
from dicebook.game.reading.spelling import SpellingCheck
from dicebook.game.reading.syntax import read_syntax

_ARITHMETIC = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.Div: "/",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Pow: "**",
}
_INEQUALITIES = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_FIX_FOR_KIND_NEEDED = {
    Kind.POOL: "name dice that have a count.",
    Kind.TABLE: "name one from [tables].",
}
_FIX_FOR_KIND_FOUND = {
    Kind.NUMBER: "put a word in single quotes.",
    Kind.TRUTH: "put a word in single quotes.",
    Kind.WORD: "give a number, or compare it with a word, as in coin == 'heads'.",
    Kind.POOL: "use a function such as sum(pool), highest(pool) or count(pool, 6).",
    Kind.WORD_POOL: "count a face, as in count(pool, 'heads').",
    Kind.TABLE: "look an entry up, as in lookup(table, key, 0).",
}


def constant(value: Value) -> Constant:
    return Constant(value, kind_of(value))


def parse(entry: Entry, known_names: KnownNames, kind: Kind | None = None) -> Expression:
    """Read an entry as an expression of one kind. With none given, it may be a number or a word."""
    text = _text_of(entry)
    parser = _ExpressionParser(entry, known_names)
    tree = parser.read(read_syntax(text, entry.place))
    if kind is None:
        kind = Kind.WORD if tree.kind is Kind.WORD else Kind.NUMBER
    is_number_as_condition = tree.kind is Kind.NUMBER and kind is Kind.TRUTH
    # In a figure, count = "a" was probably meant to be total = "a", or count = "a == 6".
    is_in_a_figure = entry.place.path[:1] == ("figures",)
    if is_number_as_condition and is_in_a_figure:
        parser.bare_numbers.append(BareNumber(text, tree))
    return Expression(parser.convert(tree, kind), text, entry.place, tuple(parser.bare_numbers))


def _text_of(entry: Entry) -> str:
    """An entry's expression. A plain number, true or false needs no quotes in the file."""
    if isinstance(entry.value, bool):
        return str(entry.value)
    if isinstance(entry.value, int | float):
        return str(entry.number())
    if isinstance(entry.value, str):
        return entry.prose()
    raise entry.expected("an expression in quotes")


def _described(node: Node) -> str:
    """How a message refers to a part of an expression."""
    match node:
        case Constant(value):
            return f"'{value}'"
        case Name(name) | TableName(LookupTable(name)):
            return f"'{name}'"
    return "this"


class _ExpressionParser:
    """Reads one entry's expression. `syntax` is always Python's tree, and `node` is dicebook's."""

    def __init__(self, entry: Entry, known_names: KnownNames) -> None:
        self.entry = entry
        self.known_names = known_names
        self.spelling = SpellingCheck(entry, known_names.words)
        self.bare_numbers: list[BareNumber] = []
        """Each number used as a condition, as `a` in `a and b > 0`: allowed, but maybe a slip."""

    def read(self, syntax: ast.expr) -> Node:
        match syntax:
            case ast.Constant(bool(truth)):
                return Constant(truth, Kind.TRUTH)
            case ast.Constant(int(number) | float(number)):
                return constant(self.entry.holding(number).number())
            case ast.Constant(str(word)):
                return constant(self.entry.holding(word).label())
            case ast.Name(name):
                return self.read_name(name)
            case ast.UnaryOp(ast.USub(), operand):
                return self.call("negative", self.read_number(operand))
            case ast.UnaryOp(ast.UAdd(), operand):
                return self.read_number(operand)
            case ast.UnaryOp(ast.Not(), operand):
                return self.read_logic("not", [operand])
            case ast.BinOp(left, sign, right) if type(sign) in _ARITHMETIC:
                operator = _ARITHMETIC[type(sign)]
                return self.call(operator, self.read_number(left), self.read_number(right))
            case ast.BinOp(op=ast.BitXor()):
                raise self.entry.error("^ is not a power here", "write ** instead.")
            case ast.BoolOp(sign, operands):
                return self.read_logic("and" if isinstance(sign, ast.And) else "or", operands)
            case ast.Compare(left, signs, rights):  # a < b <= c means a < b and b <= c
                links = zip(signs, pairwise([left, *rights]), strict=True)
                return self.join("and", [self.read_comparison(sign, *pair) for sign, pair in links])
            case ast.IfExp(test, then, otherwise):
                return self.read_if(test, then, otherwise)
            case ast.Call(ast.Name(name), arguments, []):
                return self.read_call(name.lower(), arguments)
        cause = f"'{ast.unparse(syntax):.60}' is not allowed in a game file"
        raise self.entry.error(cause, "use numbers, names, arithmetic, comparisons and functions.")

    # Names

    def read_name(self, name: str) -> Node:
        if meaning := self.known_names.meaning(name):
            return meaning
        if name.lower() in ("true", "false"):
            return Constant(name.lower() == "true", Kind.TRUTH)
        raise self.known_names.error_for_unknown(name, self.entry)

    def read_derived_name(self, function: str, syntax: ast.expr) -> Node:
        """Read previous(x), in_play(x) or the like. The whole text is looked up as one name."""
        name = ast.unparse(syntax)
        if meaning := self.known_names.meaning(f"{function}({name})"):
            return meaning
        if function in ("previous", "new"):
            fix = "give it a variable, in turn.values or turn.variables."
        else:
            fix = "give it the name of a pool."
        raise self.entry.error(f"{function}({name:.60}) has no meaning here", fix)

    # Types

    def convert(self, node: Node, kind: Kind) -> Node:
        """Give a node the kind that is needed, or refuse it.

        A condition becomes the number 1 or 0. A number becomes the condition that it is not 0.
        """
        if node.kind is kind:
            return node
        if node.kind is Kind.TRUTH and kind is Kind.NUMBER:
            return self.call("number", node)
        if node.kind is Kind.NUMBER and kind is Kind.TRUTH:
            return self.call("!=", node, constant(0), kind=Kind.TRUTH)
        cause = f"{_described(node)} is {node.kind.value} where {kind.value} is needed"
        fix = _FIX_FOR_KIND_NEEDED.get(kind, _FIX_FOR_KIND_FOUND[node.kind])
        raise self.entry.error(cause, fix)

    def read_number(self, syntax: ast.expr) -> Node:
        return self.convert(self.read(syntax), Kind.NUMBER)

    def read_condition(self, syntax: ast.expr) -> Node:
        return self.convert(self.read(syntax), Kind.TRUTH)

    def read_pool(self, syntax: ast.expr, *, allow_words: bool = False) -> Node:
        pool = self.read(syntax)
        if allow_words and pool.kind is Kind.WORD_POOL:
            return pool
        return self.convert(pool, Kind.POOL)

    def read_constant(self, syntax: ast.expr, low: int, high: int) -> int:
        """Read a whole number that must be known before play."""
        number = self.read_number(syntax)
        if not isinstance(number, Constant):
            cause = f"'{ast.unparse(syntax):.60}' is not fixed when the workbook is built"
            raise self.entry.error(cause, "give a plain number or a setting here.")
        return self.entry.holding(number.value).whole(low, high)

    # Building calls

    def call(self, function: str, *arguments: Node, kind: Kind = Kind.NUMBER) -> Node:
        """Make a call, or its result if all its arguments are constants."""
        call = Call(function, arguments, kind)
        if not all(isinstance(argument, Constant) for argument in arguments):
            return call
        try:
            return Constant(compile_node(call)({}), kind)
        except OverflowError as error:
            cause = "a number here has more than 15 digits"
            raise self.entry.error(cause, "keep the numbers smaller.") from error
        except ArithmeticError:
            return call  # such as 1 / 0, which is a mistake only if play reaches it

    def join(self, function: str, conditions: list[Node]) -> Node:
        """Join conditions with "and" or "or"."""
        if len(conditions) == 1:
            return conditions[0]
        return self.call(function, *conditions, kind=Kind.TRUTH)

    def add_up(self, terms: list[Node]) -> Node:
        if len(terms) > MOST_ARGUMENTS:  # a chain of + would nest too deeply
            return self.call("sum", *terms)
        return reduce(lambda left, right: self.call("+", left, right), terms)

    # Conditions

    def read_logic(self, function: str, operands: list[ast.expr]) -> Node:
        """Read "and", "or" or "not"."""
        for operand in operands[1:]:  # catch "die == 5 or 6", which would always hold
            if isinstance(operand, ast.Constant) and not isinstance(operand.value, bool):
                cause = f"'{function} {operand.value!r:.40}' is not a comparison"
                raise self.entry.error(cause, 'write it like "die in (5, 6)".')
        nodes = [self.read(operand) for operand in operands]
        conditions = [self.convert(node, Kind.TRUTH) for node in nodes]
        if function == "not":
            return self.call("not", *conditions, kind=Kind.TRUTH)
        for operand, node in zip(operands, nodes, strict=True):
            if node.kind is Kind.NUMBER:
                self.bare_numbers.append(BareNumber(ast.unparse(operand), node))
        return self.join(function, conditions)

    def read_if(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> Node:
        condition = self.read_condition(test)
        if_true, if_false = self.read(then), self.read(otherwise)
        keeps_kind = if_true.kind is if_false.kind and if_true.kind in (Kind.TRUTH, Kind.WORD)
        kind = if_true.kind if keeps_kind else Kind.NUMBER
        if_true, if_false = self.convert(if_true, kind), self.convert(if_false, kind)
        if isinstance(condition, Constant):
            return if_true if condition.value else if_false
        return Call("if", (condition, if_true, if_false), kind)

    def read_comparison(self, sign: ast.cmpop, left: ast.expr, right: ast.expr) -> Node:
        match sign:
            case ast.Eq():
                return self.read_equality("==", left, right)
            case ast.NotEq():
                return self.read_equality("!=", left, right)
            case ast.In():
                return self.read_membership(left, right)
            case ast.NotIn():
                return self.call("not", self.read_membership(left, right), kind=Kind.TRUTH)
        sides = self.read_number(left), self.read_number(right)
        return self.call(_INEQUALITIES[type(sign)], *sides, kind=Kind.TRUTH)

    def read_equality(self, sign: str, left: ast.expr, right: ast.expr) -> Node:
        first, second = self.read(left), self.read(right)
        kind = Kind.WORD if first.kind is second.kind is Kind.WORD else Kind.NUMBER
        self.spelling.check(first, second)
        self.spelling.check(second, first)
        sides = self.convert(first, kind), self.convert(second, kind)
        return self.call(sign, *sides, kind=Kind.TRUTH)

    def read_membership(self, member: ast.expr, group: ast.expr) -> Node:
        """Read `a in (1, 2)` or `6 in pool`."""
        if isinstance(group, ast.Tuple | ast.List | ast.Set):
            items = group.elts
            if not 1 <= len(items) <= MOST_ARGUMENTS:
                cause = f"the list after 'in' has {len(items)} items"
                raise self.entry.error(cause, f"give 1 to {MOST_ARGUMENTS}.")
            return self.join("or", [self.read_equality("==", member, item) for item in items])
        return self.call(">", self.read_count(group, member), constant(0), kind=Kind.TRUTH)

    # Functions

    def read_call(self, name: str, arguments: list[ast.expr]) -> Node:
        check_call(name, len(arguments), self.entry)
        first, *rest = arguments
        match name:
            case "if":
                return self.read_if(*arguments)
            case "and" | "or" | "not":
                return self.read_logic(name, arguments)
            case "lookup":
                return self.read_lookup(*arguments)
            case "mod":
                return self.call("%", *map(self.read_number, arguments))
            case "count":  # count(pool, 1, 5) is count(pool, 1) + count(pool, 5)
                return self.add_up([self.read_count(first, face) for face in rest])
            case "sum_highest" | "sum_lowest":  # highest(pool, 1) + highest(pool, 2) + ...
                ranks = range(1, self.read_constant(rest[0], 1, limits.DICE) + 1)
                pool = self.read_pool(first)
                function = name.removeprefix("sum_")
                return self.add_up([self.call(function, pool, constant(rank)) for rank in ranks])
            case "previous" | "new" | "in_play" | "set_aside":
                return self.read_derived_name(name, first)
        return self.call(name, *self.read_arguments(arguments, FUNCTIONS[name].takes))

    def read_arguments(
        self, arguments: list[ast.expr], parameters: tuple[Takes | OptionalConstant, ...]
    ) -> list[Node]:
        """Read the arguments of an ordinary function, and add the defaults of any left out."""
        if Takes.NUMBERS_AND_POOLS in parameters:
            return [self.read_number_or_pool(argument) for argument in arguments]
        nodes: list[Node] = []
        for argument, takes in zip(arguments, parameters, strict=False):
            if isinstance(takes, OptionalConstant):
                nodes.append(constant(self.read_constant(argument, takes.low, takes.high)))
            elif takes is Takes.NUMBER:
                nodes.append(self.read_number(argument))
            else:
                nodes.append(self.read_pool(argument, allow_words=takes is Takes.POOL_OF_ANY_FACES))
        left_out = parameters[len(arguments) :]
        return nodes + [
            constant(takes.default) for takes in left_out if isinstance(takes, OptionalConstant)
        ]

    def read_number_or_pool(self, syntax: ast.expr) -> Node:
        node = self.read(syntax)
        return node if node.kind is Kind.POOL else self.convert(node, Kind.NUMBER)

    def read_count(self, pool_syntax: ast.expr, face_syntax: ast.expr) -> Node:
        """Read how many dice of a pool show one face."""
        pool = self.read_pool(pool_syntax, allow_words=True)
        face = self.read(face_syntax)
        self.spelling.check(pool, face)
        kind = Kind.WORD if pool.kind is Kind.WORD_POOL else Kind.NUMBER
        return self.call("count", pool, self.convert(face, kind))

    def read_lookup(self, table_syntax: ast.expr, key_syntax: ast.expr, default: ast.expr) -> Node:
        table_name = self.convert(self.read(table_syntax), Kind.TABLE)
        assert isinstance(table_name, TableName)
        table = table_name.table
        key_kind, value_kind = kind_of(table.keys[0]), kind_of(table.values[0])
        key = self.read(key_syntax)
        if (key.kind is Kind.WORD) != (key_kind is Kind.WORD):
            cause = f"each key of '{table.name}' is {key_kind.value}"
            raise self.entry.error(f"{cause}, but it is given {key.kind.value}", "use one kind.")
        self.spelling.check_keys(table, key)
        key = self.convert(key, key_kind)
        otherwise = self.convert(self.read(default), value_kind)
        return Call("lookup", (table_name, key, otherwise), value_kind)
