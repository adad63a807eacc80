"""Tell from an expression's tree what it stands for: a value, an array, a cell or a range.

                        gives_reference  is_on_sheet  gives_range  gives_array
A1                      yes              yes
A1:A9, OFFSET(A1,0,0,9) yes              yes          yes          yes
IF(B1,A1,2)             yes
A1:A9*2, {1,2}                                                     yes

The compiler asks these questions to decide how to pass each argument. In the tree, a LetValue is
what a name of a LET stands for. A colon between calculated ends, as in A1:INDEX(A:A,5), is a call
of the function ":". OMITTED is an argument that was left empty.
"""

from collections.abc import Callable
from functools import lru_cache

from dicebook.evaluator.functions import FUNCTIONS
from dicebook.evaluator.functions.registry import RANGE_KINDS
from dicebook.evaluator.syntax.tree import (
    OMITTED,
    ArrayConstant,
    FunctionCall,
    LetValue,
    LiteralValue,
    Node,
    OperatorChain,
    Reference,
)

PICKERS = ("OFFSET", "INDEX", ":")
"""The calls that pick a range out of the sheet."""

# INDEX(A1:C9,0,2) and INDEX(A1:C9,,2) both give a whole column.
_WHOLE_LINE = (LiteralValue(0), OMITTED)
# OFFSET(A1,2,2,1,1) and OFFSET(A1,2,2,,) both give one cell.
_ONE_LINE = (LiteralValue(1), OMITTED)


def gives_reference(node: Node) -> bool:
    """Whether an expression may stand for a cell itself, and not just for its value."""
    match node:
        case LetValue():
            return _holds_for_let_value(gives_reference, node)
        case Reference() | FunctionCall("INDEX" | "OFFSET" | ":" | "XLOOKUP"):
            return True
        case FunctionCall("IF" | "CHOOSE", (_, *branches)):
            return any(map(gives_reference, branches))
    return False


def is_on_sheet(node: Node) -> bool:
    """Whether an expression is sure to stand for cells: it is a reference, or picks from one."""
    match node:
        case LetValue():
            return _holds_for_let_value(is_on_sheet, node)
        case FunctionCall("INDEX", (base, *_)):
            return is_on_sheet(base)
        case FunctionCall(name):
            return name in PICKERS
    return isinstance(node, Reference)


def gives_range(node: Node) -> bool:
    """Whether an expression may stand for several cells."""
    match node:
        case LetValue():
            return _holds_for_let_value(gives_range, node)
        case Reference():
            return not node.is_cell
        case FunctionCall(":"):
            return True
        case FunctionCall("INDEX", (_, *numbers)):
            return any(number in _WHOLE_LINE for number in numbers)
        case FunctionCall("OFFSET", (base, *numbers)):
            sizes = numbers[2:]  # the height and the width, after the rows and columns to move
            return gives_range(base) or any(size not in _ONE_LINE for size in sizes)
        case FunctionCall("IF" | "CHOOSE", (test, *branches)):
            # With an array for its test, it mixes the branches' values, which makes no range.
            return any(map(gives_range, branches)) and not gives_array(test)
    return False


def gives_array(node: Node) -> bool:
    """Whether an expression has several values in an array formula, as A1:A9*2 has nine."""
    match node:
        case LetValue():
            return _holds_for_let_value(gives_array, node)
        case ArrayConstant() | FunctionCall("RANDARRAY"):
            return True
        case OperatorChain():
            return any(map(gives_array, node.operands))
        case FunctionCall("ROW" | "COLUMN" | "RANDBETWEEN", arguments):
            return any(map(gives_array, arguments))
        case FunctionCall(name, arguments) if name in FUNCTIONS and not gives_range(node):
            if FUNCTIONS[name].gives_array:
                return True
            # A function gives an array if it is given one in place of a single value.
            for kind, argument in zip(parameter_kinds(node), arguments, strict=False):
                takes_one_value = kind not in RANGE_KINDS
                if takes_one_value and gives_array(argument):
                    return True
            return False
    return gives_range(node)


def parameter_kinds(call: FunctionCall) -> list[str]:
    """The kind of each parameter, such as "value" or "range". For OFFSET, only of the first."""
    if call.function == ":":
        return ["range", "range"]
    if call.function == "OFFSET":
        return ["range"]
    return FUNCTIONS[call.function].parameters(len(call.arguments)) or []


@lru_cache(maxsize=1_024)
def _holds_for_let_value(holds: Callable[[Node], bool], node: LetValue) -> bool:
    """Ask a question of a LET's value. Cached, as LET(a,1,b,a+a,c,b+b,...) doubles at each name."""
    return holds(node.value)
