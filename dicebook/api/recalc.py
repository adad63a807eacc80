"""`recalc`: recalculate any workbook many times, and report how some of its cells vary."""

from collections.abc import Iterable
from pathlib import Path

from dicebook.api import options
from dicebook.api.delivery import open_table
from dicebook.api.options import File
from dicebook.api.results import TIMES
from dicebook.evaluator import read_book, summarise
from dicebook.progress import Progress, silent
from dicebook.results.recalculation import Recalculation


def recalc(
    book: File,
    *,
    times: int = TIMES,
    cells: Iterable[str] = (),
    seed: int | None = None,
    csv: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Recalculation:
    """Recalculate any workbook many times, as F9 does, and give statistics of some of its cells.

    Each cell gets its mean, standard deviation, extremes, percentiles and a histogram. `cells` are
    defined names, cells or ranges; with none, those that seem to be the main results are reported.
    The file `csv` gets a column for each cell, and a row for each recalculation. `force` replaces
    that file even if it is open, was edited, or is not dicebook's. The workbook is never changed.
    """
    times = options.times(times)
    seed = options.seed(seed)
    csv_path = options.table_path(csv, book)
    references = [cells] if isinstance(cells, str) else list(cells)
    path = Path(book)
    progress("Reading the workbook", 0)
    contents = read_book(options.file_bytes(path), str(path))
    if csv_path is None:
        return summarise(contents, references, times, seed, progress, None)
    with open_table(csv_path, force) as add_rows:
        return summarise(contents, references, times, seed, progress, add_rows)
