"""What was typed belongs to one student's one piece of work, and is never lost."""

import shutil
from pathlib import Path

import openpyxl
import pytest

from tests.gradebook.classes import PDF, canvas_rows, rows_of
from tests.gradebook.graded import (
    STUDENTS,
    canvas,
    editing,
    grade,
    marks_of,
    pages_in,
    review_rows,
    set_up,
    type_in,
    workbook,
    written_in,
)
from tests.gradebook.refusals import refusal

FIXTURES = Path(__file__).parent.parent / "fixtures"
CLASS = {"1": "Alpha Red", "2": "Beta Green", "3": "Gamma Blue", "4": "Delta Gold"}
OTHER_CLASS = {"1": "Sigma Teal", "2": "Omega Jade", "3": "Kappa Plum", "4": "Theta Rose"}
FILES = {"1.xlsx": b"damaged", "2.pdf": PDF}


def listed(students):
    return [["ID", "Name"], *map(list, students.items())]


@pytest.fixture
def typed(tmp_path):
    set_up(tmp_path, FILES, listed(CLASS))
    grade(tmp_path)
    type_in(tmp_path, "1", Override=40, Comment="Private")
    type_in(tmp_path, "3", Override=0)
    return tmp_path


def assert_refused(folder, code, says=None, **options):
    """Check that grading stops, and changes no file."""
    before = written_in(folder)
    with refusal(code, says):
        grade(folder, **options)
    assert written_in(folder) == before


@pytest.mark.parametrize(
    "students",
    [
        OTHER_CLASS,
        OTHER_CLASS | {"2": CLASS["2"]},
        {f"1{id_}": name for id_, name in OTHER_CLASS.items()},
        {id_: f"{name}son" for id_, name in CLASS.items()},
    ],
)
def test_another_class_is_refused_even_by_force(typed, students):
    set_up(typed, FILES, listed(students))
    assert_refused(typed, "review-of-another-class", "--out", force=True)


def test_a_class_with_no_names_is_told_by_its_work(tmp_path):
    roster = [["ID"], ["1"], ["2"], ["3"]]
    set_up(tmp_path, FILES, roster)
    grade(tmp_path)
    type_in(tmp_path, "3", Override=10)
    assert marks_of(grade(tmp_path)) == {"3": 10}
    set_up(tmp_path, {name: data + b"!" for name, data in FILES.items()}, roster)
    assert_refused(tmp_path, "review-of-another-class")


@pytest.mark.parametrize("name", ["Alfa Red", "RED, Álpha", "Alpha Mu Red", "Alpha Reed"])
def test_a_corrected_name_keeps_its_entry(typed, name):
    set_up(typed, FILES, listed(CLASS | {"1": name}))
    assert marks_of(grade(typed)) == {"1": 40, "3": 0}
    assert review_rows(typed)["1"]["Name"] == name


@pytest.mark.parametrize("file", ["Red.pdf", "Blue.pdf"])
def test_with_no_ids_a_changed_name_is_asked_about_unless_the_work_is_the_same(tmp_path, file):
    set_up(tmp_path, {file: PDF}, [["Name"], *zip(CLASS.values())])
    grade(tmp_path)
    type_in(tmp_path, "Alpha Red", Override=5)
    set_up(tmp_path, {file: PDF}, [["Name"], *zip((CLASS | {"1": "Alfa Red"}).values())])
    if file == "Blue.pdf":
        assert_refused(tmp_path, "review-row", "Alpha Red.*Alfa Red")
        type_in(tmp_path, "Alpha Red", Name="Alfa Red")
    assert marks_of(grade(tmp_path)) == {"Alfa Red": 5}


def test_a_roster_that_has_lost_its_names_must_have_the_same_work(typed):
    set_up(typed, {"2.pdf": PDF + b"!"}, [["ID"], *zip(CLASS)])
    assert_refused(typed, "review-of-another-class")
    set_up(typed, FILES, [["ID"], *zip(CLASS)])
    assert marks_of(grade(typed)) == {"1": 40, "3": 0}


