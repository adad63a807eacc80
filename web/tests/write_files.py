"""Write a small generated class, and two of its workbooks, for the browser's tests."""

import sys
from pathlib import Path

from tests.gradebook.classes import PDF, as_csv, canvas_name, canvas_rows, zipped
from tests.gradebook.graded import workbook

STUDENTS = {"101": "Alpha Red", "102": "Béta <b>Vert</b>", "103": "Gamma Blue", "104": "Delta Jade"}
HANDED_IN = [
    ("101", "dice.xlsx", workbook("right")),
    ("101", "report.pdf", PDF),
    ("102", "dice.xlsx", workbook("double re-rolled")),
    ("103", "dice.xlsx", workbook("right")[:2_000]),
]

OTHER_SECTION = {id_: f"Omega {name.split()[0]}son" for id_, name in STUDENTS.items()}


def download(students, handed_in):
    return zipped({canvas_name(id_, students[id_], name): data for id_, name, data in handed_in})


folder = Path(sys.argv[1])
(folder / "submissions.zip").write_bytes(download(STUDENTS, HANDED_IN))
(folder / "roster.csv").write_text(as_csv(canvas_rows(STUDENTS)), "utf-8")
(folder / "other-section.zip").write_bytes(download(OTHER_SECTION, HANDED_IN))
(folder / "other-section.csv").write_text(as_csv(canvas_rows(OTHER_SECTION)), "utf-8")
mended = [*HANDED_IN[:-1], ("103", "dice.xlsx", workbook("typed total"))]
(folder / "resubmitted.zip").write_bytes(download(STUDENTS, mended))
(folder / "faulty.xlsx").write_bytes(workbook("double re-rolled"))
alike = [(id_, "dice.xlsx", workbook("right")) for id_ in STUDENTS]
(folder / "all-right.zip").write_bytes(download(STUDENTS, alike))
joined = STUDENTS | {"100": "Epsilon Gold"}
(folder / "one-more.csv").write_text(as_csv(canvas_rows(dict(sorted(joined.items())))), "utf-8")
renumbered = dict(zip(reversed(STUDENTS), STUDENTS.values(), strict=True))
(folder / "renumbered.csv").write_text(as_csv(canvas_rows(renumbered)), "utf-8")
