"""The last table of a turn on the Odds sheet: the chance of each score, and the turn's answers.

    Score  Chance  Score times chance
    0      25%     0
    4      75%     3
    Sum    100%    3

    Do the chances add up to 100%?   yes
    Mean score                       3
    Total score in 100 rounds        300       a line for each figure

Its formulas add up the `OutcomeTable`, which has a row for each way that a roll can land. The
*weight* of a row with a score is the chance that the turn ends there.

The answers say "n/a" if the chances do not add up to 100%, as happens when a changed input leads
to a roll or a score that is not listed.

A figure gathers an expression over the turns, as a sum, a mean or a *spread* such as the standard
deviation. A *conditional* one takes only the turns that pass its test. Its column is blank in the
other rows, so its mean is divided by the chance of a row with a number.
"""

from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.game.expression import Node
from dicebook.game.model import Figure
from dicebook.number_words import NO_CASES
from dicebook.results.wording import capital
from dicebook.workbook import roles
from dicebook.workbook.formulas.building_blocks import literal
from dicebook.workbook.map import NOT_KNOWN
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.sheets.outcome_table import CHANCE, ROLLS_TAKEN, SCORE, OutcomeTable

LABEL_COLUMNS = 3
"""The columns that an answer's label runs across. The answer is in the next."""
_WIDTH = 11  # of a column, in digits
_SAME_SCORE = "0.000000001"  # scores that are closer than this differ only by binary rounding
_NEGLIGIBLE = "0.00000001"  # the chances may miss 100% by this, as endless turns are cut short


class AnswerCells(NamedTuple):
    """Where a turn's answers are."""

    chances: CellRange
    """The chance of each score, in rising order of score."""
    mean: Cell
    figures: dict[str, Cell]


class _LineKey(NamedTuple):
    """What decides a figure's answer. Figures that agree in all of it share a line."""

    expression: Node
    turns: int = 1
    """How many turns it is added up over."""
    spread: str | None = None
    """Such as "sd". None for a sum or a mean."""


class AnswerTable:
    """The table for one turn, level with its `outcomes`, from the column `left`."""

    def __init__(self, outcomes: OutcomeTable, left: int) -> None:
        self._outcomes, self._left = outcomes, left
        self._sheet, self._turn, self._game = outcomes.sheet, outcomes.turn, outcomes.columns.game
        self._rows = range(outcomes.top + 1, outcomes.top + 1 + len(self._turn.scores))
        self._chances = self._sheet.column_range(left + 1, self._rows)
        self.right = left + LABEL_COLUMNS
        self.next_row = self._rows[-1] + 3  # below the row of sums and a blank row
        for column in range(left, left + LABEL_COLUMNS + 1):
            self._sheet.widen(column, _WIDTH)

    def put_mean_rolls(self) -> Cell:
        """Write the mean number of rolls, for a turn in which every roll is like the first."""
        scores, chances = self._outcomes.area(roles.SCORE), self._outcomes.area(CHANCE)
        # A row that ends the turn has a number for its score, and any other row has "".
        has_a_score = _chance_of_a_number(scores, chances)
        ends = self._put_line("Chance that a roll ends the turn", has_a_score, "cell chance")
        return self._put_line("Rolls in a turn, on average", f"1/{ends.address}", "cell precise")

    def write(self, mean_rolls: str) -> AnswerCells:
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
        return AnswerCells(self._chances, mean_answer, figures)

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
        # Each row can land in just one way, and has no die whose weights depend on an input.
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
        # An average is worth one turn, so the average score is the mean that is written already.
        lines = {_LineKey(SCORE): mean_answer}
        cells = {}
        for number, _ in self._turn.seats:  # each (part, player) that takes this turn
            part = self._game.parts[number]
            for figure in part.figures:
                if figure not in self._turn.figures:
                    continue
                key = _LineKey(
                    figure.expression.tree,
                    turns=part.length if figure.is_sum else 1,
                    spread=figure.gather if figure.is_spread else None,
                )
                if key not in lines:
                    mean = means.get(figure.expression.tree) or self._mean_of(figure)
                    lines[key] = self._put_figure(figure, mean, part.rounds, complete)
                cells[figure.name] = lines[key]
        return cells

    def _put_figure(self, figure: Figure, mean: str, rounds: int | None, complete: Cell) -> Cell:
        style = "chance" if figure.gather == "share" else "precise"
        if figure.gather == "sd":  # the variance is the mean of the squares, less the mean squared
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
        terms = f"{adds},{adds}" if of_squares else adds
        mean = f"SUMPRODUCT({terms},{weights})"
        if figure.is_conditional:
            return f"{mean}/({_chance_of_a_number(adds, weights)})"
        return mean


def _chance_of_a_number(column: str, chances: str) -> str:
    """Add up the chances of the rows where a column has a number. SUMIF has no one test of that."""
    return f'SUMIF({column},">=0",{chances})+SUMIF({column},"<0",{chances})'
