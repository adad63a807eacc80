"""The files of `check`."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dicebook.api.delivery import Files, distinct_names
from dicebook.api.marking_pool import mark_files
from dicebook.game import Game
from dicebook.gradebook.feedback_html import workbook_page
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.marks_csv import marks_csv
from dicebook.gradebook.unpacking import HandedFile
from dicebook.progress import Progress
from dicebook.results.marks import MarkedBook, Marking, weight_of

MARKS = "marks.csv"
_NOT_MARKED = {"report": "a report", "other": "not a spreadsheet"}


def check_names(found: Sequence[HandedFile]) -> list[str]:
    """Hand-ins in different folders often share a name."""
    paths = [file.path for file in found if file.is_spreadsheet]
    stems = Counter(path.stem.lower() for path in paths)
    wishes = (p.stem if stems[p.stem.lower()] == 1 else f"{p.parent.name} {p.name}" for p in paths)
    return [MARKS, *(f"feedback/{name}.html" for name in distinct_names(wishes))]


def check_files(
    found: Sequence[HandedFile], game: Game, progress: Progress
) -> tuple[Marking, Files]:
    tasks = [ToMark(file, game) for file in found if file.is_spreadsheet]
    marked = mark_files(tasks, progress)
    books = [_book(task.file.path, each, game) for task, each in zip(tasks, marked, strict=True)]
    pages = [workbook_page(book, each, game) for book, each in zip(books, marked, strict=True)]
    skipped = {
        str(file.path): file.problem or _NOT_MARKED[file.kind]
        for file in found
        if not file.is_spreadsheet
    }
    passed = all({part.verdict for part in book.parts} == {"right"} for book in books)
    files = dict(zip(check_names(found), [marks_csv(books, game), *pages], strict=True))
    return Marking(game.name, passed, books, [], skipped), files


def _book(path: Path, marked: MarkedFile, game: Game) -> MarkedBook:
    parts, weights = marked.parts, game.weights
    out_of = sum(weights.values())
    undecided = weight_of("needs a person", parts, weights) if parts else out_of
    mark = weight_of("right", parts, weights)
    return MarkedBook(path, mark, out_of, parts, marked.unusable, undecided)
