"""One player's columns on a sheet with a row for each round, where the rolls lie side by side.

    Roll 1         | Roll 2         | Final roll    | Result
    Die  Decision  | Die  Decision  | Die  Outcome  | Score  Running total
    2    re-roll   | 5    stop      | 5    stop     | 5      5

The rolls are laid out in one of three ways:

    usually              Roll 1 | Roll 2 | ... | Final roll, a copy of whichever came last
    one roll             The roll, which serves as the final roll
    one plain re-roll    Roll 1 | Final roll, which rolls each die again or copies it

The last is how a student would lay it out. A re-roll is plain if the second roll needs nothing
from the first but its dice and its decision.

A column is found by its `Key`: its role, its player and its roll. The roll counts from 1, or is
LAST_ROLL under "Final roll", or WHOLE_TURN for a column such as the score. `RollColumns` says which
columns one roll needs, and `RollFormulas` writes their formulas. This module arranges the rolls.
"""

from dataclasses import replace
from functools import partial

from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures, winners
from dicebook.workbook.formulas.building_blocks import (
    BLANK,
    holds_one_of,
    if_else,
    literal,
    nested_ifs,
    unless_blank,
)
from dicebook.workbook.formulas.roll import RollFormulas
from dicebook.workbook.formulas.roll_cells import LATER_ROLL, AnyRoll, FixedRoll, RollCells
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.map import LAST_ROLL, WHOLE_TURN
from dicebook.workbook.roles import Role
from dicebook.workbook.sheets.part_sheet import PartSheet
from dicebook.workbook.sheets.table import ColumnHeading, Key, SheetTable

_FEW_ROLLS = 4
"""With room for up to this many rolls, nested IFs find a turn's last roll.

With more, INDEX finds it from a column "Rolls taken", and the later rolls are folded away.
"""


