"""The report's table of the chance of each sum of some dice, such as 3 to 18 for 3d6."""

import math
from fractions import Fraction

from dicebook.documents.pages import Pages
from dicebook.game.model import SumTable
from dicebook.number_words import figure_text
from dicebook.results.tables import Table

_SUMS_ACROSS = 4  # pairs of columns, each with a sum and its chance
_PLACES_OF_A_CHANCE = 7


def add_sums(pages: Pages, table: SumTable, chances: dict[int, Fraction]) -> None:
    """Tabulate the chance of each sum, running down one pair of columns and then the next."""
    row_count = math.ceil(len(chances) / _SUMS_ACROSS)
    rows: list[list[str]] = [[] for _ in range(row_count)]
    for index, (total, chance) in enumerate(chances.items()):
        decimal = figure_text(float(chance), _PLACES_OF_A_CHANCE, keep_zeros=True)
        rows[index % row_count] += [str(total), decimal]
    headings = ["Sum", "Chance"] * _SUMS_ACROSS
    for row in rows:
        row += [""] * (len(headings) - len(row))
    with pages.together():
        pages.heading(table.title)
        pages.text(table.text)
        pages.table(Table(headings, rows, text_columns=0), widths=[1, 1.2] * _SUMS_ACROSS)
