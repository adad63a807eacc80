"""What the compiler makes: a function that calculates a formula, and what is known about it.

The function takes a Frame (some copies of the formula, in many recalculations) and gives the
formula's value in all of them. The rest is for those who order and run the formulas.
"""

from collections import Counter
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
    references: Counter[Reference] = field(default_factory=Counter)
    """What it reads, in order, with how often it names each."""
    tests: Counter[Reference] = field(default_factory=Counter)
    """How often it names a cell only to compare it with "" or 0, as =IF(A2="",1,2) does."""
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
    asks_its_place: bool = False
    """Whether it calls ROW or the like, whose result depends on where the copy is."""
    guards: list[Guard] | None = None
    """The cells that can make it give "", like A2 in =IF(A2="","",B2). None until first needed."""

    @property
    def follows_from_its_cells(self) -> bool:
        """Whether it reads only single cells, and gives the same whenever those hold the same."""
        is_random = bool(self.draws) or self.has_unchosen_draws
        depends_on_place = self.asks_its_place or self.needs_own_row or self.is_one_array
        if is_random or depends_on_place or self.picks:
            return False
        return all(reference.is_cell for reference in self.references)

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
