"""Read the tables and the charts on a sheet, each of which is a part of its own in the file.

A "part" here is one XML file within the .xlsx zip. `archive.linked(part, "/table")` gives the parts
of one type that a part links to, by the links' IDs.

A flawed table or chart is passed over. That stops the formulas that need it, and nothing else.
"""

from collections.abc import Iterator
from contextlib import suppress
from xml.etree.ElementTree import Element

from openpyxl.utils.cell import range_boundaries
from openpyxl.worksheet.table import Table
from openpyxl.xml.constants import REL_NS
from openpyxl.xml.functions import localname

from dicebook.cells import LAST_COLUMN, LAST_ROW, CellRange
from dicebook.errors import InputError
from dicebook.evaluator.book import NamedTable
from dicebook.evaluator.reading.archive import ZIP_FAULTS, Archive
from dicebook.evaluator.reading.sheet import unescaped

_FLAWS = (InputError, *ZIP_FAULTS)
_PLOTTED = ("cat", "val", "xVal", "yVal")  # the categories and the values of a chart's series


def tables_on(archive: Archive, sheet: str, sheet_part: str) -> Iterator[NamedTable]:
    """The tables on a sheet, less any that are flawed."""
    parts: list[str] = []
    with suppress(*_FLAWS), archive.parsing(sheet_part):
        parts += archive.linked(sheet_part, "/table").values()
    for part in parts:
        with suppress(*_FLAWS), archive.parsing(part):
            yield _table(archive.root_of(part), sheet)


def _table(root: Element, sheet: str) -> NamedTable:
    # Leave out its filters and styles, in which openpyxl might find a flaw.
    root[:] = [child for child in root if localname(child) == "tableColumns"]
    table = Table.from_tree(root)
    left, top, right, bottom = range_boundaries(table.ref)
    area = CellRange(sheet, top, left, bottom, right)
    columns = tuple(unescaped(column.name) for column in table.tableColumns)
    first_data_row = top if table.headerRowCount == 0 else top + 1
    last_data_row = bottom - 1 if table.totalsRowCount else bottom
    data = range(first_data_row, last_data_row + 1)
    is_on_sheet = top >= 1 and bottom <= LAST_ROW and right <= LAST_COLUMN
    if len(columns) != area.width or not data or not is_on_sheet:
        raise ValueError("the table does not fit its range")
    return NamedTable(unescaped(table.displayName), area, columns, data)


def charts_on(archive: Archive, sheet_part: str) -> list[list[str]]:
    """For each chart on a sheet, the references that it plots. No charts, if any is flawed."""
    charts = []
    try:
        with archive.parsing(sheet_part):
            for drawing in archive.linked(sheet_part, "/drawing").values():
                for part in _chart_parts(archive, drawing):
                    charts.append(_plotted(archive.root_of(part)))
    except _FLAWS:
        return []
    return charts


def _chart_parts(archive: Archive, drawing: str) -> list[str]:
    """The parts that hold a drawing's charts, in the order in which they are drawn."""
    parts = archive.linked(drawing, "/chart")
    if not parts:
        return []
    charts = archive.root_of(drawing).iterfind(".//{*}chart")
    links = [chart.get(f"{{{REL_NS}}}id") for chart in charts]
    return [parts[link] for link in links if link in parts]


def _plotted(chart: Element) -> list[str]:
    """The references, such as Sheet1!$B$2:$B$9, in the <f> elements of each series, <ser>."""
    references = []
    for child in chart.iterfind(".//{*}ser/*"):
        if localname(child) in _PLOTTED:
            references += [formula.text or "" for formula in child.iterfind("*/{*}f")]
    return references
