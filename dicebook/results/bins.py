"""Group a distribution into few enough bins for a bar chart.

A die gets a bin for each face. Scores from 0 to 300 get the bins "0 to 19", "20 to 39" and so on.
The bins share out the whole number line, so that no result is ever left off a chart.
"""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from dicebook.number_words import value_text

Chances = dict[float, float]
"""Each outcome and its chance, in rising order of outcome."""

OPEN_END = 1e100
"""Where the last bin ends, and below 0 where the first begins. Cells cannot hold infinity."""

_MOST_BARS = 40  # where each bar is one outcome, and the outcomes lie close together
FEW_OUTCOMES = 11  # this many outcomes get a bar each, however far apart they are
_GROUPED_BARS = 16  # roughly the most bars, where each holds a range of outcomes
_INVISIBLE_TAIL = 0.0005  # the chance that is gathered into the bar at each end
_LABEL_DIGITS = 4
# Edges sit just off round numbers, so that a rounding error cannot move a score across one.
NUDGE = 1e-7


class Bin(NamedTuple):
    """The outcomes from `low` up to, but not including, `high`."""

    label: str
    first: float
    """The first outcome that the label names."""
    low: float
    high: float

    def chance(self, chances: Chances) -> float:
        """Return the chance of an outcome in this bin."""
        return sum(chance for value, chance in chances.items() if self.low <= value < self.high)

    def at_least(self, chances: Chances) -> float:
        """Return the chance of an outcome in this bin or above it."""
        if all(value >= self.low for value in chances):
            return 1.0  # exactly, which the sum might miss by a rounding error
        return min(sum(chance for value, chance in chances.items() if value >= self.low), 1.0)

    def share(self, values: Iterable[float]) -> float:
        """Return the share of some observed values that fall in this bin."""
        inside = [self.low <= value < self.high for value in values]
        return inside.count(True) / len(inside) if inside else 0.0


def make_bins(*distributions: Chances) -> list[Bin]:
    """Return bins, in rising order, that suit all of some distributions."""
    possible = sorted(
        {value for chances in distributions for value, chance in chances.items() if chance > 0}
    )
    shown = possible = possible or [0.0]
    if len(possible) > FEW_OUTCOMES:
        likely = [value for chances in distributions for value in _without_tails(chances)]
        low, high = min(likely), max(likely)
        shown = [value for value in possible if low <= value <= high]
    bins = _bins_for(shown)
    bins[0] = _open_below(bins[0], lowest=possible[0])
    bins[-1] = _open_above(bins[-1], highest=possible[-1])
    return bins


def _open_below(bar: Bin, lowest: float) -> Bin:
    """Stretch the first bin down. If that takes in an outcome, "0 to 19" becomes "up to 19"."""
    label = bar.label
    if lowest < bar.low:
        top = label.rpartition(" to ")[2]
        label = top if top.startswith("<") else f"up to {top}"
    return bar._replace(label=label, low=-OPEN_END)


def _open_above(bar: Bin, highest: float) -> Bin:
    """Stretch the last bin up. If that takes in an outcome, "80 to 99" becomes "80+"."""
    label = f"{_text(bar.first)}+" if highest >= bar.high else bar.label
    return bar._replace(label=label, high=OPEN_END)


def _bins_for(values: list[float]) -> list[Bin]:
    """Return a bin for each of some rising values if they are few, or else bins of ranges."""
    low, high = values[0], values[-1]
    are_whole = all(value == int(value) for value in values)
    is_narrow = high - low < _MOST_BARS
    if are_whole and is_narrow:  # a number that cannot come up shows as a gap
        return _single_bins([float(value) for value in range(int(low), int(high) + 1)])
    most_single_bars = _MOST_BARS if is_narrow else FEW_OUTCOMES
    if len(values) <= most_single_bars:
        return _single_bins(values)
    return _grouped_bins(low, high, are_whole)


def _single_bins(values: list[float]) -> list[Bin]:
    """Return a bin for each value, which ends halfway to the next."""
    halfway = [_in_a_cell((below + above) / 2) for below, above in pairwise(values)]
    edges = pairwise([values[0] - NUDGE, *halfway, values[-1] + NUDGE])
    return [Bin(_text(value), value, *ends) for value, ends in zip(values, edges, strict=True)]


def _grouped_bins(low: float, high: float, are_whole: bool) -> list[Bin]:
    """Return bins of one round width, which cover the outcomes from `low` to `high`."""
    width = round_step((high - low) / _GROUPED_BARS)
    nudge = 0.5 if are_whole else NUDGE * min(width, 1)
    first, last = math.floor((low + nudge) / width), math.floor((high + nudge) / width)
    bins = []
    for start, end in pairwise(step * width for step in range(first, last + 2)):
        top = _text(end - 1) if are_whole else f"<{_text(end)}"
        edges = _in_a_cell(start - nudge), _in_a_cell(end - nudge)
        bins.append(Bin(f"{_text(start)} to {top}", _in_a_cell(start), *edges))
    return bins


def _text(value: float) -> str:
    return value_text(value, _LABEL_DIGITS)


def _in_a_cell(number: float) -> float:
    """Round a number to the 15 digits that a spreadsheet keeps."""
    return float(f"{number:.15g}")


def _without_tails(chances: Chances) -> list[float]:
    """Return the possible outcomes in rising order, less the very unlikely ones at each end."""
    total = sum(chances.values())
    below = 0.0
    values = []
    for value, chance in sorted(chances.items()):
        is_in_a_tail = below + chance <= _INVISIBLE_TAIL or below >= total - _INVISIBLE_TAIL
        if chance > 0 and not is_in_a_tail:
            values.append(value)
        below += chance
    return values


def round_step(at_least: float) -> float:
    """Round a positive number up to 1, 2 or 5 times a power of ten."""
    unit = 10.0 ** math.floor(math.log10(at_least))
    return next(step * unit for step in (1, 2, 5, 10) if step * unit >= at_least)
