"""Tables with a column for each reading of the rules, or for each version of the numbers.

A reading is one way to settle what the rules leave open, such as how often a player may re-roll.
A version is the set of values that some of a class's students were given.
"""

from collections.abc import Sequence

from dicebook.documents.contents import ReadingAnswers, VersionAnswers
from dicebook.documents.pages import Pages
from dicebook.game.model import Figure, Game, Part
from dicebook.number_words import chance_text
from dicebook.results.answers import Expectation, FigureAnswer, Odds, PartAnswer
from dicebook.results.tables import Band, Row, Table
from dicebook.results.wording.labels import who
from dicebook.results.wording.means import mean_of, usual_range
from dicebook.results.wording.odds import better_strategy
from dicebook.results.wording.phrases import capital

_COLUMNS_TO_A_TABLE = 4


def add_readings(
    pages: Pages, used: Game, readings: list[ReadingAnswers], *, in_full: bool
) -> None:
    """Explain the readings that differ from the one `used`, and tabulate each one's answers.

    `used` is the game as it was built, and each reading has a `Game` of its own.
    `in_full` adds the fractions, the usual ranges, and the odds with the order of play reversed.
    """
    settings = [setting for reading in readings for setting in reading.game.readings_used]
    others = [setting for setting in dict.fromkeys(settings) if setting not in used.settings]
    pages.bullets([setting.meaning for setting in others])
    rows = _answer_rows(used, [reading.answers for reading in readings], in_full)
    add_by_reading(pages, used, readings, rows)


def add_by_reading(
    pages: Pages, used: Game, readings: list[ReadingAnswers], rows: Sequence[Row]
) -> None:
    """Tabulate rows that have a label, and then a cell for each reading."""
    corner = "\n".join(f"{setting.label}:" for setting in used.readings_used)
    _add_wide_table(pages, corner, [_heading(reading.game, used) for reading in readings], rows)


def add_versions(pages: Pages, versions: list[VersionAnswers]) -> None:
    """Tabulate each version's answers, and then which student has which."""
    pages.text("Each answer has under it the range that holds 95% of runs.")
    rows = _answer_rows(versions[0].game, [version.answers for version in versions], in_full=True)
    _add_wide_table(pages, "Version", [version.label for version in versions], rows)
    holders = sorted([name, version.label] for version in versions for name in version.students)
    pages.heading("Who has which version", of_long_table=True)
    pages.table(Table(["Student", "Version"], holders, text_columns=2), [1, 1])


def _add_wide_table(pages: Pages, corner: str, headings: list[str], rows: Sequence[Row]) -> None:
    """Add a table in pieces of a few columns, each with the rows' labels again."""
    for first in range(0, len(headings), _COLUMNS_TO_A_TABLE):
        columns = slice(first, first + _COLUMNS_TO_A_TABLE)
        piece: list[Row] = []
        for row in rows:
            if isinstance(row, Band):
                piece.append(row)
            else:
                label, *cells = row
                piece.append([label, *cells[columns]])
        widths = [2.6] + [1] * len(headings[columns])
        pages.table(Table([corner, *headings[columns]], piece), widths, size=8)


def _heading(reading: Game, used: Game) -> str:
    """Head a reading's column with its value of each setting that the rules leave open."""
    if not reading.readings_used:
        return "Mean"
    values = "\n".join(setting.in_words for setting in reading.readings_used)
    return f"(used here)\n{values}" if reading is used else values


def _answer_rows(game: Game, columns: list[list[PartAnswer]], in_full: bool) -> list[Row]:
    """Return rows for each part's figures and odds. Each column has an answer for each part."""
    rows: list[Row] = []
    for index, part in enumerate(game.parts):
        answers = [column[index] for column in columns]
        rows.append(Band(part.title))
        for figure in part.figures:
            cells = [_mean_cell(figure, answer.figures[figure.name], in_full) for answer in answers]
            rows.append([who(part, figure.player) + figure.label, *cells])
        all_odds = [answer.odds for answer in answers if answer.odds]  # only a match has odds
        if all_odds:
            rows += _odds_rows(part, all_odds)
            has_two_strategies = len(part.players) == 2 and not part.players_alike
            if in_full and has_two_strategies:
                rows += _exchanged_rows(part, all_odds)
    return rows


def _mean_cell(figure: Figure, answer: FigureAnswer, in_full: bool) -> str:
    mean = mean_of(figure, answer.expected, fraction=in_full)
    return f"{mean}\n({usual_range(figure, answer)})" if in_full else mean


def _odds_rows(part: Part, all_odds: list[Odds]) -> list[Row]:
    rows: list[Row] = []
    for player in range(len(part.players)):
        wins = [_chance_cell(odds.wins[player]) for odds in all_odds]
        rows.append([f"{capital(part.called(player))} wins", *wins])
    if not part.goal:
        rows.append(["A tie", *(_chance_cell(odds.tie) for odds in all_odds)])
    return rows


def _exchanged_rows(part: Part, all_odds: list[Odds]) -> list[Row]:
    """Return rows for two players' chances in each other's seat, and for the better strategy."""
    rows: list[Row] = []
    for player, other_seat in ((0, 1), (1, 0)):
        wins = [
            _chance_cell(odds.exchanged.wins[other_seat]) if odds.exchanged else "–"
            for odds in all_odds
        ]
        rows.append([f"Seats exchanged: {part.called(player)}'s strategy wins", *wins])
    better = [better_strategy(odds) for odds in all_odds]
    names = ["–" if player is None else f"{part.called(player)}'s" for player in better]
    rows.append(["The better strategy, counting both orders of play", *names])
    return rows


def _chance_cell(chance: Expectation) -> str:
    return chance_text(chance.value, 2)
