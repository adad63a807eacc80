"""Sheets that look things up: weights, decks and tables. Also tallies, and moves that set."""

from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import openpyxl
import pytest

import dicebook
from dicebook.crosscheck import stored_run
from dicebook.evaluator import Calculator, cells_of
from dicebook.game import load_game
from tests.crosscheck.books import cell_of, checked, edited, opened, saved_game, workbook_bytes
from tests.games import game_from
from tests.oracles import resave_in_libreoffice, stored_values

MARKET = Path(__file__).parent / "games" / "market.toml"


@cache
def market(layout="rolls"):
    return saved_game(load_game(MARKET), layout=layout)


@pytest.mark.slow
def test_libreoffice_plays_every_form_by_the_rules_in_both_layouts(tmp_path):
    files = [tmp_path / f"{layout}.xlsx" for layout in ("rolls", "rounds")]
    for file in files:
        file.write_bytes(workbook_bytes(load_game(MARKET), layout=file.stem))
    for file, again in zip(files, resave_in_libreoffice(files, tmp_path / "again"), strict=True):
        saved, values = opened(file), stored_values(again)
        assert stored_run(replace(saved, book=replace(saved.book, stored=values))).faults == []
        assert any(values[cell] != stored for cell, stored in saved.book.stored.items())


@pytest.mark.slow(every=4)
@pytest.mark.parametrize(
    ("shows", "old", "new"),
    [
        ("pick:1", "-COUNT(", "+1-COUNT("),
        ("pick:1", "RANDBETWEEN(1,", "RANDBETWEEN(2,"),
        ("place:1", "<=", "<"),
        ("last:basket=pear", '"<="', '"<"'),
        ("die:0", '"<"', '"<="'),
        ("die:2", "SUM(Weights_weather)", "9"),
        ("die:2", "From_weather", "To_basket"),
        ("tally:skies=2", "=2,", "=3,"),
        ("value:takings", ",2,FALSE),0)", ",2,FALSE)+1,0)"),
        ("after:purse", '"go home"', '"closed"'),
    ],
)
def test_one_changed_formula_is_found(shows, old, new):
    saved = market()
    cell = cell_of(saved, 0, shows, 7)
    assert old in saved.book.formulas[cell]
    check = checked(edited(saved, {cell: saved.book.formulas[cell].replace(old, new)}), seed=1)
    assert check.faults[0].cell == cell


def test_a_weight_that_is_typed_over_loads_the_die_and_withdraws_the_exact_answers():
    saved = market()
    changed = edited(saved, {cells_of(saved.book, "Weights_weather")[2]: 32})
    run = Calculator(changed.book).recalculate(4000, np.random.default_rng(1))
    faces = Counter(run.numbers([cell_of(saved, 0, "die:2", 0)])[0].tolist())
    assert faces[3] / 4000 == pytest.approx(32 / 40, abs=0.03)
    assert run.value(cells_of(saved.book, "Exact_Part1_Average")[0]) == "n/a"
    assert "changed since it was built" in str(checked(changed, seed=1).faults[0])


@pytest.mark.parametrize("name", ["Faces_stall", "Faces_weather", "Faces_basket", "Table_price"])
def test_a_face_or_a_key_that_is_typed_over_withdraws_the_exact_answers_too(name):
    saved = market()
    changed = edited(saved, {cells_of(saved.book, name)[0]: 99})
    run = Calculator(changed.book).recalculate(1, np.random.default_rng(1))
    assert run.value(cells_of(saved.book, "Exact_Part1_Average")[0]) == "n/a"


@pytest.mark.slow
def test_a_saved_deal_gets_its_report_and_its_recording_follows_a_changed_input(tmp_path):
    live, recorded, _ = dicebook.build(MARKET, out=tmp_path, seed=1).files
    figures = dicebook.report(recorded, out=tmp_path / "again").figures
    assert dicebook.report(live, out=tmp_path / "live").figures == figures
    saved = opened(recorded)
    longer = edited(saved, {saved.map.inputs["enough"]: 9})
    run = Calculator(longer.book).recalculate(1, np.random.default_rng(1))
    assert run.value(cells_of(saved.book, "Part1_Total")[0]) != figures["Part1_Total"]
    assert run.value(cells_of(saved.book, "Unfinished_Turns")[0]) == 0


def test_parts_with_their_own_weights_have_their_own_tables():
    game = game_from("""
        settings.six = 1
        dice.die = { sides = 2, weights = [1, "six"] }
        turn.score = "die"
        parts = [{ rounds = 3 }, { rounds = 3, set = { six = 4 } }]
    """)
    saved = saved_game(game)
    weights = (cells_of(saved.book, name) for name in ("Weights_die", "Weights_die_in_Part2"))
    assert [[saved.book.constants[cell] for cell in area] for area in weights] == [[1, 1], [1, 4]]
    assert checked(saved, seed=1).passed


def test_the_starter_has_the_tables(tmp_path):
    handout = dicebook.handout(MARKET, out=tmp_path, seed=1)
    assert "Tables" in openpyxl.load_workbook(handout.files[0]).sheetnames
