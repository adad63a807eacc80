"""Print a game's long-run answers: the results of `solve`, `simulate` and `compare`.

A *figure* is a number that the game file asks for, such as the average score. A *sweep* is one
figure at each value of an input.
"""

import math
from collections.abc import Mapping
from itertools import groupby

from dicebook.api.results import Optimum, Simulation, Solution, SweepRow
from dicebook.cli.screen.printing import (
    bar,
    cell_text,
    print_table,
    say,
    say_indented,
    say_notation_notes,
)
from dicebook.number_words import chance_text, figure_text, value_text
from dicebook.results.answers import Expectation, ScoreDistribution
from dicebook.results.comparison import Comparison
from dicebook.results.comparison_table import ComparisonTable
from dicebook.results.tables import Table
from dicebook.results.wording.best_play import GUESSED, head_to_head_table
from dicebook.results.wording.means import accuracy


def show_solution(result: Solution) -> None:
    other_notes = say_notation_notes(result.notes)
    _show_sweeps(result.sweeps)
    for scores in result.distributions.values():
        _show_distribution(scores)
    _show_answers("Figure", result.figures)
    # A race's chances to win are usually among its figures too.
    other_odds = {
        name: chance
        for name, chance in result.odds.items()
        if name not in result.figures or not math.isclose(result.figures[name].value, chance.value)
    }
    _show_answers("Match", other_odds)
    for best in result.optimal:
        _show_best_play(best)
    say(other_notes)


def show_simulation(result: Simulation) -> None:
    other_notes = say_notation_notes(result.notes)
    _show_sweeps(result.sweeps)
    rows = [
        [mean.label, cell_text(mean.value), cell_text(mean.low), cell_text(mean.high)]
        for mean in [*result.figures.values(), *result.odds.values()]
    ]
    print_table(Table(["Figure", "Estimate", "95% from", "to"], rows))
    say([*other_notes, f"Seed {result.seed}."])


def show_comparison(result: Comparison) -> None:
    other_notes = say_notation_notes(result.notes)
    for table in ComparisonTable(result.rows).text_tables():
        print_table(table)
    say(other_notes)
    if result.files:
        say(["", "Wrote:"])
        say_indented(result.files)


def _show_answers(heading: str, answers: Mapping[str, Expectation]) -> None:
    rows = [
        [answer.label, name, answer.in_words or cell_text(answer.value, 8), _exactness(answer)]
        for name, answer in answers.items()
    ]
    print_table(Table([heading, "Name", "Value", "Exactly"], rows, text_columns=2))


def _exactness(answer: Expectation) -> str:
    """The cell under "Exactly": a fraction such as 22/9, or else how far off the value may be."""
    if answer.simulated:
        margin = f", +/- {value_text(answer.tolerance, 2)}" if answer.tolerance else ""
        return f"simulated{margin}"
    if answer.fraction is not None:
        return str(answer.fraction)
    return accuracy(answer.tolerance) if answer.tolerance else ""


def _show_distribution(scores: ScoreDistribution) -> None:
    label = f"{scores.label} (simulated)" if scores.simulated else scores.label
    deviation = value_text(scores.sd, 5) if math.isfinite(scores.sd) else "infinite"
    say([f"{label}. Standard deviation: {deviation}"])
    bars = scores.bars
    tallest = max(chance for _, chance, _ in bars)
    rows = [
        [value, chance_text(chance, 2), chance_text(at_least, 2), bar(chance / tallest)]
        for value, chance, at_least in bars
        if chance
    ]
    print_table(Table(["Value", "Chance", "At least", ""], rows, text_columns=0))


def _show_best_play(best: Optimum) -> None:
    heading = f"Best play in {', '.join(best.parts)}"
    if best.guessed:
        heading += f" ({GUESSED.lower()})"
    say([heading])
    say_indented(best.advice)
    print()
    for table in best.tables:
        say([f"{table.title}. {table.note}".strip()])
        print_table(table.body)
    # `head_to_head[a][b]` is the chance that strategy a, moving first, beats strategy b.
    first_wins = [chances.values() for chances in best.head_to_head.values()]
    print_table(head_to_head_table(list(best.head_to_head), first_wins))


def _show_sweeps(all_rows: list[SweepRow]) -> None:
    for _, group in groupby(all_rows, lambda row: row.sweep):
        rows = list(group)
        first = rows[0]
        headings = [first.input, "Exact"]
        if first.simulated is not None:
            headings += ["Simulated", "95% from", "to"]
        print(f"Sweep {first.sweep}: {first.figure}")
        print_table(Table(headings, [_sweep_cells(row) for row in rows]))


def _sweep_cells(row: SweepRow) -> list[str]:
    value = f"{row.value} ({row.word})" if row.best else str(row.value)
    means = [mean for mean in (row.exact, row.simulated, row.low, row.high) if mean is not None]
    return [value, *(figure_text(mean, 4, keep_zeros=True) for mean in means)]
