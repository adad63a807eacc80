"""What marking finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Literal

from dicebook.evaluator import Cell
from dicebook.game import Game


class Verdict(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    MISSING = "missing"
    NEEDS_A_PERSON = "needs a person"


@dataclass(frozen=True)
class Finding:
    """A fault makes its part wrong, and a doubt leaves it to a person. A note does neither."""

    kind: Literal["fault", "doubt", "note"]
    text: str
    """Whole sentences, which name the cells."""
    cells: tuple[Cell, ...] = ()


def fault(text: str, *cells: Cell) -> Finding:
    return Finding("fault", text, cells)


def doubt(text: str, *cells: Cell) -> Finding:
    return Finding("doubt", text, cells)


def note(text: str, *cells: Cell) -> Finding:
    return Finding("note", text, cells)


class Unclear(Exception):
    """Raised where the formulas cannot be followed, with the reason as a clause."""


@dataclass(frozen=True)
class MarkedPart:
    name: str
    title: str
    weight: float
    verdict: Verdict
    findings: tuple[Finding, ...] = ()
    """Faults first, then doubts, then notes."""
    reading: Mapping[str, str] = field(default_factory=dict)
    """The open settings that the turns follow, such as {"rerolls": "1"}."""
    checked: Mapping[str, str] = field(default_factory=dict)
    """Where the scores and each right figure were found, by their labels."""
    formulas: Mapping[Cell, str] = field(default_factory=dict)
    """The formulas of the cells that the findings name."""

    @property
    def mark(self) -> float:
        return self.weight if self.verdict is Verdict.RIGHT else 0.0

    @property
    def reading_text(self) -> str:
        return ", ".join(f"{name}={value}" for name, value in self.reading.items())


@dataclass(frozen=True)
class MarkedBook:
    path: Path
    parts: tuple[MarkedPart, ...]
    """Empty if the file is unusable."""
    out_of: float
    unusable: str | None = None
    """Why the file could not be read, and what to do about it."""

    @property
    def mark(self) -> float:
        """The weight of the parts that are right."""
        return sum(part.mark for part in self.parts)

    @property
    def undecided(self) -> float:
        """The weight of the parts that need a person."""
        return sum(part.weight for part in self.parts if part.verdict is Verdict.NEEDS_A_PERSON)

    @property
    def all_right(self) -> bool:
        return bool(self.parts) and all(part.verdict is Verdict.RIGHT for part in self.parts)


def weights(game: Game) -> list[float]:
    """Each part's weight. In a game that gives none, every part counts 1."""
    if all(part.weight is None for part in game.parts):
        return [1.0] * len(game.parts)
    return [float(part.weight or 0) for part in game.parts]
