"""Find the expressions in which a spreadsheet's floats may err, so that only those get a ROUND.

The rules use exact fractions, and a spreadsheet uses binary floats, in which 0.1 + 0.2 is not 0.3.

An error starts at a constant such as 0.1, a division such as `a / 3`, or an input that may be a
fraction. It spreads to whatever reads that: `a / 3 + 1` is inexact, and `floor(a / 3)` is not.
Expressions are trees, in which `a / 3` is roughly `Call("/", (Name("a"), Constant(3)))`.
"""

from dataclasses import dataclass

from dicebook.game.evaluation import Expression
from dicebook.game.expression import Call, Constant, Kind, Name, Node, TableName, previous
from dicebook.game.model import Game
from dicebook.game.turn_model import Rules

_SUMS_OF_SCORES = ("score", "other", "banked", "opponent")
"""The built-in names that hold a score or a total, and so have any error that a score has."""
_WHOLE_NUMBER_FUNCTIONS = ("floor", "ceil", "//", "count", "at_least", "highest_up_to")


@dataclass(frozen=True)
class InexactNames:
    """The names whose cells may carry binary rounding error, as thirds and tenths do."""

    names: frozenset[str]

    @classmethod
    def of(cls, game: Game, rules: Rules) -> "InexactNames":
        """Start from the inputs that may be fractions, and add every name that an error reaches."""
        definitions = _definitions(rules)
        inexact = cls(frozenset(input_.name for input_ in game.inputs if not input_.whole))
        while True:
            reached = {name for name, source in definitions if inexact.affects(source.tree)}
            new = reached - inexact.names
            if not new:
                return inexact
            inexact = cls(inexact.names | new | {previous(name) for name in new})

    def affects(self, *nodes: Node) -> bool:
        """Whether any of these expressions may come out with a rounding error."""
        return any(map(self._affects, nodes))

    def _affects(self, node: Node) -> bool:
        if node.kind is not Kind.NUMBER:
            return False
        match node:
            case Constant(value):
                return not isinstance(value, str) and not _is_power_of_two(value.denominator)
            case Name(name):
                return name in self.names
            case Call("lookup", (TableName(table), _, otherwise)):
                entries = (Constant(entry, node.kind) for entry in table.values)
                return self.affects(otherwise, *entries)
            case Call("/", (left, Constant(int(divisor)))) if _is_power_of_two(divisor):
                return self._affects(left)
            case Call("**", (base, Constant(int(exponent)))) if exponent >= 0:
                return self._affects(base)
            case Call("round", (_, Constant(int(digits)))):
                return digits > 0  # a float holds 3 exactly, but not 3.1
            case Call("/" | "**"):
                return True
            case Call(function, arguments):
                return function not in _WHOLE_NUMBER_FUNCTIONS and self.affects(*arguments)
        return False


def _definitions(rules: Rules) -> list[tuple[str, Expression]]:
    """Pair each name with every expression that its value can come from."""
    definitions = []
    for quantity in rules.quantities:
        definitions.append((quantity.name, quantity.expression))
        if quantity.start:  # a variable's value before the first roll
            definitions.append((quantity.name, quantity.start))
    for move in rules.moves:
        definitions += move.sets  # the variables that the move sets, each with its new value
    scores = [end.score for end in rules.ends]
    if rules.score:
        scores.append(rules.score)
    return definitions + [(name, score) for name in _SUMS_OF_SCORES for score in scores]


def _is_power_of_two(number: int) -> bool:
    """Whether a number is 1, 2, 4, 8 and so on. A float divides by those exactly."""
    return number.bit_count() == 1
