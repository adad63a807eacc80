"""Measure how far some results are from their distribution.

The results are put in groups: all together, by standing, and by round. In each group, the count of
each value is compared with its chance, and so is the count of each value or less. The distance is
the root of twice the binomial log-likelihood ratio. For common values that is the usual number of
standard errors, and unlike that it stays fair to rare ones.

By Chernoff's bound, chance makes a distance of over z less often than 2 exp(-z² / 2). At the
`LIMIT` of 7 that is 5e-11 for each comparison, and a part has a few thousand of them.
"""

from collections.abc import Mapping
from math import inf, log, sqrt
from typing import NamedTuple

import numpy as np

from dicebook.exact.run_to_run import spread_over_runs
from dicebook.game import Figure, Part
from dicebook.game.expression import Kind, Name
from dicebook.marking.chances import Chances, Floats, Ints, cross_table, numbered

LIMIT = 7.0
_LEAST_CHANCE = 1e-9  # what the solver leaves out of an endless turn is far less
_UNSEEN = 3  # a value that n simulated results lack may still have a chance of 3 / n
_MOST_GROUPS = 200  # of rounds; in a longer sheet, neighbours are put together
_FEWEST_IN_A_GROUP = 100  # of results, for a standing to be tested by itself
_MOST_FRACTIONS = 500  # more distinct results than this with a fraction are not whole dice
_SELDOM = 0.05  # the share of recalculations in which a figure may show "cut off", or the like
_MOST_PLACES = 6
_WHOLE_TERMS = Name("turns", Kind.NUMBER), Name("roll", Kind.NUMBER)


class Gap(NamedTuple):
    """The plainest difference between some results and their distribution."""

    errors: float = 0
    """The largest distance of any comparison. Infinite if the rules cannot be followed that far."""
    overall: float = 0
    """The largest of the few that are of all the results together."""
    value: float = 0
    is_or_less: bool = False
    seen: float = 0
    """The share of the group's results that have the value."""
    expected: float = 0
    place: int | None = None
    """The round, from 0, if the group is of one."""
    standing: Mapping[str, float] | None = None
    """A standing of the group, if it is of those that play alike."""
    totals_of: int | None = None
    """The player, if the results are the steps of a total."""

    @property
    def is_by_chance(self) -> bool:
        return self.errors <= LIMIT


NOT_COMPARABLE = Gap(inf)


