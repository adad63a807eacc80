"""CSV files that Excel and pandas both read as they are."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from dicebook.csv_text import defused
from dicebook.verbs.delivery import deliver

Rows = Iterable[Sequence[object]]


@contextmanager
def open_table(path: Path) -> Iterator[Callable[[Rows], None]]:
    """Give a function that adds rows. The file takes its name only once it is complete."""
    with (
        deliver(path.parent, [path.name]) as (draft,),
        draft.open("w", encoding="utf-8-sig", newline="") as file,
    ):
        writer = csv.writer(file)
        yield lambda rows: writer.writerows(
            [defused(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        )
