"""Say what a sheet does where it leaves the rules, with a turn that shows it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from dicebook.cells import Cell
from dicebook.marking import quoting
from dicebook.marking.draw_codes import faces_of
from dicebook.marking.findings import Criterion, Finding, doubt, fault
from dicebook.marking.infer.dice_inference import InferredRoll, InferredTurn, try_steps
from dicebook.marking.infer.dice_matching import (
    best_match,
    first_choice,
    misscored,
    outcomes_of,
)
from dicebook.marking.judge import cells_to_fix
from dicebook.marking.judge.mistakes import (
    SHOWS_THE_DIE,
    TRIALS,
    is_uneven,
    unfair_die,
    wrong_play,
    wrong_range,
)
from dicebook.marking.judge.roll_scenes import MOSTLY, RollScenes
from dicebook.marking.judge.wrong_turns import (
    opening,
    path_of,
    score_shown,
    wrong_endings,
)
from dicebook.marking.score_shares import BEYOND_CHANCE, ScoreShares
from dicebook.marking.throw_tables import ThrowTable
from dicebook.rules.turn import Roll

_TRIALS_FOR_MATCHING = 1_500
_STEPS_TRIED = 6  # if none of the worst so many shows a clear fault, a person must look
_LATER_STEPS_TRIED = 2  # for a second slip, after a first roll that goes wrong
_UNRELATED = 0.05  # dice that agree less than this have no bearing on the score
_NO_COINCIDENCE = 16  # trials that all give the score for stopping, which no re-roll would
TURN: tuple[Criterion, ...] = ("dice", "rules", "strategy")
"""What cannot be judged of a turn that cannot be followed."""


def diagnose(inferred: InferredTurn) -> list[Finding]:
    """A fault for each criterion missed, or a doubt if the sheet may be right in its own way."""
    steps = sorted(inferred.wrong_rolls, key=lambda step: (step.depth, step.agreement))
    earliest = [step for step in steps if step.depth == steps[0].depth]
    results = []
    for step in earliest[:_STEPS_TRIED]:
        results.append(Diagnosis(inferred, step).findings())
        if results[-1][0].kind == "fault":
            break
    else:
        return results[0]
    if "dice" in results[-1][0].costs:  # a wrong die upsets all that follows it
        return results[-1]
    faults = {finding.costs: finding for finding in results[-1]}
    # Later steps were found through the first roll's dice, and mean nothing if those were not.
    later = steps[len(earliest) :] if earliest[0].agreement > _UNRELATED else []
    for step in later[:_LATER_STEPS_TRIED]:
        for finding in Diagnosis(inferred, step).findings():
            if finding.kind == "fault" and finding.costs in (("rules",), ("strategy",)):
                faults.setdefault(finding.costs, finding)
    return list(faults.values())


class Diagnosis:
    """One step, tried many more times."""

    def __init__(self, inferred: InferredTurn, step: InferredRoll) -> None:
        self._inferred, self._excerpt, self._step = inferred, inferred.excerpt, step
        self._turn = inferred.turn
        (self._trials,) = try_steps(inferred.excerpt, [step], [TRIALS])
        self._few = self._trials.first(_TRIALS_FOR_MATCHING)

    def findings(self) -> list[Finding]:
        step = self._step
        match = best_match(self._excerpt, step.table, step.free, self._few)
        agreement = match.agreement if match else 0
        if finding := self._odd_die() or self._stuck() or self._other_move(agreement):
            return [finding]
        if agreement < MOSTLY and not self._has_wrong_chances():
            return [self._cannot_follow()]
        if match is None:
            return [self._too_few_dice()]
        is_related = agreement > _UNRELATED or step.depth
        step.slots = (
            match.slots if is_related else first_choice(self._excerpt, step.table, step.free)
        )
        if finding := self._unfair_die():
            return [finding]
        return self._wrong_scores() or [self._cannot_follow()]

    def _has_wrong_chances(self) -> bool:
        options = self._excerpt.tables.chances(self._step.table, self._step.depth)
        return ScoreShares(self._trials.scores).distance(options) > BEYOND_CHANCE

    def _cannot_follow(self) -> Finding:
        cause = "the scores come up about as often as they should, but dicebook cannot see"
        place = self._turn.place
        return doubt(
            f"{self._turn.where}: {cause} how {place.address} follows from the dice.",
            place,
            costs=TURN,
        )

    def _odd_die(self) -> Finding | None:
        """A RANDBETWEEN whose range fits none of the game's dice."""
        draws, sides = self._excerpt.live.draws, self._step.table.sides
        all_sides = {len(dice.faces) for dice in self._excerpt.tables.part.rules.dice}
        for slot in self._step.free:
            bounds = draws.bounds(self._turn.draws[slot])
            fits_a_die = any(self._excerpt.suits(slot, each) for each in all_sides)
            cell, turn = self._excerpt.cell_of(slot), self._turn
            finding = wrong_range(turn.where, cell, turn.place, bounds, sides[0])
            if finding and not fits_a_die:
                return finding if self._has_wrong_chances() else None
        return None

    def _unfair_die(self) -> Finding | None:
        """A die whose cell shows other faces than its random number was meant to give."""
        live, step = self._excerpt.live, self._step
        for slot, dice in zip(step.slots or (), step.table.dice, strict=True):
            cell, faces = self._excerpt.cell_of(slot), np.array(dice.faces)
            if len(live.draws_in[live.numbers[cell]]) > 1 or faces.dtype.kind != "i":
                continue
            run = self._excerpt.run(self._trials.codes, self._trials.games, [cell])
            (seen,) = run.numbers([cell])
            meant = faces[faces_of(self._trials.codes[slot], len(faces))]
            is_the_die = cell != self._turn.place and np.mean(seen == meant) > SHOWS_THE_DIE
            is_ever_off = (seen != meant).any()
            if not (is_the_die and is_ever_off):
                shows_other_faces = is_ever_off and np.isin(seen, faces).all()
                if shows_other_faces:  # a fair die could be made that way too
                    return None if self._has_wrong_chances() else self._cannot_follow()
                continue
            if is_uneven(seen, dice.faces) and not live.reads[live.numbers[cell]]:
                return unfair_die(self._turn.where, cell, self._turn.place, seen, dice.faces)
        return None

    def _stuck(self) -> Finding | None:
        """The score no longer changes with any draw: always, or at some of the totals."""
        scores, place = self._trials.scores, self._turn.place
        if len(np.unique(scores)) > 1:
            trial = self._trial_that_stops()
            return None if trial is None else self._ends_early(trial, "stops and scores")
        if self._step.depth:
            return self._ends_early(
                0, "stops and scores" if self._step.stops else "always ends with"
            )
        cause = f"{place.address} shows {self._score_shown(0)} whatever the dice show"
        finding = wrong_play(f"{self._turn.where}: {cause}.", place, costs="rules")
        return replace(finding, costs=("rules", "strategy"))

    def _trial_that_stops(self) -> int | None:
        """One from a scene in which every trial has the score for stopping."""
        games = self._trials.games
        stopped = np.bincount(games, self._trials.scores == self._step.stop)
        always = np.where(stopped == np.bincount(games), stopped, 0)
        return int(np.argmax(games == always.argmax())) if always.max() >= _NO_COINCIDENCE else None

    def _ends_early(self, trial: int, does: str) -> Finding:
        place = self._turn.place
        text = (
            f"{self._opening(trial)} the sheet {does} {self._score_shown(trial)} ({place.address})"
        )
        cells = cells_to_fix.wrong_stop(self._roll_before(trial))
        return wrong_play(f"{text}; {self._should()}.", *cells, costs="strategy")

    def _other_move(self, agreement: float) -> Finding | None:
        """The sheet plays another roll better than the one that the strategy calls for."""
        if not self._step.depth:
            return None
        roll, free = self._last_roll(), self._step.free
        tables = list(self._other_tables(roll))
        pairs = [(m, t) for t in tables if (m := best_match(self._excerpt, t, free, self._few))]
        match, table = max(pairs, key=lambda pair: pair[0].agreement, default=(None, None))
        # The best of many moves may fit a little better by luck, so it has to halve the misses.
        if not (match and table) or match.agreement <= max((1 + agreement) / 2, MOSTLY):
            return None
        if match.agreement < 1 and not self._has_wrong_chances():
            return None
        cells = [self._excerpt.cell_of(slot) for slot in match.slots]
        does = f"re-rolls {quoting.dice_rolled(roll, table.throw.fates)} ({self._at(*cells)})"
        text = f"{self._opening(0)} the sheet {does}; {self._should()}."
        is_short = len(table.dice) < len(self._step.table.dice)
        cells = cells_to_fix.wrong_move(self._roll_before(0), rolls_too_few=is_short)
        return wrong_play(text, *cells, costs="strategy")

    def _roll_before(self, trial: int) -> RollScenes:
        step, _ = path_of(self._inferred, self._trials, trial)[self._step.depth - 1]
        return RollScenes(self._inferred, step, self._trials, trial)

    def _other_tables(self, roll: Roll) -> Iterator[ThrowTable]:
        tables, table = self._excerpt.tables, self._step.table
        for choice in tables.part.rules.choices:
            throw = tables.turn.follow(choice, roll).throw
            if throw and throw.fates != table.throw.fates:
                yield tables.table(table.standing_class, throw)

    def _too_few_dice(self) -> Finding:
        place, needed = self._turn.place, len(self._step.table.dice)
        cause = f"{place.address} has fewer random numbers behind it than the turn has dice"
        if self._step.depth:
            text = f"{self._opening(0)} {self._should()}, but {cause}."
            return wrong_play(text, place, costs="strategy")
        text = f"{self._turn.where}: {cause}; the first roll alone needs {needed}."
        return fault(text, place, mistake="A turn has too few dice", costs=TURN)

    def _wrong_scores(self) -> list[Finding]:
        step, trials = self._step, self._trials
        assert step.slots is not None
        outcomes = outcomes_of(step.table, step.slots, trials.codes)
        wrong = np.flatnonzero(misscored(step.table.scores[outcomes], trials.scores))
        if not wrong.size:
            return []
        scenes = RollScenes(self._inferred, step, trials, wrong[0])
        findings = list(wrong_endings(self._inferred, scenes))
        if findings and not step.depth and scenes.should_go_on.any() and not scenes.goes_on.any():
            place = self._turn.place
            text = f"{self._turn.where}: no re-roll ever changes the score in {place.address}."
            findings.append(wrong_play(text, place, costs="strategy"))
        return findings

    def _should(self) -> str:
        dice = quoting.dice_rolled(self._last_roll(), self._step.table.throw.fates)
        return f"it should re-roll {dice}"

    def _last_roll(self) -> Roll:
        step, outcome = path_of(self._inferred, self._trials, 0)[self._step.depth - 1]
        return step.table.rolls[outcome]

    def _opening(self, trial: int) -> str:
        path = path_of(self._inferred, self._trials, trial)[: self._step.depth]
        return opening(self._inferred, path, int(self._trials.games[trial]))

    def _score_shown(self, trial: int) -> str:
        return score_shown(self._inferred, self._trials, trial)

    def _at(self, *cells: Cell) -> str:
        return quoting.addresses(cells, self._turn.place)
