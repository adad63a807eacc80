"""The What if sheet: a table and a chart of each part's exact answers, for each of its inputs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.game.expression import show
from dicebook.game.model import Figure, Part
from dicebook.results.bins import round_step
from dicebook.results.what_if import WhatIf
from dicebook.results.wording import capital, listed, who
from dicebook.workbook.formulas.roll import input_name
from dicebook.workbook.formulas.translator import BLANK, all_of, text
from dicebook.workbook.map import NOT_KNOWN, ROW, ExactCell, WhatIfMap
from dicebook.workbook.plan import (
    CHART_ROWS,
    Chart,
    ChartSeries,
    FilledColumn,
    Formula,
    Sheet,
    WorkbookPlan,
)
from dicebook.workbook.sheets.chart_data import ChartData
from dicebook.workbook.sheets.inputs_sheet import InputsSheet

NAME = "What if"
_WIDTH = 11
_CHART_COLUMNS = 6
_FIRST_ANSWER = 4
_TICKS = 10
_SAME = 1e-9
_ABOUT = (
    "Each table gives the long-run answers as one input changes, with the others as built. "
    "dicebook worked out the numbers in blue, so they stay the same when you roll."
)


class _Answers(NamedTuple):
    """One column of a table."""

    of: str | int
    label: str
    values: list[float]
    is_share: bool
    figure: Figure | None


class WhatIfSheet:
    def __init__(self, plan: WorkbookPlan, inputs: InputsSheet, chart_data: ChartData) -> None:
        self.plan, self.inputs, self.chart_data = plan, inputs, chart_data
        self.sheet = Sheet(NAME)

    def write(self, tables: Sequence[WhatIf]) -> Sheet:
        sheet = self.sheet
        sheet.widths = dict.fromkeys(range(1, _FIRST_ANSWER + _CHART_COLUMNS + 3), _WIDTH)
        sheet.title("What if an input were different?")
        row = sheet.paragraph(2, 1, max(sheet.widths), _ABOUT, "note") + 1
        for table in tables:
            row = self._write_table(row, table) + 2
        sheet.print_area = CellRange(NAME, 1, 1, row - 2, max(sheet.widths))
        return sheet

    def _write_table(self, row: int, table: WhatIf) -> int:
        """Give the last row used."""
        sheet, part = self.sheet, self.plan.game.parts[table.part]
        columns, name = _columns(part, table), table.input
        sheet.put(row, 1, f"{part.sheet}: changing {name}", "section")
        sheet.put(row + 1, 1, self._about(part, table), "remark")
        sheet.put_row(
            row + 2, 1, [name, "In use?", "Best?", *(each.label for each in columns)], "heading"
        )
        right = _FIRST_ANSWER + len(columns)
        sheet.widths |= dict.fromkeys(range(1, right + _CHART_COLUMNS + 1), _WIDTH)
        sheet.fit_row(row + 2)
        rows = range(row + 4, row + 4 + len(table.values))
        for at, value in zip(rows, table.values, strict=True):
            sheet.put(at, 1, float(value), "cell")
            sheet.put(at, 3, None, "cell")
        in_use = f'IF(A{ROW}={input_name(name)},"in use",{BLANK})'
        sheet.filled.append(FilledColumn(2, rows, in_use, "cell mark"))
        for column, answers in enumerate(columns, start=_FIRST_ANSWER):
            for at, answer in zip(rows, answers.values, strict=True):
                sheet.put(at, column, answer, f"given {_style(answers)}")
        now = self._put_now(row + 3, rows, table, columns)
        headline = self._headline(part, table, columns)
        sheet.charts[row + 2, right + 1] = self._chart(
            table, rows, columns[headline], now[headline]
        )
        return max(rows[-1], row + 1 + CHART_ROWS)

    def _about(self, part: Part, table: WhatIf) -> str:
        inputs = self.plan.game.inputs
        label = next(each.label for each in inputs if each.name == table.input)
        others = [e for e in inputs if e.name in part.inputs_used and e.name != table.input]
        held = [f"{each.name} = {show(each.value)}" for each in others]
        about = f"{table.input} is the input '{label}'."
        about += f" Here {listed(held)}." if held else ""
        about += " Several players use it, so no value is best." * part.is_shared(table.input)
        return about + " Simulated, as the game is too large to solve." * table.is_simulated

    def _put_now(
        self, row: int, rows: range, table: WhatIf, columns: Sequence[_Answers]
    ) -> list[Cell]:
        """The row that picks out the answers for the inputs as they stand."""
        sheet, part = self.sheet, self.plan.game.parts[table.part]
        values = CellRange(NAME, rows[0], 1, rows[-1], 1).absolute
        value = sheet.put(row, 1, Formula(input_name(table.input)), "figure").absolute
        tests = [f"COUNTIF({values},{value})=1"]
        if others := part.inputs_used - {table.input}:
            tests.append(f"{self.inputs.any_changed(others)}=0")
        applies = sheet.put(row, 2, Formula(f'IF({all_of(tests)},"now","not listed")'), "figure")
        sheet.put(row, 3, None, "figure")
        cells = []
        for column, answers in enumerate(columns, start=_FIRST_ANSWER):
            answered = CellRange(NAME, rows[0], column, rows[-1], column).absolute
            found = f"SUMIF({values},{value},{answered})"
            formula = Formula(f'IF({applies.absolute}="now",{found},{text(NOT_KNOWN)})')
            at = sheet.put(row, column, formula, f"figure {_style(answers)}")
            cells.append(ExactCell(at, table.part, answers.of))
        if not table.is_simulated:
            self.plan.what_ifs.append(WhatIfMap(table.input, list(map(str, table.values)), cells))
        return [each.at for each in cells]

    def _headline(self, part: Part, table: WhatIf, columns: Sequence[_Answers]) -> int:
        """The column to chart: one that the input moves, and that says who does well."""
        sweeps = self.plan.game.sweeps
        swept = [each.figure for each in sweeps if (each.part, each.input) == (part, table.input)]

        def rank(at: int) -> tuple[bool, ...]:
            answers, figure = columns[at], columns[at].figure
            player = figure.player if figure else int(answers.of)
            return (
                figure in swept,
                _varies(answers),
                table.input in part.names_used(player),
                figure is None or "won" in figure.expression.names,
                _is_result(answers),
                figure is None or figure.is_mean,
            )

        return max(range(len(columns)), key=rank)

    def _chart(self, table: WhatIf, rows: range, answers: _Answers, now: Cell) -> Chart:
        """This also marks the best values in the table."""
        part, name = self.plan.game.parts[table.part], table.input
        values, plotted = (CellRange(NAME, rows[0], c, rows[-1], c) for c in (1, now.column))
        series = [ChartSeries("Simulated" if table.is_simulated else "Exact", plotted, "curve")]
        is_goal = part.goal and name in part.goal.names
        if _varies(answers) and not (is_goal or part.is_shared(name)):
            is_lowest = answers.figure is not None and part.lowest_is_best(answers.figure)
            best = (min if is_lowest else max)(answers.values)
            word = "best" if _is_result(answers) else "lowest" if is_lowest else "highest"
            marked = [r for r, v in zip(rows, answers.values, strict=True) if abs(v - best) < _SAME]
            for row in marked:
                self.sheet.put(row, 3, word, "cell mark")
            x, y = (CellRange.of(Cell(NAME, marked[0], column)) for column in (1, now.column))
            series.append(ChartSeries(word.capitalize(), y, "best", x))
        point = self.chart_data.point(f"{part.sheet}, changing {name}: the value in use", now)
        series.append(ChartSeries("In use", point, "in use", CellRange.of(now._replace(column=1))))
        low, high = min(answers.values), max(answers.values)
        step = round_step((high - low) / 4 if _varies(answers) else abs(high) / 4 or 1)
        span = math.floor(low / step) * step, None
        number_format = "0.0%" if answers.is_share else "General"
        title = f"{part.sheet}: changing {name}"
        return Chart(title, name, answers.label, values, series, number_format, span, _scale(table))


def _columns(part: Part, table: WhatIf) -> list[_Answers]:
    seats = range(len(part.players) if needs_win_chances(part) else 0)
    columns = [
        _Answers(seat, f"{capital(part.called(seat))} wins", [], True, None) for seat in seats
    ]
    for figure in part.figures:
        label = who(part, figure.player) + figure.label
        columns.append(_Answers(figure.name, label, [], figure.gather == "share", figure))
    return [c._replace(values=table.answers[c.of]) for c in columns if c.of in table.answers]


def needs_win_chances(part: Part) -> bool:
    """Whether the part is a match whose figures do not already say how often each player wins."""
    return part.is_match and not any("won" in f.expression.names for f in part.figures)


def _scale(table: WhatIf) -> tuple[float, float, float]:
    low, high = float(table.values[0]), float(table.values[-1])
    is_whole = all(value.denominator == 1 for value in table.values)
    step = round_step(max((high - low) / _TICKS, is_whole) or 1)
    return math.floor(low / step) * step, math.ceil(high / step) * step, step


def _style(answers: _Answers) -> str:
    return "chance" if answers.is_share else "decimal"


def _varies(answers: _Answers) -> bool:
    return max(answers.values) - min(answers.values) > _SAME


def _is_result(answers: _Answers) -> bool:
    """Whether it is plain which way is better, as it is not for a count of zeros."""
    return answers.figure is None or is_result(answers.figure)


def is_result(figure: Figure) -> bool:
    names = figure.expression.names
    return names == {"won"} or (
        figure.gather in ("total", "average") and names in ({"score"}, {"turns"})
    )
