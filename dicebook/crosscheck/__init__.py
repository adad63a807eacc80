"""Compare a saved workbook with its game's rules, from the file alone.

    saved, map_check, recorded     the file: its map, its inputs and any recorded dice
    shown, played, facts           what each cell should show, by the reference simulator
    course, scripts, choosing      dice chosen to reach every roll and rule
    whole, row_bench, facts_bench  those dice through the saved formulas
    draws, typed, distribution     the other checks

The builder is never consulted, so a formula may be written in any way that behaves the same.
"""

from dicebook.crosscheck.check import Check, cross_check
from dicebook.crosscheck.faults import Fault
from dicebook.crosscheck.saved import Saved, open_book
from dicebook.crosscheck.stored import DrawKey, StoredRun, stored_run

__all__ = [
    "Check",
    "DrawKey",
    "Fault",
    "Saved",
    "StoredRun",
    "cross_check",
    "open_book",
    "stored_run",
]
