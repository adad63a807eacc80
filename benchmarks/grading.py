"""Marking on the hand-ins that were written without sight of it, and its speed beside a release.

    python -m benchmarks.grading verdicts
    python -m benchmarks.grading speed

The workbooks are generated examples, saved by LibreOffice. Memory is read from Linux's /proc.
The release and this checkout take turns, and the median of each counts.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path

import numpy as np

from benchmarks.beside_release import ROOT, install, release
from benchmarks.example_class import saved_workbooks
from benchmarks.fresh_hand_ins import EXAMPLES
from benchmarks.marking import print_verdicts
from tests.gradebook.classes import as_csv
from tests.marking import catalogue

CLASS_SIZE, TURNS = 60, 5


def write_folder(folder, examples):
    folder.mkdir()
    for at, data in enumerate(saved_workbooks(examples, len(examples))):
        (folder / f"{101 + at}.xlsx").write_bytes(data)
    return folder


def verdicts(folder):
    for game in ("difference", "pig"):
        examples = [each for each in EXAMPLES if each.game == game]
        command = [sys.executable, "-m", "dicebook", "check", write_folder(folder / game, examples)]
        command += [f"--game={game}", f"--out={folder / 'out'}", "--json"]
        books = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)[
            "books"
        ]
        counts = Counter()
        for example, book in zip(examples, books, strict=True):
            undecided = {"verdict": "needs a person", "findings": [book["unusable"]]}
            parts = book["parts"] or [undecided] * len(example.deserved)
            for number, (deserved, part) in enumerate(zip(example.deserved, parts, strict=True), 1):
                counts[deserved, part["verdict"]] += 1
                if deserved != part["verdict"]:
                    print(f"{example.name}, part {number}, {deserved}: {part['verdict']}")
                    print(f"    {example.about}\n    {' '.join(part['findings'])}")
        print_verdicts(len(examples), counts)


def megabytes(pid):
    """Of a process and all below it."""
    with suppress(OSError):
        pages = int(Path(f"/proc/{pid}/statm").read_text().split()[1])
        lists = (each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
        return pages * 4096 / 1e6 + sum(map(megabytes, " ".join(lists).split()))
    return 0


def measured(*command):
    began, peak = time.perf_counter(), 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, megabytes(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.25)
    if process.returncode > 1:
        raise SystemExit(f"{command} failed")
    return time.perf_counter() - began, peak


def speed(folder):
    """In the class every other workbook has a mistake. Each has all three parts."""
    faulty = [example for example, _ in catalogue.FAULTY.values()]
    pairs = zip(cycle(catalogue.CORRECT.values()), faulty)
    books = write_folder(folder / "class", [*islice((e for p in pairs for e in p), CLASS_SIZE)])
    roster = folder / "roster.csv"
    roster.write_text(as_csv([["ID"], *([book.stem] for book in sorted(books.iterdir()))]))
    old, new = release("805a050", folder), install(ROOT, folder / "checkout")

    def run(home, *words):
        return measured(home / "bin" / "dicebook", *words, f"--out={home / 'out'}")

    def turn():
        before = run(old, "check", books)
        models = [run(home, "check", home / "out" / "difference.xlsx") for home in (old, new)]
        return {
            f"{CLASS_SIZE} hand-ins": (before, run(new, "check", books)),
            "The same, by `grade`": (before, run(new, "grade", books, f"--roster={roster}")),
            "Each one's own model answer": models,
        }

    for home in (old, new):
        run(home, "build", "--seed=1")
    turns = [turn() for _ in range(TURNS)]
    print("| `check` | Release 805a050 | Now | Ratio |\n|---|--:|--:|--:|")
    for what in turns[0]:
        before, now = np.median([each[what] for each in turns], axis=0)
        cells = (f"{seconds:.1f} s, {memory:,.0f} MB" for seconds, memory in (before, now))
        print(f"| {what} | {' | '.join(cells)} | {now[0] / before[0]:.2f}× |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("which", choices=["verdicts", "speed"])
    with tempfile.TemporaryDirectory() as folder:
        {"verdicts": verdicts, "speed": speed}[parser.parse_args().which](Path(folder))


if __name__ == "__main__":
    main()
