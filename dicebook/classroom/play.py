"""Check that every turn of a part is played by the rules, under one reading."""

import math
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from dicebook.classroom import wording
from dicebook.classroom.bench import Bench
from dicebook.classroom.diagnosis import Diagnosis, diagnose, wrong_turn
from dicebook.classroom.marks import Finding, Unclear, doubt, note
from dicebook.classroom.matching import Trials
from dicebook.classroom.readings import REROLLS, Reading
from dicebook.classroom.rehearsal import Rehearsal, Slips
from dicebook.classroom.scripts import Scripts
from dicebook.classroom.turns import Sample, SheetPart, SheetTurn
from dicebook.classroom.wiring import Wiring, learn
from dicebook.game.knobs import UNLIMITED
from dicebook.wording import counted, listed

NEVER = 1e-6
"""A limit on rolls that a turn reaches this seldom counts as none."""
RARELY = 1e-4
"""A sheet may show what it likes for a turn that outlasts it this seldom."""
OFTEN = 0.02
_MOST_WIRINGS = 8  # for one player: the usual rows, and those that are built differently
_MODEL_ROUND = 3  # late enough for a player to be ahead, level or behind


@dataclass
class Departure:
    """A turn that leaves the rules. Explaining it is slow, so that waits until it is wanted."""

    wiring: Wiring
    finding: Finding | None = None
    others: list[SheetTurn] = field(default_factory=list)
    """More turns that give wrong scores."""
    is_general: bool = False
    """Whether other rounds fail in the same way."""
    is_explained: bool = False
    """Whether it comes of borrowed dice, which are reported instead."""

    def explain(self, rounds: str) -> Finding:
        finding = self.finding or diagnose(self.wiring)
        if finding.kind == "fault" and (self.is_general or len(self.others) > 5):
            return replace(finding, text=f"{finding.text} Other {rounds} go wrong too.")
        if finding.kind == "fault" and self.others:
            cells = wording.addresses((t.place for t in self.others), self.wiring.bench.turn.place)
            return replace(finding, text=f"{finding.text} Look at {cells} too.")
        return finding


