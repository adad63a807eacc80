"""Choose and draw the report's charts for one part of a game.

A *series* is a part with a goal or with several games. It gets charts of whole games, such as the
turns that each took. Any other part gets charts of its rounds. A *match* has several players.
"""

from reportlab.graphics.shapes import Drawing

from dicebook.documents import charts
from dicebook.documents.contents import ReportContents
from dicebook.documents.pages import Pages
from dicebook.documents.plot import Plot
from dicebook.results.answers import Chances, mean
from dicebook.results.bins import make_bins
from dicebook.results.histograms import shared_bins
from dicebook.results.wording.labels import who
from dicebook.results.wording.means import long_run_word
from dicebook.results.wording.phrases import capital

_CHART_HEIGHT = 118  # points


class PartCharts:
    """The charts of the part with this index. `across` is how many charts share a row."""

    def __init__(self, pages: Pages, contents: ReportContents, index: int) -> None:
        self.pages = pages
        self.words = contents.game.words
        self.part = contents.game.parts[index]
        self.answer = contents.answers[index]
        self.run = contents.runs[index]
        self.bins = shared_bins(contents.game, contents.answers, self.part)

    def rows(self) -> list[list[Drawing]]:
        """Draw the charts, grouped into the rows that they take on the page."""
        part = self.part
        if part.is_match:
            return self._rows_of_a_match()
        if part.rounds == 1:
            return [[self._games(across=1) if part.is_series else self._scores(0, across=1)]]
        if part.is_series:
            return [[self._games(across=2), self._first_turn(across=2)]]
        return [[self._scores(0, across=2), self._average_so_far(across=2)]]

    def _rows_of_a_match(self) -> list[list[Drawing]]:
        part, answer = self.part, self.answer
        players = range(len(part.players))
        rows = []
        if answer.odds and len(players) > 2:
            title = f"Who wins in {'many simulated games' if answer.simulated else 'the long run'}"
            rows.append([charts.winners(self._plot(title, across=1), answer.odds)])
        if part.is_series:
            return [*rows, [self._games(across=1)]]
        if part.rounds != 1:
            plot = self._plot("This run's totals", across=1)
            round_word = capital(self.words.round)
            rows.append([charts.running_totals(plot, round_word, self.run.totals, part.all_called)])
        across = 3 if len(players) % 3 == 0 else 2  # in threes only if that fills every row
        scores = [self._scores(player, across) for player in players]
        for first in range(0, len(scores), across):
            rows.append(scores[first : first + across])
        return rows

    def _scores(self, player: int, across: int) -> Drawing:
        """Draw how often a player got each score in this run, against its chance."""
        score = capital(self.words.score)
        plot = self._plot(who(self.part, player) + score, across)
        chances, seen = self.answer.turn_scores[player], self.run.turn_scores(player)
        return self._distribution(plot, chances, seen, score, self.words.rounds)

    def _first_turn(self, across: int) -> Drawing:
        """Draw the chance of each score in a game's first turn, with nothing from this run."""
        words = self.words
        plot = self._plot(f"The first {words.round}'s {words.score}", across)
        chances = self.answer.turn_scores[0]
        return self._distribution(plot, chances, None, capital(words.score), words.rounds)

    def _games(self, across: int) -> Drawing:
        """Draw how long this run's games took to the goal or, with no goal, their final totals."""
        if self.part.goal:
            title = f"{capital(self.words.rounds)} a game"
        else:
            title = f"{who(self.part, 0)}Final total"
        chances = self.answer.game_results or {0.0: 1.0}
        plot = self._plot(title, across)
        return self._distribution(plot, chances, self.run.game_results, title, "games")

    def _average_so_far(self, across: int) -> Drawing:
        """Draw how a solo player's average settles, round by round, towards its long-run mean."""
        (totals,) = self.run.totals
        averages = {rounds: total / rounds for rounds, total in enumerate(totals, start=1)}
        curves = {"This run": averages}
        if self.answer.has_means:
            level = mean(self.answer.turn_scores[0])
            curves[long_run_word(self.answer)] = {1: level, len(totals): level}
        plot = self._plot("The average so far", across)
        return charts.curves(plot, capital(self.words.round), capital(self.words.score), curves)

    def _distribution(
        self, plot: Plot, chances: Chances, seen: list[float] | None, x_title: str, share_of: str
    ) -> Drawing:
        word = long_run_word(self.answer)
        bins = make_bins(chances) if seen is None else self.bins
        return charts.distribution(
            plot, bins, chances, seen, x_title=x_title, share_of=share_of, long_run_word=word
        )

    def _plot(self, title: str, across: int) -> Plot:
        return Plot(self.pages.fonts, title, self.pages.width / across, _CHART_HEIGHT)
