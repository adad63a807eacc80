"""Write a figure's values as text, and the notes that say how far its long-run mean can be trusted.

A figure is a number that a game reports, such as the average score. Its mean is written
"22/9 = 2.4444" if it is exact. It is written "about 2.4431" if it is *rough*: simulated, or solved
to fewer than four decimal places. The notes say which means are rough or infinite, and why.

A mean comes as an `Expectation`, whose `tolerance` is how far off it can be. If it is no finite
number, its `in_words` says why, such as NO_MEAN for an infinite mean, NO_LIMIT for a min or max
without bound, or NO_CASES if the figure's `given`, the condition for a turn to count, never holds.
"""

import math
from collections.abc import Callable, Sequence

from dicebook.game.expression import show
from dicebook.game.model import Figure, Game, Part, Words
from dicebook.number_words import (
    MOST_PLACES,
    NO_CASES,
    NO_LIMIT,
    NO_MEAN,
    ROUNDING_ERROR,
    chance_text,
    figure_text,
)
from dicebook.results.answers import Expectation, FigureAnswer, PartAnswer, is_rough
from dicebook.results.wording.labels import whose
from dicebook.results.wording.phrases import listed

_LONGEST_FRACTION = 16  # characters

NumberWriter = Callable[[float, int], str]
"""Writes a number to a given number of decimal places: `figure_text` or `chance_text`."""


def figure_value(figure: Figure, value: float | str, *, precise: bool = False) -> str:
    """Write a value as suits its figure: a share as a percentage, and an average with decimals."""
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return figure_text(value)
    if figure.gather == "share":  # how often a condition holds
        return chance_text(value, 2 if precise else 1)
    if figure.is_mean or figure.gather == "sd":
        return figure_text(value, 4 if precise else 2, keep_zeros=True)
    return figure_text(value)


def hedged(answer: Expectation, text: str) -> str:
    """Put "about" before the text of an answer whose last digits may be wrong."""
    return f"about {text}" if is_rough(answer) else text


def with_fraction(answer: Expectation, decimal: str) -> str:
    """Put the exact fraction before a decimal, where it is short enough to be of use."""
    exact = answer.fraction
    if exact is None or exact.denominator == 1 or len(str(exact)) > _LONGEST_FRACTION:
        return decimal
    return f"{exact} = {decimal}"


def mean_of(figure: Figure, answer: Expectation, *, fraction: bool = True) -> str:
    """Write a figure's long-run mean, such as "22/9 = 2.4444" or "about 2.4431"."""
    if answer.in_words:
        return answer.in_words
    decimal = hedged(answer, figure_value(figure, answer.value, precise=True))
    return with_fraction(answer, decimal) if fraction else decimal


def usual_range(figure: Figure, answer: FigureAnswer) -> str:
    """Write the range that holds 95% of runs, such as "208 to 280"."""
    low, high = (figure_value(figure, end) for end in answer.usual)
    ends = low if low == high else f"{low} to {high}"
    return f"about {ends}" if answer.usual_simulated else ends


def told_apart(write: NumberWriter, places: int, first: float, second: float) -> tuple[str, str]:
    """Write two numbers with as many more decimal places as it takes to see that they differ."""
    for tried in range(places, MOST_PLACES + 1):
        if write(first, tried) != write(second, tried):
            return write(first, tried), write(second, tried)
    return write(first, places), write(second, places)


def accuracy(tolerance: float) -> str:
    """Say how right a number is, such as "to 7 decimal places" or "to within 0.25"."""
    # Without the tiny ROUNDING_ERROR, a logarithm of 6.9999... would lose a place.
    places = math.floor(-math.log10(tolerance) + ROUNDING_ERROR)
    return f"to {places} decimal places" if places > 1 else f"to within {figure_text(tolerance)}"


def long_run_word(*answers: PartAnswer) -> str:
    """Return the adjective for some means, which are "Exact" only if none was simulated."""
    return "Long-run" if any(answer.simulated for answer in answers) else "Exact"


