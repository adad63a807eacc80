"""Behind the verbs, the work is done on bytes: a browser has no disk to use."""

import sys
from pathlib import Path

import pytest

from dicebook.api.build import build_files
from dicebook.api.check import check_files
from dicebook.api.handout import handout_files
from dicebook.api.page_style import page_style
from dicebook.api.saved_workbook import report_files, verify_book
from dicebook.documents.handout import Terms
from dicebook.game import Source, read_game, templates
from dicebook.game.reading.game import game_text
from dicebook.gradebook.unpacking import unpacked
from dicebook.gradebook.versions import Deal
from dicebook.progress import silent
from tests.gradebook.classes import entry


@pytest.mark.slow
def test_every_verb_works_without_writing_a_file(monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    written, is_watching = [], [True]

    def watch(event, details):
        is_writing = event == "open" and "w" in str(details[1])
        if is_watching and (is_writing or event.startswith("tempfile.")):
            written.append(details[0])

    text = game_text(templates()["difference"].read_bytes(), "mine.toml")
    game = read_game(Source("mine", "mine.toml", text, {"rerolls": "1"}, rounds=12))
    style, book = page_style("", "a4", None), Path("mine.xlsx")
    sys.addaudithook(watch)
    try:
        built, files = build_files(game, "auto", 1, 100, style, silent)
        live = files["mine.xlsx"]
        assert verify_book(live, "mine.xlsx", 1, silent).passed
        again, report = report_files(live, book, ["run.pdf"], style, 100, True, silent)
        marking, marks = check_files([*unpacked(entry(book, live))], game, silent)
        _, handout = handout_files(game, "auto", 1, Terms(), style, silent, Deal({}, {}), {})
    finally:
        is_watching.clear()
    assert written == []
    assert again.figures == built.figures
    assert marking.passed and list(marks) == ["marks.csv", "feedback/mine.html"]
    assert all(pdf.startswith(b"%PDF") for pdf in (report["run.pdf"], handout["mine-key.pdf"]))
