"""What a student reads on their page, and in what order."""

import pytest

from dicebook.cells import Cell
from dicebook.game import load_game
from dicebook.gradebook.cells_around import CellsAround
from dicebook.gradebook.feedback_heading import Heading
from dicebook.gradebook.feedback_html import feedback_page
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.marking.findings import Evidence, doubt, fault
from dicebook.results.marks import GradedPart
from tests.gradebook.classes import PDF
from tests.gradebook.graded import canvas, grade, pages_in, set_up, workbook

CELL = Cell("Dice", 2, 3)


def page_for(folder, file, data, **entry):
    set_up(folder, {canvas("101", file): data})
    grade(folder, reviews={"101": entry})
    return pages_in(folder)["aexample_101_5000_feedback.html"]


def page_with(finding, *, has_results=True, is_overridden=False):
    around = CellsAround(CELL.sheet, range(3, 4), {2: ["4"]}, has_results)
    marked = MarkedFile([], [Evidence([finding], {}, {})], {(CELL,): around})
    part = GradedPart("Part1", "wrong", 0, 60, [], {}, [], [])
    heading = Heading("Alpha Red", "0 out of 100", is_overridden=is_overridden)
    return feedback_page(load_game("difference"), heading, [part], [marked]).decode()


def test_every_finding_comes_before_any_parts_marks(tmp_path):
    page = page_for(tmp_path, "dice.xlsx", workbook("part 1, faulty"))
    assert page.index("48 out of 100") < page.index("To fix")
    assert page.rindex("To fix") < page.index("48 out of 60")


def test_after_an_override_nothing_else_seems_to_set_the_mark(tmp_path):
    page = page_for(tmp_path, "dice.xlsx", workbook("double re-rolled"), override=95)
    assert "95 out of 100" in page and "did not set your mark" in page
    assert not any(text in page for text in ("out of 60", "To fix", "Partly right", "Fair dice"))


def test_a_doubt_is_gone_once_the_instructor_has_decided():
    assert "Unclear" in page_with(doubt("Unclear.", CELL))
    assert "Unclear" not in page_with(doubt("Unclear.", CELL), is_overridden=True)


@pytest.mark.parametrize(
    ("text", "has_results", "caption"),
    [
        ("For example, with 3 and 4 it stops.", True, "These dice are not the example"),
        ("It never scores 5.", True, "What was saved on your sheet “Dice”.<"),
        ("For example, with 3 and 4 it stops.", False, "saved with no results"),
    ],
)
def test_an_excerpt_says_what_it_shows(text, has_results, caption):
    assert caption in page_with(fault(text, CELL), has_results=has_results)


def test_a_report_mark_is_not_said_to_be_part_of_no_mark(tmp_path):
    page = page_for(tmp_path, "report.pdf", PDF, report=15)
    assert "No mark yet" in page and "That includes" not in page
    assert "Your report earned 15. That counts once your workbook has a mark." in page
