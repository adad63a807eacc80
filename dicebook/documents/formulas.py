"""Print a table of a workbook's formulas, breaking the long ones after commas or operators."""

import re
from collections.abc import Callable

from dicebook.documents.pages import Pages
from dicebook.results.answers import KeyFormula
from dicebook.results.tables import Table

_COLUMN_WIDTHS = [1.15, 1.2, 4.4]  # in proportion to one another
_FONT_SIZE = 8
# A quoted text or sheet name, a number with an exponent, a two-character sign, or one character.
_TOKEN = re.compile(r"""(?:"[^"]*")+|(?:'[^']*')+|\dE[-+]\d|<=|>=|<>|.""")
_OPERATORS = ("(", ")", "+", "-", "*", "/", "^", "&", "=", "<", ">", "<=", ">=", "<>")


def add_formulas(pages: Pages, formulas: list[KeyFormula]) -> None:
    """Tabulate some formulas, after a note on each kind of defined name that they use."""
    room = pages.room_in_columns(_COLUMN_WIDTHS)[-1]

    def fits(text: str) -> bool:
        return pages.fonts.width(text, _FONT_SIZE) <= room

    all_text = " ".join(key.formula for key in formulas)
    if named := re.search(r"\bInput_\w+", all_text):
        pages.text(f"A name such as {named[0]} stands for a cell on the Inputs sheet.", "note")
    if named := re.search(r"\b(Table|Faces)_\w+", all_text):
        pages.text(f"A name such as {named[0]} stands for a range on the Tables sheet.", "note")
    rows = [[key.what, key.cell, "\n".join(formula_lines(key.formula, fits))] for key in formulas]
    table = Table(["What", "Cell", "Formula"], rows, text_columns=3)
    pages.table(table, _COLUMN_WIDTHS, size=_FONT_SIZE)


def formula_lines(formula: str, fits: Callable[[str], bool]) -> list[str]:
    """Break a formula into lines: after a comma, or failing that after a bracket or an operator."""
    lines = [""]
    for argument in _split_after((",",), formula):
        pieces = [argument] if fits(argument) else _split_after(_OPERATORS, argument)
        for piece in pieces:
            if lines[-1] and not fits(lines[-1] + piece):
                lines.append("")
            lines[-1] += piece
    return lines


def _split_after(signs: tuple[str, ...], formula: str) -> list[str]:
    """Split a formula after each of some signs, except within quotes or a number."""
    pieces = [""]
    for token in _TOKEN.findall(formula):
        pieces[-1] += token
        if token in signs:
            pieces.append("")
    return pieces
