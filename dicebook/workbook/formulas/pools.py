"""The formulas for functions of a pool of dice, which has a cell for each die.

With three dice in C1:E1, the second highest is LARGE(C1:E1,2).
"""

from collections.abc import Callable
from typing import NamedTuple

from dicebook.game.expression import Kind
from dicebook.workbook.formulas.building_blocks import BLANK

_FEW_DICE = 5  # a term for each of so many is easier to follow than a formula of arrays


class PoolCells(NamedTuple):
    """The cells of a pool's dice, side by side. As text, it is their range."""

    cells: list[str]
    has_gaps: bool
    """Whether a die can be off the table, which leaves its cell blank."""

    def __str__(self) -> str:
        return f"{self.cells[0]}:{self.cells[-1]}"

    def for_each_die(self, formula: Callable[[str], str], if_absent: str) -> str:
        """List a formula of each die's cell, as the arguments of SUM or MAX."""
        if not self.has_gaps:
            return ",".join(map(formula, self.cells))
        return ",".join(f"IF({die}={BLANK},{if_absent},{formula(die)})" for die in self.cells)

    def nth(self, n: int, *, highest: bool) -> str:
        """Give the nth highest or lowest face, or 0 if there are fewer than n dice."""
        if n > len(self.cells):
            return "0"
        if n == 1:
            return f"MAX({self})" if highest else f"MIN({self})"
        nth = f"LARGE({self},{n})" if highest else f"SMALL({self},{n})"
        return f"IF(COUNT({self})<{n},0,{nth})" if self.has_gaps else nth

    def most_alike(self, kind: Kind) -> str:
        """Count the dice that show the commonest face. If MODE finds no repeat, any will do."""
        if kind is Kind.POOL:
            return f"COUNTIF({self},IFERROR(MODE({self}),MAX({self})))"
        if len(self.cells) <= _FEW_DICE:
            return f"MAX({self.for_each_die(lambda die: f'COUNTIF({self},{die})', '0')})"
        # SUMPRODUCT makes COUNTIF count each die's word in turn.
        is_there = f"*({self}<>{BLANK})" if self.has_gaps else ""
        return f"SUMPRODUCT(MAX(COUNTIF({self},{self}){is_there}))"

    def distinct(self) -> str:
        """Count the dice that are the first to show their face, or 1/n for each of n alike."""
        if len(self.cells) <= _FEW_DICE:
            start = self.cells[0]
            firsts = self.for_each_die(lambda die: f"IF(COUNTIF({start}:{die},{die})=1,1,0)", "0")
            return f"SUM({firsts})"
        if not self.has_gaps:
            return f"ROUND(SUMPRODUCT(1/COUNTIF({self},{self})),0)"
        return f"ROUND(SUMPRODUCT(({self}<>{BLANK})/COUNTIF({self},{self}&{BLANK})),0)"

    def commonest(self, most_alike: str) -> str:
        """Find the highest face among those that come up most often.

        Each die with that many copies offers its face to MAX. Any other offers the pool's lowest
        face, which cannot raise the result.
        """
        lowest = f"MIN({self})"
        candidates = self.for_each_die(
            lambda die: f"IF(COUNTIF({self},{die})={most_alike},{die},{lowest})", lowest
        )
        return f"MAX({candidates})"
