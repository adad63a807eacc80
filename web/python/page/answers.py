"""The jobs that solve a game. They give the answers in words, as tables and charts to show.

A *figure* is a number that the game file asks for, such as the average score. A *sweep* is one
figure at each value of an input. `dicebook.solve` names its distributions like "Part1_Scores", or
like "Part1_Turns" for the length of a game to a goal.
"""

import math
from collections.abc import Iterator

import dicebook
from dicebook.api.answers import match_results
from dicebook.api.results import SweepRow
from dicebook.errors import Note
from dicebook.game import Game, Part
from dicebook.game.model import Sweep
from dicebook.number_words import chance_text, figure_text
from dicebook.results.answers import Expectation, ScoreDistribution, is_rough
from dicebook.results.wording import capital, describe_strategies, whose
from dicebook.results.wording.means import figure_value, hedged, mean_of, with_fraction
from page.bar import Bar
from page.request import Json, Request, loaded

_PLACES = 4  # of a figure
_PERCENT_PLACES = 2


def figures(request: Request, bar: Bar) -> Json:
    """Each part's figures and distributions, and the sweeps."""
    arguments = request.game_arguments()
    solution = dicebook.solve(**arguments, best_play=False, progress=bar.steps_only)
    game = loaded(arguments)
    sweeps = [
        _sweep_chart(sweep, [row for row in solution.sweeps if row.sweep == sweep.name])
        for sweep in game.sweeps
    ]
    parts = [_part(game, part, solution) for part in game.parts]
    return {"parts": parts, "sweeps": sweeps, "notes": [*solution.warnings, *solution.notes]}


def best_play(request: Request, bar: Bar) -> Json:
    """The advice and tables for each best play, under the titles of the parts that share it."""
    arguments = request.game_arguments()
    solution = dicebook.solve(**arguments, progress=bar.steps_only)
    parts = loaded(arguments).parts
    plays = []
    for best in solution.optimal:
        title = "The best play"
        if len(parts) > 1:
            title = "; ".join(part.title for part in parts if part.name in best.parts)
        if best.guessed:
            title += " (the legal moves are guessed)"
        plays.append({"title": title, "advice": best.advice, "tables": best.tables})
    notes = [note for note in solution.notes if isinstance(note, Note)]
    return {"plays": plays, "notes": [note for note in notes if note.code == "best-play-method"]}


def _part(game: Game, part: Part, solution: dicebook.Solution) -> Json:
    players = [part.player_name(player) for player in range(len(part.players))]
    names = [*(f"{player}_Scores" for player in players), f"{part.name}_Turns"]
    distributions = [
        solution.distributions[name] for name in names if name in solution.distributions
    ]
    return {
        "title": part.title if len(game.parts) > 1 else "The figures",
        "text": [*part.text.splitlines(), *describe_strategies(part)],
        "figures": list(_figures(part, solution)),
        "charts": [_distribution_chart(part, distribution) for distribution in distributions],
    }


def _figures(part: Part, solution: dicebook.Solution) -> Iterator[Json]:
    """A row for each figure, and then for each other way in which a match can end."""
    for figure in part.figures:
        answer = solution.figures[figure.name]
        value = mean_of(figure, answer)
        if _has_margin(answer):
            value += _margin(answer, figure_value(figure, answer.tolerance or 0, precise=True))
        yield {"name": figure.name, "label": capital(whose(part, figure)), "value": value}
    shown = {figure.name for figure in part.figures}
    for name, label in match_results(part):
        chance = solution.odds.get(name)
        if chance is None or chance.value == 0 or name in shown:
            continue
        value = with_fraction(chance, hedged(chance, chance_text(chance.value, _PERCENT_PLACES)))
        if _has_margin(chance):
            value += _margin(chance, chance_text(chance.tolerance or 0, _PERCENT_PLACES))
        yield {"name": name, "label": _within(part, label), "value": value}


def _has_margin(answer: Expectation) -> bool:
    return is_rough(answer) and not answer.in_words


def _margin(answer: Expectation, text: str) -> str:
    return f" (simulated, ± {text})" if answer.simulated else f" (± {text})"


def _within(part: Part, label: str) -> str:
    """Shorten "Part 3, player 1: a round's score" to "Player 1: a round's score"."""
    return capital(label.removeprefix(part.sheet).lstrip(",: "))


def _distribution_chart(part: Part, distribution: ScoreDistribution) -> Json:
    title = _within(part, distribution.label)
    if distribution.simulated:
        title += " (simulated)"
    bars = distribution.bars
    plot = {
        "type": "bar",
        "title": title,
        "x": "",
        "y": "Chance",
        "labels": [label for label, _, _ in bars],
        "values": [chance for _, chance, _ in bars],
        "isPercent": True,
    }
    rows = [
        [label, chance_text(chance, _PERCENT_PLACES), chance_text(at_least, _PERCENT_PLACES)]
        for label, chance, at_least in bars
    ]
    sd = figure_text(distribution.sd, _PLACES) if math.isfinite(distribution.sd) else "infinite"
    header = ["Value", "Chance", "At least"]
    return {"plot": plot, "header": header, "rows": rows, "note": f"Standard deviation: {sd}"}


def _sweep_chart(sweep: Sweep, points: list[SweepRow]) -> Json:
    x, y = sweep.swept.label, capital(whose(sweep.part, sweep.figure))
    plot = {
        "type": "line",
        "title": sweep.title,
        "x": x,
        "y": y,
        "labels": [str(point.value) for point in points],
        "values": [point.exact for point in points],
        "isMarked": [point.best for point in points],
        "isPercent": sweep.figure.gather == "share",
    }
    rows = []
    for point in points:
        label = f"{point.value} ({point.word})" if point.best else str(point.value)
        rows.append([label, figure_value(sweep.figure, point.exact, precise=True)])
    return {"plot": plot, "header": [x, y], "rows": rows, "note": ""}
