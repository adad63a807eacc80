"""Gather the contents of the PDF report, and from those the result of `build` and `report`.

The report quotes one *run*: the values in a `RolledWorkbook`, which was recalculated once. It also
simulates each *sweep*, which is one figure at each value of an input.
"""

from collections.abc import Iterator

from dicebook import exact
from dicebook.api.answers import expectations, play_sweeps, settings_of, solve_readings
from dicebook.api.notes import notes_on, notes_on_sweeps
from dicebook.api.results import GAMES, Written
from dicebook.api.rolling import RolledWorkbook
from dicebook.cells import CellRange
from dicebook.documents.contents import PartRun, ReportContents
from dicebook.documents.sentences import verdict
from dicebook.errors import Note
from dicebook.exact.simulated import effort_of_a_turn
from dicebook.game.model import Sweep
from dicebook.optimal import best_play
from dicebook.progress import Progress
from dicebook.results.answers import PartAnswer
from dicebook.results.wording.means import games_played
from dicebook.workbook.formulas.winners import verdict_words
from dicebook.workbook.key_formulas import key_formulas

_MOST_TURNS_IN_A_SWEEP = 20_000_000
_MOST_EFFORT_FOR_A_SWEEP = 150_000_000  # where rolling one die by a table counts as 1
_FEWEST_GAMES = 100


def report_contents(
    rolled: RolledWorkbook, games: int, origin: str, checked: list[str], progress: Progress
) -> ReportContents:
    """Simulate the sweeps, find the best play, and put them with the run and the exact answers.

    `origin` says where the run came from, and `checked` what was checked in it.
    """
    solved = rolled.laid_out.solved
    game = solved.game
    answer_for = dict(zip(game.parts, solved.answers, strict=True))
    counts = [_games_to_play(sweep, answer_for[sweep.part], games) for sweep in game.sweeps]
    return ReportContents(
        game=game,
        origin=origin,
        figures=_figures(rolled),
        runs=[_part_run(rolled, number) for number in range(len(game.parts))],
        answers=solved.answers,
        sweeps=play_sweeps(game, solved.sweeps, counts, rolled.seed, progress),
        sums=[exact.sum_chances(table) for table in game.sum_tables],
        readings=solve_readings(game, solved.answers, progress, in_full=False),
        best=list(best_play(game, progress)),
        formulas=key_formulas(rolled.laid_out.parts),
        checked=checked,
    )


def summary_of(contents: ReportContents, seed: int, games: int, warnings: list[str]) -> Written:
    """The report's figures and findings, for the caller. `games` is how many were asked for."""
    game, answers = contents.game, contents.answers
    notes = notes_on(game, answers)
    for part, answer, run in zip(game.parts, answers, contents.runs, strict=True):
        if answer.odds:  # only a match has them: each player's chance to win
            notes.append(Note(f"{part.sheet}. {verdict(part, answer.odds, run)}", code="verdict"))
    notes += notes_on_sweeps(game, contents.sweeps)
    notes += _notes_on_fewer_games(contents, games)
    reasons = dict.fromkeys(best.unsolved for best in contents.best if best.unsolved)
    notes += [Note(reason, code="no-best-play") for reason in reasons]
    return Written(
        seed=seed,
        files=[],
        settings=settings_of(game),
        figures=dict(contents.figures),
        expected=expectations(game, answers),
        notes=notes,
        warnings=[*game.warnings, *warnings],
    )


def _notes_on_fewer_games(contents: ReportContents, games: int) -> Iterator[Note]:
    """Say which sweeps were simulated with fewer than `games` games."""
    game = contents.game
    for sweep, played in zip(game.sweeps, contents.sweeps, strict=True):
        if played.games < games:
            cause = (
                f"'{sweep.title}' has only {games_played(sweep.part, played.games, game.words)} "
                "at each value, because its games are so long."
            )
            fix = "Give --games for another number."
            yield Note(cause, fix, code="fewer-games", field="games")


def _games_to_play(sweep: Sweep, answer: PartAnswer, games: int) -> int:
    """How many games to simulate at each value: fewer than usual, where games are very long."""
    was_asked_for = games != GAMES  # which is the default
    if was_asked_for:
        return games
    part = sweep.part
    mean_rounds: float = part.rounds or 1
    if part.goal and answer.game_results:  # the chance of each number of rounds to the goal
        mean_rounds = sum(rounds * chance for rounds, chance in answer.game_results.items())
    turns_for_a_game_at_every_value = mean_rounds * len(part.players) * len(sweep.values)
    most_turns = min(_MOST_TURNS_IN_A_SWEEP, _MOST_EFFORT_FOR_A_SWEEP / effort_of_a_turn(part))
    affordable = most_turns / turns_for_a_game_at_every_value
    within_reach = int(round(affordable, -2))  # to the nearest hundred
    return min(games, max(within_reach, _FEWEST_GAMES))


def _figures(rolled: RolledWorkbook) -> dict[str, float | str]:
    """Each figure's value in this run, by its name."""
    return {
        name: rolled.stored.values[cell] or 0  # a cell's type allows None, but no figure is blank
        for built in rolled.laid_out.parts
        for name, cell in built.figures.items()
    }


def _part_run(rolled: RolledWorkbook, number: int) -> PartRun:
    """Read one part's results from the rolled cells."""
    laid_out, values = rolled.laid_out, rolled.stored.values
    built, size = laid_out.parts[number], laid_out.room.sizes[number]
    # A match has a cell, `built.verdict`, that shows one of these words.
    *player_names, _tie = verdict_words(laid_out.solved.game.parts[number])
    winner = None
    if built.verdict and values[built.verdict] in player_names:
        winner = player_names.index(str(values[built.verdict]))
    return PartRun(
        charted=[_numbers_in(rolled, area) for area in built.charted],
        totals=[_numbers_in(rolled, area) for area in built.totals],
        winner=winner,
        unfinished=int(values[built.unfinished] or 0),
        is_by_roll=size.is_by_roll,
        room=list(size.capacities),
        chance_of_cut_off=size.risk,
    )


def _numbers_in(rolled: RolledWorkbook, column: CellRange) -> list[float]:
    values = (rolled.stored.values[cell] for cell in column.cells())
    return [value for value in values if isinstance(value, int | float)]
