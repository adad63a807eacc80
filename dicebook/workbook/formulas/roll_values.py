"""The formulas of the game file's values, variables and tallies, in one roll.

With a die in B6, the decision in F6, and the roll before in the row above:

    C6  a value, `2 * die`, worked out afresh at each roll        2*B6
    D6  a variable, `total + die`, carried from roll to roll      G5+B6
    E6  a tally of the die, in its column that counts the sixes   E5+IF(B6=6,1,0)
    G6  the variable after the move, if "reset" sets it to 0      IF(F6="reset",0,D6)

Each is a `Quantity`. It has a column such as G only if a move can change it.
"""

from dataclasses import replace

from dicebook.game.turn_model import CUT_OFF, Quantity
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import holds_one_of, if_else, nested_ifs
from dicebook.workbook.formulas.roll_cells import RollCells
from dicebook.workbook.formulas.translator import equals
from dicebook.workbook.roles import Role


class ValueFormulas:
    """The values, variables and tallies of one roll. A column's role names which one it shows."""

    def __init__(self, cells: RollCells) -> None:
        self.cells, self.columns, self.rules = cells, cells.columns, cells.columns.rules

    def value(self, role: Role) -> str:
        """Translate a value or variable, reading an earlier value's cell to save repeating it."""
        quantity = self._quantity(role)
        earlier_cells = {}
        # Where players share the columns, an earlier value's cell is blank for some of them.
        players_share_columns = bool(self.cells.player_cell)
        if not players_share_columns:
            quantities = self.columns.quantities
            for earlier in quantities[: quantities.index(quantity)]:
                if not earlier.is_variable:
                    earlier_cells[earlier.expression.tree] = self.cells.cell_named(earlier.name)
        translate = replace(self.cells.translate, worked_out=earlier_cells)
        return translate(quantity.expression.tree)

    def tally(self, role: Role) -> str:
        """Give a tally's count of one result: the count before, plus 1 if that result came up."""
        tally = self._quantity(role)
        assert tally.gains is not None
        counted = next(
            result for result in tally.tallied if roles.tally(tally.name, result) == role
        )
        gain = f"IF({self.cells.translate(equals(tally.gains, counted))},1,0)"
        if self.cells.is_always_first:
            return gain
        count_before = if_else(self.cells.first_roll_test, "0", self.cells.before(role))
        return f"{count_before}+{gain}"

    def after_move(self, role: Role) -> str:
        """Give a value or variable once the move has set its variables."""
        quantity = self._quantity(role)
        unchanged = self.cells.here(roles.value(quantity.name))
        if self.cells.is_last_by_rules:  # the player must stop, so there is no move
            return unchanged
        if quantity.is_variable:
            return self._variable_after(quantity, unchanged)
        # Only the score of a stop reads a value after the move, so otherwise it is just copied.
        stops = "TRUE"
        may_not_be_a_stop = bool(self.columns.moves_that_roll or self.rules.ends)
        if may_not_be_a_stop:
            stops = holds_one_of(self.cells.here(roles.DECISION), [self.rules.stop_label])
        return if_else(stops, self.cells.translate_after_move(quantity.expression.tree), unchanged)

    def _variable_after(self, variable: Quantity, unchanged: str) -> str:
        """Give what the chosen move sets a variable to, or else the cell `unchanged`."""
        columns = self.columns
        cases = []
        may_be_cut_off = self.cells.is_last_on_sheet and bool(columns.moves_that_roll)
        if may_be_cut_off and columns.shows_choice:
            # With no room to roll again, the move is not made, and so sets nothing. The choice
            # column still names it, and only the decision says "cut off".
            cases.append((holds_one_of(self.cells.here(roles.DECISION), [CUT_OFF]), unchanged))
        chosen = self.cells.here(roles.CHOICE if columns.shows_choice else roles.DECISION)
        for move in columns.all_moves:
            if assigned := dict(move.sets).get(variable.name):
                cases.append(
                    (holds_one_of(chosen, [move.label]), self.cells.translate(assigned.tree))
                )
        return nested_ifs(cases, unchanged)

    def _quantity(self, role: Role) -> Quantity:
        return next(
            quantity for quantity in self.columns.quantities if quantity.name == role.quantity
        )
