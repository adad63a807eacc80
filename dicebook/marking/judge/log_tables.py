"""Find the table in which a log lists its rounds or its games, and hold it against a replay."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator import Run
from dicebook.game import Figure
from dicebook.marking.draw_codes import Floats
from dicebook.marking.infer.dice_matching import misscored
from dicebook.marking.infer.log_replay import LoggedTurn, LogReplay

_LISTS_ROUNDS = 0.6  # a line that has one of the first two scores so often is meant to list them
_LISTS_GAMES = 0.5  # and so is one whose first cell has this correlation with the first game
_MOST_WINNERS = 5  # different values in a line that says who won


class Slip(NamedTuple):
    cell: Cell
    turn: LoggedTurn
    """The round's turn, or the last of the game."""
    expected: float


class ResultTable(NamedTuple):
    places: list[Cell]
    shown: Floats
    """By place and recalculation."""
    slips: list[Slip]
    """The first in each recalculation."""


class TableFinder:
    """`is_whole` marks the recalculations in which a table has no excuse for a gap."""

    def __init__(
        self, replay: LogReplay, run: Run, lines: Sequence[list[Cell]], is_whole: NDArray[np.bool_]
    ) -> None:
        self._replay, self._run, self._lines, self._is_whole = replay, run, lines, is_whole

    def of_rounds(self, player: int) -> ResultTable | None:
        turns = {(t.round - 1, t.time): t for t in self._replay.turns if t.player == player}
        expected = self._expected({at: turn.score for at, turn in turns.items()})
        found = []
        for line in self._lines:
            shown = self._run.points(line)
            is_listed = self._is_whole | ~np.isnan(self._run.numbers(line))
            wrong = is_listed & misscored(expected, shown)
            if (~wrong[:2]).mean(axis=1).max() >= _LISTS_ROUNDS:
                found.append((wrong.sum(), _table(line, shown, wrong, expected, turns)))
        return min(found, key=lambda each: each[0])[1] if found else None

    def of_games(self, figure: Figure) -> ResultTable | None:
        """The line of what a figure gathers, such as the turns in each game."""
        games = enumerate(self._replay.games)
        scopes = {(at, t): game for t, each in games for at, game in enumerate(each) if game}
        terms = {at: float(figure.expression(game[figure.player])) for at, game in scopes.items()}
        expected, turns = self._expected(terms), {(t.game, t.time): t for t in self._replay.turns}
        found = []
        for line in self._lines:
            for shown in self._as_terms(line, figure):
                wrong = self._is_whole & misscored(expected, shown)
                if (likeness := correlation(shown[0], expected[0])) >= _LISTS_GAMES:
                    found.append(
                        (wrong.sum() - likeness, _table(line, shown, wrong, expected, turns))
                    )
        return min(found, key=lambda each: each[0])[1] if found else None

    def _expected(self, results: dict[tuple[int, int], float]) -> Floats:
        expected = np.full((len(self._lines[0]) if self._lines else 0, self._run.times), np.nan)
        for at, result in results.items() if self._lines else ():
            expected[at] = result
        return expected

    def _as_terms(self, line: list[Cell], figure: Figure) -> Iterator[Floats]:
        """A winner may be shown by any number or word."""
        if figure.gather in ("total", "average"):
            yield self._run.points(line)
        elif len(marks := dict.fromkeys((shown := self._run.values(line)).flat)) <= _MOST_WINNERS:
            yield from ((shown == mark).astype(float) for mark in marks)


def _table(
    line: list[Cell],
    shown: Floats,
    wrong: NDArray[np.bool_],
    expected: Floats,
    turns: dict[tuple[int, int], LoggedTurn],
) -> ResultTable:
    firsts = [(int(wrong[:, t].argmax()), int(t)) for t in np.flatnonzero(wrong.any(axis=0))]
    return ResultTable(line, shown, [Slip(line[at[0]], turns[at], expected[at]) for at in firsts])


def correlation(seen: Floats, expected: Floats) -> float:
    """Over the recalculations that have both numbers."""
    both = np.isfinite(seen) & np.isfinite(expected)
    if not both.any() or not np.ptp(seen[both]) or not np.ptp(expected[both]):
        return 0.0
    return float(np.corrcoef(seen[both], expected[both])[0, 1])
