"""Find the lines of cells that could be one player's turn scores.

They come from two places: formulas that were filled down or across, and the cells that a total
or an average gathers, wherever those lie.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.game import limits
from dicebook.marking.draw_codes import Floats
from dicebook.marking.locate.filled_formulas import FilledFormula, gaps_in, split_at_headings
from dicebook.marking.locate.live_cells import LiveCells
from dicebook.marking.score_shares import ScoreShares

FEWEST_TURNS = 3  # fewer cells than this are no column of scores
_MANY = 20  # a formula that reads so many cells is summing up a column
_OPENING = 5  # turns enough to show what a line depends on
_SCORELIKE = 0.9  # the share of a cell's values that must be possible scores; a slip spoils a few
# The share of turns that must show a number. With a total behind it, a line may leave zeros blank.
_FILLED, _FILLED_IF_SUMMED = 0.95, 0.55
_TOTAL_WORTH = 0.5  # as evidence, where a right figure is worth 1: dice get added up too
_SPLIT_SCORES = 1.5  # from so many cells a round, a turn's score may be in any of several cells
_SAME_TOTAL = 1e-6  # rounding builds up over a long column
_ODD_CELL_IN = 10  # a line is still what a total adds up if one cell in so many is not

Turns = tuple[tuple[int, ...], ...]


@dataclass(eq=False)
class ScoreCells:
    """A line of scores: for each turn, the cell with its score, or a few of which one has it."""

    live: LiveCells
    turns: Turns
    summed: bool
    """Whether a total or an average reads these very cells."""
    figures: int = 0
    """How many kinds of figure the workbook works out from these scores."""

    def __len__(self) -> int:
        return len(self.turns)

    @property
    def backing(self) -> float:
        """How much of the workbook's summary rests on the line."""
        return self.figures + self.summed * _TOTAL_WORTH

    @cached_property
    def start(self) -> tuple[int, int, int]:
        return self.live.position(self.turns[0][0])

    @cached_property
    def shares(self) -> ScoreShares:
        return ScoreShares(self.scores)

    @cached_property
    def cells(self) -> frozenset[int]:
        return frozenset(cell for turn in self.turns for cell in turn)

    @cached_property
    def places(self) -> list[Cell]:
        return [self.live.cells[turn[0]] for turn in self.turns]

    @cached_property
    def scores(self) -> Floats:
        """By turn, in each of the first recalculations."""
        return self._by_turn(np.add, self.live.points)

    @cached_property
    def varies(self) -> bool:
        return bool(np.ptp(self.scores) != 0)

    @cached_property
    def filled_share(self) -> float:
        """How often a turn shows a number."""
        return float(self._by_turn(np.logical_or, self.live.filled).mean())

    def _by_turn(self, combine: np.ufunc, table: NDArray[Any]) -> NDArray[Any]:
        """From a row for each live cell, a row for each turn."""
        rows = table[[cell for turn in self.turns for cell in turn]]
        if len(rows) == len(self):
            return rows
        return combine.reduceat(rows, np.cumsum([0, *map(len, self.turns[:-1])]))

    @cached_property
    def behind(self) -> set[int]:
        """The cells that the scores depend on. If nothing sums them, only the first few's."""
        turns = self.turns if self.summed else self.turns[:_OPENING]
        return self.live.upstream(cell for turn in turns for cell in turn)

    @cached_property
    def dice(self) -> set[int]:
        """Those of them that hold a draw."""
        return self.behind & self.live.draws_in.keys()

    @cached_property
    def is_chained(self) -> bool:
        """Whether a turn depends on all the dice of the turn before, as through running totals."""
        earlier, later = (
            set(self.live.draws_of(self.live.upstream(turn))) for turn in self.turns[:_OPENING][-2:]
        )
        return earlier < later

    def feeds(self, other: "ScoreCells") -> bool:
        """Judged on the second and third turns, since a first row is often built apart."""
        return not other.behind.isdisjoint(cell for turn in self.turns[1:3] for cell in turn)

    def shares_dice(self, other: "ScoreCells") -> bool:
        """Leaving aside the dice that reach a line only through the totals."""
        return self.is_chained == other.is_chained and not self.dice.isdisjoint(other.dice)


