"""Let the workbook roll its own dice, and compare its results with the exact distributions.

For each value, the share of results up to it is compared with the exact chance. By the
Chernoff-Hoeffding bound, the mean of n independent shares strays from p as far as q with a chance
below exp(-n * KL(q, p)), where KL is the relative entropy. Each value is tested on both sides, and
the limit is set so that all those chances add up to FALSE_ALARM.

The columns tested are each player's score in a round. In a *series*, a part with a goal or several
games, they are each game's result and who won it. A part is skipped if any play *ran out of room*,
by needing more rolls than its sheet holds, since its results are then not those of the rules.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from dicebook.cells import Cell
from dicebook.crosscheck.faults import Fault, fault_at
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.crosscheck.under_test import WorkbookUnderTest
from dicebook.errors import InputError
from dicebook.exact import solve_part
from dicebook.game import Part
from dicebook.game.turn_model import STANDING_NAMES
from dicebook.number_words import chance_text, value_text
from dicebook.results.answers import Chances, PartAnswer
from dicebook.workbook import roles
from dicebook.workbook.map import PartMap, UnfinishedCell
from dicebook.workbook.roles import Role

FALSE_ALARM = 1e-9
"""The most often that a right workbook fails this test."""

_CELLS = 6_000_000  # calculated in all, which sets the number of recalculations
_FEWEST_RUNS, _MOST_RUNS = 8, 2_000
_SLACK = 1e-5  # for the solver's truncation, and for play that runs out of room
_NUDGE = 1e-9  # so that binary rounding cannot move a score past its own value


class _ResultColumn(NamedTuple):
    """A column of results, and the distribution that they should have."""

    part: int
    cells: list[Cell]
    chances: Chances
    """In rising order of value, as the solver gives them, so that their running sum is the CDF."""
    is_independent: bool
    """Whether the rows of one recalculation have no effect on each other."""


@dataclass
class DistributionCheck:
    """What the test covered and found."""

    recalculations: int = 0
    results: int = 0
    skipped: dict[str, str] = field(default_factory=dict)
    """The title of each part that was not compared, and why."""
    faults: list[Fault] = field(default_factory=list)


def compare_distributions(
    workbook: WorkbookUnderTest, answers: Sequence[PartAnswer] | None
) -> DistributionCheck:
    """Run the test. Without `answers`, the parts are solved here."""
    saved, check = workbook.saved, DistributionCheck()
    columns = _solved_columns(saved, answers, check.skipped)
    if not columns:
        return check
    counts = saved.map.of_kind(UnfinishedCell)
    # By part, the cell that counts its turns or games that ran out of room. A cell that adds up
    # several parts is left out.
    unfinished = {count.parts[0]: count.at for count in counts if len(count.parts) == 1}
    watch = [*unfinished.values(), *(cell for column in columns for cell in column.cells)]
    check.recalculations = max(_FEWEST_RUNS, min(_CELLS // len(saved.cells), _MOST_RUNS))
    run = workbook.calculator.recalculate(check.recalculations, workbook.rng, watch=watch)
    tests = 2 * sum(len(column.chances) for column in columns)
    limit = math.log(tests / FALSE_ALARM)  # on n * KL(q, p)
    for column in columns:
        if column.part in unfinished and run.numbers([unfinished[column.part]]).any():
            check.skipped[saved.parts[column.part].title] = "some play ran out of room"
            continue
        results = run.numbers(column.cells)
        check.results += results.size
        check.faults += _faults(saved, column, results, limit)
    return check


def _solved_columns(
    saved: SavedWorkbook, answers: Sequence[PartAnswer] | None, skipped: dict[str, str]
) -> list[_ResultColumn]:
    """List the columns whose exact distribution is known. Note the other parts in `skipped`."""
    columns: list[_ResultColumn] = []
    for number, part in enumerate(saved.parts):
        try:
            answer = answers[number] if answers else solve_part(part)
        except InputError as error:  # a changed input can make play endless
            skipped[part.title] = error.cause
            continue
        if answer.simulated:
            skipped[part.title] = "it is too large to solve exactly"
        else:
            columns += _columns_of(number, part, saved.map.parts[number], answer)
    return columns


def _columns_of(
    number: int, part: Part, part_map: PartMap, answer: PartAnswer
) -> Iterator[_ResultColumn]:
    # Separate games never affect each other. Rounds do, if the player's turn reads a total.
    totals = STANDING_NAMES - {"round"}
    for role, player, chances in _distributions(part, answer):
        table = part_map.scored  # with a row for each round, or in a series for each game
        column = table.column(role, player)
        if chances and column:
            is_independent = part.is_series or totals.isdisjoint(part.names_used(player))
            cells = part_map.cells(table, column)
            yield _ResultColumn(number, cells, chances, is_independent)


def _distributions(part: Part, answer: PartAnswer) -> Iterator[tuple[Role, int, Chances | None]]:
    """Yield what the solver knows, by the role and the player of the column that it is for."""
    if not part.is_series:
        for player, chances in enumerate(answer.turn_scores):
            yield roles.SCORE, player, chances
        return
    # A game's result is the length of a race, or else the first player's total.
    role = roles.TURNS if part.goal else roles.SCORE
    yield role, 0, answer.game_results
    if answer.odds:
        for player, win in enumerate(answer.odds.wins):
            yield roles.WON, player, {0.0: 1 - win.value, 1.0: win.value}


def _faults(
    saved: SavedWorkbook, column: _ResultColumn, results: NDArray[np.float64], limit: float
) -> list[Fault]:
    """Test one column. `results` has a row for each cell and a column for each recalculation."""
    runs = results.shape[1]
    # Where rows affect each other, only whole recalculations are independent.
    samples = results.size if column.is_independent else runs
    values = np.array(list(column.chances))
    # `exact` and `seen` are the chance and the share of results up to each value.
    exact = np.cumsum(list(column.chances.values()))
    edges = values + _NUDGE * np.maximum(1, np.abs(values))
    seen = np.searchsorted(np.sort(results, axis=None), edges, side="right") / results.size
    nearest_allowed = np.clip(seen, exact - _SLACK, exact + _SLACK)
    surprise = samples * _relative_entropy(seen, nearest_allowed)
    worst = int(surprise.argmax())
    if surprise[worst] <= limit:
        return []
    highest = value_text(values[worst])
    cause = f"heads a column whose share of results up to {highest} is not the exact one"
    dice = f"its own, in {runs:,} recalculations"
    wanted, found = chance_text(exact[worst], 2), chance_text(seen[worst], 2)
    return [fault_at(saved.book, column.cells[0], wanted, found, dice=dice, cause=cause)]


def _relative_entropy(
    seen: NDArray[np.float64], chance: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Give the Kullback-Leibler divergence between two coins, taking 0 * log(0) as 0."""
    tiny = np.finfo(np.float64).tiny
    heads = seen * (np.log(seen.clip(tiny)) - np.log(chance.clip(tiny)))
    tails = (1 - seen) * (np.log((1 - seen).clip(tiny)) - np.log((1 - chance).clip(tiny)))
    return np.asarray(heads + tails)
