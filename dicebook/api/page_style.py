"""Turn --author, --paper and --font into the style of a PDF.

This is not in `options`, because it imports ReportLab, which commands without a PDF do not need.
"""

from pathlib import Path

from dicebook.api import options
from dicebook.documents.fonts import Fonts
from dicebook.documents.pages import PageStyle


def page_style(author: str, paper: str, font: options.File | None) -> PageStyle:
    """Check the author and the paper, and load the caller's font beside the usual ones."""
    size = options.paper(paper)
    fonts = Fonts()
    if font:
        place = f"--font {font}"
        fonts.add(options.file_bytes(Path(font), place, "a TrueType (.ttf)"), place)
    return PageStyle(options.one_line("--author", author), size, fonts)
