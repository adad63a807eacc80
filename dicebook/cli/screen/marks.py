"""Print a table of marks: by workbook for `check`, and by student for `grade`."""

from collections import Counter

from dicebook.cli.screen.printing import cell_text, print_table, say, say_indented
from dicebook.number_words import value_text
from dicebook.results.grades import OUT_OF, GradedStudent, Grading
from dicebook.results.marks import MarkedBook, Marking, kept_for_report
from dicebook.results.tables import Table
from dicebook.results.wording.phrases import capital, counted


def show_marking(result: Marking) -> None:
    _say_which_game(result.game)
    parts = next((book.parts for book in result.books if book.parts), [])
    headings = ["File", *(part.name for part in parts), "Reading", "Mark"]
    rows = [_book_cells(book, len(parts)) for book in result.books]
    print_table(Table(headings, rows, text_columns=len(headings) - 1))
    if result.kept_for_report:
        say([kept_for_report(result.kept_for_report), ""])
    for book in result.books:
        if troubles := _troubles(book):
            say([str(book.file)])
            say_indented(troubles)
            print()
    print_table(Table(["Skipped", "Why"], list(result.skipped.items()), text_columns=2))
    print(f"Wrote {result.files[0]}, and a page for each file in {result.files[-1].parent}")


def _book_cells(book: MarkedBook, part_count: int) -> list[str]:
    if book.unusable:
        return [str(book.file), *["unusable"] * part_count, "", "no mark"]
    verdicts = [part.verdict for part in book.parts]
    readings = [f"{name}={value}" for part in book.parts for name, value in part.reading.items()]
    mark = f"{value_text(book.mark)}/{value_text(book.out_of)}"
    if book.undecided:
        mark += " so far"
    return [str(book.file), *verdicts, " ".join(dict.fromkeys(readings)), mark]


def _troubles(book: MarkedBook) -> list[str]:
    """Return why a file is unusable, or else the first finding of each part that is not right."""
    if book.unusable:
        return [capital(book.unusable)]
    return [
        f"{part.name}: {part.findings[0]}"
        for part in book.parts
        if part.verdict != "right" and part.findings
    ]


def show_grading(result: Grading) -> None:
    _say_which_game(result.game)
    rows = [
        [student.id, student.name, student.status, _remarks(student), cell_text(student.mark)]
        for student in result.students
    ]
    print_table(
        Table(["ID", "Name", "Status", "Remarks", f"Out of {OUT_OF}"], rows, text_columns=4)
    )
    print_table(Table(["Belongs to nobody on the roster"], [[name] for name in result.unmatched]))
    skipped = Counter(result.skipped.values())
    say(f"Skipped {counted(count, 'file')}: {why}." for why, count in skipped.items())
    say([*result.notes, "", "Wrote:"])
    say_indented(result.files)


def _remarks(student: GradedStudent) -> str:
    """List what stands out about a student, such as "late, no report"."""
    remarks = []
    if student.late:
        remarks.append("late")
    if student.file and not student.has_report:
        remarks.append("no report")
    remarks += dict.fromkeys(f"{flag['kind']}?" for flag in student.flags)
    if student.review.override is not None:
        remarks.append("override")
    return ", ".join(remarks)


def _say_which_game(game: str) -> None:
    print(f"Marked against '{game}'. For another game, give --game.\n")
