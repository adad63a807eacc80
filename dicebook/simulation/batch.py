"""The steps of `turn.Turn`, taken for many throws at once.

A throw is one row of a matrix: its context, the rolls so far, a cell for each die, the variables,
and then the counts of each tally and of the cards gone from each deck. A context is a row of the
setting, which holds the names that last the whole turn.
"""

from collections.abc import Iterator, Mapping, Sequence
from math import perm, prod
from typing import NamedTuple

import numpy as np

from dicebook.game.expression import Face, in_play, previous, set_aside
from dicebook.game.functions import Expression
from dicebook.game.turn_model import STANDING_NAMES, Dice, Move, Quantity, Rules
from dicebook.rules.standing_classes import needs_only_lead, standing_pieces
from dicebook.simulation import decks
from dicebook.simulation.alike_dice import alike_dice
from dicebook.simulation.dice_outcomes import Landing, sides_of
from dicebook.simulation.encoding import Column, Matrix, column_of, encode
from dicebook.simulation.expressions import EVERY_ROW, Columns, apply, evaluate
from dicebook.simulation.limits import TURN, check_steps
from dicebook.simulation.matrices import distinct, pick, stack
from dicebook.simulation.pool_functions import ABSENT, pool_with
from dicebook.simulation.pool_statistics import statistics_read
from dicebook.simulation.state_merging import EVERY_ROLL, rolls_told_apart, tally_detail

CONTEXT, ROLLS, CELLS = 0, 1, 2
# A kept die's cell is twice its side, and one more if it is set aside. A pool's cells are sorted.
ROLL, OUT = -2, -1
_CELLS_AT_ONCE = 400_000


class Rolls(NamedTuple):
    """The table just after each of many rolls."""

    throws: Matrix
    sides: Matrix
    """For each die, its place in `sides_of`, or OUT."""
    scope: dict[str, Column]

    @property
    def size(self) -> int:
        return int(self.throws.shape[1])

    def only(self, rows: Column) -> "Rolls":
        scope = {name: pick(column, rows) for name, column in self.scope.items()}
        return Rolls(self.throws[:, rows], self.sides[:, rows], scope)


