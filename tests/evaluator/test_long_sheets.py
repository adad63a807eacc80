"""The short cuts for ranges that are read again and again, and for rows that are all blank."""

import random
from itertools import product

import numpy as np
import pytest

from dicebook.evaluator import Calculator, ErrorValue
from dicebook.evaluator.arrays import distinct, store
from dicebook.evaluator.engine import schedule
from dicebook.evaluator.syntax.tree import Reference
from tests.evaluator.books import at, column, make_book, recalculate, rng, same

LAST = 40
KEYS = [1, 2, 3, 2.5, 0, -0.0, 0.3, 0.1 + 0.2, "2", "Ann", "ANN", "Bob", "", None, True]
AMOUNTS = [1, 5, -2, 0.1, "", "", "7", None, True]
CRITERIA = [*KEYS, "<=2", "<>2", "<>", "=", "a*", ">Ann", "#N/A", ErrorValue.NA]
FORMULAS = [
    "SUMIF(<A>,E{r},<C>)",
    "SUMIF(<A>,E{r})",
    "SUMIF(<A>,F{r},<C>)",
    'SUMIF(<A>,"<="&ROW(),<C>)',
    'SUMIFS(<C>,<A>,E{r},<B>,"Ann")',
    "SUMIFS(<C>,<A>,E{r},<B>,F{r})",
    "SUMIF($A$2:$B$40,E{r},$B$2:$C$40)",
    "SUMIF(A:A,E{r},C:C)",
    "SUMIF(<E>,A{r},<E>)",
    "COUNTIF(<A>,E{r})",
    "COUNTIF($A$2:$A$900,E{r})",
    "COUNTIFS(<A>,E{r},<C>,F{r})",
    "AVERAGEIF(<A>,E{r},<C>)",
    "MAXIFS(<C>,<A>,E{r})",
    "MINIFS(<C>,<B>,F{r})",
    'IF(A{r}="","",SUMIF(<A>,E{r},<C>))',
    'IF(A{r}="","",SUMIF(<A>,F{r},<C>))',
    "SUM(C$2:C{r})",
    "SUM(C$9:C{r})",
    "MAX(C$2:C{r})-AVERAGE(C$1:C{p})",
    "COUNTIF(A$2:A{r},E{r})",
    'COUNTIF(C$1:C{p},">"&ROW()/8+N(C{r}))',
    'IF(A{r}="","",COUNT(B$2:B{r}))',
]


def filled_down(formula):
    """A formula down column H, with <A> standing for all of column A's rows, fixed with `$`."""
    for letter in "ABCE":
        formula = formula.replace(f"<{letter}>", f"${letter}$2:${letter}${LAST}")
    return column("H", "=" + formula, 2, LAST)


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize(("seed", "times"), [(1, 1), (2, 30), (3, 30), (4, 30)])
def test_the_short_cuts_give_what_the_plain_way_does(formula, seed, times, monkeypatch):
    """Columns A and B hold keys, and C amounts. They copy random inputs from W, X and Y.

    Column E holds fixed criteria, and F criteria that differ between recalculations.
    """
    chooser = random.Random(seed)
    errors = [ErrorValue.NA, ErrorValue.DIV0]
    amounts = AMOUNTS + errors if seed == 3 else AMOUNTS
    pools = {"W": KEYS + errors, "X": ["Ann", "ANN", "Bob"], "Y": amounts}
    pools = {letter: chooser.sample(pool, min(len(pool), 11)) for letter, pool in pools.items()}
    inputs = {
        at(f"{letter}{row}"): np.array(chooser.choices(pool, k=times), object)
        for letter, pool in (pools | {"F": CRITERIA}).items()
        for row in range(2, 25)
    }
    contents = {"A39": 2, "C39": 100} | filled_down(formula)
    for letter, source in zip("ABC", pools, strict=True):
        contents |= column(letter, f'=IF({source}{{r}}="","",{source}{{r}})', 2, LAST - 4)
    book = make_book(contents)
    book.constants |= {at(f"E{r}"): one for r, one in enumerate(CRITERIA, 2) if one is not None}
    cells = [at(f"H{row}") for row in range(2, LAST + 1)]

    def results():
        run = Calculator(book).recalculate(times, rng(), inputs=inputs)
        assert not run.problems
        return run.values(cells).ravel()

    monkeypatch.setattr(store, "PIECE", 100)
    quick = results()
    # With no range taken for a fixed or a growing one, each formula reads its cells afresh.
    monkeypatch.setattr(Reference, "has_fixed_rows", False)
    monkeypatch.setattr(Reference, "is_growing", False)
    assert all(map(same, quick, results()))