def test_the_instructors_own_sums_are_passed_over(typed):
    with editing(typed) as book:
        book["Class"].append(["Average", None, None, 20])
        book["Class"].append(["Total", "of all", None, "=SUM(D2:D5)"])
    assert marks_of(grade(typed)) == {"1": 40, "3": 0}


@pytest.mark.parametrize(
    ("students", "correction", "marks"),
    [
        (CLASS | {"1": "Alpha Teal"}, {"Name": "Alpha Teal"}, {"1": 40, "3": 0}),
        ({"9": CLASS["1"], "2": CLASS["2"], "3": CLASS["3"]}, {"ID": "9"}, {"9": 40, "3": 0}),
    ],
)
def test_a_row_whose_student_is_in_doubt_is_settled_in_one_cell(typed, students, correction, marks):
    set_up(typed, {f"{next(iter(students))}.xlsx": b"damaged"}, listed(students))
    assert_refused(typed, "review-row", r"row \d: .*1 Alpha Red")
    type_in(typed, "1", **correction)
    assert marks_of(grade(typed)) == marks


@pytest.mark.parametrize("heading", ["Mark", "Override"])
def test_a_row_added_for_a_namesake_counts_for_their_own_work(typed, heading):
    grade(typed)
    with editing(typed) as book:
        book["Class"].append(["5", CLASS["1"]])
    type_in(typed, "5", **{heading: 40})
    set_up(typed, FILES | {"5.xlsx": workbook("right")}, listed(CLASS | {"5": CLASS["1"]}))
    if heading == "Mark":  # as in any added row
        assert_refused(typed, "review-cell", "typed 40")
    else:
        assert marks_of(grade(typed)) == {"1": 40, "3": 0, "5": 40}


def test_a_row_copied_for_a_namesake_brings_no_earlier_entry(typed):
    late = FILES | {"3.pdf": PDF}
    set_up(typed, late, listed(CLASS))
    grade(typed)  # the 0 for no work becomes an earlier entry
    with editing(typed) as book:
        (row,) = (row for row in book["Class"].values if str(row[0]) == "3")
        book["Class"].append(["5", *row[1:]])
    set_up(typed, late, listed(CLASS | {"5": CLASS["3"]}))
    assert marks_of(grade(typed)) == {"1": 40}


def test_a_row_added_with_an_id_that_was_anothers_counts_for_its_own_work(typed):
    type_in(typed, "1", ID="9")
    with editing(typed) as book:
        book["Class"].append(["1", "Mu Teal", None, None, 70])
    files = {"9.xlsx": FILES["1.xlsx"], "1.pdf": PDF}
    set_up(typed, files, listed(CLASS | {"1": "Mu Teal", "9": CLASS["1"]}))
    assert marks_of(grade(typed)) == {"1": 70, "3": 0, "9": 40}


@pytest.fixture
def resubmitted(typed):
    grade(typed)
    set_up(typed, FILES | {"1.xlsx": workbook("right")}, listed(CLASS))
    return typed


def test_changed_work_waits_for_a_person_who_sees_the_earlier_entry(resubmitted):
    for _ in range(2):
        student = grade(resubmitted).students[0]
        assert (student.status, student.mark, student.workbook_mark) == (
            "needs a person",
            None,
            100,
        )
        row = review_rows(resubmitted)["1"]
        assert (row["Override"], row["Comment"]) == (None, None)
        assert "40" in row["Earlier entry"] and "Private" in row["Earlier entry"]
        assert rows_of(written_in(resubmitted)["gradebook.csv"])[1][2] == ""
        assert not any("Private" in page for page in pages_in(resubmitted).values())


@pytest.mark.parametrize(
    ("entry", "mark"), [({"Override": 40}, 40), ({"Mark": 90}, 90), ({"Earlier_entry": None}, 100)]
)
def test_a_person_settles_changed_work(resubmitted, entry, mark):
    grade(resubmitted)
    type_in(resubmitted, "1", **entry)
    assert [grade(resubmitted).students[0].mark for _ in range(2)] == [mark, mark]


