"""A wrong cell is caught and named, and an edit that changes nothing is not."""

import re
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np
import pytest
from msgspec import structs

from dicebook.cells import Cell
from dicebook.crosscheck import ChosenDice, cross_check
from dicebook.crosscheck.checks.as_written import chart_faults
from dicebook.evaluator import named_cells
from dicebook.exact import solve_part
from dicebook.workbook.map import ShareCell, VerdictCell
from dicebook.workbook.sheets.outcome_table import OutcomeTable
from tests.crosscheck.books import (
    cell_of,
    checked,
    edited,
    saved_game,
    saved_template,
    short_difference,
    short_log,
    short_pig,
)
from tests.crosscheck.mutants import Mutant, sample_mutants, shows_a_difference
from tests.games import ONE_DIE, game_from

RACE = f"""{ONE_DIE}
[inputs]
k = {{ value = 6, min = 1, max = 9 }}
[turn]
variables.total = {{ next = "total + die" }}
ends = [{{ when = "die == 1", score = 0, label = "bust" }}]
score = "total"
[strategies]
hold = [{{ when = "total < k", roll = true }}]
[[parts]]
goal = 10
games = 4
"""
RARELY_AGAIN = """
dice.die = { sides = 100 }
turn.score = "die"
strategies.fussy = [{ when = "die == 77 - roll", roll = true }]
"""
BOOKS = {
    "live": short_difference,
    "recorded": lambda: short_difference(recorded=True),
    "log": short_log,
    "race": cache(lambda: saved_game(game_from(RACE), sizes=[200])),
}


@cache
def dice_for(kind):
    return ChosenDice(BOOKS[kind](), 1, quick=False)


def check_of(kind, edits):
    return cross_check(edited(BOOKS[kind](), edits), dice_for(kind))


def swapped(saved, cell, old, new):
    assert old in saved.book.formulas[cell]
    return {cell: saved.book.formulas[cell].replace(old, new)}


def assert_every_part_was_tried_in_full(check):
    (sentence,) = [sentence for sentence in check.covered if "every way" in sentence]
    assert re.findall(r"Part \d", sentence) == ["Part 1", "Part 2", "Part 3"]


def test_a_right_workbook_passes_and_says_what_was_covered():
    check = check_of("live", {})
    covered = " ".join(check.covered)
    assert check.passed
    for phrase in ("every roll", "every strategy rule", "ahead, level and behind", "out of room"):
        assert phrase in covered
    assert_every_part_was_tried_in_full(check)


@pytest.mark.slow
def test_a_log_is_tried_on_every_way_to_roll_though_its_turns_have_no_limit():
    check = check_of("log", {})
    assert check.passed
    assert_every_part_was_tried_in_full(check)


def test_a_game_too_large_to_enumerate_is_said_to_be_sampled():
    covered = " ".join(checked(saved_template("hog", 5), seed=1, quick=True).covered)
    assert "not all" in covered
    assert "every way" not in covered


def test_even_the_quick_check_reaches_the_last_roll_when_rolling_again_is_rare():
    game = game_from(RARELY_AGAIN)
    covered = checked(saved_game(game, sizes=[[8]]), seed=1, quick=True).covered
    assert "every roll" in " ".join(covered)


@pytest.mark.slow
def test_the_same_seed_gives_the_same_check():
    assert checked(short_pig(), seed=3, quick=True) == checked(short_pig(), seed=3, quick=True)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["live", "recorded"])
def test_one_wrong_result_in_the_last_roll_of_one_row_is_found(kind):
    saved = BOOKS[kind]()
    a, b, cell = (
        cell_of(saved, 2, shows, 5, player=1, roll=6)
        for shows in ("die:0", "die:1", "value:difference")
    )
    trap = saved.book.formulas[cell][1:]
    check = check_of(kind, {cell: f"=IF(AND({a.address}=6,{b.address}=2),5,{trap})"})
    fault = check.faults[0]
    assert (fault.cell, fault.expected, fault.actual) == (cell, 4, 5)
    assert "then 6 2 (player 2" in fault.dice
    assert all(part in str(fault) for part in (str(cell), fault.formula, fault.dice))


