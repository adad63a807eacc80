"""Time the work that has no command of its own, through dicebook's Python functions.

Each function gives seconds. Each runs in a new process, which imports this module, so it imports
little that would count towards the memory.
"""

import gc
import time
from pathlib import Path
from typing import Any

import dicebook
from benchmarks.speed.measure import seconds_of


def solve_figures(game: dict[str, Any]) -> float:
    """Find a game's exact figures without its best play, as the page does first."""
    _warm_up()
    return seconds_of(lambda: dicebook.solve(**game, best_play=False))


def roll(game: dict[str, Any]) -> float:
    """Lay out a game's workbook and recalculate it once, as the page's "Roll again" does."""
    _warm_up()
    return seconds_of(lambda: dicebook.preview(**game, seed=1))


def recalculate(book: Path, times: int) -> float:
    """Recalculate a workbook many times. Reading and compiling it are left out."""
    began = ended = 0.0

    def note_time(step: str, done: float) -> None:
        nonlocal began, ended
        ended = time.perf_counter()
        if done == 0:  # a step begins, and the last step is the recalculating
            began = ended

    dicebook.recalc(book, times=times, seed=1, progress=note_time)
    return ended - began


def _warm_up() -> None:
    """Bring this process to the state of a loaded page, with dicebook's modules imported."""
    gc.set_threshold(5_000_000)  # as the page and the command line do
    dicebook.solve("d2", best_play=False)
