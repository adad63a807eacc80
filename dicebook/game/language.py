"""The words of the game file's language, each with a line of help.

The reader accepts only the keys that are listed here, and the web page's editor offers them.
"""

Help = dict[str, str]
"""A line of help, by the word that it explains."""

TOP_KEYS: Help = {
    "format": "Write 2, the current format of game files",
    "title": "The game's title",
    "summary": "One line under the title",
    "teaches": "A template's heading in the list of games",
    "rules": "The rules in words, for the start of the report",
    "closing": "Words for the end of the report",
    "objective": 'Which score wins: "highest" or "lowest"',
}
SECTIONS: Help = {
    "words": "What the game calls a round, a score, stopping and rolling",
    "phrases": "More names to use in braces in a text",
    "settings": "Values that are fixed when the workbook is built",
    "inputs": "Numbers in cells that can be edited and swept",
    "tables": "Tables for lookup()",
    "dice": "Each die, pool or deck",
    "turn": "How a turn ends and scores",
    "strategies": "When a player stops, and what they roll again",
    "figures": "The results to show",
    "parts": "A way to play the game; write [[parts]]",
    "sweeps": "One figure for each value of an input; write [[sweeps]]",
    "sums": "A table of the chance of each sum; write [[sums]]",
    "mistakes": "A way in which students get the game wrong; write [[mistakes]]",
    "marks": "How the marks are shared out",
}
WORDS_KEYS: Help = {
    "round": "What the game calls a round",
    "rounds": "What it calls several rounds",
    "score": "What it calls a score",
    "stop": "What it calls stopping",
    "roll": "What it calls rolling again",
}
PHRASE_KEYS: Help = {"from": "The start of a range", "to": "The end of the range"}
INPUT_KEYS: Help = {
    "value": "The default",
    "label": "What the sheet calls it",
    "min": "The lowest value allowed",
    "max": "The highest value allowed",
}
SETTING_KEYS: Help = {
    **INPUT_KEYS,
    "readings": "The values that are in real use; marking accepts each",
}
DIE_KEYS: Help = {
    "sides": "The faces are 1 to this number",
    "faces": 'A list of the faces, such as ["heads", "tails"]',
    "weights": "How likely each face is, such as [1, 1, 2]",
    "copies": "How many there are of each face",
    "replace": "false makes a deck, whose drawn cards stay out",
    "count": "Makes a pool of this many dice",
    "fewest": "The best play may start with as few dice as this",
    "hidden": "true if the player cannot see it",
    "label": "The column heading",
    "pieces": "A pool that is never rolled, such as the tiles [1, 2, 3]",
}
TURN_KEYS: Help = {
    "values": "Named results, worked out afresh at each roll",
    "variables": "Named results that are carried from roll to roll",
    "ends": "Rolls that end the turn whatever the player wants",
    "score": "What stopping scores",
    "choices": "All that a player may do, for finding the best play",
}
END_KEYS: Help = {
    "when": "The condition that ends the turn",
    "score": "What the turn then scores",
    "label": "What the sheet calls this ending",
}
_SHOWN_AND_LABEL: Help = {
    "shown": "true lets a strategy read it, although it depends on hidden dice",
    "label": "The column heading",
}
VALUE_KEYS: Help = {"is": "How to work it out", **_SHOWN_AND_LABEL}
VARIABLE_KEYS: Help = {
    "start": "Its value as a turn begins",
    "next": "Its value after each roll",
    "tally": "Makes it a pool, which gains this value at each roll",
    **_SHOWN_AND_LABEL,
}
STRATEGY_KEYS: Help = {
    "label": "The strategy's name on the sheets",
    "text": "The strategy in words",
    "first": "Starts the turn with only so many dice of a pool",
    "rules": "A list of rules, of which the first that holds is followed",
}
RULE_KEYS: Help = {
    "when": "A condition; without it the rule always holds",
    "stop": "true stops the turn",
    "roll": "true rolls all the dice in play, or list some",
    "drop": "The dice that meet this condition leave the pool",
    "aside": "The dice that meet this condition are never rolled again",
    "keep": "The dice that meet this condition are not rolled this time",
    "count": "Rolls a pool afresh with so many dice",
    "set": "New values for variables",
    "label": "The decision as the sheet shows it",
}
FIGURE_KEYS: Help = {
    "total": "The total of an expression",
    "average": "The average of an expression",
    "count": "How many turns meet a condition",
    "share": "The share of turns that meet a condition",
    "sd": "The standard deviation of an expression",
    "median": "The median of an expression",
    "min": "The lowest value of an expression",
    "max": "The highest value of an expression",
    "given": "Only the turns that meet this condition count",
    "label": "What the figure is called",
    "of": 'What it measures: "turns" or "games"',
    "player": "The one player to show it for",
}
PART_KEYS: Help = {
    "title": "The part's heading",
    "name": "The start of its figures' names",
    "sheet": "The name of its sheet",
    "text": "Words for the report",
    "weight": "Its marks",
    "set": "Settings for this part alone",
    "players": "A strategy for each player, in order of play",
    "names": "What the players are called",
    "figures": "The names of the figures to show",
    "rounds": "The length of a game",
    "goal": "Play until someone's total reaches this",
    "games": "How many games the sheet plays",
}
SWEEP_KEYS: Help = {
    "title": "The sweep's heading",
    "name": "Its name in tables",
    "text": "Words for the report",
    "part": "The part to measure",
    "figure": "The figure to measure",
    "input": "The input to change",
    "from": "Its first value",
    "to": "Its last value",
    "step": "The gap between its values",
    "close_up": "A range to chart again, such as [10, 29]",
    "compare_with": "Another sweep to draw with this one",
}
SUM_KEYS: Help = {
    "title": "The table's heading",
    "text": "Words for the report",
    "die": "The die to add up",
    "count": "How many of it",
}
MISTAKE_KEYS: Help = {
    "label": "What the feedback calls the mistake",
    "part": "The part or parts in which it is made",
    "only": "The settings under which it is made",
    "tables": "The tables as the mistaken sheet has them",
    "dice": "The dice as the mistaken sheet has them",
    "turn": "The turn as the mistaken sheet plays it",
    "strategies": "The strategies as the mistaken sheet plays them",
}
MARKS_KEYS: Help = {
    "dice": "The share for fair dice",
    "rules": "The share for following the rules",
    "strategy": "The share for following the strategy",
    "rounds": "The share for the number of rounds",
    "figures": "The share for all the figures together",
    "report": "The marks out of 100 that are kept for the written report",
}

