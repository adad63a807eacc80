"""Which layout a part gets, and that its room lasts for every input that its cells accept."""

from itertools import product

import openpyxl
import pytest

import dicebook
from dicebook.api.laying_out import Sizing
from dicebook.exact import find_room
from dicebook.game import load_game
from dicebook.progress import silent
from tests.games import game_file
from tests.oracles import cell_named


def room_of(name, layout="auto", rounds=None, **settings):
    game = load_game(name, settings, rounds)
    return game, Sizing(game, layout, silent).room


@pytest.mark.parametrize(
    ("name", "options", "by_roll"),
    [
        ("difference", {}, True),
        ("difference", {"rerolls": 1}, False),
        ("difference", {"rerolls": 1, "layout": "rolls"}, True),
        ("difference", {"layout": "rounds"}, False),
        ("craps", {}, True),
        ("chuck-a-luck", {}, False),
    ],
)
def test_a_turn_that_outgrows_a_screen_gets_a_row_for_each_roll(name, options, by_roll):
    _, room = room_of(name, rounds=10, **options)
    assert {size.is_by_roll for size in room.sizes} == {by_roll}


def test_an_unknown_layout_is_refused_with_the_choices(tmp_path):
    with pytest.raises(dicebook.InputError, match=r"--layout.*did you mean 'rolls'"):
        dicebook.build(out=tmp_path, layout="roll")


@pytest.mark.slow
@pytest.mark.parametrize("layout", ["rolls", "rounds"])
def test_no_mix_of_accepted_inputs_outlasts_the_assignments_sheets(layout):
    game, room = room_of("difference", layout, rounds=10)
    # No difference is above 5, so larger thresholds all play as 6 does.
    values = [range(low, min(high, 6) + 1) for low, high in room.ranges.values()]
    for part, size in zip(game.parts, room.sizes, strict=True):
        mixes = (dict(zip(room.ranges, mix, strict=True)) for mix in product(*values))
        for changed in {part.with_inputs({n: m[n] for n in part.inputs_used}) for m in mixes}:
            needed = find_room(changed, 1e-6, by_roll=size.is_by_roll).capacities
            assert all(need <= has for need, has in zip(needed, size.capacities, strict=True))


@pytest.mark.slow
def test_the_corners_of_pigs_inputs_fit_its_sheets():
    game, room = room_of("pig")
    assert room.ranges["k"][1] >= 25
    for corner in product(*room.ranges.values()):
        inputs = dict(zip(room.ranges, corner, strict=True))
        for part, size in zip(game.parts, room.sizes, strict=True):
            assert find_room(part.with_inputs(inputs), 1e-6).capacities <= size.capacities


@pytest.mark.slow
def test_a_cell_accepts_only_what_fits_in_three_times_the_rows(built):
    book = openpyxl.load_workbook(built().files[0])
    low = cell_named(book, "Input_low")
    (rule,) = [r for r in low.parent.data_validations.dataValidation if low.coordinate in r.sqref]
    assert (rule.formula1, rule.formula2) == ("0", "4")
    assert "--set low=" in rule.error
    assert all(
        size.capacities[0] <= 3 * size.rows_needed for size in room_of("difference")[1].sizes
    )


def test_beetle_gets_a_row_for_each_roll_and_its_exact_mean(tmp_path):
    text = """
        dice.die = 6
        strategies.go = [{ roll = true }]
        parts = [{ rounds = 2 }]
        [turn]
        variables.body = "body or die == 6"
        variables.head = "head or (body and die == 5)"
        variables.tail = "tail or (body and die == 4)"
        variables.legs = "min(6, legs + (body and die == 3))"
        variables.feelers = "min(2, feelers + (head and die == 2))"
        variables.eyes = "min(2, eyes + (head and die == 1))"
        ends = [{ when = "body + head + tail + legs + feelers + eyes == 13", score = "roll" }]
    """
    built = dicebook.build(game_file(tmp_path, text), out=tmp_path, seed=1)
    assert built.expected["Part1_Average"].value == pytest.approx(44.252838, abs=5e-7)
    assert openpyxl.load_workbook(built.files[0])["Part 1"].max_column < 26


def test_a_long_log_has_no_room_for_a_player_who_re_rolls_everything():
    room = Sizing(load_game("difference"), "auto", silent).room
    assert room.ranges == {"low": (0, 4), "ahead": (0, 4), "behind": (0, 5)}
    shorter = Sizing(load_game("difference", rounds=12), "auto", silent).room
    assert shorter.ranges["ahead"] == (0, 100)


@pytest.mark.parametrize(
    ("behind", "last"),
    [
        ("banked < opponent", "Player 2 lead"),
        ("opponent - banked > 3", "Player 2 lead"),
        ("banked < opponent and banked < 20", "Player 2 total"),
        ("2 * banked < opponent", "Player 2 total"),
    ],
)
def test_a_log_keeps_the_lead_alone_where_that_is_all_that_a_player_reads(tmp_path, behind, last):
    text = f"""
        dice.die = 6
        turn.score = "die / 3"
        strategies.steady = []
        strategies.chase = [{{ when = "die < 4 and {behind}", roll = true }}]
        parts = [{{ rounds = 15, players = ["steady", "chase"] }}]
    """
    book = dicebook.build(game_file(tmp_path, text), out=tmp_path, seed=1, layout="rolls").files[0]
    headings = [cell.value for cell in openpyxl.load_workbook(book)["Part 1"][4]]
    assert headings[headings.index(None) - 1] == last
    assert dicebook.verify(book, seed=1).passed
