"""Work out which draws are the next roll, after every roll that goes on.

The search goes one roll deeper at a time. It fixes the dice so far, leaves every other draw to
chance, and looks for the draws that then behave as the rules say the next roll must.
"""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from dicebook.marking.draw_codes import Codes, Floats, codes_for, random_codes
from dicebook.marking.findings import Unclear
from dicebook.marking.infer.dice_matching import RollTrials, Slots, best_match, fits, outcomes_of
from dicebook.marking.infer.sheet_turns import SheetTurn
from dicebook.marking.infer.turn_excerpt import TurnExcerpt
from dicebook.marking.score_shares import SAME_NUMBER
from dicebook.marking.throw_tables import TOO_MANY_PATHS, ThrowTable

_ENDINGS = 64  # trials that end at a roll: wrong draws will not agree with so many by luck
_FIRST_ROLL_ENDINGS = 400  # more, since every later roll is found from this one
_PATHS = 16  # ways to reach a roll, so that one which is right by luck does not stand for all
_MOST_TRIALS = 4_000  # for a roll that seldom ends the turn
_MOST_CODES = 60_000_000  # 120 MB at once; a turn that needs more is left to a person


@dataclass(eq=False)
class InferredRoll:
    """A moment in the turn at which the rules call for a roll."""

    table: ThrowTable
    depth: int
    """The number of rolls before this one."""
    chance: float
    stop: float
    """What stopping instead would score."""
    paths: Codes
    """A few ways to get here: a column of codes for each."""
    used: NDArray[np.bool_]
    """The slots that those ways have used up."""
    slots: Slots | None = None
    agreement: float = 0.0
    stuck_on: float | None = None
    """The score, if it no longer changes with any draw."""
    following: dict[int, "InferredRoll"] = field(default_factory=dict)

    @property
    def free(self) -> list[int]:
        free: list[int] = (~self.used).nonzero()[0].tolist()
        return free

    @property
    def fits(self) -> bool:
        return self.agreement == 1

    @property
    def stops(self) -> bool:
        return self.stuck_on is not None and abs(self.stuck_on - self.stop) < SAME_NUMBER

    def arrivals(self, count: int, rng: np.random.Generator) -> Codes:
        """Codes that lead here, with the rest left to chance."""
        codes = random_codes(rng, len(self.used), count)
        codes[self.used] = self.paths[self.used].take(random_codes(rng, count) % _PATHS, axis=1)
        return codes


@dataclass(eq=False)
class InferredTurn:
    excerpt: TurnExcerpt
    levels: list[list[InferredRoll]]
    """The steps for the first roll, for the second, and so on."""

    @property
    def turn(self) -> SheetTurn:
        return self.excerpt.turn

    @property
    def cut_off(self) -> list[InferredRoll]:
        """The steps at which the sheet has run out of rolls, on every path alike."""
        last = self.levels[-1]
        is_stuck = all(step.stuck_on is not None and not step.fits for step in last)
        return last if is_stuck and len(self.levels) > 1 else []

    @property
    def rolls(self) -> int:
        """The most that a turn can have."""
        return len(self.levels) - bool(self.cut_off)

    @property
    def wrong_rolls(self) -> list[InferredRoll]:
        """The steps at which the sheet leaves the rules, earliest first."""
        return [step for level in self.levels[: self.rolls] for step in level if not step.fits]

    @property
    def share_wrong(self) -> float:
        """How much of the play is wrong, to choose between readings that are all wrong."""
        return sum(step.chance * (1 - step.agreement) for step in self.wrong_rolls)

    @cached_property
    def slots_rolled(self) -> list[int]:
        steps = (step for level in self.levels for step in level if step.fits)
        return sorted({slot for step in steps for slot in step.slots or ()})

    def retrace(self, standing_class: int, codes: Codes) -> Iterator[tuple[InferredRoll, int]]:
        """The steps and their outcomes, as far as they are known, for one column of codes."""
        step = next((s for s in self.levels[0] if s.table.standing_class == standing_class), None)
        while step and step.slots is not None:
            outcome = int(outcomes_of(step.table, step.slots, codes[:, None])[0])
            yield step, outcome
            step = step.following.get(outcome)


def infer_dice(excerpt: TurnExcerpt, least_rolls: int = 2) -> InferredTurn:
    """Follow the turn to its end, or to where the sheet leaves the rules.

    By default a wrong first roll is followed one further, to see how much else is right.
    """
    inferred = InferredTurn(excerpt, [])
    level = [_first_step(excerpt, standing_class) for standing_class in excerpt.games]
    while level:
        _match_level(excerpt, level)
        inferred.levels.append(level)
        is_wrong = not all(step.fits for each in inferred.levels for step in each)
        if is_wrong and len(inferred.levels) >= least_rolls:
            break
        level = _next_level(excerpt, level)
    return inferred


def try_steps(
    excerpt: TurnExcerpt, steps: list[InferredRoll], counts: list[int]
) -> list[RollTrials]:
    if sum(counts) * len(excerpt.turn.draws) > _MOST_CODES:
        raise Unclear(TOO_MANY_PATHS)
    pairs = list(zip(steps, counts, strict=True))
    codes = [step.arrivals(count, excerpt.rng) for step, count in pairs]
    games = [excerpt.some_games(step.table.standing_class, count) for step, count in pairs]
    scores = excerpt.scores(np.hstack(codes), np.concatenate(games))
    return list(map(RollTrials, codes, games, np.split(scores, np.cumsum(counts)[:-1])))


