"""Name a game's players, strategies, figures and options, for reports and messages.

Players count from 0 in the code and from 1 in the words, so `who(part, 1)` is "Player 2: ".
"""

from dicebook.game.model import Figure, Game, Part, Version
from dicebook.results.wording.phrases import capital, in_sentence, listed


def who(part: Part, player: int) -> str:
    """Return a prefix such as "Player 2: ", or nothing in a solo part."""
    return f"{capital(part.called(player))}: " if part.is_match else ""


def describe_strategies(part: Part) -> list[str]:
    """State each strategy once, after those who follow it: "Players 1 and 3: Stop at 20"."""
    followers: dict[str, list[int]] = {}
    for player, strategy in enumerate(part.players):
        followers.setdefault(strategy.text, []).append(player)
    if not part.is_match:
        return list(followers)
    return [f"{_name_players(part, players)}: {text}" for text, players in followers.items()]


def own_values(game: Game, part: Part) -> str:
    """State the settings that set a part apart from the others: "Here sides = 8.", or nothing."""
    sentences = []
    for setting in game.settings_apart(part):
        has_own_words = not setting.is_unlabelled or setting.readings or setting.name == "rerolls"
        if has_own_words:
            sentences.append(setting.meaning)
        else:
            sentences.append(f"Here {setting.name} = {setting.in_words}.")
    return " ".join(sentences)


def _name_players(part: Part, players: list[int]) -> str:
    if len(players) == len(part.players):
        return "Each player"
    if part.names:
        return listed([part.called(player) for player in players])
    noun = "Player" if len(players) == 1 else "Players"
    return f"{noun} {listed([player + 1 for player in players])}"


def label_of(part: Part, figure: Figure) -> str:
    """Label a figure for use away from its part, such as "Part 3, player 2: total score"."""
    player = f", {part.called(figure.player)}" if part.is_match else ""
    return f"{part.sheet}{player}: {in_sentence(figure.label)}"


def whose(part: Part, figure: Figure) -> str:
    """Label a figure within a sentence, such as "player 2's total score"."""
    owner = f"{part.called(figure.player)}'s " if part.is_match else ""
    return owner + in_sentence(figure.label)


def options_of(game: Game) -> list[str]:
    """Return the command-line options that a game was read with."""
    source = game.source
    options = [f"--set {name}={value}" for name, value in source.changes.items()]
    if source.rounds:
        options.append(f"--rounds {source.rounds}")
    return options


def described(version: Version) -> str:
    """Write the values of one version of a game, such as "sides=8, low=2"."""
    return ", ".join(f"{name}={value}" for name, value in version)
