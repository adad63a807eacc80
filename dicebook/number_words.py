"""The three ways in which dicebook writes a number for a person to read.

    figure_text(1234.5)     "1,234.50"   a worked-out number, to so many decimal places
    chance_text(0.125)      "12.5%"      a chance or a share
    value_text(1234.5)      "1234.5"     a value as a cell shows it, to so many significant digits

None of them rounds a number to 0, or a chance to 100%, unless it is within a rounding error of it.
"""

import math

NO_MEAN = "no finite mean"
"""What a figure shows if it is infinite."""
NO_LIMIT = "no limit found"
NO_CASES = "no cases"
"""What a figure shows if no turn or game meets its `given`."""
TOO_FEW = "too few"
"""What a standard deviation shows if it has only one number, or none."""
ROUNDING_ERROR = 1e-9
"""Two worked-out numbers that are closer than this count as equal."""
ALL_DIGITS = 15
"""The significant digits that a spreadsheet keeps."""
MOST_PLACES = 9
"""The decimal places beyond which there is only rounding error."""


def figure_text(figure: float, places: int = 2, *, keep_zeros: bool = False) -> str:
    """Write a number to some decimal places, or to more if it would otherwise look like 0.

    A whole number has no decimals, unless `keep_zeros` asks for them, as a column of means does.
    """
    if math.isinf(figure):
        return NO_MEAN
    if math.isnan(figure):
        return NO_CASES
    is_whole = abs(figure - round(figure)) < ROUNDING_ERROR
    if is_whole and not keep_zeros:
        return f"{round(figure):,}"
    return f"{figure:z,.{_places_to_show(figure, places)}f}"


def chance_text(chance: float, places: int = 1) -> str:
    """Write a chance as a percentage, with more places if it would look impossible or certain."""
    percent_from_either_end = 100 * min(chance, 1 - chance)
    return f"{chance:z.{_places_to_show(percent_from_either_end, places)}%}"


def value_text(value: float, digits: int = 6) -> str:
    """Write a value, such as a mark or a score, to some significant digits, with no zeros after.

    A large value keeps all of its whole part, so 20003 to four digits is not "2e+04".
    """
    has_no_room_for_decimals = 10 ** (digits - 1) <= abs(value) < 10**ALL_DIGITS
    if has_no_room_for_decimals:
        return f"{value:.0f}"
    return f"{value:z.{digits}g}"


def _places_to_show(number: float, fewest: int) -> int:
    """Return the fewest decimal places at which a number does not round to 0."""
    for places in range(fewest, MOST_PLACES + 1):
        if round(number, places) != 0:
            return places
    return fewest
