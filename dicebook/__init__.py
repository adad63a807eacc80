"""Turn a dice game into a live workbook, its exact answers and a report."""
