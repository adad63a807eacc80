"""Choose what calls of RAND and RANDBETWEEN give, without knowing how a formula rolls its die."""

from collections.abc import Iterator, Mapping

import numpy as np

from dicebook.evaluator.arrays.boxing import Array
from dicebook.evaluator.arrays.frame import Draw
from dicebook.evaluator.calculator import Calculator

_UNKNOWN_BOUNDS = np.nan, np.nan  # they make every result a NaN, which is left to chance


class ChosenDraws(Mapping[Draw, Array]):
    """Draws for `recalculate`, each given as a share of its range: at least 0, and below 1.

    So 0.9 means a 6 whether the die is RANDBETWEEN(1,6) or INT(RAND()*6)+1. A NaN is left to
    chance. `chosen` has each draw's shares, one for each recalculation, and `recalculate` gets the
    results by looking a draw up here. `whole` is asked for each draw's range, so it must have the
    cells that the range is read from, even if only an excerpt is recalculated.
    """

    def __init__(self, whole: Calculator, chosen: Mapping[Draw, Array]) -> None:
        self._whole = whole
        self._chosen = chosen

    def __getitem__(self, draw: Draw) -> Array:
        """A draw's result in each recalculation. A share of 1 would give 7 on a d6."""
        shares = np.asarray(self._chosen[draw])
        if draw.function == "RAND":
            return shares
        least, greatest = self._whole.bounds(draw) or _UNKNOWN_BOUNDS
        return np.asarray(least + np.floor(shares * (greatest - least + 1)))

    def __iter__(self) -> Iterator[Draw]:
        return iter(self._chosen)

    def __len__(self) -> int:
        return len(self._chosen)
