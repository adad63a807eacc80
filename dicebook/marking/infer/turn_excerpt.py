"""One turn's formulas, lifted out of the workbook so that they can be tried many times."""

from copy import copy

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator import Run, excerpt, with_fixed_cells
from dicebook.marking.draw_codes import Codes, Floats, Ints
from dicebook.marking.findings import Unclear
from dicebook.marking.infer.sheet_turns import SampleGames, SheetPart, SheetTurn
from dicebook.marking.locate.live_cells import LiveCells
from dicebook.marking.throw_tables import ThrowTables

MOST_DRAWS = 2_000  # a score with more behind it is reading other turns, so a person must look


class TurnExcerpt:
    """The rest of the game comes from a sample, in which each recalculation is a game.

    A slot is a place among the turn's own draws.
    """

    def __init__(
        self,
        sheet: SheetPart,
        turn: SheetTurn,
        tables: ThrowTables,
        sample: SampleGames,
        rng: np.random.Generator,
    ) -> None:
        self.live, self.turn, self.rng = sheet.live, turn, rng
        live, scores = sheet.live, sheet.score_cells
        own_cells = live.upstream(turn.cells, lambda c: c not in scores or scores[c][0] is turn)
        given = {source for cell in own_cells for source in live.reads[cell]} - own_cells
        self.cells = sorted(own_cells)
        whole, own = live.calculator, [live.cells[cell] for cell in own_cells]
        self._calculator = excerpt(whole, with_fixed_cells(whole, own))
        self._given = {
            live.cells[cell]: _points_of(scores[cell][1], sample, live) for cell in given
        }
        borrowed = set(live.draws_of(own_cells)).difference(turn.draws)
        self._borrowed = {draw: sample.codes[draw] for draw in borrowed if draw in sample.codes}
        self._watched = [live.cells[cell] for cell in turn.cells]
        self.banked, self.opponent = sheet.standing(turn, sample, tables.part)
        self._hold_to(tables)
        self.has_random_games = sample is sheet.sample
        """False for scripted games, more of which are close."""
        self._check_against(sample)

    def under(self, tables: ThrowTables) -> "TurnExcerpt":
        """The same formulas in the same games, held to other rules."""
        other = copy(self)
        other._hold_to(tables)
        return other

    def _hold_to(self, tables: ThrowTables) -> None:
        self.tables = tables
        self.standing_classes = tables.classes_of(self.turn.round + 1, self.banked, self.opponent)
        self.games = {
            standing_class: np.flatnonzero(self.standing_classes == standing_class)
            for standing_class in np.unique(self.standing_classes).tolist()
        }

    def _check_against(self, sample: SampleGames) -> None:
        """Nothing is concluded from an excerpt that behaves otherwise than the whole workbook."""
        if 0 < len(self.turn.draws) <= MOST_DRAWS:
            codes = np.array([sample.codes[draw] for draw in self.turn.draws])
            scores = self.scores(codes, np.arange(sample.size))
            if np.array_equal(scores, sample.score(self.turn), equal_nan=True):
                return
        raise Unclear(f"the dice behind {self.turn.place} cannot be told from those of other turns")

    def cell_of(self, slot: int) -> Cell:
        return self.live.draws.each[self.turn.draws[slot]].cell

    def suits(self, slot: int, sides: int) -> bool:
        return self.live.draws.suits(self.turn.draws[slot], sides)

    def some_games(self, standing_class: int, count: int) -> Ints:
        games = self.games[standing_class]
        return games.take((self.rng.random(count) * len(games)).astype(np.intp))

    def scores(self, codes: Codes, games: Ints) -> Floats:
        """The turn's score for each column of codes, which has a row for each slot."""
        return np.asarray(self.run(codes, games, []).points(self._watched).sum(axis=0))

    def on_show(self, codes: Codes, games: Ints) -> NDArray[np.bool_]:
        """Where each slot's cell shows what its draw gave."""
        cells = [self.cell_of(slot) for slot in range(len(codes))]
        drawn = [*self.live.draws.chosen(dict(zip(self.turn.draws, codes, strict=True))).values()]
        return np.asarray(self.run(codes, games, cells).numbers(cells) == drawn)

    def run(self, codes: Codes, games: Ints, also_watch: list[Cell]) -> Run:
        chosen = {draw: each[games] for draw, each in self._borrowed.items()}
        chosen.update(zip(self.turn.draws, codes, strict=True))
        run = self._calculator.recalculate(
            len(games),
            self.rng,
            watch=[*self._watched, *also_watch],
            draws=self.live.draws.chosen(chosen),
            inputs={cell: values[games] for cell, values in self._given.items()},
        )
        require_calculated(run, self._watched)
        return run


def require_calculated(run: Run, cells: list[Cell]) -> None:
    if problem := next(filter(None, map(run.problems.get, cells)), None):
        raise Unclear(f"{problem.cell} cannot be calculated: {problem.detail}")


def _points_of(cell: int, sample: SampleGames, live: LiveCells) -> Floats:
    known = sample.points[cell] if cell in sample.points else live.points[cell]
    return np.resize(known, sample.size)
