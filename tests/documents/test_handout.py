import re
import zipfile
from html import unescape

import openpyxl
import pytest

import dicebook
from dicebook.documents.functions import function_rows
from dicebook.game import load_game
from tests.documents.reading import text_of
from tests.games import ONE_DIE, game_file

PIG_TURNS = f"""inputs = {{ n = 5, k = {{ value = 20, label = "Hold at" }} }}
{ONE_DIE}[turn]
variables.total = "total + die"
ends = [{{ when = "die == 1", score = 0 }}]
score = "total"
[strategies]
hold = [{{ when = "total < k and roll < n", roll = true }}]
[[parts]]
rounds = 10
"""


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    return dicebook.handout(out=folder, seed=1, due="3 <March>", author="Zoë & <script>").files


def test_the_assignment(files):
    sheet = text_of(files[1])
    for fact in ("Due: 3 <March>", "no limit on re-rolls", "1 or 2", "nearer to 3.5"):
        assert fact in sheet
    assert "or less" not in sheet
    assert "244" not in sheet


def test_the_zip_for_students_has_no_answers(files):
    with zipfile.ZipFile(files[5]) as archive:
        inside = {name: archive.read(name) for name in archive.namelist()}
    assert files[5].name == "difference-for-students.zip"
    assert inside == {file.name: file.read_bytes() for file in (files[1], files[3], files[4])}
    book = openpyxl.load_workbook(files[4])
    cells = [str(cell) for sheet in book for row in sheet.values for cell in row]
    assert not any(re.search(r"RANDBETWEEN|--set|round-start|Winner", cell) for cell in cells)


def test_a_hint_is_not_centred_on_the_answer(files):
    hints = [cell.value or "" for cell in openpyxl.load_workbook(files[4])["Start here"]["C"]]
    bounds = re.findall(r"OR\(B\d+<([-\d.]+),B\d+>([-\d.]+)\)", " ".join(hints))
    answers = dicebook.solve(best_play=False).figures.values()
    for (low, high), answer in zip(bounds, answers, strict=True):
        low, high = float(low), float(high)
        assert low < answer.value < high
        assert abs((low + high) / 2 - answer.value) > (high - low) / 20


def test_the_assignment_says_how_it_is_marked(files, tmp_path):
    sheet = text_of(files[1])
    assert "Part 1 9 12 15 6 18 60" in sheet and "Your report" not in sheet
    assert "also earn full marks: • A turn has at most one re-roll" in sheet
    assert "pasted as values, cost marks" in sheet and "Laying out a turn" in sheet
    assert not re.search(r"\blow =|round-start|Value used", sheet)

    game = game_file(tmp_path, f"{ONE_DIE}[turn]\nscore = 'die'\n[marks]\nreport = 20")
    sheet = text_of(dicebook.handout(game, out=tmp_path, seed=1).files[1])
    assert " 80 Your report 20" in sheet and "Laying out a turn" not in sheet


def test_the_web_page_says_all_that_the_pdf_does(files):
    assert files[3].name == "difference-assignment.html"
    body = files[3].read_text("ascii").partition("<body>")[2]
    words = unescape(re.sub("<[^>]*>", " ", body)).split()
    printed = re.sub(r"•|Assignment: The difference game Page \d", "", text_of(files[1]))
    assert words == printed.split()


def test_the_web_page_is_plain_html_with_a_bullet_for_each_strategy_and_figure(files):
    page = files[3].read_text("ascii")
    assert "Zo&#235; &amp; &lt;script&gt;" in page
    assert not re.search(r"<script|<link|style|class=", page)
    bullets = re.findall("<li>(.*)</li>", page.partition("Part 3: two")[2].partition("<h2>")[0])
    assert [bullet[:9] for bullet in bullets[:2]] == ["Player 1:", "Player 2:"]
    assert bullets[2:] == [
        "Total score, for each player",
        "Average per round, for each player",
        "Turns that scored 0, for each player",
        "Rounds above player 2, for player 1",
        "Which strategy was more effective",
    ]


def test_a_game_without_prose_still_states_its_rules_and_inputs(tmp_path):
    game = game_file(tmp_path, PIG_TURNS)
    sheet = text_of(dicebook.handout(game, out=tmp_path, seed=1, settings={"n": 7}).files[1])
    for fact in ("n: 7", "Hold at (k): 20", "6 sides", "If die == 1, the turn ends and scores 0"):
        assert fact in sheet
    assert "=AVERAGE(C2:C11)" in sheet
    assert "ABS" not in sheet


def test_examples_fit_the_sides_and_the_rounds():
    game = load_game("difference", {"sides": 20}, 50)
    rows = function_rows(game, {"RANDBETWEEN", "COUNTIF", "SUMIFS"})
    assert [name for name, _, _ in rows] == ["RANDBETWEEN", "COUNTIF", "SUMIFS"]
    assert [row[1] for row in rows[:2]] == ["=RANDBETWEEN(1,20)", '=COUNTIF(C2:C51,">10")']


@pytest.mark.slow
def test_the_key_leads_with_the_assigned_reading(tmp_path):
    key = text_of(dicebook.handout(out=tmp_path, seed=1, settings={"rerolls": 1}).files[2])
    answers, formulas, mistakes, others = re.split(
        "Model formulas|Usual mistakes|The other readings", key
    )
    assert "79/36 = 2.1944 1.87 to 2.52" in answers
    assert "22/9" not in answers
    assert "=RANDBETWEEN(1,6)" in formulas
    assert "=AVERAGE(" in formulas
    assert "A double is re-rolled 68/27 = 2.5185 11/3 = 3.6667" in mistakes
    assert "is kept 385/162 = 2.3765 – –" in mistakes
    assert "Part 3: player 2's average per round No mistake 2.0865" in mistakes
    for fact in ("22/9", "221.74", "(208 to 280)", "player 2's strategy wins 25.00%"):
        assert fact in others


@pytest.mark.slow
def test_the_key_to_pig_backs_25(tmp_path):
    key = text_of(dicebook.handout("pig", out=tmp_path, seed=1).files[2])
    assert "'Hold at 25 or the goal', is the better one" in key
    assert "The player rolls once too often 14.0226" in key


def test_a_mistake_that_makes_play_endless_has_no_mean(tmp_path):
    mistake = "label = 'Never stops'\nturn.ends = []\nstrategies.s = [{ roll = true }]"
    rules = "score = 'die'\n[strategies]\ns = [{ when = 'die < 3', roll = true }]"
    game = game_file(tmp_path, f"{ONE_DIE}[turn]\n{rules}\n[[mistakes]]\n{mistake}")
    key = text_of(dicebook.handout(game, out=tmp_path, seed=1, rounds=5).files[2])
    assert "Never stops no mean" in key
    assert "'Never stops' has no mean:" in key


@pytest.mark.slow
def test_the_key_gives_the_command_that_marks_this_assignment(tmp_path):
    key = dicebook.handout(out=tmp_path, seed=1, rounds=20, settings={"sides": 8}).files[2]
    command = "grade HAND_INS --roster FILE --game difference --set sides=8 --rounds 20"
    assert command in text_of(key)


def test_a_strict_assignment_promises_no_marks_for_another_reading(tmp_path):
    dicebook.handout(rounds=12, strict=True, out=tmp_path)
    page = (tmp_path / "difference-assignment.html").read_text("utf-8")
    assert "Only the reading of the rules" in page
    assert "also earn" not in page
