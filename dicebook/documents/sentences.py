"""The report's sentences on one part: how its scores fall, and how this run compares.

A run is one roll of the whole workbook. A function that has nothing to say returns "". Sentences
that the sheets or the screen need too are in `results.wording`.

A part's `answer` is what happens in the long run, and `Chances` map each score to its chance. A
*series* is a part with a goal or with several games, and a *match* has several players. A sheet has
*room* for only so many rolls, and play that needs more is cut off.
"""

from dicebook.documents.contents import PartRun, ReportContents
from dicebook.game.model import Game, Part
from dicebook.game.turn_model import CUT_OFF
from dicebook.number_words import ROUNDING_ERROR, chance_text, figure_text
from dicebook.results.answers import Chances, Odds, PartAnswer, mean
from dicebook.results.wording.labels import whose
from dicebook.results.wording.odds import favourite, long_run_verdict
from dicebook.results.wording.phrases import capital, listed, some_of

_SOLO_PLAYER = 0
_FEW_SCORES = 6  # up to this many scores are listed one by one
_NARROW_RANGE = 12  # in a wider range of scores, the gaps are not worth naming
_LEAST_RISK = 1e-12  # a smaller chance is still given as one run in a million million


def about_luck(part: Part, answer: PartAnswer, run: dict[str, float | str]) -> str:
    """Say whether this run's figures lie in their usual ranges."""
    unusual = []
    for figure in part.figures:
        value = run[figure.name]
        if value == CUT_OFF:
            return "Some games ran out of room in this run, so it gives no figures for this part."
        if isinstance(value, str):  # no number, as for an average over turns that never came up
            continue
        low, high = answer.figures[figure.name].usual
        if value < low - ROUNDING_ERROR or value > high + ROUNDING_ERROR:
            side = "low" if value < low else "high"
            unusual.append(f"{whose(part, figure)} ({side})")
    if not unusual:
        return "This is an ordinary run: every figure lies in the range that holds 95% of runs."
    return (
        f"This run lies outside the usual range for {listed(unusual)}. "
        "For any one figure, that happens in up to one correct run in twenty."
    )


def about_scores(game: Game, part: Part, answer: PartAnswer) -> str:
    """Describe how a solo player's turn scores; in a part with whole games, the first turn."""
    chances = answer.turn_scores[_SOLO_PLAYER]
    word = game.words.round
    is_first_of_many = part.is_series and part.rounds != 1
    turn = f"the first {word}" if is_first_of_many else f"one {word}"
    top_chance = max(chances.values())
    likeliest = [
        figure_text(score)
        for score, chance in chances.items()
        if chance > top_chance * (1 - ROUNDING_ERROR)
    ]
    if answer.simulated:
        return (
            f"In the simulation, {turn} most often scored {some_of(likeliest)} "
            f"({chance_text(top_chance)})."
        )
    if len(likeliest) == len(chances):
        return _about_equally_likely(capital(turn), likeliest)
    apiece = " each" if len(likeliest) > 1 else ""
    said = (
        f"The likeliest result of {turn} is {some_of(likeliest)}, "
        f"at {chance_text(top_chance)}{apiece}."
    )
    if is_first_of_many and answer.has_means:
        return f"{said} That {word} averages {figure_text(mean(chances), 4)}."
    return said + _about_gaps(chances)


def _about_equally_likely(turn: str, scores: list[str]) -> str:
    if len(scores) == 1:
        return f"{turn} always scores {scores[0]}."
    if len(scores) <= _FEW_SCORES:
        return f"{turn} can only score {listed(scores, 'or')}, and each is equally likely."
    return (
        f"{turn} has {len(scores):,} possible results between {scores[0]} and {scores[-1]}, "
        "and each is equally likely."
    )


def _about_gaps(chances: Chances) -> str:
    """Say "It is never 2 or 5." If fewer scores can happen than cannot, name those instead."""
    low, high = min(chances), max(chances)
    are_whole = all(score == int(score) for score in chances)
    if high - low >= _NARROW_RANGE or not are_whole:
        return ""
    gaps = [score for score in range(int(low), int(high)) if score not in chances]
    if len(gaps) > len(chances):
        return f" It can only be {listed([figure_text(score) for score in chances], 'or')}."
    return f" It is never {listed(gaps, 'or')}." if gaps else ""


def about_games(game: Game, part: Part, run: PartRun) -> str:
    """Give the range of this run's games: of their lengths to a goal, or of their final totals."""
    results = run.game_results
    if not results:
        return ""
    low, high = min(results), max(results)
    span = (
        figure_text(low) if low == high else f"between {figure_text(low)} and {figure_text(high)}"
    )
    games = "this run's game" if len(results) == 1 else f"each of this run's {len(results):,} games"
    if part.goal:
        rounds = game.words.round if high == 1 else game.words.rounds
        return f"{capital(games)} took {span} {rounds}."
    player = part.called(0) if part.is_match else "the player"
    return f"In {games}, {player}'s final total was {span}."


