"""dicebook check."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from dicebook.classroom import MarkedBook, feedback_page, find_workbooks, mark_workbook, marks_csv
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.outcomes import BookMark, Marking, PartMark
from dicebook.progress import Progress
from dicebook.verbs.delivery import deliver

_MARKS = "marks.csv"


def check(
    places: Sequence[str | os.PathLike[str]], game: Game, out: Path, progress: Progress
) -> Marking:
    paths = [path for path in find_workbooks(places) if path.resolve() != (out / _MARKS).resolve()]
    if not paths:
        place = ", ".join(map(str, places)) or "check"
        raise InputError(place, "there is no workbook here", "give .xlsx files, or their folder.")
    names = [_MARKS, *_page_names(paths)]
    with deliver(out, names) as (table, *pages):
        books = []
        for at, path in enumerate(paths):
            progress(f"Marking {path.name}", at / len(paths))
            books.append(mark_workbook(path, game))
        if len(places) == 1 and Path(places[0]).is_file() and books[0].unusable:
            cause, _, fix = books[0].unusable.rpartition("; ")
            raise InputError(str(paths[0]), cause, fix)
        table.write_bytes(marks_csv(books, game))
        for page, book in zip(pages, books, strict=True):
            page.write_text(feedback_page(book, game), encoding="utf-8", errors="replace")
    passed = all(book.all_right for book in books)
    return Marking(
        game.name, passed, [_book_mark(book) for book in books], [out / name for name in names]
    )


def _page_names(paths: list[Path]) -> list[str]:
    """Hand-ins in different folders often share a name."""
    stems = Counter(path.stem.lower() for path in paths)
    used: Counter[str] = Counter()
    names = []
    for path in paths:
        stem = path.stem if stems[path.stem.lower()] == 1 else f"{path.parent.name} {path.name}"
        name = stem = stem.strip()[:100]
        while used[name.lower()]:
            used[stem.lower()] += 1
            name = f"{stem} ({used[stem.lower()]})"
        used[name.lower()] += 1
        names.append(f"feedback/{name}.html")
    return names


def _book_mark(book: MarkedBook) -> BookMark:
    parts = [
        PartMark(part.name, str(part.verdict), dict(part.reading), [f.text for f in part.findings])
        for part in book.parts
    ]
    return BookMark(book.path, book.mark, book.out_of, parts, book.unusable)
