"""The second table of a turn on the Odds sheet: how often the turn rolls from each position.

A *position* is how things stand just before a roll. In Pig, it is the turn's total so far:

    Position  Turn total  Times in a turn
    1         0           1                  every turn starts here
    2         2           1/6                by rolling a 2
    3         3           1/6
    4         4           1/6 + 1/36         by a 4, or by a 2 and then a 2

To its left is the table of *outcomes*, with a row for each way that a roll can land, sorted by
position. Three of its columns are read here:

    Position  Die  CHANCE  NEXT (position)  TIMES (in a turn)
    2         2    1/6     4                1/36               CHANCE times the position's visits

The positions are the states of a Markov chain, and "Times in a turn" is the expected number of
visits to each. The plain equations for those would be a circular reference, so there are two other
ways:

- If no position leads to an earlier one, a position's visits are the sum of TIMES in the earlier
  rows that lead to it, plus 1 if the turn starts there. If a roll can leave things as they were,
  that is divided by (1 - the chance to stay).
- Otherwise, one more table has the transition matrix, and another has the chance of being at each
  position for roll 1, 2, 3 and so on, until almost none is left. The visits are its column sums.
"""

from dicebook.cells import Cell, CellRange, column_letters
from dicebook.game.expression import Value
from dicebook.results.outcomes import Position
from dicebook.workbook.formulas.building_blocks import all_of, nested_ifs
from dicebook.workbook.formulas.translator import equals
from dicebook.workbook.map import ROW_ABOVE, formula_in_row
from dicebook.workbook.plan.contents import Content, FilledColumn, Formula, typed
from dicebook.workbook.sheets.outcome_table import CHANCE, NEXT, TIMES, OutcomeTable
from dicebook.workbook.sheets.table import heading_width

_IN_PLACE_OF_A_FACE = {"roll": "roll", "out": None}
"""By a die's "fate", which is what the last move did with it: what to show if it is about to be
rolled, or is off the table. A die that is kept or set aside shows its face."""


