"""Work out what a figure should be, and how like it each number in the workbook is.

Most figures follow from the sheet's own results, and must equal them in every recalculation. One
that needs more, such as the average number of rolls, must have the right mean and spread instead.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, product, takewhile
from typing import NamedTuple, Self

import numpy as np

from dicebook.errors import InputError
from dicebook.exact.run_to_run import Spread, spread_over_runs
from dicebook.game import Figure, Part
from dicebook.game.expression import Kind, Name
from dicebook.marking.chances import Floats, encoded, result_name
from dicebook.marking.live_book import Cells, LiveBook, sharing_dice
from dicebook.marking.readings import PartToMark, with_cap
from dicebook.marking.step2_find.lines import ERROR, counts_of
from dicebook.marking.step3_judge.gaps import LIMIT, distance_of_figure, rounding_of, scales_of
from dicebook.marking.step6_figures.reported import ReportedNumber
from dicebook.simulation.expressions import evaluate
from dicebook.simulation.figures import as_terms, in_each_run
from dicebook.simulation.limits import TooLarge
from dicebook.simulation.scopes import input_columns

Numbers = Sequence[ReportedNumber]

_SAME = 1e-6  # binary rounding, over a whole column
_MOST_ROUNDING = 0.051  # just over what rounding to one place can do
_CAPS_TRIED = 3  # at a glance, a higher cap on re-rolls is as good as none
_TYPED_WITHIN = 5  # standard deviations; a number that was copied from one run is this near
_ROUGHLY = 0.35  # how far wrong play may move a figure's mean, as a share of it


class Expected(NamedTuple):
    """A figure in each recalculation. It is NaN where the results have an error or stop short."""

    values: Floats
    also_right: Floats | None = None
    """A standard deviation that divides by n; or the mean of too few results, over all assigned."""


def terms_of(
    task: PartToMark, figure: Figure, results: Floats, others: Floats | None = None
) -> Floats | None:
    """Give what each result adds to a figure. None if the figure needs more than the results."""
    part = task.part
    name = result_name(part) if part.is_series else "score"
    known = {name: results} if others is None else {name: results, "other": others}
    if name == "won":
        known["won"] = (results == figure.player + 1).astype(float)
    if not figure.expression.names <= {*known, *part.rules.inputs}:
        return None
    if figure.expression.tree == Name(name, Kind.NUMBER):
        return known[name]
    try:
        columns = {name: encoded(numbers.ravel()) for name, numbers in known.items()}
        terms = evaluate(figure.expression, input_columns(part.rules) | columns)
    except (InputError, TooLarge):  # such as a division by a result that the rules never give
        return None
    return np.broadcast_to(as_terms(terms), results.size).reshape(results.shape)


def figure_from_results(
    task: PartToMark, figure: Figure, results: Mapping[int, Floats]
) -> Expected | None:
    """Work a figure out from each line's results. None if they are not enough for that."""
    line = 0 if task.part.is_series else figure.player
    if line not in results:
        return None
    own = results[line]
    has_result = np.isfinite(own)
    others = None
    if "other" in figure.expression.names and not task.part.is_series:
        rest = [scores for player, scores in results.items() if player != line]
        if len(results) < task.line_count or any(scores.shape != own.shape for scores in rest):
            return None
        best = np.min if task.part.rules.lowest_wins else np.max
        others = np.nan_to_num(best(rest, axis=0), posinf=0) if rest else np.zeros(own.shape)
    terms = terms_of(task, figure, np.where(has_result, own, 0), others)
    if terms is None:
        return None
    counts = counts_of(own)
    is_whole = ~(own == ERROR).any(axis=0) & (counts >= min(np.median(counts), task.length))
    terms = np.where(has_result, terms, np.nan)
    values = np.where(is_whole, in_each_run(figure, terms), np.nan)
    if figure.gather == "sd":
        return Expected(values, values * np.sqrt(1 - 1 / np.isfinite(terms).sum(axis=0).clip(1)))
    if figure.is_mean and figure.is_additive and (counts != task.length).any():
        return Expected(values, values * counts / task.length)
    return Expected(values)


def showing(numbers: Numbers, figure: Figure, expected: Expected) -> list[ReportedNumber]:
    """Give the numbers that are a figure. A mean may be rounded, and a share a percentage."""
    times = np.flatnonzero(~np.isnan(expected.values))
    if not len(times):
        return []
    forms = [it * scale for it in expected if it is not None for scale in scales_of(figure)]
    first = times[0]

    def is_shown(values: Floats, wanted: Floats) -> bool:
        if not abs(values[first] - wanted[first]) < _MOST_ROUNDING:
            return False
        error = np.abs(values[times] - wanted[times]).max()
        return bool(error <= _SAME + (0 if figure.is_sum else rounding_of(values[times])))

    return [number for number in numbers if any(is_shown(number.values, it) for it in forms)]


