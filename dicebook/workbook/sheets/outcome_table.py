"""The first table of a turn on the Odds sheet: a row for every way that a roll can land.

    Position  Total before  Die  Chance  Total  Decision  Score  Next position  Times in a turn
    1         0             1    1/6     1      bust      0                     0.1667
    1         0             2    1/6     2      roll             2              0.1667

A *position* is how things stand just before a roll, and an *outcome* is one way for the dice to
land from it. Those are typed in. The rest of a row has the same formulas as a roll in play, so the
table follows the inputs. What such a formula would read in the roll before is in a column of its
own row, such as "Total before". "Times in a turn" is the row's chance, times how often a turn
comes to its position.

A die's *fate* is what a move does with it: "roll", "keep", "aside" or "out". A *move* is a way to
roll again or to set variables, and a *variable* is carried from roll to roll.

The sheets of play supply most of the table: `RollColumns` lists the columns that a roll needs, and
`RollFormulas` writes their formulas once it is told where each cell is.
"""

from collections.abc import Sequence
from functools import cached_property

from dicebook.cells import Cell, column_letters
from dicebook.game import limits
from dicebook.game.evaluation import Expression
from dicebook.game.expression import Held, Kind, Name, Value, kind_of
from dicebook.game.model import Figure, Game
from dicebook.game.turn_model import Quantity
from dicebook.results.outcomes import MoveMade, Outcome, TurnOutcomes
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas import figures
from dicebook.workbook.formulas.building_blocks import (
    BLANK,
    all_of,
    literal,
    nested_ifs,
    unless_blank,
)
from dicebook.workbook.formulas.draws import FaceTable
from dicebook.workbook.formulas.roll import RollFormulas
from dicebook.workbook.formulas.roll_cells import LATER_ROLL, AnyRoll, RollCells
from dicebook.workbook.formulas.roll_columns import RollColumns
from dicebook.workbook.formulas.translator import equals
from dicebook.workbook.map import ROW, formula_in_row
from dicebook.workbook.plan.contents import Content, FilledColumn, Formula, typed
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.roles import Role
from dicebook.workbook.sheets.table import ColumnHeading

# The columns that only this table has. The space keeps them apart from a game's own values.
POSITION = roles.value(" position")
CHANCE = roles.value(" chance")
NEXT = roles.value(" next")
TIMES = roles.value(" times")

SCORE = Name("score", Kind.NUMBER)
ROLLS_TAKEN = Name("roll", Kind.NUMBER)
"""A figure of SCORE or ROLLS_TAKEN needs no column here: its mean follows from the other tables."""

_STYLES = {POSITION: "index", CHANCE: "cell chance", TIMES: "cell precise", roles.SCORE: "result"}


def _before(role: Role) -> Role:
    """Make the role of a "before" column, such as "Total before" for the role of "Total"."""
    return roles.value(f" before {role}")


