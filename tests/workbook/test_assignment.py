"""The saved files of the assignment, read back without dicebook's own reader."""

import re
import zipfile

import openpyxl
import pytest

from tests.oracles import recalculate_in_ironcalc, stored_values

PLAYERS = ["Part1", "Part2", "Part3_P1", "Part3_P2"]
FIGURES = [f"{who}_{what}" for who in PLAYERS for what in ("Total", "Average", "Zeros")]
FIGURES.append("Part3_P1_Higher")
TAUGHT = {"RANDBETWEEN", "SUM", "IF", "MAX", "COUNTIF", "AVERAGE", "ABS"}
ALLOWED = TAUGHT | {"AND", "OR", "NOT", "MIN", "COUNT", "INDEX"}


@pytest.fixture(scope="module")
def live(built):
    return openpyxl.load_workbook(built().files[0])


def named(book, name):
    ((sheet, cells),) = book.defined_names[name].destinations
    found = book[sheet][cells]
    cells = [row[0] for row in found] if isinstance(found, tuple) else [found]
    return [(sheet, cell.row, cell.column) for cell in cells]


def formulas(sheet):
    return [cell.value for row in sheet.iter_rows() for cell in row if cell.data_type == "f"]


def summary_row(values, label):
    (row,) = [r for (s, r, c), v in values.items() if (s, c, v) == ("Summary", 1, label)][:1]
    return [values.get(("Summary", row, column)) for column in (2, 3, 4)]


def test_the_stored_values_are_the_run_that_build_reports(built, live):
    stored = stored_values(built().files[0])
    figures = {name: stored[named(live, name)[0]] for name in FIGURES}
    assert figures == pytest.approx(built().figures)
    for who in PLAYERS:
        scores = [stored[cell] for cell in named(live, f"{who}_Scores")]
        assert len(scores) == 100
        assert (sum(scores), scores.count(0)) == (figures[f"{who}_Total"], figures[f"{who}_Zeros"])
    assert stored[named(live, "Unfinished_Turns")[0]] == 0
    total = figures["Part1_Total"]
    assert summary_row(stored, "Total score") == pytest.approx([total, total, 2200 / 9])


def test_part_sheets_keep_to_short_formulas_of_taught_functions_with_one_draw(live):
    for sheet in ("Part 1", "Part 2", "Part 3"):
        texts = formulas(live[sheet])
        assert set(re.findall(r"([A-Z]+)\(", " ".join(texts))) <= ALLOWED
        assert max(text.count("RANDBETWEEN") for text in texts) == 1
        assert max(map(len, texts)) < 160


def test_deep_rolls_are_collapsed_and_headers_frozen(live):
    sheet = live["Part 1"]
    hidden = [column for column in sheet.column_dimensions.values() if column.hidden]
    assert len(hidden) > 20
    assert all(column.outlineLevel == 1 for column in hidden)
    assert sheet.freeze_panes == "B9"
    assert sheet.print_area


def test_one_reroll_gives_a_compact_sheet(small):
    assert openpyxl.load_workbook(small.files[0])["Part 1"].max_column == 11


def test_the_recorded_twin_has_no_draws_and_recalculates_to_the_report(built, live):
    recorded = built().files[1]
    with zipfile.ZipFile(recorded) as archive:
        assert not any(b"RANDBETWEEN" in archive.read(name) for name in archive.namelist())
    values = recalculate_in_ironcalc(recorded)
    figures = {name: values[named(live, name)[0]] for name in FIGURES}
    assert figures == pytest.approx(built().figures)


def test_charts_store_their_points(built):
    with zipfile.ZipFile(built().files[0]) as archive:
        charts = [archive.read(n).decode() for n in archive.namelist() if "charts/chart" in n]
    assert len(charts) == 5
    assert all(chart.count("<c:numCache>") >= 2 for chart in charts)
    assert any(f"<c:v>{built().figures['Part3_P2_Total']}</c:v>" in chart for chart in charts)


def test_a_changed_input_withdraws_only_the_figures_that_it_affects(small, tmp_path):
    book = openpyxl.load_workbook(small.files[0])
    ((sheet, row, column),) = named(book, "Input_behind")
    book[sheet].cell(row, column, 3)
    assert any(f"B{row}" in rule.sqref for rule in book[sheet].data_validations.dataValidation)
    book.save(tmp_path / "changed.xlsx")
    values = recalculate_in_ironcalc(tmp_path / "changed.xlsx")
    assert summary_row(values, "Player 2: Total score")[1:] == ["n/a", "n/a"]
    assert summary_row(values, "Total score")[1] == small.figures["Part1_Total"]
    assert "no longer apply" in summary_row(values, "Inputs changed")[1]


def test_turns_that_run_out_of_columns_are_counted(built, tmp_path):
    book = openpyxl.load_workbook(built(rounds=20, settings={"sides": 100}).files[1])
    ((sheet, row, column),) = named(book, "Input_low")
    book[sheet].cell(row, column, 100)  # never stop
    book.save(tmp_path / "endless.xlsx")
    values = recalculate_in_ironcalc(tmp_path / "endless.xlsx")
    outcomes = [value for (_, _, c), value in values.items() if c in (5, 11) and value == "cut off"]
    assert values[named(book, "Unfinished_Turns")[0]] == len(outcomes) > 30
