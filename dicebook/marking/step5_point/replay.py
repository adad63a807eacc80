"""Play the rules on a sheet's own dice.

The sheet's draws are in reading order, but it does not say which draw is which die. So at each roll
the next few are tried, and those are taken under which the sheet agrees with the rules most often.
That serves a row for each round, where unused re-rolls are skipped, as well as a row for each roll.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice, permutations, starmap
from typing import NamedTuple

import numpy as np

from dicebook.game import Part
from dicebook.game.expression import Face, Number
from dicebook.game.turn_model import Dice
from dicebook.marking.chances import Floats
from dicebook.rules.turn import Decision, Fate, Roll, Standing, Throw, Turn

Draws = tuple[int, ...]
"""Places among a turn's draws."""

_SKIPPED_DRAWS = 4  # the most that may lie unused before those of the next roll
_MOST_CHOICES = 40
_TRIALS_TO_CHOOSE_BY = 150
_CLEARLY_BETTER = 0.15  # in agreement, for other draws to be taken than the very next
_ROUGHLY_AGREES = 0.15
_NEARLY_ALL = 0.95
_MOST_ROLLS = 30
_FEWEST_TRIALS = 12


class Rolled(NamedTuple):
    """A turn's dice in each of some trials, with what the sheet made of them."""

    faces: Callable[[Dice, int], Sequence[Face | None]]
    """Gives what a draw shows in each trial, if it is taken for a die of some kind."""
    draw_count: int
    results: Floats
    standings: list[Standing]

    @classmethod
    def of_shares(cls, shares: Floats, results: Floats, standings: list[Standing]) -> "Rolled":
        """Take each draw's range to be shared among a die's faces in their order."""

        @cache
        def faces(dice: Dice, draw: int) -> list[Face]:
            ends = np.cumsum(dice.weights or [1] * len(dice.faces)) / dice.ways
            return [dice.faces[side] for side in np.searchsorted(ends, shares[draw], "right")]

        return cls(faces, len(shares), results, standings)

    @classmethod
    def of_faces(cls, shown: np.ndarray, results: Floats, standings: list[Standing]) -> "Rolled":
        @cache
        def faces(dice: Dice, draw: int) -> list[Face | None]:
            return [value if value in dice.faces else None for value in shown[draw]]

        return cls(faces, len(shown), results, standings)

    def scores(self, trial: int, score: Number | None) -> bool:
        """Whether the sheet has some score in one trial."""
        return score is not None and abs(self.results[trial] - float(score)) < 1e-6


class ReplayedRoll(NamedTuple):
    roll: Roll
    decision: Decision
    draws: Draws


class Replayed(NamedTuple):
    """One trial, as the rules play it."""

    steps: list[ReplayedRoll]
    score: Number | None
    """None if the sheet has no dice for a roll that is due."""
    agrees: bool


class DrawsOfRoll(NamedTuple):
    """The draws that serve for one roll."""

    draws: Draws
    agreement: float
    """The share of the turns that then end on which the sheet has the right score."""


