"""Word the warnings that `dicebook recalc` gives beside its statistics.

A *problem* stops a cell, as an unsupported function does. A *doubt* does not: it says why
spreadsheet apps may differ on the cell's value.
"""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import chain

from dicebook.cells import Cell
from dicebook.evaluator.book import Book
from dicebook.evaluator.problems import Problem
from dicebook.results.recalculation import Stopped

_MOST_CAUSES = 10  # that each get a warning of their own
_DRAW = re.compile(r"\bRAND(BETWEEN|ARRAY)?\(", re.IGNORECASE)


def stopped_by_cause(book: Book, problems: Mapping[Cell, Problem]) -> list[Stopped]:
    """The cells that cannot be calculated, counted by cause, with the commonest cause first."""
    counts: Counter[str] = Counter()
    first_cells: dict[str, Cell] = {}
    for problem in sorted(problems.values(), key=lambda problem: book.reading_order(problem.cell)):
        # Drop the cells from "a circular reference runs through B2", so that all count together.
        cause, _, _ = problem.detail.partition(" runs through ")
        counts[cause] += 1
        first_cells.setdefault(cause, problem.cell)
    return [Stopped(cause, count, str(first_cells[cause])) for cause, count in counts.most_common()]


def warnings_of_stopped(stopped: list[Stopped]) -> list[str]:
    """A warning for each of the commonest causes, and one for all the rest."""
    warnings = []
    for group in stopped[:_MOST_CAUSES]:
        cells = "cell" if group.count == 1 else "cells"
        warnings.append(f"{group.first}: {group.cause}. That stops {group.count:,} {cells}.")
    if rest := stopped[_MOST_CAUSES:]:
        warnings.append(f"{sum(group.count for group in rest):,} more cells cannot be calculated.")
    return warnings


def warnings_of_doubts(doubts: Mapping[Cell, str]) -> list[str]:
    """A warning for each reason to doubt, with the first cell that it concerns."""
    warnings = []
    for reason in dict.fromkeys(doubts.values()):
        cells = [cell for cell in doubts if doubts[cell] == reason]
        place = f"{min(cells)} and others" if len(cells) > 1 else str(cells[0])
        warnings.append(f"{place}: {reason}.")
    return warnings


def other_warnings(book: Book, left_out: int, has_estimates: bool) -> list[str]:
    """The warnings that concern no one cell. `left_out` counts results that are not shown."""
    warnings = []
    if not any(map(_DRAW.search, chain(book.formulas.values(), book.names.values()))):
        warnings.append("The workbook has no random draws, so every recalculation is the same.")
    if left_out:
        warnings.append(f"{left_out:,} more cells could be shown. Name them with --cell.")
    if has_estimates:
        warnings.append("There were so many different values that the percentiles are estimates.")
    return warnings
