"""Find a workbook's sheets and names, and read them all."""

import posixpath
from pathlib import Path
from typing import NamedTuple

from dicebook.evaluator.book import Book
from dicebook.evaluator.reading.archive import (
    SAVE_AS,
    Archive,
    Attributes,
    local_name,
    open_archive,
)
from dicebook.evaluator.reading.sheet import SheetReader
from dicebook.evaluator.reading.strings import read_shared_strings

MOST_ELEMENTS = 100_000  # in the parts that list sheets and names


class _Element(NamedTuple):
    tag: str
    attributes: Attributes
    text: list[str]


class _Link(NamedTuple):
    kind: str
    part: str


def read_book(path: Path) -> Book:
    """The contents of an .xlsx file. Raises InputError if it is unusable."""
    with open_archive(Path(path)) as archive:
        main = _main_part(archive)
        links, outline = _links(archive, main), _elements(archive, main)
        tabs = [element.attributes for element in outline if element.tag == "sheet"]
        parts = _worksheet_parts(archive, tabs, links)
        string_parts = [link.part for link in links.values() if link.kind == "sharedStrings"][:1]
        archive.check_size([*string_parts, *parts.values()])

        book = Book(list(parts))
        _add_names(book, outline, [tab.get("name", "") for tab in tabs])
        strings = [text for part in string_parts for text in read_shared_strings(archive, part)]
        reader = SheetReader(archive, book, strings)
        for sheet, part in parts.items():
            reader.read(sheet, part)
        return book


def _main_part(archive: Archive) -> str:
    if "content.xml" in archive:
        raise archive.refusal("this is an OpenDocument (.ods) file", SAVE_AS)
    links = _links(archive, "").values() if "_rels/.rels" in archive else []
    main = next((link.part for link in links if link.kind == "officeDocument"), "")
    if main.endswith(".bin"):
        raise archive.refusal("this is a binary (.xlsb) workbook", SAVE_AS)
    if not main or main.startswith(("word/", "ppt/")):
        raise archive.refusal("this is not an .xlsx workbook", SAVE_AS)
    return main


def _worksheet_parts(
    archive: Archive, tabs: list[Attributes], links: dict[str, _Link]
) -> dict[str, str]:
    """The part that holds each sheet, leaving out the sheets that are only a chart."""
    parts = {}
    for tab in tabs:
        name, link = tab.get("name"), links.get(tab.get("id", ""))
        if not name or link is None or name in parts:
            raise archive.damage("its list of sheets is wrong")
        if link.kind == "worksheet":
            parts[name] = link.part
    if not parts:
        raise archive.refusal("the workbook has no worksheet", SAVE_AS)
    return parts


def _add_names(book: Book, outline: list[_Element], tabs: list[str]) -> None:
    by_number = {str(number): tab for number, tab in enumerate(tabs)}
    for tag, attributes, text in outline:
        name = attributes.get("name", "")
        # Print areas and filters are stored as names too.
        if tag == "definedName" and not name.startswith("_xlnm."):
            sheet = by_number.get(attributes.get("localSheetId", ""))
            scope = book.local_names.setdefault(sheet, {}) if sheet else book.names
            scope[name] = "".join(text).strip()


def _links(archive: Archive, part: str) -> dict[str, _Link]:
    """What a part refers to, by the id of each relationship."""
    folder, name = posixpath.split(part)
    links = {}
    for _, link, _ in _elements(archive, posixpath.join(folder, "_rels", f"{name}.rels")):
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        links[link.get("Id", "")] = _Link(posixpath.basename(link.get("Type", "")), target)
    return links


def _elements(archive: Archive, part: str) -> list[_Element]:
    """Every element of a small part, in order."""
    elements: list[_Element] = []

    def start(tag: str, attributes: Attributes) -> None:
        if len(elements) == MOST_ELEMENTS:
            raise archive.damage(f"{part} has more than {MOST_ELEMENTS:,} entries")
        plain = {local_name(name): value for name, value in attributes.items()}
        elements.append(_Element(local_name(tag), plain, []))

    archive.check_size([part])
    archive.parse(part, start, text=lambda text: elements[-1].text.append(text))
    return elements
