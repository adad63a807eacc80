"""The Chart data sheet, and the Summary's charts that plot it.

Each histogram has a row for each bar, with its label and two shares. "This roll" counts the results
in the present recalculation, and the other is the long-run share.

If nothing can change a part's results, dicebook chooses the bars, and that is all. Otherwise there
are three tables side by side: the one that is plotted, which copies one of the others; the bars as
built; and `LiveBars`, for when an input or a table has been changed.
"""

import math
from collections.abc import Sequence

from dicebook.cells import Cell, CellRange
from dicebook.results.answers import Chances, PartAnswer
from dicebook.results.bins import FEW_OUTCOMES, OPEN_END, Bin
from dicebook.results.histograms import distributions_of, shared_bins, what_is_counted
from dicebook.results.wording import capital, who
from dicebook.workbook.formulas.building_blocks import BLANK
from dicebook.workbook.map import ShareCell
from dicebook.workbook.plan import GAP, Chart, ChartSeries, Formula, Sheet, WorkbookPlan
from dicebook.workbook.sheets.inputs_sheet import InputsSheet
from dicebook.workbook.sheets.live_bars import ANY_NUMBER, ROWS_ABOVE, LiveBar, LiveBars, Outcomes
from dicebook.workbook.sheets.odds_sheet import OddsSheet
from dicebook.workbook.sheets.part_sheet import BuiltPart

NAME = "Chart data"
_PLOTTED, _AS_BUILT, _LIVE, _OUTCOMES = 1, 5, 9, 16  # the first column of each table
_LABEL, _ROLLED, _LONG_RUN = range(3)  # within a table of bars
_WIDTH = 17
_TALL_BAR = 0.75  # above this share, an app left to choose would run the axis past 100%
_NEVER = "0.0000001"  # an outcome with less chance than this gets no bar of its own
_MAY_BE_MISSING = "0.0005"  # the chance of all such outcomes together
_ABOUT = (
    "Numbers in blue were worked out by dicebook, for the inputs as built. "
    "#N/A is no mistake: it tells a chart to leave out a point that is not known."
)


