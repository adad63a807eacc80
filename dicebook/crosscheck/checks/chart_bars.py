"""Check that each bar of a chart counts the right results, even those too rare to have come up.

A bar is a `ShareCell`: the share of a column's rows that lie in a range. The column is filled with
one value after another. With 7 in every row, the bar for 5 to 9 must show 1, and every other bar 0.
"""

from collections.abc import Iterator

import numpy as np

from dicebook.cells import Cell
from dicebook.crosscheck.faults import Fault, fault_at
from dicebook.crosscheck.sameness import same
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.evaluator import Calculator
from dicebook.number_words import value_text
from dicebook.results.bins import OPEN_END
from dicebook.workbook.map import ShareCell


def chart_bar_faults(workbook: WorkbookUnderTest, calculator: Calculator) -> list[Fault]:
    """Find the wrong bars of every chart. `calculator` need not have the formulas of play."""
    charts: dict[tuple[int, int], list[ShareCell]] = {}
    for bar in workbook.saved.map.of_kind(ShareCell):
        charts.setdefault((bar.part, bar.column), []).append(bar)
    return [
        fault for bars in charts.values() for fault in _faults_of_chart(workbook, calculator, bars)
    ]


def _faults_of_chart(
    workbook: WorkbookUnderTest, calculator: Calculator, bars: list[ShareCell]
) -> Iterator[Fault]:
    part_map = workbook.saved.map.parts[bars[0].part]
    column = {Cell(part_map.sheet, row, bars[0].column) for row in part_map.scored.span}
    values = sorted({value for bar in bars for value in _values_to_try(bar)})
    # Only this column is filled, so a bar that was edited to read another cannot be tried.
    bars = [bar for bar in bars if column.issuperset(workbook.calculator.precedents(bar.at))]
    run = calculator.recalculate(
        len(values),
        workbook.rng,
        watch=[bar.at for bar in bars],
        inputs=dict.fromkeys(column, np.array(values)),
    )
    for bar in bars:
        for value, actual in zip(values, run.values([bar.at])[0], strict=True):
            share = 1 if bar.low <= value <= bar.high else 0
            if not same(share, actual):
                dice = f"any that give {value_text(value)} in every row"
                yield fault_at(workbook.saved.book, bar.at, share, actual, dice=dice)
                break


def _values_to_try(bar: ShareCell) -> set[float]:
    """Choose values in a bar: both its ends if they are whole numbers, or else one well inside."""
    # A chart's outer bars reach to OPEN_END, a huge number that stands for infinity.
    is_open_below, is_open_above = bar.low <= -OPEN_END, bar.high > OPEN_END / 2
    if is_open_below:
        return {min(0, 2 * bar.high - 1)}  # below `high`, whatever its sign
    if is_open_above:
        return {max(0, 2 * bar.low + 1)}  # above `low`, whatever its sign
    has_whole_ends = bar.low % 1 == 0 and bar.high % 1 == 0
    if has_whole_ends:
        return {bar.low, bar.high}
    return {round((bar.low + bar.high) / 2, 9)}
