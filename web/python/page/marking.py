"""The jobs that check one workbook, or grade a class.

A browser has no processes, so the page keeps the time limit itself. It is told when the marking of
a workbook starts. If that takes too long, or Python dies, it starts Python afresh and asks again,
with that workbook `given_up`. It holds a copy of all the marks so far, so none is worked out twice.
"""

import io
import pickle
import zipfile
from collections import ChainMap
from pathlib import Path

import dicebook
from dicebook.api import class_files
from dicebook.api.answers import settings_of
from dicebook.crosscheck import open_book
from dicebook.evaluator import read_book
from dicebook.game import Game
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.gradebook.marking_pool import SECONDS, MarkingStep, not_marked
from dicebook.gradebook.review import read_review
from dicebook.results.grades import HIGHEST_MARK, OUT_OF, GradedStudent, Review
from page.bar import Bar
from page.fixes import notes_in_words
from page.request import Download, Json, Request

_CAUSES = {"time": TimeoutError(), "memory": MemoryError()}
_SHARE_FOR_MARKING = 0.9  # of the bar; the rest is for writing the feedback

_marks: dict[str, MarkedFile] = {}
"""The marks so far, so that typing an override does not mark the class again."""


def check(request: Request, bar: Bar) -> Json:
    """Mark a workbook. For anyone but a student who came by link, see if dicebook built it too."""
    book = Path(request.options["file"])
    strict = request.options["strict"]
    watch = _Watch(request, bar)
    marking = dicebook.check(
        book, **request.game_arguments(), strict=strict, cache=watch.cache, progress=watch.progress
    )
    _marks_csv, *feedback = marking.files
    built_for = None if request.options["isForStudent"] else _game_built_for(book)
    has_faults = any(part.verdict in ("wrong", "missing") for part in marking.books[0].parts)
    return {
        "pages": [path.read_text("utf-8") for path in feedback],
        "hasReport": built_for is not None,
        "warnings": [_built_for_other_options(built_for)] if built_for and has_faults else [],
    }


def saved_run(request: Request, bar: Bar) -> Json:
    """The report and the recorded twin for the run that is saved in a dicebook workbook."""
    file, paper = request.options["file"], request.options["paper"]
    written = dicebook.report(file, paper=paper, progress=bar.steps_only)
    report, recorded = map(Download.of, written.files)
    return {"report": report, "recorded": recorded}


def find_reviews(request: Request, bar: Bar) -> list[str]:
    """Which of the reviews that the browser keeps are this class's, with the likeliest first."""
    given = request.options
    reviews = {path: Path(path).read_bytes() for path in given["kept"]}
    game = dicebook.describe(request.game()).name
    return class_files.reviews_of_class(
        reviews, game, Path(given["hand_ins"]), Path(given["roster"])
    )


def grade(request: Request, bar: Bar) -> Json:
    """Grade a class. Its review, if it has one, is already in the folder, as for the command."""
    watch = _Watch(request, bar)
    grading = dicebook.grade(
        **request.game_arguments(), **request.options, cache=watch.cache, progress=watch.progress
    )
    # A copy of the review that was given may follow these four.
    gradebook, review, feedback, summary, *_ = map(Download.of, grading.files)
    with zipfile.ZipFile(io.BytesIO(feedback.data)) as archive:
        pages = [archive.read(entry).decode() for entry in archive.infolist()]
    # The zip has a page for each student in the same order, and then those of any groups.
    listed = sorted(zip(grading.students, pages, strict=False), key=lambda pair: _urgency(pair[0]))
    rows = read_review(review.data, review.name).rows.values()
    return {
        "game": grading.game,
        "students": [_row(student, page) for student, page in listed],
        "outOf": OUT_OF,
        "highestMark": HIGHEST_MARK,
        "entries": {
            f"{row.id} {row.name}": repr(row.review) for row in rows if row.review != Review()
        },
        "unmatched": grading.unmatched,
        "skipped": [f"{name}: {why}" for name, why in grading.skipped.items()],
        "files": {
            "gradebook": gradebook,
            "review": review,
            "feedback": feedback,
            "summary": summary,
        },
        "notes": notes_in_words(grading.notes),
        "warnings": notes_in_words(grading.warnings),
    }


class _Watch:
    """Tells the page when each workbook's marking starts, and gives it each result to hold."""

    def __init__(self, request: Request, bar: Bar) -> None:
        self._bar = bar
        self._in_hand: str | None = None  # the key of the workbook that is being marked
        for key, held in request.marks.items():
            _marks[key] = pickle.loads(held)  # the page has them only from `progress`, below
        given_up = {key: not_marked(_CAUSES[cause]) for key, cause in request.given_up.items()}
        self.cache = ChainMap(_marks, given_up)

    def progress(self, step: str, done: float) -> None:
        is_marking_over = self._in_hand is not None and not isinstance(step, MarkingStep)
        if self._in_hand:
            self._bar.say("marked", key=self._in_hand, result=pickle.dumps(_marks[self._in_hand]))
            self._in_hand = None
        if isinstance(step, MarkingStep):
            self._in_hand = step.key
            self._bar.say("marking", key=step.key, seconds=SECONDS)
        share = 1 if is_marking_over else done
        self._bar.show(step, share * _SHARE_FOR_MARKING)


def _game_built_for(book: Path) -> Game | None:
    """The game of a workbook that dicebook built; None for any other."""
    try:
        return open_book(read_book(book.read_bytes(), book.name), book.name).game
    except dicebook.DicebookError:
        return None


def _built_for_other_options(game: Game) -> str:
    built = f"dicebook built this workbook for '{game.title}'"
    if values := settings_of(game):
        built += " with " + ", ".join(f"{name} = {value}" for name, value in values.items())
    return (
        f"{built}. Its faults may only mean that another game, settings or rounds are chosen here."
    )


def _urgency(student: GradedStudent) -> int:
    """Rank a student in the list. Overrides are ignored, so that typing one moves no row.

    First come those with an entry that was typed for work since replaced, or with a workbook but no
    mark. Then come the flagged, then the marked, and last those with no workbook.
    """
    is_unmarked = student.why != ""
    if student.review.earlier or (is_unmarked and student.file):
        return 0
    if student.flags:
        return 1
    return 3 if is_unmarked else 2


def _row(student: GradedStudent, page: str) -> Json:
    """A student as the list shows them."""
    review = student.review
    signs = [f"{flag['kind']}?" for flag in student.flags]
    if student.late:
        signs.append("late")
    if student.file and not student.has_report:
        signs.append("no report")
    if review.override is not None:
        signs.append("override")
    return {
        "id": student.id,
        "name": student.name,
        "work": student.work,
        "status": student.status,
        "mark": student.mark,
        "signs": list(dict.fromkeys(signs)),
        "concerns": [*student.why.splitlines(), *(flag["text"] for flag in student.flags)],
        "entry": {"override": review.override, "report": review.report, "comment": review.comment},
        "earlier": [entry.in_full for entry in review.earlier],
        "page": page,
    }
