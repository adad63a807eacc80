"""The Odds sheet: each turn's exact answer, worked out in formulas that follow the inputs.

Each different turn gets a section, with up to three tables from left to right:

1. Every way that a roll can land, and what the strategy then does (`OutcomeTable`).
2. How often each position comes up (`PositionTable`), unless every roll is like the first.
3. The chance of each score, and below that the mean and the figures.

A *position* is how things stand just before a roll, such as "a turn total of 7" in Pig. The
difference game has only one, since its re-roll starts afresh.

The solver lists each turn beforehand, as a `TurnOutcomes`. Its `seats` are the (part, player) pairs
that take it. Its `standing` is (round, own total, opponent's), or None if those make no difference.
In the first table, the *weight* of a row with a score is the chance that the turn ends there.

The answers say "n/a" if the chances do not add up to 100%, as happens when a changed input leads
to a position or a score that is not listed.
"""

from collections.abc import Sequence

from dicebook.cells import Cell, CellRange
from dicebook.game.expression import Node
from dicebook.game.model import Figure
from dicebook.number_words import NO_CASES
from dicebook.results.outcomes import MOST_OUTCOMES, TurnOutcomes
from dicebook.results.wording import capital, listed
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import literal
from dicebook.workbook.map import NOT_KNOWN, OddsMap
from dicebook.workbook.plan import Formula, Sheet, WorkbookPlan
from dicebook.workbook.sheets.outcome_table import CHANCE, ROLLS_TAKEN, SCORE, OutcomeTable
from dicebook.workbook.sheets.position_table import PositionTable

NAME = "Odds"
_WIDTH = 9  # of a column, in digits
_PROSE_COLUMNS = 12  # that a paragraph runs across
_LABEL_COLUMNS = 3  # that an answer's label runs across; the answer is in the next
_TABLES_BELOW_NOTE = 3  # rows from a turn's note down to the headings of its tables
_SAME_SCORE = "0.000000001"  # scores that are closer than this differ only by binary rounding
_NEGLIGIBLE = "0.00000001"  # the chances may miss 100% by this, as endless turns are cut short
_START_OF_GAME = (1, 0, 0)  # the standing in round 1, with both totals 0

_ABOUT = (
    "No dice are rolled here. Each table lists every way that the dice can land, applies the "
    "strategy to it, and adds up the chances."
)
_AGAIN = (
    "A roll that does not end the turn is followed by one just like it. So a turn has 1 ÷ (the "
    "chance that a roll ends it) rolls on average. "
    "'Times in a turn' is a row's chance × that many rolls."
)
_TOO_MANY = (
    f"This turn has too many outcomes to list here (the limit is {MOST_OUTCOMES:,}). "
    "The Summary has its answers."
)
_ONE_ROLL = "A turn is one roll, so the chance of a score is that of the rows which give it."
_POSITIONS = (
    "A position is how things stand just before a roll. 'Times in a turn' is how often something "
    "comes up, on average. For a row with a score, that is the chance that the turn ends there."
)


