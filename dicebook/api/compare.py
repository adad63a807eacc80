"""`compare`: several games side by side, or one game over a grid of values.

A "version" is one mix of the varied values, such as (("sides", "6"), ("low", "2")). The comparison
has a row for each version of each game.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import NamedTuple

from dicebook import exact
from dicebook.api import options
from dicebook.api.answers import distributions, expectations, odds_of, settings_of
from dicebook.api.delivery import Files, deliver, open_table
from dicebook.api.loading import playable_versions, with_values
from dicebook.api.notes import notes_on_means, notes_on_notation
from dicebook.api.options import File, Paper, Settings, Vary
from dicebook.api.page_style import page_style
from dicebook.api.results import GAME
from dicebook.documents.comparison_page import comparison_page
from dicebook.documents.pages import PageStyle, print_to_fit
from dicebook.errors import InputError, Note
from dicebook.game import Game, load_game
from dicebook.game.model import Version
from dicebook.progress import Progress, silent
from dicebook.results.comparison import ComparedRow, Comparison
from dicebook.results.comparison_table import ComparisonTable
from dicebook.results.wording import described, listed
from dicebook.workbook.sheets.comparison_sheet import plan_comparison
from dicebook.workbook.writing.writer import FileDetails, StoredValues, write_workbook

_PAGE, _WORKBOOK = "comparison.pdf", "comparison.xlsx"
_MOST_VERSIONS = 400
_MOST_GAMES_IN_A_TITLE = 4


class _RowToSolve(NamedTuple):
    title: str
    version: Version
    game: Game


def compare(
    *games: File,
    vary: Vary | None = None,
    rounds: int | None = None,
    settings: Settings | None = None,
    csv: File | None = None,
    out: File | None = None,
    author: str = "",
    paper: Paper = "letter",
    font: File | None = None,
    force: bool = False,
    progress: Progress = silent,
) -> Comparison:
    """Solve some games under every mix of the varied values.

    `vary={"sides": [6, 8]}` gives a row for each value, and `settings` hold for all rows. A name
    that only some games have applies to those. The file `csv` gets the rows, and the folder `out`
    gets charts, as a PDF and a workbook. With neither, nothing is written. `force` replaces files
    even if they are open, were edited, or are not dicebook's.
    """
    given = games or (GAME,)
    fixed = settings or {}
    loaded = [load_game(game, None, rounds) for game in given]
    by_title = dict(zip(_titles(loaded, given), loaded, strict=True))
    values = options.varied_values(vary or {}, fixed, _MOST_VERSIONS)
    for game in given:  # each gives the same path, but refuses it if it is that game's own file
        csv_path = options.table_path(csv, game)
    style = page_style(author, paper, font)

    def make_files() -> tuple[Comparison, Files]:
        comparison = _compare_games(by_title, fixed, values, progress)
        files = _charts(comparison, loaded[0], style)
        return replace(comparison, warnings=[*comparison.warnings, *style.fonts.warnings]), files

    with open_table(csv_path, force) as add_rows:
        if out:
            result = deliver(Path(out), [_PAGE, _WORKBOOK], make_files, force)
        else:
            result = _compare_games(by_title, fixed, values, progress)
        add_rows(_as_table(result))
    return result


def _titles(games: Sequence[Game], given: Sequence[File]) -> list[str]:
    """Call a file by its name, or by its path if two share a name. Notation stays as written."""
    names = [
        game.name if game.source.file.endswith(".toml") else game.source.file for game in games
    ]
    titles = [
        str(path) if names.count(name) > 1 else name
        for name, path in zip(names, given, strict=True)
    ]
    for title in titles:
        if titles.count(title) > 1:
            fix = "use --vary to compare its settings."
            raise InputError(title, "this game is named twice", fix, "named-twice", field="games")
    return titles


def _compare_games(
    games: Mapping[str, Game], fixed: Settings, vary: Mapping[str, list[str]], progress: Progress
) -> Comparison:
    """Solve each version of each game."""
    with_fixed, to_solve = {}, []
    known = {name for game in games.values() for name in settings_of(game)}
    unknown = {*fixed, *vary} - known  # given to every game, so that the first refuses it
    for title, as_written in games.items():
        # A name that only some of the games have applies to those.
        names = settings_of(as_written).keys() | unknown
        own_fixed = tuple((name, str(value)) for name, value in fixed.items() if name in names)
        with_fixed[title] = with_values(as_written, own_fixed, "--set")
        versions = _every_mix({name: values for name, values in vary.items() if name in names})
        played = playable_versions(with_fixed[title], versions, "--vary")
        to_solve += [_RowToSolve(title, version, played[version]) for version in versions]

    notes: list[str] = [note for game in games.values() for note in notes_on_notation(game)]
    notes += _notes_on_what_is_fixed(with_fixed, vary)
    rows = []
    for done, wanted in enumerate(to_solve):
        progress(f"Solving {done + 1} of {len(to_solve)}", done / len(to_solve))
        row, notes_on_row = _solve_row(*wanted)
        rows.append(row)
        notes += notes_on_row
    warnings = [warning for game in games.values() for warning in game.warnings]
    return Comparison(rows, notes, files=[], warnings=warnings)


def _solve_row(title: str, version: Version, game: Game) -> tuple[ComparedRow, list[Note]]:
    """Solve one version of one game. The notes say which of its means are not exact."""
    answers = [exact.solve_part(part, ranges=False) for part in game.parts]
    varied = {name: settings_of(game)[name] for name, _ in version}
    figures, odds = expectations(game, answers), odds_of(game, answers)
    row = ComparedRow(title, varied, figures, odds, distributions(game, answers))
    where = f"{title}, {described(version)}" if version else title
    return row, [Note(f"{where}. {note}", code=note.code) for note in notes_on_means(game, answers)]


def _every_mix(vary: Mapping[str, list[str]]) -> list[Version]:
    return [tuple(zip(vary, values, strict=True)) for values in product(*vary.values())]


def _notes_on_what_is_fixed(games: Mapping[str, Game], vary: Mapping[str, list[str]]) -> list[Note]:
    """Say what each game holds fixed. Games that hold the same share a note."""
    titles_by_held: dict[str, list[str]] = {}
    for title, game in games.items():
        titles_by_held.setdefault(_held_fixed(game, vary), []).append(title)
    return [
        Note(f"Held fixed in {listed(titles)}: {held}.", code="held-fixed")
        for held, titles in titles_by_held.items()
        if held
    ]


def _held_fixed(game: Game, vary: Mapping[str, list[str]]) -> str:
    """List what stays the same in all of a game's rows, such as "sides = 6; 100 rounds"."""
    held = [f"{name} = {value}" for name, value in settings_of(game).items() if name not in vary]
    for name in vary:
        # A part that sets a value for itself is not changed by --vary.
        unmoved = [f"'{part.sheet}'" for part in game.parts if name in part.own_settings]
        if unmoved:
            held.append(f"the file's own {name} for {listed(unmoved)}")
    lengths = {part.rounds for part in game.parts if not part.goal}
    if len(lengths) == 1:
        held.append(f"{lengths.pop()} {game.words.rounds}")
    return "; ".join(held)


