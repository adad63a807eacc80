"""Clear a student's entry in a review.xlsx, as an instructor would: FOLDER ID."""

import sys
from pathlib import Path

from tests.gradebook.graded import type_in

type_in(Path(sys.argv[1]), sys.argv[2], Override=None, Comment=None)
