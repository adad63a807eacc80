"""The entry point of the command line: run a command, and turn any error into a message."""

import gc
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

import typer

from dicebook.cli.commands import FAULT, app
from dicebook.errors import CheckError, InputError

# Exit statuses. FAULT, which is 1, is for a check that fails or a bug in dicebook.
UNUSABLE = 2  # the arguments or the files cannot be used
INTERRUPTED = 130  # the shells' convention for Ctrl-C


def main() -> NoReturn:
    """Set up the process, run the command that was typed, and exit with its status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console need not be UTF-8
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # tidy up as for Ctrl-C
    # The matrices here are small, and a second thread only waits on the first.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(5_000_000)  # a workbook is many small objects that all stay alive
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Run a command, and give its exit status."""
    words = [_with_home(word) for word in arguments if word != "--debug"] or ["--help"]
    try:
        return app(words, prog_name="dicebook", standalone_mode=False) or 0
    except Exception as error:
        message, status = _explain(error, words[0])
        if "--debug" in arguments:
            traceback.print_exc()
        print(f"dicebook: {message}", file=sys.stderr)
        return status


def _with_home(word: str) -> str:
    """Expand a leading ~, which Windows' own shells leave as it is."""
    return str(Path(word).expanduser()) if word.startswith(("~/", f"~{os.sep}")) else word


def _explain(error: Exception, command: str) -> tuple[str, int]:
    """The message for an error, and the exit status."""
    match error:
        case InputError():
            return str(error), UNUSABLE
        case CheckError():
            return str(error), FAULT
        case typer.Abort():
            return "stopped. Earlier files are as they were.", INTERRUPTED
        case typer.TyperException():
            known = command in {registered.name for registered in app.registered_commands}
            help_ = f"dicebook {command} --help" if known else "dicebook --help"
            return f"{_with_fix(error.format_message())} See '{help_}'.", UNUSABLE
        case MemoryError():
            return "the computer ran out of memory; try fewer rounds or games.", UNUSABLE
        case OSError():
            return f"{error.filename or 'output'}: {error.strerror}; check the name.", UNUSABLE
    return f"a fault in dicebook itself ({error!r:.200}); add --debug to see where.", FAULT


def _with_fix(message: str) -> str:
    """Add to Typer's complaint the fix that it leaves out."""
    if "integer" in message:
        return f"{message.partition(':')[0]}: give a whole number, with no commas."
    if "extra argument" in message:
        return f"{message}; write --set NAME=VALUE with no spaces, and quote a name that has any."
    if message.endswith("?"):  # Typer has suggested a spelling
        return message
    return message.rstrip(".") + "."
