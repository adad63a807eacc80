"""Check what is not calculated: labels, typed numbers, defined names, charts and calculation mode.

A reworded label is a fault. Formats are not checked. What was built is recorded in the workbook's
map, on its hidden sheet. A map of format 1 lists no labels or charts.
"""

from collections.abc import Iterator, Sequence

from dicebook.cells import Cell, CellRange
from dicebook.crosscheck.faults import Fault, fault_at
from dicebook.crosscheck.sameness import same
from dicebook.crosscheck.saved import SavedWorkbook
from dicebook.errors import InputError
from dicebook.evaluator import Book, cells_of
from dicebook.workbook import roles
from dicebook.workbook.map import FigureCell, UnfinishedCell

_Series = tuple[tuple[Cell, ...], tuple[Cell, ...]]  # the cells of its labels and of its values


def typed_faults(saved: SavedWorkbook) -> Iterator[Fault]:
    """Find the labels and numbers that have been changed."""
    book = saved.book
    for cell, typed in saved.map.typed_cells.items():
        constant = book.constants.get(cell)
        if same(_without_spacing(typed), _without_spacing(constant)):
            continue
        found = book.formulas.get(cell, "nothing" if constant is None else constant)
        if isinstance(typed, str):
            typed, found = f"'{typed}'", f"'{found}'"
        yield fault_at(book, cell, typed, found, cause="was changed since it was built")


def _without_spacing(value: object) -> object:
    """Collapse a text's white space, since apps differ in the breaks and spaces that they save."""
    return " ".join(value.split()) if isinstance(value, str) else value


def name_faults(saved: SavedWorkbook) -> Iterator[Fault]:
    """Find the defined names that are gone, or that point elsewhere."""
    book = saved.book
    for name, allowed in _public_names(saved).items():
        if list(_cells_of(book, name)) in allowed:
            continue
        usual = allowed[0]
        first, last = usual[0], usual[-1]
        wanted = str(first) if first == last else f"{first}:{last.address}"
        found = book.definition(name, None) or "no such name"
        yield fault_at(book, first, wanted, found, cause=f"has lost its name {name}")


def _public_names(saved: SavedWorkbook) -> dict[str, list[list[Cell]]]:
    """Give each name that a program may rely on, with every range that it may stand for.

    A figure can be shown in several cells, and its name may point to any of them.
    """
    names: dict[str, list[list[Cell]]] = {}
    for summary in saved.map.summary_cells:
        if isinstance(summary, FigureCell):
            names.setdefault(summary.name, []).append([summary.at])
        elif isinstance(summary, UnfinishedCell) and len(summary.parts) == len(saved.game.parts):
            names.setdefault("Unfinished_Turns", []).append([summary.at])
    for exact in saved.map.exact:
        name = f"Exact_{exact.of}"
        is_taken = name.lower() in map(str.lower, names)
        is_of_a_figure = isinstance(exact.of, str)  # and not of a player, who has a number
        if is_of_a_figure and not is_taken:
            names[name] = [[exact.at]]
    for part, part_map in zip(saved.game.parts, saved.map.parts, strict=True):
        for player in range(len(part.players)):
            if column := part_map.scored.column(roles.SCORE, player):
                scores = part_map.cells(part_map.scored, column)
                names[f"{part.player_name(player)}_Scores"] = [scores]
    return names


def chart_faults(saved: SavedWorkbook) -> Iterator[Fault]:
    """Find the series that are no longer plotted. Added, reordered or moved charts are no fault.

    Both the map and the book list a chart's ranges in pairs: labels, and then values.
    """
    book, built = saved.book, saved.map.charts
    plotted = {tab: _plotted_series(book, charts) for tab, charts in book.charts.items()}
    # A chart that is where it was built does not stand in for a like one on another sheet.
    moved: set[_Series] = set()
    for tab, on_tab in plotted.items():
        moved |= on_tab.difference(_built_series(built.get(tab, [])))

    for sheet, ranges in built.items():
        found = plotted.get(sheet, set()) | moved
        for series, (labels, values) in _built_series(ranges).items():
            if series not in found:
                cause = f"is no longer plotted as it was by a chart on '{sheet}'"
                wanted = f"{values} against {labels}"
                yield _fault_elsewhere(values.cells()[0], wanted, "no such series", cause)


def _plotted_series(book: Book, charts: list[list[str]]) -> set[_Series]:
    series: set[_Series] = set()
    for chart in charts:
        cells = [_cells_of(book, reference) for reference in chart]
        series.update(zip(cells[::2], cells[1::2], strict=False))
    return series


def _built_series(ranges: Sequence[CellRange]) -> dict[_Series, tuple[CellRange, CellRange]]:
    """Give each series that the map lists for a sheet, with its ranges of labels and values."""
    return {
        (tuple(labels.cells()), tuple(values.cells())): (labels, values)
        for labels, values in zip(ranges[::2], ranges[1::2], strict=False)
    }


def calculation_mode_faults(saved: SavedWorkbook) -> Iterator[Fault]:
    """Find whether calculation has been set to manual."""
    if saved.book.is_manual:
        cause = "and every other formula will not follow an edit, as calculation is set to manual"
        yield _fault_elsewhere(saved.map.summary_places[0], "automatic", "manual", cause)


def _fault_elsewhere(cell: Cell, expected: str, actual: str, cause: str) -> Fault:
    """Make a fault in a chart or a setting. It is reported at a cell that is not itself wrong."""
    return Fault(
        cell,
        formula=None,
        dice="",
        expected=expected,
        actual=actual,
        cause=cause,
        is_elsewhere=True,
    )


def _cells_of(book: Book, reference: str) -> tuple[Cell, ...]:
    """List the cells of a range or a name, or none if it is broken."""
    try:
        return tuple(cells_of(book, reference))
    except InputError:
        return ()