def test_an_entry_counts_again_when_its_work_is_back(resubmitted):
    grade(resubmitted)
    set_up(resubmitted, {"Alpha Red/renamed.xlsx": b"damaged"}, listed(CLASS))
    student = grade(resubmitted).students[0]
    assert (student.mark, student.review.comment, student.review.earlier) == (40, "Private", [])


@pytest.mark.parametrize("files", [{"3.pdf": PDF}, {"3.png": b"a photo"}])
def test_late_work_does_not_keep_the_mark_for_none(typed, files):
    set_up(typed, FILES | files, listed(CLASS))
    assert [s.status for s in grade(typed).students[:3:2]] == ["graded", "needs a person"]


def test_a_mark_for_no_work_does_not_carry_over_to_the_next_assignment(tmp_path):
    def hand_in(data):
        set_up(tmp_path, {f"{id_}.pdf": data for id_ in CLASS}, listed(CLASS | {"5": "Mu Teal"}))
        return grade(tmp_path).students[-1]

    hand_in(PDF)
    type_in(tmp_path, "5", Override=0)
    assert hand_in(PDF).mark == 0
    assert [hand_in(PDF + b"!").status for _ in range(2)] == ["needs a person"] * 2


def test_a_callers_entry_counts_only_for_its_student_and_work(typed):
    work = grade(typed).students[1].work

    def second(**fields):
        reviews = {"2": {"override": 70, "name": CLASS["2"], "work": work} | fields}
        student = grade(typed, out=typed / str(len(str(fields))), reviews=reviews).students[1]
        return student.status, student.mark

    assert second() == ("graded", 70)
    assert second(work="other") == ("needs a person", None)
    assert second(name="Omega Jade") == ("no workbook", None)


def test_a_caller_can_add_to_an_earlier_entry_or_dismiss_it(typed):
    work = grade(typed).students[0].work
    set_up(typed, FILES | {"1.xlsx": workbook("right")}, listed(CLASS))
    first = grade(typed, reviews={"1": {"comment": "Later", "work": work}}).students[0]
    assert [(entry.override, entry.comment) for entry in first.review.earlier] == [(40, "Later")]
    assert first.mark is None
    assert grade(typed, reviews={"1": {"earlier": []}}).students[0].mark == 100


def test_mark_can_be_typed_over_again_and_again(typed):
    grade(typed)
    for mark in (55, 60, 0):
        type_in(typed, "1", Mark=mark)
        assert grade(typed).students[0].mark == mark
    type_in(typed, "1", Mark=10, Override=20)
    assert_refused(typed, "review-cell", r"cell D\d: .*10.*20")


def test_a_percentage_and_a_dash_are_taken_as_they_were_meant(typed):
    type_in(typed, "2", Override=0.85, Comment="=-see me")
    type_in(typed, "4", Override=1)
    with editing(typed) as book:
        (cell,) = (cell for cell in book["Class"]["E"] if cell.value == 0.85)
        cell.number_format = "0%"
        (cell,) = (cell for cell in book["Class"]["E"] if cell.value == 1)
        cell.number_format = '0"%"'
    grading = grade(typed)
    assert marks_of(grading) == {"1": 40, "2": 85, "3": 0, "4": 1}
    assert grading.students[1].review.comment == "-see me"


def test_no_copy_of_an_edited_review_is_ever_replaced(typed):
    edited = []
    for run in range(3):
        with editing(typed) as book:
            book.create_sheet(f"Notes {run}")["A1"] = "mine"
        edited.append(written_in(typed)["review.xlsx"])
        grade(typed, force=True)
        grade(typed)
    copies = {name: data for name, data in written_in(typed).items() if "previous" in name}
    assert sorted(copies.values()) == sorted(edited)
    assert copies["review-previous.xlsx"] == edited[0]


