"""Check that each die cell rolls a die of the right size, and make those cells roll chosen dice.

A *draw* is one call of RANDBETWEEN or RAND, and its *top* is its number of results: 6, for a d6.

To *feed* a die is to choose its result. That is given as a share of the draw's range, so that it
works for both RANDBETWEEN(1,6) and INT(RAND()*6)+1. A 4 on a d6 covers the shares from 3/6 to 4/6,
and is fed as their middle, 3.5/6.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.crosscheck.faults import Fault, fault_at
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.evaluator import Calculator, ChosenDraws, Draw
from dicebook.game import Part
from dicebook.workbook import roles
from dicebook.workbook.map import ColumnMap, PartMap

NOT_ROLLED = (0, 0)
"""The result and the top that `DiceCells.feed` takes for a die that is not rolled."""
_EDGE = 1e-6  # how near to the ends of a face's share of the range a die is tried


class DrawColumn(NamedTuple):
    """A column in which each cell should hold one draw."""

    cells: list[Cell]
    top: int
    varies: bool
    """Whether the top can change: as cards go from a deck, or with the inputs behind weights."""


def draw_columns(saved: SavedWorkbook) -> Iterator[DrawColumn]:
    """Yield every column that rolls a die or draws a card."""
    for part, part_map in zip(saved.game.parts, saved.map.parts, strict=True):
        for column in part_map.play.columns:
            if column.draw_roll:  # the roll that its draw is for, or 0 if it has no draw
                yield _draw_column(part, part_map, column)


def _draw_column(part: Part, part_map: PartMap, column: ColumnMap) -> DrawColumn:
    cells = part_map.cells(part_map.play, column)
    dice = part.rules.single_dice[column.role.die]
    if not dice.is_deck:
        return DrawColumn(cells, dice.ways, varies=bool(dice.live_weights))
    earlier_cards = column.role.die - part.rules.spans[dice.name].start
    # A sheet has a column that counts the cards left only if the deck is drawn from again.
    cards_left = part_map.play.column(roles.last(dice.name, dice.faces[-1]), column.player)
    return DrawColumn(cells, dice.ways - earlier_cards, varies=cards_left is not None)


class DiceCells:
    """The draws that a workbook has, and those that it should have."""

    def __init__(self, saved: SavedWorkbook, calculator: Calculator) -> None:
        self._saved, self._calculator = saved, calculator
        self._draws_in: dict[Cell, list[Draw]] = {}
        for draw in calculator.draws:
            self._draws_in.setdefault(draw.cell, []).append(draw)
        self.tops: dict[Cell, int] = {}
        """For each cell that should hold a draw, the highest that it can be."""
        self._varying: set[Cell] = set()
        for column in draw_columns(saved):
            self.tops |= dict.fromkeys(column.cells, column.top)
            if column.varies:
                self._varying.update(column.cells)

    def faults(self) -> Iterator[Fault]:
        """Find the draws that are missing, extra or of a wrong range. Do this before any `feed`."""
        book = self._saved.book
        for cell, top in self.tops.items():
            draws = self._draws_in.get(cell, [])
            if len(draws) != 1:
                wanted = "one recorded number" if self._saved.map.recorded else "one draw"
                found = str(len(draws) or "none")
                yield fault_at(book, cell, wanted, found, cause="does not roll a die of its own")
            elif wrong_range := self._wrong_range(draws[0], top):
                cause = "draws from a wrong range"
                yield fault_at(book, cell, f"1 to {top}", wrong_range, cause=cause)
        strays = self._draws_in.keys() - self.tops.keys()
        for cell in self._saved.cells:
            if cell in strays:
                yield fault_at(book, cell, "no draw", "a draw", cause="rolls a die of its own")

    def _wrong_range(self, draw: Draw, top: int) -> str | None:
        """Describe a wrong range, such as "1 to 5". Give None if it is right, or may vary."""
        if not self._has_fixed_range(draw):
            return None
        bounds = self._calculator.bounds(draw)
        if bounds is None:
            return "no fixed range"
        low, high = bounds
        return None if high - low + 1 == top else f"{low} to {high}"

    def feed(
        self, cells: Sequence[Cell], drawn: NDArray[np.int64], rng: np.random.Generator
    ) -> Mapping[Draw, NDArray[np.float64]]:
        """Make the `draws` with which `Calculator.recalculate` rolls chosen dice in some cells.

        `drawn[cell, run]` is a pair: the result, and the top. NOT_ROLLED is left to chance.
        """
        results = drawn[..., 0]
        tops = drawn[..., 1].clip(1)  # NOT_ROLLED has a top of 0, which cannot be divided by
        results_below = np.where(results > 0, results - 1.0, np.nan)  # NaN leaves it to chance
        middles = (results_below + 0.5) / tops
        at_middles, at_edges = {}, {}
        for index, cell in enumerate(cells):
            (draw,) = self._draws_in[cell]
            if self._has_fixed_range(draw):
                at_middles[draw] = middles[index]
            else:
                # `faults` could not check this draw's range, as with RAND or a shrinking deck. Fed
                # the very edge of a share, a range that is slightly wrong gives a wrong face.
                edges = rng.choice([_EDGE, 1 - _EDGE], results.shape[1])
                at_edges[draw] = (results_below[index] + edges) / tops[index]
        # ChosenDraws turns each share into the whole number that it stands for.
        return {**ChosenDraws(self._calculator, at_middles), **at_edges}

    def _has_fixed_range(self, draw: Draw) -> bool:
        return draw.function == "RANDBETWEEN" and draw.cell not in self._varying
