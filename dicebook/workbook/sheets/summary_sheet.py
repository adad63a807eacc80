"""Write the Summary: the first sheet, which sets each figure beside its exact answer.

Its table has a band for each part, with a row for each figure: its value in this roll, its exact
value and usual range for the inputs as they stand, and its value in the report's run. The last band
checks that no play was cut off. The first charts are on the right, and the notes are below.

    Figure       This roll  Exact mean  95% of runs from  to   In the PDF
    Total score  251        244.44      208               280  238

Rows are written from the top down, at `_row`. The last argument of `sheet.put` names the cell's
styles: "figure" for a live number, and "given" for one that stays as built. Cells are also listed
in `plan.summary_cells` and `plan.exact`, which tell the cross-check what each one should show.
Throughout, `number` is a part's index, and `built` says where things are on that part's sheet.
"""

import math
from collections.abc import Sequence

from dicebook.cells import Cell, CellRange
from dicebook.game.model import Figure, Part
from dicebook.results.answers import Expectation, FigureAnswer, Odds, PartAnswer
from dicebook.results.wording import cautions, label_of, long_run_verdict, who
from dicebook.results.wording.means import long_run_heading
from dicebook.workbook.formulas import winners
from dicebook.workbook.formulas.building_blocks import if_else, literal, nested_ifs
from dicebook.workbook.map import (
    NOT_KNOWN,
    ExactCell,
    FigureCell,
    SwitchCell,
    UnfinishedCell,
    VerdictCell,
)
from dicebook.workbook.plan.charts import CHART_ROWS, CHART_WIDTH, Chart
from dicebook.workbook.plan.contents import Content, Formula, LiveOrRecorded
from dicebook.workbook.plan.sheet import GAP, LINE_HEIGHT, Sheet, text_height
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.inputs_sheet import Effect, InputsSheet
from dicebook.workbook.sheets.part_sheet import BuiltPart
from dicebook.workbook.sheets.what_if_sheet import needs_win_chances

NAME = "Summary"
_LABEL, _ROLLED, _NOW, _LOW, _HIGH, _IN_PDF = range(1, 7)  # the table's columns
_CHARTS = _IN_PDF + 2  # after a gap
_WIDTHS = {_LABEL: 36, _ROLLED: 12, _NOW: 12, _LOW: 12, _HIGH: 10, _IN_PDF: 11}
_MOST_SOURCES = 60  # cells that a mean is looked for in; each takes one of Excel's 64 levels of IF
_TRY = (
    "Change a yellow cell on the Inputs sheet. 'This roll' is luck, so judge your change by the "
    "exact answer: what endless play gives. The Odds sheet shows where it comes from, and the "
    "What if sheet compares values. n/a means that a number is not known for your inputs."
)
_CUE = LiveOrRecorded("Press F9 to roll again, or type here:", "Recorded run: the dice are fixed.")
_WHICH_RUN = LiveOrRecorded(
    "The workbook rolls again as it opens. Only the column 'In the PDF' keeps the report's run.",
    "'This roll' is the run in the PDF report, until you change an input.",
)
_HOW_TO_ROLL = LiveOrRecorded(
    "Excel: press F9 (Cmd and = on a Mac); in Protected View, click Enable Editing first.\n"
    "LibreOffice: press F9.\n"
    "Google Sheets: F9 does nothing, so type anything in the yellow cell and press Enter.",
    "This is the recorded copy. Its dice are fixed at the run that the report quotes, and every "
    "other formula is live. To roll again, open the workbook without '-recorded' in its name.",
)


