"""Change an input, and see what another engine makes of the Odds and What if sheets."""

import openpyxl
import pytest

import dicebook
from dicebook.workbook.plan.sheet import LINE_HEIGHT
from tests.games import ONE_DIE, game_file
from tests.oracles import (
    cell_named,
    named_values,
    recalculate_in_ironcalc,
    recalculate_in_libreoffice,
)


@pytest.fixture
def with_inputs(tmp_path):
    """Give the copy of a workbook that has other inputs."""

    def change(path, **inputs):
        book = openpyxl.load_workbook(path)
        for name, value in inputs.items():
            cell_named(book, f"Input_{name}").value = value
        book.save(tmp_path / "changed.xlsx")
        return tmp_path / "changed.xlsx"

    return change


def exact(path, *figures, engine=recalculate_in_ironcalc):
    return list(named_values(path, engine(path), [f"Exact_{name}" for name in figures]).values())


@pytest.mark.slow(every=3)
@pytest.mark.parametrize(
    ("low", "mean"), [(0, 35 / 18), (1, 30 / 13), (2, 22 / 9), (3, 13 / 6), (4, 5 / 4)]
)
def test_the_exact_mean_follows_the_threshold(built, with_inputs, low, mean):
    changed = with_inputs(built().files[0], low=low)
    assert exact(changed, "Part1_Average", "Part1_Total") == pytest.approx([mean, 100 * mean])


@pytest.mark.slow
def test_a_change_is_no_alarm_in_libreoffice(built, with_inputs):
    values = recalculate_in_libreoffice(with_inputs(built().files[0], low=3))
    summary = {(row, column): v for (sheet, row, column), v in values.items() if sheet == "Summary"}
    row = min(row for (row, _), value in summary.items() if str(value).startswith("Average"))
    assert [summary[row, column] for column in (3, 4, 5)] == [pytest.approx(13 / 6), "n/a", "n/a"]
    assert "n/a" not in [value for (_, column), value in summary.items() if column == 3]
    row = min(row for (_, row, _), value in values.items() if value == "In the long run") + 1
    shown = [values["Inputs", row, column] for column in (2, 3, 4)]
    assert shown == pytest.approx([13 / 6, 22 / 9, 13 / 6 - 22 / 9], abs=1e-6)
    assert any(str(value).startswith("OK") for value in summary.values())


@pytest.mark.slow
def test_a_match_is_known_for_one_change_and_not_for_two(built, with_inputs):
    figures = "Part3_P2_Total", "Part3_P1_Total", "Part2_Average"
    solved = dicebook.solve(settings={"behind": 3}).figures
    one = exact(with_inputs(built().files[0], behind=3), *figures)
    assert one == pytest.approx([solved[name].value for name in figures])
    two = exact(with_inputs(built().files[0], behind=3, low=3), *figures[:2])
    assert two == ["n/a", pytest.approx(1300 / 6)]


def test_what_if_marks_the_value_in_use_and_the_best(built, with_inputs):
    values = recalculate_in_ironcalc(with_inputs(built().files[0], low=4))
    rows = sorted(row for (sheet, row, _), v in values.items() if (sheet, v) == ("What if", "now"))
    table = [
        [values.get(("What if", rows[0] + down, c)) or None for c in (2, 3)] for down in range(1, 6)
    ]
    assert table == [[None, None], [None, None], [None, "best"], [None, None], ["in use", None]]


@pytest.mark.slow
def test_pigs_turns_to_the_goal_follow_the_threshold(built, with_inputs):
    solved = dicebook.solve("pig", settings={"k": 25}).figures
    figures = [name for name in solved if name.startswith(("Hold", "Match"))]
    found = exact(with_inputs(built("pig").files[0], k=25), *figures)
    assert found == pytest.approx([solved[name].value for name in figures])


@pytest.mark.slow
def test_a_chart_leaves_out_what_is_not_known(built, with_inputs):
    values = recalculate_in_ironcalc(with_inputs(built().files[0], behind=3, low=3))
    plotted = {value for (sheet, _, _), value in values.items() if sheet == "Chart data"}
    assert "#N/A" in plotted
    assert "n/a" not in plotted


def test_positions_that_lead_round_in_a_circle_need_no_circular_reference(tmp_path, with_inputs):
    walk = f"""{ONE_DIE}
        [inputs]
        up = {{ value = 4, min = 2, max = 6 }}
        [turn]
        variables.place = {{ start = 2, next = "place + (1 if die >= up else -1)" }}
        ends = [{{ when = "place == 0 or place == 4", score = "place / 4" }}]
        choices = []
        [strategies]
        on = [{{ roll = true }}]
        [[parts]]
        rounds = 5
    """
    live = dicebook.build(game_file(tmp_path, walk), out=tmp_path, seed=1).files[0]
    # The gambler's ruin, with a chance of 1/3 to go up.
    assert exact(with_inputs(live, up=5), "Part1_Average") == pytest.approx([1 / 5], abs=1e-6)


def test_a_turn_with_too_many_outcomes_says_so_in_one_line(tmp_path):
    text = (
        "dice.pool = { sides = 20, count = 4 }\nturn.score = 'sum(pool)'\nparts = [{ rounds = 3 }]"
    )
    live = dicebook.build(game_file(tmp_path, text), out=tmp_path, seed=1).files[0]
    odds = [
        cell.value for row in openpyxl.load_workbook(live)["Odds"] for cell in row if cell.value
    ]
    assert "too many outcomes" in odds[-1]
    assert len(odds) == 4
    assert exact(live, "Part1_Average") == pytest.approx([42])


def texts_on(path, sheet):
    cells = (cell for row in openpyxl.load_workbook(path)[sheet].iter_rows() for cell in row)
    return {cell.value: cell for cell in cells if isinstance(cell.value, str)}


def test_no_value_is_best_for_an_input_that_the_players_share(built):
    texts = texts_on(built("family-pig", settings={"goal": 20}).files[0], "What if")
    assert "best" not in texts
    assert "Highest?" in texts


def test_a_turn_that_every_player_takes_is_named_once(built):
    texts = texts_on(built("family-pig", settings={"goal": 20}).files[0], "Odds")
    assert len([text for text in texts if text.startswith("Four players: one turn")]) == 1


def test_a_long_heading_on_odds_has_room(built):
    heading = texts_on(built("marbles").files[0], "Odds")["Number of reds × chance"]
    assert heading.parent.row_dimensions[heading.row].height >= 3 * LINE_HEIGHT
