import os
from collections import Counter
from pathlib import Path

import pytest

from benchmarks.excel_cases import compare


@pytest.mark.parametrize("times", [1, 3])
def test_no_cell_differs_from_what_excel_stored(times):
    folder = os.environ.get("DICEBOOK_EXCEL_CASES")
    if not folder:
        pytest.skip("DICEBOOK_EXCEL_CASES does not name a folder of workbooks saved by Excel")
    results = [result for path in Path(folder).glob("*.xlsx") for result in compare(path, times)]
    assert [line for verdict, line in results if verdict == "differ"] == []
    counts = Counter(verdict for verdict, _ in results)
    assert counts["agree"] > 0.98 * len(results)
