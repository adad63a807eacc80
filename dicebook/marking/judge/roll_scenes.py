"""Watch every cell of a turn at one roll: each outcome, with the later dice left to chance."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.marking.draw_codes import Codes, Floats, random_codes
from dicebook.marking.infer.dice_inference import InferredRoll, InferredTurn, land
from dicebook.marking.infer.dice_matching import RollTrials, misscored
from dicebook.rules.turn import Decision, Roll

MOSTLY = 0.5  # dice that agree this well are the sheet's dice, and the rest is its mistake
_TRIES = 16  # of each scene; a die that is rolled shows one face in them all once in 10**11
_SCENES = 900  # enough for each outcome of two dice in 25 games
_MOST_VALUES = 5_000_000  # 40 MB; a turn with very many cells gets fewer scenes
_TEXT, _ERROR = 1e12, -1e12  # beyond any number that a turn shows

Mask = NDArray[np.bool_]


class Scene(NamedTuple):
    """One way to come to a roll, in one game, and one outcome of the roll."""

    step: InferredRoll
    outcome: int

    @property
    def roll(self) -> Roll:
        return self.step.table.rolls[self.outcome]

    @property
    def decision(self) -> Decision:
        return self.step.table.decisions[self.outcome]


class RollScenes:
    """The scenes of `step` come first, starting with those of one trial that went wrong."""

    def __init__(self, inferred: InferredTurn, step: InferredRoll, trials: RollTrials, trial: int):
        self.excerpt = excerpt = inferred.excerpt
        self.scenes: list[Scene] = []
        level = inferred.levels[step.depth]
        steps = [step, *(s for s in level if s is not step and s.slots and s.agreement > MOSTLY)]
        each = max(min(_SCENES, _MOST_VALUES // _TRIES // len(excerpt.cells)) // len(steps), 1)
        codes, games = [], []
        for other in steps:
            ways = max(each // len(other.table.rolls), 1)
            paths = other.arrivals(ways, excerpt.rng)
            own_games = excerpt.some_games(other.table.standing_class, ways)
            if other is step:
                paths[:, 0], own_games[0] = trials.codes[:, trial], trials.games[trial]
            codes.append(self._land(other, paths))
            games.append(own_games.repeat(len(other.table.rolls) * _TRIES))
        all_codes, all_games = np.hstack(codes), np.concatenate(games)
        self.trials = RollTrials(all_codes, all_games, excerpt.scores(all_codes, all_games))
        self.scores = np.nan_to_num(self.trials.scores, nan=_ERROR).reshape(-1, _TRIES)[:, 0]
        self.goes_on: Mask = _varies(np.nan_to_num(self.trials.scores, nan=_ERROR))
        """Where the sheet's score still changes with other dice."""
        if not excerpt.tables.watches_totals:  # a score that is seldom changed may seem settled
            going = set(compress(self.scenes, self.goes_on))
            self.goes_on = np.array([scene in going for scene in self.scenes])
        self.expected = np.array([s.step.table.scores[s.outcome] for s in self.scenes])
        self.should_go_on: Mask = np.isnan(self.expected)
        self.misscored: Mask = ~self.goes_on & misscored(self.expected, self.scores)
        self.overruns: Mask = self.goes_on & ~self.should_go_on
        self.ends_rightly: Mask = ~(self.misscored | self.goes_on | self.should_go_on)
        self.is_own: Mask = np.array([scene.step is step for scene in self.scenes])

    def _land(self, step: InferredRoll, paths: Codes) -> Codes:
        rng, count = self.excerpt.rng, len(step.table.rolls)
        outcomes = np.tile(np.arange(count), paths.shape[1])
        self.scenes += [Scene(step, outcome) for outcome in outcomes.tolist()]
        codes = paths.repeat(count, axis=1)
        land(step, outcomes, codes, rng)
        codes = codes.repeat(_TRIES, axis=1)
        later = [slot for slot in step.free if slot not in (step.slots or ())]
        codes[later] = random_codes(rng, len(later), codes.shape[1])
        return codes

    def wrong_trial(self, scene: int) -> int:
        """A try of a scene whose score is wrong, if any is."""
        return scene * _TRIES + int(self._wrong_tries(scene).argmax())

    def shows_wrong_score(self, scene: int) -> bool:
        return bool(self._wrong_tries(scene).any())

    def _wrong_tries(self, scene: int) -> Mask:
        return misscored(self.expected[[scene]], self.trials.scores.reshape(-1, _TRIES)[scene])

    @cached_property
    def _values(self) -> Floats:
        """Each text has a number of its own here."""
        cells = [self.excerpt.live.cells[cell] for cell in self.excerpt.cells]
        run = self.excerpt.run(self.trials.codes, self.trials.games, cells)
        words, numbers = run.words(cells)[0], np.nan_to_num(run.points(cells), nan=_ERROR)
        return np.where(words >= 0, _TEXT + words, numbers)

    @cached_property
    def shows(self) -> dict[int, Floats]:
        """What each cell shows in the first try of each scene."""
        return dict(zip(self.excerpt.cells, self._values[:, ::_TRIES], strict=True))

    @cached_property
    def varies(self) -> dict[int, Mask]:
        """The scenes in which each cell changes with the later dice."""
        return dict(zip(self.excerpt.cells, map(_varies, self._values), strict=True))

    def earliest(self, cells: Sequence[int]) -> list[int]:
        """Those of some cells that depend on none of the others."""
        live, own = self.excerpt.live, set(self.excerpt.cells)
        readers = {reader for cell in cells for reader in live.readers[cell]} & own
        return sorted(set(cells) - live.downstream(readers, own.__contains__), key=live.position)


def _varies(values: Floats) -> Mask:
    return np.asarray(np.ptp(values.reshape(-1, _TRIES), axis=1) > 0)


def settles(keys: Sequence[Hashable], results: Sequence[Hashable]) -> bool:
    """Whether the same key always comes with the same result."""
    return len(set(zip(keys, results, strict=True))) == len(set(keys))