class OddsSheet:
    """Writes the sheet, and keeps track of the cells that other sheets read."""

    def __init__(self, plan: WorkbookPlan) -> None:
        self.plan = plan
        self.sheet = Sheet(NAME, widths=dict.fromkeys(range(1, _PROSE_COLUMNS + 1), _WIDTH))
        self.figures: dict[str, Cell] = {}
        """The cell with each figure's expectation, which shows "n/a" where it is not known."""
        self.outcomes: dict[tuple[int, int], tuple[CellRange, CellRange]] = {}
        """The first table's scores and weights, by part and player, if the totals do not matter."""
        self._last_printed_column = _PROSE_COLUMNS

    def write(self, turns: Sequence[TurnOutcomes]) -> Sheet:
        sheet = self.sheet
        sheet.title("The exact odds")
        about = _ABOUT
        if self.plan.game.inputs:
            about += " Change an input, and the answers follow."
        row = sheet.paragraph(2, 1, _PROSE_COLUMNS, about, "note")
        for turn in turns:
            sheet.put(row, 1, self._title(turn), "section")
            if turn.outcomes:  # the solver lists none if there are too many
                last_row = self._write_turn(row + 1, turn)
            else:
                last_row = sheet.put(row + 1, 1, _TOO_MANY, "remark").row
            row = last_row + 2
        sheet.print_area = CellRange(NAME, 1, 1, row - 2, self._last_printed_column)
        return sheet

    def _title(self, turn: TurnOutcomes) -> str:
        """Say who takes a turn, and from what standing."""
        takers = []
        for number, part in enumerate(self.plan.game.parts):
            players = [part.called(player) for its_part, player in turn.seats if its_part == number]
            if len(players) == len(part.players):
                takers.append(part.sheet)
            elif players:
                takers.append(f"{part.sheet}, {listed(players)}")
        title = f"{'; '.join(takers)}: one turn"
        if turn.standing is None:
            return title
        if "opponent" not in turn.names:
            return f"{title}, at the start of the game"
        _, banked, opponent = turn.standing
        return f"{title}, with a total of {banked} against {opponent}"

    def _write_turn(self, row: int, turn: TurnOutcomes) -> int:
        """Write a turn's note, and its tables below that. Give the last row used."""
        sheet, word = self.sheet, self.plan.game.words.score
        outcomes = OutcomeTable(sheet, row + _TABLES_BELOW_NOTE, self.plan.game, turn)
        titles_row = outcomes.top - 1
        first_table_width = len(outcomes.index)
        left = first_table_width + 2  # of the second table, after a blank column
        # Each branch finds `times`, the cells with how often a turn rolls from each position.
        sheet.put(titles_row, 1, "1. Every way that a roll can land", "step")
        if outcomes.has_positions:
            sheet.paragraph(row, 1, _PROSE_COLUMNS, _POSITIONS)
            sheet.put(titles_row, left, "2. How often each position comes up", "step")
            positions = PositionTable(outcomes, left)
            answers_left = positions.right + 2
            positions.write(workings_left=answers_left + _LABEL_COLUMNS + 2)
            answers = _AnswerTable(self, outcomes, answers_left)
            times = positions.times
            mean_rolls = f"SUM({times[0].absolute}:{times[-1].absolute})"
            sheet.put(titles_row, answers_left, f"3. The chance of each {word}", "step")
        else:
            answers = _AnswerTable(self, outcomes, left)
            if outcomes.columns.moves_that_roll:
                sheet.paragraph(row, 1, _PROSE_COLUMNS, _AGAIN)
                times = [answers.put_mean_rolls()]
                mean_rolls = times[0].absolute
            else:
                sheet.paragraph(row, 1, _PROSE_COLUMNS, _ONE_ROLL)
                times, mean_rolls = [], "1"
            sheet.put(titles_row, left, f"2. The chance of each {word}", "step")
        outcomes.write(times)
        answers.write(mean_rolls)
        # Further right are only workings, which would shrink the whole sheet on paper.
        self._last_printed_column = max(self._last_printed_column, answers.right)
        sheet.fit_row(outcomes.top)
        # The sheet's filled-down columns include those of the position table and its workings.
        bottoms = [column.rows[-1] for column in sheet.filled]
        return max(outcomes.rows[-1], answers.next_row, *bottoms)