class PositionTable:
    """The table beside a turn's outcomes. Positions count from 0 here, and from 1 on the sheet."""

    def __init__(self, outcomes: OutcomeTable, left: int) -> None:
        self._outcomes, self._sheet, self._turn = outcomes, outcomes.sheet, outcomes.turn
        turn = outcomes.turn
        self._has_cycles = turn.rolls_to_follow > 0  # 0 unless a position can come round again
        # Whether some roll, with some move after it, leads back to the position it was made from.
        self._can_stay = any(
            outcome.position in outcome.leads_to.values() for outcome in turn.outcomes
        )
        self._shows_cards = bool(outcomes.columns.decks_drawn_again)
        self._shows_dice = any(set(position.fates) != {"roll"} for position in turn.positions)
        self._headings = self._list_headings()
        self.left, self.right = left, left + len(self._headings) - 1
        rows = range(outcomes.top + 1, outcomes.top + 1 + len(turn.positions))
        self.times = [Cell(self._sheet.name, row, self.right) for row in rows]
        """For each position, the cell with its expected number of visits."""

    def _list_headings(self) -> list[str]:
        columns = self._outcomes.columns
        headings = ["Position"]
        if self._outcomes.shows_roll:
            headings.append("Roll")
        for variable in columns.variables:
            headings += [heading.text for heading in columns.headings_of(variable)]
        if self._shows_cards:
            headings.append("Cards already drawn")
        if self._shows_dice:
            headings += [heading.text for heading in columns.dice_headings()]
        if self._can_stay and not self._has_cycles:
            headings += ["Chance to get here", "Chance to stay here"]
        return [*headings, "Times in a turn"]

    def write(self, workings_left: int) -> None:
        """Write the table. Any further tables start in the column `workings_left`."""
        sheet = self._sheet
        self._put_headings(self._outcomes.top, self.left, self._headings)
        for position, times in enumerate(self.times):
            sheet.put(times.row, self.left, position + 1, "index")
            description = self._describe(self._turn.positions[position])
            for column, content in enumerate(description, start=self.left + 1):
                sheet.put(times.row, column, content, "cell")
                if isinstance(content, str):
                    sheet.widen(column, len(content) + 1)
            if not self._has_cycles:
                self._put_visits_in_order(position)
        if self._has_cycles:
            self._put_visits_roll_by_roll(workings_left)

    def _put_headings(self, row: int, left: int, headings: list[str]) -> None:
        for column, heading in enumerate(headings, start=left):
            self._sheet.put(row, column, heading, "heading")
            self._sheet.widen(column, heading_width(heading))

    def _describe(self, position: Position) -> list[Content]:
        """List the cells that say what a position is, in the order of `_list_headings`."""
        outcomes = self._outcomes
        shown: list[Value | None] = []
        if outcomes.shows_roll:
            shown.append(position.roll)
        for variable, held in zip(outcomes.columns.variables, position.variables, strict=True):
            shown += outcomes.carried(variable, held).values()  # a tally has a cell for each value
        if self._shows_cards:
            shown.append(", ".join(map(str, position.gone)) or "none")
        if self._shows_dice:
            for fate, face in zip(position.fates, position.faces, strict=True):
                shown.append(_IN_PLACE_OF_A_FACE.get(fate, face))
        return list(map(typed, shown))

    def _starts_at(self, position: int) -> str:
        """Give a formula that is 1 if the turn starts at a position, and otherwise 0.

        It is usually a plain 1 or 0. But an input may set the number of dice in the first roll, or
        a variable's starting value, and the formula then tests that input.
        """
        outcomes = self._outcomes
        # `starts` gives the first position, by the values of these expressions in this order: the
        # number of dice that each pool starts with, and then each variable's start.
        sources = [count for _, count in self._turn.strategy.first]
        sources += [variable.start for variable in outcomes.columns.variables if variable.start]
        cases = []
        for values, start in self._turn.starts.items():
            if start != position:
                continue
            # A tuple is a tally's value. That always starts empty, and so needs no test.
            tests = [
                outcomes.formulas.cells.translate(equals(source.tree, value))
                for source, value in zip(sources, values, strict=True)
                if outcomes.reads_an_input([source]) and not isinstance(value, tuple)
            ]
            cases.append((formula_in_row(all_of(tests), outcomes.rows[0]), "1"))
        return nested_ifs(cases, "0")

    def _chance_to_move(self, source: int, target: Cell) -> Formula:
        """Give the chance that a roll from one position leads to that whose number is in a cell."""
        outcomes = self._outcomes
        rows = outcomes.rows_of(source)
        leads_to, chances = outcomes.area(NEXT, rows), outcomes.area(CHANCE, rows)
        return Formula(f"SUMIF({leads_to},{target.address},{chances})")

    def _put_visits_in_order(self, position: int) -> None:
        """Work out a position's visits from the outcomes of the positions before it."""
        outcomes, sheet, times = self._outcomes, self._sheet, self.times[position]
        number = times._replace(column=self.left)  # the cell with the position's number
        terms = []
        starts_here = self._starts_at(position)
        if starts_here != "0":
            terms.append(starts_here)
        earlier_rows = range(outcomes.rows[0], outcomes.rows_of(position)[0])
        if earlier_rows:
            leads_to = outcomes.area(NEXT, earlier_rows)
            how_often = outcomes.area(TIMES, earlier_rows)
            terms.append(f"SUMIF({leads_to},{number.address},{how_often})")
        visits = "+".join(terms) or "0"
        if self._can_stay:
            staying = self._chance_to_move(position, number)
            arrives = sheet.put(times.row, self.right - 2, Formula(visits), "cell chance").address
            stays = sheet.put(times.row, self.right - 1, staying, "cell chance").address
            visits = f"IF({arrives}=0,0,{arrives}/(1-{stays}))"
        sheet.put(times.row, times.column, Formula(visits), "result precise")

    def _put_visits_roll_by_roll(self, left: int) -> None:
        """Write the transition matrix, and below it the chances at each roll."""
        matrix_top = self._outcomes.top
        matrix_bottom = matrix_top + len(self.times)
        rolls_top = matrix_bottom + 3  # below a blank row and a title
        title = "The chance that one roll leads from one position to another"
        self._head_workings(matrix_top, left, title, "To position")
        title = "The chance that each roll is made, and from which position"
        self._head_workings(rolls_top, left, title, "Roll")
        self._put_matrix(matrix_top + 1, left)
        self._put_rolls(rolls_top + 1, matrix_top + 1, left)

    def _head_workings(self, row: int, left: int, title: str, corner: str) -> None:
        self._sheet.put(row - 1, left, title, "step")
        sources = [f"From {position + 1}" for position in range(len(self.times))]
        self._put_headings(row, left, [corner, *sources])

    def _put_matrix(self, first_row: int, left: int) -> None:
        positions = range(len(self.times))
        for target in positions:
            number = self._sheet.put(first_row + target, left, target + 1, "index")
            for source in positions:
                chance = self._chance_to_move(source, number)
                self._sheet.put(number.row, left + 1 + source, chance, "cell chance")

    def _put_rolls(self, first_row: int, matrix_first_row: int, left: int) -> None:
        """Write the chance of each position at each roll, and add those up into its visits.

        The first row says where the turn starts. Each later row is the one above, times the matrix.
        """
        sheet, right = self._sheet, left + len(self.times)
        rows = range(first_row, first_row + self._turn.rolls_to_follow)
        for roll, row in enumerate(rows, start=1):
            sheet.put(row, left, roll, "index")
        ends = dict.fromkeys((left + 1, right))  # one cell, if there is but one position
        # ROW_ABOVE stands in for a row's number, until the formula is filled down.
        roll_before = ":".join(f"${column_letters(column)}{ROW_ABOVE}" for column in ends)
        for position, times in enumerate(self.times):
            column, matrix_row = left + 1 + position, matrix_first_row + position
            sheet.put(first_row, column, Formula(self._starts_at(position)), "cell chance")
            if later_rows := rows[1:]:
                chances_to_arrive = CellRange(sheet.name, matrix_row, left + 1, matrix_row, right)
                chance = f"SUMPRODUCT({roll_before},{chances_to_arrive.absolute})"
                sheet.filled.append(FilledColumn(column, later_rows, chance, "cell chance"))
            visits = Formula(f"SUM({sheet.column_range(column, rows).absolute})")
            sheet.put(times.row, times.column, visits, "result precise")
