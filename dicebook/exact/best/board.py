"""Standings on a lattice of scores, and the best turn from each of them."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import NamedTuple, TypeVar

import numpy as np

from dicebook.exact.best.choices import Choices, Horizon, free_batch
from dicebook.exact.best.chooser import Chooser, Patience
from dicebook.exact.best.network import Network, padded
from dicebook.exact.steady import OPENING
from dicebook.exact.turn_table import TurnTable
from dicebook.game.expression import Number, tidy
from dicebook.game.model import STANDING_NAMES, Rules
from dicebook.play.codes import Column, Matrix, column_of, decode, is_whole
from dicebook.play.columns import Columns, apply
from dicebook.play.limits import GAME, TURN, TooLarge, check_steps
from dicebook.play.rows import distinct, pick

TOLERANCE = 1e-9
MOST_WORK = 200_000_000
"""Standings times the size of a turn's network, in one pass over the whole game."""
_MOST_STANDINGS = 250_000
_FARTHEST = 400
_CELLS_AT_ONCE = 1_500_000

Worth = Callable[[Matrix, Matrix], Matrix]
"""What it is worth to make these scores from the standings with these numbers."""
Result = TypeVar("Result")


@dataclass(frozen=True)
class Board:
    """Every pair of totals in two ranges, counted in units and numbered row by row."""

    unit: Number
    own_range: range
    other_range: range = range(1)

    def __post_init__(self) -> None:
        if self.size > _MOST_STANDINGS:
            raise TooLarge(GAME, f"has more than {_MOST_STANDINGS:,} standings when play is free")

    @property
    def size(self) -> int:
        return len(self.own_range) * len(self.other_range)

    @cached_property
    def own(self) -> Column:
        return np.arange(self.own_range.start, self.own_range.stop).repeat(len(self.other_range))

    @cached_property
    def other(self) -> Column:
        others = np.arange(self.other_range.start, self.other_range.stop)
        return np.tile(others, len(self.own_range))

    def number(self, own: Matrix, other: Matrix | int = 0) -> Matrix:
        """The number of each standing, or of the nearest that is on the board."""
        row = np.minimum(np.maximum(own - self.own_range.start, 0), len(self.own_range) - 1)
        if (width := len(self.other_range)) == 1:
            return np.asarray(row)
        return np.asarray(row * width + np.clip(other - self.other_range.start, 0, width - 1))

    def standing(self, round_: int) -> dict[str, Column]:
        banked, opponent = self.own, self.other
        if self.unit != 1:
            banked, opponent = (
                apply("*", each, column_of([self.unit])) for each in (banked, opponent)
            )
        return {"round": np.array([round_]), "banked": banked, "opponent": opponent}

    def in_units(self, scores: Column) -> Column:
        steps = scores if self.unit == 1 else apply("/", scores, column_of([self.unit]))
        if not is_whole(steps):
            raise TooLarge(GAME, "has scores that fall between ever finer steps")
        return steps


class Plan(NamedTuple):
    """How a player's turn goes from every standing: each score, in units, with its chance."""

    standing: Column
    score: Column
    chance: Column


def plan_of(table: TurnTable, board: Board, round_: int = 1, *, as_other: bool = False) -> Plan:
    """A strategy's turns, played from either side of the board."""
    standing = board.standing(round_)
    if as_other:
        standing |= {"banked": standing["opponent"], "opponent": standing["banked"]}
    source, endings, chance = table.turns(standing, board.size)
    return Plan(source, board.in_units(endings.scores), chance)


