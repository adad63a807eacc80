"""Sum up fixed ranges once, for all the formulas that apply criteria to them.

The cells are grouped by what the criteria's ranges hold beside them, as in a pivot table. For a
hundred copies of SUMIF($A$2:$A$700,H2,$F$2:$F$700), one pass adds up column F for each distinct
value in column A. Each copy then tests only those values, whatever kind of criterion it has.

If the cells to add up hold an error, or there are more groups than cells, there are no subtotals,
and each formula reads its ranges itself.

The `Store` holds the values calculated so far, and `remembered` results for later formulas. It
gives a range in `pieces` of a few rows, cut at the same places in ranges of equal size, so that
they pair up. `DistinctRows` numbers each distinct combination of values, which here is a group.
"""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from dicebook.cells import CellRange
from dicebook.evaluator.arrays.areas import Measure
from dicebook.evaluator.arrays.boxing import ONE, Array, has_errors
from dicebook.evaluator.arrays.distinct import DistinctRows
from dicebook.evaluator.arrays.store import Store


class Fold(NamedTuple):
    """How to sum cells up: `measure` each, and `combine` the measures, beginning with `start`.

    COUNT is `Fold(np.add, is_number, 0)`.
    """

    combine: np.ufunc
    measure: Measure
    start: float


class Subtotals(NamedTuple):
    """The groups, and the result of a fold for each."""

    keys: Array
    """What each of the criteria's ranges holds in each group, in shape (ranges, groups)."""
    table: Array
    """In shape (groups, recalculations), or (groups, 1) if no recalculation differs."""


def subtotals(
    store: Store, fold: Fold, values: CellRange | None, ranges: Sequence[CellRange]
) -> Subtotals | None:
    """The subtotals of `values`, grouped by `ranges`. With no `values`, each cell is 1."""
    key = fold, values, *ranges
    if key not in store.remembered:
        found = _find_subtotals(store, fold, values, ranges)
        size = found.table.size if found else 0
        store.remember(key, found, size, source=ranges[0])  # forgotten along with that range
    known: Subtotals | None = store.remembered[key]
    return known


def _find_subtotals(
    store: Store, fold: Fold, values: CellRange | None, ranges: Sequence[CellRange]
) -> Subtotals | None:
    """Find the groups, and then fold each cell into its group."""
    groups = DistinctRows()
    group_numbers = _number_groups(store, ranges, groups)
    if group_numbers is None:
        return None
    table = _fold_by_group(store, fold, values, group_numbers, len(groups.numbers))
    if table is None:
        return None
    return Subtotals(groups.columns, table)


def _number_groups(
    store: Store, ranges: Sequence[CellRange], groups: DistinctRows
) -> list[Array] | None:
    """The number of each cell's group in each recalculation, in pieces of a few rows.

    Each piece has the shape (rows, recalculations). Each new group is added to `groups`.
    None if there are more groups than cells, as each recalculation may bring values of its own.
    """
    most_groups = ranges[0].height * ranges[0].width
    group_numbers = []
    for pieces in zip(*map(store.pieces, ranges), strict=True):
        keys = np.broadcast_arrays(*pieces)
        numbers = groups.number([key.ravel() for key in keys]).reshape(len(keys[0]), -1)
        count = len(groups.numbers)
        if count > most_groups:
            return None
        group_numbers.append(numbers.astype(np.min_scalar_type(count)))  # mostly a byte each
    return group_numbers


def _fold_by_group(
    store: Store, fold: Fold, values: CellRange | None, group_numbers: list[Array], count: int
) -> Array | None:
    """The table of subtotals for `count` groups, or None if the values hold an error."""
    # A piece that is alike in all recalculations, as blank rows are, has width 1. Such pieces are
    # folded into a narrow table of their own, which is combined with the wide one at the end.
    tables_by_width = {1: np.full((count, 1), fold.start)}
    value_pieces = store.pieces(values) if values else repeat(ONE)
    for numbers, cells in zip(group_numbers, value_pieces, strict=False):
        if has_errors(cells):
            return None
        width = max(numbers.shape[-1], cells.shape[-1])
        store.reserve(count * width)  # raises if the table would pass the limit on memory
        if width not in tables_by_width:
            tables_by_width[width] = np.full((count, width), fold.start)
        _fold_into(tables_by_width[width], fold, numbers, cells)

    narrow, wide = tables_by_width[1], tables_by_width[max(tables_by_width)]
    if wide is not narrow:
        for group in np.flatnonzero(narrow != fold.start):
            fold.combine(wide[group], narrow[group], out=wide[group])
    return wide


def _fold_into(table: Array, fold: Fold, group_numbers: Array, cells: Array) -> None:
    """Combine the measure of each cell with the table's entry for its group and recalculation."""
    _, width = table.shape
    # In the flattened table, an entry's place is its group * width + its recalculation.
    places = np.multiply(group_numbers, width, dtype=np.intp) + np.arange(width)
    measures = np.broadcast_to(np.asarray(fold.measure(cells), float), places.shape)
    fold.combine.at(table.ravel(), places.ravel(), measures.ravel())
