"""Play a part with chosen dice, to get rows and whole sheets to try its formulas on.

A *script* is a whole turn on chosen dice: a list of rolls, each with its decision. It suits one
standing class, such as "well behind". When play first comes to a class, `PlayerScripts` *explores*
it, if the budget allows: it makes scripts that try the strategy's rules, which are *waiting* until
a game takes them. It also keeps a script for each score and for each way of ending, to pick from.

Two kinds of game are made, each as an `ExpectedSheet`, the values that its sheet should show:

- A *steered* game takes a waiting script whenever the standing has one. Its other turns push the
  totals in varied ways, to reach the standings that still have scripts waiting.
- A *patterned* game picks all its turns by one rule, such as "always the longest" or "end each
  round level". A count or a verdict that skips a row is wrong only when that row matters to it.
"""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from random import Random
from typing import NamedTuple

from dicebook.crosscheck.expected.play import play_part
from dicebook.crosscheck.expected.rolls import PlayerColumns, TakenTurn
from dicebook.crosscheck.expected.sheet import ExpectedSheet
from dicebook.crosscheck.scenarios.player_scripts import (
    LONGEST,
    ClassScripts,
    Effort,
    PlayerScripts,
)
from dicebook.crosscheck.scenarios.turn_sampler import Script
from dicebook.errors import InputError
from dicebook.game import Part
from dicebook.game.expression import Number
from dicebook.rules.turn import Standing
from dicebook.workbook.map import PartMap

_CELLS_A_ROW = 200  # a row costs as much to play as this many cells do to calculate
_PATIENCE = 8  # steering stops after about this many games in a row that take no waiting script
_USUAL_ROWS = 100  # a game with fewer rows counts as only a fraction of one, towards _PATIENCE
_PATTERN_ROWS = 30_000  # the budget of rows for all the patterned games together
_FEWEST_PATTERNS = 8  # patterned games that are allowed even if they overrun that budget
_MIXES = 7  # how many games are played of a pattern that is partly random


@dataclass
class ScriptedGames:
    """The games chosen for one part with one set of inputs."""

    scripts: list[PlayerScripts]
    """For each player."""
    steered: list[ExpectedSheet] = field(default_factory=list)
    patterned: list[ExpectedSheet] = field(default_factory=list)
    """The first has every turn as long as it can be."""

    @property
    def sheets(self) -> list[ExpectedSheet]:
        return self.steered + self.patterned


class _NextTurn(NamedTuple):
    """A turn that is about to be taken, and the scripts that it can choose from."""

    scripts: ClassScripts
    player: int
    round: int


_Pattern = Callable[[_NextTurn], Script | None]
"""Picks a script for a turn, or None for random dice."""


def script_games(part: Part, part_map: PartMap, effort: Effort, rng: Random) -> ScriptedGames:
    """Play the steered games, and then the patterned ones.

    `effort` limits the `cells` that steered games may fill, and the number of `patterns`. With
    `every_step`, it asks for every explored roll to be tried, and not only those that meet a new
    rule or a new side of a threshold.
    """
    return _GameScripter(part, part_map, effort, rng).play_all()


