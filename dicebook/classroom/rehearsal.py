"""Play every round of the whole workbook on scripted dice."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dicebook.classroom.bench import require_calculated
from dicebook.classroom.draws import Codes, Feed, Floats, Ints
from dicebook.classroom.readings import Reading
from dicebook.classroom.scripts import Scripts
from dicebook.classroom.survey import points
from dicebook.classroom.turns import Sample, SheetPart, SheetTurn, best_other
from dicebook.evaluator import Cell, Run

_GAMES_A_SCRIPT = 4  # a stance comes up in about a quarter of the steered games, or more
_LEADS = (-1, -1, 0, 0, 0, 1, 1, 2)
_DRIFTING = 8  # one game in so many is left to reach large leads
_VALUES_AT_ONCE = 30_000_000
_FEWEST_GAMES = 400


@dataclass(frozen=True)
class Performance:
    """Some games, with each turn's script and what the workbook made of it."""

    chosen: dict[SheetTurn, Ints]
    sample: Sample
    run: Run


class Rehearsal:
    def __init__(
        self,
        sheet: SheetPart,
        reading: Reading,
        scripts: Mapping[SheetTurn, Scripts],
        rng: np.random.Generator,
    ) -> None:
        self._sheet, self._reading, self._scripts, self._rng = sheet, reading, scripts, rng
        self._dealt: dict[SheetTurn, dict[int, int]] = {}

    def test(self, player: int) -> Iterator[Performance]:
        """Enough games for each of a player's turns to meet each of its scripts."""
        turns = self._sheet.turns[player]
        games = max(self._scripts[turn].size for turn in turns)
        players: Sequence[int] = [player]
        if self._reading.rulebooks[player].watches_totals:
            games, players = games * _GAMES_A_SCRIPT, range(len(self._sheet.turns))
        behind = self._sheet.survey.upstream(cell for turn in turns for cell in turn.cells)
        at_once = max(_VALUES_AT_ONCE // len(behind), _FEWEST_GAMES)
        for done in range(0, games, at_once):
            yield self.perform(min(at_once, games - done), players, player)

    def perform(
        self, games: int, players: Sequence[int], tested: int | None, watch: Sequence[Cell] = ()
    ) -> Performance:
        survey, chosen = self._sheet.survey, self._choose(games, players, tested)
        codes: dict[int, Codes] = {}
        for turn, scripts in chosen.items():
            codes.update(zip(turn.draws, self._scripts[turn].codes[:, scripts], strict=True))
        numbers = sorted(cell for turn in chosen for cell in turn.cells)
        cells = [survey.cells[number] for number in numbers]
        feed = Feed(survey.draws, codes)
        run = survey.calculator.recalculate(games, self._rng, watch=[*cells, *watch], draws=feed)
        require_calculated(run, cells)
        shown = dict(zip(numbers, points(run, cells), strict=True))
        return Performance(chosen, Sample(games, codes, shown), run)

    def slips(self, performance: Performance) -> dict[SheetTurn, NDArray[np.bool_]]:
        """The turns whose scores differ from their scripts', and in which games."""
        found = {}
        astray = np.zeros(performance.sample.size, bool)
        for turn in filter(performance.chosen.__contains__, self._sheet.in_order):
            expected = self._scripts[turn].scores[performance.chosen[turn]]
            differs = ~(np.abs(performance.sample.score(turn) - expected) < 1e-9)
            if self._reading.rulebooks[turn.player].watches_totals:
                differs &= ~astray  # after one slip, the totals are no longer the script's
            if differs.any():
                found[turn] = differs
                astray |= differs
        return found

    def _choose(
        self, games: int, players: Sequence[int], tested: int | None
    ) -> dict[SheetTurn, Ints]:
        """Opponents keep close to the tested player, for a level game is otherwise rare."""
        part, chosen = self._reading.part, {}
        order = list(players)
        if part.rules.round_start:
            order.sort(key=lambda player: player != tested)
        totals = np.zeros((len(self._sheet.turns), games))
        for round_ in range(len(self._sheet.turns[0])):
            seen = totals.copy() if part.rules.round_start else totals
            for player in order:
                turn = self._sheet.turns[player][round_]
                rulebook, opponent = self._reading.rulebooks[player], best_other(seen, player, part)
                stances = rulebook.stances(round_ + 1, totals[player], opponent)
                deficit = None if tested in (None, player) else totals[tested] - totals[player]
                chosen[turn] = self._pick(turn, stances, deficit)
                totals[player] += np.nan_to_num(self._scripts[turn].scores[chosen[turn]])
        return chosen

    def _pick(self, turn: SheetTurn, stances: Ints, deficit: Floats | None) -> Ints:
        scripts = self._scripts[turn]
        chosen = scripts.in_turn(stances, self._dealt.setdefault(turn, {}))
        if deficit is not None:
            close = scripts.scoring(stances, deficit + self._rng.choice(_LEADS, len(stances)))
            chosen = np.where(np.arange(len(stances)) % _DRIFTING, close, chosen)
        return chosen
