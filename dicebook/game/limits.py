"""How large a game may be. Past a limit, the file is refused before any work is done."""

# The file
FORMAT = 2  # the newest that can be read
FILE_BYTES = 100_000
EXPRESSION_CHARACTERS = 1_000
EXPRESSION_DEPTH = 40
LABEL_CHARACTERS = 60
TITLE_CHARACTERS = 120
PROSE_CHARACTERS = 5_000

# The turn
SIDES = 1_000
WAYS = 10**9  # the sum of one die's weights, once they are scaled to whole numbers
DICE = 200  # in all the pools together
PIECES = 30  # in a pool that is never rolled, such as the tiles of Shut the Box
TABLE_ENTRIES = 1_000
TALLY_VALUES = 400  # the different values that a turn keeps count of, each in a column
ROLLS = 1_000
RULES = 40  # in a strategy; also of endings, choices, values and variables, figures and mistakes

# The game
ROUNDS = 10_000
GAMES = 1_000
GOAL = 100_000
PLAYERS = 8
PARTS = 20  # also the most sweeps and tables of sums
SWEEP_VALUES = 200  # also the most rows in a table of sums

# A spreadsheet holds 15 digits, so larger numbers would differ between the sheet and the rules.
NUMBER = 10**15
