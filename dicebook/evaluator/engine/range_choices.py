"""Move an IF or a CHOOSE that chooses among ranges to the outside of the call that reads them.

    SUM(IF(x,A:A,B:B))    becomes    IF(x,SUM(A:A),SUM(B:B))

A compiled IF can choose only among values, and after this it has no ranges to choose among.

`gives_range` says that a node may stand for several cells, and `gives_reference` that it may stand
for cells at all, even one. The PICKERS are OFFSET, INDEX and ":", which is the colon of a range
like A1:INDEX(A:A,5), parsed as a call. RANGE_KINDS are the kinds of parameter that take a range.
"""

from dicebook.evaluator.engine.operands import (
    PICKERS,
    gives_range,
    gives_reference,
    parameter_kinds,
)
from dicebook.evaluator.functions.registry import RANGE_KINDS
from dicebook.evaluator.syntax.tree import (
    FunctionCall,
    LiteralValue,
    Node,
)


def with_choice_outside(call: FunctionCall) -> FunctionCall | None:
    """Rewrite a call at its first argument that chooses a range. None if there is no such."""
    arguments = call.arguments
    for place, (kind, argument) in enumerate(zip(parameter_kinds(call), arguments, strict=False)):
        if kind not in RANGE_KINDS:
            continue
        # These two need to know where even a single cell lies, and not just its value.
        needs_cells = call.function in (":", "OFFSET")
        choice = _choice_of_range(argument, needs_cells=needs_cells)
        if choice is None:
            continue
        test, *branches = choice.arguments
        if choice.function == "IF" and len(branches) == 1:
            branches.append(LiteralValue(False))  # what IF gives without a third argument
        before, after = arguments[:place], arguments[place + 1 :]
        calls = [FunctionCall(call.function, (*before, branch, *after)) for branch in branches]
        return FunctionCall(choice.function, (test, *calls))
    return None


def _choice_of_range(argument: Node, *, needs_cells: bool) -> FunctionCall | None:
    """An argument as an IF or a CHOOSE among ranges, or among single cells if `needs_cells`."""
    if not isinstance(argument, FunctionCall):
        return None
    # The choice may lie deeper: INDEX(IF(x,A:A,B:B),0) is IF(x,INDEX(A:A,0),INDEX(B:B,0)).
    choice = with_choice_outside(argument) if argument.function in PICKERS else argument
    if choice is None or choice.function not in ("IF", "CHOOSE"):
        return None
    if gives_range(choice) or (needs_cells and gives_reference(choice)):
        return choice
    return None
