"""The first sheet: what this is, how to roll, the figures, the verdicts and the charts."""

from dicebook.results import PartAnswer
from dicebook.wording import who
from dicebook.workbook import figures
from dicebook.workbook.exact_sheet import NOT_APPLICABLE, Typed
from dicebook.workbook.formulas import text
from dicebook.workbook.layout import (
    At,
    ChangedFact,
    FigureFact,
    SwitchFact,
    UnfinishedFact,
    VerdictFact,
)
from dicebook.workbook.part_sheet import Built
from dicebook.workbook.plan import Plan
from dicebook.workbook.sheet import (
    LINE_HEIGHT,
    Area,
    Chart,
    Either,
    Formula,
    Sheet,
    address,
    reference,
)

NAME = "Summary"
CHART_ROWS = 14
_LAST, _SIDE = 6, 8
_STALE = "An input was changed, so the exact and recorded figures no longer apply."
_HOW_TO_ROLL = Either(
    "Excel: press F9 (Cmd and = on a Mac); in Protected View, click Enable Editing first.\n"
    "LibreOffice: press F9.\n"
    "Google Sheets: F9 does nothing, so type anything in the yellow cell and press Enter.",
    "This is the recorded copy. Its dice are fixed at the run that the report quotes, and every "
    "other formula is live. To roll again, open the workbook without '-recorded' in its name.",
)


class SummarySheet:
    def __init__(self, plan: Plan, byline: str) -> None:
        self.plan, self.game = plan, plan.game
        widths = {1: 36, **dict.fromkeys(range(2, _LAST + 1), 10.5), 7: 2, _SIDE: 78}
        sheet = self.sheet = Sheet(NAME, widths=widths)
        sheet.title(self.game.title)
        sheet.put(2, 1, byline, "remark")
        sheet.put(
            3, 1, Either("Type here to roll again:", "Recorded run: the dice are fixed."), "cue"
        )
        sheet.put(3, 2, None, "input")
        self.row = 5
        self.charts: list[Chart] = []

    def headings(self, answers: list[PartAnswer]) -> None:
        simulated = any(answer.simulated for answer in answers)
        long_run = "Long run" if simulated else "Exact mean"
        titles = ["Figure", "This roll", "Report's run", long_run, "95% of runs from", "to"]
        self.sheet.put_row(self.row, 1, list(titles), "heading")
        self.sheet.fit_row(self.row)
        self.row += 1

    def add(self, number: int, built: Built, typed: Typed, answer: PartAnswer) -> None:
        part, sheet, facts = self.game.parts[number], self.sheet, self.plan.facts
        sheet.put_row(self.row, 1, [None] * _LAST, "group")
        sheet.put(self.row, 1, part.title + " (simulated)" * bool(answer.simulated), "group")
        self.row += 1
        for figure in part.figures:
            style = built.styles[figure.name]
            sheet.put(self.row, 1, who(part, figure.player) + figure.label, "label")
            live = Formula(reference(built.figures[figure.name]))
            facts.append(FigureFact(sheet.put(self.row, 2, live, f"figure {style}"), figure.name))
            for column, given in enumerate(typed.figures[figure.name], start=3):
                shown = "decimal" if (column, style) == (4, "whole") else style
                self._switch(column, typed.changed, given, NOT_APPLICABLE, f"cell {shown}")
            sheet.fit_row(self.row)
            self.row += 1
        if built.verdict and typed.verdict:
            sheet.put(self.row, 1, "Winner: this roll, and in the long run", "label")
            at = sheet.put(self.row, 2, Formula(reference(built.verdict)), "figure")
            facts.append(VerdictFact(at, number, figures.verdict_words(part)))
            self._switch(3, typed.changed, typed.verdict, NOT_APPLICABLE, "label", wide=True)
            sheet.heights[self.row] = 32
            self.row += 1
        self.charts += typed.charts

    def _switch(
        self, column: int, on: At, then: At | str, otherwise: str, style: str, *, wide: bool = False
    ) -> None:
        shown = text(then) if isinstance(then, str) else reference(then)
        test = address(on) if on.sheet == NAME else reference(on)
        formula = Formula(f"IF({test}=0,{shown},{text(otherwise)})")
        at = self.sheet.put(self.row, column, formula, style)
        self.plan.facts.append(SwitchFact(at, on, then, otherwise))
        if wide:
            self.sheet.merges.append(Area(NAME, self.row, column, self.row, _LAST))

    def checks(self, parts: list[Built], changed: dict[str, At]) -> None:
        sheet, plan = self.sheet, self.plan
        sheet.put_row(self.row, 1, ["Checks", *[None] * (_LAST - 1)], "group")
        self.row += 1
        has_series = any(part.is_series for part in self.game.parts)
        label = f"{'Turns or games' if has_series else 'Turns'} that ran out of room"
        at = self._check(label, [built.unfinished for built in parts])
        plan.facts.append(UnfinishedFact(at, list(range(len(parts)))))
        plan.names["Unfinished_Turns"] = Area.of(at)
        trouble = "Some play was cut off. Build again with these inputs (--set) for more room."
        self._remark(at, "OK: all play ran to its end.", trouble)
        if changed:
            at = self._check("Inputs changed", list(changed.values()))
            plan.facts.append(ChangedFact(at, list(changed)))
            self._remark(at, "OK: the exact and recorded figures apply.", _STALE)

    def _check(self, label: str, counts: list[At]) -> At:
        self.sheet.put(self.row, 1, label, "label")
        at = self.sheet.put(self.row, 2, Formula("+".join(map(reference, counts))), "figure")
        self.sheet.alarms.append(at)
        return at

    def _remark(self, on: At, fine: str, trouble: str) -> None:
        self._switch(3, on, fine, trouble, "label", wide=True)
        self.sheet.heights[self.row] = 32
        self.row += 1

    def finish(self) -> Sheet:
        """Put the rules at the side, then each chart in whichever column is shorter so far."""
        sheet = self.sheet
        free = {1: self.row + 1, _SIDE: self._explain()}
        for chart in self.charts:
            column = min(free, key=lambda each: sheet.depth(free[each]))
            sheet.charts[free[column], column] = chart
            free[column] = sheet.row_below(free[column], CHART_ROWS * LINE_HEIGHT)
        sheet.print_area = Area(NAME, 1, 1, max(free.values()) - 1, _SIDE)
        return sheet

    def _explain(self) -> int:
        sheet, row = self.sheet, 3
        readings = "\n".join(setting.meaning for setting in self.game.readings_used)
        for title, prose in (("Rules", self.game.rules_text), ("Reading used", readings)):
            if prose:
                sheet.put(row, _SIDE, title, "group")
                row = sheet.paragraph(row + 1, _SIDE, _SIDE, prose)
        sheet.put(row, _SIDE, "Rolling again", "group")
        below = sheet.paragraph(row + 1, _SIDE, _SIDE, _HOW_TO_ROLL.live)
        sheet.put(row + 1, _SIDE, _HOW_TO_ROLL, "prose")
        return below + 1
