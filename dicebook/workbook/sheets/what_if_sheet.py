"""The What if sheet: a table and a chart of each part's exact answers, for each of its inputs.

    Value  In use?  Best?  Average
    2      now             2.44       picks out the row for the input as it stands
    1                      2.31       the solver's answers, typed in
    2      in use   best   2.44
    3                      2.17

The "now" row says "n/a" if the value is not listed, or if another input has been changed. One
column is charted, and its best value is marked: as "highest" or "lowest", if no player chooses it.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.game.expression import show
from dicebook.game.model import Figure, Part
from dicebook.results.answers import WhatIf
from dicebook.results.bins import round_step
from dicebook.results.wording import capital, listed, who
from dicebook.results.wording.phrases import in_sentence
from dicebook.workbook.formulas.building_blocks import BLANK, all_of, literal
from dicebook.workbook.formulas.translator import input_name
from dicebook.workbook.map import NOT_KNOWN, ROW, ExactCell, WhatIfMap
from dicebook.workbook.plan.charts import CHART_ROWS, Chart, ChartSeries
from dicebook.workbook.plan.contents import FilledColumn, Formula
from dicebook.workbook.plan.sheet import Sheet, text_height
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.chart_data import ChartData
from dicebook.workbook.sheets.inputs_sheet import InputsSheet

NAME = "What if"
_WIDTH = 11
_CHART_COLUMNS = 6
_MOST_BESIDE_A_CHART = 4  # columns of answers; with more, the chart goes below, to fit on a page
_VALUE, _IN_USE, _BEST, _FIRST_ANSWER = range(1, 5)  # the first columns
_X_STEPS, _Y_STEPS = 10, 4  # about how many steps each axis has
_SAME = 1e-9  # answers that are closer count as equal
_ABOUT = (
    "Each table gives the long-run answers as one input changes, with the others as built. "
    "dicebook worked out the numbers in blue, so they stay the same when you roll."
)


def needs_win_chances(part: Part) -> bool:
    """Whether the part is a match whose figures do not already say how often each player wins."""
    return part.is_match and not any("won" in f.expression.names for f in part.figures)


class _AnswerColumn(NamedTuple):
    """One column of a table: a figure's mean, or a player's chance to win, at each value."""

    label: str
    values: list[float]
    player: int
    figure: Figure | None = None
    """None for a chance of winning."""

    @property
    def of(self) -> str | int:
        """The figure's name, or else the player whose chance of winning this is."""
        return self.figure.name if self.figure else self.player

    @property
    def is_share(self) -> bool:
        return self.figure is None or self.figure.gather == "share"

    @property
    def is_result(self) -> bool:
        """Whether it measures success, as wins and scores do and a count of zeros does not."""
        return self.figure is None or self.figure.is_result

    @property
    def varies(self) -> bool:
        return max(self.values) - min(self.values) > _SAME

    @property
    def style(self) -> str:
        return "chance" if self.is_share else "decimal"


class WhatIfSheet:
    """Writes the tables, one below another."""

    def __init__(self, plan: WorkbookPlan, inputs: InputsSheet, chart_data: ChartData) -> None:
        self.plan, self.inputs, self.chart_data = plan, inputs, chart_data
        columns = range(1, _FIRST_ANSWER + _CHART_COLUMNS + 3)
        self.sheet = Sheet(NAME, widths=dict.fromkeys(columns, _WIDTH))

    def write(self, what_ifs: Sequence[WhatIf]) -> Sheet:
        sheet = self.sheet
        sheet.title("What if an input were different?")
        row = sheet.paragraph(2, 1, max(sheet.widths), _ABOUT, "note") + 1
        for what_if in what_ifs:
            row = _Table(self, what_if, row).write() + 2
        sheet.print_area = CellRange(NAME, 1, 1, row - 2, max(sheet.widths))
        return sheet


