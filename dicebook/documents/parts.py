"""The report's section on one part of a game: its strategies, findings and charts.

A part's `answer` is what happens in the long run, and its `run` is what its sheet showed after one
recalculation. A *series* is a part with a goal, or with several games.
"""

from collections.abc import Iterator

from dicebook.documents import sentences
from dicebook.documents.contents import ReportContents
from dicebook.documents.pages import Pages
from dicebook.documents.part_charts import PartCharts
from dicebook.game.model import Part
from dicebook.number_words import chance_text
from dicebook.results.answers import Odds, average
from dicebook.results.tables import Table
from dicebook.results.wording.labels import describe_strategies, own_values, who
from dicebook.results.wording.odds import about_odds, by_seat
from dicebook.results.wording.phrases import counted


def add_part(pages: Pages, contents: ReportContents, index: int) -> None:
    """Add the section on the part with this index."""
    part, odds = contents.game.parts[index], contents.answers[index].odds
    first_row, *other_rows = PartCharts(pages, contents, index).rows()
    with pages.together():
        pages.heading(part.title)
        pages.text(own_values(contents.game, part))
        pages.text("\n".join(describe_strategies(part)))
        pages.text(" ".join(filter(None, _findings(contents, index))))
        pages.side_by_side(first_row)
    for row in other_rows:
        pages.side_by_side(row)
    if odds:  # only a part with several players has them
        _add_both_orders(pages, part, odds)
    pages.text(part.text)


def _findings(contents: ReportContents, index: int) -> Iterator[str]:
    """Yield the sentences on one part. Those that have nothing to say are empty."""
    game = contents.game
    part, answer, run = game.parts[index], contents.answers[index], contents.runs[index]
    yield sentences.about_luck(part, answer, contents.figures)
    if part.is_series:
        yield sentences.about_games(game, part, run)
    if answer.odds:
        if len(part.players) == 2:  # more players get a chart
            yield about_odds(answer.odds)
        yield sentences.against_the_odds(part, answer.odds, run)
    else:
        yield sentences.about_scores(game, part, answer)
        if not part.is_series:
            yield sentences.against_earlier(contents, index)
    if run.unfinished:
        yield f"Play ran out of room {counted(run.unfinished, 'time')} and was cut off."


def _add_both_orders(pages: Pages, part: Part, odds: Odds) -> None:
    """Tabulate two strategies' chances of winning, moving first and second, if the order counts."""
    exchanged = odds.exchanged  # the odds with the order reversed, which only two players have
    if not exchanged or not odds.seats_matter or odds.players_alike:
        return
    rows = []
    # Each strategy's chance to win when it moves first, and when it moves second.
    for player, (first, second) in enumerate(by_seat(odds, exchanged)):
        strategy = who(part, player) + part.players[player].label
        chances = [first, second, average(first, second)]
        rows.append([strategy, *(chance_text(chance.value, 2) for chance in chances)])
    with pages.together():
        pages.text(
            "A player can win because of their seat as well as their strategy. To compare the "
            "strategies fairly, let each of them move first in half of the games:"
        )
        headings = ["Share of games won", "Moving first", "Moving second", "Average"]
        pages.table(Table(headings, rows), [2.5, 1, 1, 1])