@pytest.mark.parametrize(
    ("part", "shows", "player", "roll", "row", "old", "new"),
    [
        (0, "decision", 0, 5, 0, "<=", "<"),
        (0, "decision", 0, 5, -1, "Input_low", "2"),
        (1, "die:0", 0, 6, 3, "RANDBETWEEN(1,6)", "RANDBETWEEN(1,5)"),
        (1, "die:1", 0, 4, 3, "RANDBETWEEN(1,6)", "RANDBETWEEN(2,7)"),
        (2, "value:standing", 1, 0, 6, "<", "<="),
        (2, "die:1", 1, 6, 2, "RANDBETWEEN(1,6)", "3"),
        (2, "score", 0, 0, 2, ",0,", ",RANDBETWEEN(0,0),"),
        (0, "value:difference", 0, 6, 4, "ABS(", "IMABS("),
    ],
)
def test_a_corrupted_formula_is_the_first_fault(part, shows, player, roll, row, old, new):
    saved = short_difference()
    cell = cell_of(saved, part, shows, row, player=player, roll=roll)
    assert check_of("live", swapped(saved, cell, old, new)).faults[0].cell == cell


def test_the_cause_comes_before_the_cells_that_it_misleads():
    saved = short_difference()
    cell = cell_of(saved, 0, "value:difference", 2, roll=1)
    faults = check_of("live", {cell: 9}).faults
    assert faults[0].cell == cell
    assert faults[0].formula is None
    assert len(faults) > 1


def test_a_circle_is_blamed_on_the_edited_cell():
    saved = short_difference()
    cell, die = (cell_of(saved, 2, s, 3, player=1, roll=4) for s in ("value:difference", "die:1"))
    below = die._replace(row=die.row + 1)
    (fault,) = check_of("live", swapped(saved, cell, die.address, below.address)).faults
    assert fault.cell == cell
    assert "circular reference" in str(fault)


def test_a_count_that_skips_a_row_and_a_verdict_blind_to_a_tie_are_found():
    saved = short_difference()
    zeros, last = named_cells(saved.book)["Part2_Zeros"], cell_of(saved, 1, "score", -1).row
    verdict = next(f.at for f in saved.map.summary_cells if isinstance(f, VerdictCell))
    for cell, old, new in [(zeros, f"${last}", f"${last - 1}"), (verdict, ">", ">=")]:
        assert check_of("live", swapped(saved, cell, old, new)).faults[0].cell == cell


@pytest.mark.slow
def test_a_threshold_that_only_an_input_can_cross_and_a_bar_that_stays_empty_are_checked():
    saved = saved_template("hog", 5)
    dice = ChosenDice(saved, 1, quick=False)
    eighth = cell_of(saved, 0, "die:7", 3)
    bar = next(
        f.at for f in saved.map.summary_cells if isinstance(f, ShareCell) and f.low < 1 < f.high
    )
    for cell, old, new in [(eighth, ">=8", ">8"), (bar, "/", "*")]:
        changed = edited(saved, swapped(saved, cell, old, new))
        assert cross_check(changed, dice).faults[0].cell == cell


def test_a_row_of_a_log_that_random_play_never_reaches_is_checked():
    saved = BOOKS["race"]()
    cell = cell_of(saved, 0, "decision", -1)
    assert check_of("race", swapped(saved, cell, "<", "<=")).faults[0].cell == cell


def test_a_total_that_skips_the_last_row_of_a_log_is_found():
    saved = BOOKS["race"]()
    games, last = saved.map.parts[0].results, cell_of(saved, 0, "score", -1).row
    cell = Cell(saved.map.parts[0].sheet, games.first_row + 1, games.columns[1].index)
    assert check_of("race", swapped(saved, cell, f"${last}", f"${last - 1}")).faults[0].cell == cell


@pytest.mark.parametrize("number", [7, "=RANDBETWEEN(1,6)", "other"])
def test_a_recorded_die_must_be_the_one_recorded(number):
    saved = BOOKS["recorded"]()
    scoring = next(r for r in range(8) if saved.book.stored[cell_of(saved, 0, "score", r)])
    a, b = (cell_of(saved, 0, die, scoring, roll=1) for die in ("die:0", "die:1"))
    typed = saved.book.constants[b] if number == "other" else number
    fault = check_of("recorded", {a: typed}).faults[0]
    assert fault.cell == (named_cells(saved.book)["Part1_Total"] if number == "other" else a)


def test_a_changed_exact_number_or_name_is_a_fault():
    saved = short_difference()
    typed = saved.map.typed_cells
    at = next(cell for cell, value in typed.items() if value == pytest.approx(22 / 9))
    number = typed[at]
    assert check_of("live", {at: number + 0.01}).faults[0].cell == at
    for name in ("Part1_Total", "Part3_P2_Scores", "Exact_Part2_Average", "Unfinished_Turns"):
        book = replace(saved.book, names=saved.book.names | {name: "'Part 1'!$F$12:$F$13"})
        assert name in str(cross_check(replace(saved, book=book), dice_for("live")).faults[0])


