"""Compile a book's formulas, put them in order, and calculate them.

    program          finds the copies of each formula, and has it compiled once
    names            replaces defined names, tables and LET's names in a formula's tree
    compiler         turns a tree into functions of arrays
    compiled         holds what the compiler makes
    plan             lays out the formulas, constants and inputs of one run
    schedule         orders them
    worker           calculates them
    tracing          answers questions about what depends on what

`program` is helped by:

    spills           rewrites an array formula as a plain formula for each cell that it fills
    filled           calculates any other array formula once, and shares it out among its cells
    data_tables      calculates a what-if data table

`names` is helped by:

    tables           turns Rolls[Die] into a plain reference
    rewritten_calls  settles B2#, FORMULATEXT and the like from the file alone
    subtotal         turns SUBTOTAL into an ordinary call

`compiler` is helped by:

    call_checks      refuses a call with the wrong arguments, or one on which apps disagree
    operands         tells whether a node gives a value, a range or an array
    range_choices    rewrites SUM(IF(x,A:A,B:B)) as IF(x,SUM(A:A),SUM(B:B))
    broadcast        applies a function of single values to each element of an array
    randarray        rewrites a small RANDARRAY as one plain draw for each value
    picked           compiles the ranges that OFFSET, INDEX or a colon picks
    picking          works out such a range's edges in each recalculation
    spans            finds how far such a range can reach, from the formula's text

And the rest:

    graph            finds cycles and a topological order, for `schedule`
    idle             finds the cells that are sure to be "", so that `worker` can skip them
    bounds           finds the least and greatest result of a draw
"""