class BestTurn:
    """A free turn from every standing of a board. Standings in one context are its slots."""

    def __init__(self, board: Board, chooser: Chooser, slots: Matrix, real: Matrix) -> None:
        self.board, self.chooser, self.network = board, chooser, chooser.network
        self._slots, self._real = slots, real
        self.scores = board.in_units(self.network.score)
        self.work = self.network.work * slots.shape[1]

    def lots(self, worth: Worth) -> Iterator[tuple[Matrix, Matrix, Matrix]]:
        """Some slots at a time: their standings, which are not padding, and each point's worth."""
        step = max(1, _CELLS_AT_ONCE // max(self.network.size, self.network.work // 4))
        for first in range(0, self._slots.shape[1], step):
            slots, real = self._slots[:, first : first + step], self._real[:, first : first + step]
            standings = slots if len(slots) == 1 else slots[self.network.context]
            yield slots, real, self.chooser.solve(worth(standings, self.scores[:, None]))

    def values(self, worth: Worth) -> Column:
        values = np.empty(self.board.size)
        for slots, _, points in self.lots(worth):
            values[slots] = points[self.network.starts]
        return values

    def plan(self, worth: Worth) -> tuple[Column, Plan]:
        values, pieces = np.empty(self.board.size), []
        for slots, real, points in self.lots(worth):
            values[slots] = points[self.network.starts]
            chances = self.chooser.follow(points)
            ending, slot = ((chances > 0) & real[self.network.context]).nonzero()
            standing = slots[self.network.context[ending], slot]
            pieces.append((standing, self.scores[ending], chances[ending, slot]))
        return values, Plan(*map(np.concatenate, zip(*pieces, strict=True)))

    def totals_after(self, before: range) -> range:
        """From the lowest to the highest total that this turn can make of those before it."""
        own, context = self.board.own[self._slots], self.network.context
        low = np.maximum(own.min(axis=1)[context], before.start)
        high = np.minimum(own.max(axis=1)[context], before.stop - 1)
        met = low <= high
        return range(int((low + self.scores)[met].min()), int((high + self.scores)[met].max()) + 1)


class FreePlayer:
    """A player who may make any of the rules' choices, looking ahead at most so many rolls."""

    def __init__(self, rules: Rules, rolls: int, goal: Number | None = None) -> None:
        self.rules, self.batch, self.rolls = rules, free_batch(rules), rolls
        self.enough = goal
        """The total at which the player is made to stop."""
        self.reads = self.batch.names & STANDING_NAMES
        self.is_cut, self.spent = False, 0
        self._patience = Patience()
        self._choosers: dict[bytes, Chooser] = {}
        self.opening = self._turn(OPENING, np.zeros(1))[0]
        self.stride: Number = 0
        """The most that one roll scores, where a ceiling on the bank is needed."""
        if goal is None and self.is_cut and "banked" in self.reads and not rules.lowest_wins:
            # Every bank has a turn of its own, so totals must be held down as well as rolls.
            first = Choices(self.batch, self.batch.setting(OPENING), 1, Horizon(1))
            self.stride = max(0, *map(decode, first.endings.rows[1].tolist()))
            self.enough = rolls * self.stride or None

    def unit(self, more: Iterable[Number] = ()) -> Number:
        """The step between possible totals, judged from the first turn and some more scores."""
        scores = [*map(decode, self.opening.network.score.tolist()), *more]
        scale = lcm(*(score.denominator for score in scores))
        steps = 1 if self.reads else gcd(*(int(score * scale) for score in scores)) or 1
        return tidy(Fraction(steps, scale))

    def turn(self, board: Board, round_: int = 1) -> BestTurn:
        if not self.reads and (self.enough is None or board.own_range.start == 0):
            slots = np.arange(board.size)[None]
            return BestTurn(board, self.opening, slots, slots >= 0)
        return BestTurn(board, *self._turn(board.standing(round_), board.own * float(board.unit)))

    def _turn(self, standing: Columns, banked: Column) -> tuple[Chooser, Matrix, Matrix]:
        setting = self.batch.setting(standing)
        signature = self.batch.signature(setting)
        examples, context = distinct(signature)
        context = np.broadcast_to(context, len(banked))
        order = context.argsort(kind="stable")
        places, real = padded(context[order], len(examples))
        slots = order[places]
        enough = None
        if self.enough is not None:
            # A little slack, since these floats only decide what need not be explored.
            enough = float(self.enough) - banked[slots].min(axis=1) - 1e-12
        key = signature[:, examples].tobytes() + (b"" if enough is None else enough.tobytes())
        if key not in self._choosers:
            setting = {name: pick(column, examples) for name, column in setting.items()}
            choices = Choices(self.batch, setting, len(examples), Horizon(self.rolls, enough))
            self.is_cut, self.spent = self.is_cut or choices.is_cut, self.spent + choices.spent
            check_steps(self.spent, TURN)
            self._choosers[key] = Chooser(Network(choices), self._patience)
        return self._choosers[key], slots, real


def check_work(work: float) -> None:
    if work > MOST_WORK:
        raise TooLarge(GAME, f"needs more than {MOST_WORK:,} steps to weigh every choice")


def widening(solve: Callable[[int], tuple[float, bool, Result]], reach: int) -> Result:
    """Double how far a solver looks until its value settles, or it has left nothing out."""
    last = gap = np.inf
    while reach <= _FARTHEST:
        value, is_cut, result = solve(reach)
        if not is_cut or abs(value - last) < TOLERANCE:
            return result
        if abs(value - last) > 1.98 * gap:  # growing in step with the reach, so without a limit
            break
        last, gap, reach = value, abs(value - last), 2 * reach
    raise TooLarge(GAME, "has no best play: looking further ahead keeps changing it")
