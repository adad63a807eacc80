"""A whole class, from the platform's download to its gradebook.

`hand_ins` finds the files and `roster` the students. `owners` joins the two, by the platforms'
`stamps` or by `names`, and `attempts` says which workbook counts. `marked_file` marks one workbook,
and `grading` adds the `rubric`, `copies` and `versions`. `review` reads what the instructor typed,
and `review_join` decides whose it is. `gradebook_csv` and its two kinds send the marks back.
"""
