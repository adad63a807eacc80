"""Check what is not calculated: the defined names, and the numbers that dicebook typed in."""

from collections.abc import Iterator
from contextlib import suppress

from dicebook.crosscheck.faults import Fault, fault_at, same
from dicebook.crosscheck.map_check import cells_of, find_column, scored_table
from dicebook.crosscheck.saved import Saved
from dicebook.errors import InputError
from dicebook.evaluator import Cell
from dicebook.workbook.layout import FigureFact, UnfinishedFact


def given_faults(saved: Saved) -> Iterator[Fault]:
    for at, number in saved.layout.given:
        cell = Cell(*at)
        if not same(number, found := saved.book.constants.get(cell)):
            found = saved.book.formulas.get(cell, "nothing" if found is None else found)
            yield fault_at(saved.book, cell, number, found, cause="was changed since it was built")


def name_faults(saved: Saved) -> Iterator[Fault]:
    book = saved.book
    for name, places in _meanings(saved).items():
        cells = []
        with suppress(InputError):
            cells = book.cells(name)
        if cells not in places:
            first, last = places[0][0], places[0][-1]
            wanted = str(first) + (f":{last.address}" if last != first else "")
            found = book.definition(name, None) or "no such name"
            yield fault_at(book, first, wanted, found, cause=f"has lost its name {name}")


def _meanings(saved: Saved) -> dict[str, list[list[Cell]]]:
    """Each public name, and the places that it may stand for."""
    meanings: dict[str, list[list[Cell]]] = {}
    for fact in saved.layout.facts:
        if isinstance(fact, FigureFact):
            meanings.setdefault(fact.name, []).append([Cell(*fact.at)])
        elif isinstance(fact, UnfinishedFact) and len(fact.parts) == len(saved.game.parts):
            meanings.setdefault("Unfinished_Turns", []).append([Cell(*fact.at)])
    for part, part_map in zip(saved.game.parts, saved.layout.parts, strict=True):
        table = scored_table(part_map)
        for player in range(len(part.players)):
            if column := find_column(table, "score", player):
                scores = cells_of(part_map.sheet, table, column)
                meanings[f"{part.player_name(player)}_Scores"] = [scores]
    return meanings
