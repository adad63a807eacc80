"""What is particular to a workbook, for comparing it with other students' and other versions."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from dicebook.cells import Cell
from dicebook.evaluator import Book, Value
from dicebook.gradebook.tables import words_of

RUN = 48
"""Dice in a line. Even coins fall the same way so many times only once in 10^14 pairs."""
_COMMONEST = 0.7  # of a line; cells that mostly show one thing could agree by chance
_LIST = 12  # numbers in a column; more are data, such as the numbers of the rounds
_NUMBER = re.compile(r"\d(?<![\w$.]\d)\d*(?:\.\d+)?")  # starting on a digit is far quicker
_MODEL_NAMES = ("Exact_", "Unfinished_")  # no starter has these
_MODEL_LABEL = "that ran out of room"


@dataclass(frozen=True)
class Traits:
    digest: str = ""
    dice: dict[tuple[Value, ...], Cell] = field(default_factory=dict)
    """The first saved results of each line of cells that roll, and where it starts."""
    labels: frozenset[str] = frozenset()
    numbers: frozenset[float] = frozenset()
    """Those in its formulas, and those that could be its inputs."""
    is_from_dicebook: bool = False
    """Whether it grew from a starter or from a model answer."""
    is_model_answer: bool = False


def traits_of(book: Book, data: bytes) -> Traits:
    texts = {value for value in book.constants.values() if isinstance(value, str)}
    has_model_names = any(name.startswith(_MODEL_NAMES) for name in book.names)
    return Traits(
        digest=hashlib.sha256(data).hexdigest(),
        dice=dict(_runs_of_dice(book)),
        labels=frozenset(map(label_key, texts)),
        numbers=frozenset(_numbers(book)),
        is_from_dicebook="Start here" in book.sheets or any("_Scores" in n for n in book.names),
        is_model_answer=has_model_names or any(text.endswith(_MODEL_LABEL) for text in texts),
    )


def label_key(text: str) -> str:
    """Without numbers, so that "Die 1" and "Die 2" are one label."""
    return " ".join(word for word in words_of(text) if not word.isdecimal())


def _runs_of_dice(book: Book) -> Iterator[tuple[tuple[Value, ...], Cell]]:
    lines: dict[tuple[str, int, int], list[Cell]] = {}
    rolling = (cell for cell, formula in book.formulas.items() if "RAND" in formula.upper())
    for cell in sorted(cell for cell in rolling if book.stored.get(cell, "") != ""):
        lines.setdefault((cell.sheet, 0, cell.column), []).append(cell)
        lines.setdefault((cell.sheet, cell.row, 0), []).append(cell)
    for line in (line[:RUN] for line in lines.values() if len(line) >= RUN):
        results = tuple(book.stored[cell] for cell in line)
        if max(Counter(results).values()) <= _COMMONEST * RUN:
            yield results, line[0]


def _numbers(book: Book) -> Iterator[float]:
    yield from map(float, set(_NUMBER.findall(" ".join(book.formulas.values()))))
    typed = {cell: v for cell, v in book.constants.items() if isinstance(v, int | float)}
    lengths = Counter((cell.sheet, cell.column) for cell in typed)
    yield from (v for cell, v in typed.items() if lengths[cell.sheet, cell.column] <= _LIST)
