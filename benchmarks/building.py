"""Whole commands, start-up included, beside their peers in the same run.

    python -m benchmarks.building [assignment] [pig] [gallery] [scale] [growth] [help]

Times are wall-clock seconds, the least of a few runs or, for Pig, their median.
Memory is the process's peak. Needs POSIX.
"""

import os
import platform
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

REPEATS = 3
TABLE = """format = 1
dice = { a = 6, b = 6 }
turn = { ends = [{ when = "a == b", score = 0 }], score = "abs(a - b)" }
parts = [{ players = [%s] }]
[[strategies.chase]]
when = "abs(a - b) <= (3 if banked < opponent else 1) and roll < 3"
roll = true
"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float = 0


# A child's peak memory counts its parent's at the fork, so a small process starts each command.
LAUNCHER = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def command(*arguments, repeats=REPEATS):
    line = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "dicebook", *map(str, arguments)]
    return min(Cost(*map(float, subprocess.check_output(line).split())) for _ in range(repeats))


def call(work, repeats=REPEATS):
    def once():
        began = time.perf_counter()
        work()
        return Cost(time.perf_counter() - began)

    return min(once() for _ in range(repeats))


def show(name, cost, peer):
    memory = f"{cost.megabytes:6.0f} MB" if cost.megabytes else ""
    print(f"{name:46}{cost.seconds:7.2f} s{cost.seconds / peer.seconds:7.2f}x{memory}", flush=True)


def build(out, *arguments, repeats=REPEATS):
    return command("build", *arguments, "--seed", 1, "--out", out, repeats=repeats)


def assignment(out):
    import xlsxwriter

    from dicebook.evaluator import read_book

    whole = build(out)
    book = read_book((out / "difference.xlsx").read_bytes(), "difference.xlsx")

    def write_alone():
        workbook = xlsxwriter.Workbook(out / "alone.xlsx")
        sheets = {name: workbook.add_worksheet(name) for name in book.sheets}
        for (sheet, row, column), formula in book.formulas.items():
            sheets[sheet].write_formula(row - 1, column - 1, formula)
        workbook.close()

    peer = call(write_alone)
    show(f"XlsxWriter alone, {len(book.formulas):,} formulas", peer, peer)
    show("build", whole, peer)


def pig(out):
    from benchmarks.simulation import plain_study

    # They take turns, because a machine's speed drifts by more than the gap between them.
    turns = [
        (call(lambda: plain_study(10_000), repeats=1), build(out, "pig", repeats=1))
        for _ in range(7)
    ]
    peer, ours = map(median_low, zip(*turns, strict=True))
    show("plain loop, 350,000 games", peer, peer)
    show("build pig", ours, peer)


def gallery(out):
    from dicebook import list_games

    peer = build(out)
    show("build difference", peer, peer)
    for name in sorted(list_games().keys() - {"difference", "pig"}):
        show(f"build {name}", build(out, name, repeats=2), peer)


def scale(out):
    def costs(rounds):
        book, size = out / "difference.xlsx", ("--rounds", rounds)
        return {
            "build": build(out, *size, repeats=1),
            "verify": command("verify", book, "--seed", 1, repeats=1),
            "check": command("check", book, *size, "--out", out, repeats=1),
        }

    usual, tenfold = costs(100), costs(1000)
    for name, peer in usual.items():
        show(f"{name}, 100 rounds", peer, peer)
        show(f"{name}, 1,000 rounds", tenfold[name], peer)


def growth(out):
    def players(count):
        game = out / "table.toml"
        game.write_text(TABLE % ", ".join(['"chase"'] * count))
        return build(out, game, repeats=1)

    peer = players(2)
    show("build, two players", peer, peer)
    show("build, eight players", players(8), peer)
    peer = build(out, "pig", repeats=1)
    show("build pig", peer, peer)
    show("build pig --set goal=1000", build(out, "pig", "--set=goal=1000", repeats=1), peer)


def start_up(out):
    peer = call(lambda: subprocess.run([sys.executable, "-c", "import typer"], check=True), 10)
    show("python -c 'import typer'", peer, peer)
    show("dicebook --help", command("--help", repeats=10), peer)


def main():
    parts = {"assignment": assignment, "pig": pig, "gallery": gallery, "scale": scale}
    parts |= {"growth": growth, "help": start_up}
    print(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder))
        print()


if __name__ == "__main__":
    main()
