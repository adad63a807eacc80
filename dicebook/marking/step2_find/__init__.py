"""Step 2: find the cells that hold each part's results.

`candidates` lists the `lines` of cells that could be results, and `attempts` gives the likeliest to
each part. A race also needs its players' `totals`, since who won says little of how they played.
`leftovers` asks whether anything that was not taken could still be a part. A word means what a
figure counts it as, and a sheet with no cell for each result is judged by its figures alone.
"""
