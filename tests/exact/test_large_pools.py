"""Pools that are worked out face by face, and named dice that land as a pool."""

import math
from collections import Counter
from fractions import Fraction
from itertools import product

import pytest
from pytest import approx

from dicebook.exact import solve_part
from dicebook.rules.turn import Standing, Turn
from dicebook.simulation import dice_outcomes
from tests.exact.oracles import game_of


def answer_of(text):
    return solve_part(game_of(text, rounds=1).parts[0])


def by_every_roll(part):
    """The reference simulator, on each way that the dice can land."""
    turn, scores = Turn.of(part, 0), Counter()
    for faces in product(*(dice.faces for dice in part.rules.single_dice)):
        roll = turn.land(turn.start(Standing()), Standing(), faces.__getitem__)
        scores[float(turn.decide(roll).score)] += 1
    return {score: count / scores.total() for score, count in scores.items()}


@pytest.mark.parametrize(
    "score",
    [
        "sum(hand) - 2 * max(hand, 3) + min(hand)",
        "sum_highest(hand, 2) * 10 + sum_lowest(hand, 3)",
        "highest(hand, 2) + highest(hand, 2) + lowest(hand, 9)",
        "most_alike(hand) * 10 + distinct(hand) + size(hand)",
        "count(hand, 2, 5) * 10 + at_least(hand, bar)",
        "count(hand, highest(hand)) + commonest(hand)",
        "sum(hand, sum(hand)) + sum(in_play(hand))",
    ],
)
def test_statistics_give_what_every_hand_does(monkeypatch, score):
    monkeypatch.setattr(dice_outcomes, "_FEW_HANDS", 0)
    monkeypatch.setattr(dice_outcomes, "_STEPS_TO_A_HAND", 1_000)
    dice = "inputs.bar = 2\ndice.hand = { faces = [-1, 2, 2, 3, 5], count = 4 }"
    (part,) = game_of(f'{dice}\nturn.score = "{score}"', rounds=1).parts
    assert solve_part(part).turn_scores[0] == approx(by_every_roll(part))


@pytest.mark.parametrize(
    "score", ["a + b + c", "abs(a - b) + 10 * c", "max(a, c) - b", "a - b", "(a > b) + (b < c)"]
)
def test_named_dice_give_what_every_order_does(score):
    (part,) = game_of(f'dice = {{ a = 4, b = 4, c = 4 }}\nturn.score = "{score}"', rounds=1).parts
    assert solve_part(part).turn_scores[0] == approx(by_every_roll(part))


def test_many_named_dice_that_are_only_added_up_are_exact():
    names = [f"die_{letter}" for letter in "abcdefghijkl"]
    dice = "".join(f"dice.{name} = 6\n" for name in names)
    found = answer_of(f'{dice}turn.score = "{" + ".join(names)}"')
    assert found.figures["Part1_Average"].expected.fraction == 42


def test_23_birthdays():
    found = answer_of(
        'dice.days = { sides = 365, count = 23 }\nturn.score = "most_alike(days) > 1"'
    )
    assert not found.simulated
    assert found.turn_scores[0][1] == approx(1 - math.perm(365, 23) / 365**23, abs=1e-12)


def test_a_prize_too_rare_to_simulate():
    score = "1000000000 if sum(d) == 400 else -1"
    found = answer_of(f'dice.d = {{ sides = 100, count = 4 }}\nturn.score = "{score}"')
    assert found.figures["Part1_Average"].expected.fraction == Fraction("9.00000001")


@pytest.mark.slow
def test_a_race_of_eleven_horses_on_two_named_dice():
    horses = [f"h{total}" for total in range(2, 13)]
    steps = "".join(f'variables.{horse} = "{horse} + (s == {horse[1:]})"\n' for horse in horses)
    found = answer_of(f"""
        dice = {{ a = 6, b = 6 }}
        strategies.go = [{{ roll = true }}]
        [turn]
        values.s = "a + b"
        {steps}
        ends = [{{ when = "max({", ".join(horses)}) >= 3", score = "s" }}]
    """)
    assert (found.simulated, found.turn_scores[0][7]) == (None, approx(0.261094, abs=5e-7))


@pytest.mark.parametrize(
    ("faces", "score"),
    [
        ("sides = 4", "most_alike(hand) * 10 + distinct(hand)"),
        ("sides = 7", "most_alike(hand)"),
        ("sides = 7", "distinct(hand)"),
        ("faces = [-1, 2, 2, 5]", "sum(hand) * 100 + max(hand) * 10 + min(hand) + count(hand, 2)"),
    ],
)
def test_each_way_of_grouping_gives_what_every_hand_does(monkeypatch, faces, score):
    monkeypatch.setattr(dice_outcomes, "_FEW_HANDS", 0)
    monkeypatch.setattr(dice_outcomes, "_STEPS_TO_A_HAND", 1_000)
    (part,) = game_of(f'dice.hand = {{ {faces}, count = 5 }}\nturn.score = "{score}"', 1).parts
    assert solve_part(part).turn_scores[0] == approx(by_every_roll(part))


@pytest.mark.parametrize(
    "move",
    [
        'drop = "face == 1", keep = "face > 4"',
        'aside = "face > roll + 2"',
        'aside = "face % 2 == 0", drop = "face == 3 and roll == 2"',
    ],
)
def test_dice_that_are_picked_by_face_can_be_grouped_too(monkeypatch, move):
    def scores(rounds):  # the solver would remember a part that was the same
        rules = f"settings.rerolls = 2\nstrategies.on = [{{ {move} }}]"
        score = 'turn.score = "sum(hand) + 10 * count(set_aside(hand), 6) + size(in_play(hand))"'
        text = f"dice.hand = {{ sides = 6, count = 4 }}\n{score}\n{rules}"
        return solve_part(game_of(text, rounds).parts[0]).turn_scores[0]

    by_every_hand = scores(rounds=1)
    monkeypatch.setattr(dice_outcomes, "_FEW_HANDS", 0)
    monkeypatch.setattr(dice_outcomes, "_STEPS_TO_A_HAND", 1_000)
    assert scores(rounds=2) == approx(by_every_hand)


@pytest.mark.parametrize(
    ("dice", "figure", "value"),
    [
        ("sides = 6", 'sd = "sum(hand)"', math.sqrt(200 * 35 / 12)),
        ("sides = 20", 'max = "sum(hand)"', 4000),
        ("sides = 100", 'share = "max(hand) == 100"', 1 - 0.99**200),
        ("sides = 365", 'average = "distinct(hand)"', 365 * (1 - (364 / 365) ** 200)),
        ("sides = 3", 'average = "count(hand, 1) * count(hand, 2)"', 200 * 199 / 9),
        ("sides = 6", 'average = "highest(hand, 100) + lowest(hand, 100)"', 7),
        ("sides = 2, copies = [100, 900], replace = false", 'average = "count(hand, 1)"', 20),
    ],
)
def test_200_dice_are_exact(dice, figure, value):
    text = f"dice.hand = {{ {dice}, count = 200 }}\nturn.score = 0\nfigures.It = {{ {figure} }}"
    found = answer_of(text).figures["Part1_It"].expected
    assert not found.simulated and found.value == approx(value)
