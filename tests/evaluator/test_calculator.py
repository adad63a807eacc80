"""Recalculating a book: chosen draws, inputs, tracing, problems and batches."""

import numpy as np
import pytest

from dicebook.evaluator import Calculator, Draw, ErrorValue, runner
from tests.evaluator.books import at, column, make_book, recalculate, rng

# Two players take turns. A turn is re-rolled once on a 1, or on a 1 or 2 by whoever is behind.
DUEL = {
    "Z1": 6,
    **column("A", "=RANDBETWEEN(1,sides)", 2, 31),
    **column("B", '=IF(A{r}<=IF(N(E{p})<3*(ROW()-2),2,1),"again","")', 2, 31),
    **column("C", '=IF(B{r}="again",RANDBETWEEN(1,sides),"")', 2, 31),
    **column("D", '=INDEX(A{r}:C{r},2*COUNTIF(A{r}:C{r},"ag*")+1)', 2, 31),
    **column("E", "=N(E{p})+D{r}", 2, 31),
}


@pytest.fixture
def duel():
    return Calculator(make_book(DUEL, sides="Sheet1!$Z$1"))


def play(first, second):
    total = 0
    for turn, (die, again) in enumerate(zip(first, second, strict=True)):
        total += again if die <= (2 if total < 3 * turn else 1) else die
    return total


@pytest.mark.parametrize("times", [1, 200])
def test_chosen_dice_go_through_rows_that_read_the_row_above(duel, times):
    dice = rng().integers(1, 7, (60, times))
    draws = dict(zip(duel.draws, dice, strict=True))
    run = duel.recalculate(times, rng(), draws=draws, watch=[at("E31")])
    assert run.numbers([at("E31")])[0].tolist() == [play(d[:30], d[30:]) for d in dice.T]


@pytest.mark.parametrize("times", [500, 5000])
def test_each_draw_is_fair_and_its_own(times):
    contents = column("A", "=RANDBETWEEN(1,6)*10+RANDBETWEEN(1,6)", 1, 2) | {"B1": "=RAND()"}
    first, second, share = recalculate(contents, times).numbers(map(at, ["A1", "A2", "B1"]))
    pairs, counts = np.unique([first, second], return_counts=True)
    assert pairs.tolist() == [10 * a + b for a in range(1, 7) for b in range(1, 7)]
    assert ((counts - times / 18) ** 2 / (times / 18)).sum() < 75  # chi-squared, 35 degrees
    assert abs(np.corrcoef(first, second)[0, 1]) < 4 / times**0.5
    assert 0 <= share.min() < 0.02 < 0.98 < share.max() < 1


def test_the_same_seed_gives_the_same_run(duel):
    one, again, other = (duel.recalculate(9, rng(s)).numbers([at("E31")]) for s in (1, 1, 2))
    assert one.tolist() == again.tolist() != other.tolist()


def test_draws_that_are_not_chosen_are_rolled(duel):
    draws = {Draw(at("A3"), 0, "RANDBETWEEN"): np.array([6, np.nan] * 100)}
    rolled, fed = duel.recalculate(200, rng(), draws=draws).numbers([at("A2"), at("A3")])
    assert set(fed[::2]) == {6}
    assert set(fed[1::2]) == set(rolled) == {1, 2, 3, 4, 5, 6}


def test_inputs_replace_constants_formulas_and_blanks():
    contents = {"A1": 1, "A2": "=RAND()", "A4": "=NOPE()", "B1": "=SUM(A1:A4)"}
    inputs = {at("A1"): 10, at("A2"): np.array([1, 2]), at("A3"): 100, at("A4"): "text"}
    assert recalculate(contents, 2, inputs=inputs).values([at("B1")]).tolist() == [[111, 112]]


def test_an_input_in_the_middle_of_a_column_of_copies():
    run = recalculate(
        column("A", "=A{p}+1", 2, 6), 2, inputs={at("A4"): np.array([10, "x"], object)}
    )
    assert run.values([at("A3"), at("A6")]).tolist() == [[2, 2], [12, ErrorValue.VALUE]]


def test_bounds():
    draws = ["1,A1*2", "0.5,A1", "1,B1", "1,RANDBETWEEN(2,3)", "2,1", "1,A2"]
    contents = {f"B{row}": f"=RANDBETWEEN({text})" for row, text in enumerate(draws, 1)}
    book = Calculator(make_book(contents | {"A1": "=1+2", "A2": "=NOPE()", "C1": "=RAND()"}))
    found = [book.bounds(draw) for draw in book.draws]
    assert found == [(1, 6), (1, 3), None, None, (2, 3), None, None, (0, 1)]


