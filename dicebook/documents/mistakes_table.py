"""The key's section "Usual mistakes": the mean that a sheet would give with each mistake in it.

The table has a column for each *reading*, or way to settle what the rules leave open.
"""

from dicebook.documents.contents import MistakeAnswer, ReadingAnswers
from dicebook.documents.pages import Pages
from dicebook.documents.readings import add_by_reading
from dicebook.game.model import Figure, Part
from dicebook.results.answers import PartAnswer, same
from dicebook.results.tables import Band, Row
from dicebook.results.wording.labels import whose
from dicebook.results.wording.means import mean_of

_DOES_NOT_ARISE = "–"


def add_mistakes(
    pages: Pages, readings: list[ReadingAnswers], mistakes: list[list[MistakeAnswer]]
) -> None:
    """Add the section. `mistakes` has a list for each reading."""
    game = readings[0].game
    rows: list[Row] = []
    for index, part in enumerate(game.parts):
        rows += _mistake_rows(part, [reading.answers[index] for reading in readings], mistakes)
    all_answers = [answer for answers in mistakes for answer in answers]
    unsolved = {answer.mistake.label: answer.unsolved for answer in all_answers if answer.unsolved}
    with pages.together():
        pages.heading("Usual mistakes")
        pages.text(
            "The mean that a sheet with each mistake gives in the long run. Some may be too near "
            "the right mean for one run to show them, so look at the formulas."
        )
        add_by_reading(pages, game, readings, rows)
        for label, cause in unsolved.items():
            pages.text(f"'{label}' has no mean: {cause}.", "note")
        if any(_DOES_NOT_ARISE in row for row in rows):
            pages.text("A dash marks a mistake that does not arise under that reading.", "note")


def _mistake_rows(
    part: Part, right: list[PartAnswer], mistakes: list[list[MistakeAnswer]]
) -> list[Row]:
    """Return a row for each of a part's mistakes, grouped under a figure that it changes.

    `right` and `mistakes` have an entry for each reading, and the rows have a cell for each:

        Part 1: average per round
        No mistake                   22/9 = 2.4444     79/36 = 2.1944
        A double is re-rolled        ...               ...
    """
    # For each mistake, its answer under each reading; None where it does not arise.
    by_label: dict[str, list[MistakeAnswer | None]] = {}
    for reading, answers in enumerate(mistakes):
        for answer in answers:
            if answer.mistake.part.name == part.name:
                by_label.setdefault(answer.mistake.label, [None] * len(right))[reading] = answer

    groups: dict[Figure, list[Row]] = {}
    for label, wrong in by_label.items():
        figure = _figure_changed(part, right, wrong)
        cells = [_mistake_cell(figure, answer) for answer in wrong]
        groups.setdefault(figure, []).append([label, *cells])

    rows: list[Row] = []
    for figure, group in groups.items():
        right_means = [mean_of(figure, answer.figures[figure.name].expected) for answer in right]
        rows += [Band(f"{part.sheet}: {whose(part, figure)}"), ["No mistake", *right_means], *group]
    return rows


def _figure_changed(
    part: Part, right: list[PartAnswer], wrong: list[MistakeAnswer | None]
) -> Figure:
    """Return the first figure that a mistake changes under any reading, trying averages first."""
    figures = sorted(part.figures, key=lambda figure: not figure.is_mean)
    for figure in figures:
        for answer, mistaken in zip(right, wrong, strict=True):
            if mistaken is None or mistaken.unsolved:
                continue
            if not same(answer.figures[figure.name].expected, mistaken.figures[figure.name]):
                return figure
    return figures[0]


def _mistake_cell(figure: Figure, answer: MistakeAnswer | None) -> str:
    if answer is None:
        return _DOES_NOT_ARISE
    return "no mean" if answer.unsolved else mean_of(figure, answer.figures[figure.name])