@pytest.mark.parametrize(
    ("part", "shows", "row", "old", "new"),
    [
        (0, "decision", -1, "<=", "<"),
        (0, "round", 30, "<8", "<9"),
        (1, "die:1", 25, "RANDBETWEEN(1,6)", "RANDBETWEEN(1,5)"),
        (2, "value:standing", 70, "<", "<="),
    ],
)
def test_a_corrupted_formula_deep_in_a_log_is_the_first_fault(part, shows, row, old, new):
    cell = cell_of(short_log(), part, shows, row)
    assert check_of("log", swapped(short_log(), cell, old, new)).faults[0].cell == cell


def cell_with(saved, sheet, content):
    cells = saved.book.constants | saved.book.formulas
    return min(at for at, held in cells.items() if at.sheet == sheet and content in str(held))


@pytest.mark.parametrize(
    ("sheet", "one", "other"),
    [
        ("Summary", "Total score", "Average"),
        ("Part 1", "Difference", "Decision"),
        ("Odds", "Mean score", "Total score"),
    ],
)
def test_two_labels_that_change_places_are_a_fault(sheet, one, other):
    saved = short_log()
    a, b = cell_with(saved, sheet, one), cell_with(saved, sheet, other)
    faults = check_of("log", {a: saved.book.constants[b], b: saved.book.constants[a]}).faults
    assert {fault.cell for fault in faults} == {a, b}


@pytest.mark.parametrize(
    ("sheet", "old", "new"),
    [
        ("Odds", "Input_behind", "4"),
        ("What if", "SUMIF(", "0+0*SUMIF("),
        ("Summary", "IF(ISNUMBER(", "0*IF(ISNUMBER("),
    ],
)
def test_an_exact_answer_that_stops_following_the_inputs_is_a_fault(sheet, old, new):
    saved = short_log()
    cell = next(
        at
        for at, formula in saved.book.formulas.items()
        if at.sheet == sheet and old in formula
        if sheet != "Odds" or saved.book.stored[at] == 3  # where player 2 is behind
    )
    assert check_of("log", swapped(saved, cell, old, new)).faults[0].cell == cell


def test_a_builder_whose_odds_ignore_an_input_is_caught_by_the_solver(monkeypatch):
    real = OutcomeTable._formula
    monkeypatch.setattr(OutcomeTable, "_formula", lambda *it: real(*it).replace("Input_k", "6"))
    saved = saved_game(game_from(RACE), sizes=[200])
    assert checked(saved, seed=1, quick=True).passed
    assert checked(saved, seed=1).faults[0].cell.sheet == "Odds"


def test_a_chart_on_other_cells_and_manual_calculation_are_faults():
    saved = short_log()
    first, *rest = saved.book.charts["Summary"]
    moved = saved.book.charts | {"Summary": [[r.replace("$B$", "$C$") for r in first], *rest]}
    for change, cause in [
        ({"charts": moved}, "no longer plotted"),
        ({"is_manual": True}, "manual"),
    ]:
        changed = replace(saved, book=replace(saved.book, **change))
        assert cause in str(cross_check(changed, dice_for("log")).faults[0])


def with_charts(saved, charts):
    return replace(saved, book=replace(saved.book, charts=charts))


def test_charts_that_were_moved_to_another_sheet_are_no_fault():
    saved = short_log()
    every_chart = [chart for charts in saved.book.charts.values() for chart in charts]
    assert cross_check(with_charts(saved, {"Drawings": every_chart}), dice_for("log")).passed


def test_a_moved_chart_on_other_cells_and_a_deleted_chart_are_faults():
    saved = short_log()
    first, *rest = saved.book.charts["Summary"]
    without_first = saved.book.charts | {"Summary": rest}
    on_other_cells = [reference.replace("$B$", "$C$") for reference in first]
    for charts in (without_first, without_first | {"Drawings": [on_other_cells]}):
        fault = cross_check(with_charts(saved, charts), dice_for("log")).faults[0]
        assert "no longer plotted" in str(fault)


def test_a_chart_does_not_stand_in_for_its_twin_on_another_sheet():
    saved = short_log()
    twins = saved.map.charts | {"Odds": saved.map.charts["Summary"]}
    built_with_twins = replace(saved, map=structs.replace(saved.map, charts=twins))
    faults = list(chart_faults(built_with_twins))
    assert faults and all("on 'Odds'" in str(fault) for fault in faults)


