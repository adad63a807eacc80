"""The rows of the speed benchmark: each verb, on a small input and on a large one.

`CASES`, at the end, lists them. The functions above it say how each kind of row is timed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.speed import calls, inputs, page, peers
from benchmarks.speed.inputs import Game
from benchmarks.speed.measure import Cost, time_call, time_command

SEED = "--seed=1"

# Each game names a setting, if only at its usual value. For an untouched template the page would
# show answers that were found when the site was built.
ASSIGNMENT = Game("assignment", "difference", settings=(("low", 2),))
LONG_ASSIGNMENT = Game("1,000 rounds", "difference", settings=(("low", 2),), rounds=1_000)
PIG = Game("Pig", "pig", settings=(("goal", 100),))
LONG_PIG = Game("Pig to 200", "pig", settings=(("goal", 200),))


@dataclass(frozen=True)
class Case:
    """One row of the table. Each of its functions does the work once, and gives what it took."""

    work: str
    input: str
    ours: Callable[[], Cost] | None = None
    """The command, or the Python call where there is no command."""
    peers: dict[str, Callable[[], float]] = field(default_factory=dict)
    on_page: Callable[[], Cost] | None = None

    @property
    def name(self) -> str:
        """What --only searches, such as "build 1,000 rounds"."""
        return f"{self.work} {self.input}".replace("`", "")


def command(input_: str, line: str) -> Case:
    """A command that needs no files, and has neither a peer nor a job on the page."""
    verb, *words = line.split()
    return Case(f"`{verb}`", input_, ours=lambda: time_command(verb, *words))


def on_workbook(game: Game, line: str) -> Case:
    """A command that is given the workbook which dicebook built for a game."""
    verb, *words = line.split()
    return Case(
        f"`{verb}`", game.label, ours=lambda: time_command(verb, inputs.workbook(game), *words)
    )


def build(game: Game) -> Case:
    """`build`, against only writing the formulas of one of its two workbooks."""
    return Case(
        "`build`",
        game.label,
        ours=lambda: time_command("build", *game.words, SEED),
        peers={"XlsxWriter": lambda: peers.time_xlsxwriter(inputs.workbook(game))},
        on_page=lambda: page.build(game),
    )


def build_slowest_random(input_: str, *options: str) -> Case:
    """`build` on the slowest of the tests' random games, which has 3 dice and 3 rounds."""
    words = [inputs.SLOWEST_RANDOM, *options, SEED]
    return Case("`build`", input_, ours=lambda: time_command("build", *words))


def roll(game: Game) -> Case:
    """The page's preview of a workbook."""
    return Case(
        "One roll",
        game.label,
        ours=lambda: time_call(calls.roll, game.keywords),
        on_page=lambda: page.roll(game),
    )


def solve(game: Game) -> Case:
    """`solve`: the exact figures and the best play."""
    return Case(
        "`solve`",
        game.label,
        ours=lambda: time_command("solve", *game.words),
        on_page=lambda: page.solve(game),
    )


def solve_figures(game: Game) -> Case:
    """The exact figures alone, which the page shows before the best play."""
    return Case(
        "Figures alone",
        game.label,
        ours=lambda: time_call(calls.solve_figures, game.keywords),
        on_page=lambda: page.solve_figures(game),
    )


def solve_pool(dice: int, sides: int, kept: int) -> Case:
    """`solve` for the highest dice of a pool."""
    notation = f"{dice}d{sides}kh{kept}"
    return Case(
        "`solve`",
        f"`{notation}`",
        ours=lambda: time_command("solve", notation),
        peers={"icepool": lambda: peers.time_icepool(dice, sides, kept)},
    )


def simulate(games: int) -> Case:
    """`simulate`, with that many games for each strategy of the Pig study."""
    return Case(
        "`simulate`",
        f"{games * len(peers.PIG_STRATEGIES):,} Pig games",
        ours=lambda: time_command("simulate", inputs.PIG_STUDY, f"--games={games}", SEED),
        peers={"plain Python": lambda: peers.time_plain_loop(games)},
    )


