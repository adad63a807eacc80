"""The report on one run of a workbook."""

from dicebook.game.expression import show
from dicebook.game.model import Game
from dicebook.report import best_play, parts, sweeps
from dicebook.report.findings import Findings, Reading
from dicebook.report.pages import Pages, Print, Row
from dicebook.wording import figure_value, label_of, listed, percent, sweep_finding


def write_report(findings: Findings, look: Print) -> bytes:
    game = findings.game
    pages = Pages(game.title, game.summary, look)
    add_rules(pages, game)
    parts.add_answers(pages, findings)
    for sweep, answer in zip(game.sweeps, findings.sweeps, strict=True):
        pages.text(sweep_finding(sweep, answer))
    for at in range(len(game.parts)):
        parts.add_part(pages, findings, at)
    for at in range(len(game.sweeps)):
        sweeps.add_sweep(pages, findings, at)
    for table, chances in zip(game.sum_tables, findings.sums, strict=True):
        sweeps.add_sums(pages, table, chances)
    best_play.add_best_play(pages, game, findings.best)
    if game.closing_text:
        pages.heading("In closing")
        pages.text(game.closing_text)
    _add_formulas(pages, findings)
    _add_readings(pages, findings.readings)
    _add_checks(pages, findings)
    best_play.add_cards(pages, game, findings.best)
    return pages.finish()


def add_rules(pages: Pages, game: Game) -> None:
    if game.rules_text or game.readings_used:
        pages.heading("The rules")
        pages.text(game.rules_text)
    if game.readings_used:
        pages.text("Reading used: " + " ".join(each.meaning for each in game.readings_used))


def _add_formulas(pages: Pages, findings: Findings) -> None:
    pages.heading("Key formulas")
    rows = [[each.what, each.cell, each.formula] for each in findings.formulas]
    pages.table(["What", "Cell", "Formula"], rows, [1.15, 0.95, 3.5], text_columns=3, size=8)


def _add_readings(pages: Pages, readings: list[Reading]) -> None:
    if len(readings) < 2:
        return
    rows: list[Row] = []
    for at, part in enumerate(readings[0].game.parts):
        answers = [reading.answers[at] for reading in readings]
        for figure in part.figures:
            values = (answer.figures[figure.name].expected.value for answer in answers)
            label = label_of(part, figure)
            rows.append([label, *(figure_value(figure, value, precise=True) for value in values)])
        for player in range(len(part.players)) if part.is_match else ():
            wins = (percent(each.odds.wins[player].value, 2) for each in answers if each.odds)
            rows.append([f"{part.sheet}: player {player + 1} wins", *wins])
    long_run = parts.long_run_word(*(answer for each in readings for answer in each.answers))
    names = "\n".join(f"with {name} =" for name in readings[0].settings)
    values_read = ("\n".join(map(show, reading.settings.values())) for reading in readings)
    header = [f"{long_run} expectation {names}", *values_read]
    with pages.together():
        pages.heading("The other readings")
        pages.table(header, rows, [2.6, *[1] * len(readings)], size=8)


def _add_checks(pages: Pages, findings: Findings) -> None:
    pages.heading("How this was checked")
    for sentence in [*findings.checked, _about_room(findings), findings.origin]:
        pages.text(sentence, "bullet")


def _about_room(findings: Findings) -> str:
    rooms = []
    for part, run in zip(findings.game.parts, findings.runs, strict=True):
        if run.risk:
            rolls = listed([f"{size:,}" for size in run.size])
            rooms.append(
                f"{rolls} rolls {'in all' if part.is_series else 'a turn'} in {part.sheet}"
            )
    risk = max(sum(run.risk or 0 for run in findings.runs), 1e-12)
    return bool(rooms) * (
        f"The sheets have room for {'; '.join(rooms)}. The chance that any play outlasts this is "
        f"about 1 in {float(f'{1 / risk:.2g}'):,.0f} or less for each recalculation, and a check "
        "cell counts it."
    )
