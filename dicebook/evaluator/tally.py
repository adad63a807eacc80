"""Keep the statistics of one cell over many recalculations, without keeping all its values.

The mean, standard deviation and extremes are always exact. Percentiles and the histogram come from
a count of each distinct number. Once there are too many of those, neighbours are merged into
groups of about equal weight, and the two become estimates.
"""

from collections import Counter

import numpy as np

from dicebook.evaluator.arrays.boxing import Array

MOST_BARS = 12
MOST_TEXTS = 200
OTHER_TEXT = "(other text)"
_LARGEST_EXACT = 2**52  # beyond this, a float cannot step through the whole numbers


class CellTally:
    """The values of one cell so far. It counts up to `room` distinct numbers exactly."""

    def __init__(self, room: int) -> None:
        self.count = 0
        """How many of the values were numbers."""
        self.mean = 0.0
        self.minimum = np.inf
        self.maximum = -np.inf
        self.is_exact = True
        """Whether the percentiles and the histogram are exact."""
        self.others: Counter[str] = Counter()
        """How often each value that is not a number came."""
        self._room = room
        self._numbers: Array = np.empty(0)  # distinct, and in rising order
        self._weights: Array = np.empty(0)  # how often each of those numbers came
        self._squared_deviations = 0.0
        self._are_whole = True

    @np.errstate(all="ignore")  # the square of a huge number is infinite, and is reported so
    def add_numbers(self, numbers: Array) -> None:
        if numbers.size:
            self._update_moments(numbers)
            self._update_counts(numbers)

    def _update_moments(self, numbers: Array) -> None:
        """Pool the new numbers' mean and squared deviations with the old, by Chan's formula.

        A sum of plain squares would lose the spread of large numbers to rounding.
        """
        mean = _mean(numbers)
        shift = mean - self.mean
        count = self.count + numbers.size
        self._squared_deviations += float(((numbers - mean) ** 2).sum())
        # The gap between the two means adds shift² * old count * new count / count.
        self._squared_deviations += shift * self.count / count * shift * numbers.size
        self.mean += shift * (numbers.size / count)
        self.count = count

    def _update_counts(self, numbers: Array) -> None:
        distinct, weights = np.unique(numbers, return_counts=True)
        self.minimum = min(self.minimum, float(distinct[0]))
        self.maximum = max(self.maximum, float(distinct[-1]))
        if (distinct != np.floor(distinct)).any():
            self._are_whole = False
        self._numbers, places = np.unique(np.append(self._numbers, distinct), return_inverse=True)
        self._weights = np.bincount(places, np.append(self._weights, weights))
        if self._numbers.size > self._room:
            self._merge_neighbours()

    def add_other(self, label: str, times: int) -> None:
        """Count a value that is not a number. Beyond MOST_TEXTS kinds, they are lumped together."""
        has_room = label in self.others or len(self.others) < MOST_TEXTS
        self.others[label if has_room else OTHER_TEXT] += times

    @property
    def sd(self) -> float:
        """The sample standard deviation."""
        return float(np.sqrt(self._squared_deviations / max(self.count - 1, 1)))

    def percentile(self, percent: float) -> float:
        """The least number that at least `percent` in 100 of the numbers do not exceed."""
        place = self._weights.cumsum().searchsorted(percent * self.count / 100)
        return float(self._numbers[place])

    def histogram(self) -> list[tuple[float, float, int]]:
        """Each bar's first value, last value and count. Whole numbers get bars of whole widths."""
        low, high = self.minimum, self.maximum
        if self._are_whole and max(-low, high) < _LARGEST_EXACT:
            step = (high - low) // MOST_BARS + 1  # the narrowest whole width that is enough
            starts = np.arange(low, high + 1, step)
            ends = starts + step - 1
        elif self._numbers.size <= MOST_BARS:  # a bar for each number
            starts = ends = self._numbers
        else:
            shares = np.linspace(0, 1, MOST_BARS + 1)
            edges = low * (1 - shares) + high * shares
            starts, ends = edges[:-1], edges[1:]
        bar_of_number = np.maximum(starts.searchsorted(self._numbers, side="right") - 1, 0)
        counts = np.bincount(bar_of_number, self._weights, len(starts)).astype(int)
        return list(zip(starts.tolist(), ends.tolist(), counts.tolist(), strict=True))

    def _merge_neighbours(self) -> None:
        """Fill half the room with groups of about equal weight, each known by its middle number."""
        ranks = self._weights.cumsum() - self._weights / 2  # each number's mean rank in the sample
        group_count = self._room // 2
        groups = ranks * group_count // self.count
        _, starts, sizes = np.unique(groups, return_index=True, return_counts=True)
        self._numbers = self._numbers[starts + sizes // 2]
        self._weights = np.add.reduceat(self._weights, starts)
        self.is_exact = False


def _mean(numbers: Array) -> float:
    """The mean. Rounding in a sum would put that of equal numbers a little off their value."""
    are_all_equal = numbers.min() == numbers.max()
    return float(numbers[0] if are_all_equal else numbers.mean())
