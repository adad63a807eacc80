"""Time the page's jobs in Chromium, from the user's action to the result on the screen.

Each job gets a new browser, so nothing is cached. The memory is the whole browser's.
"""

import os
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from benchmarks.speed.inputs import Game
from benchmarks.speed.measure import Cost, MemoryWatch, seconds_of

SITE = Path(__file__).absolute().parents[2] / "web" / "dist"
TIMEOUT_MS = 600_000
POLLING_MS = 10  # Playwright's own waits look only twice a second

# Selectors that match once the page has reached some state.
PYTHON_READY = "[data-python=ready]"
IDLE = "body:not(:has(.activity))"
FIGURES_SHOWN = ".answers > :first-child[aria-busy=false]"
PROBLEM = "[role=alert]"

FOLLOW_LINK = """(fragment) => new Promise((resolve) => {
  addEventListener("hashchange", () => resolve(), { once: true });
  location.hash = fragment;
})"""


class Visit:
    """The site, in a browser of its own."""

    def __init__(self, page: Page, address: str, browser_pid: int) -> None:
        self.page, self.address, self.browser_pid = page, address, browser_pid

    def load(self) -> None:
        """Open the site, and wait for Python."""
        self.page.goto(self.address)
        self.wait_for(PYTHON_READY)

    def choose(self, game: Game, tab: str = "build", until: str = IDLE) -> None:
        """Follow a link to a game, which the page then solves."""
        self.page.evaluate(FOLLOW_LINK, urlencode(game.link_fields | {"tab": tab}))
        self.wait_for(until)

    def press(self, button: str) -> None:
        """Press a button, and wait for the job that it starts."""
        self.page.get_by_role("button", name=button).dispatch_event("click")
        self.wait_for(IDLE)

    def download(self, button: str) -> None:
        """Press a button, and wait for its file."""
        with self.page.expect_download():
            self.press(button)

    def give(self, label: str, *files: Path) -> None:
        """Put files in a file chooser."""
        self.page.get_by_label(label).set_input_files(files)

    def wait_for(self, selector: str) -> None:
        """Wait until the selector matches. Raise if the page shows a problem instead."""
        matches = "(selector) => document.querySelector(selector) !== null"
        self.page.wait_for_function(matches, arg=f"{selector}, {PROBLEM}", polling=POLLING_MS)
        if problems := self.page.locator(PROBLEM).all_inner_texts():
            raise RuntimeError(f"The page says: {' '.join(problems)}")

    def measure(self, work: Callable[[], object]) -> Cost:
        """The time that some steps take, and the browser's peak memory meanwhile."""
        with MemoryWatch(self.browser_pid) as memory:
            seconds = seconds_of(work)
        return Cost(seconds, memory.peak_megabytes)


def load() -> Cost:
    """Open the site, served by this computer, until Python is ready."""
    with _new_visit() as visit:
        return visit.measure(visit.load)


def solve_figures(game: Game) -> Cost:
    """Choose a game, until its figures are shown."""
    with _new_visit() as visit:
        visit.load()
        return visit.measure(lambda: visit.choose(game, until=FIGURES_SHOWN))


def solve(game: Game) -> Cost:
    """Choose a game, until its figures and then its best play are shown."""
    with _new_visit() as visit:
        visit.load()
        return visit.measure(lambda: visit.choose(game))


def roll(game: Game) -> Cost:
    """Roll a game's workbook for the first time."""
    with _visit_to(game, "build") as visit:
        return visit.measure(lambda: visit.press("Roll again"))


def build(game: Game) -> Cost:
    """Download the three files that the command writes."""
    with _visit_to(game, "build") as visit:

        def download_all() -> None:
            for button in ("Download the workbook", "Download the report", "Recorded workbook"):
                visit.download(button)

        return visit.measure(download_all)


def first_workbook(game: Game) -> Cost:
    """Open the site on a template, and at once ask for its workbook, until that arrives."""
    with _new_visit() as visit:

        def open_and_download() -> None:
            visit.page.goto(f"{visit.address}#game={game.name}")
            visit.download("Download the workbook")

        return visit.measure(open_and_download)


def handout(game: Game) -> Cost:
    """Download a game's handout set."""
    with _visit_to(game, "handout") as visit:
        return visit.measure(lambda: visit.download("Download the instructor's files"))


def check(game: Game, book: Path) -> Cost:
    """Give one workbook, until its feedback is shown."""
    with _visit_to(game, "check") as visit:

        def give_workbook() -> None:
            visit.give("Choose your workbook", book)
            visit.wait_for("inner-page")

        return visit.measure(give_workbook)


def grade(game: Game, hand_ins: list[Path], roster: Path) -> Cost:
    """Give a class's workbooks and roster, until its students are listed."""
    with _visit_to(game, "grade") as visit:

        def give_class() -> None:
            visit.give("Choose the hand-ins", *hand_ins)
            visit.give("Choose the roster", roster)
            visit.wait_for(".student")

        return visit.measure(give_class)


@contextmanager
def _visit_to(game: Game, tab: str) -> Iterator[Visit]:
    """A loaded page that has solved a game, and is idle."""
    with _new_visit() as visit:
        visit.load()
        visit.choose(game, tab)
        yield visit


@contextmanager
def _new_visit() -> Iterator[Visit]:
    """A new browser with an empty tab."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    with (
        _served_site() as address,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=program) as browser,
    ):
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")
        pids = {process["type"]: process["id"] for process in processes["processInfo"]}
        page = browser.new_page(service_workers="block")
        page.set_default_timeout(TIMEOUT_MS)
        yield Visit(page, address, pids["browser"])


class _QuietHandler(SimpleHTTPRequestHandler):
    """Serves files without logging each request."""

    def log_message(self, format: str, *arguments: object) -> None:
        pass


@contextmanager
def _served_site() -> Iterator[str]:
    """Serve the built site on a free local port, and give its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_QuietHandler, directory=SITE)) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
