"""The report's section on one sweep: a chart of it, and a table of some of its values.

A sweep is one figure at each value of an input, such as the turns that Pig takes for each total
at which the player holds. Its *rival* is another sweep that the game file compares it with.
"""

import math

from reportlab.graphics.shapes import Drawing

from dicebook.documents import charts
from dicebook.documents.contents import ReportContents, SolvedSweep
from dicebook.documents.pages import Pages
from dicebook.documents.plot import Plot
from dicebook.documents.waves import add_waves
from dicebook.game.model import Sweep, Words
from dicebook.results.answers import SweepAnswer
from dicebook.results.bins import make_bins, round_step
from dicebook.results.tables import Table
from dicebook.results.wording.means import figure_value, games_played
from dicebook.results.wording.phrases import capital
from dicebook.results.wording.sweeps import best_of_sweep, held_fixed, leaders, sweep_heading

_LEADERS_SHOWN = 5
_ROWS_ALONG_A_CURVE = 8
_CHART_HEIGHT = 160  # in points
_SMALL_CHART_HEIGHT = 135


def add_sweep(pages: Pages, contents: ReportContents, index: int) -> None:
    """Add the section on the sweep with this index: its chart, its best values and its waves."""
    all_solved = list(map(SolvedSweep, contents.game.sweeps, contents.sweeps))
    solved = all_solved[index]
    sweep, answer = solved
    rival = next((other for other in all_solved if other.sweep.name == sweep.compare_with), None)
    first, last = sweep.values[0], sweep.values[-1]
    played = games_played(sweep.part, answer.games, contents.game.words)
    with pages.together():
        pages.heading(f"Experiment: {sweep.title}")
        pages.text(
            f"The chart shows what happens as {sweep.swept.called} goes from {first} to {last}. "
            f"{held_fixed(sweep)} Each dot comes from {played}. " + best_of_sweep(sweep, answer)
        )
        pages.add(_chart(pages, sweep.title, range(first, last + 1), solved, rival), gap=2)
    with pages.together():
        _add_values(pages, sweep, answer)
    _add_close_up(pages, solved, rival)
    _add_scores(pages, contents.game.words, solved)
    pages.text(sweep.text)
    if rival:
        add_waves(pages, contents.game.words.rounds, solved, rival)


def _add_close_up(pages: Pages, solved: SolvedSweep, rival: SolvedSweep | None) -> None:
    """Chart part of the curve again on a larger scale, if the game file asks for that."""
    sweep = solved.sweep
    if not sweep.close_up:
        return
    low, high = sweep.close_up
    close_up = range(low, high + 1)
    values_in_view = [value for value in sweep.values if value in close_up]
    if len(values_in_view) > 1:
        pages.add(_chart(pages, f"{sweep.title}: a close-up", close_up, solved, rival), gap=2)


def _chart(
    pages: Pages, title: str, shown: range, solved: SolvedSweep, rival: SolvedSweep | None
) -> Drawing:
    """Draw a sweep over some of its values, with the curve that it is to be compared with."""

    def cropped(curve: dict[int, float]) -> dict[int, float]:
        return {value: height for value, height in curve.items() if value in shown}

    sweep, answer = solved
    own_curve = cropped(solved.curve)
    curves = {sweep_heading(answer): own_curve}
    if rival:
        curves[rival.sweep.title] = cropped(rival.curve)
    curves = {name: curve for name, curve in curves.items() if curve}
    simulated = dict(zip(sweep.values, answer.simulated, strict=True))
    dots = {value: simulated[value] for value in own_curve if math.isfinite(simulated[value].value)}
    plot = Plot(pages.fonts, title, pages.width, _CHART_HEIGHT)
    return charts.curves(plot, sweep.swept.label, sweep.figure.label, curves, dots)


def _add_scores(pages: Pages, words: Words, solved: SolvedSweep) -> None:
    """If the input is a number of dice, chart a turn's scores for a few such numbers."""
    sweep, answer = solved
    is_only_yes_or_no = all(len(chances) <= 2 for chances in answer.scores.values())
    if not answer.scores or is_only_yes_or_no:
        return
    bins = make_bins(*answer.scores.values())
    drawings = []
    for value, chances in answer.scores.items():
        width = pages.width / len(answer.scores)
        plot = Plot(pages.fonts, f"{sweep.swept.label}: {value}", width, _SMALL_CHART_HEIGHT)
        drawings.append(
            charts.distribution(
                plot,
                bins,
                chances,
                run=None,
                x_title=capital(words.score),
                share_of=words.rounds,
                long_run_word="Exact",
            )
        )
    pages.side_by_side(drawings)


def _add_values(pages: Pages, sweep: Sweep, answer: SweepAnswer) -> None:
    """Tabulate the few best values; or, where none is best, some from all along the curve."""

    def write(number: float) -> str:
        return figure_value(sweep.figure, number, precise=True)

    known = [index for index, exact in enumerate(answer.exact) if not math.isnan(exact.value)]
    if sweep.has_best:
        best = leaders(sweep, answer)  # the index of the best value, and of any that tie with it
        known.sort(key=lambda index: answer.exact[index].value, reverse=not sweep.lowest_is_best)
        shown = known[:_LEADERS_SHOWN]
    else:
        best, shown = [], _spread_out(sweep, known)
    rows = []
    for index in shown:
        value = f"{sweep.values[index]} (best)" if index in best else str(sweep.values[index])
        simulated = answer.simulated[index]
        interval = f"{write(simulated.low)} to {write(simulated.high)}"
        exact = answer.exact[index]
        rows.append([value, exact.in_words or write(exact.value), write(simulated.value), interval])
    corner = f"Best values of {sweep.swept.called}" if sweep.has_best else sweep.swept.label
    headings = [corner, sweep_heading(answer), "Simulated", "95% interval"]
    pages.table(Table(headings, rows), widths=[1, 1, 1, 1.5])


def _spread_out(sweep: Sweep, indices: list[int]) -> list[int]:
    """Choose the first and last of some values, the one in use, and round ones between."""
    if len(indices) <= _ROWS_ALONG_A_CURVE:
        return indices
    first, last = sweep.values[indices[0]], sweep.values[indices[-1]]
    step = round_step((last - first) / _ROWS_ALONG_A_CURVE)
    wanted = {first, last, sweep.swept.value}
    wanted.update(value for value in sweep.values if value % step == 0)
    return [index for index in indices if sweep.values[index] in wanted]