def recalculate(input_: str, book: Callable[[], Path], times: int) -> Case:
    """The recalculating in `recalc`. Loading the workbook is left out, for the peers too."""
    return Case(
        f"{times:,} F9s",
        input_,
        ours=lambda: time_call(calls.recalculate, book(), times),
        peers={
            "IronCalc": lambda: peers.time_ironcalc(book(), times),
            "LibreOffice": lambda: peers.time_libreoffice_recalculating(book(), times),
        },
    )


def handout(game: Game) -> Case:
    """`handout`, with one version for the whole class."""
    return Case(
        "`handout`",
        game.label,
        ours=lambda: time_command("handout", *game.words, SEED),
        on_page=lambda: page.handout(game),
    )


def check(game: Game) -> Case:
    """`check` on one student's workbook."""
    return Case(
        "`check`",
        game.label,
        ours=lambda: time_command("check", inputs.hand_in(game), "--game", *game.words),
        peers={"LibreOffice": lambda: peers.time_libreoffice_converting(inputs.hand_in(game))},
        on_page=lambda: page.check(game, inputs.hand_in(game)),
    )


def grade(game: Game, size: int) -> Case:
    """`grade` on a whole class."""

    def run() -> Cost:
        folder, roster = inputs.class_folder(game, size), inputs.roster(size)
        return time_command("grade", folder, "--roster", roster, "--game", *game.words)

    def books() -> list[Path]:
        return sorted(inputs.class_folder(game, size).iterdir())

    return Case(
        "`grade`",
        f"{game.label}, {size} students",
        ours=run,
        peers={"LibreOffice": lambda: peers.time_libreoffice_converting(*books())},
        on_page=lambda: page.grade(game, books(), inputs.roster(size)),
    )


CASES = [
    Case("`--help`", "", ours=lambda: time_command("--help"), peers={"Typer": peers.time_typer}),
    command("", "list"),
    command("", "new game.toml"),
    Case("Loading Python", "", on_page=page.load),
    Case(
        "First visit, to a workbook",
        ASSIGNMENT.label,
        on_page=lambda: page.first_workbook(ASSIGNMENT),
    ),
    Case("First visit, to a workbook", PIG.label, on_page=lambda: page.first_workbook(PIG)),
    build(ASSIGNMENT),
    build(LONG_ASSIGNMENT),
    build(PIG),
    build_slowest_random("slowest random game"),
    build_slowest_random("the same, 10× the dice", "--set=secrets=28"),
    build_slowest_random("the same, 10× the rounds", "--rounds=30"),
    roll(ASSIGNMENT),
    roll(LONG_ASSIGNMENT),
    solve_figures(ASSIGNMENT),
    solve_figures(LONG_PIG),
    solve(ASSIGNMENT),
    solve(LONG_PIG),
    solve_pool(dice=10, sides=10, kept=3),
    solve_pool(dice=30, sides=20, kept=10),
    command("3 pools", "compare 3d6 4d6kh3 d20 --out=charts"),
    command("20 versions", "compare difference --vary low=1..4 sides=6..10 --out=charts"),
    simulate(games=10_000),
    simulate(games=100_000),
    on_workbook(ASSIGNMENT, f"verify {SEED}"),
    on_workbook(LONG_ASSIGNMENT, f"verify {SEED}"),
    on_workbook(ASSIGNMENT, f"recalc {SEED}"),
    on_workbook(LONG_ASSIGNMENT, f"recalc {SEED}"),
    recalculate(ASSIGNMENT.label, lambda: inputs.workbook(ASSIGNMENT), times=20_000),
    recalculate("growing ranges", inputs.queue_workbook, times=10_000),
    on_workbook(ASSIGNMENT, "report"),
    on_workbook(LONG_ASSIGNMENT, "report"),
    handout(ASSIGNMENT),
    handout(LONG_ASSIGNMENT),
    check(ASSIGNMENT),
    check(PIG),
    grade(ASSIGNMENT, size=3),
    grade(ASSIGNMENT, size=30),
    grade(PIG, size=30),
]