def cells_like_figures(task: PartToMark, numbers: Numbers, live: LiveBook) -> Iterator[Cells]:
    """Find groups of cells, each with dice of its own, that vary as all a part's figures should."""
    figures = task.part.figures
    caps = [None] if task.least_cap is None else [None, *range(task.least_cap, _CAPS_TRIED + 1)]
    for members in sharing_dice(numbers, lambda number: live.dice_behind([number.cell])):
        draws = live.draw_count(live.dice_behind(number.cell for number in members))
        if len(members) < len(figures) or draws < task.length:
            continue
        for reading, cap in product(task.readings, caps):
            part = with_cap(reading.part, cap)
            like = (
                [it.cell for it in members if distance_of_figure(it.values, part, figure) <= LIMIT]
                for figure in figures
            )
            found = list(takewhile(bool, like))
            if len(found) == len(figures):
                yield tuple(dict.fromkeys(chain.from_iterable(found)))
                break


@dataclass
class WantedFigure:
    """A figure, and the numbers in the workbook that behave as it should."""

    figure: Figure
    cells: Cells
    """Those of the results that it should be worked out from."""
    numbers: Numbers
    """All that depend on the part's dice."""
    expected: Expected | None
    """None if it is judged by its mean and spread."""
    spread: Spread
    matches: list[ReportedNumber]
    is_rough: bool = False
    """Whether the play is wrong, so that the figure's mean and spread are known only roughly."""

    @classmethod
    def of_results(cls, figure: Figure, cells: Cells, numbers: Numbers, expected: Expected) -> Self:
        known = expected.values[~np.isnan(expected.values)]
        spread = Spread(known.mean(), known.std())
        return cls(figure, cells, numbers, expected, spread, showing(numbers, figure, expected))

    @classmethod
    def of_spread(
        cls, figure: Figure, cells: Cells, numbers: Numbers, part: Part, is_rough: bool
    ) -> Self:
        wanted = cls(figure, cells, numbers, None, spread_over_runs(part, figure), [], is_rough)
        for number in numbers:
            is_near = wanted.size_error(number) < _ROUGHLY and not number.is_running
            if (is_rough and is_near) or distance_of_figure(number.values, part, figure) <= LIMIT:
                wanted.matches.append(number)
        return wanted

    @property
    def home(self) -> str:
        return self.cells[0].sheet

    @property
    def stands_alone(self) -> bool:
        return any(not number.is_running for number in self.matches)

    def is_given_by(self, number: ReportedNumber) -> bool:
        return any(number is match for match in self.matches)

    def could_be(self, typed: float) -> bool:
        """Whether a number could have been copied from one run."""
        mean, deviation, *_ = self.spread
        scales = scales_of(self.figure)
        return any(abs(typed / scale - mean) <= _TYPED_WITHIN * deviation for scale in scales)

    def is_rounded_off_in(self, number: ReportedNumber) -> bool:
        """Whether a number is this mean to the nearest whole, too rough to stand for it."""
        values = number.values
        is_whole = bool((values == values.round()).all() and np.ptp(values))
        if not (self.expected and self.figure.is_mean and is_whole):
            return False
        forms = (scale * self.expected.values for scale in scales_of(self.figure))
        return any(np.nanmax(np.abs(values - form)) <= 0.5 + _SAME for form in forms)

    def scale_from(self, other: "WantedFigure") -> float:
        """Give the factor that makes this figure of another, as an average of a total. Or 0."""
        if not (self.expected and other.expected and other.spread.mean):
            return 0
        scale = self.spread.mean / other.spread.mean
        is_so = np.allclose(self.expected.values, scale * other.expected.values, equal_nan=True)
        return scale if is_so else 0

    def correlation(self, number: ReportedNumber) -> float:
        if not self.expected:
            return 0
        is_known = ~np.isnan(self.expected.values)
        seen, wanted = number.values[is_known], self.expected.values[is_known]
        if not np.isfinite(seen).all() or min(np.ptp(seen), np.ptp(wanted)) < _SAME:
            return 0
        return float(np.corrcoef(seen, wanted)[0, 1])

    def size_error(self, number: ReportedNumber) -> float:
        """Say how far off a number is on average, as a share of the figure's size."""
        mean = np.nan_to_num(number.values).mean()
        error = min(abs(mean / scale - self.spread.mean) for scale in scales_of(self.figure))
        return float(error / (max(abs(self.spread.mean), self.spread.deviation) + _SAME))

    def unlikeness(self, number: ReportedNumber) -> float:
        return min(self.size_error(number), 1) - self.correlation(number)