def against_earlier(contents: ReportContents, index: int) -> str:
    """Compare a solo part's average with that of the first part under the same rules."""
    parts = contents.game.parts
    earlier = _first_alike(contents.game, index)
    if earlier is None:
        return ""
    own_answer, earlier_answer = contents.answers[index], contents.answers[earlier]
    if any(answer.simulated or not answer.has_means for answer in (own_answer, earlier_answer)):
        return ""
    own_mean = mean(own_answer.turn_scores[_SOLO_PLAYER])
    exact_gap = own_mean - mean(earlier_answer.turn_scores[_SOLO_PLAYER])
    seen_gap = _average_score(contents.runs[index]) - _average_score(contents.runs[earlier])
    other = parts[earlier].sheet
    if abs(exact_gap) < ROUNDING_ERROR:
        return f"In the long run this strategy averages the same as that of '{other}'."
    direction = "more" if exact_gap > 0 else "less"
    said = (
        f"In the long run this strategy averages {figure_text(abs(exact_gap), 3)} {direction} "
        f"per {contents.game.words.round} than that of '{other}'."
    )
    have_same_sign = exact_gap * seen_gap > 0
    run_agrees = have_same_sign and abs(seen_gap) > ROUNDING_ERROR
    if run_agrees:
        return f"{said} This run agrees, with a gap of {figure_text(abs(seen_gap))}."
    return f"{said} This run does not show it, because luck can hide such a gap in one run."


def _first_alike(game: Game, index: int) -> int | None:
    """Return the index of the first earlier part of solo rounds that has this one's rules."""
    for earlier, part in enumerate(game.parts[:index]):
        if not part.is_match and not part.is_series and part.rules == game.parts[index].rules:
            return earlier
    return None


def _average_score(run: PartRun) -> float:
    scores = run.turn_scores(_SOLO_PLAYER)
    return sum(scores) / len(scores)


def verdict(part: Part, odds: Odds, run: PartRun) -> str:
    """Name this run's winner, and then the long run's."""
    return f"{_about_winner(part, run)} {long_run_verdict(odds, part)}"


def _about_winner(part: Part, run: PartRun) -> str:
    if run.unfinished:
        return "This run has no fair winner, because play ran out of room."
    # The best comes first. A series of games has no running totals.
    finals = sorted((totals[-1] for totals in run.totals), reverse=not part.rules.lowest_wins)
    if run.winner is None:
        tie = "a tie for first place" if len(part.players) > 2 else "a tie"
        level = f", at {figure_text(finals[0])} each" if finals else ""
        return f"This run was {tie}{level}."
    winner = capital(part.called(run.winner))
    if part.games > 1:
        return f"{winner} won the most of this run's {part.games:,} games."
    if not finals:
        return f"{winner} won this run."
    runner_up = " for the next best" if len(finals) > 2 else ""
    score = f"{figure_text(finals[0])} to {figure_text(finals[1])}"
    return f"{winner} won this run, {score}{runner_up}."


def against_the_odds(part: Part, odds: Odds, run: PartRun) -> str:
    """Say whether the likeliest winner won this run, and why they need not."""
    best = favourite(odds.wins)
    if best is None or run.unfinished:
        return ""
    likeliest = capital(part.called(best))
    if run.winner == best:
        return f"{likeliest} is the likeliest winner, and won this run too."
    said = f"{likeliest} is the likeliest winner but did not win this run. That is no mistake:"
    if part.games > 1:
        return f"{said} {part.games:,} games can be too few to show it."
    upsets = chance_text(1 - odds.wins[best].value)
    return f"{said} by luck, it happens in {upsets} of correct runs."


def about_room(game: Game, runs: list[PartRun]) -> str:
    """Say how many rolls the sheets have room for, where play could need more."""
    rooms = []
    for part, run in zip(game.parts, runs, strict=True):
        if run.chance_of_cut_off:
            least, most = min(run.room), max(run.room)
            count = f"{most:,}" if least == most else f"{least:,} to {most:,}"
            rolls = "rolls" if run.is_by_roll else "rolls a turn"
            rooms.append(f"{count} {rolls} in '{part.sheet}'")
    if not rooms:
        return ""
    risk = max(sum(run.chance_of_cut_off or 0 for run in runs), _LEAST_RISK)
    one_in = float(f"{1 / risk:.2g}")  # rounded to two significant digits
    return (
        f"The workbook has room for {'; '.join(rooms)}. At most about one run in "
        f"{figure_text(one_in, 0)} needs more, and the workbook says so if that happens."
    )