class Batch:
    """A turn under some rules, keeping track of what `expressions` need and nothing else."""

    def __init__(self, rules: Rules, expressions: Sequence[Expression], swept: str | None = None):
        self.rules = rules
        used = [*rules.expressions, *expressions]
        self.names = rules.names_behind(used)
        self.quantities = [each for each in rules.quantities if each.name in self.names]
        self.variables = [each for each in self.quantities if each.start and not each.gains]
        self.needs_only_lead = needs_only_lead(used, self.quantities)
        self.cells = slice(CELLS, CELLS + len(rules.each_die))
        tallies = [each for each in self.quantities if each.gains]
        widths = {each.name: len(each.tallied) for each in tallies}
        widths |= {deck.name: len(deck.ways_to) for deck in rules.decks_drawn_again}
        self.fields, self._counts = self.cells.stop + len(self.variables), dict[str, slice]()
        for name, width in widths.items():
            self._counts[name] = slice(self.fields, self.fields + width)
            self.fields += width
        used += [each.expression for each in self.quantities if each.per_roll]
        used += [each.start for each in self.variables if each.start]
        fixed = {name: value for name, value in rules.inputs.items() if name != swept}
        self.counted = EVERY_ROLL if rules.most_rolls else rolls_told_apart(used, fixed)
        self.tallies = [tally_detail(each, rules, used, fixed) for each in tallies]
        self._inputs = {name: column_of([value]) for name, value in fixed.items()}
        self._pieces = standing_pieces(rules, used, {*STANDING_NAMES, swept or "round"})
        read = {dice.name: statistics_read(dice, rules, used, fixed) for dice in rules.dice}
        self._landing = Landing(rules, alike_dice(rules, used), read)
        self._faces = {
            dice.name: np.array([*map(encode, sides_of(dice)), ABSENT]) for dice in rules.dice
        }

    @property
    def signature_fields(self) -> int:
        return max(len(self._pieces), 1)

    def setting(self, standing: Columns) -> dict[str, Column]:
        """The names that hold for the whole turn."""
        scope = {**self._inputs, **standing}
        for quantity in self.quantities:
            if not quantity.per_roll:
                scope[quantity.name] = evaluate(quantity.expression, scope)
        return scope

    def signature(self, setting: Columns) -> Matrix:
        """Each context's standing class: equal rows mean equal turns."""
        values = [evaluate(piece, setting) for piece in self._pieces]
        return stack(values or [0], max(map(len, values), default=1))

    def start(self, setting: Columns, size: int, counts: Mapping[str, Column]) -> Matrix:
        """The first throw in each context, given how many dice of each pool it starts with."""
        cells = [cell for dice in self.rules.dice for cell in _afresh(dice, counts.get(dice.name))]
        variables = [evaluate(each.start, setting) for each in self.variables if each.start]
        fields: list[Column | int] = [np.arange(size), 0, *cells, *variables]
        return stack(fields + [0] * (self.fields - len(fields)), size)

    def gone(self, deck: Dice, throws: Matrix) -> Matrix | None:
        """None for a deck that is only ever drawn from when it is full."""
        return throws[self._counts[deck.name]] if deck.name in self._counts else None

    def cards_left(self, deck: Dice, throws: Matrix) -> Column:
        gone = self.gone(deck, throws)
        return np.full(throws.shape[1], deck.ways if gone is None else deck.ways - gone.sum(axis=0))

    def lack_cards(self, deck: Dice, throws: Matrix) -> Column:
        """Whether each throw draws more cards than the deck has left."""
        drawn = (throws[self.cells][self.rules.spans[deck.name]] == ROLL).sum(axis=0)
        return np.asarray(drawn > self.cards_left(deck, throws))

    def rolled(self, throws: Matrix) -> Matrix:
        """How many dice of each pool are about to be rolled."""
        rolling = throws[self.cells] == ROLL
        return np.stack([rolling[span].sum(axis=0) for span in self.rules.spans.values()])

    def ways(self, throws: Matrix) -> list[int]:
        """For each throw, the number of equally likely ways that its dice can land."""
        each = (
            map(perm if dice.is_deck else pow, self.cards_left(dice, throws).tolist(), counts)
            for dice, counts in zip(self.rules.dice, self.rolled(throws).tolist(), strict=True)
        )
        return list(map(prod, zip(*each, strict=True)))

    def every_roll(
        self, throws: Matrix, setting: Columns, spent: int, *, every_hand: bool = False
    ) -> Iterator[tuple[Column, Column, Rolls]]:
        """Land each throw in every way, in lots: which throw, the chance, and the roll.

        Unless `every_hand` is wanted, one hand may stand for all that the rules cannot tell apart.
        """
        rolled = self.rolled(throws)
        examples, which = distinct(rolled)
        landing, landings = Landing(self.rules) if every_hand else self._landing, []
        for pattern, count in zip(rolled[:, examples].T.tolist(), np.bincount(which), strict=True):
            landings.append(landing.outcomes(pattern))
            check_steps(spent := spent + int(count) * len(landings[-1][1]), TURN)
        for number, (sides, chances) in enumerate(landings):
            alike = np.flatnonzero(which == number)
            counts = sum(each.stop - each.start for each in self._counts.values())
            step = max(1, _CELLS_AT_ONCE // (sides.size + counts * len(chances)))
            for some in np.split(alike, range(step, len(alike), step)):
                source = some.repeat(len(chances))
                drawn, chance = np.tile(sides, len(some)), np.tile(chances, len(some))
                for deck in self.rules.decks_drawn_again:
                    span, before = self.rules.spans[deck.name], throws[:, source]
                    hands = drawn[span][before[self.cells][span][:, 0] == ROLL]
                    chance = chance * decks.likelihood(deck, before[self._counts[deck.name]], hands)
                    source, drawn, chance = (x[..., chance > 0] for x in (source, drawn, chance))
                yield source, chance, self.land(throws[:, source], drawn, setting)

    def land(self, throws: Matrix, drawn: Matrix, setting: Columns) -> Rolls:
        """The dice that each throw rolls show the sides in `drawn`."""
        cells = throws[self.cells]
        sides = np.where(cells == ROLL, drawn, cells >> 1)
        scope = {name: pick(column, throws[CONTEXT]) for name, column in setting.items()}
        scope["roll"] = throws[ROLLS] + 1
        for dice in self.rules.dice:
            span = self.rules.spans[dice.name]
            faces = self._faces[dice.name][sides[span]]
            scope[dice.name] = faces if dice.is_pool else faces[0]
            if not self.names.isdisjoint({in_play(dice.name), set_aside(dice.name)}):
                scope[in_play(dice.name)] = np.where(is_fixed(cells[span]), ABSENT, faces)
                scope[set_aside(dice.name)] = np.where(is_fixed(cells[span]), faces, ABSENT)
        for variable, values in zip(self.variables, throws[self.cells.stop :], strict=False):
            scope[previous(variable.name)] = values
        for detail in self.tallies:
            before = throws[self._counts[detail.tally.name]]
            scope[previous(detail.tally.name)] = pool_with(before, column_of(detail.tally.tallied))
        for quantity in self.quantities:
            if quantity.gains:
                new = np.broadcast_to(scope[quantity.gains.name], throws.shape[1])
                scope[quantity.name] = np.vstack([scope[previous(quantity.name)], new])
            elif quantity.per_roll:
                scope[quantity.name] = evaluate(quantity.expression, scope)
        return Rolls(throws, sides, scope)

    def counts(self, tally: Quantity, rolls: Rolls) -> Matrix:
        """How many a tally has of each value, with this roll's."""
        gains = column_of(tally.tallied)[:, None] == rolls.scope[tally.name][-1]
        return np.asarray(rolls.throws[self._counts[tally.name]] + gains)

    def new_values(self, move: Move, rolls: Rolls, live: Column) -> dict[str, Column]:
        """What a move sets, of the variables that are kept track of."""
        return {n: evaluate(value, rolls.scope, live) for n, value in move.sets if n in self.names}

    def changed(self, rolls: Rolls, new_values: Columns, stops: Column) -> Rolls:
        """With some variables set and, where the turn stops, the values that follow from them."""
        scope = {**rolls.scope, **new_values}
        for each in self.rules.values_after(new_values):
            if each.name in scope:
                anew = evaluate(each.expression, scope, stops)
                scope[each.name] = np.where(stops, anew, scope[each.name])
        return rolls._replace(scope=scope)

    def shown(self, rolls: Rolls, row: int) -> list[Face]:
        """The faces on the table in one row."""
        pairs = zip(self.rules.each_die, rolls.sides[:, row].tolist(), strict=True)
        return [sides_of(dice)[side] for dice, side in pairs if side != OUT]

    def ends(self, rolls: Rolls) -> tuple[Column, Column]:
        """Which end applies to each roll, or -1, and its score."""
        which, scores = np.full(rolls.size, -1), np.zeros(rolls.size, dtype=np.int64)
        for number, end in enumerate(self.rules.ends):
            live = which < 0
            if (ended := live & evaluate(end.when, rolls.scope, live)).any():
                np.copyto(which, number, where=ended)
                np.copyto(scores, evaluate(end.score, rolls.scope, ended), where=ended)
        return which, scores

    def may_go_on(self, rolls: Rolls) -> Column:
        limit = self.rules.most_rolls
        return np.asarray(rolls.scope["roll"] < limit) if limit else EVERY_ROW

    def kept(self, rolls: Rolls) -> Matrix:
        """Each die's cell if none is rolled again."""
        before = rolls.throws[self.cells]
        return np.where(is_fixed(before), before, 2 * rolls.sides)

    def next_throws(self, rolls: Rolls, cells: Matrix) -> Matrix:
        counted = np.minimum(rolls.scope["roll"], self.counted)
        variables = [rolls.scope[variable.name] for variable in self.variables]
        fields = [rolls.throws[CONTEXT], counted, *cells, *variables]
        for tally, most, tells_values_apart in self.tallies:
            counts = self.counts(tally, rolls).clip(0, most)
            fields += list(counts if tells_values_apart else np.sort(counts, axis=0))
        for deck in self.rules.decks_drawn_again:
            span, gone = self.rules.spans[deck.name], rolls.throws[self._counts[deck.name]]
            were_drawn = rolls.throws[self.cells][span] == ROLL
            fields += list(decks.gone_after(gone, rolls.sides[span], were_drawn))
        throws = stack(fields, rolls.size)
        for span in self.rules.spans.values():
            if span.stop - span.start > 1:
                throws[self.cells][span].sort(axis=0)
        return throws

    def fates(self, move: Move, rolls: Rolls, live: Column) -> Matrix:
        """Each die's cell after a move."""
        counts, cells = dict(move.count), []
        for dice in self.rules.dice:
            if dice.name in counts:
                cells += _afresh(dice, evaluate(counts[dice.name], rolls.scope, live))
            else:
                cells += self._pick(move, dice, rolls, live)
        return stack(cells, rolls.size)

    def _pick(self, move: Move, dice: Dice, rolls: Rolls, live: Column) -> list[Column]:
        span = self.rules.spans[dice.name]
        before, sides = rolls.throws[self.cells][span], rolls.sides[span]
        fixed = is_fixed(before)
        cells = np.where(fixed, before, ROLL if move.can_roll(dice) else 2 * sides)
        if dice.name not in move.pools or not move.tests_each_die:
            return list(cells)
        playing = np.where(fixed, OUT, sides)
        for die, side in enumerate(sides):
            copy = (playing[: die + 1] == side).sum(axis=0)
            rank = copy + (playing > side).sum(axis=0)
            face = np.where(fixed[die], 0, self._faces[dice.name][side])
            scope = {**rolls.scope, "face": face, "copy": copy, "rank": rank}
            waiting = live & ~fixed[die]
            for test, cell in ((move.drop, OUT), (move.aside, 2 * side + 1), (move.keep, 2 * side)):
                if test:
                    chosen = waiting & evaluate(test, scope, waiting)
                    np.copyto(cells[die], cell, where=chosen)
                    waiting = waiting & ~chosen
        return list(cells)


def is_fixed(cells: Matrix) -> Matrix:
    """Whether each die is aside or out, and so stays as it is."""
    return np.asarray(cells & 1 == 1)


def _afresh(dice: Dice, count: Column | None) -> list[Column]:
    if dice.is_laid_out:
        return [np.array([2 * sides_of(dice).index(face)]) for face in sorted(dice.faces)]
    if count is None:
        return [np.array([ROLL])] * dice.count
    wanted = apply("floor", count)
    return [np.where(die <= wanted, ROLL, OUT) for die in range(1, dice.count + 1)]
