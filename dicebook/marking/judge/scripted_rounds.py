"""Play every round of the whole workbook on scripted dice."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.evaluator import Run
from dicebook.marking.draw_codes import Codes, Floats, Ints
from dicebook.marking.infer.sheet_turns import SampleGames, SheetPart, SheetTurn, best_other
from dicebook.marking.infer.turn_excerpt import require_calculated
from dicebook.marking.judge.scripted_turns import ScriptedTurns
from dicebook.marking.readings import PartReading
from dicebook.marking.score_shares import SAME_NUMBER

_GAMES_A_SCRIPT = 4  # a standing class comes up in a quarter of the steered games, or more
_LEADS = (-1, -1, 0, 0, 0, 1, 1, 2)  # that an opponent aims for: level, or just either side
_DRIFTING = 8  # one game in so many is left to reach large leads
_CODES_AT_ONCE = 20_000_000
_FEWEST_GAMES = 200


ChosenScripts = dict[SheetTurn, Ints]
"""Each turn's script in each of some games."""


class WrongTurns(NamedTuple):
    """The turns whose scores differ from their scripts', each with the games in which it does."""

    games: dict[SheetTurn, NDArray[np.bool_]]
    sample: SampleGames


class ScriptedRounds:
    def __init__(
        self,
        sheet: SheetPart,
        reading: PartReading,
        scripts: Mapping[SheetTurn, ScriptedTurns],
        rng: np.random.Generator,
    ) -> None:
        self._sheet, self._reading, self._scripts, self._rng = sheet, reading, scripts, rng
        self._live = sheet.live
        self._dealt: dict[SheetTurn, dict[int, int]] = {}

    def first_wrong_turns(self, player: int) -> WrongTurns | None:
        """Play until each of a player's turns has met each of its scripts, or one has slipped."""
        turns = self._sheet.turns[player]
        games = max(self._scripts[turn].size for turn in turns)
        players: Sequence[int] = [player]
        if self._reading.by_player[player].watches_totals:
            games, players = games * _GAMES_A_SCRIPT, range(len(self._sheet.turns))
        at_once = max(_CODES_AT_ONCE // sum(len(turn.draws) for turn in turns), _FEWEST_GAMES)
        for done in range(0, games, at_once):
            wrong = self._test(self._choose(min(at_once, games - done), players, player), player)
            if wrong.games:
                return wrong
        return None

    def whole_games(self, games: int, watch: Sequence[Cell]) -> tuple[ChosenScripts, Run]:
        """Some games in which every turn is scripted."""
        chosen = self._choose(games, range(len(self._sheet.turns)), None)
        feed = self._live.draws.chosen(self._codes(chosen))
        return chosen, self._live.calculator.recalculate(games, self._rng, watch=watch, draws=feed)

    def _test(self, chosen: ChosenScripts, player: int) -> WrongTurns:
        turns, codes = self._sheet.turns[player], self._codes(chosen)
        games, expected = len(chosen[turns[0]]), self._expected(chosen)
        numbers = sorted(cell for turn in turns for cell in turn.cells)
        cells = [self._live.cells[number] for number in numbers]
        watches = self._reading.by_player[player].watches_totals
        run = self._live.calculator.recalculate(
            games,
            self._rng,
            watch=cells,
            draws=self._live.draws.chosen(codes),
            inputs=self._totals(expected, games) if watches else {},
        )
        require_calculated(run, cells)
        sample = SampleGames(
            games, codes, expected | dict(zip(numbers, run.points(cells), strict=True))
        )
        wrong, went_wrong = {}, np.zeros(games, bool)
        for turn in turns:
            scripted = self._scripts[turn].scores[chosen[turn]]
            is_same = np.abs(sample.score(turn) - scripted) < SAME_NUMBER
            if (differs := ~is_same & ~went_wrong).any():
                wrong[turn] = differs
                went_wrong |= differs & watches  # later turns would see unscripted totals
        return WrongTurns(wrong, sample)

    def _codes(self, chosen: ChosenScripts) -> dict[int, Codes]:
        """A draw that several turns read takes its code from the one that rolls it."""
        spare: dict[int, Codes] = {}
        rolled: dict[int, Codes] = {}
        for turn, picks in chosen.items():
            scripts = self._scripts[turn]
            codes = list(scripts.codes.take(picks, axis=1))
            spare.update(zip(turn.draws, codes, strict=True))
            rolled |= {turn.draws[slot]: codes[slot] for slot in scripts.inferred.slots_rolled}
        return spare | rolled

    def _expected(self, chosen: ChosenScripts) -> dict[int, Floats]:
        """What each score cell is worth if its turn follows the script."""
        expected: dict[int, Floats] = {}
        for turn, scripts in chosen.items():
            expected |= dict.fromkeys(turn.cells, np.zeros(len(scripts)))
            expected[turn.cells[0]] = self._scripts[turn].points[scripts]
        return expected

    def _totals(self, expected: dict[int, Floats], games: int) -> dict[Cell, NDArray[Any]]:
        """The sheet's running totals, worked out from the scripted scores.

        With these given, no round waits for the one before, and all can be calculated at once.
        """
        cells, sheet = self._live.cells, self._sheet
        if not (totals := [cells[cell] for cell in sheet.running_totals]):
            return {}
        scores = {cells[cell]: expected[score] for cell, (_, score) in sheet.score_cells.items()}
        run = self._live.calculator.recalculate(games, self._rng, watch=totals, inputs=scores)
        numbers = run.numbers(totals)
        values = run.values(totals) if np.isnan(numbers).any() else numbers
        return dict(zip(totals, values, strict=True))

    def _choose(self, games: int, players: Sequence[int], tested: int | None) -> ChosenScripts:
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
                tables = self._reading.by_player[player]
                opponent = best_other(seen, player, part) if tables.watches_totals else seen[0]
                classes = tables.classes_of(round_ + 1, totals[player], opponent)
                deficit = None if tested in (None, player) else totals[tested] - totals[player]
                chosen[turn] = self._pick(turn, classes, deficit)
                totals[player] += self._scripts[turn].points[chosen[turn]]
        return chosen

    def _pick(self, turn: SheetTurn, classes: Ints, deficit: Floats | None) -> Ints:
        scripts = self._scripts[turn]
        chosen = scripts.in_turn(classes, self._dealt.setdefault(turn, {}))
        if deficit is not None:
            close = scripts.scoring(classes, deficit + self._rng.choice(_LEADS, len(classes)))
            chosen = np.where(np.arange(len(classes)) % _DRIFTING, close, chosen)
        return chosen