def test_precedents_and_dependents_mirror_each_other(duel):
    assert duel.precedents(at("D5")) == [at("A5"), at("B5"), at("C5")]
    assert duel.dependents(at("E5")) == [at("B6"), at("E6")]
    cells = [*duel.book.formulas, at("Z1")]
    forward = {(a, b) for a in cells for b in duel.dependents(a)}
    assert forward == {(a, b) for b in cells for a in duel.precedents(b) if a in cells}


def test_randomness_is_traced_cell_by_cell():
    book = Calculator(make_book({"A1": 1, "A2": "=RAND()"} | column("B", "=A{r}", 1, 2)))
    assert book.random_cells == {at("A2"), at("B2")}
    assert [book.is_random(at(address)) for address in ("B1", "B2", "C9")] == [False, True, False]


@pytest.mark.parametrize(
    ("formula", "kind", "detail"),
    [
        ("=1+INDIRECT(Z1)", "unsupported function", "INDIRECT"),
        ("=B2", "circular reference", "Sheet1!B2"),
        ("=SUM(A:A)", "circular reference", "this cell alone"),
        ("=[1]Other!A1", "outside link", "another workbook"),
        ("='[Other.xlsx]A b'!A1", "outside link", "another workbook"),
        ("=SUMPRODUCT(IF(Z1:Z3>0,1,0))", "array formula", "IF"),
        ("=SUM(1", "syntax", "ends too soon"),
        ("=ABS(1,2)", "syntax", "ABS"),
        ("=nothing", "unknown name", "nothing"),
        ("=Gone!A1", "unknown name", "Gone"),
        ("=SUM(Rolls[Die])", "unknown name", "no table Rolls"),
        ('=TEXT(1,"yyyy")', "unsupported", "yyyy"),
        ('="1/2"+0', "unsupported", "regional"),
    ],
)
def test_a_problem_stops_only_the_cells_that_depend_on_it(formula, kind, detail):
    contents = {"A1": 1, "A2": formula, "A3": 3, "C1": "=COUNT(B1:B3)"}
    run = recalculate(contents | column("B", "=IFERROR(A{r}*2,0)", 1, 3), times=2)
    assert set(run.problems) == {at("A2"), at("B2"), at("C1")}
    problem = run.problems[at("C1")]
    assert (problem.kind, problem.cell) == (kind, at("A2"))
    assert detail in str(problem)
    assert run.values(map(at, ["B1", "B2", "B3"]))[:, 0].tolist() == [2, ErrorValue.UNKNOWN, 6]


@pytest.mark.parametrize("branch", ["0*RAND()+1", "LET(x,1,x)"])
def test_a_coin_in_a_running_total_is_fair_whatever_its_branch_holds(branch):
    heads = column("A", f"=N(A{{p}})+IF(RANDBETWEEN(1,2)=1,{branch},0)", 2, 1001)
    assert 420 < recalculate(heads).value(at("A1001")) < 580


def test_a_problem_with_one_value_spares_the_other_copies():
    run = recalculate({"A1": "2", "A2": "3/4"} | column("B", "=A{r}+1", 1, 2))
    assert (run.value(at("B1")), set(run.problems)) == (3, {at("B2")})


def test_names_may_hold_formulas_and_belong_to_one_sheet():
    contents = {"A1": "=Twice+1", "Other!A1": "=rate", "B1": 4, "C1": "=loop"}
    book = make_book(contents, rate="Sheet1!$B$1", twice="rate*2", loop="loop+1")
    book.local_names["Other"] = {"rate": "7"}
    run = Calculator(book).recalculate(1, rng())
    assert [run.value(at("A1")), run.value(at("Other!A1"))] == [9, 7]
    assert run.problems[at("C1")].kind == "circular reference"


def test_names_that_double_one_another_are_refused():
    names = {f"n_{n}": f"n_{n + 1}+n_{n + 1}" for n in range(50)} | {"n_50": "1"}
    assert Calculator(make_book({"A1": "=n_0"}, **names)).problems[at("A1")].kind == "syntax"


@pytest.mark.parametrize("times", [1, 2])
def test_a_running_total_down_ten_thousand_rows(times):
    contents = column("A", "=RANDBETWEEN(1,6)", 2, 10_001) | column("B", "=B{p}+A{r}", 2, 10_001)
    run = recalculate(contents | {"C1": "=SUM(A:A)"}, times)
    assert run.value(at("B10001")) == run.value(at("C1")) > 30_000


