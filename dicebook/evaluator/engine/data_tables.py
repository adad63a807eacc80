"""Calculate Excel's what-if data tables, which try other values in an input cell.

Here A2:A3 are the values to try in the input cell, B1 is the formula, and B2:B3 is the table:

         A    B
    1         =Total
    2    10   251       Total, with 10 in the input cell
    3    20   263       and with 20

Each value gets a recalculation of its own, a *trial*, with fresh dice. The results are one array of
the shape (rows, columns, recalculations). A Frame's `width` is the number of recalculations.
"""

from collections import Counter
from functools import partial

import numpy as np

from dicebook.cells import Cell, CellRange
from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.frame import Frame
from dicebook.evaluator.book import DataTable
from dicebook.evaluator.engine.compiled import CompiledFormula
from dicebook.evaluator.engine.filled import fill_from_array
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import Reference

_COPIES = 4  # of a data table's results, that may be in memory while they are gathered


def compile_data_table(table: DataTable) -> CompiledFormula:
    """The formula of every cell of a data table.

    Its margins, the row above and the column to the left, hold the formulas and the values to try.
    `row_input` is the cell that takes each value above, and `column_input` each value to the left.
    """
    formula = CompiledFormula(has_unchosen_draws=True)
    margins = [table.row_above, table.column_to_left]
    if table.row_input and table.column_input:
        margins.append(table.corner)
    formula.references = Counter(map(Reference.to, margins))
    formula.evaluate = partial(_run_trials, table)
    fill_from_array(formula, table.area, is_dynamic=False)
    return formula


def _run_trials(table: DataTable, frame: Frame) -> Array:
    """A data table's results. Each value, or pair of values, is tried in its own recalculation."""
    what_if = frame.store.what_if  # recalculates some cells with other inputs; None within a trial
    if what_if is None:
        raise FormulaError("array formula", "a data table that reads another is not supported")
    height, width = table.area.height, table.area.width
    frame.store.reserve(_COPIES * height * width * frame.width)

    # With one input cell, a single trial gives a whole row or column: a result for each formula.
    trial_rows = height if table.column_input else 1
    trial_columns = width if table.row_input else 1

    def values_to_try(margin: CellRange) -> Array:
        values = frame.area(Reference.to(margin)).whole_grid()
        return np.broadcast_to(values, (trial_rows, trial_columns, frame.width)).ravel()

    margins: dict[Cell, CellRange] = {}
    if table.row_input:
        margins[table.row_input] = table.row_above
    if table.column_input:
        margins[table.column_input] = table.column_to_left
    tried = {cell: values_to_try(margin) for cell, margin in margins.items()}

    # The results have a row for each formula. Unless there is a row input, the formulas lie across
    # the top of the table, so the results must be turned.
    results = what_if(frame.store, table.formula_cells.cells(), tried, frame.width)
    if table.row_input:
        return results.reshape(height, width, frame.width)
    return results.reshape(width, height, frame.width).transpose(1, 0, 2)