def long_run_heading(game: Game, answers: Sequence[PartAnswer]) -> str:
    """Return the heading for a game's figures in the long run, such as "Exact mean"."""
    figures = [figure for answer in answers for figure in answer.figures.values()]
    is_simulated = any(figure.expected.simulated for figure in figures)
    are_means = all(figure.is_additive for figure in game.figures)
    return f"{'Long-run' if is_simulated else 'Exact'} {'mean' if are_means else 'value'}"


def games_played(part: Part, games: int, words: Words) -> str:
    """Say how much was simulated: "1,000,000 simulated rounds (10,000 games of 100)"."""
    if part.goal:
        return f"{games:,} simulated games to {show(part.goal(part.rules.inputs))}"
    if part.rounds == 1:
        return f"{games:,} simulated {words.rounds}"
    if part.is_series:
        return f"{games:,} simulated games of {part.rounds:,} {words.rounds}"
    rounds = games * part.length
    return f"{rounds:,} simulated {words.rounds} ({games:,} games of {part.length:,})"


def method(game: Game, answers: Sequence[PartAnswer]) -> list[str]:
    """Explain where the long-run numbers come from."""
    figures = [figure for answer in answers for figure in answer.figures.values()]
    said = []
    if not all(figure.expected.simulated for figure in figures):
        said.append("An exact number is worked out from the chance of every way the dice can fall.")
    if any(figure.usual_simulated for figure in figures):
        said.append("A number marked 'about' is an estimate from many simulated games.")
    return said + about_the_means(game, answers)


def about_the_means(game: Game, answers: Sequence[PartAnswer]) -> list[str]:
    """Explain, part by part, why some means are simulated, or rough, or do not exist."""
    said = []
    for part, answer in zip(game.parts, answers, strict=True):
        notes = cautions(game, part, answer)
        if answer.simulated:
            played = games_played(part, answer.games_simulated, game.words)
            why = f"These answers come from {played}, because {answer.simulated}."
            notes.insert(0, f"{why} Their margins leave out any result too rare to have come up.")
        said += [f"{part.sheet}: {note}" for note in notes]
    return said


def cautions(game: Game, part: Part, answer: PartAnswer) -> list[str]:
    """Warn of a part's figures that were simulated alone, or are rough, or have no number."""
    said = []
    simulated, infinite = [], []
    for figure in part.figures:
        found, name = answer.figures[figure.name].expected, whose(part, figure)
        if found.simulated and not answer.simulated:
            simulated.append(name)
        if found.in_words == NO_MEAN:
            infinite.append(name)
        elif doubt := _doubt(figure, found):
            said.append(f"For {name}, {doubt}.")
    if simulated:
        played = games_played(part, answer.games_simulated, game.words)
        said.append(
            f"Solving {listed(simulated)} would take too long, so that comes from {played}. "
            "The other answers are exact."
        )
    if infinite:
        said.append(
            f"There is {NO_MEAN} for {listed(infinite, 'or')}. The rarest results grow at least as "
            "fast as their chances shrink, so an average never settles, however long you play."
        )
    return said


def _doubt(figure: Figure, found: Expectation) -> str | None:
    """Say why one figure's long-run value is no plain number, if it is not."""
    extreme = {"min": "lowest", "max": "highest"}.get(figure.gather)
    if found.in_words == NO_CASES:
        never = "was never seen to hold" if found.simulated else "never holds"
        return f"what is 'given' {never}, so there is nothing to measure"
    if found.in_words == NO_LIMIT:
        return f"there may be no {extreme} result, since ever rarer ones keep going further"
    if found.simulated and extreme:
        return f"this is only the {extreme} result that the simulation met"
    if found.tolerance and is_rough(found) and not found.simulated:
        return (
            f"the value is right only {accuracy(found.tolerance)}, "
            "because very rare, very large results were left out"
        )
    return None