# What a log's first column shows once play is over, as a formula spells it.
ENDS = {"": '""', 0: "0"}


def log_of_rolls(end, last=400):
    """Ten rounds, each of as many rolls as it takes to get over 2, in a log with rows to spare."""
    return {
        "A1": 0,
        "C1": 0,
        **column("A", '=IF(C{p}="",A{p},IF(A{p}<10,A{p}+1,' + ENDS[end] + "))", 2, last),
        **column("B", "=IF(A{r}=" + ENDS[end] + ',"",RANDBETWEEN(1,6))', 2, last),
        **column("C", '=IF(B{r}="","",IF(B{r}>2,B{r},""))', 2, last),
        **column("E", f"=SUMIF($A$2:$A${last},ROW()-1,$C$2:$C${last})", 2, 11),
        **column("F", "=SUM(E$2:E{r})", 2, 11),
    }


@pytest.mark.parametrize("times", [1, 50, 2500])
@pytest.mark.parametrize("end", ENDS)
def test_a_log_of_rolls_gives_each_round_its_score(times, end, monkeypatch):
    monkeypatch.setattr(schedule, "BAND", 16)
    log, dice = Calculator(make_book(log_of_rolls(end))), rng().integers(1, 7, (399, times))
    run = log.recalculate(times, rng(), draws=dict(zip(log.draws, dice, strict=True)))
    scores = np.array([rolls[rolls > 2][:10] for rolls in dice.T]).T
    assert np.array_equal(run.numbers(at(f"E{row}") for row in range(2, 12)), scores)
    assert np.array_equal(run.numbers([at("F11")])[0], scores.sum(axis=0))
    assert run.equals(map(at, ["B400", "C400"]), "").all()
    assert run.equals([at("A400")], end).all()


@pytest.mark.parametrize("times", [1, 50])
def test_a_counter_that_leaves_0_again_is_followed(times, monkeypatch):
    monkeypatch.setattr(schedule, "BAND", 16)
    contents = log_of_rolls(0) | column("A", '=IF(C{p}="",A{p}+(D{r}="again"),0)', 2, 400)
    book = make_book(contents | {"D300": "again", "G1": '=IF(A1=0,"",1)', "G2": '=G1&"x"'})
    run = Calculator(book).recalculate(times, rng())
    assert run.equals([at("B299")], "").all()
    assert (run.numbers([at("B300")]) >= 1).all()
    assert run.equals([at("G2")], "x").all()


@pytest.mark.parametrize("end", ENDS)
def test_the_spare_rows_of_a_log_take_next_to_no_memory(end):
    """They would, if they were calculated, or if each SUMIF read its ranges for itself."""
    short, long = (recalculate(log_of_rolls(end, last), times=500) for last in (200, 5_000))
    assert long.peak_bytes < 1.2 * short.peak_bytes


@pytest.mark.parametrize("symbol", ["<", "<=", "=", "<>"])
def test_empty_text_among_numbers_compares_as_it_does_alone(symbol):
    pairs = list(product(["", -1, 2.5, 2.0**60], repeat=2))
    left, right = np.array(pairs, object).T
    inputs = {at("A1"): left, at("B1"): right}
    run = recalculate({"C1": f"=A1{symbol}B1"}, len(pairs), inputs=inputs)
    alone = [recalculate({"A1": a, "B1": b, "C1": f"=A1{symbol}B1"}) for a, b in pairs]
    assert run.values([at("C1")])[0].tolist() == [one.value(at("C1")) for one in alone]


