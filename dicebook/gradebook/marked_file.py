"""Mark one handed-in file.

This may run in another process, from which a whole workbook would be slow to send back. So the
result keeps all that later steps need of it: the cells to show, and the traits to compare.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from dicebook.cells import Cell
from dicebook.errors import InputError, Note
from dicebook.evaluator import read_book
from dicebook.game import Game
from dicebook.gradebook.cells_around import CellsAround, cells_around
from dicebook.gradebook.traits import Traits, traits_of
from dicebook.gradebook.unpacking import HandedFile
from dicebook.marking import mark_book
from dicebook.marking.findings import PLAY, Evidence, Finding
from dicebook.results.marks import MarkedPart


class ToMark(NamedTuple):
    """A file, and the game to mark it against."""

    file: HandedFile
    game: Game
    strict: bool = False
    """Whether only the assigned reading of the rules counts as right."""


@dataclass(frozen=True)
class MarkedFile:
    """What the marker found in one file."""

    parts: list[MarkedPart] = field(default_factory=list)
    """The verdict on each of the game's parts. Empty if the file is unusable."""
    evidence: list[Evidence] = field(default_factory=list)
    """What each of those verdicts rests on."""
    around: dict[tuple[Cell, ...], CellsAround] = field(default_factory=dict)
    """The piece of the sheet to show with each finding, by the cells that the finding names."""
    traits: Traits = field(default_factory=Traits)
    """What is compared with other students' workbooks, to find copies."""
    unusable: Note | None = None
    """Why there are no parts, and what to do about it."""

    @property
    def findings(self) -> list[Finding]:
        return [finding for part in self.evidence for finding in part.findings]

    @property
    def parts_found(self) -> set[str]:
        """The names of the parts that the workbook attempts."""
        return {part.name for part in self.parts if part.verdict != "missing"}

    @property
    def is_understood(self) -> bool:
        """Whether it has formulas, and any part was recognised as right or wrong."""
        return self.traits.has_formulas and any(
            part.verdict in ("right", "wrong") for part in self.parts
        )

    @property
    def parts_played_rightly(self) -> set[str]:
        """The parts whose dice, rules, strategy and rounds are right, whatever their figures."""
        return {
            part.name
            for part, evidence in zip(self.parts, self.evidence, strict=True)
            if all(evidence.met[criterion] for criterion in PLAY)
        }


def mark_file(task: ToMark) -> MarkedFile:
    """Mark a file. One that cannot be marked raises no error, and comes back as unusable."""
    file = task.file
    if file.problem:
        return MarkedFile(unusable=file.problem)
    try:
        book = read_book(file.data, str(file.path))
    except InputError as error:
        return MarkedFile(unusable=error.reason)
    traits = traits_of(book, file.data)
    if traits.is_recorded:
        return MarkedFile(traits=traits, unusable=_recorded_copy(task))
    parts, evidence = mark_book(book, task.game, strict=task.strict)
    around = {}
    for part in evidence:
        for finding in part.findings:
            if finding.cells:
                around[finding.cells] = cells_around(book, finding.cells)
    return MarkedFile(parts, evidence, around, traits)


def _recorded_copy(task: ToMark) -> Note:
    """Point to the live workbook, by its name if this one still has the name that `build` gave.

    `build` writes both: the live one rolls dice, and the recorded copy has them as plain numbers.
    """
    name = task.game.name
    live = f", {name}.xlsx" if task.file.path.stem.endswith(f"{name}-recorded") else ""
    return Note("this is the recorded copy", f"check the live one{live}.", code="recorded-copy")