class ScoreFinder:
    def __init__(self, live: LiveCells, runs: list[FilledFormula], scores: set[float]) -> None:
        self._live, self._runs = live, runs
        # Wide enough for a slip such as a missing ABS.
        reach = max(map(abs, scores)) + 1
        values = live.points
        fitting = np.abs(values) <= reach
        if all(score.is_integer() for score in scores):
            fitting &= values == np.round(values)
        self._fit = (fitting | np.isnan(values)).mean(axis=1)
        self._scorelike = {
            cell for run in runs if self._is_scorelike(run.cells) for cell in run.cells
        }
        # Its own running total aside, a formula in every round is a score, however far off.
        self._in_every_round = {
            cell
            for run in runs
            if len(run.cells) >= _MANY and len(live.reads[run.cells[-1]]) < _MANY
            if run.cells[-2] not in live.reads[run.cells[-1]]
            for cell in run.cells
        }
        self._one_of_many = {cell for run in runs if len(run.cells) > 1 for cell in run.cells}
        self._one_of_many.update(*(read for read in live.reads if len(read) >= _MANY))

    def lines(self, summaries: Sequence[int], lengths: set[int]) -> list[ScoreCells]:
        """`lengths` holds the numbers of rounds that the game's parts have."""
        gathered = dict.fromkeys(filter(None, map(self._gathered_by, summaries)))
        sums = [set(cells) for cells in gathered]
        found: list[Turns] = []
        for rounds in sorted(lengths):
            found += [self._as_turns(cells, rounds) for cells in gathered]
            for run in self._runs:
                if len(run.cells) >= FEWEST_TURNS and run.cells[0] in self._scorelike:
                    found += [tuple((c,) for c in cells) for cells in self._cuts(run, rounds)]
        lines = [
            ScoreCells(self._live, turns, _is_among(turns, sums))
            for turns in dict.fromkeys(found)
            if len(turns) >= FEWEST_TURNS
        ]
        lines = [e for e in lines if e.filled_share > (_FILLED_IF_SUMMED if e.summed else _FILLED)]
        unlike = [each for each in lines if each.summed and not self._is_scorelike([*each.cells])]
        taken = [each.dice for each in lines if each.summed and each not in unlike]
        return [e for e in lines if e not in unlike or all(map(e.dice.isdisjoint, taken))]

    def _cuts(self, run: FilledFormula, rounds: int) -> Iterator[Sequence[int]]:
        """The ways in which a run might hold one line of scores, or several."""
        for piece in dict.fromkeys([run, *split_at_headings(self._live, run)]):
            cells = self._with_odd_cells(piece.cells, rounds)
            yield cells
            if 2 <= (count := round(len(cells) / rounds)) <= limits.PLAYERS:
                yield from (cells[start::count] for start in range(count))
                yield from (cells[start * rounds :][:rounds] for start in range(count))

    def _with_odd_cells(self, cells: Sequence[int], rounds: int) -> Sequence[int]:
        """A short run, with the cells in step with it whose formulas have another shape."""
        if not rounds / 2 <= len(cells) < rounds:
            return cells
        gaps = map(self._live.numbers.get, gaps_in([self._live.cells[c] for c in cells]))
        odd = [cell for cell in gaps if cell is not None and self._fit[cell] > _SCORELIKE]
        return sorted([*cells, *odd[: rounds - len(cells)]], key=self._live.position)

    def _gathered_by(self, summary: int) -> tuple[int, ...]:
        """The cells that a total or an average adds up, through subtotals and running totals."""
        if not self._adds_up(summary, or_averages=True):
            return ()
        leaves = set()

        def is_subtotal(cell: int) -> bool:
            is_score = cell in self._scorelike and cell in self._one_of_many
            if (
                is_score
                or cell in self._in_every_round
                or not self._adds_up(cell, or_averages=False)
            ):
                leaves.add(cell)
            return cell not in leaves

        self._live.upstream([summary], is_subtotal)
        cells = sorted(leaves)
        is_line = cells and (self._is_scorelike(cells) or leaves <= self._in_every_round)
        return tuple(cells) if is_line else ()

    def _is_scorelike(self, cells: Sequence[int]) -> bool:
        return bool(self._fit[list(cells)].mean() > _SCORELIKE)

    def _adds_up(self, cell: int, *, or_averages: bool) -> bool:
        read, live = self._live.reads[cell], self._live
        if not read or not live.filled[cell].any():
            return False
        total, shown = live.points[read].sum(axis=0), live.points[cell]
        counts = [len(read), np.maximum(live.filled[read].sum(axis=0), 1)] if or_averages else []
        return any(
            not (np.abs(shown * count - total) > _SAME_TOTAL).any() for count in [1, *counts]
        )

    def _as_turns(self, cells: Sequence[int], rounds: int) -> Turns:
        """In the order of play. A score may lie in any one of a few neighbouring cells."""
        down = sorted(cells, key=lambda cell: self._live.position(cell)[0])
        along = sorted(cells, key=self._live.position)
        if len(cells) < _SPLIT_SCORES * rounds:
            return tuple((cell,) for cell in (along if self._go_across(cells) else down))
        return min(self._grouped(down), self._grouped(along), key=len)

    def _go_across(self, cells: Sequence[int]) -> bool:
        """Whether rounds follow one another along rows: then a score reads its own column."""
        places = self._live.cells
        pairs = [(places[c], places[read]) for c in cells for read in self._live.reads[c][:3]]
        return sum(a.column == b.column for a, b in pairs) > sum(a.row == b.row for a, b in pairs)

    def _grouped(self, cells: Sequence[int]) -> Turns:
        """Neighbours that never score at the same time belong to one turn."""
        turns: list[list[int]] = []
        taken = np.ones(self._live.times, bool)
        for cell in cells:
            scoring = self._live.points[cell] != 0
            if not turns or (scoring & taken).any():
                turns.append([])
                taken = np.zeros_like(taken)
            turns[-1].append(cell)
            taken |= scoring
        return tuple(map(tuple, turns))


def _is_among(turns: Turns, sums: Sequence[set[int]]) -> bool:
    """Whether some turns are the cells of any of these sums, give or take a few."""
    own = set().union(*turns)
    most = len(own) // _ODD_CELL_IN + 1
    return any(len(own) + len(cells) - 2 * len(own & cells) <= most for cells in sums)
