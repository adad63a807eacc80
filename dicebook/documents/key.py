"""The instructor's key: the answers, model formulas, and what the usual mistakes would give.

A reading is one way to settle what the rules leave open. The key leads with the assigned one.
"""

from dicebook.documents.answers_table import add_figures
from dicebook.documents.contents import MistakeAnswer, ReadingAnswers, VersionAnswers
from dicebook.documents.formulas import add_formulas
from dicebook.documents.mistakes_table import add_mistakes
from dicebook.documents.pages import Pages, PageStyle
from dicebook.documents.readings import add_readings, add_versions
from dicebook.documents.rules import add_named_values, add_reading
from dicebook.game.model import Game
from dicebook.game.notation import is_notation
from dicebook.results.answers import KeyFormula, PartAnswer
from dicebook.results.wording.labels import options_of
from dicebook.results.wording.means import method
from dicebook.results.wording.odds import about_odds, about_upsets, long_run_verdict


def answer_key(
    readings: list[ReadingAnswers],
    mistakes: list[list[MistakeAnswer]],
    formulas: list[KeyFormula],
    versions: list[VersionAnswers],
    limits: list[str],
    style: PageStyle,
) -> Pages:
    """Compose the key.

    The assigned reading comes first in `readings`, and `mistakes` has a list for each reading.
    `versions` is empty unless each student has numbers of their own. `limits` are sentences on what
    cannot be marked.
    """
    game, answers = readings[0].game, readings[0].answers
    pages = Pages(f"Instructor's key: {game.title}", "Not for students.", style)
    if versions:
        pages.heading("The answers to each version", of_long_table=True)
        add_versions(pages, versions)
    whose_values = "with the game's own values" if versions else "as assigned"
    pages.heading(f"The answers, {whose_values}", of_long_table=True)
    _add_answers(pages, game, answers)
    with pages.together():
        pages.heading("Model formulas")
        pages.text(
            f"These come from the model workbook, which '{_command('build', game)}' writes. "
            "Students may lay out their sheets in any other way."
        )
        add_formulas(pages, formulas)
    if any(mistakes):
        add_mistakes(pages, readings, mistakes)
    if len(readings) > 1:
        with pages.together():
            pages.heading("The other readings")
            pages.text("Each answer has under it the range that holds 95% of runs.")
            add_readings(pages, game, readings[1:], in_full=True)
    with pages.together():
        pages.heading("Using these numbers")
        pages.bullets([_about_marking(game, bool(versions)), *limits, *method(game, answers)])
    return pages


def _add_answers(pages: Pages, game: Game, answers: list[PartAnswer]) -> None:
    add_reading(pages, game)
    add_named_values(pages, game)
    add_figures(pages, game, answers, run=None)
    for part, answer in zip(game.parts, answers, strict=True):
        if odds := answer.odds:
            said = [long_run_verdict(odds, part), about_odds(odds), about_upsets(part, odds)]
            pages.text(f"{part.sheet}. {' '.join(said)}")


def _command(before_the_game: str, game: Game) -> str:
    """Write a command line for this game, such as "dicebook build difference --rounds 20"."""
    name = f'"{game.source.file}"' if is_notation(game.source.file) else game.name
    return " ".join(["dicebook", before_the_game, name, *options_of(game)])


def _about_marking(game: Game, has_versions: bool) -> str:
    versions = " --versions versions.csv" if has_versions else ""
    command = _command(f"grade HAND_INS --roster FILE{versions} --game", game)
    return (
        "A correct workbook gives different figures each time it is rolled, and up to one run in "
        "twenty falls outside a figure's range. So reported numbers cannot tell right from wrong: "
        f"'{command}' tests the formulas themselves."
    )
