"""The table of every figure's long-run answer, which opens the report and the instructor's key.

A figure is a number that the game file asks for, such as the average score. In the report, the
table also has each figure's value in one run of the workbook.
"""

from dicebook.documents import sentences
from dicebook.documents.contents import ReportContents
from dicebook.documents.pages import Pages
from dicebook.game.model import Game
from dicebook.results.answers import PartAnswer
from dicebook.results.tables import Band, Row, Table
from dicebook.results.wording.labels import who
from dicebook.results.wording.means import figure_value, long_run_heading, mean_of, usual_range


def add_answers(pages: Pages, contents: ReportContents) -> None:
    """Add the report's first section: the table of figures, and who won each match."""
    pages.heading("The answers", of_long_table=True)
    add_figures(pages, contents.game, contents.answers, contents.figures)
    if all(figure.is_additive for figure in contents.game.figures):
        meaning = "The mean is what a figure would average over endless runs."
    else:
        meaning = (
            "A total or a count has its mean over endless runs. "
            "Any other figure has the value that it would settle at in one endless run."
        )
    pages.text(f"A run is one roll of the whole workbook. {meaning}", "note")
    for part, answer, run in zip(contents.game.parts, contents.answers, contents.runs, strict=True):
        if answer.odds:
            pages.text(f"{part.sheet}. {sentences.verdict(part, answer.odds, run)}")


def add_figures(
    pages: Pages, game: Game, answers: list[PartAnswer], run: dict[str, float | str] | None
) -> None:
    """Tabulate every part's figures in the long run. `run` has their values in one run, if any."""
    rows: list[Row] = []
    for part, answer in zip(game.parts, answers, strict=True):
        if len(game.parts) > 1:
            rows.append(Band(part.title))
        for figure in part.figures:
            row = [who(part, figure.player) + figure.label]
            if run:
                row.append(figure_value(figure, run[figure.name]))
            long_run = answer.figures[figure.name]
            rows.append([*row, mean_of(figure, long_run.expected), usual_range(figure, long_run)])
    widths = {"Figure": 2.6}  # each column's heading, and its relative width
    if run:
        widths["This run"] = 0.8
    widths |= {long_run_heading(game, answers): 1.7, "95% of runs give": 1.3}
    pages.table(Table(list(widths), rows), list(widths.values()))
