"""Write the Odds sheet: each turn's exact answer, worked out in formulas that follow the inputs.

Each different turn gets a section, with up to three tables from left to right:

1. Every way that a roll can land, and what the strategy then does (`OutcomeTable`).
2. How often each position comes up (`PositionTable`), unless every roll is like the first.
3. The chance of each score, and below that the mean and the figures (`AnswerTable`).

A *position* is how things stand just before a roll, such as "a turn total of 7" in Pig. The
difference game has only one, since its re-roll starts afresh.

The solver lists each turn beforehand, as a `TurnOutcomes`. Its `seats` are the (part, player) pairs
that take it. Its `standing` is (round, own total, opponent's), or None if those make no difference.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.results.outcomes import MOST_OUTCOMES, TurnOutcomes
from dicebook.results.wording import listed
from dicebook.workbook import roles
from dicebook.workbook.map import OddsMap
from dicebook.workbook.plan.sheet import Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.answer_table import LABEL_COLUMNS, AnswerCells, AnswerTable
from dicebook.workbook.sheets.outcome_table import OutcomeTable
from dicebook.workbook.sheets.position_table import PositionTable

NAME = "Odds"
_WIDTH = 9  # of a column, in digits
_PROSE_COLUMNS = 12  # that a paragraph runs across
_TABLES_BELOW_NOTE = 3  # rows from a turn's note down to the headings of its tables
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


class ScoreColumns(NamedTuple):
    """Two columns of a turn's first table: a row's score, and the chance of ending there."""

    scores: CellRange
    chances: CellRange


class OddsSheet:
    """Writes the sheet, and keeps track of the cells that other sheets read."""

    def __init__(self, plan: WorkbookPlan) -> None:
        self.plan = plan
        self.sheet = Sheet(NAME, widths=dict.fromkeys(range(1, _PROSE_COLUMNS + 1), _WIDTH))
        self.figures: dict[str, Cell] = {}
        """The cell with each figure's expectation, which shows "n/a" where it is not known."""
        self.score_columns: dict[tuple[int, int], ScoreColumns] = {}
        """By part and player, for each turn that goes alike whatever the totals are."""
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
        sheet = self.sheet
        outcomes = OutcomeTable(sheet, row + _TABLES_BELOW_NOTE, self.plan.game, turn)
        self._put_step(outcomes, 1, "1. Every way that a roll can land")
        left = len(outcomes.index) + 2  # after the first table's columns and a blank one
        if outcomes.has_positions:
            answers = self._write_with_positions(row, outcomes, left)
        else:
            answers = self._write_with_rolls_alike(row, outcomes, left)
        # Further right are only workings, which would shrink the whole sheet on paper.
        self._last_printed_column = max(self._last_printed_column, answers.right)
        sheet.fit_row(outcomes.top)
        # The sheet's filled-down columns include those of the position table and its workings.
        bottoms = [column.rows[-1] for column in sheet.filled]
        return max(outcomes.rows[-1], answers.next_row, *bottoms)

    def _write_with_positions(
        self, note_row: int, outcomes: OutcomeTable, left: int
    ) -> AnswerTable:
        """Write all three tables. The second starts in the column `left`."""
        self.sheet.paragraph(note_row, 1, _PROSE_COLUMNS, _POSITIONS)
        self._put_step(outcomes, left, "2. How often each position comes up")
        positions = PositionTable(outcomes, left)
        answers_left = positions.right + 2
        positions.write(workings_left=answers_left + LABEL_COLUMNS + 2)
        answers = AnswerTable(outcomes, answers_left)
        word = self.plan.game.words.score
        self._put_step(outcomes, answers_left, f"3. The chance of each {word}")
        outcomes.write(positions.times)
        mean_rolls = f"SUM({positions.times[0].absolute}:{positions.times[-1].absolute})"
        self._record(outcomes, answers.write(mean_rolls))
        return answers

    def _write_with_rolls_alike(
        self, note_row: int, outcomes: OutcomeTable, left: int
    ) -> AnswerTable:
        """Write the two tables of a turn in which every roll is like the first."""
        answers = AnswerTable(outcomes, left)
        can_roll_again = bool(outcomes.columns.moves_that_roll)
        self.sheet.paragraph(note_row, 1, _PROSE_COLUMNS, _AGAIN if can_roll_again else _ONE_ROLL)
        if can_roll_again:
            times = [answers.put_mean_rolls()]  # every roll is made from the one position
            mean_rolls = times[0].absolute
        else:
            times, mean_rolls = [], "1"
        self._put_step(outcomes, left, f"2. The chance of each {self.plan.game.words.score}")
        outcomes.write(times)
        self._record(outcomes, answers.write(mean_rolls))
        return answers

    def _put_step(self, outcomes: OutcomeTable, column: int, title: str) -> None:
        """Write a table's numbered title, just above the headings."""
        self.sheet.put(outcomes.top - 1, column, title, "step")

    def _record(self, outcomes: OutcomeTable, answers: AnswerCells) -> None:
        """Tell the other sheets, and the map that `verify` reads, where a turn's answers are."""
        turn = outcomes.turn
        self.figures |= answers.figures
        if turn.standing is None:
            scores = self.sheet.column_range(outcomes.index[roles.SCORE], outcomes.rows)
            chances = self.sheet.column_range(outcomes.index[outcomes.weight], outcomes.rows)
            self.score_columns |= dict.fromkeys(turn.seats, ScoreColumns(scores, chances))
        part, player = turn.seats[0]  # all the seats play alike, so checking one is enough
        odds_map = OddsMap(
            part=part,
            player=player,
            standing=turn.standing or _START_OF_GAME,
            mean=answers.mean,
            chances=list(zip(answers.chances.cells(), map(str, turn.scores), strict=True)),
            figures=answers.figures,
            changes=[
                {name: str(v) for name, v in change.items()} for change in turn.changes_covered
            ],
        )
        self.plan.odds.append(odds_map)
