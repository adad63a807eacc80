"""The numbers that a workbook reports, and the numbers that it should report."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from dicebook.cells import Cell
from dicebook.evaluator import Run
from dicebook.game import Figure, Part
from dicebook.game.expression import Kind, Name
from dicebook.marking.draw_codes import Floats, Ints
from dicebook.marking.score_shares import SAME_NUMBER
from dicebook.marking.throw_tables import as_fraction

_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_DECIMALS = range(1, 7)  # a mean may be rounded to so many places, but not to a whole number
_MOST_ROUNDING = 0.051  # just over what rounding to one place can do
_SCORE = Name("score", Kind.NUMBER)
_SAME_FIGURE = 1e-8  # binary rounding, over a whole column


class ReportedNumber(NamedTuple):
    """A number in a cell, in each recalculation."""

    cell: Cell
    values: Floats
    is_running: bool
    """Whether it is only the foot of a column, such as the running total."""
    words: str | None = ""
    """For a number inside text, the words that say what it is. None if it is one of the words."""


def reported_in(
    run: Run, alone: Sequence[Cell], running: Sequence[Cell], times: Ints | None = None
) -> list[ReportedNumber]:
    """In some of a run's recalculations, or else in all."""
    times = np.arange(run.times) if times is None else times
    cells = [*alone, *running]
    found = []
    for place, (cell, values) in enumerate(zip(cells, run.numbers(cells)[:, times], strict=True)):
        each = _numbers_in_text(run, cell, times) if np.isnan(values).all() else [(values, "")]
        found += [ReportedNumber(cell, one, place >= len(alone), words) for one, words in each]
    return found


def _numbers_in_text(run: Run, cell: Cell, times: Ints) -> Iterator[tuple[Floats, str | None]]:
    """For a figure inside a sentence, such as "Total: 241", with the words that label it."""
    first = run.value(cell, int(times[0]))
    if not (isinstance(first, str) and _NUMBER.search(first)):
        return
    found = [_NUMBER.findall(str(text)) for text in run.values([cell])[0, times]]
    numbers = [
        np.array([float(number.replace(",", "")) for number in each])
        for each in zip(*found, strict=False)
    ]
    places = list(zip(_NUMBER.finditer(first), numbers, strict=False))
    yield from ((values, None) for _, values in places if not np.ptp(values))
    live = [(place, values) for place, values in places if np.ptp(values)]
    start, tail = 0, first[live[-1][0].end() :] if live else ""
    for place, values in live:
        lead, start = first[start : place.start()], place.end()
        # In "241 in total, 24 zeros" the words follow their numbers.
        is_unclear = len(live) > 1 and any(map(str.isalpha, tail))
        yield values, "" if is_unclear else f"{lead} {tail}"


def reports(summary: ReportedNumber, figure: Figure, expected: Floats) -> bool:
    """Whether a number is the figure. A mean may be rounded, and a share may be a percentage."""
    values = summary.values
    for wanted in [expected, 100 * expected] if figure.gather == "share" else [expected]:
        if not abs(values.item(0) - wanted.item(0)) < _MOST_ROUNDING:
            continue
        error = float(np.max(np.abs(values - wanted)))
        if error < _SAME_FIGURE or (figure.is_mean and error <= _rounding(values) + _SAME_FIGURE):
            return True
    return False


def is_rounded_figure(summary: ReportedNumber, figure: Figure, expected: Floats) -> bool:
    """Whether a number is a mean that is rounded too far to stand for it by itself."""
    scales = [1, 100] if figure.gather == "share" else [1]
    errors = (np.abs(summary.values - scale * expected).max() for scale in scales)
    is_whole = bool((summary.values == summary.values.round()).all() and np.ptp(summary.values))
    return figure.is_mean and is_whole and any(error <= 0.5 + _SAME_FIGURE for error in errors)


def _rounding(values: Floats) -> float:
    """The most that rounding can have moved some numbers."""
    fitting = (
        places for places in _DECIMALS if abs(values - values.round(places)).max() < SAME_NUMBER
    )
    return 0.5 * 0.1 ** next(fitting, np.inf)


def needs_dice(figure: Figure, part: Part) -> bool:
    """Whether a figure looks at more of a turn than the scores."""
    return not figure.expression.names <= {"score", "other", *part.rules.inputs}


def gathered(
    figure: Figure,
    part: Part,
    scores: Floats,
    others: Floats | float,
    names_of: Callable[[int], dict[str, Any]] = lambda _: {},
    endings: Floats | Ints | float = 0,
) -> Floats:
    """A figure in each game, from arrays by round and game. `names_of` looks an ending up."""
    terms = np.nan_to_num(scores)
    if figure.expression.tree != _SCORE:
        terms = _terms(figure, part, names_of, terms, np.nan_to_num(others), np.asarray(endings))
    total = terms.sum(axis=0)
    return np.asarray(total / len(scores) if figure.is_mean else total)


def _terms(
    figure: Figure, part: Part, names_of: Callable[[int], dict[str, Any]], *given: Floats
) -> Floats:
    """From scores, others and endings. The figure is worked out once for each kind of turn."""
    scores = given[0]
    columns = np.broadcast_arrays(*given)
    kinds: Ints = np.zeros(scores.size, np.intp)
    for column in (column for column, each in zip(columns, given, strict=True) if each.ndim):
        own = _numbered(column.ravel())
        kinds = _numbered(kinds * (own.max() + 1) + own) if kinds.any() else own
    examples = np.zeros(kinds.max() + 1, np.intp)
    examples[kinds] = np.arange(scores.size)
    terms = []
    for score, other, ending in zip(
        *(each.flat[examples].tolist() for each in columns), strict=True
    ):
        names = {**part.rules.inputs, **names_of(int(ending))}
        names |= {"score": as_fraction(score), "other": as_fraction(other)}
        terms.append(float(figure.expression(names)))
    return np.array(terms)[kinds].reshape(scores.shape)


def _numbered(values: Floats | Ints) -> Ints:
    """Each value's place among the distinct ones. Small whole numbers need no sorting."""
    if np.ptp(values) < len(values) and ((whole := values.astype(np.intp)) == values).all():
        steps = whole - whole.min()
        return np.asarray((np.cumsum(np.bincount(steps) > 0) - 1)[steps])
    return np.unique(values, return_inverse=True)[1]
