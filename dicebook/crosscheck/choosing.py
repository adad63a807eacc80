"""Play a part with chosen dice: games that try every script, then games that follow a pattern."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle, islice
from random import Random

from dicebook.crosscheck.course import Script
from dicebook.crosscheck.played import Played, play_part
from dicebook.crosscheck.scripts import DEEPEST, Effort, Scripts, Situation
from dicebook.crosscheck.shown import Seat, Taken
from dicebook.errors import InputError
from dicebook.game import Part
from dicebook.game.expression import Number
from dicebook.play.turn import Standing
from dicebook.workbook.layout import PartMap

Mood = Callable[[Situation, int, Standing], Script | None]
"""Picks a turn from those of a situation, given the player and standing. None is a random one."""

_NARROWEST = 200  # a row costs as much to play as this many cells do to calculate
_PATIENCE = 8
_PATTERN_ROWS = 30_000
_MIXES = 7
_USUAL_ROWS = 100


@dataclass
class Chosen:
    """The games chosen for one part with one set of inputs."""

    scripts: list[Scripts]
    steered: list[Played] = field(default_factory=list)
    patterned: list[Played] = field(default_factory=list)
    """The first has every turn as long as it can be."""


def choose(part: Part, part_map: PartMap, effort: Effort, rng: Random) -> Chosen:
    return _Chooser(part, part_map, effort, rng).choose()


class _Chooser:
    def __init__(self, part: Part, part_map: PartMap, effort: Effort, rng: Random) -> None:
        self._part, self._map, self._effort, self._rng = part, part_map, effort, rng
        self._rows_left = effort.cells // max(len(part_map.play.columns), _NARROWEST)
        seats = [Seat(part, part_map, player) for player in range(len(part.players))]
        self._chosen = Chosen([Scripts(seat, effort, self._rows_left, rng) for seat in seats])
        self._totals: list[Number] = []
        self._is_steering = self._has_steered = False

    def choose(self) -> Chosen:
        self._steer()
        most = max(_PATIENCE, _PATTERN_ROWS // self._map.play.rows)
        games = map(self._play, islice(self._patterns(), min(most, self._effort.patterns)))
        self._chosen.patterned = [game for game in games if game]
        if self._effort.every_state and any(self._waiting()):
            self._steer()
        return self._chosen

    def _waiting(self) -> Iterator[list[Script]]:
        return (each.waiting for scripts in self._chosen.scripts for each in scripts.explored)

    def _steer(self) -> None:
        """Play the waiting scripts. Turns that have none push the standings in varied ways."""
        self._is_steering, idle = True, 0.0
        moods: list[Mood] = [_at_random, *self._leads(), self._level, partial(self._mixed, 0.5)]
        for mood in cycle(moods):
            if self._rows_left <= 0 or idle > _PATIENCE + len(self._part.players):
                break
            self._has_steered = False
            game = self._play(mood)
            if game and self._has_steered:
                self._chosen.steered.append(game)
            self._rows_left -= len(game.rows) if game else self._map.play.rows
            # Short games are cheap, and need more tries to come to a rare situation.
            idle = 0 if self._has_steered else idle + min(1, self._map.play.rows / _USUAL_ROWS)
            if not any(self._waiting()):
                break
        self._is_steering = False

    def _patterns(self) -> Iterator[Mood]:
        """A count or a verdict that skips a row is only wrong when that row matters to it."""
        part = self._part
        yield partial(_ending, DEEPEST)
        yield _at_random
        yield from self._leads()
        if part.is_match:
            yield from (self._level, self._matched)
        if part.is_match and not part.goal:
            yield from [self._decided_at_last] * _MIXES
        if not part.is_series:
            explored = [each for scripts in self._chosen.scripts for each in scripts.explored]
            kinds = {kind for each in explored for kind in each.endings} - {DEEPEST}
            # There may be too many scores to try, and "score" sorts last.
            yield from (partial(_ending, kind) for kind in sorted(kinds, key=str))
        yield from (partial(self._mixed, share / _MIXES) for share in range(_MIXES))

    def _leads(self) -> list[Mood]:
        """For each player, a runaway win; and all of them at their worst."""
        seats = range(len(self._part.players))
        return [partial(_lead_by, leader) for leader in [*seats, len(seats)]]

    def _mixed(self, low: float, each: Situation, player: int, _: Standing) -> Script | None:
        if self._rng.random() < low:
            return each.by_score[min(each.by_score)]
        return self._rng.choice([None, each.by_score[max(each.by_score)]])

    def _level(self, each: Situation, player: int, _: Standing) -> Script | None:
        """Keep every total within a point or so of the highest."""
        return _nearest(each, max(self._totals) - self._totals[player] + self._rng.randint(0, 1))

    def _matched(self, each: Situation, player: int, _: Standing) -> Script | None:
        """End each round level."""
        return _nearest(each, self._totals[0] - self._totals[player]) if player else None

    def _decided_at_last(self, each: Situation, player: int, standing: Standing) -> Script | None:
        return (
            None if standing.round == self._part.rounds else self._matched(each, player, standing)
        )

    def _play(self, mood: Mood) -> Played | None:
        # Chosen dice can come to a number that the rules do not give, such as one too large.
        with suppress(InputError):
            return play_part(self._part, self._map, partial(self._take, mood))
        return None

    def _take(self, mood: Mood, player: int, standing: Standing, row: int) -> Taken:
        if (standing.round, player) == (1, 0):
            self._totals = [0] * len(self._part.players)
        scripts = self._chosen.scripts[player]
        steady = scripts.seat.turn.before_rolling(standing)
        situation = scripts.situation(standing, steady)
        if self._is_steering and situation.waiting:
            script, self._has_steered = situation.waiting.pop(), True
        elif situation.by_score:
            script = mood(situation, player, standing) or situation.course.roll()
        else:
            models = (each for each in scripts.explored if each.by_score)
            model = next(models, None)
            script = situation.course.roll((model and mood(model, player, standing)) or ())
        self._totals[player] += script[-1].decision.score or 0
        return Taken(player, standing, steady, script)


def _at_random(each: Situation, player: int, standing: Standing) -> None:
    return None


def _ending(kind: Hashable, each: Situation, player: int, standing: Standing) -> Script | None:
    return each.endings.get(kind)


def _lead_by(leader: int, each: Situation, player: int, standing: Standing) -> Script:
    return each.by_score[(max if player == leader else min)(each.by_score)]


def _nearest(each: Situation, score: Number) -> Script:
    scripts = each.by_score
    return scripts.get(score) or scripts[min(scripts, key=lambda other: abs(float(other - score)))]
