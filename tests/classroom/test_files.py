"""Finding hand-ins, unusable files, and the two things that marking writes."""

import csv
import io
import zipfile
from pathlib import Path

import pytest

from dicebook.classroom import MarkedBook, feedback_page, find_workbooks, mark_workbook, marks_csv
from dicebook.errors import InputError
from dicebook.game import load_game
from tests.classroom.examples import write_cells
from tests.classroom.one_offs import FIRST_ROLL, figures, filled, simplest

GAME = load_game("difference")


def rows_of(data):
    assert data.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_folder_gives_its_spreadsheets_in_order(tmp_path):
    wanted = ["ann/book.xlsx", "Bo 2.XLSX", "Bo 10.xls", "cy.ods", "di.numbers", "ed.csv"]
    others = ["ann/report.pdf", "~$Bo 2.XLSX", ".~lock.cy.ods#", "._cy.ods", "__MACOSX/a.xlsx"]
    for name in wanted + others:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "again").symlink_to(tmp_path)
    found = find_workbooks([tmp_path, tmp_path / "cy.ods", tmp_path / "~$Bo 2.XLSX"])
    assert found == [tmp_path / name for name in wanted]


def test_a_name_that_is_not_there_is_refused(tmp_path):
    with pytest.raises(InputError, match="no such file or folder"):
        find_workbooks([tmp_path / "class"])


def zipped(name):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, "<x/>")
    return data.getvalue()


@pytest.mark.parametrize(
    "data", [b"", b"a,b\n1,2\n", b"PK\x03\x04 cut short", zipped("content.xml"), None]
)
def test_an_unusable_file_has_a_reason_and_no_mark(tmp_path, data):
    path = tmp_path / "book.xlsx"
    path.mkdir() if data is None else path.write_bytes(data)
    marked = mark_workbook(path, GAME)
    assert marked.unusable and (marked.parts, marked.mark, marked.all_right) == ((), 0, False)
    (row,) = rows_of(marks_csv([marked], GAME))
    assert (row["File"], row["Mark"], row["Unusable"]) == ("book.xlsx", "0", marked.unusable)
    assert "could not be marked" in feedback_page(marked, GAME)


def test_the_table_has_each_parts_verdict_mark_and_reading(tmp_path):
    marked = mark_workbook(write_cells(tmp_path / "Zoë.xlsx", simplest()), GAME)
    (row,) = rows_of(marks_csv([marked], GAME))
    assert [row[key] for key in ("File", "Mark", "Out of")] == ["Zoë.xlsx", "60", "100"]
    assert [row[f"Part1 {key}"] for key in ("verdict", "mark", "reading")] == [
        "right",
        "60",
        "rerolls=1",
    ]
    assert (row["Part2 verdict"], row["Part2 mark"]) == ("missing", "0")


def test_file_names_stay_text_and_are_told_apart():
    names = ["=1+1.xlsx", "@a;=b.xlsx", "ann/book.xlsx", "bo/book.xlsx", "line\n\udcff.xlsx"]
    marked = [MarkedBook(Path("class", name), (), 100, "it is empty") for name in names]
    assert [row["File"] for row in rows_of(marks_csv(marked, GAME))] == [
        "'=1+1.xlsx",
        "'@a;=b.xlsx",
        "ann/book.xlsx",
        "bo/book.xlsx",
        "line\ufffd\ufffd.xlsx",
    ]
    assert rows_of(marks_csv([], GAME)) == []


def test_the_page_escapes_what_came_from_the_workbook(tmp_path):
    sheet = "<b>Part 1 & co"
    score = '=IF(C{r}<0,"<script>",C{r})'
    cells = filled(FIRST_ROLL | {"D": score}, sheet=sheet) | figures("D2:D101", sheet)
    marked = mark_workbook(write_cells(tmp_path / "<i>.xlsx", cells), GAME)
    page = feedback_page(marked, GAME)
    assert not any(markup in page for markup in ("<script", "<b>", "<i>", "href", "src="))
    assert all(text in page for text in ("&lt;script&gt;", "&lt;i&gt;.xlsx", "Part 1 &amp; co"))
    assert "0 out of 100" in page and "it should re-roll both dice" in page
