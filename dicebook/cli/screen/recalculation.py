"""Print the result of `recalc`: statistics and a histogram for each cell that was watched."""

from collections.abc import Mapping
from textwrap import shorten

from dicebook.cli.screen.printing import bar, cell_text, print_table
from dicebook.results.recalculation import CellSummary, Recalculation
from dicebook.results.tables import Table

_LABEL_WIDTH = 40
_BARS_SHOWN = 30


def show_recalculation(result: Recalculation) -> None:
    cells = {_cell_name(reference, cell): cell for reference, cell in result.cells.items()}
    _show_statistics({name: cell for name, cell in cells.items() if cell.mean is not None})
    for name, cell in cells.items():
        print(f"{name} cannot be calculated. {cell.problem}" if cell.problem else name)
        _show_histogram(cell)
    calculated = result.formulas - sum(stopped.count for stopped in result.stopped)
    print(f"{calculated:,} of {result.formulas:,} formulas can be calculated.")
    print(f"{result.times:,} recalculations. Seed {result.seed}.")


def _cell_name(reference: str, cell: CellSummary) -> str:
    if not cell.label:
        return reference
    return f"{reference} ({shorten(cell.label, _LABEL_WIDTH, placeholder='…')})"


def _show_statistics(cells: Mapping[str, CellSummary]) -> None:
    if not cells:
        return
    percentiles = [f"{percent}%" for percent in next(iter(cells.values())).percentiles]
    rows = []
    for name, cell in cells.items():
        statistics = [cell.mean, cell.sd, cell.minimum, *cell.percentiles.values(), cell.maximum]
        rows.append([name, *map(cell_text, statistics)])
    print_table(Table(["Cell", "Mean", "SD", "Min", *percentiles, "Max"], rows))


def _show_histogram(cell: CellSummary) -> None:
    """Print a bar for each range of numbers, and then for each text or error."""
    bars = []
    for low, high, times in cell.histogram:
        label = cell_text(low, 4) if low == high else f"{cell_text(low, 4)} to {cell_text(high, 4)}"
        bars.append((label, times))
    bars = [*bars, *cell.counts.items()][:_BARS_SHOWN]
    width = max((len(label) for label, _ in bars), default=0)
    tallest = max((times for _, times in bars), default=1)
    for label, times in bars:
        print(f"  {label:>{width}} {times:>10,} {bar(times / tallest)}")
    print()
