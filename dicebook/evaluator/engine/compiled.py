"""What the compiler makes: a function that calculates a formula, and what is known about it.

The function takes a Frame (some copies of the formula, in many recalculations) and gives the
formula's value in all of them. The rest is for those who order and run the formulas.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.engine.idle import Guard
from dicebook.evaluator.syntax.tree import FunctionCall, Reference


@dataclass(eq=False)
class CompiledFormula:
    """A compiled formula, which serves all its copies."""

    evaluate: Expression = field(init=False)
    references: dict[Reference, None] = field(default_factory=dict)
    """What it reads. The dict is a set that keeps its order."""
    draws: list[FunctionCall] = field(default_factory=list)
    """Its calls of RAND and the like. A draw's `nth` is its index here."""
    needs_own_row: bool = False
    """Whether its copies must be calculated one at a time."""
    picks: bool = False
    """Whether it may read fewer cells than its references hold, as INDEX does."""
    tracks_branches: bool = False
    """Whether each IF must tell the frame which recalculations take which branch.

    Both branches are calculated for all of them. So a part that can refuse a value, or warn of
    one, has to know whether that value will be used.
    """
    is_one_array: bool = False
    """Whether its cells are the parts of one result, as those of a data table are."""
    has_unchosen_draws: bool = False
    """Whether it makes draws whose results a caller cannot choose, as a large RANDARRAY does."""
    guards: list[Guard] | None = None
    """The cells that can make it give "", like A2 in =IF(A2="","",B2). None until first needed."""

    def add_draw(self, call: FunctionCall) -> int:
        """Add a draw unless it is here already, and give its index in `draws`.

        Calls are told apart by identity. RAND()+RAND() has two draws. LET(x,RAND(),x+SUMPRODUCT(x))
        has one, although its x is compiled twice: as a single value, and as an array.
        """
        for nth, draw in enumerate(self.draws):
            if draw is call:
                return nth
        self.draws.append(call)
        return len(self.draws) - 1


class CompiledNode(NamedTuple):
    """A compiled part of a formula, and what it gives if that is not a single value."""

    evaluate: Callable[[Frame], Any]
    is_array: bool = False
    is_window: bool = False
    """Whether it gives a range that may differ between recalculations, as OFFSET does."""


def calling(run: Callable[..., Any], arguments: list[CompiledNode]) -> Expression:
    """The expression that calls a function with the frame and the values of some arguments."""
    expressions = [argument.evaluate for argument in arguments]
    if len(expressions) == 3:  # as for IF, which is most calls. This spares each one a list.
        first, second, third = expressions
        return lambda frame: run(frame, first(frame), second(frame), third(frame))
    return lambda frame: run(frame, *[evaluate(frame) for evaluate in expressions])
