"""The marks of a class, as a CSV file."""

import csv
import io
import os
from collections.abc import Sequence

from dicebook.classroom.marks import MarkedBook, MarkedPart
from dicebook.classroom.wording import number, printable
from dicebook.csv_text import defused
from dicebook.game import Game


def marks_csv(marked: Sequence[MarkedBook], game: Game) -> bytes:
    """A row for each file. The byte-order mark tells Excel that the text is UTF-8."""
    header = ["File", "Mark", "Out of", "Undecided"]
    for part in game.parts:
        header += [f"{part.name} {column}" for column in ("verdict", "mark", "reading", "findings")]
    rows = [[*header, "Unusable"]]
    for name, book in zip(_names(marked), marked, strict=True):
        row = [name, number(book.mark), number(book.out_of), number(book.undecided)]
        row += [cell for part in book.parts for cell in _part_cells(part)]
        rows.append(row + [""] * (len(header) - len(row)) + [book.unusable or ""])
    text = io.StringIO()
    # Quotes keep a semicolon or a tab in some text from starting a cell of its own.
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)
    writer.writerows([defused(printable(cell)) for cell in row] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _names(marked: Sequence[MarkedBook]) -> list[str]:
    """File names, with as much of the folders as tells them apart."""
    paths = [book.path.absolute() for book in marked]
    try:
        shared = os.path.commonpath([path.parent for path in paths])
    except ValueError:  # no files, or files on different drives
        return [str(path) for path in paths]
    return [path.relative_to(shared).as_posix() for path in paths]


def _part_cells(part: MarkedPart) -> list[str]:
    findings = " ".join(finding.text for finding in part.findings)
    return [part.verdict.value, number(part.mark), part.reading_text, findings]
