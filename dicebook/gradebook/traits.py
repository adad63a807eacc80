"""Reduce a workbook to a few *traits*, which are kept to compare it with other workbooks.

Its digest, saved dice and labels can show that it was copied (copies.py). Its numbers show which
version of the assignment it is likely to follow (versions.py). Its columns and their formulas show
whether it is a frozen copy of another of the student's workbooks (choice.py).
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from dicebook.cells import Cell
from dicebook.evaluator import Book, Value
from dicebook.gradebook.names import words_of

DICE_IN_A_LINE = 48
"""How many saved dice of a row or column are compared. Even 48 coins match only once in 10^14."""
# A line in which one result has a larger share than this could agree with another by chance.
_LARGEST_SHARE_OF_ONE_RESULT = 0.7
# A column with more typed numbers than this holds data, such as the numbers of the rounds.
_MOST_INPUTS_IN_A_COLUMN = 12
# A number that is not part of a name or an address. It is far quicker to find the first digit and
# then look behind it, than to look behind every character.
_NUMBER_IN_A_FORMULA = re.compile(r"\d(?<![\w$.]\d)\d*(?:\.\d+)?")
_DRAW = re.compile(r"\bRAND(BETWEEN|ARRAY)?\(", re.IGNORECASE)
# dicebook builds model answers, and starters for students to fill in. Only the former have these.
_MODEL_NAME_PREFIXES = ("Exact_", "Unfinished_")
_MODEL_LABEL_ENDING = "that ran out of room"
# Every release has put this label on the recorded copy.
_RECORDED_LABEL = "Recorded run: the dice are fixed."


_Column = tuple[str, int]
"""A sheet's name, and a column's number."""


@dataclass(frozen=True)
class Traits:
    digest: str = ""
    """A hash of the whole file."""
    dice: dict[tuple[Value, ...], Cell] = field(default_factory=dict)
    """For each row or column of random cells, its first saved results and where it starts."""
    labels: frozenset[str] = frozenset()
    """The `label_key` of each typed text."""
    numbers: frozenset[float] = frozenset()
    """The numbers in its formulas, and the typed numbers that could be its inputs."""
    is_from_dicebook: bool = False
    """Whether it grew from a starter or from a model answer."""
    is_model_answer: bool = False
    is_recorded: bool = False
    """Whether it is the copy of a model answer that dicebook writes with its dice fixed."""
    columns: frozenset[_Column] = frozenset()
    """Those with anything in them."""
    dice_formulas: dict[_Column, str] = field(default_factory=dict)
    """For each column with formulas that draw random numbers, a hash of those formulas."""
    other_formulas: dict[_Column, str] = field(default_factory=dict)
    """The same, for all other formulas."""

    @property
    def sheets(self) -> set[str]:
        return {sheet for sheet, _ in self.columns}

    @property
    def has_formulas(self) -> bool:
        return bool(self.dice_formulas or self.other_formulas)

    def could_be_frozen_from(self, live: "Traits") -> bool:
        """Whether this has numbers in place of another's dice, and no formula of its own."""
        if not self.has_formulas:
            return bool(live.dice_formulas)
        columns_without_dice = self.columns - self.dice_formulas.keys()
        pasted_over = live.dice_formulas.keys() & columns_without_dice
        has_only_its_formulas = (
            self.dice_formulas.items() <= live.dice_formulas.items()
            and self.other_formulas.items() <= live.other_formulas.items()
        )
        return bool(pasted_over) and has_only_its_formulas

    def has_mostly_labels_of(self, other: "Traits") -> bool:
        """Whether at least half of its labels are another's.

        A frozen copy has some more, since a word that a formula gave becomes a label when pasted.
        """
        return len(self.labels & other.labels) >= len(self.labels) / 2

    def is_laid_out_as(self, other: "Traits") -> bool:
        """Whether this has all of another's labels, and uses no other sheet or column."""
        return self.labels >= other.labels and self.columns <= other.columns


def traits_of(book: Book, data: bytes) -> Traits:
    texts = {value for value in book.constants.values() if isinstance(value, str)}
    # dicebook defines names such as Part1_Scores, and gives a starter a sheet called Start here.
    has_dicebook_names = any("_Scores" in name for name in book.names)
    has_model_names = any(name.startswith(_MODEL_NAME_PREFIXES) for name in book.names)
    has_model_label = any(text.endswith(_MODEL_LABEL_ENDING) for text in texts)
    dice = {cell: formula for cell, formula in book.formulas.items() if draws_a_number(formula)}
    others = {cell: formula for cell, formula in book.formulas.items() if cell not in dice}
    return Traits(
        digest=hashlib.sha256(data).hexdigest(),
        dice=_saved_dice(book, dice),
        labels=frozenset(map(label_key, texts)),
        numbers=frozenset([*_numbers_in_formulas(book), *_possible_inputs(book)]),
        is_from_dicebook="Start here" in book.sheets or has_dicebook_names,
        is_model_answer=has_model_names or has_model_label,
        is_recorded=_RECORDED_LABEL in texts and not dice,
        columns=frozenset((cell.sheet, cell.column) for cell in [*book.constants, *book.formulas]),
        dice_formulas=_hashed_by_column(dice),
        other_formulas=_hashed_by_column(others),
    )


def draws_a_number(formula: str) -> bool:
    return bool(_DRAW.search(formula))


def _hashed_by_column(formulas: Mapping[Cell, str]) -> dict[_Column, str]:
    columns = defaultdict(list)
    for cell, formula in formulas.items():
        columns[cell.sheet, cell.column].append((cell.row, formula))
    return {
        column: hashlib.sha256(ascii(sorted(rows)).encode()).hexdigest()
        for column, rows in columns.items()
    }


def label_key(text: str) -> str:
    """Reduce a label to its words, so that "Die 1" and "die 2" are one label."""
    return " ".join(word for word in words_of(text) if not word.isdecimal())


def _saved_dice(book: Book, random_cells: Iterable[Cell]) -> dict[tuple[Value, ...], Cell]:
    """Find the lines of dice that are long and varied enough for a match to show copying."""
    saved = [cell for cell in random_cells if book.stored.get(cell, "") != ""]
    starts = {}
    for line in _lines_of(saved):
        if len(line) < DICE_IN_A_LINE:
            continue
        results = tuple(book.stored[cell] for cell in line[:DICE_IN_A_LINE])
        if max(Counter(results).values()) <= _LARGEST_SHARE_OF_ONE_RESULT * DICE_IN_A_LINE:
            starts[results] = line[0]
    return starts


def _lines_of(cells: Iterable[Cell]) -> list[list[Cell]]:
    """Group some cells by column and by row."""
    lines = defaultdict(list)
    for cell in sorted(cells):
        lines[cell.sheet, "column", cell.column].append(cell)
        lines[cell.sheet, "row", cell.row].append(cell)
    return list(lines.values())


def _numbers_in_formulas(book: Book) -> Iterator[float]:
    return map(float, set(_NUMBER_IN_A_FORMULA.findall(" ".join(book.formulas.values()))))


def _possible_inputs(book: Book) -> Iterator[float]:
    """The typed numbers, but for those in long columns."""
    columns = defaultdict(list)
    for cell, value in book.constants.items():
        if isinstance(value, int | float):
            columns[cell.sheet, cell.column].append(value)
    for numbers in columns.values():
        if len(numbers) <= _MOST_INPUTS_IN_A_COLUMN:
            yield from numbers
