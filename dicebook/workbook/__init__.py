"""A game as a workbook: expressions to formulas, layout, and writing."""