KEYS_BY_PLACE: dict[str, Help] = {
    "": TOP_KEYS,
    "words": WORDS_KEYS,
    "phrases.*": PHRASE_KEYS,
    "settings.*": SETTING_KEYS,
    "inputs.*": INPUT_KEYS,
    "dice.*": DIE_KEYS,
    "turn": TURN_KEYS,
    "turn.values.*": VALUE_KEYS,
    "turn.variables.*": VARIABLE_KEYS,
    "turn.ends.[]": END_KEYS,
    "turn.choices.[]": RULE_KEYS,
    "strategies.*": STRATEGY_KEYS,
    "strategies.*.[]": RULE_KEYS,
    "strategies.*.rules.[]": RULE_KEYS,
    "figures.*": FIGURE_KEYS,
    "parts.[]": PART_KEYS,
    "sweeps.[]": SWEEP_KEYS,
    "sums.[]": SUM_KEYS,
    "mistakes.[]": MISTAKE_KEYS,
    "marks": MARKS_KEYS,
}
"""By the path to a table, in which * is a name that the author chose, and [] an item of a list."""

PROSE_KEYS = ("title", "summary", "teaches", "rules", "closing", "text", "label", "sheet", "names")
"""The keys whose texts are words for people, and not expressions."""

FUNCTION_HELP: Help = {
    "abs": "abs(x): x without its sign",
    "floor": "floor(x): x rounded down",
    "ceil": "ceil(x): x rounded up",
    "round": "round(x) or round(x, digits): halves go away from zero",
    "mod": "mod(x, y): the remainder of x divided by y",
    "sum": "sum(...): the sum of any numbers and pools",
    "max": "max(...): the highest of any numbers and pools",
    "min": "min(...): the lowest of any numbers and pools",
    "size": "size(pool): how many dice are on the table",
    "count": "count(pool, face, ...): how many show any of those faces",
    "at_least": "at_least(pool, face): how many show that face or more",
    "highest": "highest(pool) or highest(pool, k): the k-th highest die",
    "lowest": "lowest(pool) or lowest(pool, k): the k-th lowest die",
    "sum_highest": "sum_highest(pool, k): the sum of the k highest dice",
    "sum_lowest": "sum_lowest(pool, k): the sum of the k lowest dice",
    "highest_up_to": "highest_up_to(pool, x): the highest die that is at most x",
    "most_alike": "most_alike(pool): how often the commonest face shows",
    "commonest": "commonest(pool): the face that shows most often",
    "distinct": "distinct(pool): how many different faces show",
    "lookup": "lookup(table, key, otherwise): the table's entry for the key",
    "in_play": "in_play(pool): the pool without its set-aside dice",
    "set_aside": "set_aside(pool): only the dice that were set aside",
    "previous": "previous(variable): its value before this roll",
    "new": "new(variable): its value after this roll",
    "if": "if(condition, then, otherwise): one of two values",
    "and": "Both conditions hold",
    "or": "Either condition holds",
    "not": "The condition does not hold",
}

RESERVED_NAMES: Help = {
    "round": "the number of this round",
    "rounds": "the number of rounds",
    "banked": "the player's total",
    "opponent": "the other player's total",
    "roll": "the number of this roll",
    "rolls": "the number of rolls in a turn",
    "score": "what a turn scores",
    "outcome": "how a turn ended",
    "other": "the other player's score",
    "turns": "the length of a game",
    "won": "whether a game was won",
    "face": "what one die of a pool shows",
    "rank": "a die's place in its pool",
    "copy": "which of some like dice one is",
    "any": "a free choice of dice",
    "true": "a condition that holds",
    "false": "a condition that fails",
}
"""The names that every game has, so that a file cannot give them to anything else."""

SPECIAL_SETTINGS: Help = {
    "rerolls": "how often a player may re-roll",
    "standings": "which totals the players see",
}
"""The settings to which dicebook itself gives a meaning."""
