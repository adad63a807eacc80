"""The job that writes `build`'s report. It stands apart, since its imports are slow.

A `Run` is the game rolled from the request's seed. It keeps the steps that earlier jobs took, such
as checking the workbook. `CHECKED` and `REPORTED` are the points on the progress bar at which the
check and the report end.
"""

from dicebook.api.build import report_on
from dicebook.api.page_style import page_style
from dicebook.api.results import GAMES
from page.bar import Bar
from page.fixes import notes_in_words
from page.request import Download, Json, Request
from page.workbook import CHECKED, REPORTED, Run


def write(request: Request, bar: Bar) -> Json:
    run = Run(request, bar, REPORTED)
    style = page_style(run.author, run.paper, font=None)
    _, checked = run.live_and_checked()
    _, data = report_on(run.rolled(), checked, "auto", GAMES, style, run.between(CHECKED, REPORTED))
    return {
        "file": Download(run.report_name, data),
        "warnings": notes_in_words(style.fonts.warnings),
    }
