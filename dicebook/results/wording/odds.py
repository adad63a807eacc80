"""Say who wins a match in the long run, and whether that is due to their seat or their strategy.

A seat is a place in the order of play. Moving first often helps, so the player who wins most need
not have the better strategy. To tell, the solver also works out the odds with the seats exchanged.

For two players those are `odds.exchanged`, whose `wins[0]` is player 2's chance when moving first.
For more, `odds.over_seatings` has each strategy's chance, averaged over every order of play.
"""

from collections.abc import Sequence
from typing import NamedTuple

from dicebook.game.model import Part
from dicebook.number_words import ROUNDING_ERROR, chance_text
from dicebook.results.answers import Expectation, Odds, average, same
from dicebook.results.wording.means import told_apart
from dicebook.results.wording.phrases import listed


def favourite(chances: Sequence[Expectation]) -> int | None:
    """Return the index of the highest chance, or None if the next is as high."""
    highest, next_highest = sorted(range(len(chances)), key=lambda index: -chances[index].value)[:2]
    return None if same(chances[highest], chances[next_highest]) else highest


class SeatChances(NamedTuple):
    """One strategy's chance of winning from each seat of a two-player game."""

    moving_first: Expectation
    moving_second: Expectation


def by_seat(odds: Odds, exchanged: Odds) -> list[SeatChances]:
    """Return the chances of player 1's strategy, and then of player 2's."""
    return [
        SeatChances(moving_first=odds.wins[0], moving_second=exchanged.wins[1]),
        SeatChances(moving_first=exchanged.wins[0], moving_second=odds.wins[1]),
    ]


def better_strategy(odds: Odds) -> int | None:
    """Return the player whose strategy wins most when the seat gives no help, if that is known."""
    if odds.players_alike:
        return None
    if odds.exchanged:
        return favourite([average(*seats) for seats in by_seat(odds, odds.exchanged)])
    return None if odds.seats_matter else favourite(odds.wins)


def rival_chances(own: Expectation, other: Expectation) -> tuple[str, str]:
    """Write two chances so that they look the same only if they are."""
    if same(own, other):
        return chance_text(own.value, 2), chance_text(other.value, 2)
    return told_apart(chance_text, 2, own.value, other.value)


def about_odds(odds: Odds) -> str:
    """Give each player's chance as they sit, unless every game is a tie."""
    if _is_certain(odds.tie):
        return ""
    shares = [
        f"{odds.players[player]} wins {chance_text(chance.value, 2)}"
        for player, chance in enumerate(odds.wins)
    ]
    shares[0] += " of all games"
    if odds.tie.value > ROUNDING_ERROR:
        shares.append(f"{chance_text(odds.tie.value, 2)} are tied")
    return f"Seated as they are, {listed(shares)}."


def about_upsets(part: Part, odds: Odds) -> str:
    """Warn an instructor that a correct workbook can name another winner, if it can."""
    if any(map(_is_certain, [*odds.wins, odds.tie])):
        return ""
    opening = "Even over several games, the" if part.games > 1 else "The"
    return (
        f"{opening} winner of one run is partly luck, "
        "so a correct workbook may name another result."
    )


def long_run_verdict(odds: Odds, part: Part | None = None) -> str:
    """Say who wins, and whether by seat or by strategy. Given the part, name the strategy."""
    if odds.over_seatings:
        return _verdict_over_all_seatings(odds)
    best = better_strategy(odds)
    if best is None:
        return _verdict_without_a_better_strategy(odds)

    name = f", '{part.players[best].label}'," if part else ""
    rank = "better one" if len(odds.wins) == 2 else "best"
    verdict = f"In the long run {odds.players[best]}'s strategy{name} is the {rank}"
    if odds.exchanged and odds.seats_matter:
        chances = _chances_from_each_seat(odds, odds.exchanged, best)
        return f"{verdict}, counting both orders of play. {chances}"
    highest, next_highest, *_ = sorted(odds.wins, key=lambda chance: -chance.value)
    wins, rivals = rival_chances(highest, next_highest)
    rival = "other" if len(odds.wins) == 2 else "next best"
    return (
        f"{verdict}: it wins {wins} of games, against {rivals} for the {rival}. "
        "The order of play makes no difference."
    )


def _chances_from_each_seat(odds: Odds, exchanged: Odds, player: int) -> str:
    """Compare one player's strategy with the other's, moving first and then moving second."""
    seats = by_seat(odds, exchanged)
    own, other = seats[player], seats[1 - player]
    own_first, other_first = rival_chances(own.moving_first, other.moving_first)
    own_second, other_second = rival_chances(own.moving_second, other.moving_second)
    return (
        f"Moving first it wins {own_first} of games, where the other would win {other_first}. "
        f"Moving second it wins {own_second}, where the other would win {other_second}."
    )


def _verdict_over_all_seatings(odds: Odds) -> str:
    strategies, chances = zip(*odds.over_seatings, strict=True)
    best = favourite(chances)
    verdict = "no one strategy is clearly best" if best is None else f"'{strategies[best]}' is best"
    about = "about " if chances[0].simulated else ""
    shares = [
        f"{about}{chance_text(chance.value, 2)} with '{strategy}'"
        for strategy, chance in odds.over_seatings
    ]
    return (
        f"Counting every order of play, {verdict}. "
        f"A player's chance of winning is {listed(shares)}."
    )


def _verdict_without_a_better_strategy(odds: Odds) -> str:
    """Say who wins when the strategies are the same, are equally good, or cannot be compared."""
    if _is_certain(odds.tie):
        return "Every game is a tie."
    if odds.players_alike and not odds.seats_matter:
        share = chance_text(sum(chance.value for chance in odds.wins) / len(odds.wins), 2)
        return f"The players follow the same strategy, and each wins {share} of games."

    leader = favourite(odds.wins)
    clearly = "clearly " if odds.wins[0].simulated else ""
    if leader is None:
        who_wins = f"no one player {clearly}wins most often."
    else:
        share = chance_text(odds.wins[leader].value, 2)
        who_wins = f"{odds.players[leader]} wins most often: {share} of games."

    if odds.players_alike:
        verdict = f"The players follow the same strategy. In the long run {who_wins}"
        if leader is not None:
            verdict += " That is due to the order of play alone."
    elif odds.exchanged:
        verdict = f"Counting both orders of play, neither strategy is {clearly}better."
        if leader is not None:
            verdict += f" As they sit, {who_wins}"
    else:
        verdict = f"In the long run {who_wins}"
        if odds.seats_matter:
            verdict += (
                " The order of play counts too, so this does not show which strategy is best."
            )
    return verdict


def _is_certain(chance: Expectation) -> bool:
    return chance.value > 1 - ROUNDING_ERROR
