"""The assignment's table of spreadsheet functions, each with an example that fits the game."""

from dicebook.game.model import Game

# In an example, {dice} is a formula for each kind of die, {half} is half of the first die's sides,
# and {last} is the last row of the first part's table.
_FUNCTIONS = {
    "RANDBETWEEN": ("{dice}", "Rolls a die. Give each die a cell of its own."),
    "IF": ('=IF(A2>{half},"high","low")', "The first answer if the test holds, else the second."),
    "AND": ("=AND(A2=1,B2=1)", "Holds if every test does."),
    "OR": ("=OR(A2=1,B2=1)", "Holds if any test does."),
    "NOT": ("=NOT(A2=1)", "Holds if the test does not."),
    "ABS": ("=ABS(A2-B2)", "A number without its sign."),
    "MAX": ("=MAX(A2,B2)", "The largest value."),
    "MIN": ("=MIN(A2,B2)", "The smallest value."),
    "LARGE": ("=LARGE(A2:D2,2)", "The second largest, third largest and so on."),
    "SMALL": ("=SMALL(A2:D2,2)", "The second smallest, third smallest and so on."),
    "MOD": ("=MOD(A2,2)", "The remainder after dividing."),
    "INT": ("=INT(A2/2)", "Rounds down to a whole number."),
    "ROUND": ("=ROUND(A2/3,1)", "Rounds to so many decimal places."),
    "INDEX": ("=INDEX(A2:F2,1,3)", "The cell at a row and column of a range."),
    "LOOKUP": ("=LOOKUP(A2,E:E,F:F)", "Column F, beside the last number in E that is at most A2."),
    "VLOOKUP": ("=VLOOKUP(A2,E:F,2,FALSE)", "Column F, in the row where E equals A2."),
    "IFERROR": ("=IFERROR(A2/B2,0)", "The first answer, or the second if the first is an error."),
    "SUM": ("=SUM(C2:C{last})", "Adds up a range."),
    "AVERAGE": ("=AVERAGE(C2:C{last})", "The mean of a range."),
    "STDEV": ("=STDEV(C2:C{last})", "The standard deviation of a range."),
    "MEDIAN": ("=MEDIAN(C2:C{last})", "The middle value of a range."),
    "MODE": ("=MODE(A2:F2)", "The commonest number in a range, or an error if none repeats."),
    "COUNT": ("=COUNT(C2:C{last})", "Counts the numbers in a range."),
    "COUNTIF": ('=COUNTIF(C2:C{last},">{half}")', "Counts the cells that meet a condition."),
    "SUMIF": ("=SUMIF(A:A,1,C:C)", "Adds up column C in the rows where A is 1."),
    "SUMIFS": ("=SUMIFS(C:C,A:A,1,B:B,2)", "Adds up column C in the rows where A is 1 and B is 2."),
}


def function_rows(game: Game, needed: set[str]) -> list[list[str]]:
    """Return a row for each function that is needed: its name, an example, and what it does."""
    # Dice that are laid out are pieces on the table, which no formula rolls.
    rolled = [dice for part in game.parts for dice in part.rules.dice if not dice.is_laid_out]
    all_sides = list(dict.fromkeys(dice.ways for dice in rolled))  # with weights, their sum
    first = game.parts[0]
    table_rows = first.games if first.is_series else (first.rounds or 1)
    fitted = {
        "dice": "\n".join(f"=RANDBETWEEN(1,{sides})" for sides in all_sides),
        "half": all_sides[0] // 2,
        "last": 1 + table_rows,  # below a row of headings
    }
    return [
        [name, example.format_map(fitted), meaning]
        for name, (example, meaning) in _FUNCTIONS.items()
        if name in needed
    ]