@pytest.mark.parametrize("values", [range(9), [0.0, -0.0, -1, 2.5, 1e300]], ids=["small", "any"])
def test_equal_rows_keep_one_number_from_call_to_call(values):
    rows, chance = distinct.DistinctRows(), rng()
    for size in (10, 500, 500):
        columns = chance.choice(np.array(values, float), size=(2, size))
        numbers = rows.number(list(columns))
        assert np.array_equal(rows.columns[:, numbers], columns)
    assert len(rows.numbers) == len(values) ** 2


@pytest.mark.parametrize("leaves", ["=A{r}+RANDBETWEEN(1,60)", "=RANDBETWEEN(1,900)"])
def test_a_queue_counts_and_adds_up_those_who_are_still_there(leaves):
    sheet = column("A", "=N(A{p})+RANDBETWEEN(1,8)-(MOD(ROW(),50)=0)*99", 2, 301)
    sheet |= column("B", leaves, 2, 301) | column("C", '=COUNTIF(B$1:B{p},">"&A{r})', 2, 301)
    sheet |= column("D", '=SUMIFS(A$1:A{p},B$1:B{p},">="&A{r},A$1:A{p},"<"&A{r})', 2, 301)
    run = recalculate(sheet, times=7)
    comes, goes, counts, sums = run.numbers(map(at, sheet)).reshape(4, 300, 7)
    for row, now in enumerate(comes):
        assert (counts[row] == (goes[:row] > now).sum(axis=0)).all()
        assert np.allclose(
            sums[row], (comes[:row] * (goes[:row] >= now) * (comes[:row] < now)).sum(0)
        )


@pytest.mark.parametrize(("function", "count"), [("COUNTA", 1999), ("COUNTBLANK", 1)])
def test_a_running_count_goes_on_from_the_row_above(function, count):
    """If each row began afresh, each would keep a result of its own, and take more memory."""

    def running(name):
        dice = column("A", "=RANDBETWEEN(1,6)", 2, 2000)
        return recalculate(dice | column("B", f"={name}(A$1:A{{r}})", 2, 2000), times=100)

    run = running(function)
    assert run.value(at("B2000")) == count
    assert run.peak_bytes < 1.1 * running("COUNT").peak_bytes


@pytest.mark.parametrize(
    "formula",
    [
        "=K{r}+ROW()",
        '=IF(K{r}="","",K{r})',
        '=IF(K{r}="","",K{p})',
        '=IF(K{r}<>"",1,2)',
        "=IF(K{r}=0,1,2)",
        "=IF(K{r}=0,1,SUM(K{r}))",
        "=IF(K{r}=2,1,0)",
        '=IF(K{r}&""="",1,K{p}<>0)',
        "=ISNUMBER(K{r})*(K{p}=0)",
    ],
)
def test_a_log_gives_the_same_in_one_recalculation_as_in_several(formula):
    chance = random.Random(1)
    rows = range(2, 200)
    contents = {f"K{row}": chance.choice([*KEYS, -1, ErrorValue.NA]) for row in rows}
    contents = {cell: value for cell, value in contents.items() if value is not None}
    # Each row reads the one above, so that the two columns are calculated a cell at a time.
    for row in rows:
        inner = formula.format(r=row, p=row - 1).removeprefix("=")
        contents[f"A{row}"] = f"=IF(ISERROR(B{row - 1}),0,0)"
        contents[f"B{row}"] = f"=IF(A{row}=0,{inner})"
    cells = [at(f"B{row}") for row in rows]
    once, twice = (recalculate(contents, times).values(cells)[:, 0].tolist() for times in (1, 2))
    assert once == twice
    assert len(set(once)) > 1
