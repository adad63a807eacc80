"""The sheets and headings of review.xlsx, in which an instructor checks and changes marks.

`workbook` writes the file and `gradebook` reads it back, so both take its layout from here.
"""

REVIEW_FORMAT = 2
CLASS_SHEET = "Class"
"""The visible sheet, which has a row for each student under REVIEW_HEADINGS."""
EARLIER = "Earlier entry"
"""The column for what was typed about work that the student has since replaced."""
REVIEW_HEADINGS = (
    "ID",
    "Name",
    "Status",
    "Mark",
    "Override",
    "Report mark",
    "Comment",
    "Look into",
    EARLIER,
    "Late",
    "Report file",
    "Workbook mark",
    "By part",
    "Mistakes",
    "File",
)
AS_WRITTEN = "As written"
"""The hidden sheet of review.xlsx. Its first row has the game's name and the format's number,
and then WITH_VERSIONS if the class was graded with a version for each student.

Each student then has a row of ID, mark, name, work and file. Below it, each of their earlier
entries has one with no ID: its work and file, and then its override, report mark and comment.
The "work" is a fingerprint of the student's files, which changes if their content does.
"""
WITH_VERSIONS = "with versions"
