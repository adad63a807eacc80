"""Turn a reference to an Excel table into a plain reference.

Say that the table Rolls has its headings in A1:C1, with Die in B1, and its data in rows 2 to 9:

    Rolls[Die]          $B$2:$B$9
    [@Die]              $B5, in row 5
    Rolls[#Headers]     $A$1:$C$1
"""

from dicebook.cells import Cell
from dicebook.evaluator.book import Book, NamedTable
from dicebook.evaluator.problems import FormulaError
from dicebook.evaluator.syntax.tree import (
    OWN_CELL,
    Edge,
    LiteralValue,
    Reference,
    TableReference,
)
from dicebook.evaluator.values import ErrorValue


def table_cells(node: TableReference, book: Book, cell: Cell) -> Reference | LiteralValue:
    """The cells that Rolls[Die] or [@Die] means in a cell's formula, or Excel's error for it."""
    table = _table_meant(node, book, cell)
    columns = [_column(table, name) for name in node.columns] or [table.area.left, table.area.right]
    cells = Reference.to(table.area._replace(left=min(columns), right=max(columns)))
    if node.is_this_row:
        if cell.row not in table.data:
            return LiteralValue(ErrorValue.VALUE)
        # OWN_CELL's rows are relative, so each copy of the formula reads its own row.
        return cells._replace(top=OWN_CELL.top, bottom=OWN_CELL.bottom)
    rows = _rows(table, node.rows)
    if not rows:  # such as a total row that is not shown
        return LiteralValue(ErrorValue.REF)
    return cells._replace(top=Edge(rows[0], fixed=True), bottom=Edge(rows[-1], fixed=True))


def _table_meant(node: TableReference, book: Book, cell: Cell) -> NamedTable:
    """The table that is named, or else the one that the cell is in."""
    if node.table:
        if table := book.find_table(node.table):
            return table
        raise FormulaError("unknown name", f"there is no table {node.table}")
    for table in book.tables:
        if table.area.holds(cell):
            return table
    raise FormulaError("unknown name", "the cell is in no table")


def _column(table: NamedTable, name: str) -> int:
    for column, heading in enumerate(table.columns, table.area.left):
        if heading.lower() == name.lower():
            return column
    raise FormulaError("unknown name", f"the table {table.name} has no column '{name:.60}'")


def _rows(table: NamedTable, wanted: tuple[str, ...]) -> range:
    """The rows that #Headers, #Data and their like stand for. `wanted` is in lower case."""
    top, end, data = table.area.top, table.area.bottom + 1, table.data
    known: dict[tuple[str, ...], range] = {
        (): data,
        ("data",): data,
        ("all",): range(top, end),
        ("headers",): range(top, data.start),
        ("totals",): range(data.stop, end),
        ("headers", "data"): range(top, data.stop),
        ("data", "totals"): range(data.start, end),
    }
    if wanted not in known:
        raise FormulaError("syntax", f"a table has no rows called #{', #'.join(wanted):.60}")
    return known[wanted]