class TurnColumns:
    """One player's columns: what is known before rolling, the rolls, and then the result.

    `room` is how many rolls get columns. What a roll needs depends on these parts of `columns`:

        has_fates    whether each die has a column for what the move does with it ("keep the sixes")
        has_gaps     whether a die can be off the table, and so blank in a roll that takes place
        dealing()    the columns, before the dice, that draw cards from a deck
        names        every name that the rules, the strategy and the figures read
    """

    def __init__(self, owner: PartSheet, table: SheetTable, player: int, room: int) -> None:
        self.owner, self.player = owner, player
        self.table, self.part, self.rules = table, owner.part, owner.rules
        strategy, names = self.part.players[player], self.part.names_used(player)
        columns = self.columns = RollColumns(owner.game, self.rules, [strategy], names)
        self.figures = [figure for figure in self.part.figures if figure.player == player]
        self.room = room if columns.moves_that_roll else 1

        needs_more_than_dice = (
            columns.has_fates or columns.variables or columns.dealing() or "roll" in names
        )
        has_one_reroll = self.room == self.rules.most_rolls == 2
        self.final_is_second_roll = has_one_reroll and not needs_more_than_dice
        self.can_be_cut_off = bool(columns.moves_that_roll) and not self.final_is_second_roll
        self.final_roll = 1 if self.room == 1 else LAST_ROLL
        """The `Key.roll` of the final roll's columns."""
        final_is_a_copy = self.room > 1 and not self.final_is_second_roll
        last_numbered = self.room if final_is_a_copy else self.room - 1
        self.numbered_rolls = range(1, last_numbered + 1)
        """The rolls that have columns headed "Roll 1", "Roll 2" and so on."""

    def key(self, role: Role, roll: int = WHOLE_TURN) -> Key:
        """Name one of this player's columns, or the round's, which all the players share."""
        return Key(role, 0 if role == roles.ROUND else self.player, roll)

    def cell(self, roll: int, role: Role) -> str:
        return self.table.cell(self.key(role, roll))

    def key_of_name(self, name: str) -> Key:
        """Find the column that shows a name as the turn ends, for a figure to read."""
        is_a_die = name in self.rules.spans  # which has each die's or pool's indices on the table
        if is_a_die:
            return self.key(Role("die", self.rules.spans[name].start), self.final_roll)
        if name == "roll":
            return self.key(roles.ROLLS)
        if name == "outcome":
            return self.key(roles.DECISION, self.final_roll)
        columns = self.columns
        for quantity in columns.quantities:
            if quantity.name == name:
                # If a move can set a variable and then stop, the last value is the one after it.
                is_set_late = columns.stops_after_setting and quantity in columns.changed_by_moves
                role = roles.after(name) if is_set_late else roles.value(name)
                return self.key(role, self.final_roll if quantity.per_roll else WHOLE_TURN)
        return self.key(roles.OF_NAME[name])

    # Which columns there are

    def add_columns(self) -> None:
        self._add_standing()
        for roll in self.numbered_rolls:
            self._add_roll(roll)
        if "roll" in self.columns.names or self.room > _FEW_ROLLS:
            self._add([ColumnHeading(roles.ROLLS, "Rolls taken")], "final roll")
        if self.room == 1:
            self._add(self.columns.dealing(), "drawing", roll=1)
            self._add(self._only_roll_headings(), "the roll", roll=1)
        else:
            self._add(self._final_roll_headings(), "final roll", roll=LAST_ROLL)
        score = ColumnHeading(roles.SCORE, capital(self.owner.game.words.score))
        self._add([score, ColumnHeading(roles.TOTAL, "Running total")], "result")
        if "other" in self.columns.names and len(self.part.players) > 2:
            self._add([ColumnHeading(roles.OTHER, "Best of the others")], "result")

    def _add(self, headings: list[ColumnHeading], group: str, roll: int = WHOLE_TURN) -> None:
        if self.part.is_match:
            group = f"{self.part.called(self.player)}, {group}"
        for heading in headings:
            self.table.add(heading, capital(group), self.player, roll)

    def _add_standing(self) -> None:
        """Add the columns of what the player knows as the turn begins.

        With one or two players, `banked` and `opponent` are each a running total in another cell.
        They then get a column only if a figure adds them up.
        """
        gathered = {name for figure in self.figures for name in figure.expression.names}
        for heading in self.columns.before_rolling():
            is_copy = heading.role in (roles.BANKED, roles.OPPONENT) and len(self.part.players) <= 2
            if not is_copy or heading.role.kind in gathered:
                self._add([heading], "before rolling")

    def _add_roll(self, roll: int) -> None:
        left = self.table.right + 1
        headings = self.columns.headings(may_move=roll != self.rules.most_rolls)
        self._add(self.columns.dealing() + headings, f"roll {roll}", roll)
        if roll > _FEW_ROLLS:
            self.owner.sheet.collapsed.update(range(left, self.table.right + 1))

    def _only_roll_headings(self) -> list[ColumnHeading]:
        """List the columns of a turn of one roll.

        Its decision is headed "Outcome", and is left out if it can only be to stop.
        """
        columns = self.columns
        headings = columns.headings(may_move=self.rules.most_rolls != 1)
        place = headings.index(columns.decision())
        if self.rules.ends or columns.moves_that_roll or "outcome" in columns.names:
            headings[place] = columns.outcome()
        else:
            del headings[place]
        return headings

    def _final_roll_headings(self) -> list[ColumnHeading]:
        """List the final roll's columns: only what the endings, the score and the figures read."""
        expressions = [*self.rules.expressions, *(figure.expression for figure in self.figures)]
        used = replace(self.columns, names=self.rules.names_behind(expressions))
        headings = used.landed()
        if not self.final_is_second_roll or "outcome" in self.columns.names:
            headings.append(self.columns.outcome())
        if used.stops_after_setting:
            headings += used.after_move()
        return headings

    # Their formulas

    def set_formulas(self) -> None:
        if self.room == 1:
            self._set_roll(1)
            final = self._formulas(1)
        else:
            for roll in self.numbered_rolls:
                self._set_roll(roll)
            final = self._set_final_roll()
        for key in self.table.keys(self.player, WHOLE_TURN):
            if key.role != roles.ROUND:
                self.table.set(key, self._whole_turn_formula(key.role, final))
        self.table.put_start(self.key(roles.TOTAL), 0)

    def _formulas(self, roll: int) -> RollFormulas:
        return RollFormulas(self._cells(roll))

    def _cells(self, roll: int) -> RollCells:
        return RollCells(
            self.columns,
            here=partial(self.cell, roll),
            before=partial(self.cell, roll - 1),
            of_turn=self._cell_of_turn,
            roll=FixedRoll(roll),
            is_last_on_sheet=roll == self.room,
        )

    def _cell_of_turn(self, role: Role) -> str:
        """Find the cell of something about the whole turn, such as the outcome or `banked`.

        Some have no column of their own: with two players, `other` is just the rival's score.
        """
        if role == roles.DECISION:
            return self.cell(self.final_roll, roles.DECISION)
        if role == roles.OTHER and len(self.part.players) == 2:
            return self.table.cell(Key(roles.SCORE, 1 - self.player))
        if role in (roles.BANKED, roles.OPPONENT) and self.key(role) not in self.table.columns:
            return self._total_before(role)
        return self.cell(WHOLE_TURN, role)

    def _set_roll(self, roll: int) -> None:
        formulas = self._formulas(roll)
        for key in self.table.keys(self.player, roll):
            if roll == 1:
                formula = formulas.formula(key.role)
            else:
                formula = self._later_roll_formula(key.role, formulas)
            draw = formulas.dice.draw_range(key.role, formula)
            self.table.set_with_draw(key, formula, draw, draw_roll=roll)

    def _later_roll_formula(self, role: Role, formulas: RollFormulas) -> str:
        """Give a formula that is blank if the turn ended before this roll."""
        if role.kind == "die" and not self.columns.has_fates:
            # The label of the decision before says whether this die is rolled again or kept.
            decision = formulas.cells.before(roles.DECISION)
            is_rolled = holds_one_of(decision, formulas.dice.labels_that_roll(role.die))
            is_kept = holds_one_of(decision, formulas.dice.labels_that_keep(role.die))
            cases = [
                (is_rolled, formulas.dice.draw(role.die)),
                (is_kept, formulas.cells.before(role)),
            ]
            return nested_ifs(cases, BLANK)
        # The shortest test that the turn is over is that this roll's first die is blank. It cannot
        # serve for that die or the columns that deal it, nor where a die may be off the table.
        first_die = Role("die", 0)
        leading = [*(heading.role for heading in self.columns.dealing()), first_die]
        if self.columns.has_gaps or role in leading:
            return f"IF({formulas.decisions.went_on()},{formulas.formula(role)},{BLANK})"
        return unless_blank(formulas.cells.here(first_die), formulas.formula(role))

    def _set_final_roll(self) -> RollFormulas:
        """Fill the columns of the final roll, and give the formulas that read them."""
        has_count = self.key(roles.ROLLS) in self.table.columns
        # With no count, no formula needs the roll's true number, and LATER_ROLL stands in for it.
        roll = AnyRoll(self.cell(WHOLE_TURN, roles.ROLLS)) if has_count else LATER_ROLL
        final = RollFormulas(replace(self._cells(LAST_ROLL), roll=roll))
        for key in self.table.keys(self.player, LAST_ROLL):
            if self.final_is_second_roll:
                formula = self._second_roll_formula(key.role, final)
                draw = final.dice.draw_range(key.role, formula)
                self.table.set_with_draw(key, formula, draw, draw_roll=2)
            else:
                self.table.set(key, self._copy_of_last_roll(key.role))
        return final

    def _second_roll_formula(self, role: Role, final: RollFormulas) -> str:
        """Give a formula of a plain re-roll: a die is rolled or copied, and the rest follows."""
        if role.kind != "die":
            return final.formula(role)
        is_rolled = holds_one_of(
            self.cell(1, roles.DECISION), final.dice.labels_that_roll(role.die)
        )
        return if_else(is_rolled, final.dice.draw(role.die), self.cell(1, role))

    def _copy_of_last_roll(self, role: Role) -> str:
        """Give the formula that copies a cell from whichever roll came last."""
        in_last_columns = self.cell(self.room, role)
        if self.room <= _FEW_ROLLS:  # the last roll is the first with no decision after it
            cases = [
                (f"{self.cell(roll + 1, roles.DECISION)}={BLANK}", self.cell(roll, role))
                for roll in self.numbered_rolls[:-1]
            ]
            return nested_ifs(cases, in_last_columns)
        # With 3 columns to a roll, a cell's twins are the 1st, 4th, 7th... along the row from it.
        width = len(self.table.keys(self.player, 1))
        taken = self.cell(WHOLE_TURN, roles.ROLLS)
        indexed = f"INDEX({self.cell(1, role)}:{in_last_columns},1,{width}*({taken}-1)+1)"
        # The last roll that the rules allow has no choice to make, so its later columns move left:
        #     Die  Strategy says  Decision | Die  Strategy says  Decision | Die  Decision
        # The last decision is 2 columns after the one before, not 3, so INDEX would miss it.
        is_narrower = len(self.table.keys(self.player, self.room)) != width
        if is_narrower and role.kind in ("decision", "after"):
            return f"IF({taken}={self.room},{in_last_columns},{indexed})"
        return indexed

    def _whole_turn_formula(self, role: Role, final: RollFormulas) -> str:
        table = self.table
        match role.kind:
            case "score":
                has_outcome = self.key(roles.DECISION, self.final_roll) in table.columns
                return final.score() if has_outcome else final.score_from_dice()
            case "total":
                return f"{table.above(self.key(roles.TOTAL))}+{self.cell(WHOLE_TURN, roles.SCORE)}"
            case "banked" | "opponent":
                return self._total_before(role)
            case "other":
                return winners.best_rival(
                    self.part, self.player, lambda rival: table.cell(Key(roles.SCORE, rival))
                )
            case "rolls":
                return self._rolls_taken()
            case "figure":
                figure = next(figure for figure in self.figures if figure.name == role.name)
                return final.cells.translate_at_end(figures.helper_expression(figure))
        return self._formulas(1).formula(role)  # a value that is known before rolling

    def _total_before(self, role: Role) -> str:
        """Give the player's own total, or the opponent's, as the turn begins."""
        if role == roles.BANKED:
            return self.table.above(self.key(roles.TOTAL))
        return winners.best_rival(self.part, self.player, self._total_seen)

    def _total_seen(self, rival: int) -> str:
        """Give the cell with a rival's total as this player sees it: this round's, or the last."""
        sees_this_round = rival < self.player and not self.rules.round_start
        total = Key(roles.TOTAL, rival)
        return self.table.cell(total) if sees_this_round else self.table.above(total)

    def _rolls_taken(self) -> str:
        """Count 1 for the first roll, and 1 for each decision to roll again."""
        if self.room == 1:
            return "1"
        decisions = [self.cell(roll, roles.DECISION) for roll in self.numbered_rolls]
        if not self.columns.can_count_rerolls:  # COUNTIF might take another cell for a decision
            return "+".join(f"IF({decision}={BLANK},0,1)" for decision in decisions)
        row = f"{decisions[0]}:{decisions[-1]}"
        counts = [f"COUNTIF({row},{literal(move.label)})" for move in self.columns.moves_that_roll]
        return "+".join(["1", *counts])
