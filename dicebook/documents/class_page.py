"""class.pdf: the spread of a class's marks, and its commonest mistakes. It names nobody."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import mean, median

from dicebook.documents.charts import spread_of_marks
from dicebook.documents.pages import Pages, PageStyle
from dicebook.documents.plot import Plot
from dicebook.game.model import Game
from dicebook.number_words import figure_text, value_text
from dicebook.results.grades import OUT_OF, GradedStudent
from dicebook.results.tables import Band, Row, Table
from dicebook.results.wording.phrases import counted, listed

_MISTAKES_SHOWN = 10
_WITHOUT_A_MARK = {
    "needs a person": "still to be decided",
    "no workbook": "with no workbook",
    "nothing handed in": "with nothing handed in",
}


def class_page(game: Game, students: Sequence[GradedStudent], style: PageStyle) -> Pages:
    """Compose the page: the marks, and then the mistakes in the workbooks that could be read."""
    pages = Pages(f"The class: {game.title}", counted(len(students), "student"), style)
    marks = [student.mark for student in students if student.mark is not None]
    pages.heading("The marks")
    pages.text(_about_marks(students, marks))
    if marks:
        plot = Plot(style.fonts, "How the marks are spread", pages.width, 150)  # 150 points tall
        pages.add(spread_of_marks(plot, marks, OUT_OF))
    marked = [student for student in students if student.parts]  # their workbook could be read
    if marked:
        _add_mistakes(pages, game, marked)
        _add_criteria(pages, game, marked)
    return pages


def _about_marks(students: Sequence[GradedStudent], marks: Sequence[float]) -> str:
    said = [f"Marks so far: {len(marks):,} of {len(students):,}."]
    if marks:
        said.append(
            f"Out of {OUT_OF}, the mean is {figure_text(mean(marks), 1)} "
            f"and the median {figure_text(median(marks), 1)}. "
            f"The lowest is {value_text(min(marks))} and the highest {value_text(max(marks))}."
        )
    counts = Counter[str](student.status for student in students)
    rest = [
        f"{counts[status]} {words}" for status, words in _WITHOUT_A_MARK.items() if counts[status]
    ]
    if rest:
        said.append(f"That leaves {listed(rest)}.")
    return " ".join(said)


def _add_mistakes(pages: Pages, game: Game, marked: Sequence[GradedStudent]) -> None:
    """Tabulate the mistakes that most students made, with the parts that they were made in."""
    made_by: dict[str, set[str]] = defaultdict(set)
    made_in: dict[str, set[str]] = defaultdict(set)
    for student in marked:
        for part in student.parts:
            mistakes = ["The part is missing"] if part.verdict == "missing" else part.mistakes
            for mistake in mistakes:
                made_by[mistake].add(student.id)
                made_in[mistake].add(part.name)
    commonest = sorted(made_by, key=lambda mistake: (-len(made_by[mistake]), mistake))
    rows = []
    for mistake in commonest[:_MISTAKES_SHOWN]:
        sheets = [part.sheet for part in game.parts if part.name in made_in[mistake]]
        rows.append([mistake, ", ".join(sheets), str(len(made_by[mistake]))])
    pages.heading("The commonest mistakes")
    if rows:
        # The list of numbers gives the columns' relative widths.
        pages.table(Table(["Mistake", "Where", "Students"], rows, text_columns=2), [4, 2.5, 1])
    else:
        pages.text("No mistake was found.")


def _add_criteria(pages: Pages, game: Game, marked: Sequence[GradedStudent]) -> None:
    """Tabulate how many students earned each line of the mark scheme."""
    rows: list[Row] = []
    for index, part in enumerate(game.parts):
        rows.append(Band(part.title))  # a heading across the table
        by_student = [student.parts[index].credits for student in marked]
        for credits in zip(*by_student, strict=True):  # one line of the scheme, for each student
            counts = Counter(credit.earned for credit in credits)
            earned, lost, undecided = counts[True], counts[False], counts[None]
            worth = figure_text(credits[0].worth, 1)
            rows.append([credits[0].label, worth, str(earned), str(lost), str(undecided)])
    pages.heading("Where the marks went", of_long_table=True)
    pages.text(
        f"In the {counted(len(marked), 'workbook')} that could be read, before any override."
    )
    pages.table(Table(["", "Worth", "Earned by", "Lost by", "Undecided"], rows), [4, 1, 1, 1, 1])
