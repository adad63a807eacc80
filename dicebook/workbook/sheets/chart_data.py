"""Write the Chart data sheet, and make the Summary's charts that plot it.

Each histogram has a row for each bar, with the share of this roll's results and the long-run share:

    Part 1: score  This roll  Exact
    0              15%        16.7%
    1              31%        27.8%

If nothing can change a part's results, dicebook chooses the bars, and that table is all. Otherwise
three stand side by side. The first is plotted, and copies one of the others: the bars as built or,
once an input or a table has been changed, the bars that the formulas of `LiveBars` choose.

"This roll" is the present recalculation, and "as built" is before any edit. A bar as built is a
`Bin`: the results from `low` up to, but not including, `high`, where OPEN_END stands for infinity.
Its cell is also listed as a `ShareCell`, which tells `verify` what it should count.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from dicebook.cells import Cell, CellRange
from dicebook.results.answers import Chances, PartAnswer
from dicebook.results.bins import FEW_OUTCOMES, OPEN_END, Bin
from dicebook.results.histograms import distributions_of, shared_bins, what_is_counted
from dicebook.results.wording import capital, who
from dicebook.workbook.formulas.building_blocks import BLANK
from dicebook.workbook.map import ShareCell
from dicebook.workbook.plan.charts import Chart, ChartSeries
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.sheet import GAP, Sheet
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.inputs_sheet import InputsSheet
from dicebook.workbook.sheets.live_bars import (
    ROWS_ABOVE,
    LiveBar,
    LiveBars,
    PossibleScores,
    copy_possible_scores,
)
from dicebook.workbook.sheets.odds_sheet import OddsSheet
from dicebook.workbook.sheets.part_sheet import BuiltPart

NAME = "Chart data"
_PLOTTED, _AS_BUILT, _LIVE, _POSSIBLE = 1, 5, 9, 16  # the first column of each table
_BAR_COLUMNS = _LABEL, _ROLLED, _LONG_RUN = range(3)  # within a table of bars
_WIDTH = 17
_TALL_BAR = 0.75  # above this share, an app left to choose would run the axis past 100%
_ABOUT = (
    "Numbers in blue were worked out by dicebook, for the inputs as built. "
    "#N/A is no mistake: it tells a chart to leave out a point that is not known."
)


class _Histogram(NamedTuple):
    """What one histogram shows."""

    part: int
    player: int
    results: CellRange
    """The column of the part's sheet whose results it counts."""
    chances: Chances
    """The long-run chance of each result, for the inputs as built."""
    bins: Sequence[Bin]
    """Its bars as built."""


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
        widths: dict[int, float] = dict.fromkeys(range(1, _POSSIBLE), _WIDTH)
        widths |= {_PLOTTED: 44} | dict.fromkeys((_AS_BUILT - 1, _LIVE - 1, _POSSIBLE - 1), GAP)
        self.sheet = Sheet(NAME, widths=widths)
        self.sheet.title("The numbers behind the charts")
        self._row = self.sheet.paragraph(2, _PLOTTED, _PLOTTED + _LONG_RUN, _ABOUT, "note")
        self._possible: dict[CellRange, PossibleScores] = {}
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
        bins = shared_bins(self.plan.game, self._answers, part)
        pairs = zip(built.charted, distributions_of(self._answers[number]), strict=False)
        charts = [
            self._chart(_Histogram(number, player, results, chances, bins))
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

    def _chart(self, histogram: _Histogram) -> Chart:
        """Write a histogram's bars, and chart them."""
        game = self.plan.game
        part = game.parts[histogram.part]
        what, share_of = what_is_counted(game, part)  # such as "score" and "rounds"
        whose = "" if part.goal else who(part, histogram.player).lower()  # a race has one length
        title = f"{histogram.results.sheet}: {whose}{what}"
        long_run = "Simulated" if self._answers[histogram.part].simulated else "Exact"

        rows = self._put_tables(histogram, title, long_run)
        labels, rolled, expected = (
            self.sheet.column_range(_PLOTTED + column, rows) for column in _BAR_COLUMNS
        )
        self._put_sum(histogram, rolled)
        is_tall = max(bar.chance(histogram.chances) for bar in histogram.bins) > _TALL_BAR
        return Chart(
            title=title,
            x_title=capital(what),
            y_title=f"Share of {share_of}",
            categories=labels,
            series=[
                ChartSeries("This roll", rolled, "bars"),
                ChartSeries(long_run, expected, "marks"),
            ],
            number_format="0%",
            span=(0, 1 if is_tall else None),
            longest_label=max(len(bar.label) for bar in histogram.bins),
        )

    def _put_tables(self, histogram: _Histogram, title: str, long_run: str) -> range:
        """Write a histogram's one table, or all three, and give the rows of its bars."""
        sheet = self.sheet
        is_as_built = self._inputs.is_as_built(self.plan.game.parts[histogram.part])
        can_change = is_as_built != "TRUE"  # that is a formula, which is TRUE with nothing to test
        top = self._row + 1 + (ROWS_ABOVE if can_change else 0)
        count = self._bars_needed(histogram) if can_change else len(histogram.bins)
        rows = range(top + 1, top + 1 + count)
        sheet.put_row(top, _PLOTTED, [title, "This roll", long_run], "heading")
        sheet.fit_row(top)
        if not can_change:
            self._put_bars_as_built(histogram, _PLOTTED, rows)
            return rows

        sheet.put_row(top, _AS_BUILT, ["As built", "This roll", long_run], "heading")
        self._put_bars_as_built(histogram, _AS_BUILT, rows)
        live = LiveBars(sheet, _LIVE, rows, histogram.results, self._possible_scores(histogram))
        are_whole = all(value == int(value) for value in histogram.chances)
        live_bars = live.write(histogram.bins, are_whole=are_whole)
        self._put_plotted(rows, is_as_built, len(histogram.bins), live_bars)
        return rows

    def _bars_needed(self, histogram: _Histogram) -> int:
        """Count the bars that a chart must have room for, with its inputs as built or changed."""
        most_scores = self._most_scores[histogram.part]
        is_known = most_scores > 0 and not self.plan.game.parts[histogram.part].is_series
        if_changed = min(most_scores, FEW_OUTCOMES) if is_known else FEW_OUTCOMES
        return max(2, len(histogram.bins), if_changed)

    def _put_bars_as_built(self, histogram: _Histogram, left: int, rows: range) -> None:
        sheet, results = self.sheet, histogram.results
        for row, bar in zip(rows, histogram.bins, strict=False):
            sheet.put(row, left + _LABEL, bar.label, "cell")
            rolled = sheet.put(row, left + _ROLLED, _share_rolled(results, bar), "cell percent")
            highest = math.nextafter(bar.high, -math.inf)  # a ShareCell includes both its ends
            self.plan.summary_cells.append(
                ShareCell(rolled, histogram.part, results.left, bar.low, highest)
            )
            sheet.put(row, left + _LONG_RUN, bar.chance(histogram.chances), "given percent")

    def _put_plotted(
        self, rows: range, is_as_built: str, bars_as_built: int, live_bars: list[LiveBar]
    ) -> None:
        """Write the table that copies the bars as built while `is_as_built`, or else the live."""
        for row, bar in zip(rows, live_bars, strict=True):
            if row in rows[:bars_as_built]:
                as_built = [Cell(NAME, row, _AS_BUILT + column).address for column in _BAR_COLUMNS]
            else:
                as_built = [BLANK, "0", BLANK]  # a bar with no label and no height
            label, rolled, exact = (cell.address for cell in bar)
            changed = [label, rolled, f"IF(ISNUMBER({exact}),{exact},NA())"]
            for column in _BAR_COLUMNS:
                formula = Formula(f"IF({is_as_built},{as_built[column]},{changed[column]})")
                style = "cell" if column == _LABEL else "cell percent"
                self.sheet.put(row, _PLOTTED + column, formula, style)

    def _put_sum(self, histogram: _Histogram, rolled: CellRange) -> None:
        """Add up the bars that are plotted, so that `verify` can see that they make 100%."""
        row = rolled.bottom + 1
        self.sheet.put(row, _PLOTTED, "All the bars", "figure")
        total = self.sheet.put(
            row, rolled.left, Formula(f"SUM({rolled.absolute})"), "figure percent"
        )
        self.plan.summary_cells.append(
            ShareCell(total, histogram.part, histogram.results.left, -OPEN_END, OPEN_END)
        )
        self._row = row + 1

    def _possible_scores(self, histogram: _Histogram) -> PossibleScores | None:
        """Give the results that can come up, or None if the Odds sheet does not list them."""
        on_odds = self._odds.score_columns.get((histogram.part, histogram.player))
        counts_games = self.plan.game.parts[histogram.part].is_series  # and Odds has only turns
        if on_odds is None or counts_games:
            return None
        scores, chances = on_odds
        if scores not in self._possible:
            column = _POSSIBLE + len(self._possible)
            self.sheet.widths[column] = _WIDTH
            self._possible[scores] = copy_possible_scores(self.sheet, column, scores, chances)
        return self._possible[scores]


def _share_rolled(results: CellRange, bar: Bin) -> Formula:
    """Give the formula for the share of a column's rows that fall in a bar."""
    tests = []
    if bar.low > -OPEN_END:
        tests.append(f'{results},">="&{bar.low:.15g}')
    if bar.high < OPEN_END:
        tests.append(f'{results},"<"&{bar.high:.15g}')
    count = f"COUNTIFS({','.join(tests)})" if tests else f"COUNT({results})"
    return Formula(f"{count}/ROWS({results})")
