"""`check`: mark students' workbooks file by file, and write a table of marks and feedback pages.

Unlike `grade`, it has no roster, so it does not know whose file is whose.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dicebook.api.delivery import Files, deliver
from dicebook.api.loading import playable_game
from dicebook.api.options import File, Settings
from dicebook.api.results import GAME
from dicebook.errors import InputError, Note
from dicebook.game import Game
from dicebook.gradebook.feedback_heading import book_heading
from dicebook.gradebook.feedback_html import feedback_page
from dicebook.gradebook.hand_ins import find_hand_ins
from dicebook.gradebook.marked_file import MarkedFile, ToMark
from dicebook.gradebook.marking_pool import Marks, mark_files
from dicebook.gradebook.marks_csv import marks_csv
from dicebook.gradebook.rubric import graded_parts, workbook_out_of
from dicebook.gradebook.unpacking import HandedFile
from dicebook.progress import Progress, silent
from dicebook.results.marks import MarkedBook, Marking, credits_of, worth_of
from dicebook.text import distinct_names

_MARKS = "marks.csv"
_NOT_MARKED = {"report": "a report", "other": "not a spreadsheet"}


def check(
    *books: File,
    game: File = GAME,
    out: File = "out",
    strict: bool = False,
    cache: Marks | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    processes: int = 0,
    force: bool = False,
    progress: Progress = silent,
) -> Marking:
    """Mark workbooks, or folders or zips of them. Write marks.csv and feedback pages.

    These go in the folder `out`. A workbook gets the mark that `grade` would give it, without any
    for the report. The result's `skipped` says why any other file was not marked. `strict` and
    `cache` are as in `grade`.
    With `processes`, that many mark at once, and each workbook has limited time and memory.
    `force` replaces files even if they are open, were edited, or are not dicebook's.
    """
    loaded = playable_game(game, settings, rounds)
    found = find_hand_ins(books, but=[Path(out, _MARKS)])
    if not any(file.is_spreadsheet for file in found):
        place = ", ".join(map(str, books)) or "check"
        fix = "give .xlsx files, or their folder."
        raise InputError(place, "there is no workbook here", fix, "no-workbook")

    def make_files() -> tuple[Marking, Files]:
        marking, files = check_files(found, loaded, progress, processes, strict, cache)
        # Among many files, an unreadable one is only a row of the table. Alone, it is an error.
        is_one_named_file = [Path(book) for book in books] == [marking.books[0].file]
        if is_one_named_file:
            _refuse_if_unreadable(marking.books[0])
        return marking, files

    # `deliver` refuses names that it may not overwrite before the work, and fills in `files` after.
    return deliver(Path(out), _file_names(found), make_files, force)


def check_files(
    found: Sequence[HandedFile],
    game: Game,
    progress: Progress,
    processes: int = 0,
    strict: bool = False,
    cache: Marks | None = None,
) -> tuple[Marking, Files]:
    """Mark the spreadsheets among some files, and make the table of marks and the pages."""
    tasks = [ToMark(file, game, strict) for file in found if file.is_spreadsheet]
    books, pages = [], []
    for task, marked in zip(tasks, mark_files(tasks, progress, processes, cache), strict=True):
        book = _with_its_mark(task.file.path, marked, game)
        books.append(book)
        sources = [marked] * len(book.parts)  # each part was found in this one file
        pages.append(feedback_page(game, book_heading(book, game), book.parts, sources))
    skipped = {
        str(file.path): str(file.problem or _NOT_MARKED[file.kind])
        for file in found
        if not file.is_spreadsheet
    }
    passed = all({part.verdict for part in book.parts} == {"right"} for book in books)
    files = dict(zip(_file_names(found), [marks_csv(books, game), *pages], strict=True))
    return Marking(game.name, passed, books, [], skipped, game.marks.report), files


def _refuse_if_unreadable(book: MarkedBook) -> None:
    reason = book.unusable
    # The recorded copy that `build` writes is readable, though it cannot be marked.
    if isinstance(reason, Note) and reason.code != "recorded-copy":
        raise InputError.about(str(book.file), reason)


def _file_names(found: Sequence[HandedFile]) -> list[str]:
    """Name the table of marks, and a page for each workbook. Namesakes get their folder's name."""
    paths = [file.path for file in found if file.is_spreadsheet]
    uses = Counter(path.stem.lower() for path in paths)
    wanted_names = [
        path.stem if uses[path.stem.lower()] == 1 else f"{path.parent.name} {path.name}"
        for path in paths
    ]
    return [_MARKS, *(f"feedback/{name}.html" for name in distinct_names(wanted_names))]


def _with_its_mark(path: Path, marked: MarkedFile, game: Game) -> MarkedBook:
    """Total a workbook's credits. If it could not be marked, all of them are left to a person."""
    parts, out_of = graded_parts(game, marked), workbook_out_of(game)
    credits = credits_of(parts)
    earned = worth_of(True, credits)
    undecided = worth_of(None, credits) if parts else out_of
    return MarkedBook(path, earned, out_of, parts, marked.unusable, undecided)
