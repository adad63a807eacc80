"""dicebook recalc."""

from contextlib import nullcontext
from pathlib import Path

from dicebook.evaluator import CellSummary, read_book, summarise
from dicebook.outcomes import CellSpread, Recalculation
from dicebook.progress import Progress
from dicebook.verbs.tables import open_table

_MOST_PROBLEMS = 10


def recalc(
    path: Path, references: list[str], times: int, seed: int, csv: Path | None, progress: Progress
) -> Recalculation:
    progress("Reading the workbook", 0)
    book = read_book(path)
    with open_table(csv) if csv else nullcontext() as record:
        summary = summarise(book, references, times, seed, progress, record)
    warnings = [str(problem) for problem in summary.problems[:_MOST_PROBLEMS]]
    if (more := len(summary.problems) - _MOST_PROBLEMS) > 0:
        warnings.append(f"{more:,} more cells cannot be calculated.")
    if summary.left_out:
        warnings.append(f"{summary.left_out:,} more cells could be shown. Name them with --cell.")
    if not all(each.exact for each in summary.cells.values()):
        warnings.append("There were so many different values that the percentiles are estimates.")
    cells = {name: _spread(each) for name, each in summary.cells.items()}
    return Recalculation(times, seed, cells, warnings)


def _spread(cell: CellSummary) -> CellSpread:
    return CellSpread(
        mean=cell.mean,
        sd=cell.sd,
        minimum=cell.minimum,
        maximum=cell.maximum,
        percentiles={f"{percent:g}": value for percent, value in cell.percentiles.items()},
        histogram=[(bar.low, bar.high, bar.times) for bar in cell.histogram],
        counts=cell.counts,
        problem=str(cell.problem) if cell.problem else None,
    )
