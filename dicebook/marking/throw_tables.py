"""What the rules say about one player's turn, as tables that NumPy can look things up in."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import filterfalse, islice

import numpy as np

from dicebook.game.expression import Number
from dicebook.game.model import Part
from dicebook.game.turn_model import STANDING_NAMES, Dice
from dicebook.marking.draw_codes import Floats, Ints
from dicebook.marking.findings import Unclear
from dicebook.results.answers import Chances
from dicebook.rules.explorer import TurnExplorer, TurnState
from dicebook.rules.standing_classes import needs_only_lead, standing_class, standing_pieces
from dicebook.rules.turn import Decision, Fate, Roll, Standing, Throw, Turn

# Past any of these three, the tables would take minutes, and the part is left to a person.
MOST_OUTCOMES = 20_000
MOST_THROWS = 500
MOST_STANDING_CLASSES = 200
TOO_MANY_PATHS = "a turn of this game can go too many ways for dicebook to try them all"
_LONGEST_TURN = 200  # rolls; the chances of a turn that outlasts them are left out
_FINEST = 10**6  # a score is taken to be a fraction with at most this denominator
_UNSEEN = 1e-5  # a chance too small to show in any sample that marking takes


@dataclass(eq=False)
class ThrowTable:
    """Every way in which one throw can land. An outcome is a place in these lists."""

    standing_class: int
    throw: Throw
    dice: list[Dice]
    """The dice that are rolled."""
    rolls: list[Roll]
    decisions: list[Decision]
    scores: Floats
    """NaN where the turn goes on."""
    stops: Floats
    """Where the turn goes on, what stopping would score: NaN if the player may not stop."""

    @cached_property
    def sides(self) -> tuple[int, ...]:
        return tuple(len(dice.faces) for dice in self.dice)

    @cached_property
    def onward(self) -> list[int]:
        """The outcomes after which the player rolls again."""
        return [int(outcome) for outcome in np.flatnonzero(np.isnan(self.scores))]

    @cached_property
    def has_one_score(self) -> bool:
        return len(np.unique(self.scores[~np.isnan(self.scores)])) == 1

    @property
    def chance_to_end(self) -> float:
        return 1 - len(self.onward) / len(self.rolls)


class ThrowTables:
    """The standing classes are numbered as they are met."""

    def __init__(self, part: Part, player: int, least_cap: int | None) -> None:
        self.part, self.player, self.turn = part, player, Turn.of(part, player)
        self.least_cap = least_cap
        """The lowest limit on re-rolls that a sheet may set itself. None if it may set none."""
        self.watches_totals = not STANDING_NAMES.isdisjoint(self.turn.names)
        figures = [figure.expression for figure in part.figures if figure.player == player]
        # Each class costs a set of tables, so `round % 2` must make two and not a hundred.
        self._pieces = standing_pieces(part.rules, self.turn.expressions + figures, divisions=True)
        self._needs_only_lead = "opponent" in self.turn.names and needs_only_lead(
            self.turn.expressions + figures, part.rules.quantities
        )
        self._explorers: list[TurnExplorer] = []
        self._class_of: dict[Hashable, int] = {}
        self._known: dict[int, dict[complex, int]] = {}
        self._tables: dict[TurnState, ThrowTable] = {}
        self._chances: dict[tuple[ThrowTable, int], list[Chances]] = {}

    def class_of(self, standing: Standing) -> int:
        scope = self.turn.before_rolling(standing)
        # A sheet may have a branch for each of ahead, level and behind, even if two play alike.
        lead = standing.banked - standing.opponent if "opponent" in self.turn.names else 0
        key = (lead > 0, lead < 0, *standing_class(self._pieces, scope))
        if key not in self._class_of:
            self._class_of[key] = len(self._explorers)
            self._explorers.append(TurnExplorer(self.turn, standing))
        return self._class_of[key]

    def classes_of(self, round_: int, banked: Floats, opponent: Floats) -> Ints:
        """The standing class in each of many games."""
        if not self.watches_totals:
            return np.full(len(banked), self._only_class)
        round_ = round_ if "round" in self.turn.names else 1
        keys = banked - opponent if self._needs_only_lead else banked + 1j * opponent
        distinct, places = np.unique(keys, return_inverse=True)
        known = self._known.setdefault(round_, {})
        for key in filterfalse(known.__contains__, distinct.tolist()):
            game = (keys == key).argmax()
            standing = Standing(round_, *(as_fraction(e.item(game)) for e in (banked, opponent)))
            if (standing_class := self.class_of(standing)) >= MOST_STANDING_CLASSES:
                raise Unclear(TOO_MANY_PATHS)
            known[key] = standing_class
        return np.fromiter(map(known.__getitem__, distinct.tolist()), np.intp)[places]

    @cached_property
    def _only_class(self) -> int:
        return self.class_of(Standing())

    def opening(self, standing_class: int) -> ThrowTable:
        return self.table(standing_class, self._explorers[standing_class].start.throw)

    def after(self, table: ThrowTable, outcome: int) -> ThrowTable:
        throw = table.decisions[outcome].throw
        assert throw is not None
        return self.table(table.standing_class, throw)

    def table(self, standing_class: int, throw: Throw) -> ThrowTable:
        state = self._explorers[standing_class].state(throw)
        if state not in self._tables:
            self._tables[state] = self._tabulate(standing_class, state)
        return self._tables[state]

    def _tabulate(self, standing_class: int, state: TurnState) -> ThrowTable:
        if state.ways > MOST_OUTCOMES:
            raise Unclear(TOO_MANY_PATHS)
        rules, throw = self.part.rules, state.throw
        dice = [d for d, fate in zip(rules.each_die, throw.fates, strict=True) if fate is Fate.ROLL]
        steps = [self._explorers[standing_class].step(state, each) for each in state.results()]
        rolls, decisions = [step.roll for step in steps], [step.decision for step in steps]
        if len({decision.throw for decision in decisions}) > MOST_THROWS:
            raise Unclear(TOO_MANY_PATHS)
        scores = np.array([decision.score for decision in decisions], float)
        stops = [
            rules.score(roll.scope) if rules.score and decision.throw else None
            for roll, decision in zip(rolls, decisions, strict=True)
        ]
        return ThrowTable(
            standing_class, throw, dice, rolls, decisions, scores, np.array(stops, float)
        )

    def chances(self, table: ThrowTable, depth: int = 0) -> list[Chances]:
        """The chance of each score from a throw on, under each limit on re-rolls that is allowed.

        `depth` is the number of rolls that came before the throw.
        """
        if (table, depth) not in self._chances:
            each = list(self._chances_by_cap(table))
            allowed = [] if self.least_cap is None else each[max(self.least_cap - depth, 0) :]
            self._chances[table, depth] = allowed or each[-1:]
        return self._chances[table, depth]

    def _chances_by_cap(self, first: ThrowTable) -> Iterator[Chances]:
        ended: Chances = defaultdict(float)
        for reached in self._reached(first):
            stopped: Chances = defaultdict(float)
            for table, chance in reached.items():
                each = chance / len(table.rolls)
                for score, count in Counter(table.scores[~np.isnan(table.scores)].tolist()).items():
                    ended[score] += each * count
                stops = np.nan_to_num(table.stops).tolist()
                for outcome in table.onward:
                    stopped[stops[outcome]] += each
            yield {score: ended.get(score, 0) + stopped.get(score, 0) for score in ended | stopped}

    def _reached(self, first: ThrowTable) -> Iterator[dict[ThrowTable, float]]:
        """Roll by roll, the chance of coming to each throw."""
        reached = {first: 1.0}
        for _ in range(_LONGEST_TURN):
            yield reached
            following: dict[ThrowTable, float] = defaultdict(float)
            for table, chance in reached.items():
                for outcome in table.onward:
                    following[self.after(table, outcome)] += chance / len(table.rolls)
            if sum(following.values()) < _UNSEEN:
                return
            # Unlike a total, a tally seldom comes back to a state that it has been in.
            if len(following) > MOST_THROWS and any(each.gains for each in self.turn.variables):
                raise Unclear(TOO_MANY_PATHS)
            reached = following

    @cached_property
    def usual_chances(self) -> list[Chances]:
        """Every distribution that a right turn can have, when ahead, level or behind."""
        return [chances for opening in self._usual_openings for chances in self.chances(opening)]

    def chance_of_more(self, rerolls: int) -> float:
        """The greatest chance that a turn needs more than so many re-rolls."""
        each = (islice(self._reached(first), rerolls + 1, None) for first in self._usual_openings)
        return max(sum(next(reached, {}).values()) for reached in each)

    @cached_property
    def _usual_openings(self) -> list[ThrowTable]:
        standings = [Standing(1, banked, opponent) for banked, opponent in ((0, 0), (1, 0), (0, 1))]
        return list(map(self.opening, dict.fromkeys(map(self.class_of, standings))))


def as_fraction(number: float) -> Number:
    """A sheet's number as the rules take it."""
    return int(number) if number % 1 == 0 else Fraction(number).limit_denominator(_FINEST)
