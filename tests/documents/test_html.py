"""The HTML templates keep a user's text as text, wherever it comes in."""

from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

from dicebook.cells import Cell
from dicebook.documents.web_page import WebPage
from dicebook.game import load_game
from dicebook.gradebook.cells_around import CellsAround
from dicebook.gradebook.feedback_heading import book_heading
from dicebook.gradebook.feedback_html import feedback_page
from dicebook.gradebook.marked_file import MarkedFile
from dicebook.marking.findings import Evidence, fault
from dicebook.results.marks import GradedPart, MarkedBook
from dicebook.results.tables import Table

MARKUP = '<i>A & "B\'s" {{ 1 }}'
GAME = load_game("difference")


class Parsed(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def test_every_block_of_a_web_page_is_text():
    page = WebPage(MARKUP, MARKUP, MARKUP)
    page.heading(MARKUP)
    page.text(MARKUP, "minor")
    page.bullets([MARKUP])
    page.table(Table([MARKUP], [[f"{MARKUP}\nZoë"]]), [1])
    parsed = Parsed(page.finish())
    assert "i" not in parsed.tags
    assert parsed.text.count(MARKUP) == 9  # the title comes twice
    assert parsed.tags[-2:] == ["td", "br"]
    assert page.finish().isascii() and "Zoë" in parsed.text


def test_all_that_feedback_quotes_is_text():
    cell = Cell("Sheet1", 1, 1)
    part = GradedPart("Part1", "wrong", 0, 60, [], {}, [], [])
    evidence = Evidence([fault(MARKUP, cell)], {MARKUP: MARKUP}, {cell: MARKUP})
    around = CellsAround(MARKUP, range(1, 2), {1: [MARKUP]})
    marked = MarkedFile([], [evidence], {(cell,): around})
    book = MarkedBook(Path(MARKUP), 0, 100, [part], None)
    game = replace(GAME, title=MARKUP)
    parsed = Parsed(feedback_page(game, book_heading(book, game), [part], [marked]))
    assert "i" not in parsed.tags
    assert parsed.text.count(MARKUP) == 9  # the file's name comes twice


def test_feedback_replaces_what_cannot_be_printed():
    book = MarkedBook(Path("a\udcff.xlsx"), 0, 100, [], "a bell \a")
    text = Parsed(feedback_page(GAME, book_heading(book, GAME), [], [])).text
    assert "a\ufffd.xlsx" in text
    assert "A bell \ufffd" in text
