"""Try each bar of a chart on columns that hold one value throughout, however rare it is."""

from collections.abc import Iterator

import numpy as np

from dicebook.crosscheck.faults import Fault, fault_at, same
from dicebook.crosscheck.map_check import rows_of, scored_table
from dicebook.crosscheck.whole import Whole
from dicebook.evaluator import Calculator, Cell
from dicebook.workbook.layout import ShareFact


def bar_faults(whole: Whole, calculator: Calculator) -> Iterator[Fault]:
    """`calculator` need only have the formulas outside the tables of play."""
    layout, charts = whole.saved.layout, dict[tuple[int, int], list[ShareFact]]()
    for fact in layout.facts:
        if isinstance(fact, ShareFact):
            charts.setdefault((fact.part, fact.column), []).append(fact)
    for (part, index), bars in charts.items():
        part_map = layout.parts[part]
        column = {Cell(part_map.sheet, row, index) for row in rows_of(scored_table(part_map))}
        values = sorted({value for bar in bars for value in _inside(bar)})
        # A formula that has been edited to read other columns would find them out of step.
        bars = [
            bar for bar in bars if column.issuperset(whole.calculator.precedents(Cell(*bar.at)))
        ]
        cells, inputs = [Cell(*bar.at) for bar in bars], dict.fromkeys(column, np.array(values))
        run = calculator.recalculate(len(values), whole.rng, watch=cells, inputs=inputs)
        for bar, cell in zip(bars, cells, strict=True):
            for value, actual in zip(values, run.values([cell])[0], strict=True):
                if not same(share := int(bar.low <= value <= bar.high), actual):
                    dice = f"any that give {value:g} in every row"
                    yield fault_at(whole.saved.book, cell, share, actual, dice=dice)
                    break


def _inside(bar: ShareFact) -> set[float]:
    """Both ends of a bar of whole numbers; the middle of any other."""
    is_whole = bar.low % 1 == bar.high % 1 == 0
    return {bar.low, bar.high} if is_whole else {round((bar.low + bar.high) / 2, 9)}
