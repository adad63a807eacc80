"""Say what each part's histograms count, and choose their bins.

Parts that count the same thing, such as the score of a round, get the same bins, so that their
charts can be compared. A series (a part with a goal, or with several games) counts whole games.
"""

from collections.abc import Sequence

from dicebook.game.model import Game, Part
from dicebook.results.answers import Chances, PartAnswer
from dicebook.results.bins import Bin, make_bins


def what_is_counted(game: Game, part: Part) -> tuple[str, str]:
    """Name what the bars stand for and what they are shares of: ("final total", "games")."""
    words = game.words
    if not part.is_series:
        return words.score, words.rounds
    return (f"{words.rounds} a game" if part.goal else "final total"), "games"


def distributions_of(answer: PartAnswer) -> list[Chances]:
    """List a part's histograms: of each player's scores, or in a series just one, of its games."""
    return [answer.game_results] if answer.game_results else list(answer.turn_scores)


def shared_bins(game: Game, answers: Sequence[PartAnswer], part: Part) -> list[Bin]:
    """Give the bins for a part's histograms, which suit every part that counts the same thing."""
    distributions = []
    for other, answer in zip(game.parts, answers, strict=True):
        if what_is_counted(game, other) == what_is_counted(game, part):
            distributions += distributions_of(answer)
    return make_bins(*distributions)
