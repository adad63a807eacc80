"""What goes in which cell: a module for each kind of sheet.

A part is played on a sheet from `row_for_each_round`, helped by `turn_columns`, or from
`row_for_each_roll`, helped by `roll_log`. Both build on `part_sheet` and `table`. The Odds sheet
has its tables in `outcome_table`, `position_table` and `answer_table`.
"""