class ChartData:
    """Adds rows to the sheet, from the top down, as charts ask for them.

    `most_scores` has, for each part, the most different scores that other inputs give a turn.
    """

    def __init__(
        self,
        plan: WorkbookPlan,
        inputs: InputsSheet,
        odds: OddsSheet,
        answers: Sequence[PartAnswer],
        most_scores: Sequence[int],
    ) -> None:
        self.plan, self._inputs, self._odds = plan, inputs, odds
        self._answers, self._most_scores = answers, most_scores
        widths: dict[int, float] = dict.fromkeys(range(1, _OUTCOMES), _WIDTH)
        widths |= {_PLOTTED: 44} | dict.fromkeys((_AS_BUILT - 1, _LIVE - 1, _OUTCOMES - 1), GAP)
        self.sheet = Sheet(NAME, widths=widths)
        self.sheet.title("The numbers behind the charts")
        self._row = self.sheet.paragraph(2, _PLOTTED, _PLOTTED + _LONG_RUN, _ABOUT, "note")
        self._outcomes: dict[CellRange, Outcomes] = {}
        """By the Odds sheet's column of scores that each is taken from."""

    def point(self, label: str, value: Cell) -> CellRange:
        """Copy a cell for a chart, with #N/A in place of "n/a", which some apps would plot as 0."""
        self._row += 1
        self.sheet.put(self._row, _PLOTTED, label, "label")
        self.sheet.fit_row(self._row)
        formula = Formula(f"IF(ISNUMBER({value.reference}),{value.reference},NA())")
        return CellRange.of(self.sheet.put(self._row, _PLOTTED + 1, formula, "cell precise"))

    def finish(self) -> Sheet:
        """Give the sheet, of which only what is plotted will print."""
        self.sheet.print_area = CellRange(NAME, 1, 1, self._row, _PLOTTED + _LONG_RUN)
        return self.sheet

    def charts_of(self, number: int, built: BuiltPart) -> list[Chart]:
        """Make a part's charts: histograms of the results, and the running totals of a match.

        `built` says where the part's columns are: `built.charted` has those to make histograms of.
        """
        part = self.plan.game.parts[number]
        pairs = zip(built.charted, distributions_of(self._answers[number]), strict=False)
        charts = [
            self._histogram(number, player, results, chances)
            for player, (results, chances) in enumerate(pairs)
        ]
        if part.is_match and built.rounds:
            lines = [
                ChartSeries(capital(part.called(player)), totals, "line")
                for player, totals in enumerate(built.totals)
            ]
            title = f"{built.sheet.name}: running totals"
            x_title = capital(self.plan.game.words.round)
            charts.append(Chart(title, x_title, "Total", built.rounds, lines))
        return charts

    def _histogram(self, number: int, player: int, results: CellRange, chances: Chances) -> Chart:
        """Write the bars for a column of results of the part with this number, and chart them."""
        sheet, game = self.sheet, self.plan.game
        part = game.parts[number]
        what, share_of = what_is_counted(game, part)
        whose = "" if part.goal else who(part, player).lower()  # a game's length is shared
        title = f"{results.sheet}: {whose}{what}"
        long_run = "Simulated" if self._answers[number].simulated else "Exact"
        bins = shared_bins(game, self._answers, part)

        is_as_built = self._inputs.is_as_built(part)
        can_change = is_as_built != "TRUE"
        top = self._row + 1 + (ROWS_ABOVE if can_change else 0)
        count = self._bars_needed(number, bins) if can_change else len(bins)
        rows = range(top + 1, top + 1 + count)
        sheet.put_row(top, _PLOTTED, [title, "This roll", long_run], "heading")
        sheet.fit_row(top)
        if can_change:
            sheet.put_row(top, _AS_BUILT, ["As built", "This roll", long_run], "heading")
            self._put_bins(number, _AS_BUILT, rows, results, bins, chances)
            outcomes = None if part.is_series else self._outcomes_of(number, player)
            are_whole = all(value == int(value) for value in chances)
            live = LiveBars(sheet, _LIVE, rows, results, outcomes).write(bins, are_whole=are_whole)
            self._put_either(rows, is_as_built, len(bins), live)
        else:
            self._put_bins(number, _PLOTTED, rows, results, bins, chances)
        labels, rolled, expected = (sheet.column_range(_PLOTTED + it, rows) for it in range(3))
        self._put_sum(number, results, rolled)

        series = [
            ChartSeries("This roll", rolled, "bars"),
            ChartSeries(long_run, expected, "marks"),
        ]
        is_tall = max(bar.chance(chances) for bar in bins) > _TALL_BAR
        span = (0, 1 if is_tall else None)
        chart = Chart(title, capital(what), f"Share of {share_of}", labels, series, "0%", span)
        return chart._replace(longest_label=max(len(bar.label) for bar in bins))

    def _bars_needed(self, number: int, bins: Sequence[Bin]) -> int:
        """Count the bars that a chart must have room for, with its inputs as built or changed."""
        is_series = self.plan.game.parts[number].is_series
        of_other_inputs = FEW_OUTCOMES if is_series else self._most_scores[number] or FEW_OUTCOMES
        return max(2, len(bins), min(of_other_inputs, FEW_OUTCOMES))

    def _put_bins(
        self,
        number: int,
        left: int,
        rows: range,
        results: CellRange,
        bins: Sequence[Bin],
        chances: Chances,
    ) -> None:
        """Write the bars that dicebook chose."""
        sheet = self.sheet
        for row, bar in zip(rows, bins, strict=False):
            sheet.put(row, left + _LABEL, bar.label, "cell")
            rolled = sheet.put(row, left + _ROLLED, _share_rolled(results, bar), "cell percent")
            highest = math.nextafter(bar.high, -math.inf)  # a ShareCell includes both its ends
            self.plan.summary_cells.append(
                ShareCell(rolled, number, results.left, bar.low, highest)
            )
            sheet.put(row, left + _LONG_RUN, bar.chance(chances), "given percent")

    def _put_either(self, rows: range, is_as_built: str, bins: int, live: list[LiveBar]) -> None:
        """Write the table that is plotted, if the bars as built fill its first `bins` rows."""
        for row, bar in zip(rows, live, strict=True):
            as_built = [Cell(NAME, row, _AS_BUILT + column).address for column in range(3)]
            if row not in rows[:bins]:
                as_built = [BLANK, "0", BLANK]
            label, rolled, exact = (cell.address for cell in bar)
            changed = [label, rolled, f"IF(ISNUMBER({exact}),{exact},NA())"]
            for column in range(3):
                formula = Formula(f"IF({is_as_built},{as_built[column]},{changed[column]})")
                style = "cell" if column == _LABEL else "cell percent"
                self.sheet.put(row, _PLOTTED + column, formula, style)

    def _put_sum(self, number: int, results: CellRange, rolled: CellRange) -> None:
        """Add up the bars that are plotted, which the cross-check holds to having every result."""
        row = rolled.bottom + 1
        self.sheet.put(row, _PLOTTED, "All the bars", "figure")
        total = self.sheet.put(
            row, rolled.left, Formula(f"SUM({rolled.absolute})"), "figure percent"
        )
        self.plan.summary_cells.append(ShareCell(total, number, results.left, -OPEN_END, OPEN_END))
        self._row = row + 1

    def _outcomes_of(self, number: int, player: int) -> Outcomes | None:
        """Copy the Odds sheet's scores for a player's turn, without those that cannot come up."""
        on_odds = self._odds.outcomes.get((number, player))
        if on_odds is None:
            return None
        scores, chances = on_odds
        if scores not in self._outcomes:
            column = _OUTCOMES + len(self._outcomes)
            self.sheet.widths[column] = _WIDTH
            self.sheet.put(1, column, "Can come up", "heading")
            for row, (score, chance) in enumerate(
                zip(scores.cells(), chances.cells(), strict=True), 2
            ):
                can = f"IF({chance.reference}>{_NEVER},{score.reference},{BLANK})"
                self.sheet.put(row, column, Formula(f"IFERROR({can},{BLANK})"), "cell")
            copied = self.sheet.column_range(column, [2, scores.height + 1])
            total = f"SUMIF({copied.absolute},{ANY_NUMBER},{chances})"
            adds_up = Formula(f"IFERROR(ABS({total}-1)<{_MAY_BE_MISSING},FALSE)")
            are_complete = self.sheet.put(copied.bottom + 1, column, adds_up, "figure")
            self._outcomes[scores] = Outcomes(copied, chances, are_complete.absolute)
        return self._outcomes[scores]


def _share_rolled(results: CellRange, bar: Bin) -> Formula:
    tests = []
    if bar.low > -OPEN_END:
        tests.append(f'{results},">="&{bar.low:.15g}')
    if bar.high < OPEN_END:
        tests.append(f'{results},"<"&{bar.high:.15g}')
    count = f"COUNTIFS({','.join(tests)})" if tests else f"COUNT({results})"
    return Formula(f"{count}/ROWS({results})")
