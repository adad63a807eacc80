"""What-if data tables, whose every cell is a recalculation of its own."""

import numpy as np
import pytest

from dicebook.evaluator import Calculator, read_book, runner
from tests.evaluator.books import at, make_book, rng, save_data_table


@pytest.fixture
def table(tmp_path):
    def read(contents, cells, **inputs):
        path = save_data_table(make_book(contents), tmp_path / "book.xlsx", cells, **inputs)
        return Calculator(read_book(path.read_bytes(), path.name))

    return read


MODEL = {"A1": 1, "A2": 2, "A3": "=A1*10+A2"}


@pytest.mark.parametrize(
    ("margins", "inputs", "values"),
    [
        ({"D4": "=A3", "E4": "=-A1", "C5": 3, "C6": "=A2+2"}, {}, [32, -3, 42, -4]),
        ({"C5": "=A3", "C6": '=A1&"!"', "D4": 3, "E4": "7"}, {"dtr": "1"}, [32, 72, "3!", "7!"]),
        ({"C4": "=A3", "D4": 3, "E4": 4, "C5": 5}, {"dt2D": "1", "r2": "A2"}, [35, 45, 30, 40]),
    ],
    ids=["down a column", "along a row", "both"],
)
def test_each_value_is_tried_in_the_input_cell(table, margins, inputs, values):
    whole = table(MODEL | margins, "D5:E6", r1="A1", **inputs)
    run = whole.recalculate(3, rng())
    assert [run.value(at(address), 2) for address in ("D5", "E5", "D6", "E6")] == values
    assert run.value(at("A3")) == 12


def test_each_row_is_a_trial_and_its_formulas_share_that_trials_dice(table, monkeypatch):
    monkeypatch.setattr(runner, "LARGEST_BATCH", 700)
    whole = table({"A1": "=RANDBETWEEN(1,6)", "D1": "=A1", "E1": "=7-A1"}, "D2:E9", r1="B1")
    run = whole.recalculate(1_000, rng())
    faces, opposite = (run.numbers(at(f"{c}{row}") for row in range(1, 10)) for c in "DE")
    assert (faces + opposite == 7).all()
    assert np.abs(np.corrcoef(faces) - np.eye(9)).max() < 0.12


def test_a_table_follows_the_inputs_of_each_recalculation(table):
    whole = table(MODEL | {"D4": "=A3", "C5": 3, "C6": 4}, "D5:D6", r1="A1")
    run = whole.recalculate(3, rng(), inputs={at("A2"): np.array([5, 6, 7])})
    assert run.numbers([at("D5"), at("D6")]).tolist() == [[35, 36, 37], [45, 46, 47]]


@pytest.mark.parametrize(
    ("formula", "inputs", "detail"),
    [
        ("=NOW()", {}, "NOW"),
        ("=SUM(D5:D6)", {}, "circular"),
        ("=A1+1", {}, "regional"),
        ("=1", {"del1": "1"}, "lost its input cell"),
    ],
)
def test_what_stops_a_trial_stops_the_table(table, formula, inputs, detail):
    whole = table(MODEL | {"D4": formula, "C5": "1/2"}, "D5:D6", r1="A1", **inputs)
    assert detail in whole.recalculate(2, rng()).problems[at("D6")].detail