def test_a_copy_of_the_sheet_and_a_column_named_as_ours_mislead_nothing(typed):
    with editing(typed) as book:
        book.move_sheet(book.copy_worksheet(book["Class"]), -3)
        sheet = book["Class"]
        sheet["P1"], sheet["P2"] = "Late", "excused"
    type_in(typed, "1", Override=45)
    student = grade(typed).students[0]
    assert (student.mark, list(student.review.others.values())) == (45, ["excused"])


def test_without_the_hidden_sheet_entries_count_and_a_changed_mark_is_asked_about(typed):
    grade(typed)
    with editing(typed) as book:
        del book["As written"]
    type_in(typed, "1", Mark=50)
    assert_refused(typed, "review-cell", "typed 50")
    type_in(typed, "1", Mark=40)
    assert marks_of(grade(typed)) == {"1": 40, "3": 0}


def test_a_newer_review_is_refused(typed):
    with editing(typed) as book:
        book["As written"]["B1"] = 99
    assert_refused(typed, "newer-format", "99")


def stored(folder, fixture):
    (folder / "out").mkdir()
    shutil.copy(FIXTURES / fixture, folder / "out" / "review.xlsx")


def released_class():
    """The class that the fixtures were written for."""
    return {
        canvas("101", "dice.xlsx"): workbook("typed total"),
        canvas("102", "dice.xlsx"): b"broken",
        canvas("103", "dice.xlsx"): workbook("right"),
        canvas("105", "report.pdf"): PDF,
    }


def test_a_review_in_format_1_still_counts(tmp_path):
    stored(tmp_path, "review-1/review.xlsx")
    set_up(tmp_path, released_class(), canvas_rows(STUDENTS))
    for _ in range(2):
        grading = grade(tmp_path)
        assert marks_of(grading) == {"101": 97, "102": 40, "103": 75, "104": 0}
        review = grading.students[0].review
        assert (review.comment, review.others) == ("See me", {"Seen by": "tutor 2"})


def test_a_review_in_format_1_knows_changed_work_by_its_mark(tmp_path):
    stored(tmp_path, "review-1/review.xlsx")
    set_up(tmp_path, released_class() | {canvas("102", "dice.xlsx"): workbook("right")})
    assert marks_of(grade(tmp_path)) == {"101": 97, "103": 75, "104": 0}
    assert "40" in review_rows(tmp_path)["102"]["Earlier entry"]


@pytest.mark.parametrize(
    ("fixture", "roster", "file", "id_"),
    [
        (
            "moodle-es.xlsx",
            (Path(__file__).parent / "cases" / "moodle-es.csv").read_bytes(),
            "Nneka Abara_311_assignsubmission_file/a.pdf",
            "311",
        ),
        (
            "garbled-names.xlsx",
            "ID;Name\n101;Альфа Красная\n102;Бета Зелёная\n103;Гамма Синяя\n".encode("cp1251"),
            "101.pdf",
            "101",
        ),
    ],
    ids=["Moodle in Spanish", "Russian"],
)
def test_a_review_counts_where_1_0_0_misread_the_roster(tmp_path, fixture, roster, file, id_):
    stored(tmp_path, f"review-1/{fixture}")
    set_up(tmp_path, {file: PDF})
    (tmp_path / "roster.csv").write_bytes(roster)
    assert marks_of(grade(tmp_path)) == {id_: 55}


def test_a_review_in_format_2_still_counts(tmp_path):
    stored(tmp_path, "review-2/review.xlsx")
    set_up(tmp_path, FILES | {"1.xlsx": b"damaged again"}, listed(CLASS))
    assert marks_of(grade(tmp_path)) == {"2": 15, "3": 0}
    set_up(tmp_path, FILES, listed(CLASS))
    grading = grade(tmp_path)
    assert (marks_of(grading)["1"], grading.students[0].review.comment) == (40, "Private")
    assert (
        openpyxl.load_workbook(tmp_path / "out" / "review-previous.xlsx").sheetnames[0] == "Class"
    )
