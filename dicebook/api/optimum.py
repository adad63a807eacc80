"""Turn the best play into an `Optimum`: the numbers, advice and tables that `solve` returns.

A *policy* says how to play. A *reply* is one player's best policy against the other's strategy.
"""

import math
from dataclasses import replace

from dicebook.api.results import Optimum
from dicebook.game.model import Game
from dicebook.number_words import figure_text
from dicebook.results.answers import Expectation
from dicebook.results.best_play import BestPlay, Policy, StoppingPoints, TextTable
from dicebook.results.wording import about_irregular, best_play_summary, capital, measure_of

_TOTALS_LISTED = 10


def optimum_of(game: Game, best: BestPlay) -> Optimum:
    return Optimum(
        parts=list(best.parts),
        values=_labelled_values(best),
        advice=_advice(game, best),
        head_to_head=_head_to_head(best),
        guessed=best.is_guessed,
        tables=_all_tables(best),
    )


def _labelled_values(best: BestPlay) -> list[Expectation]:
    """What the best play achieves, and then each reply's chance to win."""
    values = [replace(best.value, label=measure_of(best))] if best.value else []
    for reply in best.replies:
        label = f"Best reply to '{reply.against}', as {reply.name}"
        values.append(replace(reply.wins, label=label))
    return values


def _advice(game: Game, best: BestPlay) -> list[str]:
    advice = best_play_summary(game, best)
    if len(best.policy.advice) > 1:
        advice.append("From the start of the turn, follow the first line that fits.")
    return advice + [f"{line.situation}: {line.to_do}" for line in best.policy.advice]


def _head_to_head(best: BestPlay) -> dict[str, dict[str, float]]:
    """At [a][b], the chance that strategy a, moving first, beats strategy b."""
    if not best.head_to_head:
        return {}
    strategies = best.head_to_head.labels
    return {
        first: dict(zip(strategies, chances, strict=True))
        for first, chances in zip(strategies, best.head_to_head.first_wins, strict=True)
    }


def _all_tables(best: BestPlay) -> list[TextTable]:
    tables = _tables(best.policy)
    if best.kind == "match":  # over a number of rounds, and not a race to a goal
        for reply in best.replies:
            whose = f"{capital(reply.name)}'s best reply"
            tables += [
                replace(table, title=f"{whose}. {table.title}") for table in _tables(reply.policy)
            ]
    return tables


def _tables(policy: Policy) -> list[TextTable]:
    tables = [policy.table] if policy.table else []
    if policy.thresholds:
        tables.append(_stopping_table(policy.thresholds))
    return tables


def _stopping_table(points: StoppingPoints) -> TextTable:
    """List where to stop, for some of the player's totals against some of the opponent's.

    In Pig, a cell is the turn total at which to hold. A lone player's table has only one column.
    """
    rows = _evenly_spaced(len(points.own))
    if points.opponent:
        columns = _evenly_spaced(len(points.opponent))
        headings = [f"Opponent {figure_text(points.opponent[column])}" for column in columns]
    else:
        columns = range(1)
        headings = ["Stop at"]
    lines = []
    for row in rows:
        stops = [points.stop_at[row][column] for column in columns]
        cells = ["never" if stop is None else figure_text(stop) for stop in stops]
        lines.append((figure_text(points.own[row]), *cells))
    note = about_irregular(points)
    if len(rows) < len(points.own):
        note = f"The report charts every total. {note}".strip()
    title = f"The {points.quantity.lower()} at which to stop"
    return TextTable(title, ("Own total", *headings), tuple(lines), note)


def _evenly_spaced(totals: int) -> range:
    """Choose at most `_TOTALS_LISTED` indexes, evenly spaced, in a list of `totals` items."""
    return range(0, totals, math.ceil(totals / _TOTALS_LISTED))