class _GameScripter:
    """Plays one part's games, and keeps track of the scripts and the rows that are left."""

    def __init__(self, part: Part, part_map: PartMap, effort: Effort, rng: Random) -> None:
        self._part, self._map, self._effort, self._rng = part, part_map, effort, rng
        self._players = range(len(part.players))
        self._rows_left = effort.cells // max(len(part_map.play.columns), _CELLS_A_ROW)
        """The rows that steered games may still fill."""
        self._games = ScriptedGames(
            [
                PlayerScripts(PlayerColumns(part, part_map, player), effort, self._rows_left, rng)
                for player in self._players
            ]
        )
        self._totals: list[Number] = []
        """Each player's total, in the game being played."""
        self._waiting_scripts_taken = 0

    def play_all(self) -> ScriptedGames:
        self._play_steered_games()
        affordable = max(_FEWEST_PATTERNS, _PATTERN_ROWS // self._map.play.rows)
        for pattern in islice(self._patterns(), min(affordable, self._effort.patterns)):
            if sheet := self._play(pattern, steer=False):
                self._games.patterned.append(sheet)
        # The patterned games may have come to new standings.
        if self._effort.every_step and self._are_scripts_waiting():
            self._play_steered_games()
        return self._games

    def _explored(self) -> list[ClassScripts]:
        return [scripts for of_player in self._games.scripts for scripts in of_player.explored]

    def _are_scripts_waiting(self) -> bool:
        return any(scripts.waiting for scripts in self._explored())

    def _play_steered_games(self) -> None:
        """Play until no script is waiting, or the rows or the patience run out."""
        rows = self._map.play.rows  # of the sheet's table of rounds or rolls
        idle_games = 0.0  # how many games in a row have taken no waiting script
        extremes = partial(self._extremes, 0.5)  # the lowest score in about half the turns
        patterns: list[_Pattern] = [_random_dice, *self._runaways(), self._close, extremes]
        for pattern in cycle(patterns):
            if self._rows_left <= 0 or idle_games > _PATIENCE + len(self._players):
                return
            self._waiting_scripts_taken = 0
            sheet = self._play(pattern, steer=True)
            self._rows_left -= len(sheet.rows) if sheet else rows
            if self._waiting_scripts_taken:
                idle_games = 0
                if sheet:
                    self._games.steered.append(sheet)
            else:
                idle_games += min(1, rows / _USUAL_ROWS)
            if not self._are_scripts_waiting():
                return

    def _play(self, pattern: _Pattern, *, steer: bool) -> ExpectedSheet | None:
        try:
            return play_part(self._part, self._map, partial(self._take_turn, pattern, steer))
        except InputError:  # chosen dice can come to a number that the rules do not give
            return None

    def _take_turn(
        self, pattern: _Pattern, steer: bool, player: int, standing: Standing, row: int
    ) -> TakenTurn:
        """Choose the next turn's dice. `play_part` calls this with the last three arguments."""
        is_new_game = standing.round == 1 and player == 0
        if is_new_game:
            self._totals = [0] * len(self._players)
        of_player = self._games.scripts[player]
        scope = of_player.columns.turn.before_rolling(standing)  # the names fixed for the turn
        turn = _NextTurn(of_player.for_standing(standing, scope), player, standing.round)
        if steer and turn.scripts.waiting:
            script = turn.scripts.waiting.pop()
            self._waiting_scripts_taken += 1
        else:
            script = self._follow(pattern, turn)
        self._totals[player] += script[-1].decision.score or 0
        return of_player.columns.taken(standing, scope, script)

    def _follow(self, pattern: _Pattern, turn: _NextTurn) -> Script:
        """Pick a turn by a pattern.

        A standing that was not explored has no scripts. The pattern then picks one of another
        standing's, and its dice are played again from this one.
        """
        sampler = turn.scripts.sampler
        is_explored = bool(turn.scripts.by_score)
        if is_explored:
            return pattern(turn) or sampler.random_turn()
        for other in self._games.scripts[turn.player].explored:
            if other.by_score:
                borrowed = pattern(turn._replace(scripts=other))
                return sampler.random_turn(like=borrowed or ())
        return sampler.random_turn()

    # The patterns

    def _patterns(self) -> Iterator[_Pattern]:
        """Yield the patterns, with those most likely to show a fault first."""
        part = self._part
        yield partial(_ending, LONGEST)
        yield _random_dice
        yield from self._runaways()
        if part.is_match:
            yield from (self._close, self._tied, self._tied_with_points)
        if part.is_match and not part.goal:
            yield from [self._decided_in_last_round] * _MIXES
        if not part.is_series:
            kinds = {kind for scripts in self._explored() for kind in scripts.endings} - {LONGEST}
            # Kinds are pairs such as ("outcome", "pig out") and ("score", 20). There may be too
            # many scores to try, so it is as well that they sort last.
            for kind in sorted(kinds, key=str):
                yield partial(_ending, kind)
        for step in range(_MIXES):
            yield partial(self._extremes, step / _MIXES)

    def _runaways(self) -> list[_Pattern]:
        """List a runaway lead for each player, and then a game with all at their lowest."""
        return [partial(_runaway, leader) for leader in [*self._players, None]]

    def _extremes(self, chance_of_lowest: float, turn: _NextTurn) -> Script | None:
        """Mix the lowest score with the highest and with random turns."""
        if self._rng.random() < chance_of_lowest:
            return turn.scripts.lowest()
        return self._rng.choice([None, turn.scripts.highest()])

    def _close(self, turn: _NextTurn) -> Script:
        """Keep every total within a point or so of the highest."""
        behind_by = max(self._totals) - self._totals[turn.player]
        return turn.scripts.nearest(behind_by + self._rng.randint(0, 1))

    def _tied(self, turn: _NextTurn) -> Script | None:
        """End each round level with the first player, who rolls at random."""
        if turn.player == 0:
            return None
        return turn.scripts.nearest(self._totals[0] - self._totals[turn.player])

    def _tied_with_points(self, turn: _NextTurn) -> Script:
        """Tie with the first player, who scores their highest, so that the last round counts."""
        return self._tied(turn) or turn.scripts.highest()

    def _decided_in_last_round(self, turn: _NextTurn) -> Script | None:
        """Stay level until the last round, and play that one at random."""
        return None if turn.round == self._part.rounds else self._tied(turn)


def _random_dice(turn: _NextTurn) -> Script | None:
    return None


def _ending(kind: Hashable, turn: _NextTurn) -> Script | None:
    """End every turn in one way, such as with one score, where the standing allows."""
    return turn.scripts.endings.get(kind)


def _runaway(leader: int | None, turn: _NextTurn) -> Script:
    """Give the leader their highest score, and everyone else their lowest."""
    return turn.scripts.highest() if turn.player == leader else turn.scripts.lowest()
