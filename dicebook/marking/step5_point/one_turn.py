"""Cut one turn out of a sheet, and play it on chosen dice.

Each of the turn's draws is chosen as a share of its range, so that 0.9 is a 6 however the die is
written. A "trial" is one choice for them all, from a standing that the sheet really came to.
"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import ChosenDraws, excerpt, with_non_random_sources
from dicebook.exact.independent_turns import standing_read
from dicebook.game import Part
from dicebook.marking.chances import Floats, Ints, as_fraction
from dicebook.marking.live_book import Recalculations
from dicebook.marking.step2_find.attempt import Attempt
from dicebook.marking.step2_find.lines import Flag, Line
from dicebook.marking.step3_judge.play import Play
from dicebook.marking.step5_point.replay import Rolled
from dicebook.rules.turn import Standing

_TRIALS = 1_000
_USUAL_PLACE = 3  # an early round, but not so early that the totals are still level
_ROWS_OF_A_LOG = 16
_MOST_DRAWS = 100


class TurnOnSheet:
    """`cells` are the turn's own, in reading order, and `line` reads its result from them."""

    def __init__(
        self, play: Play, cells: list[Cell], line: Line, standings: list[Standing]
    ) -> None:
        whole = play.attempt.live.calculator
        self.cells = cells
        self.calculator = excerpt(whole, with_non_random_sources(whole, cells))
        self._line = line
        self._standings = standings
        order = self.calculator.book.reading_order
        self.draws = sorted(self.calculator.draws, key=lambda draw: (order(draw.cell), draw.nth))
        read = {source for cell in cells for source in whole.precedents(cell)}
        self.earlier_results = {
            cell: np.nan_to_num(play.results[player][place], posinf=0)
            for player, line in play.attempt.lines.items()
            if not line.is_log
            for place, cell in enumerate(line.cells)
            if cell in read and cell not in cells
        }
        self.rng = np.random.default_rng(0)
        self.trials = np.arange(_TRIALS) % len(standings)
        """For each trial, the recalculation that gives it its standing."""
        self.shares = self.rng.random((len(self.draws), _TRIALS))

    @classmethod
    def of(
        cls, play: Play, part: Part, player: int, place: int | None = None
    ) -> "TurnOnSheet | None":
        """Cut out one round. In a log only the very first turn has rows that can be known."""
        attempt = play.attempt
        has_a_deck = any(dice.is_deck for dice in part.rules.dice)
        if part.is_series or has_a_deck or not attempt.lines or attempt.is_in_data_table:
            return None
        line = attempt.lines[player]
        if place is None:
            place = min(_USUAL_PLACE, len(play.results[player]) - 1)
        cells = attempt.cells_of_turn(player, place)
        if cells is not None:
            line = _among(line, {line.cells[place]})
        elif player == 0:
            cells, place = _top_of_log(attempt), 0
            line = _among(line, set(cells))
        if not cells or not line.cells or not 0 < attempt.draws_in(cells) <= _MOST_DRAWS:
            return None
        return cls(play, cells, line, standings_of(play, part, player, np.s_[place, :_TRIALS]))

    @cached_property
    def run(self) -> Recalculations:
        """What every cell shows in the trials."""
        return self.play(self.shares, self.trials)

    def play(
        self, shares: Floats, trials: Ints, instead: Mapping[Cell, np.ndarray] | None = None
    ) -> Recalculations:
        """Recalculate with `shares[draw, trial]`, and with other values in any cells `instead`."""
        given = {cell: results[trials] for cell, results in self.earlier_results.items()}
        draws = ChosenDraws(self.calculator, dict(zip(self.draws, shares, strict=True)))
        inputs = {**given, **(instead or {})}
        run = self.calculator.recalculate(len(trials), self.rng, draws=draws, inputs=inputs)
        return Recalculations([run])

    def results(self, run: Recalculations) -> Floats:
        return np.asarray(self._line.results(run)[0])

    def rolled(self, shares: Floats, trials: Ints) -> Rolled:
        standings = [self._standings[trial] for trial in trials]
        return Rolled.of_shares(shares, self.results(self.play(shares, trials)), standings)

    @property
    def result_cell(self) -> Cell:
        return self._line.cells[0]


def standings_of(play: Play, part: Part, player: int, turns: Any) -> list[Standing]:
    """Give the standings of some turns, which are chosen by an index of [round, recalculation]."""
    standings = play.standings(part, player)
    if not standing_read(part, player):
        return [Standing()] * len(standings["round"][turns])
    columns = (np.nan_to_num(standings[name][turns], posinf=0) for name in Standing._fields)
    return [
        Standing(int(round_), as_fraction(banked), as_fraction(opponent))
        for round_, banked, opponent in zip(*columns, strict=True)
    ]


def _top_of_log(attempt: Attempt) -> list[Cell]:
    live = attempt.live
    cells = live.cells_of(live.calculator.copies_behind(attempt.watched) & live.live)
    tops = {cell.sheet: cell.row for cell in sorted(cells, reverse=True)}
    near_the_top = (cell for cell in cells if cell.row < tops[cell.sheet] + _ROWS_OF_A_LOG)
    return live.book.in_reading_order(near_the_top)


def _among(line: Line, cells: set[Cell]) -> Line:
    """Cut a line down to some of its cells."""
    places = [place for place, cell in enumerate(line.cells) if cell in cells]
    flag = line.flag
    if flag:
        flag = Flag(tuple(flag.cells[place] for place in places), flag.value)
    return line._replace(cells=tuple(line.cells[place] for place in places), flag=flag)
