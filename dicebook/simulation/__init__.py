"""The rules of a game on NumPy arrays, for playing many turns at once.

`throws` says how an array holds the dice, `batch` takes the steps of a turn, and `seat` adds one
player's strategy. On those stand mass simulation (`rollers`, `games`, `estimates`) and the Markov
chain of a turn (`every_roll`, `turn_chain`), which the exact solver uses.

Many throws, rolls or games make a table with a row for each. A `Column` is a NumPy array with an
entry for each row, and has nothing to do with a sheet. A `Matrix` is indexed `[field, row]`.
"""
