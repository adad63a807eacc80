"""The page's Python, on CPython. `web/tests/` drives it in a browser."""

import base64
import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from page import fixes, jobs, marking

import dicebook
from dicebook.errors import Note
from tests.gradebook.classes import PDF, as_csv, canvas_name, canvas_rows, zipped
from tests.gradebook.fake_marker import fake_marker, playing

CLASS = {"hand_ins": "given/hand_ins/class.zip", "roster": "given/roster/roster.csv"}
SWAPPED = "given/roster/class.zip"
STUDENTS = {"101": "Alpha Red", "102": "Béta Vert", "103": "Gamma Blue"}
PRINTING = {"author": "", "paper": "letter"}
SIDES = 'format = 2\n[settings]\nsides = 6\n[dice]\ndie = "sides"\n[turn]\nscore = "die"\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(marking, "_marks", {})
    for path in CLASS.values():
        Path(path).parent.mkdir(parents=True)
    for path in (CLASS["hand_ins"], SWAPPED):
        Path(path).write_bytes(zipped({canvas_name("101", "Alpha Red", "a.pdf"): PDF}))
    Path(CLASS["roster"]).write_text(as_csv(canvas_rows(assignments=["A (1)", "B (2)"])), "utf-8")


def answer(job, told=None, **request):
    """Run a job. Its messages to the page are added to `told`."""

    def tell(message):
        if told is not None:
            told.append(json.loads(message))

    return json.loads(jobs.run(job, json.dumps(request), tell))


def hand_in(students=STUDENTS, **values):
    books = {canvas_name(*who, "a.xlsx"): playing(who[0], **values) for who in students.items()}
    Path(CLASS["hand_ins"]).write_bytes(zipped(books))
    Path(CLASS["roster"]).write_text(as_csv(canvas_rows(students)), "utf-8")


@pytest.mark.parametrize(
    ("job", "asked", "place", "words"),
    [
        ("answers.figures", {"name": "difference", "typed": {"low": "x"}}, "low", "low: "),
        ("answers.figures", {"name": "craps", "typed": {"rounds": "0"}}, "rounds", "out of range"),
        ("answers.figures", {"name": "craps", "typed": {"rounds": "1.5"}}, "rounds", "1.5"),
        ("games.describe", {"name": "../a", "text": "format = 1\ntilte = 1"}, 2, "mean 'title'"),
        ("games.describe", {"name": "2d"}, None, "2d"),
        ("games.describe", {"name": "2d6 3"}, None, "2d6 3: dicebook cannot read"),
        ("games.describe", {"name": "hello"}, None, "like 2d6+3"),
        ("games.describe", {"name": "a", "text": ""}, None, "empty"),
        ("marking.grade", {"name": "craps", "options": CLASS}, "column", 'one of: "A", "B".'),
        (
            "marking.grade",
            {"name": "craps", "options": CLASS | {"roster": SWAPPED}},
            None,
            "roster",
        ),
        (
            "handouts.files",
            {"name": "difference", "options": {"roster": CLASS["roster"], "vary": {"low": "1,x"}}},
            "low",
            "low=x",
        ),
    ],
)
def test_a_problem_has_its_place_and_nothing_of_the_command_line(job, asked, place, words):
    problem = answer(job, **asked)["problem"]
    assert (problem["field"] or problem["line"]) == place
    assert words in problem["message"]
    assert not any(word in problem["message"] for word in ("--", "given/", "dicebook new"))


def test_every_code_that_the_page_words_is_one_that_dicebook_gives():
    package = Path(dicebook.__file__).parent
    source = "".join(file.read_text("utf-8") for file in package.rglob("*.py"))
    codes = {*fixes._FIXES, *fixes._SHOWN_ANOTHER_WAY, *fixes._CAN_GO_ON}
    assert [code for code in codes if f'"{code}"' not in source] == []


