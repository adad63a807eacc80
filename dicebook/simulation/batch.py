"""Apply the rules of a turn to many turns at once. It is `rules.turn.Turn` on NumPy arrays.

A "throw" is the dice and variables just before a roll, and a matrix holds one in each row, as
`throws.py` shows. A die's "side" is the number of its face, from 0. Its "status" says whether it is
to be rolled, is out, or is kept or set aside showing some side.

A "context" has the values that hold for a whole turn, such as the players' totals and the inputs.
A "tally" is a variable that counts how often each value has come up, such as the faces seen so far.

A turn goes round these methods of `Batch`, in which `land` turns throws into `Rolls`:

    start -> land -> ends -> statuses_after -> next_throws -> land ...

A method that takes `live`, a mask of the rows, may give anything for the rows outside it.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from dicebook.game.evaluation import Expression
from dicebook.game.expression import Face, Number, in_play, previous, set_aside
from dicebook.game.turn_model import STANDING_NAMES, Dice, Move, Quantity, Rules
from dicebook.rules.standing_classes import needs_only_lead, standing_pieces
from dicebook.simulation.alike_dice import alike_dice
from dicebook.simulation.dice_outcomes import OutcomeLister, sides_of
from dicebook.simulation.encoding import Column, Matrix, column_of, encode
from dicebook.simulation.expressions import EVERY_ROW, Columns, evaluate, values_of
from dicebook.simulation.matrices import pick, stack
from dicebook.simulation.pool_functions import ABSENT
from dicebook.simulation.pool_statistics import statistics_read
from dicebook.simulation.state_merging import EVERY_ROLL, rolls_told_apart, tally_detail
from dicebook.simulation.throws import (
    CONTEXT,
    OUT,
    ROLL,
    ROLLS,
    Rolls,
    ThrowLayout,
    aside,
    fresh_statuses,
    is_fixed,
    kept,
    side_shown,
)

NO_END = -1
"""In place of the number of one of the rules' ends."""