def _charts(comparison: Comparison, game: Game, style: PageStyle) -> Files:
    """Write the page and the workbook of charts."""
    compared = ComparisonTable(comparison.rows)
    title = "Comparing games"
    if len(compared.games) <= _MOST_GAMES_IN_A_TITLE:
        title = f"Comparing {listed(compared.games)}"
    plan = plan_comparison(replace(game, title=title), compared, comparison.notes)
    details = FileDetails(None, style.author, style.paper)
    return {
        _WORKBOOK: write_workbook(plan, StoredValues({}, {}), details),
        _PAGE: print_to_fit(partial(comparison_page, title, compared, comparison.notes), style),
    }


def _as_table(comparison: Comparison) -> list[list[object]]:
    """The rows of --csv. A figure that a game lacks, or that has no finite mean, is blank."""
    compared = ComparisonTable(comparison.rows)
    deviations = [f"{name}_SD" for name in compared.distribution_labels]
    table: list[list[object]] = [
        ["game", *compared.varied, *compared.labels, *deviations, "simulated"]
    ]
    columns = compared.columns().values()
    for row, *answers in zip(compared.rows, *columns, strict=True):
        numbers = [
            answer.value if answer and math.isfinite(answer.value) else None for answer in answers
        ]
        is_simulated = any(answer.simulated for answer in answers if answer)
        table.append([*compared.key_of(row), *numbers, is_simulated])
    return table
