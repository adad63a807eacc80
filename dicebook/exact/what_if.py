"""The tables of the What if sheet: a part's long-run answers as one input changes.

For Pig, one table has a row for each value of k, and a column for each figure's mean and each
player's chance to win. The answers come from `Trials`, which solves a part, given by its number,
with other values of its inputs. A trial's `answers` are one row: each mean under its figure's name,
and each chance under its player's number. `trials.as_built` has each part's trial with no input
changed, whose answers are empty if the part is too large to solve, or has no finite mean.
"""

import math
from collections.abc import Iterator, Sequence

from dicebook.exact.input_ranges import InputRanges
from dicebook.exact.trials import Trials
from dicebook.game.expression import Number
from dicebook.game.model import Sweep
from dicebook.game.settings import Input
from dicebook.results.answers import SweepAnswer, WhatIf


def what_ifs(trials: Trials, ranges: InputRanges, swept: Sequence[SweepAnswer]) -> Iterator[WhatIf]:
    """A table for each input and each part that reads it. Inputs that set a goal come last.

    `swept` has the answers to the game's sweeps, whose values are added to the tables. A part
    that is too large to solve has a table only if it has a sweep.
    """
    game = trials.game
    for input_ in sorted(game.inputs, key=lambda input_: input_.name in game.goal_names):
        for number in trials.parts_using(input_.name):
            sweeps = [
                (sweep, answer)
                for sweep, answer in zip(game.sweeps, swept, strict=False)
                if sweep.part == game.parts[number] and sweep.input == input_.name
            ]
            has_answers = bool(trials.as_built[number].answers)
            if has_answers:
                table = _solved_table(trials, number, input_, ranges.near(input_), sweeps)
                if len(table.values) > 1:
                    yield table
            elif sweeps:
                yield _simulated_table(number, *sweeps[0])


def _solved_table(
    trials: Trials,
    number: int,
    input_: Input,
    values: list[Number],
    sweeps: Sequence[tuple[Sweep, SweepAnswer]],
) -> WhatIf:
    """A row for each of `values` and each value swept, leaving out rows that lack an answer.

    A value has no trial if it makes play endless, faulty or too large to solve.
    """
    # The sweeps' answers go in first, so that a row that they fill need not be solved again.
    rows: dict[Number, dict[str | int, float]] = {value: {} for value in values}
    for sweep, answer in sweeps:
        for swept_value, found in zip(sweep.values, answer.exact, strict=True):
            if not found.simulated and math.isfinite(found.value):
                rows.setdefault(swept_value, {})[sweep.figure.name] = found.value

    headings = trials.as_built[number].answers.keys()
    for value, row in rows.items():
        if not headings <= row.keys():
            trial = trials.of(number, {input_.name: value})
            if trial:
                row.update(trial.answers)

    complete = sorted(value for value, row in rows.items() if headings <= row.keys())
    columns = {name: [rows[value][name] for value in complete] for name in headings}
    return WhatIf(number, input_.name, complete, columns)


def _simulated_table(number: int, sweep: Sweep, answer: SweepAnswer) -> WhatIf:
    """The sweep's one figure. In a part too large to solve, `answer.exact` was simulated."""
    column = [found.value for found in answer.exact]
    values: list[Number] = list(sweep.values)
    return WhatIf(number, sweep.input, values, {sweep.figure.name: column}, is_simulated=True)