def test_a_distribution_unlike_the_solvers_is_a_fault():
    saved = saved_template("chuck-a-luck", 50)
    answer = solve_part(saved.parts[0])
    assert "fit the exact distributions" in " ".join(checked(saved, seed=1).covered)
    chances = dict(answer.turn_scores[0])
    chances[-1] -= 0.02
    chances[1] += 0.02
    (fault,) = checked(saved, seed=1, answers=[replace(answer, turn_scores=(chances,))]).faults
    assert "share of results up to -1" in str(fault)


@pytest.mark.slow
def test_edits_that_change_nothing_pass():
    saved = short_difference()
    a, b, gap = (cell_of(saved, 0, s, 4, roll=1) for s in ("die:0", "die:1", "value:difference"))
    first, fifth = (cell_of(saved, 1, "score", row).address for row in (0, 4))
    last_total = cell_of(saved, 0, "total", -1)
    edits = {
        a: "=INT(RAND()*6)+1",
        b: "=RANDBETWEEN(0,5)+1",
        gap: f"=MAX({a.address}:{b.address})-MIN({a.address}:{b.address})",
        cell_of(saved, 1, "total", 0): f"={first}",
        cell_of(saved, 1, "total", 4): f"=SUM({first[:-1]}${first[-1]}:{fifth})",
        named_cells(saved.book)["Part1_Total"]: "=Summary!Z2",
        Cell("Summary", 2, 26): f"={last_total}",
        Cell("Summary", 3, 26): "=BESSELJ(RAND(),1)",
    }
    check = check_of("live", edits)
    assert check.faults == []
    assert "1 edited cell" in " ".join(check.covered)


def test_the_quick_check_reaches_the_last_roll_and_reads_the_stored_values():
    saved = short_difference()
    column = {cell_of(saved, 1, "value:difference", row, roll=6): '=""' for row in range(8)}
    assert checked(edited(saved, column), seed=1, quick=True).faults[0].cell in column
    total = named_cells(saved.book)["Part1_Total"]
    stale = replace(saved, book=replace(saved.book, stored=saved.book.stored | {total: -1}))
    assert checked(stale, seed=1, quick=True).faults[0].cell == total


def test_the_quick_check_calculates_again_only_if_a_saved_formula_differs():
    saved = short_difference()
    dice, calculated = ChosenDice(saved, 1, quick=True), saved.book.formulas
    assert cross_check(saved, dice, stored_from=calculated) == cross_check(saved, dice)
    total = named_cells(saved.book)["Part1_Total"]
    miswritten = edited(saved, {total: calculated[total] + "+1"})
    stale = replace(saved, book=replace(saved.book, stored=saved.book.stored | {total: -1}))
    for faulty in (miswritten, stale):
        assert cross_check(faulty, dice, stored_from=calculated).faults[0].cell == total


@pytest.mark.slow(keep=["live"])
@pytest.mark.parametrize(
    ("kind", "count"), [("live", 12), ("log", 12), ("recorded", 6), ("race", 12)]
)
def test_every_mutant_that_changes_behaviour_is_caught(kind, count):
    saved, rng = BOOKS[kind](), np.random.default_rng(1)
    mutants = sample_mutants(saved, count, Random(1))
    passed = [mutant for mutant in mutants if cross_check(mutant.of(saved), dice_for(kind)).passed]
    assert [mutant for mutant in passed if shows_a_difference(saved, mutant, 500, rng)] == []
    assert len(passed) < count / 2


def test_loaded_dice_tell_a_deep_mutant_from_its_original():
    saved = short_difference()
    cell = cell_of(saved, 0, "decision", 3, roll=6)
    mutant = Mutant("operator", cell, swapped(saved, cell, "<=", "<")[cell])
    assert shows_a_difference(saved, mutant, 500, np.random.default_rng(1))


def test_a_tie_is_tried_with_points_in_its_last_round():
    saved = short_log()
    cell, formula = next((c, f) for c, f in saved.book.formulas.items() if '"Tie"' in f)
    test, row = re.findall(r"(>[A-Z]+)(\d+)", formula)[-1]
    edits = swapped(saved, cell, f"{test}{row}", f"{test}{int(row) - 1}")
    assert check_of("log", edits).faults[0].cell == cell


def test_even_a_tiny_change_to_a_chance_is_a_fault():
    saved = short_log()
    small = (c for c, v in saved.book.stored.items() if isinstance(v, float) and 0 < v < 0.1)
    cell = next(cell for cell in small if cell.sheet == "Odds")
    assert check_of("log", {cell: saved.book.formulas[cell] + "+1E-11"}).faults[0].cell == cell
