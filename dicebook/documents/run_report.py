"""Put together the PDF report on one run of a workbook.

Its sections are, in order:

- the rules, and the answers;
- each part, and each sweep, which shows a figure at every value of one input;
- the best play;
- key formulas;
- the other readings: the answers if an open rule, such as how often one may re-roll, is settled
  in another way;
- the method and the checks;
- for a game like Pig, a page that says when to stop rolling.
"""

from dataclasses import replace
from functools import partial

from dicebook.documents import best_play, parts, sentences, sweeps
from dicebook.documents.answers_table import add_answers
from dicebook.documents.contents import ReportContents
from dicebook.documents.formulas import add_formulas
from dicebook.documents.pages import Pages, PageStyle, print_to_fit
from dicebook.documents.readings import add_readings
from dicebook.documents.rules import add_rules
from dicebook.documents.stopping_points import add_playing_cards
from dicebook.documents.sums import add_sums
from dicebook.results.wording.best_play import best_play_method
from dicebook.results.wording.means import method
from dicebook.results.wording.sweeps import sweep_finding

_ABOUT_SWEEPS = (
    "A simulated mean comes from playing many games with random dice. Its 95% interval shows how "
    "far luck may have moved it: 19 of 20 such intervals hold the exact mean."
)


def write_report(contents: ReportContents, style: PageStyle) -> bytes:
    """Return the report as a PDF."""
    return print_to_fit(partial(_compose, contents), style)


def _compose(contents: ReportContents, style: PageStyle) -> Pages:
    game = contents.game
    pages = Pages(game.title, game.summary, style)
    add_rules(pages, game)
    add_answers(pages, contents)
    for sweep, answer in zip(game.sweeps, contents.sweeps, strict=True):
        # Leave the simulation out of this short finding. The sweep's own section covers it.
        pages.text(sweep_finding(sweep, replace(answer, simulated=[])))
    # With several sweeps the game is a study of strategies, and one run matters less.
    if len(game.sweeps) > 1:
        _add_sweeps(pages, contents)
        _add_parts(pages, contents)
    else:
        _add_parts(pages, contents)
        _add_sweeps(pages, contents)
    best_play.add_best_play(pages, game, contents.best)
    if game.closing_text:
        pages.heading("In closing")
        pages.text(game.closing_text)
    pages.heading("Key formulas", of_long_table=True)
    add_formulas(pages, contents.formulas)
    if len(contents.readings) > 1:
        _add_other_readings(pages, contents)
    _add_method(pages, contents)
    add_playing_cards(pages, game, contents.best)
    return pages


def _add_parts(pages: Pages, contents: ReportContents) -> None:
    for index in range(len(contents.game.parts)):
        parts.add_part(pages, contents, index)


def _add_sweeps(pages: Pages, contents: ReportContents) -> None:
    for index in range(len(contents.game.sweeps)):
        sweeps.add_sweep(pages, contents, index)
    for table, chances in zip(contents.game.sum_tables, contents.sums, strict=True):
        add_sums(pages, table, chances)


def _add_other_readings(pages: Pages, contents: ReportContents) -> None:
    with pages.together():
        pages.heading("The other readings")
        pages.text("These are the long-run answers when the rules are read in other ways:")
        add_readings(pages, contents.game, contents.readings, in_full=False)


def _add_method(pages: Pages, contents: ReportContents) -> None:
    game = contents.game
    sources = method(game, contents.answers)
    if game.sweeps:
        sources.append(_ABOUT_SWEEPS)
    sources += [*best_play_method(contents.best), contents.origin]
    pages.heading("Where the numbers come from")
    pages.bullets(sources)
    checks = [*contents.checked, sentences.about_room(game, contents.runs)]
    pages.heading("How this was checked")
    pages.bullets([check for check in checks if check])
