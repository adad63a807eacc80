"""Every operator and function, from one table, in the rules, on arrays and as a formula."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

from dicebook.evaluator import Calculator
from dicebook.game.expression import Call, Kind, Name, walk
from dicebook.game.functions import FUNCTIONS, GameFunction, Takes
from dicebook.simulation.encoding import column_of, decode, encode
from dicebook.simulation.expressions import apply, evaluate
from dicebook.simulation.pool_functions import ABSENT
from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.pools import PoolCells
from dicebook.workbook.formulas.tallies import TallyCells
from dicebook.workbook.formulas.translator import Translator
from tests.evaluator.books import at, make_book, rng, save
from tests.games import game_from
from tests.oracles import recalculate_in_ironcalc

DICE = """
[tables]
prize = { 2 = 0.5, -4 = 7 }
side = { Heads = "up" }
[dice]
a = { sides = 6 }
b = { sides = 6 }
coin = { faces = ["heads", "tails"] }
pool = { sides = 6, count = 5 }
few = { faces = [-4, -2, 5], count = 4 }
none = { sides = 6, count = 2 }
coins = { faces = ["heads", "tails"], count = 4 }
"""
SINGLE = {"a": 2, "b": 5, "coin": "heads"}
# None is a die that has left the table.
POOLS = {
    "pool": (3, 6, 3, 1, 6),
    "few": (None, -2, None, -4),
    "none": (None, None),
    "coins": ("tails", None, "heads", "tails"),
}
VALUES = {
    "a + b": 7,
    "a - b": -3,
    "a * b": 10,
    "a / b": Fraction(2, 5),
    "a / 20 + 0.2 == 0.3": 1,
    "-b // a": -3,
    "(b / 10 + 0.1) // 0.2": 3,
    "-b % 3": 1,
    "b % -3": -1,
    "mod(b / 10, 0.2)": Fraction(1, 10),
    "-a ** 2": -4,
    "a ** 3 ** 2": 512,
    "a ** -2": Fraction(1, 4),
    "abs(a - b)": 3,
    "round(b / a)": 3,
    "round(-b / a)": -3,
    "round(b / 3, 2)": Fraction(167, 100),
    "round(b * 5, -1)": 30,
    "floor(-b / a)": -3,
    "ceil(b / a)": 3,
    "ceil(-b / a)": -2,
    "1 < a < b <= 5": 1,
    "1 < b < a": 0,
    "(a < 2) + (a <= 2) * 2 + (a > 2) * 4 + (a >= 2) * 8": 10,
    "(a == 2) + (a != 2) * 2 + (a == b) * 4 + (a != b) * 8": 9,
    "not a > b": 1,
    "a in (1, 2) and b not in [5]": 0,
    "6 in pool and 2 not in pool": 1,
    "a == 2 or 1 / (a - 2) > 0": 1,
    "a != 2 and 1 / (a - 2) > 0": 0,
    "7 if coin == 'Heads' else 8": 7,
    "sum(pool, a)": 21,
    "sum(few)": -6,
    "sum(none)": 0,
    "max(a, b / 2)": Fraction(5, 2),
    "max(pool)": 6,
    "max(few)": -2,
    "max(none)": 0,
    "min(a, b, 3)": 2,
    "min(pool, b)": 1,
    "min(none, b)": 5,
    "size(pool)": 5,
    "size(few)": 2,
    "size(coins)": 3,
    "count(pool, 3, 6)": 4,
    "count(pool, b / 2)": 0,
    "count(pool, b) + count(pool, b + 1)": 2,
    "count(none, 0)": 0,
    "count(coins, 'TAILS')": 2,
    "at_least(pool, 3)": 4,
    "at_least(pool, b * 0.7)": 2,
    "at_least(few, -3)": 1,
    "highest(pool)": 6,
    "highest(pool, 3)": 3,
    "highest(pool, 6)": 0,
    "highest(few, 2)": -4,
    "highest(few, 3)": 0,
    "lowest(pool, 2)": 3,
    "lowest(few)": -4,
    "lowest(none)": 0,
    "sum_highest(pool, 3)": 15,
    "sum_lowest(pool, 2)": 4,
    "highest_up_to(pool, b)": 3,
    "highest_up_to(few, -5)": 0,
    "lookup(prize, a, 9)": Fraction(1, 2),
    "lookup(prize, b, a + 1)": 3,
    "lookup(prize, (b / 10 + 0.1) / 0.3, 0)": Fraction(1, 2),
    "lookup(side, coin, 'down') == 'up'": 1,
    "most_alike(pool)": 2,
    "most_alike(coins)": 2,
    "most_alike(none)": 0,
    "commonest(pool)": 6,
    "commonest(few)": -2,
    "commonest(none)": 0,
    "distinct(pool)": 3,
    "distinct(coins)": 2,
    "distinct(none)": 0,
}
EXPRESSIONS = {
    text: game_from(f'{DICE}[turn]\nscore = "{text}"').parts[0].rules.score for text in VALUES
}
CELLS = {
    name: [f"{letter}{row}" for letter in "ABCDE"[: len(POOLS.get(name, [name]))]]
    for row, name in enumerate(SINGLE | POOLS, start=1)
}
translate = Translator(
    lambda name: CELLS[name][0],
    lambda name: PoolCells(CELLS[name], None in POOLS[name]),
    InexactNames(frozenset()),
)


def in_the_rules(expression):
    on_table = {name: tuple(f for f in faces if f is not None) for name, faces in POOLS.items()}
    return expression(SINGLE | on_table)


def array_of(faces):
    return np.array([[ABSENT if face is None else encode(face)] for face in faces])


def on_arrays(expression):
    scope = {name: column_of([face]) for name, face in SINGLE.items()}
    scope |= {name: array_of(faces) for name, faces in POOLS.items()}
    return decode(evaluate(expression, scope).item())


def book_with(expression):
    contents = {CELLS[name][0]: face for name, face in SINGLE.items()}
    for name, faces in POOLS.items():
        contents |= zip(CELLS[name], ('=""' if f is None else f for f in faces), strict=True)
    contents |= {"J1": 2, "K1": 0.5, "J2": -4, "K2": 7, "J3": "Heads", "K3": "up"}
    formula = (
        translate(expression.tree).replace("Table_prize", "J1:K2").replace("Table_side", "J3:K3")
    )
    return make_book(contents | {"H1": f"={formula}"})


@pytest.mark.parametrize("text", VALUES)
def test_the_three_back_ends_give_the_known_value(text, tmp_path):
    expression, value = EXPRESSIONS[text], VALUES[text]
    assert in_the_rules(expression) == value
    assert on_arrays(expression) == value
    book, near = book_with(expression), pytest.approx(float(value))
    assert Calculator(book).recalculate(1, rng()).value(at("H1")) == near
    assert recalculate_in_ironcalc(save(book, tmp_path / "book.xlsx"))[at("H1")] == near


def test_the_table_leaves_no_function_out():
    nodes = (node for expression in EXPRESSIONS.values() for node in walk(expression.tree))
    called = {node.function for node in nodes if isinstance(node, Call)}
    assert called | {"empty tally", "tally with"} == {*FUNCTIONS, "if", "and", "or"}


@pytest.mark.parametrize("text", [text for text in VALUES if "(pool" in text])
def test_a_tally_of_the_same_dice_gives_the_same_value(text):
    counts = {face: f"{letter}9" for face, letter in zip(range(1, 7), "ABCDEF", strict=True)}
    of_tally = replace(translate, pool=lambda _: TallyCells(counts, Name("b", Kind.NUMBER)))
    contents = {CELLS[name][0]: face for name, face in SINGLE.items()}
    contents |= {cell: POOLS["pool"].count(face) for face, cell in counts.items()}
    book = make_book(contents | {"H1": "=" + of_tally(EXPRESSIONS[text].tree)})
    assert Calculator(book).recalculate(1, rng()).value(at("H1")) == VALUES[text]


def test_a_new_function_works_on_arrays_and_never_gets_anothers_formula(monkeypatch):
    span = GameFunction(lambda pool: max(pool) - min(pool), (Takes.POOL,))
    monkeypatch.setitem(FUNCTIONS, "span", span)
    assert apply("span", array_of(POOLS["pool"])).tolist() == [5]
    for argument in (Name("pool", Kind.POOL), Name("a", Kind.NUMBER)):
        with pytest.raises(NotImplementedError, match="span"):
            translate(Call("span", (argument,), Kind.NUMBER))