class Batch:
    """A turn under some rules, keeping track of what `expressions` need and nothing else."""

    def __init__(self, rules: Rules, expressions: Sequence[Expression], swept: str | None = None):
        """`swept` names an input whose value differs from one context to another, in a sweep."""
        self.rules = rules
        used = [*rules.expressions, *expressions]
        self.names = rules.names_behind(used)
        """The names that are read, directly or through other names."""
        self.quantities = [quantity for quantity in rules.quantities if quantity.name in self.names]
        """The game file's named expressions, of those that are read."""
        self.variables = [
            quantity
            for quantity in self.quantities
            if quantity.is_variable and not quantity.is_tally
        ]
        """The quantities that carry one value from roll to roll, such as Pig's turn total."""
        tallies = [quantity for quantity in self.quantities if quantity.is_tally]
        self.needs_only_lead = needs_only_lead(used, self.quantities)
        """Whether the lead is all that matters of the two players' totals."""
        self.layout = ThrowLayout(rules, self.variables, tallies)

        inputs = {name: value for name, value in rules.inputs.items() if name != swept}
        # A throw must also tell apart whatever the quantities and their starting values read.
        used += [quantity.expression for quantity in self.quantities if quantity.per_roll]
        used += [variable.start for variable in self.variables if variable.start]
        self._find_what_plays_alike(used, tallies, inputs, swept)
        self._inputs = {name: column_of([value]) for name, value in inputs.items()}
        # Each side's face. The side OUT is -1, so as an index it picks ABSENT.
        self._faces = {
            dice.name: np.array([*map(encode, sides_of(dice)), ABSENT]) for dice in rules.dice
        }

    def _find_what_plays_alike(
        self,
        used: Sequence[Expression],
        tallies: Sequence[Quantity],
        inputs: Mapping[str, Number],
        swept: str | None,
    ) -> None:
        """Note what the `used` expressions cannot tell apart. Merging that leaves fewer throws."""
        rules = self.rules
        self.rolls_counted = EVERY_ROLL if rules.most_rolls else rolls_told_apart(used, inputs)
        """Where the field ROLLS stops counting: at 1, if all that is asked is `roll == 1`."""
        self.tallies = [tally_detail(tally, rules, used, inputs) for tally in tallies]
        """Each tally, with where its counts stop, and whether it matters which value has which."""
        varying = {*STANDING_NAMES, swept} if swept else STANDING_NAMES
        self.standing_pieces = standing_pieces(rules, used, varying)
        """The parts of expressions that read the standing, such as `banked < opponent`."""
        statistics = {dice.name: statistics_read(dice, rules, used, inputs) for dice in rules.dice}
        self.lister = OutcomeLister(rules, alike_dice(rules, used), statistics)
        """Lists the ways to land. If a pool is read only by its sum, 1 + 4 stands for 2 + 3 too."""

    # Before the first roll

    def contexts(self, standings: Columns) -> dict[str, Column]:
        """A context for each standing: the value of every name that holds for the whole turn.

        Those are the standing itself, the inputs, and what follows from them. In the result,
        `["banked"][2]` is the player's total in context 2, for the throws whose CONTEXT is 2.
        """
        scope = {**self._inputs, **standings}
        for quantity in self.quantities:
            if not quantity.per_roll:
                scope[quantity.name] = evaluate(quantity.expression, scope)
        return scope

    def standing_classes(self, contexts: Columns) -> Matrix:
        """What the rules read of each context's standing, as a row. Equal rows play alike.

        If they read nothing of it, one row stands for all the contexts.
        """
        values = [evaluate(piece, contexts) for piece in self.standing_pieces]
        if not values:
            return stack([0], 1)
        return stack(values, max(map(len, values)))

    def start(self, contexts: Columns, size: int, counts: Mapping[str, Column]) -> Matrix:
        """The first throw in each context, given how many dice of each pool it starts with."""
        context_numbers = np.arange(size)
        rolls_so_far = 0
        fields: list[Column | int] = [context_numbers, rolls_so_far]
        for dice in self.rules.dice:
            fields += fresh_statuses(dice, counts.get(dice.name))
        for variable in self.variables:
            assert variable.start
            fields.append(evaluate(variable.start, contexts))
        # The remaining fields count each tally's values, and the cards gone from each deck.
        empty_counts = [0] * (self.layout.fields - len(fields))
        return stack([*fields, *empty_counts], size)

    # Landing the dice

    def land(self, throws: Matrix, drawn: Matrix, contexts: Columns) -> Rolls:
        """The table after a roll, in which the dice that are rolled show the sides in `drawn`."""
        statuses = throws[self.layout.dice]
        sides = np.where(statuses == ROLL, drawn, side_shown(statuses))
        scope = {name: pick(column, throws[CONTEXT]) for name, column in contexts.items()}
        scope["roll"] = throws[ROLLS] + 1
        for dice in self.rules.dice:
            span = self.rules.spans[dice.name]
            scope |= self._dice_names(dice, sides[span], statuses[span])
        scope |= self._previous_values(throws)
        for quantity in self.quantities:
            if quantity.gains:  # a tally
                is_gained = column_of(quantity.tallied)[:, None] == scope[quantity.gains.name]
                scope[quantity.name] = scope[previous(quantity.name)] + is_gained
            elif quantity.per_roll:
                scope[quantity.name] = evaluate(quantity.expression, scope)
        return Rolls(throws, sides, scope)

    def _previous_values(self, throws: Matrix) -> dict[str, Column]:
        """What each variable and tally held before the roll, by the name that expressions use."""
        values = {}
        for field, variable in enumerate(self.variables, start=self.layout.dice.stop):
            values[previous(variable.name)] = throws[field]
        for detail in self.tallies:
            tally = detail.tally
            values[previous(tally.name)] = throws[self.layout.count_fields[tally.name]]
            values_counted = column_of([tally.tallied])
            values[values_of(tally.name)] = values_counted
            values[values_of(previous(tally.name))] = values_counted
        return values

    def _dice_names(self, dice: Dice, sides: Matrix, statuses: Matrix) -> dict[str, Column]:
        """The faces of a die or a pool, and if they are read, those in play and those set aside."""
        faces = self._faces[dice.name][sides]
        names = {dice.name: faces if dice.is_pool else faces[0]}
        if in_play(dice.name) in self.names or set_aside(dice.name) in self.names:
            names[in_play(dice.name)] = np.where(is_fixed(statuses), ABSENT, faces)
            names[set_aside(dice.name)] = np.where(is_fixed(statuses), faces, ABSENT)
        return names

    # Reading a roll

    def shown(self, rolls: Rolls, row: int) -> list[Face]:
        """The faces on the table after one of the rolls."""
        pairs = zip(self.rules.single_dice, rolls.sides[:, row].tolist(), strict=True)
        return [sides_of(dice)[side] for dice, side in pairs if side != OUT]

    def ends(self, rolls: Rolls) -> tuple[Column, Column]:
        """The number of the first end that applies to each roll, or NO_END; and its score."""
        numbers = np.full(rolls.size, NO_END)
        scores = np.zeros(rolls.size, dtype=np.int64)
        for number, end in enumerate(self.rules.ends):
            live = numbers == NO_END
            applies = live & evaluate(end.when, rolls.scope, live)
            if applies.any():
                np.copyto(numbers, number, where=applies)
                np.copyto(scores, evaluate(end.score, rolls.scope, applies), where=applies)
        return numbers, scores

    def may_go_on(self, rolls: Rolls) -> Column:
        """Whether the limit on rolls allows another."""
        if not self.rules.most_rolls:
            return EVERY_ROW
        return np.asarray(rolls.scope["roll"] < self.rules.most_rolls)

    # Making a move

    def all_kept(self, rolls: Rolls) -> Matrix:
        """Each die's status if none is rolled again."""
        before = rolls.throws[self.layout.dice]
        return np.where(is_fixed(before), before, kept(rolls.sides))

    def statuses_after(self, move: Move, rolls: Rolls, live: Column) -> Matrix:
        """Each die's status after a move, in the rows that are live."""
        counts = dict(move.count)  # for each pool that starts afresh, how many dice it is to have
        statuses = []
        for dice in self.rules.dice:
            if dice.name in counts:
                statuses += fresh_statuses(dice, evaluate(counts[dice.name], rolls.scope, live))
            else:
                statuses += list(self._pool_after(move, dice, rolls, live))
        return stack(statuses, rolls.size)

    def _pool_after(self, move: Move, dice: Dice, rolls: Rolls, live: Column) -> Matrix:
        """The statuses of one pool, after the move's tests to drop, set aside and keep each die.

        A test can read a die's `face`, `copy` and `rank`. The faces 5, 2, 5 are the copies 1, 1, 2
        of their face, and have the ranks 1, 3, 2 from the highest. Dice that are already aside or
        out are neither tested nor counted: were the first 5 aside, the other would be copy 1 and
        rank 1.
        """
        before = self.layout.statuses(dice, rolls.throws)
        sides = rolls.sides[self.rules.spans[dice.name]]
        fixed = is_fixed(before)
        if_no_test_passes = ROLL if move.can_roll(dice) else kept(sides)
        statuses = np.where(fixed, before, if_no_test_passes)
        if dice.name not in move.pools or not move.tests_each_die:
            return statuses
        sides_in_play = np.where(fixed, OUT, sides)
        reads_copy_or_rank = "copy" in self.names or "rank" in self.names
        for die in np.flatnonzero(~fixed.all(axis=1)):
            side = sides[die]
            scope = {**rolls.scope, "face": np.where(fixed[die], 0, self._faces[dice.name][side])}
            if reads_copy_or_rank:
                scope["copy"] = (sides_in_play[: die + 1] == side).sum(axis=0)
                scope["rank"] = scope["copy"] + (sides_in_play > side).sum(axis=0)
            undecided = live & ~fixed[die]
            tests = (move.drop, OUT), (move.aside, aside(side)), (move.keep, kept(side))
            for test, status in tests:  # the first that a die passes decides its status
                if test:
                    passes = undecided & evaluate(test, scope, undecided)
                    np.copyto(statuses[die], status, where=passes)
                    undecided = undecided & ~passes
        return statuses

    def new_values(self, move: Move, rolls: Rolls, live: Column) -> dict[str, Column]:
        """What a move sets, of the variables that are kept track of."""
        return {
            name: evaluate(value, rolls.scope, live)
            for name, value in move.sets
            if name in self.names
        }

    def with_values(self, rolls: Rolls, new_values: Columns, stops: Column) -> Rolls:
        """The rolls with some variables set by a move.

        In the rows where the turn `stops`, the quantities that follow from those variables are
        worked out again, for the score to read. In the others, the next roll will do that.
        """
        scope = {**rolls.scope, **new_values}
        for quantity in self.rules.values_after(new_values):
            if quantity.name in scope:
                anew = evaluate(quantity.expression, scope, stops)
                scope[quantity.name] = np.where(stops, anew, scope[quantity.name])
        return rolls._replace(scope=scope)

    def next_throws(self, rolls: Rolls, statuses: Matrix) -> Matrix:
        """The throw that follows each roll, given the dice's new statuses."""
        rolls_so_far = np.minimum(rolls.scope["roll"], self.rolls_counted)
        variables = [rolls.scope[variable.name] for variable in self.variables]
        fields = [rolls.throws[CONTEXT], rolls_so_far, *statuses, *variables]
        for detail in self.tallies:  # tallies that play alike are given the same counts
            counts = rolls.scope[detail.tally.name].clip(0, detail.most)
            if not detail.tells_values_apart:  # then two 4s and a 6 are as good as two 1s and a 5
                counts.sort(axis=0)
            fields += list(counts)
        for deck in self.rules.decks_drawn_again:
            fields += list(self.layout.gone_after(deck, rolls))
        throws = stack(fields, rolls.size)
        for dice in self.rules.dice:
            if dice.count > 1:  # make throws equal if they differ only in the order of their dice
                self.layout.statuses(dice, throws).sort(axis=0)  # in place
        return throws