def land(
    step: InferredRoll, outcomes: NDArray[np.intp], codes: Codes, rng: np.random.Generator
) -> None:
    """Set the step's dice, in each column of codes, to an outcome."""
    assert step.slots is not None
    faces = np.unravel_index(outcomes, step.table.sides)
    for slot, sides, each in zip(step.slots, step.table.sides, faces, strict=True):
        codes[slot] = codes_for(each, sides, rng)


def _first_step(excerpt: TurnExcerpt, standing_class: int) -> InferredRoll:
    slots = len(excerpt.turn.draws)
    chance = len(excerpt.games[standing_class]) / len(excerpt.banked)
    paths, used = random_codes(excerpt.rng, slots, _PATHS), np.zeros(slots, bool)
    return InferredRoll(excerpt.tables.opening(standing_class), 0, chance, math.nan, paths, used)


def _trials_needed(step: InferredRoll) -> int:
    if not step.table.chance_to_end:
        raise Unclear("no result of one of the rolls ends the turn, so its dice cannot be found")
    endings = _ENDINGS if step.depth else _FIRST_ROLL_ENDINGS
    return min(math.ceil(endings / step.table.chance_to_end), _MOST_TRIALS)


def _match_level(excerpt: TurnExcerpt, level: list[InferredRoll]) -> None:
    known: dict[tuple[int, ...], list[Slots]] = {}  # most steps share their dice with another
    each = try_steps(excerpt, level, [_trials_needed(step) for step in level])
    for step, trials, shown in zip(level, each, _dice_on_show(excerpt, level, each), strict=True):
        if _all_same(trials.scores):
            step.stuck_on = float(trials.scores[0])
        guesses, free = known.setdefault(step.table.sides, []), step.free
        likely = filter(set(shown or free).issuperset, guesses)
        if slots := next((slots for slots in likely if fits(step.table, slots, trials)), None):
            step.slots, step.agreement = slots, 1.0
        elif match := best_match(excerpt, step.table, list(dict.fromkeys(shown + free)), trials):
            step.slots, step.agreement = match
            guesses += [match.slots] if step.fits else []


def _all_same(scores: Floats) -> bool:
    """An error is NaN, which equals nothing."""
    return bool((np.isnan(scores) if math.isnan(scores[0]) else scores == scores[0]).all())


def _dice_on_show(
    excerpt: TurnExcerpt, level: list[InferredRoll], each: list[RollTrials]
) -> list[list[int]]:
    """For each step, the free slots whose cells always show their draws.

    These are tried first where every ending scores the same, for then any draws may seem to fit.
    """
    if not any(step.table.has_one_score for step in level):
        return [[] for _ in level]
    codes, games = np.hstack([t.codes for t in each]), np.concatenate([t.games for t in each])
    ends = np.cumsum([len(trials.scores) for trials in each])
    shown = np.split(excerpt.on_show(codes, games), ends[:-1], axis=1)
    return [
        np.flatnonzero(own.all(axis=1) & ~step.used).tolist()
        for step, own in zip(level, shown, strict=True)
    ]


def _next_level(excerpt: TurnExcerpt, level: list[InferredRoll]) -> list[InferredRoll]:
    """Paths that leave the same faces on the table, rolled by the same draws, share a step."""
    alike: dict[Hashable, list[InferredRoll]] = {}
    for step in (step for step in level if step.slots):
        alike.setdefault((step.table, step.slots), []).append(step)
    ways: dict[Hashable, list[tuple[InferredRoll, int]]] = {}
    for steps in alike.values():
        pool = _pooled(steps, excerpt.rng)
        for step in steps:
            step.following = pool.following
        for outcome in pool.table.onward:
            table = excerpt.tables.after(pool.table, outcome)
            key = table, pool.table.throw.fates, pool.slots, pool.table.rolls[outcome].faces
            ways.setdefault(key, []).append((pool, outcome))
    return [_step_after(excerpt, each) for each in ways.values()]


def _pooled(steps: list[InferredRoll], rng: np.random.Generator) -> InferredRoll:
    """One step that stands for several, with paths through any of them."""
    first, *others = steps
    if not others:
        return replace(first, paths=first.paths.copy(), used=first.used.copy(), following={})
    picks = rng.integers(len(steps), size=_PATHS).tolist()
    paths = np.array([steps[pick].paths[:, path] for path, pick in enumerate(picks)]).T
    used = np.logical_or.reduce([step.used for step in steps])
    chance = sum(step.chance for step in steps)
    return replace(first, chance=chance, paths=paths, used=used, following={})


def _step_after(excerpt: TurnExcerpt, ways: list[tuple[InferredRoll, int]]) -> InferredRoll:
    """Every way rolled the same draws last, and they show the same faces."""
    last, landed = _pooled([before for before, _ in ways], excerpt.rng), ways[0][1]
    land(last, np.full(_PATHS, landed), last.paths, excerpt.rng)
    last.used[list(last.slots or ())] = True
    table, stop = excerpt.tables.after(last.table, landed), float(last.table.stops[landed])
    chance = last.chance / len(last.table.rolls)
    step = InferredRoll(table, last.depth + 1, chance, stop, last.paths, last.used)
    for before, outcome in ways:
        before.following[outcome] = step
    return step
