"""Mark workbooks that other people laid out, by what their formulas do.

survey, runs, lines   what the cells do, and which of them could be turn scores
labels, casting       which line of scores belongs to which part and player
turns, bench, wiring  which random number is which die, on every path through a turn
rehearsal, play       every round played on chosen dice and held against the rules
diagnosis, wording    a turn that went wrong, in plain words
figures               the summary figures, against the sheet's own scores
"""

from dicebook.classroom.feedback import feedback_page
from dicebook.classroom.files import find_workbooks
from dicebook.classroom.marking import mark_workbook
from dicebook.classroom.marks import Finding, MarkedBook, MarkedPart, Verdict
from dicebook.classroom.marks_table import marks_csv

__all__ = [
    "Finding",
    "MarkedBook",
    "MarkedPart",
    "Verdict",
    "feedback_page",
    "find_workbooks",
    "mark_workbook",
    "marks_csv",
]
