"""The first sheet: what this is, how to roll, the figures, the verdicts and the charts."""

import math
from collections.abc import Sequence

from dicebook.cells import Cell, CellRange
from dicebook.game.model import Figure, Part
from dicebook.results.answers import Expectation, FigureAnswer, Odds, PartAnswer
from dicebook.results.wording import cautions, label_of, long_run_verdict, who
from dicebook.workbook.formulas import figures
from dicebook.workbook.formulas.translator import BLANK, first_that_holds, text
from dicebook.workbook.map import (
    NOT_KNOWN,
    CopyCell,
    ExactCell,
    FigureCell,
    SwitchCell,
    UnfinishedCell,
    VerdictCell,
)
from dicebook.workbook.plan import (
    CHART_ROWS,
    GAP,
    LINE_HEIGHT,
    Chart,
    Formula,
    LiveOrRecorded,
    Sheet,
    WorkbookPlan,
    text_height,
)
from dicebook.workbook.roles import Role
from dicebook.workbook.sheets.inputs_sheet import InputsSheet
from dicebook.workbook.sheets.part_sheet import BuiltPart
from dicebook.workbook.sheets.what_if_sheet import is_result, needs_win_chances

NAME = "Summary"
_ROLLED, _NOW = 2, 3
_MOST_SOURCES = 60  # each takes one of the 64 levels that Excel allows a formula
_TRY = (
    "Change a yellow cell on the Inputs sheet. 'This roll' is luck, so judge your change by the "
    "exact mean: the average of endless runs. The Odds sheet shows where it comes from, and the "
    "What if sheet compares values. n/a means that neither covers your inputs. The numbers in "
    "blue stay as built."
)
_CUE = LiveOrRecorded("Type here to roll again:", "Recorded run: the dice are fixed.")
_HOW_TO_ROLL = LiveOrRecorded(
    "Excel: press F9 (Cmd and = on a Mac); in Protected View, click Enable Editing first.\n"
    "LibreOffice: press F9.\n"
    "Google Sheets: F9 does nothing, so type anything in the yellow cell and press Enter.",
    "This is the recorded copy. Its dice are fixed at the run that the report quotes, and every "
    "other formula is live. To roll again, open the workbook without '-recorded' in its name.",
)