def test_a_note_keeps_its_cause_and_gets_the_fix_of_the_page():
    notes = [
        Note("The PDF prints '?' for 字.", "Give --font.", code="missing-letters"),
        Note("Moodle will skip a mark.", "Unlock it.", code="mark-skipped"),
        Note("1 student waits.", "Run this command again.", code="students-waiting"),
    ]
    worded = ["The PDF prints '?' for 字.", "Moodle will skip a mark. Unlock it."]
    assert fixes.notes_in_words(notes) == worded


def test_a_name_in_a_message_is_not_reworded():
    text = "format = 1\n'--set out/a and its --game' = 1"
    problem = answer("games.describe", name="a", text=text)["problem"]
    assert "'--set out/a and its --game'" in problem["message"]


@pytest.mark.parametrize(
    ("typed", "typed_over", "average", "lapsed"),
    [
        ({"sides": "4"}, {}, "5/2", []),
        ({"sides": "4"}, {"sides": "6"}, "5/2", []),
        ({"sides": "4"}, {"sides": "8"}, "7/2", ["sides"]),
        ({"gone": "4"}, {}, "7/2", ["gone"]),
    ],
)
def test_a_typed_value_holds_until_the_file_changes_it(typed, typed_over, average, lapsed):
    game = {"name": "a", "text": SIDES, "typed": typed, "typedOver": typed_over}
    (part,) = answer("answers.figures", **game)["result"]["parts"]
    assert average in part["figures"][-1]["value"]
    assert answer("games.describe", **game)["result"]["lapsed"] == lapsed


def test_a_match_has_its_odds_and_a_chart_for_each_player():
    *_, match = answer("answers.figures", name="difference")["result"]["parts"]
    odds = dicebook.solve(best_play=False).odds["Part3_P2_Wins"]
    values = {figure["label"]: figure["value"] for figure in match["figures"]}
    assert values["Player 2 wins"] == f"{odds.value:.2%}"
    assert [chart["plot"]["title"][:8] for chart in match["charts"]] == ["Player 1", "Player 2"]


def test_the_files_are_those_of_build_and_the_workbook_waits_for_no_report():
    built = dicebook.build("craps", rounds=12, seed=5)
    asked = {"name": "craps", "typed": {"rounds": "12"}, "options": PRINTING | {"seed": "5"}}
    jobs_in_order = ("workbook.live", "workbook.recorded", "report.write")
    for job, path in zip(jobs_in_order, built.files, strict=True):
        told = []
        file = answer(job, told, **asked)["result"]["file"]
        assert (file["name"], base64.b64decode(file["data"])) == (path.name, path.read_bytes())
        assert any("report" in message["step"] for message in told) == (job == "report.write")
        shares = [message["done"] for message in told]
        assert shares == sorted(shares)
        assert 0.5 < shares[-1] <= 1


def test_copied_cells_stay_in_their_columns_and_text_stays_text():
    text = 'title = "=1+1"\n' + SIDES
    options = PRINTING | {"seed": "1"}
    rolled = answer("workbook.roll", name="a", text=text, options=options)["result"]
    rows = list(csv.reader(io.StringIO(rolled["copies"][0]), csv.excel_tab))
    assert rows[0][0] == "'=1+1"
    assert {len(row) for row in rows} == {len(rolled["sheets"][0]["widths"])}


def check(book, rounds):
    options = {"file": str(book), "strict": False, "isForStudent": False}
    return answer("marking.check", name="difference", typed={"rounds": rounds}, options=options)


@pytest.mark.slow
def test_a_workbook_built_for_other_rounds_gets_its_report_and_a_hint(small):
    checked = check(small.files[0], "13")["result"]
    assert checked["hasReport"]
    assert "rerolls = 1" in checked["warnings"][0]


@pytest.mark.slow
def test_the_recorded_copy_is_not_marked_and_still_gets_its_report(small):
    checked = check(small.files[1], "12")["result"]
    assert "This is the recorded copy" in checked["pages"][0]
    assert checked["hasReport"] and checked["warnings"] == []
    saved = answer("marking.saved_run", options={"file": str(small.files[1]), "paper": "a4"})
    assert saved["result"]["report"]["name"] == "difference.pdf"


