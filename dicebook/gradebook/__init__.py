"""Grade a whole class, from the download of its hand-ins to the gradebook that goes back.

A platform is where the class hands in its work: Canvas, Moodle, Brightspace or Blackboard.

    Step                                Modules
    Read the list of students           roster, moodle, tables, table_reading
    Find and unpack the files           hand_ins, unpacking
    Decide whose each file is           owners, stamps, named_paths, moodle_groups, register, names
    Mark each workbook                  marked_file, marking_pool, cells_around
    Choose the workbooks that count     choice, attempts
    Give credit, or ask a person        grading, rubric
    Notice a class that fails alike     wrong_options
    Flag what looks copied              copies, traits, versions, version_flags
    Add what the instructor typed       review, review_as_written, review_join, entry_in_force
    Notice what has changed since       class_now, fingerprints
    Write the marks                     gradebook_csv, canvas_gradebook, moodle_gradebook, marks_csv
    Write the feedback                  feedback_zip, feedback_html, feedback_heading
"""
