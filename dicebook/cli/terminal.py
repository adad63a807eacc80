"""Show a command's progress, and print its result as JSON or for people."""

import json
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec
from rich import progress
from rich.console import Console

from dicebook.cli.screen import show
from dicebook.game.files import gallery
from dicebook.progress import Progress, silent

_DELAY = 1.0  # seconds before the progress bar appears


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show progress on a terminal once work has taken a while, and never in a pipe."""
    if not sys.stderr.isatty():
        yield silent
        return

    columns = [
        progress.SpinnerColumn("line"),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    ]
    bar = progress.Progress(*columns, console=Console(stderr=True), transient=True)
    task = bar.add_task("Working", total=1)
    timer = threading.Timer(_DELAY, bar.start)
    timer.start()
    try:
        # A full bar would stop the spinner and the clock for the steps to come.
        yield lambda step, done: bar.update(task, description=step, completed=min(done, 0.999))
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()


def print_result(result: object, as_json: bool) -> None:
    for warning in getattr(result, "warnings", []):
        print(f"dicebook: warning: {warning}", file=sys.stderr)
    if as_json:
        print(_in_json(result))
    else:
        show(result)


def print_gallery(as_json: bool) -> None:
    """Print the games that come with dicebook, grouped by the topic that they teach."""
    summaries: dict[str, str] = {}
    topics = {}
    for topic, games in gallery().items():
        topics[topic] = [game.name for game in games]
        summaries |= {game.name: game.summary for game in games}
    print_result({"templates": summaries, "topics": topics}, as_json)


def _in_json(result: object) -> str:
    """Write a result as JSON, with null for an infinite mean.

    msgspec only turns the result into dicts and lists. The json module writes them, because it
    escapes all but ASCII, so that a console in any encoding loses no name.
    """
    # json writes infinity as Infinity, which is not JSON. Reading the text back makes each None.
    text = json.dumps(msgspec.to_builtins(result, enc_hook=_as_builtin))
    return json.dumps(json.loads(text, parse_constant=lambda infinity: None), indent=1)


def _as_builtin(value: object) -> float | str:
    """NumPy's floats stay numbers. Notes, paths and fractions become text."""
    return float(value) if isinstance(value, float) else str(value)
