"""Find out where a formula is sure to give "", so that it need not be calculated there.

Once a turn or a game is over, the rest of its cells are "", by formulas like =IF(A2="","",B2+1) or
=IF(A2=0,"",B2+1). A2 is then a guard of the formula: wherever it is "" (or 0), the result is known.
A guard "holds" where it has that value.

Guards are found by trial. The compiled formula is run on a stand-in for the sheet, in which every
cell with no `$` on its row is "", and then again with every such cell 0. If the formula gives ""
without asking for anything else, such as a range or a draw, the cells that it read are its guards.

A strip is the cells, one below the other, that hold a formula and its copies.
"""

from collections.abc import Callable
from typing import NamedTuple, NoReturn, cast

from dicebook.evaluator.arrays.blocks import union
from dicebook.evaluator.arrays.boxing import EMPTY_TEXT, ZERO, Array, bits
from dicebook.evaluator.arrays.frame import Expression, Frame
from dicebook.evaluator.arrays.store import Store
from dicebook.evaluator.arrays.strips import Strip
from dicebook.evaluator.arrays.vocabulary import Vocabulary
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import OWN_CELL, Reference


class Guard(NamedTuple):
    """A cell that a formula tests. Its row moves with the formula's."""

    cell: Reference
    holds_at_zero: bool
    """True if the guard holds where the cell is 0, and False if where it is ""."""

    def first_cell(self, strip: Strip, top: int) -> tuple[str, int, int]:
        """The sheet, column and row that the guard is at, for a formula's copy in row `top`."""
        cell = self.cell
        return cell.sheet or strip.sheet, cell.left.at(strip.column), top + cell.top.number


def find_guards(evaluate: Expression, vocabulary: Vocabulary) -> list[Guard]:
    """The fewest guards that make a formula give "" when they all hold. There may be none."""
    when_empty = _trial(evaluate, vocabulary, wanted=EMPTY_TEXT, is_zero=lambda cell: False)
    when_zero = _trial(evaluate, vocabulary, wanted=EMPTY_TEXT, is_zero=lambda cell: True)
    if when_empty and when_zero:
        return min(when_empty, when_zero, key=len)
    return when_empty or when_zero


def find_counter_guards(evaluate: Expression, vocabulary: Vocabulary) -> list[Guard]:
    """The guards that make a formula give 0 when they all hold. There may be none.

    Take the counter =IF(B1="",A1,A1+1) in A2. It stays 0 while A1 is 0 and B1 is "". So in this
    trial the cells in the formula's own column are 0, and the others are "".
    """
    return _trial(
        evaluate, vocabulary, wanted=ZERO, is_zero=lambda cell: cell.left == OWN_CELL.left
    )


def busy_lanes(
    store: Store, guards: list[Guard], strip: Strip, top: int, rows: int
) -> Array | None:
    """Where a formula must still be calculated, in `rows` of its copies from row `top` down.

    That is wherever some guard does not hold. The result lists lanes, numbered
    `row * recalculations + recalculation`, or is None for all of them.
    """
    busy = None
    for guard in guards:
        block = store.read(*guard.first_cell(strip, top), rows)
        # A block's own `lanes` are those that are not "", or None if it does not keep track.
        lanes = block.lanes_not_zero(store.times) if guard.holds_at_zero else block.lanes
        if lanes is None:
            return None
        busy = lanes if busy is None else union(busy, lanes, rows * store.times)
    return busy


def hold_throughout(store: Store, guards: list[Guard], strip: Strip) -> bool:
    """Whether a strip has guards, and they hold in all its rows and recalculations."""
    for guard in guards:
        for block in store.parts(*guard.first_cell(strip, strip.top), len(strip.rows)):
            holds = block.is_zero if guard.holds_at_zero else block.is_empty
            if not holds:
                return False
    return bool(guards)


class _NeedsMore(Exception):
    """The formula wants something that a trial does not offer."""


class _TrialFrame:
    """Stands in for a Frame in which cells with no `$` on their row are "" or 0."""

    def __init__(self, vocabulary: Vocabulary, is_zero: Callable[[Reference], bool]) -> None:
        self.vocabulary = vocabulary
        self.cells_read: dict[Reference, Guard] = {}
        self._is_zero = is_zero

    def cell(self, reference: Reference) -> Array:
        if reference.top.fixed:
            raise _NeedsMore
        is_zero = self._is_zero(reference)
        self.cells_read[reference] = Guard(reference, is_zero)
        return ZERO if is_zero else EMPTY_TEXT

    def __getattr__(self, name: str) -> NoReturn:
        """Anything else that a Frame offers, such as a range or a draw, ends the trial."""
        raise _NeedsMore


def _trial(
    evaluate: Expression,
    vocabulary: Vocabulary,
    wanted: Array,
    is_zero: Callable[[Reference], bool],
) -> list[Guard]:
    """The cells that a formula reads in a trial, if it gives the wanted result. Otherwise none.

    `is_zero` says which cells are 0 in the trial. The others are "".
    """
    frame = _TrialFrame(vocabulary, is_zero)
    try:
        result = evaluate(cast(Frame, frame))
    except (_NeedsMore, FormulaError):
        return []
    if bits(result).item() != bits(wanted).item():
        return []
    return list(frame.cells_read.values())
