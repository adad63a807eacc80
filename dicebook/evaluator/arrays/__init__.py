"""Spreadsheet values in NumPy arrays, with one lane for each recalculation of each cell."""