class Play:
    def __init__(self, sheet: SheetPart, reading: Reading, rng: np.random.Generator) -> None:
        self.sheet, self.reading, self._rng = sheet, reading, rng
        self.scripts: dict[SheetTurn, Scripts] = {}
        self.departures: dict[int, Departure] = {}
        """By player."""
        self._models: dict[int, Wiring] = {}
        self._learnt: Counter[int] = Counter()

    def check(self) -> None:
        players = range(len(self.sheet.turns))
        for player in players:
            self._wire(player)
        for player in players:
            while self._can_rehearse(player) and (slips := self.rehearsal().first_slips(player)):
                self._look_into(slips)

    @property
    def misfit(self) -> float:
        """0 if every turn is right. Among wrong readings, the least is the one that was meant."""
        return sum(
            each.wiring.misfit + each.is_general + (1 + len(each.others)) / len(self.sheet.in_order)
            for each in self.departures.values()
        )

    def rehearsal(self) -> Rehearsal:
        return Rehearsal(self.sheet, self.reading, self.scripts, self._rng)

    def draws_rolled(self, turn: SheetTurn) -> list[int]:
        """The draws that are dice of a turn: all of its own, if that is not known."""
        if turn not in self.scripts:
            return list(turn.draws)
        return [turn.draws[slot] for slot in self.scripts[turn].wiring.slots_rolled]

    def settings(self) -> dict[str, str]:
        """The reading, with the sheet's own limit on re-rolls."""
        if self.reading.rulebooks[0].least_cap is None:
            return self.reading.settings
        caps = [_cap(self._models[player]) for player in sorted(self._models)]
        if len(set(caps)) > 1:
            caps = [f"{cap} for player {player}" for player, cap in enumerate(caps, 1)]
        return self.reading.settings | {REROLLS: listed(list(dict.fromkeys(caps)))}

    def remarks(self) -> list[Finding]:
        """What there is to say about turns that outlast the sheet."""
        return [each for wiring in self._models.values() if (each := _room_remark(wiring))]

    def _wire(self, player: int) -> None:
        """Learn one usual turn, and expect the same of every turn with as many draws."""
        turns = self.sheet.turns[player]
        if player in self.sheet.tangled and not self.reading.rulebooks[player].watches_totals:
            raise Unclear(
                f"the dice behind {turns[-1].place} cannot be told from other turns' dice"
            )
        ((usual, _),) = Counter(len(turn.draws) for turn in turns).most_common(1)
        alike = [turn for turn in turns if len(turn.draws) == usual]
        first, *others = alike[_MODEL_ROUND:] + alike[:_MODEL_ROUND]
        if not self._adopt(first, self.sheet.sample, alike):
            second = self._learn(others[0] if others else first, self.sheet.sample)
            self.departures[player].is_general = _departure(second, second) is not None
        for turn in turns:
            if turn not in self.scripts and player not in self.departures:
                self._adopt(turn, self.sheet.sample, [t for t in turns if t not in self.scripts])

    def _learn(self, turn: SheetTurn, sample: Sample) -> Wiring:
        rulebook = self.reading.rulebooks[turn.player]
        return learn(Bench(self.sheet, turn, rulebook, sample, self._rng))

    def _adopt(self, turn: SheetTurn, sample: Sample, alike: list[SheetTurn]) -> bool:
        """Learn a turn. If it is right, script it and the turns that may be like it."""
        self._learnt[turn.player] += 1
        by_round = "round" in self.reading.rulebooks[turn.player].turn.names
        if self._learnt[turn.player] > _MOST_WIRINGS + by_round * len(self.sheet.turns[0]):
            raise Unclear("too many of its rounds are each built in a way of their own")
        wiring = self._learn(turn, sample)
        model = self._models.setdefault(turn.player, wiring)
        if departure := _departure(wiring, model):
            self.departures[turn.player] = departure
            return False
        scripts = Scripts(wiring, self._rng)
        self.scripts |= {each: scripts for each in alike if len(each.draws) == len(turn.draws)}
        return True

    def _can_rehearse(self, player: int) -> bool:
        if self.reading.rulebooks[player].watches_totals:
            return not self.departures
        return player not in self.departures

    def _look_into(self, slips: Slips) -> None:
        """Learn the first turn that slipped afresh: it may only be built in another way."""
        (turn, *others), sample = slips.games, slips.sample
        wiring = self.scripts[turn].wiring
        if wiring.bench.turn is not turn or wiring.bench.is_surveyed:
            if self._adopt(turn, sample, [turn, *others]):
                return
        else:
            self.departures[turn.player] = self._counterexample(wiring, slips.games[turn], sample)
        self.departures[turn.player].others = others

    def _counterexample(
        self, wiring: Wiring, wrong: NDArray[np.bool_], sample: Sample
    ) -> Departure:
        """A turn that is right on most paths, and slips on its own scripts all the same."""
        turn = wiring.bench.turn
        bench = Bench(self.sheet, turn, wiring.bench.rulebook, sample, self._rng)
        codes = np.array([sample.codes[draw] for draw in turn.draws])
        trials = Trials(codes, np.arange(sample.size), sample.score(turn))
        known = {step.table.stance for step in wiring.levels[0]}
        games = np.flatnonzero(wrong & np.isin(bench.stances, list(known)))
        if not games.size:
            raise Unclear("the strategy depends on the totals in more ways than dicebook can try")
        return Departure(wiring, wrong_turn(Wiring(bench, wiring.levels), trials, int(games[0])))


def _departure(wiring: Wiring, model: Wiring) -> Departure | None:
    if wiring.misfits:
        return Departure(wiring)
    if wiring.rolls != model.rolls:
        # Any limit on re-rolls will do, but it must be the same in every round.
        short, long = sorted((wiring, model), key=lambda each: each.rolls)
        if short.cut_off:
            finding = Diagnosis(short, short.cut_off[0]).finding()
            text = f"{finding.text} {long.bench.turn.place.address} does go on."
            return Departure(short, replace(finding, text=text))
    if wiring.cut_off and not _is_a_cap(wiring) and _chance_cut_off(wiring) > OFTEN:
        step = next((step for step in wiring.cut_off if not step.stops), wiring.cut_off[0])
        return Departure(wiring, Diagnosis(wiring, step).finding())
    return None


def _is_a_cap(wiring: Wiring) -> bool:
    """Whether the sheet re-rolls often enough, and lets its last roll stand."""
    least, stops = wiring.bench.rulebook.least_cap, all(step.stops for step in wiring.cut_off)
    return least is not None and wiring.rolls > least and stops


def _chance_cut_off(wiring: Wiring) -> float:
    return math.fsum(step.chance for step in wiring.cut_off)


def _cap(wiring: Wiring) -> str:
    is_reached = _is_a_cap(wiring) and _chance_cut_off(wiring) > NEVER
    return str(wiring.rolls - 1) if is_reached else UNLIMITED


def _room_remark(wiring: Wiring) -> Finding | None:
    chance, place = _chance_cut_off(wiring), wiring.bench.turn.place
    if chance <= NEVER or _is_a_cap(wiring):
        return None
    room = f"The scores from {place} have room for {counted(wiring.rolls, 'roll')}"
    text = f"{room}. About 1 turn in {round(1 / chance):,} needs more, and is left unfinished."
    return note(text, place) if chance < RARELY else doubt(text, place)