class _Table:
    """The table and the chart for one input of one part, with its title in the row `top`."""

    def __init__(self, owner: WhatIfSheet, what_if: WhatIf, top: int) -> None:
        self.owner, self.sheet, self.game = owner, owner.sheet, owner.plan.game
        self.what_if, self.name = what_if, what_if.input
        (self.input,) = (input_ for input_ in self.game.inputs if input_.name == self.name)
        """The input that changes from row to row. `name` is its name."""
        self.part = self.game.parts[what_if.part]
        self.title = f"{self.part.sheet}: changing {self.input.called}"
        self.top, self.headings_row, self.now_row = top, top + 2, top + 3
        self.rows = range(top + 4, top + 4 + len(what_if.values))
        self.answers = dict(enumerate(_answers(self.part, what_if), start=_FIRST_ANSWER))
        """The table's columns of answers, by their numbers on the sheet."""

    def write(self) -> int:
        """Write the table and its chart, and give the last row used."""
        sheet = self.sheet
        sheet.put(self.top, 1, self.title, "section")
        self._put_about()
        labels = [answers.label for answers in self.answers.values()]
        charted_column = max(self.answers, key=self._merit_for_chart)
        word = self._word_for_best(self.answers[charted_column])
        headings = ["Value", "In use?", f"{capital(word)}?", *labels]
        sheet.put_row(self.headings_row, 1, headings, "heading")
        after_table = _FIRST_ANSWER + len(labels)  # the first free column
        if len(labels) <= _MOST_BESIDE_A_CHART:
            chart_top, chart_left = self.headings_row, after_table + 1
        else:
            chart_top, chart_left = self.rows[-1] + 2, 1
        right = max(chart_left + _CHART_COLUMNS, after_table)
        sheet.widths |= dict.fromkeys(range(1, right), _WIDTH)
        sheet.fit_row(self.headings_row)
        self._put_values()
        self._put_now_row()
        best = self._mark_best(charted_column, word)
        sheet.charts[chart_top, chart_left] = self._chart(charted_column, best)
        return max(self.rows[-1], chart_top + CHART_ROWS - 1)

    def _put_about(self) -> None:
        """Say what the values are of, and which others are held."""
        about = [f"Each row is for one value of '{self.input.label}'."]
        held = self.part.inputs_used - {self.name}
        others = [f"{it.called} = {show(it.value)}" for it in self.game.inputs if it.name in held]
        if others:
            about.append(f"Here {listed(others)}.")
        if self.what_if.is_simulated:
            about.append("Simulated, as the game is too large to solve.")
        sheet, text, right = self.sheet, " ".join(about), _FIRST_ANSWER + _CHART_COLUMNS + 2
        sheet.heights[self.top + 1] = text_height(text, sheet.width(1, right))
        sheet.paragraph(self.top + 1, 1, right, text, "note")

    def _put_values(self) -> None:
        sheet = self.sheet
        for row, value in zip(self.rows, self.what_if.values, strict=True):
            sheet.put(row, _VALUE, float(value), "cell")
            sheet.put(row, _BEST, None, "cell")
        in_use = f'IF(A{ROW}={input_name(self.name)},"in use",{BLANK})'
        sheet.filled.append(FilledColumn(_IN_USE, self.rows, in_use, "cell mark"))
        for column, answers in self.answers.items():
            for row, answer in zip(self.rows, answers.values, strict=True):
                sheet.put(row, column, answer, f"given {answers.style}")

    def _put_now_row(self) -> None:
        """Write the row that looks up the answers for the input as it stands."""
        sheet, row, what_if = self.sheet, self.now_row, self.what_if
        values = sheet.column_range(_VALUE, self.rows).absolute
        value = sheet.put(row, _VALUE, Formula(input_name(self.name)), "figure").absolute
        # The table applies if it lists this input's value, and the part's others are as built.
        tests = [f"COUNTIF({values},{value})=1"]
        if others := self.part.inputs_used - {self.name}:
            tests.append(self.owner.inputs.unchanged(others))
        status = Formula(f'IF({all_of(tests)},"now","not listed")')
        applies = sheet.put(row, _IN_USE, status, "figure").absolute
        sheet.put(row, _BEST, None, "figure")
        cells = []
        for column, answers in self.answers.items():
            answer = f"SUMIF({values},{value},{sheet.column_range(column, self.rows).absolute})"
            formula = Formula(f'IF({applies}="now",{answer},{literal(NOT_KNOWN)})')
            cell = sheet.put(row, column, formula, f"figure {answers.style}")
            cells.append(ExactCell(cell, what_if.part, answers.of))
        if not what_if.is_simulated:  # the Summary and the cross-check use only exact tables
            table_map = WhatIfMap(self.name, list(map(str, what_if.values)), cells)
            self.owner.plan.what_ifs.append(table_map)

    def _merit_for_chart(self, column: int) -> tuple[bool, ...]:
        """Give a sort key for how well a column suits the chart. Earlier tests outweigh later."""
        answers = self.answers[column]
        figure = answers.figure
        # The game file's own sweeps say which figure its author wants to see against this input.
        is_swept = any(
            (sweep.part, sweep.input, sweep.figure) == (self.part, self.name, figure)
            for sweep in self.game.sweeps
        )
        player_uses_input = self.name in self.part.names_used(answers.player)
        is_of_wins = figure is None or "won" in figure.expression.names
        is_mean = figure is None or figure.is_mean
        return is_swept, answers.varies, player_uses_input, is_of_wins, answers.is_result, is_mean

    def _word_for_best(self, answers: _AnswerColumn) -> str:
        """Give "best" if this is a player's choice and their result, or "highest" or "lowest"."""
        if self.part.has_best(self.name, answers.player, answers.figure):
            return "best"
        return "lowest" if self._wants_lowest(answers) else "highest"

    def _wants_lowest(self, answers: _AnswerColumn) -> bool:
        return answers.figure is not None and self.part.lowest_is_best(answers.figure)

    def _chart(self, column: int, best: ChartSeries | None) -> Chart:
        """Chart one column, with marks on its best value and on the value in use."""
        sheet, answers = self.sheet, self.answers[column]
        name = "Simulated" if self.what_if.is_simulated else "Exact"
        series = [ChartSeries(name, sheet.column_range(column, self.rows), "curve")]
        if best:
            series.append(best)
        now = Cell(NAME, self.now_row, column)
        label = f"{self.title}: the value in use"
        value_now = sheet.column_range(_VALUE, [self.now_row])
        series.append(
            ChartSeries("In use", self.owner.chart_data.point(label, now), "in use", value_now)
        )
        return Chart(
            title=f"{self.part.sheet}: {in_sentence(answers.label)}",
            x_title=self.input.label,
            y_title=answers.label,
            categories=sheet.column_range(_VALUE, self.rows),
            series=series,
            number_format="0.0%" if answers.is_share else "General",
            span=(_y_start(answers), None),
            x_scale=_x_scale(self.what_if),
        )

    def _mark_best(self, column: int, word: str) -> ChartSeries | None:
        """Write `word` beside a column's best values, and give the first as a point to plot.

        A table that stops at 30, where the input may go higher, cannot show that 30 is best.
        """
        sheet, answers, values = self.sheet, self.answers[column], self.what_if.values
        best = min(answers.values) if self._wants_lowest(answers) else max(answers.values)
        ends_short_of_limits = {values[0], values[-1]} - {self.input.low, self.input.high}
        rows = [
            row
            for row, value, answer in zip(self.rows, values, answers.values, strict=True)
            if abs(answer - best) < _SAME and value not in ends_short_of_limits
        ]
        if not (answers.varies and rows):
            return None
        for row in rows:
            sheet.put(row, _BEST, word, "cell mark")
        x, y = sheet.column_range(_VALUE, rows[:1]), sheet.column_range(column, rows[:1])
        return ChartSeries(word.capitalize(), y, "best", x)