class OutcomeTable:
    """The table for one turn, with its headings in the row `top`."""

    def __init__(self, sheet: Sheet, top: int, game: Game, turn: TurnOutcomes) -> None:
        self.sheet, self.top, self.turn = sheet, top, turn
        self._words = game.words
        self.rows = range(top + 1, top + 1 + len(turn.outcomes))
        self.columns = RollColumns(game, turn.rules, [turn.strategy], turn.names)
        has_roll_limit = bool(turn.rules.most_rolls and self.columns.all_moves)
        self.shows_roll = "roll" in turn.names or has_roll_limit
        """Whether there is a column for the roll's number. `turn.names` are the names in use."""
        self.headings = {heading.role: heading for heading in self._headings()}
        self.index = {role: column for column, role in enumerate(self.headings, start=1)}
        """Each role's column on the sheet, where A is 1."""
        cells = RollCells(
            self.columns,
            here=self.here,
            before=lambda role: self.here(_before(role)),
            of_turn=self.here,
            # With no such column, the formulas are written as for any roll after the first.
            roll=AnyRoll(self.here(roles.ROLL)) if self.shows_roll else LATER_ROLL,
        )
        self.formulas = RollFormulas(cells)

    @cached_property
    def has_positions(self) -> bool:
        """Whether rolls can start from different positions, under any inputs."""
        columns, rules = self.columns, self.turn.rules
        keeps_some_dice = any(len(move.roll) < len(rules.dice) for move in columns.moves_that_roll)
        later_rolls_differ = bool(columns.moves_that_roll) and columns.counts_rolls
        starts = [variable.start for variable in columns.variables if variable.start]
        chooses_how_many_dice = bool(self.turn.strategy.first)
        first_roll_varies = chooses_how_many_dice or self.reads_an_input(starts)
        return keeps_some_dice or later_rolls_differ or first_roll_varies

    @property
    def weight(self) -> Role:
        """The column that has, for a row with a score, the chance that the turn ends there.

        In a turn of one roll that is the row's own chance, and there is no "Times in a turn".
        """
        return TIMES if TIMES in self.index else CHANCE

    @property
    def figures_with_columns(self) -> list[Figure]:
        """One figure for each expression that needs a column, of what each row adds to it."""
        by_expression = {figure.expression.tree: figure for figure in self.turn.figures}
        return [f for tree, f in by_expression.items() if tree not in (SCORE, ROLLS_TAKEN)]

    def reads_an_input(self, expressions: Sequence[Expression]) -> bool:
        """Whether any of them does so, directly or through values and variables."""
        rules = self.turn.rules
        return not rules.names_behind(expressions).isdisjoint(rules.inputs)

    def here(self, role: Role) -> str:
        """Give a column's cell in a formula's own row. ROW is a placeholder for its number."""
        return column_letters(self.index[role]) + ROW

    def area(self, role: Role, rows: Sequence[int] = ()) -> str:
        """Give the range of a column, or of some of its rows."""
        return self.sheet.column_range(self.index[role], rows or self.rows).absolute

    def rows_of(self, position: int) -> list[int]:
        pairs = zip(self.rows, self.turn.outcomes, strict=True)
        return [row for row, outcome in pairs if outcome.position == position]

    def carried(self, variable: Quantity, held: Held) -> dict[Role, Value]:
        """Give the columns that take a variable on to the next roll, and what they show for it.

        `held` is the variable's value. A tally holds a tuple, and has a column that counts each
        face: (1, 1, 3) shows as 2, 0, 1.
        """
        values = list(map(held.count, variable.tallied)) if isinstance(held, tuple) else [held]
        headings = self.columns.headings_of(variable, after=True)
        return {heading.role: value for heading, value in zip(headings, values, strict=True)}

    def _headings(self) -> list[ColumnHeading]:
        columns = self.columns
        of_roll = columns.headings(may_move=True)
        # `landed` has the dice, and the values and variables ("quantities") that follow from them.
        dice = [heading for heading in columns.landed() if not heading.role.quantity]
        after_dice = [heading for heading in of_roll if heading not in dice]
        headings = [*self._position_headings(), *dice, ColumnHeading(CHANCE, "Chance"), *after_dice]
        headings.append(ColumnHeading(roles.SCORE, capital(self._words.score)))
        if self.has_positions:
            headings.append(ColumnHeading(NEXT, "Next position"))
        if self.has_positions or columns.moves_that_roll:
            headings.append(ColumnHeading(TIMES, "Times in a turn"))
        return headings + [figures.helper_heading(figure) for figure in self.figures_with_columns]

    def _position_headings(self) -> list[ColumnHeading]:
        """List the columns that say how things stand before the roll."""
        columns, headings = self.columns, []
        if self.has_positions:
            headings.append(ColumnHeading(POSITION, "Position"))
        if "round" in self.turn.names:
            headings.append(ColumnHeading(roles.ROUND, capital(self._words.round)))
        headings += columns.before_rolling()
        if self.shows_roll:
            headings.append(ColumnHeading(roles.ROLL, "Roll"))
        for variable in columns.variables:
            # A roll reads what the last move left. So the role is named after that column, while
            # the heading is the variable's own: "Total before", and not "Total after before".
            carried = columns.headings_of(variable, after=True)
            for plain, source in zip(columns.headings_of(variable), carried, strict=True):
                headings.append(ColumnHeading(_before(source.role), f"{plain.text} before"))
        if columns.sets_aside:
            for fate in columns.dice_headings("fate", "{} was"):
                headings.append(fate._replace(role=_before(fate.role)))
        return headings

    def write(self, times: Sequence[Cell]) -> None:
        """Write the table. `times` has the cell that says how often each position comes up.

        The cells that differ from row to row come first. Every other column is one formula.
        """
        sheet = self.sheet
        written: set[Role] = set()
        for row, outcome in zip(self.rows, self.turn.outcomes, strict=True):
            contents = self._typed_cells(outcome) | self._row_formulas(row, outcome, times)
            for role, content in contents.items():
                if role in self.index:
                    sheet.put(row, self.index[role], content, _STYLES.get(role, "cell"))
                    written.add(role)
        for role, column in self.index.items():
            sheet.put(self.top, column, self.headings[role].text, "heading")
            sheet.widen(column, self.headings[role].width)
            if role not in written:
                style = _STYLES.get(role, "cell")
                sheet.filled.append(FilledColumn(column, self.rows, self._formula(role), style))

    def _formula(self, role: Role) -> str:
        """Give the formula of a column that is the same in every row."""
        if role == roles.SCORE:
            return self.formulas.score(if_going_on=BLANK)
        if role.kind == "figure":
            figure = next(f for f in self.figures_with_columns if f.name == role.name)
            adds = self.formulas.cells.translate_at_end(figures.helper_expression(figure))
            return unless_blank(self.here(roles.SCORE), adds)
        return self.formulas.formula(role)

    def _typed_cells(self, outcome: Outcome) -> dict[Role, Content]:
        """Give all that is known of a row's position and dice, whether or not it has a column."""
        position = self.turn.positions[outcome.position]
        cells: dict[Role, Value | None] = {POSITION: outcome.position + 1}
        if self.turn.standing:
            cells[roles.ROUND], cells[roles.BANKED], cells[roles.OPPONENT] = self.turn.standing
        cells[roles.ROLL] = position.roll
        for variable, held in zip(self.columns.variables, position.variables, strict=True):
            cells |= {_before(role): value for role, value in self.carried(variable, held).items()}
        for die, (face, fate) in enumerate(zip(outcome.faces, position.fates, strict=True)):
            cells[Role("die", die)] = face
            cells[_before(Role("fate", die))] = str(fate)
            cells[Role("set_aside", die)] = face if fate == "aside" else None
            cells[Role("in_play", die)] = None if fate == "aside" else face
        return {role: typed(value) for role, value in cells.items()}

    def _row_formulas(
        self, row: int, outcome: Outcome, times: Sequence[Cell]
    ) -> dict[Role, Content]:
        """Give the formulas that differ from row to row."""
        formulas = {CHANCE: self._chance(outcome)}
        if TIMES in self.index:
            formulas[TIMES] = f"{self.here(CHANCE)}*{times[outcome.position].absolute}"
        if NEXT in self.index:
            cases = [
                (self._is_made(move), str(position + 1))
                for move, position in outcome.leads_to.items()
            ]
            formulas[NEXT] = nested_ifs(cases, BLANK)
        return {
            role: None if formula == BLANK else Formula(formula_in_row(formula, row))
            for role, formula in formulas.items()
        }

    def _chance(self, outcome: Outcome) -> str:
        """Give a row's chance: 2/36, or 3*INDEX(Chances_shots,1)^2 if inputs set the weights.

        `ways / out_of` is for the dice with fixed weights, and `live_faces` counts the others.
        """
        is_too_long_for_a_cell = max(outcome.ways, outcome.out_of) >= limits.NUMBER
        all_weights_are_live = bool(outcome.live_faces) and outcome.out_of == 1
        if is_too_long_for_a_cell:
            factors = [f"{outcome.ways / outcome.out_of:.15G}"]
        elif all_weights_are_live:
            factors = [] if outcome.ways == 1 else [str(outcome.ways)]
        else:
            factors = [f"{outcome.ways}/{outcome.out_of}"]
        for (pool, face), times in outcome.live_faces.items():
            table = FaceTable.of(self.columns.game, self.turn.rules.dice[pool])
            assert table is not None
            chance = f"INDEX({table.name('Chances')},{face})"
            factors.append(chance if times == 1 else f"{chance}^{times}")
        return "*".join(factors)

    def _is_made(self, made: MoveMade) -> str:
        """Test that a row makes a move, and leaves the dice and variables just as `made` says.

        The move's label is usually test enough. But "keep the dice above n" can lead to different
        positions as the input n changes, so whatever reads an input is tested as well.
        """
        tests = [f"{self.here(roles.DECISION)}={literal(made.label)}"]
        move = next(move for move in self.columns.moves_that_roll if move.label == made.label)
        if self.reads_an_input(move.dice_expressions):
            for die, fate in enumerate(made.fates):
                tests.append(f"{self.here(Role('fate', die))}={literal(fate)}")
        for variable, held in zip(self.columns.variables, made.variables, strict=True):
            set_to = [value for name, value in move.sets if name == variable.name]
            if self.reads_an_input([variable.expression, *set_to]):
                tests += self._tests_that_it_holds(variable, held)
        return all_of(tests)

    def _tests_that_it_holds(self, variable: Quantity, held: Held) -> list[str]:
        """List the tests that a variable has a given value once the move is made."""
        if isinstance(held, tuple):  # a tally
            counts = self.carried(variable, held)
            return [f"{self.here(role)}={count}" for role, count in counts.items()]
        name = Name(variable.name, kind_of(held))
        return [self.formulas.cells.translate_after_move(equals(name, held))]
