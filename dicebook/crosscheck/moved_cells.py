"""Refuse a workbook in which a sheet was renamed, or rows or columns were inserted or deleted.

The workbook's *map*, on its hidden sheet, says where dicebook put each cell. One inserted row puts
the map out of date, and would otherwise be reported as thousands of wrong cells.
"""

from collections import Counter
from collections.abc import Iterator

from dicebook.cells import Cell
from dicebook.crosscheck.map_validation import cells_outside_tables
from dicebook.errors import InputError
from dicebook.evaluator import Book
from dicebook.workbook.map import ColumnMap, TableMap, WorkbookMap


def check_nothing_moved(book_map: WorkbookMap, book: Book, file: str) -> None:
    """Raise InputError if a workbook's formulas are no longer where its map says."""
    if not book.formulas:
        cause, fix = "the workbook has only values", "give a copy that has its formulas."
        raise InputError(file, cause, fix, "workbook-changed")
    fix = "undo that, or build the workbook again; your own work is safe on a sheet of its own."
    sheets = [cell.sheet for cell in cells_outside_tables(book_map)]
    sheets += [part.sheet for part in book_map.parts]
    for sheet in dict.fromkeys(sheets):
        if sheet not in book.sheets:
            cause = f"the sheet '{sheet}' has been renamed or deleted"
            raise InputError(file, cause, fix, "workbook-changed")
    if moved := next(_sheets_with_moved_cells(book_map, book), None):
        cause = (
            f"rows or columns of '{moved}' have been inserted, deleted or moved, "
            "so its cells are not where dicebook put them"
        )
        raise InputError(file, cause, fix, "workbook-changed")


def _sheets_with_moved_cells(book_map: WorkbookMap, book: Book) -> Iterator[str]:
    for part in book_map.parts:
        for table in part.tables:
            if _has_gap(book, part.sheet, table) or _has_draws_moved(book, part.sheet, table):
                yield part.sheet
    yield from _sheets_with_displaced_formulas(book_map, book)


def _sheets_with_displaced_formulas(book_map: WorkbookMap, book: Book) -> Iterator[str]:
    """Yield each sheet that lacks some formulas, and has at least as many where none should be."""
    mapped = [*book_map.table_cells, *book_map.summary_places, *book_map.working_cells]
    lost = {cell for cell in mapped if cell not in book.formulas}
    # A number where a formula belongs was typed over it, and is no sign of a move.
    typed_over = {cell for cell in lost if isinstance(book.constants.get(cell), int | float)}
    missing = Counter(cell.sheet for cell in lost - typed_over)
    if missing:
        strays = Counter(cell.sheet for cell in book.formulas.keys() - mapped)
        yield from (sheet for sheet in book.sheets if 0 < missing[sheet] <= strays[sheet])


def _has_gap(book: Book, sheet: str, table: TableMap) -> bool:
    """Whether a whole row or column of a table is empty."""

    def is_empty(row: int, column: ColumnMap) -> bool:
        cell = Cell(sheet, row, column.index)
        return cell not in book.formulas and cell not in book.constants

    rows, columns = table.span, table.columns
    has_empty_row = any(all(is_empty(row, column) for column in columns) for row in rows)
    has_empty_column = any(all(is_empty(row, column) for row in rows) for column in columns)
    # In a table of one row, an empty column is only a cleared cell.
    return has_empty_row or (has_empty_column and table.rows > 1)


def _has_draws_moved(book: Book, sheet: str, table: TableMap) -> bool:
    """Whether one column has lost its RANDBETWEENs and another has gained some.

    That is what an inserted column does, if it was filled in and so leaves no gap.
    """
    has_lost = has_gained = False
    for column in table.columns:
        ends = [Cell(sheet, row, column.index) for row in (table.span[0], table.span[-1])]
        draws = ["RANDBETWEEN" in book.formulas.get(cell, "") for cell in ends]
        if column.draw_roll and not any(draws):
            has_lost = True
        if not column.draw_roll and all(draws):
            has_gained = True
    return has_lost and has_gained
