"""Compile formulas, put them in order and calculate them."""
