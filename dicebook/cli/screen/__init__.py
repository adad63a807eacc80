"""Print a command's result for people to read, as tables and sentences."""

from collections.abc import Mapping
from typing import Any

from dicebook.api.results import Simulation, Solution, Verification, Written
from dicebook.cli.screen.answers import show_comparison, show_simulation, show_solution
from dicebook.cli.screen.marks import show_grading, show_marking
from dicebook.cli.screen.printing import (
    cell_text,
    print_table,
    say,
    say_indented,
    say_notation_notes,
)
from dicebook.cli.screen.recalculation import show_recalculation
from dicebook.results.comparison import Comparison
from dicebook.results.grades import Grading
from dicebook.results.marks import Marking
from dicebook.results.recalculation import Recalculation
from dicebook.results.tables import Table

_FAULTS_SHOWN = 5


def show(result: Any) -> None:
    """Print the result of any command."""
    match result:
        case Written():
            _show_written(result)
        case Solution():
            show_solution(result)
        case Simulation():
            show_simulation(result)
        case Comparison():
            show_comparison(result)
        case Verification():
            _show_verification(result)
        case Recalculation():
            show_recalculation(result)
        case Marking():
            show_marking(result)
        case Grading():
            show_grading(result)
        case {"templates": summaries, "topics": topics}:  # from `list`
            _show_templates(summaries, topics)
        case {"files": [file]}:  # from `new`
            say([f'Wrote {file}. Edit it, then run: dicebook build "{file}"'])


def _show_templates(summaries: Mapping[str, str], topics: Mapping[str, list[str]]) -> None:
    """Print each topic, and under it the name and summary of each of its templates."""
    width = max(map(len, summaries), default=0)
    for topic, names in topics.items():
        say([topic, *(f"  {name:{width}}  {summaries[name]}" for name in names), ""])


def _show_written(result: Written) -> None:
    """Print the figures and the files that `build`, `report` or `handout` made."""
    other_notes = say_notation_notes(result.notes)
    rows = [
        [mean.label, cell_text(result.figures[name], 4), mean.in_words or cell_text(mean.value, 5)]
        for name, mean in result.expected.items()
    ]
    is_simulated = any(mean.simulated for mean in result.expected.values())
    print_table(Table(["Figure", "This run", "Long run" if is_simulated else "Exact"], rows))
    say([*other_notes, "", f"Seed {result.seed}. Wrote:"])
    # A handout with versions has a folder for each student. Those are counted, and not listed.
    home = result.files[0].parent
    say_indented(file for file in result.files if file.parent == home)
    if student_folders := {file.parent for file in result.files} - {home}:
        parent = min(student_folders).parent
        say_indented([f"{parent}, with a folder for each of {len(student_folders):,} students"])


def _show_verification(result: Verification) -> None:
    if result.passed:
        say(["The workbook follows its rules.", *(f"- {line}" for line in result.covered)])
    else:
        print("The workbook does not follow its rules. The first cell to go wrong comes first.")
        say(f"\n{fault}" for fault in result.faults[:_FAULTS_SHOWN])
    print(f"\nSeed {result.seed}.")