class SummarySheet:
    """Writes the sheet from the top down. `odds` has the figures that the Odds sheet works out."""

    def __init__(self, plan: WorkbookPlan, inputs: InputsSheet, odds: dict[str, Cell]) -> None:
        self.plan, self.game = plan, plan.game
        self._inputs, self._odds = inputs, odds
        self.sheet = Sheet(
            NAME, widths={**_WIDTHS, _CHARTS - 1: GAP, _CHARTS: CHART_WIDTH}, pages=2
        )
        self._row = 1
        self.effects: list[Effect] = []
        """The few rows that say best whether a change helped, for the Inputs sheet to repeat."""

    def write(
        self,
        byline: str,
        parts: Sequence[BuiltPart],
        answers: Sequence[PartAnswer],
        charts: Sequence[Chart],
    ) -> Sheet:
        sheet = self.sheet
        sheet.title(self.game.title)
        sheet.put(2, _LABEL, byline, "remark")
        sheet.put(3, _LABEL, _CUE, "cue")
        sheet.put(3, _ROLLED, None, "input")
        self._row = self._put_live_or_recorded(4, _WHICH_RUN, "note")
        mean = long_run_heading(self.game, answers)
        headings = ["Figure", "This roll", mean, "95% of runs from", "to", "In the PDF"]
        sheet.put_row(self._row, _LABEL, headings, "heading")
        self._end_row()
        for number, built in enumerate(parts):
            self._put_part(number, built, answers[number])
        self._put_band("Check")
        self._put_room_check(parts)
        if self.plan.tables_changed:  # the cell that counts edits to the Tables sheet, if any
            self._put_tables_check(self.plan.tables_changed)
        self._put_notes()
        self._put_charts(charts)
        return sheet

    def _put_live_or_recorded(self, row: int, text: LiveOrRecorded, style: str) -> int:
        """Write a paragraph that differs in the recorded workbook. Give the row after it."""
        # The two workbooks share a layout, so there must be room for the longer text.
        end = self.sheet.paragraph(row, _LABEL, _IN_PDF, max(text, key=len), style)
        self.sheet.put(row, _LABEL, text, style)
        return end

    def _end_row(self) -> None:
        self.sheet.fit_row(self._row)
        self._row += 1

    def _end_row_with_remark(self, content: str | Formula, longest_text: str = "") -> Cell:
        """Fill the rest of the row with a text, or a formula that shows up to `longest_text`."""
        sheet, row = self.sheet, self._row
        sheet.merges.append(CellRange(NAME, row, _NOW, row, _IN_PDF))
        width = sheet.width(_NOW, _IN_PDF)
        sheet.heights[row] = text_height(longest_text or str(content), width) + 2
        self._row += 1
        return sheet.put(row, _NOW, content, "label")

    def _put_prose(self, text: str, style: str = "prose") -> None:
        self._row = self.sheet.paragraph(self._row, _LABEL, _IN_PDF, text, style)

    def _put_band(self, title: str) -> None:
        self.sheet.put_row(self._row, _LABEL, [title] + [None] * (_IN_PDF - 1), "group")
        self._row += 1

    def _put_part(self, number: int, built: BuiltPart, answer: PartAnswer) -> None:
        part = self.game.parts[number]
        self._put_band(f"{part.title} (simulated)" if answer.simulated else part.title)
        for figure in part.figures:
            self._put_figure(number, figure, built, answer.figures[figure.name])
        for caution in cautions(self.game, part, answer):
            self._put_prose(_marked_as_built(part, f"Take care. {caution}"), "note")
        if built.verdict and answer.odds:  # a match, whose verdict cell names the winner
            if needs_win_chances(part):
                self._put_win_chances(number, answer.odds)
            self._put_winner(number, built.verdict, answer.odds)

    def _put_figure(
        self, number: int, figure: Figure, built: BuiltPart, answer: FigureAnswer
    ) -> None:
        sheet, part, style = self.sheet, self.game.parts[number], built.styles[figure.name]
        sheet.put(self._row, _LABEL, who(part, figure.player) + figure.label, "label")
        live = Formula(built.figures[figure.name].reference)
        rolled = sheet.put(self._row, _ROLLED, live, f"figure {style}")
        self.plan.summary_cells.append(FigureCell(rolled, figure.name))
        is_headline = figure == _headline(part, figure.player)
        repeat_as = label_of(part, figure) if is_headline else ""
        is_share = figure.gather == "share"
        self._put_exact(
            number, figure.name, answer.expected, is_share=is_share, repeat_as=repeat_as
        )
        quoted = live._replace(frozen=True)  # saved as its value, so that it stays when rolled
        usual = [self._while_as_built(part, end) for end in answer.usual]
        sheet.put_row(self._row, _LOW, [*usual, quoted], f"given {style}")
        self._end_row()

    def _while_as_built(self, part: Part, number: float) -> Content:
        """Give a number that holds only until one of a part's inputs, or a table, is changed."""
        if not math.isfinite(number):
            return NOT_KNOWN
        is_as_built = self._inputs.is_as_built(part)
        if is_as_built == "TRUE":
            return number
        return Formula(if_else(is_as_built, _in_full(number), literal(NOT_KNOWN)))

    def _put_win_chances(self, number: int, odds: Odds) -> None:
        part = self.game.parts[number]
        for player, chance in enumerate(odds.wins):
            self.sheet.put_row(self._row, _LABEL, [None] * _IN_PDF, "cell")
            self.sheet.put(self._row, _LABEL, f"Chance that {part.called(player)} wins", "label")
            repeat_as = f"{part.sheet}: {part.called(player)} wins"
            self._put_exact(number, player, chance, is_share=True, repeat_as=repeat_as)
            self._end_row()

    def _put_winner(self, number: int, verdict: Cell, odds: Odds) -> None:
        part = self.game.parts[number]
        self.sheet.put(self._row, _LABEL, "Winner", "label")
        winner = self.sheet.put(self._row, _ROLLED, Formula(verdict.reference), "figure")
        self.plan.summary_cells.append(VerdictCell(winner, number, winners.verdict_words(part)))
        self.sheet.put_row(self._row, _NOW, [None] * (_IN_PDF - _NOW), "cell")
        self.sheet.put(self._row, _IN_PDF, Formula(verdict.reference, frozen=True), "given")
        self._end_row()
        self._put_prose(_marked_as_built(part, long_run_verdict(odds)), "note")

    def _put_exact(
        self, number: int, of: str | int, expected: Expectation, *, is_share: bool, repeat_as: str
    ) -> None:
        """Write a row's long-run answer, for the part with this `number`.

        `of` is a figure's name, or else the number of the player whose chance of winning this is.
        `repeat_as` is the row's label on the Inputs sheet, or "" if it is not repeated there.
        """
        sheet, plan, row = self.sheet, self.plan, self._row
        if expected.in_words:  # it is no finite number
            sheet.put(row, _NOW, expected.in_words, "given decimal")
            return
        style = "percent" if is_share else "decimal"
        if self.game.inputs:
            mean_now = self._mean_now(number, of, expected.value)
            now = sheet.put(row, _NOW, mean_now, f"figure {style}")
            if repeat_as:
                self.effects.append(
                    Effect(repeat_as, self.game.parts[number], now, expected, style)
                )
        else:
            now = sheet.put(row, _NOW, expected.value, f"given {style}")
        plan.exact.append(ExactCell(now, number, of))
        is_figure = isinstance(of, str)
        if is_figure and not plan.find_name(f"Exact_{of}"):
            plan.names[f"Exact_{of}"] = CellRange.of(now)

    def _mean_now(self, number: int, of: str | int, as_built: float) -> Formula:
        """Give the formula for a mean with the inputs as they stand, or "n/a" if none is known.

        It takes the first number that the Odds sheet or a What if table shows. If neither has this
        answer at all, the mean as built serves until an input is changed. Once an entry on the
        Tables sheet is typed over, no mean applies.
        """
        sources = [self._odds[of]] if isinstance(of, str) and of in self._odds else []
        for table in self.plan.what_ifs:
            sources += [cell.at for cell in table.columns if (cell.part, cell.of) == (number, of)]
        cases = []
        if self.plan.tables_changed:
            cases.append((f"{self.plan.tables_changed.reference}>0", literal(NOT_KNOWN)))
        for source in sources[:_MOST_SOURCES]:
            cases.append((f"ISNUMBER({source.reference})", source.reference))
        if not sources:
            unchanged = self._inputs.unchanged(self.game.parts[number].inputs_used)
            cases.append((unchanged, _in_full(as_built)))
        return Formula(nested_ifs(cases, literal(NOT_KNOWN)))

    def _put_room_check(self, parts: Sequence[BuiltPart]) -> None:
        plan = self.plan
        what = "Turns or games" if any(part.is_series for part in self.game.parts) else "Turns"
        fine = "OK: all play ran to its end."
        trouble = "Some play was cut off, so do not trust this roll. Build again with these inputs."
        total = "+".join(built.unfinished.reference for built in parts)
        count, remark = self._put_check(f"{what} that ran out of room", total, fine, trouble)
        plan.summary_cells.append(UnfinishedCell(count, list(range(len(parts)))))
        plan.summary_cells.append(SwitchCell(remark, count, fine, trouble))
        plan.names["Unfinished_Turns"] = CellRange.of(count)

    def _put_tables_check(self, changed: Cell) -> None:
        fine = "OK: all are as built."
        trouble = "The exact answers are for the tables as built, so they no longer apply."
        self._put_check("Entries typed over on Tables", changed.reference, fine, trouble)

    def _put_check(self, label: str, formula: str, fine: str, trouble: str) -> tuple[Cell, Cell]:
        """Write a count that should be 0, and a remark on it. Give both cells."""
        self.sheet.put(self._row, _LABEL, label, "label")
        count = self.sheet.put(self._row, _ROLLED, Formula(formula), "figure")
        self.sheet.alarms.append(count)
        remark = Formula(f"IF({count.address}=0,{literal(fine)},{literal(trouble)})")
        return count, self._end_row_with_remark(remark, longest_text=trouble)

    def _put_notes(self) -> None:
        notes = {
            "Rules": self.game.rules_text,
            "Reading used": "\n".join(setting.meaning for setting in self.game.readings_used),
            "Try a change": _TRY if self.game.inputs else "",
        }
        self._row += 1
        for title, prose in notes.items():
            if prose:
                self._put_band(title)
                self._put_prose(prose)
        self._put_band("Rolling again")
        self._row = self._put_live_or_recorded(self._row, _HOW_TO_ROLL, "prose")

    def _put_charts(self, charts: Sequence[Chart]) -> None:
        """Put the charts down the right, and in pairs once they are below the notes."""
        sheet, row = self.sheet, 2
        waiting = list(charts)
        while waiting:
            is_below_notes = row >= self._row
            columns = [_LABEL, _CHARTS] if is_below_notes else [_CHARTS]
            for column in columns:
                if waiting:
                    sheet.charts[row, column] = waiting.pop(0)
            row = sheet.row_below(row, CHART_ROWS * LINE_HEIGHT)
        sheet.print_area = CellRange(NAME, 1, 1, max(row, self._row) - 1, _CHARTS)


def _in_full(number: float) -> str:
    """Write a number for a formula, with all its digits: 2.4444444444444446, or 1E-07."""
    return repr(float(number)).upper()


def _marked_as_built(part: Part, sentence: str) -> str:
    """Warn that a sentence does not follow the inputs, if the part has any."""
    return f"As built: {sentence}" if part.inputs_used else sentence


def _headline(part: Part, player: int) -> Figure | None:
    """Choose the figure that best shows how a player does: an average score, if there is one."""
    own = [figure for figure in part.figures if figure.player == player]
    return max(own, key=lambda figure: (figure.is_result, figure.is_mean), default=None)
