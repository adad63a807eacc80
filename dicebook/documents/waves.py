"""The report's subsection "Why the curve has waves", on a sweep of a solo race to a goal.

A game needs a whole number of turns that score. In Pig to 100, holding at 25 needs four, and
holding at 26 still needs four but risks more. So the curve of a game's length falls to a local
minimum, a *dip*, near 100/4, 100/3 and so on. The rise after each dip is its *climb*.
"""

from typing import NamedTuple

from reportlab.graphics.shapes import Drawing

from dicebook.documents import charts
from dicebook.documents.contents import SolvedSweep
from dicebook.documents.pages import Pages
from dicebook.documents.plot import Plot
from dicebook.game.model import Sweep
from dicebook.number_words import chance_text, figure_text
from dicebook.results.answers import Chances, mean
from dicebook.results.tables import Table
from dicebook.results.wording.means import told_apart
from dicebook.results.wording.phrases import listed

_DIPS_SHOWN = 8
_CHART_HEIGHT = 135  # in points


class _Dip(NamedTuple):
    """A local minimum of the curve."""

    value: int
    """The input's value there, such as the total at which the player holds."""
    height: float
    climb: float | None
    """How far the curve then rises; None if it never falls again."""
    turns_needed: Chances
    """The chance that a game takes each number of turns that score."""

    @property
    def likeliest_turns(self) -> float:
        return max(self.turns_needed, key=lambda count: self.turns_needed[count])

    def points_a_turn(self, goal: int) -> float:
        """What each scoring turn must bring, to reach the goal in the likeliest number."""
        return goal / max(self.likeliest_turns, 1)

    def is_explained_by(self, goal: int) -> bool:
        """Whether the dip lies close to the goal divided by a whole number of turns."""
        points = self.points_a_turn(goal)
        # A turn overshoots the value that it holds at, so a dip may come a little early: Pig's
        # dip for 100 / 4 is at 24. It may also come late, by rounding up to a whole number.
        earliest = points - max(2, points / 10)
        latest = points + 1
        return earliest <= self.value <= latest


def add_waves(pages: Pages, turns: str, solved: SolvedSweep, rival: SolvedSweep) -> None:
    """Explain the curve's dips, if it has several, and compare them with those of `rival`.

    `turns` is the game's own word for them.
    """
    sweep, answer = solved
    if not (sweep.part.goal and sweep.lowest_is_best and answer.scoring_turns):
        return  # the curve is not the length of a solo race
    climbs = _climbs_after_dips(solved.curve)
    if len(climbs) < 2:  # a single dip is just the best value
        return
    goal = sweep.part.goal(sweep.part.rules.inputs)
    turns_needed = dict(zip(sweep.values, answer.scoring_turns, strict=True))
    dips = [
        _Dip(value, solved.curve[value], climbs[value], turns_needed[value])
        for value in list(climbs)[-_DIPS_SHOWN:]  # the last dips are the furthest apart
    ]
    with pages.together():
        pages.text("Why the curve has waves", "minor")
        pages.text(_about_dips(sweep.swept.called, turns, goal, dips))
        # At small values so many turns are needed that the rest of the curve would look flat.
        lowest_shown = min(dip.value for dip in dips) / 2
        shown = {value: turns_needed[value] for value in turns_needed if value >= lowest_shown}
        pages.add(_chart_of_turns(pages, sweep, turns, shown), gap=2)
    with pages.together():
        pages.table(_table_of_dips(sweep, turns, goal, dips), widths=[0.8, 1.4, 1.7, 0.9, 1])
    pages.text(_compare_waves(dips, rival))


def _climbs_after_dips(curve: dict[int, float]) -> dict[int, float | None]:
    """Return, for each local minimum, how far the curve climbs; None if it never falls again.

    The heights 5 3 4 7 6 8 dip at the 3, and climb by 4 to the 7. The dip at the 6 gets None.
    """
    values, heights = list(curve), list(curve.values())
    climbs = {}
    for index in range(1, len(values) - 1):
        is_dip = heights[index] < min(heights[index - 1], heights[index + 1])
        if is_dip:
            peaks = (
                top for top in range(index, len(values) - 1) if heights[top + 1] < heights[top]
            )
            peak = next(peaks, None)
            climbs[values[index]] = None if peak is None else heights[peak] - heights[index]
    return climbs


def _about_dips(swept: str, turns: str, goal: int, dips: list[_Dip]) -> str:
    """Name the dips, and give the reason for them if it fits most of them."""
    said = f"The curve dips at {swept} = {listed([dip.value for dip in dips])}."
    explained = sum(dip.is_explained_by(goal) for dip in dips)
    if explained <= len(dips) / 2:
        return said
    dips_lie = "Each dip lies" if explained == len(dips) else f"{explained} of the dips lie"
    return (
        f"{said} Only {turns} that score bring the goal nearer, and a game needs a whole number of "
        f"them. {dips_lie} close to {goal} divided by that number, where one fewer becomes enough. "
        f"Just past a dip, a larger {swept} adds risk and saves none of them, so the curve climbs."
    )


def _chart_of_turns(
    pages: Pages, sweep: Sweep, turns: str, turns_needed: dict[int, Chances]
) -> Drawing:
    """Draw the average number of scoring turns that a game needs, at each value of the input."""
    averages = {value: mean(chances) for value, chances in turns_needed.items()}
    plot = Plot(pages.fonts, f"Successful {turns} that a game needs", pages.width, _CHART_HEIGHT)
    curves = {"Exact average": averages}
    return charts.curves(plot, sweep.swept.label, f"Successful {turns}", curves)


def _table_of_dips(sweep: Sweep, turns: str, goal: int, dips: list[_Dip]) -> Table:
    headings = [
        f"Dip at {sweep.swept.called}",
        sweep.figure.label,
        f"Successful {turns} needed",
        f"{goal} ÷ that",
        "Climb after it",
    ]
    return Table(headings, [_dip_row(dip, goal) for dip in dips])


def _dip_row(dip: _Dip, goal: int) -> list[str]:
    share_of_games = chance_text(dip.turns_needed[dip.likeliest_turns], 0)
    return [
        str(dip.value),
        figure_text(dip.height),
        f"{figure_text(dip.likeliest_turns)} ({share_of_games} of games)",
        figure_text(dip.points_a_turn(goal), 1, keep_zeros=True),
        "never falls" if dip.climb is None else figure_text(dip.climb),
    ]


def _compare_waves(dips: list[_Dip], rival: SolvedSweep) -> str:
    tallest = max((dip.climb for dip in dips if dip.climb), default=0)
    rivals_tallest = max(filter(None, _climbs_after_dips(rival.curve).values()), default=0)
    change = "shrink" if rivals_tallest < tallest else "do not shrink"
    theirs, ours = told_apart(figure_text, 2, rivals_tallest, tallest)
    return (
        f"Under '{rival.sweep.title}', the dashed curve, the waves {change}: the tallest climb "
        f"between two dips is {theirs}, against {ours} here."
    )