class _AnswerTable:
    """The chance of each score, and below that a labelled line for each answer."""

    def __init__(self, owner: OddsSheet, outcomes: OutcomeTable, left: int) -> None:
        self._owner, self._outcomes, self._left = owner, outcomes, left
        self._sheet, self._turn, self._game = owner.sheet, outcomes.turn, owner.plan.game
        self._rows = range(outcomes.top + 1, outcomes.top + 1 + len(self._turn.scores))
        self._scores = self._sheet.column_range(left, self._rows)
        self._chances = self._sheet.column_range(left + 1, self._rows)
        self.right = left + _LABEL_COLUMNS
        self.next_row = self._rows[-1] + 3  # below the row of sums and a blank row
        for column in range(left, left + _LABEL_COLUMNS + 1):
            self._sheet.widen(column, _WIDTH + 2)

    def put_mean_rolls(self) -> Cell:
        """Write the mean number of rolls, for a turn in which every roll is like the first."""
        scores, chances = self._outcomes.area(roles.SCORE), self._outcomes.area(CHANCE)
        # A row that ends the turn has a number for its score, and any other row has "".
        has_a_score = _chance_of_a_number(scores, chances)
        ends = self._put_line("Chance that a roll ends the turn", has_a_score, "cell chance")
        return self._put_line("Rolls in a turn, on average", f"1/{ends.address}", "cell precise")

    def write(self, mean_rolls: str) -> None:
        """Write the table and the answers, given the formula for the mean number of rolls."""
        total, mean = self._put_scores()
        adds_up = f'IFERROR(IF(ABS({total.address}-1)<{_NEGLIGIBLE},"yes","no"),"no")'
        complete = self._put_line("Do the chances add up to 100%?", adds_up, "cell")
        label = f"Mean {self._game.words.score}"
        mean_answer = self._put_answer(label, mean.address, "precise", complete)
        self._put_fraction()
        # SCORE and ROLLS_TAKEN are the parsed forms of the expressions "score" and "rolls".
        means: dict[Node, str] = {SCORE: mean.address, ROLLS_TAKEN: mean_rolls}
        figures = self._put_figures(means, mean_answer, complete)
        self._record(mean_answer, figures)

    def _put_line(self, label: str, formula: str, style: str) -> Cell:
        row, right = self.next_row, self.right
        self.next_row = self._sheet.paragraph(row, self._left, right - 1, label, "label")
        return self._sheet.put(row, right, Formula(formula), style)

    def _put_answer(self, label: str, formula: str, style: str, complete: Cell) -> Cell:
        """Write a line that shows "n/a" unless `complete` says that the chances add up."""
        if_known = f'IF({complete.address}="yes",{formula},{literal(NOT_KNOWN)})'
        return self._put_line(label, if_known, f"figure {style}")

    def _put_scores(self) -> tuple[Cell, Cell]:
        """Write each score's chance. Give the cells with the sum of the chances, and the mean."""
        sheet, left = self._sheet, self._left
        word = capital(self._game.words.score)
        sheet.put_row(self._outcomes.top, left, [word, "Chance", f"{word} × chance"], "heading")
        for row, score in zip(self._rows, self._turn.scores, strict=True):
            value = sheet.put(row, left, float(score), "cell").address
            chance = sheet.put(row, left + 1, Formula(self._chance_of(value)), "cell chance")
            sheet.put(row, left + 2, Formula(f"{value}*{chance.address}"), "cell precise")
        row, products = self._rows[-1] + 1, sheet.column_range(left + 2, self._rows)
        sheet.put(row, left, "Sum", "figure")
        total = sheet.put(row, left + 1, Formula(f"SUM({self._chances.absolute})"), "figure chance")
        mean = sheet.put(row, left + 2, Formula(f"SUM({products.absolute})"), "figure precise")
        return total, mean

    def _chance_of(self, score: str) -> str:
        """Give the formula for the chance of the score in a cell, allowing for rounding error."""
        outcomes = self._outcomes
        scores, weights = outcomes.area(roles.SCORE), outcomes.area(outcomes.weight)
        may_have_rounding_error = "score" in outcomes.columns.inexact.names
        if not may_have_rounding_error:
            return f"SUMIF({scores},{score},{weights})"
        low, high = f"({score}-{_SAME_SCORE})", f"({score}+{_SAME_SCORE})"
        return f'SUMIFS({weights},{scores},">"&{low},{scores},"<"&{high})'

    def _put_fraction(self) -> None:
        """Show the mean by counting, if all rows are equally likely and every roll is alike."""
        outcomes = self._outcomes
        rows = self._turn.outcomes
        are_equally_likely = all(row.ways == 1 and not row.live_faces for row in rows)
        is_whole = all(score.denominator == 1 for score in self._turn.scores)
        may_have_rounding_error = bool(outcomes.columns.inexact.names)
        if not (are_equally_likely and is_whole):
            return
        if outcomes.has_positions or may_have_rounding_error:
            return
        scores = outcomes.area(roles.SCORE)
        count = self._put_line("Or count: the rows that end the turn", f"COUNT({scores})", "cell")
        total = self._put_line("What those rows score in all", f"SUM({scores})", "cell")
        fraction = f"{total.address}/{count.address}"
        self._put_line("So the mean, as a fraction", fraction, "figure fraction")

    def _put_figures(
        self, means: dict[Node, str], mean_answer: Cell, complete: Cell
    ) -> dict[str, Cell]:
        """Write each figure's expectation, and give their cells by name.

        `means` has the formulas for the expressions whose means are already on the sheet.
        """
        # Figures share a line if they add up the same expression over the same number of turns.
        # An average is worth one turn, so the average score is the mean that is written already.
        lines: dict[tuple[Node, int | str], Cell] = {(SCORE, 1): mean_answer}
        cells = {}
        for number, _ in self._turn.seats:
            part = self._game.parts[number]
            for figure in part.figures:
                if figure not in self._turn.figures:
                    continue
                turns = part.length if figure.is_sum else 1
                key = (figure.expression.tree, figure.gather if figure.is_spread else turns)
                if key not in lines:
                    mean = means.get(figure.expression.tree) or self._mean_of(figure)
                    lines[key] = self._put_figure(figure, mean, part.rounds, complete)
                cells[figure.name] = lines[key]
        return cells

    def _put_figure(self, figure: Figure, mean: str, rounds: int | None, complete: Cell) -> Cell:
        style = "chance" if figure.gather == "share" else "precise"
        if figure.gather == "sd":
            mean = f"SQRT(MAX({self._mean_of(figure, of_squares=True)}-({mean})^2,0))"
        if figure.is_conditional:
            mean = f"IFERROR({mean},{literal(NO_CASES)})"
        if not figure.is_sum:
            return self._put_answer(figure.label, mean, style, complete)
        label = f"{figure.label} in {rounds} {self._game.words.rounds}"
        return self._put_answer(label, f"{rounds}*{mean}", style, complete)

    def _columns_of(self, figure: Figure) -> tuple[str, str]:
        """Give the ranges with what each row adds to a figure, and with the rows' weights."""
        outcomes, tree = self._outcomes, figure.expression.tree
        # Figures with the same expression share one column of the first table.
        alike = (f for f in outcomes.figures_with_columns if f.expression.tree == tree)
        role = roles.SCORE if tree == SCORE else roles.figure(next(alike).name)
        return outcomes.area(role), outcomes.area(outcomes.weight)

    def _mean_of(self, figure: Figure, *, of_squares: bool = False) -> str:
        """Give the formula for what one turn adds to a figure on average, if it adds anything."""
        adds, weights = self._columns_of(figure)
        mean = f"SUMPRODUCT({adds},{adds + ',' if of_squares else ''}{weights})"
        if figure.is_conditional:
            return f"{mean}/({_chance_of_a_number(adds, weights)})"
        return mean

    def _record(self, mean: Cell, figures: dict[str, Cell]) -> None:
        """Tell the other sheets, and the map, where the answers are."""
        owner, turn = self._owner, self._turn
        owner.figures |= figures
        if turn.standing is None:
            table = self._outcomes
            scores = self._sheet.column_range(table.index[roles.SCORE], table.rows)
            weights = self._sheet.column_range(table.index[table.weight], table.rows)
            owner.outcomes |= dict.fromkeys(turn.seats, (scores, weights))
        part, player = turn.seats[0]  # all the seats play alike, so checking one is enough
        odds_map = OddsMap(
            part=part,
            player=player,
            standing=turn.standing or _START_OF_GAME,
            mean=mean,
            chances=list(zip(self._chances.cells(), map(str, turn.scores), strict=True)),
            figures=figures,
            changes=[
                {name: str(v) for name, v in change.items()} for change in turn.changes_covered
            ],
        )
        owner.plan.odds.append(odds_map)


def _chance_of_a_number(column: str, chances: str) -> str:
    """Add up the chances of the rows where a column has a number. SUMIF has no one test of that."""
    return f'SUMIF({column},">=0",{chances})+SUMIF({column},"<0",{chances})'
