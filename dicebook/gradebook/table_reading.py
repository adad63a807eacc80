"""Read a table about students, as people save one: as CSV, or on a workbook's sheet.

A table may have a title above its headings, any of several delimiters, and any encoding. The caller
says which headings it knows. The sheet, the delimiter and the row of headings are then those that
show the most of them.
"""

import csv
import io
import re
from collections.abc import Collection

from dicebook.decoding import text_file
from dicebook.errors import InputError
from dicebook.evaluator import Book, read_book
from dicebook.gradebook.names import folded
from dicebook.gradebook.tables import StudentTable

_WORKBOOK_STARTS = (b"PK", b"\xd0\xcf")  # .xlsx and .xls
_DELIMITERS = ",;\t|"
_ROWS_SEARCHED_FOR_HEADINGS = 30
_MOST_ROWS = 20_000
_MOST_COLUMNS = 2_000


def read_table(data: bytes, file: str, known_headings: Collection[str]) -> StudentTable:
    """Read a CSV file or a workbook, and find its headings.

    `known_headings` are in lower case, with no spaces or punctuation: "studentid".
    """
    if data.startswith(_WORKBOOK_STARTS):
        book = read_book(data, file)
        sheets = [table_on(book, sheet, file) for sheet in book.sheets]
        table = _likeliest(sheets, known_headings, file)
    else:
        table = _read_csv(data, file, known_headings)
    counts = _headings_in_each_row(table, known_headings)
    table.heading_row = counts.index(max(counts))
    return table


def _headings_in_each_row(table: StudentTable, known_headings: Collection[str]) -> list[int]:
    top_rows = table.rows[:_ROWS_SEARCHED_FOR_HEADINGS]
    return [sum(folded(cell) in known_headings for cell in row) for row in top_rows]


def _likeliest(
    tables: list[StudentTable], known_headings: Collection[str], file: str
) -> StudentTable:
    """The table with the most known headings, or else with the most rows of several cells."""
    tables = [table for table in tables if _has_text(table.rows)]
    if not tables:
        raise _empty_file(file)

    def known_count(table: StudentTable) -> int:
        return max(_headings_in_each_row(table, known_headings))

    best = max(tables, key=known_count)
    if known_count(best) > 0:
        return best
    return max(tables, key=lambda table: sum(len(row) > 1 for row in table.rows))


def _has_text(rows: list[list[str]]) -> bool:
    return any(cell for row in rows for cell in row)


def _empty_file(file: str) -> InputError:
    return InputError(file, "the file is empty", "download or save it again.", "not-a-table")


def _read_csv(data: bytes, file: str, known_headings: Collection[str]) -> StudentTable:
    source = None if data.startswith(b"%PDF") else text_file(data)
    if source is None:
        fix = "give a .csv or an .xlsx file."
        raise InputError(file, "this is not a table", fix, "not-a-table")
    lines = io.StringIO(source.text, newline="").readlines()
    # Delimiters are tried on each line alone, so that a stray quote cannot hide the other lines.
    trials = [
        StudentTable(file, [_split_line(line, delimiter) for line in lines], delimiter)
        for delimiter in _DELIMITERS
    ]
    delimiter = _likeliest(trials, known_headings, file).delimiter
    rows = _split_rows(lines, delimiter, file)
    if re.fullmatch(r'"?sep=."?\s*', lines[0]):  # a hint to Excel, and no part of the table
        del rows[0]
    if not _has_text(rows):
        raise _empty_file(file)
    return StudentTable(file, rows, delimiter, source=source)


def _split_line(line: str, delimiter: str) -> list[str]:
    return next(csv.reader([line[: csv.field_size_limit()]], delimiter=delimiter))


def _split_rows(lines: list[str], delimiter: str, file: str) -> list[list[str]]:
    """Split lines into rows, and refuse a quote that would swallow the rows after it."""
    reader = csv.reader(lines, delimiter=delimiter)
    rows = []
    start = 0  # the index of the row's first line
    try:
        for row in reader:
            has_line_break = any("\n" in cell or "\r" in cell for cell in row)
            own_lines = lines[start : reader.line_num]
            if has_line_break and _has_stray_quote(own_lines, delimiter, len(row)):
                raise _unclosed_quote(file, start)
            rows.append(row)
            start = reader.line_num
    except csv.Error as error:  # the quote swallowed more than a cell may hold
        raise _unclosed_quote(file, start) from error
    return rows


def _unclosed_quote(file: str, index: int) -> InputError:
    cause = 'a quotation mark (") opens here and is not closed'
    return InputError(f"{file}, line {index + 1}", cause, "delete it, or close it.", "table-row")


def _has_stray_quote(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether lines that were read as one row, of `width` cells, were meant as a row each.

    A quote that is never closed is invalid CSV. But a second stray quote may close the first:

        101,"Ann Lee,A
        102,Bo Chan",B

    That is valid, as one row in which Bo is part of Ann's name. It is told from a real cell of two
    lines, such as an address, by splitting each line with no regard to quotes.
    """
    try:
        list(csv.reader(lines, delimiter=delimiter, strict=True))
    except csv.Error:
        return True
    first, *others = (line.split(delimiter) for line in lines if line.strip())
    each_is_a_whole_row = all(len(cells) == width for cells in (first, *others))
    # A width of 2 proves nothing: one comma in a line of an address would give two cells.
    if each_is_a_whole_row and width > 2:
        return True
    first_starts_with_an_id = first[0].isdecimal()
    another_starts_with_an_id = any(len(cells) > 1 and cells[0].isdecimal() for cells in others)
    return first_starts_with_an_id and another_starts_with_an_id


def table_on(book: Book, sheet: str, file: str) -> StudentTable:
    """The values on one sheet, as text. A sheet that is not there gives a table with no rows."""
    texts = {  # of the typed values, and of the results that were saved with the formulas
        (cell.row, cell.column): "" if value is None else str(value)
        for cell, value in (book.constants | book.stored).items()
        if cell.sheet == sheet
    }
    height = max((row for row, _ in texts), default=0)
    width = max((column for _, column in texts), default=0)
    if height > _MOST_ROWS or width > _MOST_COLUMNS:
        cause = f"sheet '{sheet}' has over {_MOST_ROWS:,} rows or {_MOST_COLUMNS:,} columns"
        fix = "delete what lies far below or beside the table."
        raise InputError(file, cause, fix, "too-large")
    rows = [
        [texts.get((row, column), "") for column in range(1, width + 1)]
        for row in range(1, height + 1)
    ]
    return StudentTable(file, rows)
