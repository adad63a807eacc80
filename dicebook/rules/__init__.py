"""Play a game by its rules, one die at a time and in exact arithmetic. Start at turn.py.

turn.py              the steps of one turn: start, land the dice, decide
reference.py         plays whole turns and games; the workbook is checked against it
dealer.py            gives the face that a die shows for a random number
explorer.py          plays a turn on chosen dice, and caches each step
standing_classes.py  tells when a turn plays alike from different rounds and totals
"""