class SummarySheet:
    def __init__(
        self, plan: WorkbookPlan, byline: str, inputs: InputsSheet, odds: dict[str, Cell]
    ) -> None:
        """`odds` has the cells of the Odds sheet that give a figure's expectation."""
        self.plan, self.game, self._inputs, self._odds = plan, plan.game, inputs, odds
        # With no inputs nothing can change, so one exact mean is enough.
        self._last = 8 if self.game.inputs else 6
        self._side = self._last + 2
        widths: dict[int, float] = {1: 32, **dict.fromkeys(range(2, self._last + 1), 10)}
        widths |= dict.fromkeys((3, 4) if self.game.inputs else (3,), 12)  # the means' headings
        # The notes end within a laptop's screen. The charts below them need one more column.
        widths |= {self._side - 1: GAP, self._side: 50, self._side + 1: 12}
        sheet = self.sheet = Sheet(NAME, widths=widths, pages=1)
        sheet.title(self.game.title)
        sheet.put(2, 1, byline, "remark")
        sheet.put(3, 1, _CUE, "cue")
        sheet.put(3, 2, None, "input")
        self.row = 6
        self.effects: list[tuple[str, list[Cell], list[str]]] = []
        """The few rows that say best whether a change helped, with their styles."""

    def headings(self, first: BuiltPart, answers: Sequence[PartAnswer]) -> None:
        sheet, table = self.sheet, first.map.play
        sheet.put(4, 1, "The first dice of this roll:", "cue")
        rolled = [c.role.die for c in table.columns if c.draws == 1 and c.player == 0]
        dice = [c.index for die in rolled if (c := table.column(Role("die", die)))]
        for column, index in zip(range(2, self._last + 1), dice, strict=False):
            die = Formula(Cell(first.sheet.name, table.first_row, index).reference)
            self.plan.summary_cells.append(CopyCell(sheet.put(4, column, die, "figure"), 0, index))
        mean = "Long-run mean" if any(answer.simulated for answer in answers) else "Exact mean"
        means = [f"{mean} now", f"{mean} as built", "Change"] if self.game.inputs else [mean]
        sheet.put_row(
            self.row,
            1,
            ["Figure", "This roll", *means, "Report's run", "95% of runs from", "to"],
            "heading",
        )
        self._next_row()

    def _next_row(self) -> None:
        self.sheet.fit_row(self.row)
        self.row += 1

    def _band(self, title: str) -> None:
        self.sheet.put_row(self.row, 1, [title, *[None] * (self._last - 1)], "group")
        self.row += 1

    def add(self, number: int, built: BuiltPart, answer: PartAnswer) -> None:
        part = self.game.parts[number]
        self._band(part.title + " (simulated)" * bool(answer.simulated))
        for figure in part.figures:
            self._put_figure(number, figure, built, answer.figures[figure.name])
        for caution in cautions(part, answer):
            self.sheet.put_row(self.row, 1, ["Take care", None], "label")
            self._remark("As built: " * bool(part.inputs_used) + caution)
        if built.verdict and answer.odds:
            self._put_match(number, built.verdict, answer.odds)

    def _put_figure(
        self, number: int, figure: Figure, built: BuiltPart, answer: FigureAnswer
    ) -> None:
        sheet, part, style = self.sheet, self.game.parts[number], built.styles[figure.name]
        sheet.put(self.row, 1, who(part, figure.player) + figure.label, "label")
        live = Formula(built.figures[figure.name].reference)
        at = sheet.put(self.row, _ROLLED, live, f"figure {style}")
        self.plan.summary_cells.append(FigureCell(at, figure.name))
        label = label_of(part, figure) if figure == _headline(part, figure.player) else ""
        is_share = figure.gather == "share"
        self._put_exact(number, figure.name, answer.expected, is_share, label)
        quoted = live._replace(frozen=True)
        sheet.put_row(self.row, self._last - 2, [quoted, *answer.usual], f"given {style}")
        self._next_row()

    def _put_match(self, number: int, verdict: Cell, odds: Odds) -> None:
        sheet, part = self.sheet, self.game.parts[number]
        for player, chance in enumerate(odds.wins if needs_win_chances(part) else ()):
            sheet.put_row(self.row, 1, [None] * self._last, "cell")
            sheet.put(self.row, 1, f"Chance that {part.called(player)} wins", "label")
            self._put_exact(
                number, player, chance, True, f"{part.sheet}: {part.called(player)} wins"
            )
            self._next_row()
        sheet.put(self.row, 1, "Winner", "label")
        at = sheet.put(self.row, _ROLLED, Formula(verdict.reference), "figure")
        self.plan.summary_cells.append(VerdictCell(at, number, figures.verdict_words(part)))
        self._remark("As built: " * bool(part.inputs_used) + long_run_verdict(odds))

    def _put_exact(
        self, number: int, of: str | int, built: Expectation, is_share: bool, label: str
    ) -> None:
        """The expectation now and as built. With a `label`, the Inputs sheet repeats them."""
        sheet, plan, style = self.sheet, self.plan, "percent" if is_share else "decimal"
        if math.isinf(built.value):
            columns = range(_NOW, self._last - 2)
            sheet.put_row(self.row, _NOW, ["none", *[None] * (len(columns) - 1)], "given decimal")
            return
        if not self.game.inputs:
            now = sheet.put(self.row, _NOW, built.value, f"given {style}")
        else:
            styles = [f"figure {style}", f"given {style}", "cell change" + "-of-share" * is_share]
            was = sheet.put(self.row, _NOW + 1, built.value, styles[1])
            now = sheet.put(self.row, _NOW, Formula(self._now(number, of, was)), styles[0])
            gain = f"IF(ISNUMBER({now.address}),ROUND({now.address}-{was.address},6),{BLANK})"
            if built.simulated:  # the Odds sheet may be exact, and the gap is then no change
                changed = self._inputs.any_changed(self.game.parts[number].inputs_used)
                gain = f"IF({changed}=0,0,{gain})"
            change = sheet.put(self.row, _NOW + 2, Formula(gain), styles[2])
            self.effects += [(label, [now, was, change], styles)] if label else []
        plan.exact.append(ExactCell(now, number, of))
        if isinstance(of, str) and f"exact_{of}".lower() not in map(str.lower, plan.names):
            plan.names[f"Exact_{of}"] = CellRange.of(now)

    def _now(self, number: int, of: str | int, as_built: Cell) -> str:
        """From the Odds sheet if it knows, or else from a table of the What if sheet."""
        tabulated = (each for table in self.plan.what_ifs for each in table.columns)
        sources = [self._odds[of]] if isinstance(of, str) and of in self._odds else []
        sources += [each.at for each in tabulated if (each.part, each.of) == (number, of)]
        cases = [(f"ISNUMBER({at.reference})", at.reference) for at in sources[:_MOST_SOURCES]]
        if not sources:
            changed = self._inputs.any_changed(self.game.parts[number].inputs_used)
            cases = [("TRUE" if changed == "0" else f"{changed}=0", as_built.address)]
        if self.plan.tables_changed:
            cases.insert(0, (f"{self.plan.tables_changed.reference}>0", text(NOT_KNOWN)))
        return first_that_holds(cases, text(NOT_KNOWN))

    def _remark(self, content: str | Formula, lines: str = "") -> Cell:
        """The rest of a row. `lines` is the longest text that a formula can show."""
        sheet = self.sheet
        at = sheet.put(self.row, _NOW, content, "label")
        sheet.merges.append(CellRange(NAME, self.row, _NOW, self.row, self._last))
        sheet.heights[self.row] = (
            text_height(lines or str(content), sheet.width(_NOW, self._last)) + 2
        )
        self.row += 1
        return at

    def check(self, parts: Sequence[BuiltPart]) -> None:
        sheet, plan = self.sheet, self.plan
        self._band("Check")
        has_series = any(part.is_series for part in self.game.parts)
        sheet.put(
            self.row,
            1,
            f"{'Turns or games' if has_series else 'Turns'} that ran out of room",
            "label",
        )
        count = Formula("+".join(built.unfinished.reference for built in parts))
        at = sheet.put(self.row, _ROLLED, count, "figure")
        sheet.alarms.append(at)
        plan.summary_cells.append(UnfinishedCell(at, list(range(len(parts)))))
        plan.names["Unfinished_Turns"] = CellRange.of(at)
        fine = "OK: all play ran to its end."
        trouble = "Some play was cut off, so do not trust this roll. For more room, build again "
        trouble += "with these inputs (--set)."
        said = Formula(f"IF({at.address}=0,{text(fine)},{text(trouble)})")
        plan.summary_cells.append(SwitchCell(self._remark(said, trouble), at, fine, trouble))
        if plan.tables_changed:
            sheet.put(self.row, 1, "Entries typed over on Tables", "label")
            at = sheet.put(self.row, _ROLLED, Formula(plan.tables_changed.reference), "figure")
            sheet.alarms.append(at)
            trouble = "The exact answers are for the tables as built, so they no longer apply."
            said = Formula(f"IF({at.address}=0,{text('OK: all are as built.')},{text(trouble)})")
            self._remark(said, trouble)

    def finish(self, charts: Sequence[Chart]) -> Sheet:
        """Put the rules at the side, then each chart in whichever column is shorter so far."""
        sheet = self.sheet
        free = {1: self.row + 1, self._side: self._explain()}
        for chart in charts:
            column = min(free, key=lambda each: sheet.depth(free[each]))
            sheet.charts[free[column], column] = chart
            free[column] = sheet.row_below(free[column], CHART_ROWS * LINE_HEIGHT)
        sheet.print_area = CellRange(NAME, 1, 1, max(free.values()) - 1, self._side + 1)
        return sheet

    def _explain(self) -> int:
        sheet, row, side = self.sheet, 2, self._side
        notes = {
            "Rules": self.game.rules_text,
            "Reading used": "\n".join(setting.meaning for setting in self.game.readings_used),
            "Try a change": _TRY if self.game.inputs else "",
            "Rolling again": _HOW_TO_ROLL.live,
        }
        for title, prose in notes.items():
            if prose:
                top = sheet.put(row, side, title, "group").row
                row = sheet.paragraph(top + 1, side, side, prose)
                row += sheet.heights.get(row, 0) > 2 * LINE_HEIGHT  # too tall for a title
        sheet.put(top + 1, side, _HOW_TO_ROLL, "prose")
        return row + 1


def _headline(part: Part, player: int) -> Figure | None:
    own = [figure for figure in part.figures if figure.player == player]
    return max(own, key=lambda figure: (is_result(figure), figure.is_mean), default=None)
