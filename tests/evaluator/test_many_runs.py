"""Summing up many recalculations, and choosing the cells to sum up."""

import numpy as np
import pytest

from dicebook.errors import InputError
from dicebook.evaluator import cells_of, summarise
from dicebook.evaluator.tally import MOST_TEXTS, OTHER_TEXT, CellTally
from tests.evaluator.books import at, column, make_book, rng

DICE = {
    "A1": "=RANDBETWEEN(1,6)",
    "A2": "=RANDBETWEEN(1,6)",
    "Two dice!B1": "=Sheet1!A1+Sheet1!A2",
    "B2": '=IF(A1=6,"six",IF(A1=5,1/0,A1))',
    "B3": "=2+2",
}


def test_the_figures_are_those_of_the_recorded_rows():
    rows, shares = [], []
    book = make_book(DICE, Total="'Two dice'!$B$1")
    summary = summarise(book, ["total"], 4000, 1, lambda _, done: shares.append(done), rows.extend)
    assert rows[0] == ["total"]
    totals, found = np.array(rows[1:])[:, 0], summary.cells["total"]
    assert len(totals) == 4000
    assert (found.mean, found.sd) == pytest.approx((totals.mean(), totals.std(ddof=1)))
    assert found.mean == pytest.approx(7, abs=0.15)
    assert found.percentiles["25"] == np.percentile(totals, 25, method="inverted_cdf") == 5
    assert found.histogram == [(n, n, (totals == n).sum()) for n in range(2, 13)]
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_text_and_errors_are_counted():
    found = summarise(make_book(DICE), ["Sheet1!B2"], 600, 1).cells["Sheet1!B2"]
    assert set(found.counts) == {"six", "#DIV/0!"}
    assert sum(times for *_, times in found.histogram) + sum(found.counts.values()) == 600
    assert found.maximum == 4


def test_by_default_the_named_figures():
    named = make_book(DICE, Die="Sheet1!$A$1", Four="Sheet1!$B$3", Both="Sheet1!$A$1:$A$2")
    assert list(summarise(named, [], 5, 1).cells) == ["Die"]


def test_or_else_the_cells_that_gather_many_draws_with_their_labels():
    trials = {"A1": "Die", "B1": "So far"} | column("A", "=RANDBETWEEN(1,6)", 2, 301)
    trials |= column("B", "=N(B{p})+A{r}", 2, 301) | column("C", "=A{r}=6", 2, 301)
    results = {"E1": "Mean:", "G1": "=AVERAGE(A2:A301)", "E4": "Doubled", "E5": "=2*G1"}
    cells = summarise(make_book(trials | results, Die="Sheet1!$A$2"), [], 5, 1).cells
    labels = {"Sheet1!G1": "Mean", "Sheet1!E5": "Doubled", "Sheet1!B301": "So far"}
    assert {name: cell.label for name, cell in cells.items()} == labels


def test_what_is_stopped_is_grouped_by_cause_over_the_whole_workbook():
    stopped = column("B", "=INDIRECT(A{r})", 2, 4) | {"C1": "=B3", "D9": '="1/2"+A1'}
    summary = summarise(make_book({"A1": "=RAND()"} | stopped), ["A1"], 5, 1)
    assert summary.formulas == 6
    assert [(s.count, s.first) for s in summary.stopped] == [(4, "Sheet1!B2"), (1, "Sheet1!D9")]
    assert "INDIRECT" in summary.stopped[0].cause and len(summary.warnings) == 2


def test_a_workbook_with_no_draws_says_so():
    summary = summarise(make_book({"A1": "=2+2"}), [], 5, 1)
    assert summary.cells["Sheet1!A1"].mean == 4 and "no random draws" in summary.warnings[0]


def test_a_stopped_cell_has_a_problem_and_no_figures():
    summary = summarise(make_book({"A1": "=NOW()", "A2": "=A1", "A3": "=1"}), ["A2:A3"], 5, 1)
    stopped, sound = summary.cells.values()
    assert (stopped.mean, sound.mean) == (None, 1)
    assert stopped.problem.startswith("Sheet1!A1: ")
    assert [(group.first, group.count) for group in summary.stopped] == [("Sheet1!A1", 2)]
    assert stopped.problem in summary.warnings[0] and "2 cells" in summary.warnings[0]


@pytest.mark.parametrize(
    "reference", ["Two dice!B1", "'Two dice!B1'", "'two dice'!$b$1", "'Two dice'!B:B"]
)
def test_ways_to_name_a_cell(reference):
    assert cells_of(make_book(DICE), reference) == [at("Two dice!B1")]


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        ("Totl", "did you mean 'Total'"),
        ("Shet1!A1", "did you mean 'Sheet1'"),
        ("A1", "name its sheet"),
        ("1+", "does not stand for a cell"),
        ("Broken", "does not stand for a cell"),
        ("Sheet1!A1:XFC1000000", "more than 2,000,000 cells"),
        ("Sheet1!A1:A5000", "over 2,000 cells"),
    ],
)
def test_a_bad_reference_is_explained(reference, message):
    with pytest.raises(InputError, match=message):
        summarise(make_book(DICE, Total="Sheet1!$A$1", Broken="#REF!"), [reference], 5, 1)


def test_a_tally_stays_close_when_it_runs_out_of_room():
    numbers, tally = 1e9 + rng().normal(size=100_000), CellTally(room=2000)
    for part in np.split(numbers, 50):
        tally.add_numbers(part)
    assert not tally.is_exact
    assert tally.sd == pytest.approx(numbers.std(ddof=1))
    for percent in (2.5, 50, 97.5):
        assert (numbers <= tally.percentile(percent)).mean() == pytest.approx(
            percent / 100, abs=0.003
        )
    assert sum(times for *_, times in tally.histogram()) == len(numbers)


@pytest.mark.parametrize("constant", [6.0**52, 0.1, -1 / 3, 1e-300, 1.7e308, -1.7e308])
def test_a_tally_of_a_constant_has_its_value_and_no_spread(constant):
    tally = CellTally(room=10)
    for batch_size in (1000, 7, 333, 1):
        tally.add_numbers(np.full(batch_size, constant))
        assert (tally.mean, tally.sd) == (constant, 0)


def test_a_cell_that_never_changes_has_no_spread():
    book = make_book({"A1": "=6^52", "A2": "=A1+0*RAND()"})
    for found in summarise(book, ["A1:A2"], 1000, 1).cells.values():
        assert (found.mean, found.sd) == (found.minimum, 0)
        assert found.mean == pytest.approx(6**52)


def test_a_tally_lumps_rare_texts_together():
    tally = CellTally(room=10)
    for number in range(1000):
        tally.add_other(str(number), 1)
    assert tally.others[OTHER_TEXT] == 1000 - MOST_TEXTS