class Tally:
    """Counts of results, by value, by standing and by round.

    `results` is indexed [round, recalculation], and so is each of `standings`.
    """

    def __init__(self, results: Floats, standings: Mapping[str, Floats]) -> None:
        is_counted = ~np.isnan(results)
        for numbers in standings.values():
            is_counted &= np.isfinite(numbers)  # as it is not after an error
        self.count = int(is_counted.sum())
        self._rounds_in_a_group = -(-len(results) // _MOST_GROUPS)
        groups = np.arange(len(results)) // self._rounds_in_a_group
        group = groups.repeat(is_counted.sum(axis=1))
        self.values, value = _numbered_results(results[is_counted])
        counted = {name: numbers[is_counted] for name, numbers in standings.items()}
        self.standings, standing = _numbered_standings(counted, self.count)
        self._is_counted, self._standing = is_counted, standing
        sizes = int(groups[-1]) + 1, int(standing.max(initial=0)) + 1, len(self.values)
        self._by_standing = cross_table(standing, value, sizes[1:])
        self._by_round = cross_table(group, value, sizes[::2])
        self._standings_by_round = cross_table(group, standing, sizes[:2])

    def gap(self, chances: Chances, *, weight: float = 1, slack: float = 0) -> Gap:
        """Find the gap that is easiest to describe.

        `weight` is what each result counts for: less than 1 if the rounds share their luck.
        `slack` is a share of the results that may be anything.
        """
        values, by_standing, by_round, expected = self._aligned(chances)
        sizes = by_standing.sum(axis=1)
        groups = [(by_standing.sum(axis=0, keepdims=True), (sizes @ expected)[np.newaxis])]
        standings = [-1]
        if len(sizes) > 1:
            classes, standings_of_classes = _classes(by_standing, expected)
            common = np.flatnonzero(sizes >= _FEWEST_IN_A_GROUP)
            groups += [classes, (by_standing[common], sizes[common, np.newaxis] * expected[common])]
            standings += [*standings_of_classes, *common]
        if len(by_round) > 1:
            groups.append((by_round, self._standings_by_round @ expected))

        seen, wanted = (np.vstack(tables) for tables in zip(*groups, strict=True))
        counts = np.maximum(seen.sum(axis=1, keepdims=True), 1)
        weights = np.where(np.arange(len(seen)) < len(standings), weight, 1)[:, np.newaxis]
        # Side by side: the share of each value, and then of each value or less.
        seen, wanted = (np.hstack([it, it.cumsum(axis=1)]) / counts for it in (seen, wanted))
        errors = standard_errors(seen, wanted, counts * weights, slack, chances.sampled)
        row, column = _plainest(errors, seen > wanted, [len(table) for table, _ in groups])
        gap = Gap(
            errors=float(errors.max()),
            overall=float(errors[0].max()),
            value=float(values[column % len(values)]),
            is_or_less=column >= len(values),
            seen=float(seen[row, column]),
            expected=float(wanted[row, column]),
        )
        if row >= len(standings):
            return gap._replace(place=(row - len(standings)) * self._rounds_in_a_group)
        if row:
            standing = {name: float(it[standings[row]]) for name, it in self.standings.items()}
            return gap._replace(standing=standing)
        return gap

    def likeness(self, chances: Chances) -> float:
        """Give the overlap of all the results with their distribution: 1 if they are the same."""
        _, by_standing, _, expected = self._aligned(chances)
        wanted = by_standing.sum(axis=1) @ expected
        return float(np.minimum(by_standing.sum(axis=0), wanted).sum() / max(self.count, 1))

    def expected_means(self, chances: Chances) -> Floats:
        """Give what each result should be on average, from its standing."""
        means = np.full(self._is_counted.shape, np.nan)
        by_standing = np.broadcast_to(chances.table @ chances.values, len(self._by_standing))
        means[self._is_counted] = by_standing[self._standing]
        return means

    def _aligned(self, chances: Chances) -> tuple[Floats, Floats, Floats, Floats]:
        """Give the counts and the chances a column for every value that either has."""
        values = np.union1d(self.values, chances.values)

        def widened(table: Floats, own_values: Floats) -> Floats:
            wide = np.zeros((len(table), len(values)))
            wide[:, np.searchsorted(values, own_values)] = table
            return wide

        by_standing = widened(self._by_standing, self.values)
        expected = np.broadcast_to(widened(chances.table, chances.values), by_standing.shape)
        return values, by_standing, widened(self._by_round, self.values), expected


def standard_errors(
    seen: Floats, expected: Floats, counts: Floats, slack: float = 0, sampled: float = inf
) -> Floats:
    """Give the distance of some shares from their chances. `sampled` is as in `Chances`."""
    least = max(_LEAST_CHANCE, _UNSEEN / sampled)
    seen = seen.clip(least, 1 - least)
    expected = (expected + (seen - expected).clip(-slack, slack)).clip(least, 1 - least)
    divergence = seen * np.log(seen / expected) + (1 - seen) * np.log((1 - seen) / (1 - expected))
    return np.asarray(np.sqrt(2 * counts / (1 + counts / sampled) * divergence.clip(min=0)))


def distance_of_figure(values: Floats, part: Part, figure: Figure) -> float:
    """Give the distance of a cell's mean or spread from a figure's, whichever is the greater."""
    shown = values[~np.isnan(values)]
    spread = spread_over_runs(part, figure)
    if len(shown) <= (1 - _SELDOM - 2 * spread.no_value) * len(values) or not len(shown):
        return inf
    if not shown.std() or not spread.deviation:  # as the highest of many dice seldom varies
        is_same = figure.is_spread and abs(shown.mean() - spread.mean) <= spread.deviation + 1e-6
        return 0 if is_same else inf
    count = part.length
    is_whole = figure.gather in ("count", "share") or figure.expression.tree in _WHOLE_TERMS
    is_whole &= figure.is_additive
    sample = 1 / (1 / len(shown) + 1 / spread.sampled)
    kurtosis = max(np.mean(((shown - shown.mean()) / shown.std()) ** 4), 3)
    distances = [inf]
    for scale in scales_of(figure):
        scaled = shown / scale
        rounding = 0 if figure.is_sum else rounding_of(shown) / scale
        # A share of 30 games is a whole number of thirtieths, and so is their mean length.
        totals = scaled * count if figure.is_mean else scaled
        if is_whole and np.abs(totals - totals.round()).max() > count * rounding + 1e-6:
            continue
        bias = max(abs(scaled.mean() - spread.mean) - rounding / 5, 0)
        # A constant cell can get this far, if rounding error gave it a spread before scaling.
        ratio = max(scaled.std() / sqrt(spread.deviation**2 + rounding**2 / 3), 1e-9)
        of_mean = bias / spread.deviation * sqrt(sample)
        distances.append(max(of_mean, abs(log(ratio)) * sqrt(4 * sample / (kurtosis - 1))))
    return min(distances)


def scales_of(figure: Figure) -> tuple[int, ...]:
    """A share may be shown as a percentage."""
    return (1, 100) if figure.gather == "share" else (1,)


def rounding_of(values: Floats) -> float:
    """Give the most that rounding can have moved some means, which may not be to whole numbers."""
    for places in range(1, _MOST_PLACES + 1):
        if np.abs(values - values.round(places)).max() < 1e-9:
            return 0.5 * 0.1**places
    return 0


def _plainest(errors: Floats, is_too_many: np.ndarray, group_sizes: list[int]) -> tuple[int, int]:
    """Choose a comparison to quote: of the broadest kind of group in which one is beyond chance.

    Within that, a value that comes too often says more than one that comes too seldom, and either
    says more than a count of values.
    """
    is_single = np.arange(errors.shape[1]) < errors.shape[1] // 2
    start = 0
    for size in group_sizes:
        rows = slice(start, start + size)
        # A narrower group that is much further out is where the fault really lies.
        if size and errors[rows].max() > max(LIMIT, errors.max() / 2):
            for wanted in (is_single & is_too_many[rows], is_single, True):
                among = errors[rows] * wanted
                if among.max() > LIMIT:
                    row, column = np.unravel_index(among.argmax(), among.shape)
                    return start + int(row), int(column)
        start += size
    return 0, 0


def _classes(by_standing: Floats, expected: Floats) -> tuple[tuple[Floats, Floats], Ints]:
    """Pool the standings that have the same chances, and give the commonest standing of each."""
    fingerprints = expected @ np.random.default_rng(0).random(expected.shape[1])
    _, classes = np.unique(fingerprints.round(12), return_inverse=True)
    sizes = by_standing.sum(axis=1)
    seen = np.zeros((classes.max() + 1, expected.shape[1]))
    np.add.at(seen, classes, by_standing)
    commonest = np.zeros(len(seen), np.intp)
    rising = sizes.argsort(kind="stable")
    commonest[classes[rising]] = rising
    return (seen, seen.sum(axis=1, keepdims=True) * expected[commonest]), commonest


def _numbered_results(results: Floats) -> tuple[Floats, Ints]:
    values, places = numbered(results)
    finite = values[np.isfinite(values)]
    if np.count_nonzero(finite % 1) > _MOST_FRACTIONS and len(values) > len(results) / 10:
        return numbered(np.where(results == results.round(), results, np.floor(results) + 0.5))
    return values, places


def _numbered_standings(
    standings: Mapping[str, Floats], count: int
) -> tuple[dict[str, Floats], Ints]:
    """Give the distinct standings, and the place of each result's standing among them."""
    places = np.zeros(count, np.intp)
    for numbers in standings.values():
        distinct, own = numbered(numbers)
        places = numbered((places * len(distinct) + own).astype(float))[1] if places.any() else own
    examples = np.zeros(places.max(initial=-1) + 1, np.intp)
    examples[places] = np.arange(count)
    return {name: numbers[examples] for name, numbers in standings.items()}, places
