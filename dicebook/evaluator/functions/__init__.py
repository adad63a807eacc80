"""The spreadsheet functions, a family to a module. Importing a family registers it."""

from dicebook.evaluator.functions import (
    aggregates,
    arithmetic,
    arrays,
    conditional,
    correlation,
    dates,
    distributions,
    information,
    logic,
    lookup,
    statistics,
    text,
)
from dicebook.evaluator.functions.registry import FUNCTIONS, Function

__all__ = [
    "FUNCTIONS",
    "Function",
    "aggregates",
    "arithmetic",
    "arrays",
    "conditional",
    "correlation",
    "dates",
    "distributions",
    "information",
    "logic",
    "lookup",
    "statistics",
    "text",
]
