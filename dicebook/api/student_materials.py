"""Make the files that students are given for a game: the assignment and the starter workbooks.

There are two starters. One has only headings, and goes in the students' zip. The other has each
table's first row worked, and is for the instructor. A file is named like "pig-starter.xlsx".
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import get_args

from dicebook.api.answers import solve_parts
from dicebook.api.delivery import Files
from dicebook.api.example_turns import ExampleTurns
from dicebook.api.laying_out import Sizing
from dicebook.api.rolling import recalculate_once
from dicebook.documents.handout import Assignment, Terms
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import InputError
from dicebook.game import Game
from dicebook.gradebook.rubric import marks_table
from dicebook.progress import Progress, silent
from dicebook.results.room import Layout
from dicebook.workbook.assemble import build_parts
from dicebook.workbook.plan.contents import Formula
from dicebook.workbook.plan.workbook import WorkbookPlan
from dicebook.workbook.sheets.part_sheet import BuiltPart
from dicebook.workbook.sheets.starter import plan_starter
from dicebook.workbook.writing.writer import FileDetails, write_workbook
from dicebook.zips import zipped

STARTER, HEADINGS_ONLY = "starter.xlsx", "starter-headings.xlsx"
ASSIGNMENT, WEB_PAGE = "assignment.pdf", "assignment.html"
ZIP = "for-students.zip"
IN_THE_ZIP = (ASSIGNMENT, WEB_PAGE, HEADINGS_ONLY)


class StudentMaterials:
    """The files for one game. `parts` and `answers` are those of its model workbook."""

    def __init__(self, game: Game, layout: Layout, progress: Progress) -> None:
        self.game = game
        self._room = Sizing(game, layout, progress).room
        self.parts = build_parts(game, self._room.sizes)
        self.answers = solve_parts(game, progress)

    def starters(self) -> dict[str, WorkbookPlan]:
        return {
            STARTER: plan_starter(self.game, self._room, self.answers, worked=True),
            HEADINGS_ONLY: plan_starter(self.game, self._room, self.answers, worked=False),
        }

    def files_for_class(self, seed: int, terms: Terms, style: PageStyle) -> Files:
        """Write one set of files for everybody: in no folder, and under no student's name."""
        return self.files_for_students(seed, terms, style, names_by_folder={"": ""})

    def files_for_students(
        self, seed: int, terms: Terms, style: PageStyle, names_by_folder: Mapping[str, str]
    ) -> Files:
        """Write a set for each student, given folders and names like {"versions/7 Ann/": "Ann"}."""
        game = self.game
        details = FileDetails(seed, style.author, style.paper)
        starters = {
            kind: write_workbook(plan, recalculate_once(plan, seed), details)
            for kind, plan in self.starters().items()
        }
        turns, functions = ExampleTurns(game, seed), _functions_used(self.parts)
        assignment = Assignment(
            game, turns.in_words(), turns.roll_by_roll(), marks_table(game), functions, terms
        )
        files: Files = {}
        for folder, name in names_by_folder.items():
            own = replace(assignment, student=name)
            pages = {
                ASSIGNMENT: print_to_fit(own.pages, style),
                WEB_PAGE: own.web_page(style.author),
            }
            made = starters | pages
            made[ZIP] = zipped({f"{game.name}-{kind}": made[kind] for kind in IN_THE_ZIP})
            for kind, data in made.items():
                files[f"{folder}{game.name}-{kind}"] = data
        return files


def starter_texts(game: Game) -> set[str]:
    """Every text in a game's starters, in any layout. Sharing these is no sign of copying."""
    texts = set()
    for layout in get_args(Layout):
        with suppress(InputError):  # the game is too large for this layout
            for plan in StudentMaterials(game, layout, silent).starters().values():
                texts |= {text for _, text in plan.constants() if isinstance(text, str)}
    return texts


def _functions_used(parts: list[BuiltPart]) -> set[str]:
    """The spreadsheet functions in the model answer's rows of play and in its figures."""
    formulas = []
    for built in parts:
        formulas += [filled.formula for filled in built.sheet.filled]  # those filled down
        for cell in built.figures.values():
            content, _style = built.sheet.cells[cell.row, cell.column]
            if isinstance(content, Formula):
                formulas.append(content.text)
    return {"RANDBETWEEN", *re.findall(r"([A-Z]+)\(", " ".join(formulas))}
