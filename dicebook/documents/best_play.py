"""The report's section "Can you do better?": the best play, in forms that a person can use.

A *problem* is one thing to optimise, such as "reach 100 in the fewest turns". Several parts may
share one. Its *policy* is how to play it. A *reply* is the best play against a known strategy.
"""

from dicebook.documents.pages import Pages
from dicebook.documents.stopping_points import add_stopping_points
from dicebook.game.model import Game
from dicebook.results.best_play import BestPlay, HeadToHead, Policy
from dicebook.results.tables import Table
from dicebook.results.wording.best_play import GUESSED, best_play_summary, head_to_head_table
from dicebook.results.wording.phrases import capital

_SECOND_PLAYER = 1


def add_best_play(pages: Pages, game: Game, problems: list[BestPlay]) -> None:
    """Add the section, with what the best play achieves in each problem and how to follow it."""
    for index, best in enumerate(problems):
        with pages.together():
            if index == 0:
                pages.heading("Can you do better?")
            _add_summary(pages, game, best)
            _add_policy(pages, best.policy)
        if best.kind == "match":  # over a number of rounds, and not a race to a goal
            _add_second_players_replies(pages, best)
        if best.head_to_head:
            with pages.together():
                _add_head_to_head(pages, best.head_to_head)


def _add_summary(pages: Pages, game: Game, best: BestPlay) -> None:
    subheading = []
    if len(game.parts) > 1:
        subheading += [part.sheet for part in game.parts if part.name in best.parts]
    if best.is_guessed:
        subheading.append(GUESSED)
    pages.text(" · ".join(subheading), "minor")
    said = best_play_summary(game, best)
    if len(best.replies) > 2:
        pages.bullets(said)
    else:
        pages.text(" ".join(said))


def _add_second_players_replies(pages: Pages, best: BestPlay) -> None:
    """Each player has a best reply, but the second player's is enough to show the idea."""
    for reply in best.replies:
        if reply.player == _SECOND_PLAYER:
            with pages.together():
                _add_policy(pages, reply.policy, f"{capital(reply.name)}'s best reply. ")


def _add_policy(pages: Pages, policy: Policy, lead_in: str = "") -> None:
    """Add whichever forms a policy has: lines of advice, a table, or where to stop rolling."""
    if policy.advice:
        rows = [[advice.situation, advice.to_do] for advice in policy.advice]
        when = "When (the first line that fits)" if len(rows) > 1 else "When"
        pages.table(Table([when, "Best move"], rows, text_columns=2), widths=[1.5, 1])
    if table := policy.table:
        pages.text(f"{lead_in}{table.title}:")
        pages.table(table.body, widths=[1.3] + [1] * (len(table.header) - 1), size=8)
        pages.text(table.note, "note")
    if policy.thresholds:
        add_stopping_points(pages, policy.thresholds)


def _add_head_to_head(pages: Pages, results: HeadToHead) -> None:
    pages.text(
        "Head to head: the chance that the strategy on the left, moving first, beats the one "
        "along the top. The one along the top wins the other games."
    )
    table = head_to_head_table(results.labels, results.first_wins)
    pages.table(table, widths=[1.9] + [1] * len(results.labels))
