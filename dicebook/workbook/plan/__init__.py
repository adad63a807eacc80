"""A workbook as plain data, before any file is written.

A `WorkbookPlan` (workbook.py) holds `Sheet`s (sheet.py), which hold what is in their cells
(contents.py) and their charts (charts.py). Rows and columns count from 1.
"""
