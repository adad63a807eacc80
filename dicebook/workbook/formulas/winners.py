"""The formulas that compare players' scores, and the "verdict", which says who won.

With totals in A1 and B1, the verdict is IF(A1>B1,"Player 1",IF(B1>A1,"Player 2","Tie")).

A score is *inexact* if its cell may carry binary rounding error, as thirds and tenths do. Inexact
scores are compared by rounding their difference.
"""

from collections.abc import Callable

from dicebook.game.model import Part
from dicebook.results.wording import capital
from dicebook.workbook.formulas.building_blocks import literal, nested_ifs, rounded

_FEW_PLAYERS = 3
"""Up to this many, the verdict has a plain IF for each player."""


def best_of(cells: list[str], lowest_wins: bool) -> str:
    """Give the formula for the best of some scores, or 0 if there are none."""
    if not cells:
        return "0"
    if len(cells) == 1:
        return cells[0]
    return f"{'MIN' if lowest_wins else 'MAX'}({','.join(cells)})"


def best_rival(part: Part, player: int, score_of: Callable[[int], str]) -> str:
    """Give the formula for the best score among the other players."""
    rivals = [score_of(other) for other in range(len(part.players)) if other != player]
    return best_of(rivals, part.rules.lowest_wins)


def beats(score: str, rival: str, *, lowest_wins: bool, is_inexact: bool) -> str:
    """Test that one score is strictly better than another."""
    sign = "<" if lowest_wins else ">"
    if is_inexact:
        return f"{rounded(f'{score}-{rival}')}{sign}0"
    return f"{score}{sign}{rival}"


def verdict_words(part: Part) -> list[str]:
    """List what a verdict can say: each player's name, and then "Tie"."""
    return [*map(capital, part.all_called), "Tie"]


def verdict_formula(part: Part, totals: list[str], *, lowest_wins: bool, is_inexact: bool) -> str:
    """Give the formula that names the player with the best total."""
    if len(totals) > _FEW_PLAYERS:
        return _verdict_among_many(part, totals, lowest_wins, is_inexact)
    *names, tie = map(literal, verdict_words(part))
    cases = []
    for player, total in enumerate(totals):
        rival = best_of(totals[:player] + totals[player + 1 :], lowest_wins)
        wins = beats(total, rival, lowest_wins=lowest_wins, is_inexact=is_inexact)
        cases.append((wins, names[player]))
    return nested_ifs(cases, tie)


def _verdict_among_many(part: Part, totals: list[str], lowest_wins: bool, is_inexact: bool) -> str:
    """Give a verdict that compares each player only with the later ones, which halves its length.

    With totals in A1 to D1, it is CHOOSE(2+SIGN(A1-MAX(B1,C1,D1)),...,"Tie","Player 1"). A player
    who is behind leaves the verdict to the "...", which is a like formula for the later players.
    """
    *names, tie = map(literal, verdict_words(part))
    formula = names[-1]
    for player in reversed(range(len(totals) - 1)):
        gap = f"{totals[player]}-{best_of(totals[player + 1 :], lowest_wins)}"
        sign = f"SIGN({rounded(gap) if is_inexact else gap})"
        choice = f"2-{sign}" if lowest_wins else f"2+{sign}"
        formula = f"CHOOSE({choice},{formula},{tie},{names[player]})"
    return formula