class Referee:
    """Applies one player's rules. `least_cap` is as in `PartToMark`."""

    def __init__(self, part: Part, player: int, least_cap: int | None) -> None:
        self.turn = Turn.of(part, player)
        self.rules = part.rules
        self._least_cap = least_cap
        self._land = cache(self._land_faces)
        self.first_choice: DrawsOfRoll | None = None
        """That of the first roll, in the latest replay."""

    def replay(self, rolled: Rolled, fewest: int = _FEWEST_TRIALS) -> list[Replayed | None]:
        """Play each trial. One is None if fewer than `fewest` trials take the same course."""
        steps: list[list[ReplayedRoll]] = [[] for _ in rolled.standings]
        scores: dict[int, Number | None] = {}
        throws = dict(enumerate(map(cache(self.turn.start), rolled.standings)))
        for depth in range(_MOST_ROLLS):
            courses: defaultdict[Hashable, dict[int, Throw]] = defaultdict(dict)
            for trial, throw in throws.items():
                courses[draws_of(steps[trial]), throw.fates][trial] = throw
            throws = {}
            for group in courses.values():
                stops = {trial: self.stop_at_cap(steps[trial]) for trial in group}
                is_capped = sum(starmap(rolled.scores, stops.items())) > _NEARLY_ALL * len(group)
                used = draws_of(steps[min(group)])
                choice = None if is_capped else self.choose_draws(rolled, group, used)
                if not depth:
                    self.first_choice = choice
                # A turn that runs out of dice after its second roll lacks room, and is left out.
                if choice is None and (depth == 1 or None not in stops.values()):
                    scores |= stops
                if choice is None or len(group) < fewest:
                    continue
                for trial, throw in group.items():
                    if step := self.step(rolled, trial, throw, choice.draws):
                        steps[trial].append(step)
                        if step.decision.throw:
                            throws[trial] = step.decision.throw
                        else:
                            scores[trial] = step.decision.score
        done = {at: Replayed(steps[at], it, rolled.scores(at, it)) for at, it in scores.items()}
        return list(map(done.get, range(len(steps))))

    def stop_at_cap(self, steps: Sequence[ReplayedRoll]) -> Number | None:
        """Give the score for stopping after some rolls, if a sheet may have its cap there."""
        may_stop = self._least_cap is not None and len(steps) > self._least_cap
        if not may_stop or not self.rules.score:
            return None
        return self.turn.stop(steps[-1].roll).score

    def choose_draws(
        self, rolled: Rolled, throws: dict[int, Throw], used: Draws
    ) -> DrawsOfRoll | None:
        """Find the draws for the next roll of some trials. None if the sheet has too few left."""
        sample = dict(islice(throws.items(), _TRIALS_TO_CHOOSE_BY))
        count = next(iter(sample.values())).fates.count(Fate.ROLL)
        choices = []
        for draws in islice(self._choices(rolled.draw_count, used, count), _MOST_CHOICES):
            choices.append(DrawsOfRoll(draws, self._agreement(rolled, sample, draws)))
            if choices[-1].agreement == 1:
                return choices[-1]
        if not choices:
            return None
        plainest, best = choices[0], max(choices, key=lambda choice: choice.agreement)
        # A spare re-roll can agree more often than a first roll that is wrongly acted on.
        is_first_roll = not used and plainest.agreement > _ROUGHLY_AGREES
        is_clearly_better = best.agreement > plainest.agreement + _CLEARLY_BETTER
        return best if is_clearly_better and not is_first_roll else plainest

    def _choices(self, draw_count: int, used: Draws, count: int) -> Iterator[Draws]:
        start = max(used, default=-1) + 1
        free = range(start, min(start + count + _SKIPPED_DRAWS, draw_count))
        if len(free) < count:
            return
        first = tuple(free[:count])
        yield first
        if not used and count == len(self.rules.single_dice):  # the kinds may come in any order
            for kinds in islice(permutations(self.rules.dice), 1, None):
                places = [die for it in kinds for die in range(count)[self.rules.spans[it.name]]]
                yield tuple(np.argsort(places).tolist())
        yield from islice(combinations(free, count), 1, None)

    def _agreement(self, rolled: Rolled, throws: dict[int, Throw], draws: Draws) -> float:
        agreed = []
        for trial, throw in throws.items():
            step = self.step(rolled, trial, throw, draws)
            if step is None or step.decision.score is not None:
                agreed.append(bool(step and rolled.scores(trial, step.decision.score)))
        return sum(agreed) / len(agreed) if agreed else 1

    def step(self, rolled: Rolled, trial: int, throw: Throw, draws: Draws) -> ReplayedRoll | None:
        """Land a throw on some draws, and decide. None if one of them shows no face."""
        pairs = zip(self.rules.single_dice, throw.fates, strict=True)
        kinds = [dice for dice, fate in pairs if fate is Fate.ROLL]
        faces = tuple(rolled.faces(*pair)[trial] for pair in zip(kinds, draws, strict=True))
        if None in faces:
            return None
        return ReplayedRoll(*self._land(throw, rolled.standings[trial], faces), draws)

    def _land_faces(
        self, throw: Throw, standing: Standing, faces: tuple[Face, ...]
    ) -> tuple[Roll, Decision]:
        in_turn = iter(faces)
        roll = self.turn.land(throw, standing, lambda _: next(in_turn))
        return roll, self.turn.decide(roll)


def draws_of(steps: Sequence[ReplayedRoll]) -> Draws:
    return tuple(draw for step in steps for draw in step.draws)