def test_ranges_of_many_rows():
    contents = column("A", '=IF(RAND()<0.5,"",RANDBETWEEN(1,999))', 2, 600)
    contents |= {"A601": "text", "A700": 5, "C1": "=1/0"}
    formulas = ["SUM(A:B)", "MIN(A:A)", 'COUNTIF(A1:A900,"")', "LARGE(A:A,1)", "MAX(A:C)"]
    run = recalculate(contents | {f"E{r}": f"={text}" for r, text in enumerate(formulas, 1)}, 7)
    numbers = run.numbers(at(f"A{row}") for row in range(1, 901))
    blanks = np.isnan(numbers).sum(0) - 1
    expected = [np.nansum(numbers, 0), np.nanmin(numbers, 0), blanks, np.nanmax(numbers, 0)]
    assert np.array_equal(run.numbers(at(f"E{row}") for row in range(1, 5)), expected)
    assert run.value(at("E5")) is ErrorValue.DIV0


def test_rows_may_read_the_row_below():
    contents = {f"A{row}": f"=A{row + 1}+1" for row in range(1, 3001)}
    assert recalculate(contents).value(at("A1")) == 3000


def test_stored_results_are_ignored():
    book = make_book({"A1": "=1+1", "A2": "=A1"})
    book.stored[at("A1")] = 99
    assert Calculator(book).recalculate(1, rng()).value(at("A2")) == 2


def test_a_run_gives_numbers_words_and_matches():
    run = recalculate({"A1": 2, "A2": "stop", "A3": '=""', "A4": "=A1=2"}, 2)
    cells = [at(f"A{row}") for row in range(1, 6)]
    assert run.values(cells)[:, 1].tolist() == [2, "stop", "", True, None]
    assert np.isnan(run.numbers(cells)[:, 0]).tolist() == [False, True, True, True, True]
    assert run.first(1).values(cells).tolist() == [[2], ["stop"], [""], [True], [None]]
    assert run.equals(cells, "").sum() == run.equals(cells, 2).sum() == 2


def test_cells_come_back_in_the_order_asked_for(duel):
    run, cells = duel.recalculate(3, rng()), sorted(duel.book.formulas)
    assert run.values(cells)[:, 2].tolist() == [run.value(cell, 2) for cell in cells]


def test_a_cell_that_was_not_watched_is_refused(duel):
    with pytest.raises(KeyError, match="not watched"):
        duel.recalculate(2, rng(), watch=[at("E31")]).value(at("C2"))


def test_batches_keep_to_their_memory_even_after_a_misleading_start(monkeypatch):
    monkeypatch.setattr(runner, "USUAL_BYTES", 1_000_000)
    monkeypatch.setattr(runner, "MOST_BYTES", 1_500_000)
    contents = {"A1": "=RAND()", **column("B", '=IF($A$1<0.6,"",1)', 1, 20)}
    for left, letter in zip("BCDEFGHIJKLMNOPQRSTUVWX", "CDEFGHIJKLMNOPQRSTUVWXY", strict=True):
        contents |= column(letter, f'=IF({left}{{r}}="","",{left}{{r}}+1)', 1, 20)
    book = Calculator(make_book(contents | {"Z1": "=SUM(B1:B20)+COUNT(B1:Y1)"}))
    runs = list(book.batches(5000, rng(), watch=[at(f"{c}1") for c in "CDEFGHIJKLMNOPQRSTUVWXY"]))
    assert runs[0].value(at("Y1")) == ""
    assert sum(run.times for run in runs) == 5000
    assert max(run.peak_bytes for run in runs) <= 1_500_000


@pytest.mark.parametrize(
    ("reader", "shown"), [("=A1+1", 8), ("=FORMULATEXT(A1)", "=7"), ("=SUBTOTAL(9,A1:A2)", 7)]
)
def test_a_calculator_like_another_follows_its_own_cells(reader, shown):
    earlier = Calculator(make_book({"A1": "=SUBTOTAL(9,C1)" if shown == 7 else "=1", "B1": reader}))
    later = Calculator(make_book({"A1": "=7", "B1": reader}), earlier)
    assert later.recalculate(1, rng()).value(at("B1")) == shown


def test_a_column_depends_on_a_draw_only_in_the_rows_that_read_one():
    cells = {**column("A", "=RAND()", 2, 4), **column("B", "=A{r}", 2, 4), "A5": 1}
    random = Calculator(make_book(cells | column("C", "=B{r}+A{r}", 2, 5))).random_cells
    assert random == {at(f"{letter}{row}") for letter in "ABC" for row in (2, 3, 4)}