def test_a_class_that_fits_another_value_is_stopped_and_can_go_on(monkeypatch):
    fake_marker(monkeypatch)
    hand_in(low=3)
    problem = answer("marking.grade", name="difference", options=CLASS)["problem"]
    assert problem["canGoOn"] and "--" not in problem["message"]
    assert 'low = 3; under Settings, change it to "3"' in problem["message"]
    going_on = CLASS | {"options_are_right": True}
    assert "result" in answer("marking.grade", name="difference", options=going_on)


def test_grading_goes_on_from_the_marks_that_the_page_holds(monkeypatch):
    fake_marker(monkeypatch)
    hand_in(low=2)
    told = []
    answer("marking.grade", told, name="difference", options=CLASS)
    first, second, third = (message for message in told if message["kind"] == "marked")
    monkeypatch.setattr(marking, "_marks", {})
    told.clear()
    held = {"marks": {first["key"]: first["result"]}, "givenUp": {second["key"]: "memory"}}
    graded = answer("marking.grade", told, name="difference", options=CLASS, **held)["result"]
    assert [message["key"] for message in told if message["kind"] == "marking"] == [third["key"]]
    marks = {student["id"]: student["mark"] for student in graded["students"]}
    assert marks == {"101": 100, "102": None, "103": 100}


def test_a_class_can_be_dealt_again_from_its_versions():
    def deal(**more):
        options = {"roster": CLASS["roster"], "vary": {"sides": "4..9"}} | more
        return answer("handouts.files", name="a", text=SIDES, options=options)["result"]

    hand_in()
    first = deal()
    shutil.rmtree("out")
    Path("out").mkdir()
    Path("out/versions.csv").write_bytes(base64.b64decode(first["versions"]["data"]))
    hand_in({"100": "Omega Jade"} | STUDENTS)
    again = deal(dealt_before=[student["idAndName"] for student in first["dealt"]])
    assert again["dealt"][1:] == first["dealt"]


def test_a_class_gets_the_deal_that_has_most_of_its_students():
    def found(*classes):
        listed = [[{"id": id_, "name": name} for id_, name in own.items()] for own in classes]
        options = {"roster": CLASS["roster"], "classes": listed}
        return answer("handouts.find_deal", options=options)["result"]

    hand_in()
    same_ids = STUDENTS | {"101": "Omega Jade", "102": "Sigma Teal"}
    most = {"101": "Alpha Red", "103": "Gamma Blue"}
    assert found(same_ids) is None
    assert found(same_ids, most) == 1
    assert found(most, STUDENTS) == 1
    assert found({id_: id_ for id_ in STUDENTS}) == 0
    Path(CLASS["roster"]).write_text(as_csv([["ID"], *([id_] for id_ in STUDENTS)]), "utf-8")
    assert found(STUDENTS) == 0


def test_a_class_gets_the_review_of_its_own_students_game_and_work(monkeypatch):
    fake_marker(monkeypatch)
    others = {id_: f"Omega {name.split()[0]}son" for id_, name in STUDENTS.items()}
    graded_before = {
        "other work": (STUDENTS, "difference", {"rounds": 100}),
        "other students": (others, "difference", {"low": 2}),
        "other game": (STUDENTS, "craps", {"low": 2}),
        "the same": (STUDENTS, "difference", {"low": 2}),
    }
    for folder, (students, game, values) in graded_before.items():
        hand_in(students, **values)
        dicebook.grade(CLASS["hand_ins"], roster=CLASS["roster"], game=game, out=folder)
    kept = [f"{folder}/review.xlsx" for folder in graded_before]
    found = answer("marking.find_reviews", name="difference", options=CLASS | {"kept": kept})
    assert found["result"] == ["the same/review.xlsx", "other work/review.xlsx"]
