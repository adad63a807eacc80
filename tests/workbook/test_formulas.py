"""The text of the formula that an expression becomes."""

import pytest

from dicebook.workbook.formulas.inexact import InexactNames
from dicebook.workbook.formulas.pools import PoolCells
from dicebook.workbook.formulas.translator import Translator
from tests.games import game_from

DICE = "[dice]\na = { sides = 6 }\nb = { sides = 6 }\npool = { sides = 6, count = 3 }\n"


def formula_of(text, gaps=False):
    tree = game_from(f"{DICE}[turn]\nscore = '{text}'").parts[0].rules.score.tree
    pool = PoolCells(["C1", "D1", "E1"], gaps)
    cells = {"a": "A1", "b": "B1"}
    translate = Translator(cells.get, lambda name: pool, InexactNames(frozenset()))
    return translate(tree)


@pytest.mark.parametrize(
    ("text", "formula"),
    [
        ("abs(a - 7 / 2)", "ABS(A1-3.5)"),
        ("a - (b - 1)", "A1-(B1-1)"),
        ("-a ** 2", "-(A1^2)"),
        ("(-a) ** 2", "(-A1)^2"),
        ("a ** b ** 2", "A1^(B1^2)"),
        ("a // b", "INT(A1/B1)"),
        ("a < b < 5", "IF(AND(A1<B1,B1<5),1,0)"),
        ("(a > 3) * 2", "IF(A1>3,1,0)*2"),
        ("a * (1 / 3)", "A1*(1/3)"),
        ("a / 10 == 0.3", "IF(ROUND(A1/10-0.3,9)=0,1,0)"),
        ("a != b and 6 // (a - b) > 1", "IF(IF(A1<>B1,INT(6/(A1-B1))>1,FALSE),1,0)"),
        ("sum_highest(pool, 2)", "MAX(C1:E1)+LARGE(C1:E1,2)"),
    ],
)
def test_translation(text, formula):
    assert formula_of(text) == formula


def test_a_pool_with_gaps_guards_large():
    assert formula_of("highest(pool, 2)", gaps=True) == "IF(COUNT(C1:E1)<2,0,LARGE(C1:E1,2))"
