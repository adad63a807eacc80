"""The assignment, built and rolled by this checkout and by a release, in the same run.

    python -m benchmarks.beside_release [COMMIT]

Each is installed in an environment of its own. They take turns, and the median of each counts.
"""

import operator
import statistics
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

from benchmarks.recalculation import in_own_process, time_ironcalc, time_libreoffice, timed

TURNS, RECALCULATIONS = 11, 20_000
BOOK = Path("out", "difference.xlsx")
ROOT = Path(__file__).parent.parent


def install(source, folder):
    venv.create(folder, with_pip=True)
    subprocess.run(
        [folder / "bin" / "pip", "install", "-q", source], check=True, capture_output=True
    )
    return folder


def release(commit, folder):
    subprocess.run(["git", "clone", "-q", ROOT, folder / "source"], check=True)
    subprocess.run(["git", "-C", folder / "source", "checkout", "-q", commit], check=True)
    return install(folder / "source", folder / "release")


def build(folder):
    command = [folder / "bin" / "dicebook", "build", "--seed=1", f"--out={folder / 'out'}"]
    _, seconds = timed(lambda: subprocess.run(command, stdout=subprocess.DEVNULL, check=True))
    return {"`build`, in seconds": seconds}


def in_ironcalc(folder):
    return {"F9 a second, in IronCalc": time_ironcalc(folder / BOOK)[1]}


def in_libreoffice(both):
    """In one process, F9 by F9, because a machine's speed can drift from second to second."""
    with tempfile.TemporaryDirectory() as name:
        timings = time_libreoffice([folder / BOOK for folder in both], Path(name))
    titles = "F9 a second, in LibreOffice", "Hard recalculations a second, there"
    return [dict(zip(titles, rates, strict=True)) for _, *rates in timings]


def by_recalc(folder):
    """This checkout's evaluator does the `recalc` of both workbooks."""
    seconds = in_own_process(folder / BOOK, RECALCULATIONS)["seconds"]
    return {"F9 a second, by `recalc`": RECALCULATIONS / seconds}


def each_of(measure):
    return lambda both: list(map(measure, both))


def main():
    rows = {}
    with tempfile.TemporaryDirectory() as name:
        commit = sys.argv[1] if sys.argv[1:] else "805a050"
        both = release(commit, Path(name)), install(ROOT, Path(name, "checkout"))
        for measure in (each_of(build), each_of(in_ironcalc), in_libreoffice, each_of(by_recalc)):
            old, new = zip(*(measure(both) for _ in range(TURNS)), strict=True)
            for what in old[0]:
                rows[what] = [statistics.median(each[what] for each in own) for own in (old, new)]
    _, *peers, ours = rows.values()
    fastest = map(max, *peers)
    rows["`recalc` over the fastest of those"] = list(map(operator.truediv, ours, fastest))
    print(f"| | Release {commit} | Now | Ratio |\n|---|--:|--:|--:|")
    for what, (old, new) in rows.items():
        print(f"| {what} | {old:,.2f} | {new:,.2f} | {new / old:.2f}× |")


if __name__ == "__main__":
    main()
