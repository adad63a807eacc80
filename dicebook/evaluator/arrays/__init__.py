"""Hold spreadsheet values in NumPy arrays, to calculate a formula thousands of times at once.

Two words are used throughout the evaluator:

    lane    One cell in one recalculation. An array has an element for each lane, or a single
            element that stands for them all.
    strip   Cells one below the other that are handled together, such as a formula and its copies.

The modules, in an order in which to read them:

    boxing, vocabulary, coercion, comparison    any value as one float64, and Excel's rules for it
    alphabet                                    the order of texts
    strips, blocks, store                       where the calculated values are kept
    frame                                       how a formula reads them
    areas, growing, windows                     the ranges that functions are given
    distinct                                    finds repeated values, to save repeated work
"""
