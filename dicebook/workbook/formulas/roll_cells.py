"""Where the formulas of one roll find the cells that the game file's names stand for.

With the die in B6, the turn's total in C6, and the total of the roll before in C5:

    die + 1            B6+1
    total >= k         C6>=Input_k
    previous(total)    C5, or on a turn's first roll what the total starts at

A sheet lays its rolls out in one of two ways, which `FixedRoll` and `AnyRoll` stand for. They give
different formulas wherever the roll's number matters. If the total starts at 0:

                       FixedRoll(1)   FixedRoll(2)   AnyRoll("A6")
    roll               1              2              A6
    previous(total)    0              C5             IF(A6=1,0,C5)
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from dicebook.game.expression import Constant, Face, Kind, Node, previous
from dicebook.game.turn_model import Quantity, Strategy
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import if_else, nested_ifs
from dicebook.workbook.formulas.pools import PoolCells
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.formulas.tallies import TallyCells
from dicebook.workbook.formulas.translator import Translator, input_name
from dicebook.workbook.roles import DieKind, Role

CellOf = Callable[[Role], str]
"""Gives the address of a cell in one roll: `Role("die", 0)` finds the first die."""


@dataclass(frozen=True)
class FixedRoll:
    """Columns that show the same roll of every turn, as under the heading "Roll 2"."""

    number: int

    @property
    def formula(self) -> str:
        return str(self.number)

    def test_is(self, number: int) -> str:
        """Test for a roll's number. The answer is known already, so `if_else` writes no IF."""
        return "TRUE" if number == self.number else "FALSE"

    def unless_first(self, test: str) -> str:
        """Make a test fail on a turn's first roll."""
        return "FALSE" if self.number == 1 else test


@dataclass(frozen=True)
class AnyRoll:
    """Columns that show any roll, as on a sheet with a row for each. A cell holds its number."""

    cell: str

    @property
    def formula(self) -> str:
        return self.cell

    def test_is(self, number: int) -> str:
        """Test for a roll's number: A6=1."""
        return f"{self.cell}={number}"

    def unless_first(self, test: str) -> str:
        """Make a test fail on a turn's first roll."""
        return f"AND({self.cell}>1,{test})"


LATER_ROLL = FixedRoll(2)
"""Stands for any roll of a game whose formulas never ask which roll it is."""


@dataclass(frozen=True)
class RollCells:
    """The cells of one roll. A cell is found by its role: what its column shows."""

    columns: RollColumns
    """Which columns the roll has."""
    here: CellOf
    """Finds a cell of this roll."""
    before: CellOf
    """Finds a cell of the roll before."""
    of_turn: CellOf
    """Finds a cell about the whole turn, such as the player's total."""
    roll: FixedRoll | AnyRoll
    player_cell: str | None = None
    """The cell that says whose turn it is, where several players share the columns."""
    is_last_on_sheet: bool = False
    """Whether the sheet has no columns for a further roll, even if the rules would allow one."""

    @property
    def first_roll_test(self) -> str:
        """A test that this is the turn's first roll: TRUE, FALSE or A6=1."""
        return self.roll.test_is(1)

    @property
    def is_always_first(self) -> bool:
        """Whether these are the columns of roll 1, so that there is no roll before to read."""
        return self.roll == FixedRoll(1)

    @property
    def is_last_by_rules(self) -> bool:
        """Whether these columns always show the last roll that the rules allow: a forced stop."""
        most_rolls = self.columns.rules.most_rolls
        return most_rolls is not None and self.roll == FixedRoll(most_rolls)

    def by_strategy(self, formula: Callable[[Strategy], str]) -> str:
        """Choose the formula of the player whose turn it is: IF(B6=1,first's,second's)."""
        *others, last = map(formula, self.columns.strategies)
        cases = [(f"{self.player_cell}={number}", own) for number, own in enumerate(others, 1)]
        return nested_ifs(cases, last)

    @cached_property
    def translate(self) -> Translator:
        """Translates an expression as it stands once the dice have landed."""
        known: dict[str, Node] = {}  # the names that need no cell, with what to put in their place
        if isinstance(self.roll, FixedRoll):
            known["roll"] = Constant(self.roll.number, Kind.NUMBER)
        if self.is_always_first:
            for variable in self.columns.variables:
                if variable.start and not variable.is_tally:
                    known[previous(variable.name)] = variable.start.tree
        return Translator(self.cell_named, self._pool_or_tally, self.columns.inexact, known)

    @cached_property
    def translate_after_move(self) -> Translator:
        """Translates an expression as it stands once the move has set its variables."""
        changed = {quantity.name for quantity in self.columns.changed_by_moves}

        def cell(name: str) -> str:
            return self.here(roles.after(name)) if name in changed else self.cell_named(name)

        return replace(self.translate, cell=cell)

    @property
    def translate_at_end(self) -> Translator:
        """Translates the score of a stop, or a figure, as it stands when the turn ends."""
        return self.translate_after_move if self.columns.stops_after_setting else self.translate

    def cell_named(self, name: str) -> str:
        """Give the formula for a name, such as "die", "total" or "previous(total)"."""
        rules = self.columns.rules
        for quantity in self.columns.quantities:  # the game file's values and variables
            if name == quantity.name:
                role = roles.value(name)
                return self.here(role) if quantity.per_roll else self.of_turn(role)
            if quantity.start and name == previous(quantity.name):
                # A variable starts afresh each turn, and is then as the roll before left it.
                start = self.translate(quantity.start.tree)
                (carried,) = self.columns.headings_of(quantity, after=True)
                return if_else(self.first_roll_test, start, self.before(carried.role))
        if name in rules.inputs:
            return input_name(name)
        if name in rules.spans:  # a single die; `spans` has its index on the table
            return self.here(Role("die", rules.spans[name].start))
        return self.roll.formula if name == "roll" else self.of_turn(roles.OF_NAME[name])

    def pool_named(self, name: str) -> PoolCells:
        """Find the cells of a name such as "dice", "in_play(dice)" or "set_aside(dice)"."""
        view, _, pool = name.removesuffix(")").rpartition("(")
        kind: DieKind = "die"
        if view == "set_aside":
            kind = "set_aside"
        elif view == "in_play" and self.columns.sets_aside:
            kind = "in_play"
        span = self.columns.rules.spans[pool]
        cells = [self.here(Role(kind, die)) for die in range(span.start, span.stop)]
        may_be_blank = self.columns.has_gaps or kind != "die"
        return PoolCells(cells, has_gaps=may_be_blank)

    def _pool_or_tally(self, name: str) -> PoolCells | TallyCells:
        """Find a pool's dice, or the cells in which a tally counts each value that it gains."""
        for tally in self.columns.quantities:
            if not tally.gains:  # an ordinary value or variable
                continue
            if name == tally.name:
                return TallyCells(_count_cells(tally, self.here), tally.gains)
            if name == previous(tally.name):
                counts = {} if self.is_always_first else _count_cells(tally, self.before)
                return TallyCells(counts, tally.gains, is_empty=self.first_roll_test)
        return self.pool_named(name)


def _count_cells(tally: Quantity, cell: CellOf) -> dict[Face, str]:
    return {value: cell(roles.tally(tally.name, value)) for value in tally.tallied}