def _answers(part: Part, what_if: WhatIf) -> list[_AnswerColumn]:
    """List the columns that the solver has answers for."""
    columns = []
    if needs_win_chances(part):
        for player in range(len(part.players)):
            if player in what_if.answers:
                label = f"{capital(part.called(player))} wins"
                columns.append(_AnswerColumn(label, what_if.answers[player], player))
    for figure in part.figures:
        if figure.name in what_if.answers:
            label = who(part, figure.player) + figure.label
            columns.append(
                _AnswerColumn(label, what_if.answers[figure.name], figure.player, figure)
            )
    return columns


def _x_scale(what_if: WhatIf) -> tuple[float, float, float]:
    """Choose round numbers for the start, the end and the step of the input's axis."""
    low, high = float(what_if.values[0]), float(what_if.values[-1])
    step = (high - low) / _X_STEPS
    if step == 0 or all(value.denominator == 1 for value in what_if.values):
        step = max(step, 1)
    step = round_step(step)
    return math.floor(low / step) * step, math.ceil(high / step) * step, step


def _y_start(answers: _AnswerColumn) -> float:
    """Choose a round number just below the lowest answer."""
    low, high = min(answers.values), max(answers.values)
    extent = high - low if answers.varies else abs(high)
    step = round_step(extent / _Y_STEPS or 1)
    return math.floor(low / step) * step
