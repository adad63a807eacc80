"""Recalculate a log many times on chosen rolls, and replay the same rolls by the rules."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator import Run
from dicebook.game import Figure
from dicebook.marking.draw_codes import Floats, Ints, codes_for
from dicebook.marking.infer.assign_logs import LogsOfHandIn
from dicebook.marking.infer.log_match import ColumnMatch, LogMatch
from dicebook.marking.infer.log_replay import LogReplay
from dicebook.marking.infer.log_steps import LogReading, Steering
from dicebook.marking.infer.sheet_turns import best_other
from dicebook.marking.judge.log_tables import ResultTable, Slip, TableFinder
from dicebook.marking.judge.wanted_figures import FigureSource, WantedFigure
from dicebook.marking.locate.log_summary import LogSummary
from dicebook.marking.locate.logs import Log, LogValues
from dicebook.marking.locate.reported_numbers import (
    ReportedNumber,
    gathered,
    needs_dice,
    reported_in,
)

_FEWEST_FINISHED = 16  # recalculations; with fewer, a figure could be right by luck
_MISREAD = 0.5  # a column that slips more often, under right figures, is not one of scores


def try_log(
    logs: LogsOfHandIn,
    log: Log,
    summary: LogSummary,
    way: LogReading,
    held_until: Sequence[int],
    known: Sequence[ColumnMatch],
) -> "LogTrial":
    """`held_until` has a distance for each recalculation, as `Steering` takes it."""
    outcomes = logs.rng.integers(math.prod(way.sides), size=(len(held_until), len(log.places)))
    replay = LogReplay(way, outcomes, Steering(way, held_until, logs.rng))
    faces = np.unravel_index(replay.outcomes.T, way.sides)
    codes = log.by_draw(codes_for(*die, logs.rng) for die in zip(faces, way.sides, strict=True))
    # A cell that sums up every part would otherwise have all the other logs played too.
    read = {source for cell in summary.alone for source in logs.calculator.precedents(cell)}
    run = logs.calculator.recalculate(
        len(outcomes),
        logs.rng,
        watch=[*log.cells, *summary.cells],
        draws=logs.draws.chosen(codes),
        inputs={
            cell: logs.run.value(cell)
            for cell in (read - log.reached) & logs.calculator.random_cells
        },
    )
    return LogTrial(LogMatch(replay, LogValues(log, run), np.array(held_until), known), summary)


class LogTrial:
    def __init__(self, match: LogMatch, summary: LogSummary) -> None:
        self.match, self.summary, self.replay, self.log = match, summary, match.replay, match.log
        self.part = match.way.part
        self.run: Run = match.values.run
        self.by_chance = np.broadcast_to(match.held_until, self.run.times) == 0

    def under(self, way: LogReading, known: Sequence[ColumnMatch] = ()) -> "LogTrial":
        """The same rolls, replayed in another way."""
        match = self.match
        replay = LogReplay(way, self.replay.outcomes)
        return LogTrial(LogMatch(replay, match.values, match.held_until, known), self.summary)

    @cached_property
    def has_right_figures(self) -> bool:
        return bool(self.figures) and all(each.matches for each in self.figures)

    def _is_wrong(self, slips: int) -> bool:
        """Whether a column that slips in so many recalculations has a mistake in it.

        The figures of a series rest on every turn of thousands of games, so they settle it.
        """
        is_misread = self.part.is_series or slips > _MISREAD * self.run.times
        return slips > 0 and not (is_misread and self.has_right_figures)

    @cached_property
    def row_slips(self) -> list[tuple[int, int, int]]:
        slips = self.match.slips()
        return sorted(slips) if self._is_wrong(len(slips)) else []

    @cached_property
    def table_slips(self) -> list[Slip]:
        slips = (table.slips for table in self.tables.values() if table)
        return next((each for each in slips if self._is_wrong(len(each))), [])

    @property
    def plays_rightly(self) -> bool:
        return not self.row_slips and not self.table_slips

    @cached_property
    def _is_whole(self) -> NDArray[np.bool_]:
        """Where play ends with a row to spare, which a lookup of the last round may need."""
        finished, route = self.replay.is_finished, self.match.way.route
        has_spare = self.replay.ends < len(route.along(route.blocks[-1][0]))
        return finished if finished.all() else finished & has_spare

    @cached_property
    def tables(self) -> dict[Figure | int, ResultTable | None]:
        """For each figure of a series, or else for each player."""
        finder = TableFinder(self.replay, self.run, self.summary.lines, self._is_whole)
        if self.part.is_series:
            return {figure: finder.of_games(figure) for figure in self.part.figures}
        return {player: finder.of_rounds(player) for player in range(len(self.part.players))}

    def table_of(self, figure: Figure) -> ResultTable | None:
        return self.tables[figure if self.part.is_series else figure.player]

    def reported(self, times: Ints | None = None) -> list[ReportedNumber]:
        return reported_in(self.run, self.summary.alone, self.summary.running, times)

    @cached_property
    def figures(self) -> list[WantedFigure]:
        """As the replay gives them. There are none if play seldom finishes."""
        times = np.flatnonzero(self._is_whole)
        if len(times) < _FEWEST_FINISHED:
            return []
        return self._wanted(self.replay.figures(times), times)

    def own_figures(self) -> list[WantedFigure]:
        """As they follow from the sheet's own results, where it lists those."""
        part, results = self.part, {}
        if part.is_series:
            results = {f: table.shown for f in part.figures if (table := self.table_of(f))}
        elif len(scores := np.array(list(self._own_scores()))) == len(part.players):
            results = {f: scores[f.player] for f in part.figures if not needs_dice(f, part)}
        # A game that is not listed shows nothing, where an unfinished one would have a result.
        is_listed = [np.isfinite(each).all(axis=0) for each in results.values()]
        is_listed += [self._lists_all(figure) for figure in results]
        if len(times := np.flatnonzero(np.all(is_listed, axis=0))) < _FEWEST_FINISHED:
            return []
        expected = {}
        for figure, shown in results.items():
            if part.is_series:
                expected[figure] = shown[:, times].sum(axis=0) / (
                    len(shown) if figure.is_mean else 1
                )
            else:
                others = best_other(scores[..., times], figure.player, part)
                expected[figure] = gathered(figure, part, shown[:, times], others)
        return self._wanted(expected, times)

    def _lists_all(self, figure: Figure) -> NDArray[np.bool_]:
        if (table := self.table_of(figure)) is None:
            return np.ones(self.run.times, bool)
        return np.asarray(self.by_chance & ~self.run.equals(table.places[-1:], "")[0])

    def _own_scores(self) -> Iterator[Floats]:
        """By round and recalculation: from a table, or else from a column of points."""
        rounds = self.part.rounds or 0
        for player in range(len(self.part.players)):
            if table := self.tables[player]:
                yield table.shown
            elif not self.part.is_match and len(self.log.places) >= rounds:
                shown = self.run.numbers(self.match.score_cells(player))
                listed = np.argsort(np.isnan(shown), axis=0, kind="stable")[:rounds]
                if np.isnan(self.match.players[player].expected[0]).any():
                    yield np.take_along_axis(shown, listed, axis=0)

    def _wanted(self, expected: dict[Figure, Floats], times: Ints) -> list[WantedFigure]:
        reported = self.reported(times)
        return [WantedFigure(f, self._source_of(f), each, reported) for f, each in expected.items()]

    def _source_of(self, figure: Figure) -> FigureSource:
        table = self.table_of(figure)
        # Through `self`, `left_out_by` would make a cycle that keeps the workbook in memory.
        listed, calculator = table.places if table else [], self.log.calculator

        def left_out_by(summary: Cell) -> list[Cell]:
            read = set(calculator.precedents(summary))
            return [place for place in listed if place not in read]

        places = listed or self.match.score_cells(figure.player)
        return FigureSource(places, self.log.reached, left_out_by)
