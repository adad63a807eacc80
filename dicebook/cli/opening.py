"""Open the files that a command wrote in their own apps, for --open."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import typer

from dicebook.api.results import RECORDED


def open_in_apps(files: Iterable[Path]) -> None:
    """Open each file, except NAME-recorded.xlsx, which is much the same as NAME.xlsx.

    The files are already written, so a failure here is only a warning.
    """
    for file in files:
        if not file.stem.endswith(RECORDED) and not _launch(file.absolute()):
            print(f"dicebook: warning: no app opened {file}; open it yourself.", file=sys.stderr)


def _launch(file: Path) -> bool:
    """Open a file in its app, and say whether that worked."""
    if sys.platform == "win32":  # Typer runs `start` as a program, and it is not one
        with suppress(OSError):
            os.startfile(file)
            return True
        return False
    exit_status = typer.launch(str(file))
    return not exit_status
