"""One turn's formulas, lifted out of the workbook so that they can be tried many times."""

import numpy as np
from numpy.typing import NDArray

from dicebook.classroom.draws import Codes, Feed, Floats, Ints
from dicebook.classroom.excerpt import excerpt
from dicebook.classroom.marks import Unclear
from dicebook.classroom.rulebook import Rulebook
from dicebook.classroom.survey import Survey, points
from dicebook.classroom.turns import Sample, SheetPart, SheetTurn
from dicebook.evaluator import Cell, Run

MOST_DRAWS = 2_000


class Bench:
    """The rest of the game comes from a sample. A scene is one recalculation of that sample.

    A slot is a place among the turn's own draws.
    """

    def __init__(
        self,
        sheet: SheetPart,
        turn: SheetTurn,
        rulebook: Rulebook,
        sample: Sample,
        rng: np.random.Generator,
    ) -> None:
        self.survey, self.turn, self.rulebook, self.rng = sheet.survey, turn, rulebook, rng
        survey, scores = sheet.survey, sheet.score_cells
        live = survey.upstream(turn.cells, lambda c: c not in scores or scores[c][0] is turn)
        given = {source for cell in live for source in survey.reads[cell]} - live
        self._calculator = excerpt(survey.calculator, [survey.cells[cell] for cell in live])
        self._given = {
            survey.cells[cell]: _points_of(scores[cell][1], sample, survey) for cell in given
        }
        borrowed = set(survey.draws_of(live)).difference(turn.draws)
        self._borrowed = {draw: sample.codes[draw] for draw in borrowed if draw in sample.codes}
        self._watched = [survey.cells[cell] for cell in turn.cells]
        self.banked, self.opponent = sheet.standing(turn, sample, rulebook.part)
        self.stances = rulebook.stances(turn.round + 1, self.banked, self.opponent)
        self.scenes = {
            stance: np.flatnonzero(self.stances == stance)
            for stance in np.unique(self.stances).tolist()
        }
        self.is_surveyed = sample is sheet.sample
        """False when the scenes are a rehearsal's, which hold more of the close games."""
        self._check_against(sample)

    def _check_against(self, sample: Sample) -> None:
        """Nothing is concluded from an excerpt that behaves otherwise than the whole workbook."""
        if 0 < len(self.turn.draws) <= MOST_DRAWS:
            codes = np.array([sample.codes[draw] for draw in self.turn.draws])
            scores = self.scores(codes, np.arange(sample.size))
            if np.array_equal(scores, sample.score(self.turn), equal_nan=True):
                return
        raise Unclear(f"the dice behind {self.turn.place} cannot be told from those of other turns")

    def cell_of(self, slot: int) -> Cell:
        return self.survey.draws.each[self.turn.draws[slot]].cell

    def suits(self, slot: int, sides: int) -> bool:
        return self.survey.draws.suits(self.turn.draws[slot], sides)

    def some_scenes(self, stance: int, count: int) -> Ints:
        return self.rng.choice(self.scenes[stance], count)

    def scores(self, codes: Codes, scenes: Ints) -> Floats:
        """The turn's score for each column of codes, which has a row for each slot."""
        return np.asarray(points(self.run(codes, scenes, []), self._watched).sum(axis=0))

    def on_show(self, codes: Codes, scenes: Ints) -> NDArray[np.bool_]:
        """Where each slot's cell shows what its draw gave."""
        cells = [self.cell_of(slot) for slot in range(len(codes))]
        drawn = list(map(self.survey.draws.results, self.turn.draws, codes))
        return np.asarray(self.run(codes, scenes, cells).numbers(cells) == drawn)

    def run(self, codes: Codes, scenes: Ints, also_watch: list[Cell]) -> Run:
        chosen = {draw: each[scenes] for draw, each in self._borrowed.items()}
        chosen.update(zip(self.turn.draws, codes, strict=True))
        run = self._calculator.recalculate(
            len(scenes),
            self.rng,
            watch=[*self._watched, *also_watch],
            draws=Feed(self.survey.draws, chosen),
            inputs={cell: values[scenes] for cell, values in self._given.items()},
        )
        require_calculated(run, self._watched)
        return run


def require_calculated(run: Run, cells: list[Cell]) -> None:
    if problem := next(filter(None, map(run.problems.get, cells)), None):
        raise Unclear(f"{problem.cell} cannot be calculated: {problem.detail}")


def _points_of(cell: int, sample: Sample, survey: Survey) -> Floats:
    known = sample.points[cell] if cell in sample.points else survey.points[cell]
    return np.resize(known, sample.size)
