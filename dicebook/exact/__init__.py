"""Exact answers: distributions, match odds, room on the sheet, and optimal play."""

from dicebook.exact.answers import expectations, solve_part
from dicebook.exact.audit import audit
from dicebook.exact.best.problems import best_play
from dicebook.exact.room import find_room
from dicebook.exact.sweeps import solve_sweep, sum_chances

__all__ = [
    "audit",
    "best_play",
    "expectations",
    "find_room",
    "solve_part",
    "solve_sweep",
    "sum_chances",
]
