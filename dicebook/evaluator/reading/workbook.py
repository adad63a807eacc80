"""Read an .xlsx file into a Book: find its sheets, names and texts, and read them all.

These are the steps of openpyxl's `load_workbook` less the styles, the views, the properties and
the print settings. No formula needs those, and a flaw in any of them would lose the whole file.
The dimensions and merged ranges that a sheet claims are never read either, since they may be huge.

The file is a zip of XML files, called parts. A part finds the others through its list of links.
"""

import warnings
from typing import Any

from openpyxl.packaging.relationship import get_dependents, get_rels_path
from openpyxl.packaging.workbook import WorkbookPackage
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH
from openpyxl.xml.functions import localname

from dicebook.errors import InputError
from dicebook.evaluator.book import Book
from dicebook.evaluator.reading.archive import SAVE_AGAIN, SAVE_AS, ZIP_FAULTS, Archive
from dicebook.evaluator.reading.attachments import charts_on, tables_on
from dicebook.evaluator.reading.sheet import SheetReader, text_in, unescaped

_ROOT_LINKS = "_rels/.rels"
_NEEDED_ELEMENTS = ("workbookPr", "sheets", "definedNames")
_BUILT_IN_NAME = "_xlnm."  # print areas and filters are defined names too


def read_book(data: bytes, file: str) -> Book:
    """The contents of an .xlsx file. Raises InputError, with `file` as the place, if unusable."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return _read(Archive(data, file))
    except ZIP_FAULTS as error:
        raise InputError(
            file, "the file is cut short or damaged", SAVE_AGAIN, "unreadable"
        ) from error


def _read(archive: Archive) -> Book:
    main = _main_part(archive)
    with archive.parsing(main):  # reports a flaw in the part as an InputError
        outline, settings = _outline_and_settings(archive, main)
        links = get_dependents(archive, get_rels_path(main))
        tabs = [(unescaped(tab.name), links.get(tab.id)) for tab in outline.sheets]
        sheet_parts = _parts_by_tab(tabs, "/worksheet")
        chart_parts = _parts_by_tab(tabs, "/chartsheet")  # a tab that is only a chart has no cells
    tab_names = [name for name, _ in tabs]
    if len(set(tab_names)) < len(tab_names):
        raise archive.damage("its list of sheets is wrong")
    if not sheet_parts:
        raise archive.refusal("the workbook has no worksheet", SAVE_AS, "not-a-workbook")

    book = Book(
        list(sheet_parts),
        is_manual=settings.get("calcMode") == "manual",
        is_iterative=settings.get("iterate") in ("1", "true"),
        is_as_displayed=settings.get("fullPrecision") in ("0", "false"),
        counts_from_1904=bool(outline.properties.date1904),
    )
    if outline.definedNames:
        _add_names(book, outline.definedNames.definedName, tab_names)
    text_parts = [link.target for link in links if link.Type.endswith("/sharedStrings")]
    _add_sheets(book, archive, sheet_parts, text_parts[:1])
    for tab, part in (sheet_parts | chart_parts).items():
        if charts := charts_on(archive, part):
            book.charts[tab] = charts
    return book


def _parts_by_tab(tabs: list[tuple[str, Any]], link_type: str) -> dict[str, str]:
    """The part that holds each tab of one type, such as {"Dice": "xl/worksheets/sheet1.xml"}."""
    return {name: link.target for name, link in tabs if link.Type.endswith(link_type)}


def _main_part(archive: Archive) -> str:
    """The part that lists the sheets. Other kinds of zip file are refused here."""
    if "content.xml" in archive:
        raise archive.refusal("this is an OpenDocument (.ods) file", SAVE_AS, "not-a-workbook")
    with archive.parsing(_ROOT_LINKS):
        links = get_dependents(archive, _ROOT_LINKS) if _ROOT_LINKS in archive else []
    main: str = next((link.target for link in links if link.Type.endswith("/officeDocument")), "")
    if main.endswith(".bin"):
        raise archive.refusal("this is a binary (.xlsb) workbook", SAVE_AS, "not-a-workbook")
    if not main or main.startswith(("word/", "ppt/")):
        raise archive.refusal("this is not an .xlsx workbook", SAVE_AS, "not-a-workbook")
    return main


def _outline_and_settings(archive: Archive, main: str) -> tuple[Any, dict[str, str]]:
    """openpyxl's record of the sheets and names, and the settings for calculation."""
    root = archive.root_of(main)
    settings: dict[str, str] = {}
    for element in root.iterfind("{*}calcPr"):
        settings |= element.attrib
    root[:] = [child for child in root if localname(child) in _NEEDED_ELEMENTS]
    return WorkbookPackage.from_tree(root), settings


def _add_names(book: Book, defined_names: list[Any], tab_names: list[str]) -> None:
    tab_by_number = dict(enumerate(tab_names))
    for defined in defined_names:
        if defined.name.startswith(_BUILT_IN_NAME):
            continue
        sheet = tab_by_number.get(defined.localSheetId)  # None for a name of the whole workbook
        names = book.local_names.setdefault(sheet, {}) if sheet else book.names
        names[unescaped(defined.name)] = unescaped(defined.value or "").strip()


def _add_sheets(
    book: Book, archive: Archive, sheet_parts: dict[str, str], text_parts: list[str]
) -> None:
    """Add each sheet's cells and tables. `text_parts` has the shared texts, if any."""
    archive.check_size([*text_parts, *sheet_parts.values()])
    # Cells refer to their texts by number, in one shared list of <si> elements.
    strings = [text_in(text) for part in text_parts for text in archive.elements(part, "si")]
    epoch = MAC_EPOCH if book.counts_from_1904 else WINDOWS_EPOCH
    reader = SheetReader(archive, book, strings, epoch)
    for sheet, part in sheet_parts.items():
        reader.read(sheet, part)
        book.tables += tables_on(archive, sheet, part)
