"""Sheets with many dice, live counts and weights, and figures of spread or with a `given`."""

from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from pytest import approx

import dicebook
from dicebook.crosscheck import stored_run
from dicebook.evaluator import Calculator, named_cells
from dicebook.marking import mark_book
from tests.crosscheck.books import checked, edited, opened, saved_game, workbook_bytes
from tests.games import game_file, game_from
from tests.oracles import resave_in_libreoffice, stored_values

MANY = """
inputs.n = { value = 9, min = 1, max = 14 }
inputs.p = { value = 30, min = 0, max = 100 }
[dice]
numbers = { sides = 12, count = "n" }
words = { faces = ["a", "b", "c"], weights = ["p", "100 - p", 5], count = "n" }
fixed = { faces = ["x", "y", "z"], count = 7 }
[turn]
values.of_numbers = "most_alike(numbers) + distinct(numbers)"
values.of_words = "most_alike(words) + distinct(words) + size(words)"
score = "of_numbers + of_words + most_alike(fixed) + distinct(fixed) + size(fixed)"
[figures]
Spread = { sd = "score" }
Middle = { median = "score", given = "of_numbers > 8" }
Never = { max = "score", given = "score < 0" }
[[parts]]
rounds = 20
"""
SHOTS = """
inputs.p = { value = 70 }
dice.shots = { faces = [1, 0], weights = ["p", "100 - p"], count = 10 }
turn.score = "sum(shots)"
[figures]
Eight = { share = "score >= 8" }
Spread = { sd = "score" }
Good = { average = "score", given = "score >= 9" }
"""


def shown(saved, name, **inputs):
    cell = named_cells(saved.book)[name]
    fed = {saved.map.inputs[name]: float(value) for name, value in inputs.items()}
    run = Calculator(saved.book).recalculate(1, np.random.default_rng(1), inputs=fed)
    return run.values([cell])[0, 0]


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["rounds", "rolls"])
def test_large_pools_follow_the_rules_here_and_in_libreoffice(layout, tmp_path):
    path = tmp_path / "many.xlsx"
    path.write_bytes(workbook_bytes(game_from(MANY), layout=layout))
    saved = opened(path)
    assert checked(saved, seed=1).faults == []
    assert shown(saved, "Part1_Never") == "no cases"
    assert max(map(len, saved.book.formulas.values())) < 400
    (resaved,) = resave_in_libreoffice([path], tmp_path / "resaved")
    in_libreoffice = replace(saved.book, stored=stored_values(resaved))
    assert stored_run(replace(saved, book=in_libreoffice)).faults == []


def test_the_exact_answers_follow_a_chance_and_a_bad_one_shows():
    saved = saved_game(game_from(SHOTS))
    assert shown(saved, "Exact_Part1_Eight") == approx(0.382783, abs=1e-6)
    assert shown(saved, "Exact_Part1_Spread", p=37) == approx((10 * 0.37 * 0.63) ** 0.5)
    assert shown(saved, "Exact_Part1_Good", p=50) == approx(100 / 11)
    assert shown(saved, "Part1_Eight", p=100) == 1
    assert shown(saved, "Part1_Good", p=0) == "no cases"
    assert str(shown(saved, "Part1_Spread", p=120)) == "#N/A"


@pytest.mark.slow
@pytest.mark.parametrize("name", ["game.xlsx", "game-recorded.xlsx"])
def test_a_workbook_verifies_after_its_chance_is_changed(name, tmp_path):
    file = game_file(tmp_path, SHOTS.replace('"100 - p"', "30"))
    dicebook.build(file, out=tmp_path, seed=1, rounds=10)
    sheet, row, column = opened(tmp_path / name).map.inputs["p"]
    book = openpyxl.load_workbook(tmp_path / name)
    book[sheet].cell(row, column).value = 12
    book.save(tmp_path / "changed.xlsx")
    assert dicebook.verify(tmp_path / "changed.xlsx", seed=1).faults == []


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("STDEV(", "STDEV(", "right"),
        ("STDEV(", "STDEVP(", "right"),
        ("STDEV(", "VAR(", "wrong"),
        (',"")', ",0)", "wrong"),  # the rounds that do not count are averaged in
    ],
)
def test_a_slip_in_a_figure_is_caught_by_verify_and_by_the_marker(old, new, verdict):
    saved = saved_game(game_from(SHOTS))
    own = {cell: text for cell, text in saved.book.formulas.items() if cell.sheet == "Part 1"}
    slipped = edited(saved, {cell: text.replace(old, new) for cell, text in own.items()})
    assert checked(slipped, seed=1).passed == (old == new)
    assert [part.verdict for part in mark_book(slipped.book, saved.game)[0]] == [verdict]
