"""Mark workbooks that other people laid out, by what their formulas do.

`marking` orders the steps:

    readings, rulebook               what the game file asks for, as tables
    survey, runs, lines, hand_in     what the cells do, and which of them could be turn scores
    shortlist, labels, casting       which line of scores is which player's, in which part
    turns, bench, matching, wiring   which random number is which die, on every path of a turn
    scripts, rehearsal, play         every round played on chosen dice, against the rules
    summaries, figures               the reported figures, against the sheet's own scores
    diagnosis, sharing, absences     what is wrong, in plain words
    marks_table, feedback            the CSV file and the page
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
