"""Say in words which value of an input is best for a figure, and how sure that is.

A sweep is one figure at each value of an input, such as the turns that Pig takes for each total at
which the player holds. Its *leaders* are the values with the best exact mean. They are called
"best" only if `sweep.has_best`: a player chooses when to hold, but not the sides of the die.
"""

import math

from dicebook.game.expression import show
from dicebook.game.model import Sweep
from dicebook.number_words import ROUNDING_ERROR
from dicebook.results.answers import SweepAnswer
from dicebook.results.wording.labels import whose
from dicebook.results.wording.means import mean_of
from dicebook.results.wording.phrases import capital, listed, some_of


def leaders(sweep: Sweep, answer: SweepAnswer) -> list[int]:
    """Return the index of the sweep's best value, and of any that tie, by the exact answers."""
    means = [exact.value for exact in answer.exact]
    if sweep.lowest_is_best:
        means = [-mean for mean in means]
    means = [-math.inf if math.isnan(mean) else mean for mean in means]  # it has no cases there
    best = max(means)
    return [index for index, mean in enumerate(means) if mean >= best - ROUNDING_ERROR]


def word_for_leader(sweep: Sweep) -> str:
    """Return "best" if a player chooses the input, or else "highest" or "lowest"."""
    if sweep.has_best:
        return "best"
    return "lowest" if sweep.lowest_is_best else "highest"


def sweep_heading(answer: SweepAnswer) -> str:
    """Return the name of a sweep's solved curve, which is "Exact" unless some was simulated."""
    return "Long run" if any(exact.simulated for exact in answer.exact) else "Exact"


def sweep_finding(sweep: Sweep, answer: SweepAnswer) -> str:
    """Sum up a sweep: its title, its best value, and what was held fixed."""
    title = sweep.title if sweep.title.endswith(("?", ".")) else f"{sweep.title}."
    return f"{title} {best_of_sweep(sweep, answer)} {held_fixed(sweep)}"


def held_fixed(sweep: Sweep) -> str:
    """Name the part that was swept, and the values of its other inputs."""
    values = [f"{input_.called} = {show(input_.value)}" for input_ in sweep.held]
    if not values:
        return f"This is for '{sweep.part.sheet}'."
    return f"This is for '{sweep.part.sheet}', with {listed(values)}."


def best_of_sweep(sweep: Sweep, answer: SweepAnswer) -> str:
    """Name the leading value, and say whether the simulation alone could have found it."""
    best, swept = leaders(sweep, answer), sweep.swept
    exact = answer.exact[best[0]]
    result = f"({whose(sweep.part, sweep.figure)}: {mean_of(sweep.figure, exact, fraction=False)})"
    if len(sweep.values) == 1:
        return f"Only {swept.called} = {sweep.values[0]} was tried {result}."
    if len(best) == len(sweep.values):
        return f"Every value of {swept.called} that was tried gives the same result {result}."

    leading = [sweep.values[index] for index in best]
    of_those_tried = " of those tried" if _untried_value_may_lead(sweep, leading) else ""
    where = f"{swept.called} = {some_of(leading)} {result}"
    leads_at_an_end = best[0] == 0 or best[-1] == len(sweep.values) - 1
    if leads_at_an_end and not sweep.has_best:
        return _from_end_to_end(sweep, answer)
    if not sweep.has_best:
        return f"The {word_for_leader(sweep)} result{of_those_tried} is at {where}."
    said = f"The best{of_those_tried} is {where}."
    if answer.simulated and math.isfinite(exact.value):
        said += f" {_about_the_simulation(sweep, answer, best)}"
    return said


def _untried_value_may_lead(sweep: Sweep, leading: list[int]) -> bool:
    """Return whether the sweep skips values, or leads at an end that the input can go beyond."""
    first, last = sweep.values[0], sweep.values[-1]
    # The values are whole numbers in rising order, so a longer span means that some were skipped.
    skips_values = last - first >= len(sweep.values)
    open_ends = {first, last} - {sweep.swept.low, sweep.swept.high}
    return skips_values or not open_ends.isdisjoint(leading)


def _from_end_to_end(sweep: Sweep, answer: SweepAnswer) -> str:
    """Give the figure at the first value and at the last."""
    first, last = (mean_of(sweep.figure, answer.exact[end], fraction=False) for end in (0, -1))
    return (
        f"{capital(whose(sweep.part, sweep.figure))}: {first} when {sweep.swept.called} is "
        f"{sweep.values[0]}, and {last} when it is {sweep.values[-1]}."
    )


def _about_the_simulation(sweep: Sweep, answer: SweepAnswer, best: list[int]) -> str:
    """Say whether the simulation's 95% intervals agree. `best` has the leaders' indices."""
    simulated = answer.simulated

    def clearly_beats(one: int, other: int) -> bool:
        if sweep.lowest_is_best:
            return simulated[one].high < simulated[other].low
        return simulated[one].low > simulated[other].high

    rivals = [index for index in range(len(simulated)) if index not in best]
    ahead = [rival for rival in rivals if all(clearly_beats(rival, leader) for leader in best)]
    if ahead:
        values = some_of([sweep.values[rival] for rival in ahead])
        return f"The simulation alone would have pointed to {values} instead."
    close = [sweep.values[rival] for rival in rivals if not clearly_beats(best[0], rival)]
    if close:
        return f"The simulation alone could not tell it apart from {some_of(close)}."
    return "The simulation alone is enough to show that."
