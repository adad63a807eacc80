"""Read any .xlsx workbook and recalculate its formulas, thousands of times at once.

    reading/     the bytes of the file, into a Book
    syntax/      a formula's text, into a tree
    arrays/      spreadsheet values in NumPy
    functions/   SUM, IF and the rest
    engine/      compiling, ordering and calculating

A Calculator compiles a Book, and gives a Run for any number of recalculations. It ignores the
results stored in the file. What it cannot calculate it reports as a Problem, and never guesses.

Nothing here knows of dice games. The names below are for other packages:

    read_book, Book         a file's cells, each holding a formula or a Value, such as an ErrorValue
    cells_of, named_cells   the cells of a typed reference, and the names that stand for one cell
    Draw, ChosenDraws       one call of RAND or RANDBETWEEN, and results chosen for such calls
    Copies, Read            a formula that is filled down, and what one reference in it reads
    Pattern                 a formula's text, as it would be if copied to another cell
    excerpt                 a Calculator for just some cells
    with_non_random_sources those cells, with the ones that they read and no draw affects
    summarise, Recorder     the statistics of many recalculations, and where their rows can be sent
    as_text, format_value   a value as `&` spells it, and as TEXT does
    shown_as_percentages    the cells of a sheet whose format is a percentage
    MOST_CELLS              the size of the largest workbook that is read
"""

from dicebook.evaluator.arrays.frame import Draw
from dicebook.evaluator.book import MOST_CELLS, Book
from dicebook.evaluator.calculator import Calculator
from dicebook.evaluator.chosen_draws import ChosenDraws
from dicebook.evaluator.copies import Copies, Read
from dicebook.evaluator.excerpts import excerpt, with_non_random_sources
from dicebook.evaluator.functions.number_format import format_value
from dicebook.evaluator.many_runs import Recorder, summarise
from dicebook.evaluator.problems import Problem
from dicebook.evaluator.reading.percentages import shown_as_percentages
from dicebook.evaluator.reading.workbook import read_book
from dicebook.evaluator.run import Run
from dicebook.evaluator.syntax.pattern import Pattern
from dicebook.evaluator.typed_references import cells_of, named_cells
from dicebook.evaluator.values import ErrorValue, Value, as_text

__all__ = [
    "MOST_CELLS",
    "Book",
    "Calculator",
    "ChosenDraws",
    "Copies",
    "Draw",
    "ErrorValue",
    "Pattern",
    "Problem",
    "Read",
    "Recorder",
    "Run",
    "Value",
    "as_text",
    "cells_of",
    "excerpt",
    "format_value",
    "named_cells",
    "read_book",
    "shown_as_percentages",
    "summarise",
    "with_non_random_sources",
]
