"""Recalculations a second, beside IronCalc and LibreOffice in the same run.

    python -m benchmarks.recalculation [--times N] [--book FILE --larger FILE]

Without files it builds the default assignment, and the same with ten times the rounds.
"""

import argparse
import json
import os
import platform
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import ironcalc
import openpyxl

from dicebook.evaluator import Calculator, read_book, summarise
from tests.oracles import libreoffice_command

PEER_TIMES = 20

LIBRARIES = """<library:libraries xmlns:library="http://openoffice.org/2000/library">
<library:library library:name="Standard" library:link="false"/></library:libraries>"""
LIBRARY = """<library:library xmlns:library="http://openoffice.org/2000/library"
 library:name="Standard"><library:element library:name="Timing"/></library:library>"""
MACRO = """<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Timing"
 script:language="StarBasic">
Sub Measure
  Dim options(0) As New com.sun.star.beans.PropertyValue
  options(0).Name = "Hidden"
  options(0).Value = True
  files = Split(Environ("BOOKS"), " ")
  Dim books(UBound(files)), loading(UBound(files)), plain(UBound(files)), hard(UBound(files))
  For b = 0 To UBound(files)
    began = GetSystemTicks()
    books(b) = StarDesktop.loadComponentFromURL(files(b), "_blank", 0, options())
    loading(b) = GetSystemTicks() - began
  Next
  For i = 1 To CInt(Environ("TIMES"))
    For b = 0 To UBound(files)
      began = GetSystemTicks()
      books(b).calculate()
      plain(b) = plain(b) + GetSystemTicks() - began
    Next
  Next
  For i = 1 To CInt(Environ("TIMES"))
    For b = 0 To UBound(files)
      began = GetSystemTicks()
      books(b).calculateAll()
      hard(b) = hard(b) + GetSystemTicks() - began
    Next
  Next
  Open Environ("RESULT") For Output As #1
  For b = 0 To UBound(files)
    Print #1, loading(b), plain(b), hard(b)
    books(b).close(True)
  Next
  Close #1
End Sub
</script:module>"""


def timed(work):
    began = time.perf_counter()
    result = work()
    return result, time.perf_counter() - began


def time_dicebook(path, times):
    """Seconds to load and to recalculate, as `dicebook recalc` does it with no `--cell`."""
    book, reading = timed(lambda: read_book(path.read_bytes(), path.name))
    _, compiling = timed(lambda: Calculator(book))
    # Progress is first reported when the compiling is done, and last when the figures are in.
    marks = []
    summarise(book, [], times, 1, lambda step, done: marks.append(time.perf_counter()))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return {
        "formulas": len(book.formulas),
        "reading": reading,
        "compiling": compiling,
        "seconds": marks[-1] - marks[0],
        "megabytes": peak / (2**20 if sys.platform == "darwin" else 2**10),
    }


def in_own_process(path, times):
    """So that the peak of memory is this run's alone."""
    command = [sys.executable, "-m", __spec__.name, "--alone", "--book", path, f"--times={times}"]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def time_ironcalc(path):
    """Seconds to load, and recalculations a second."""
    model, loading = timed(lambda: ironcalc.load_from_xlsx(str(path)))
    _, seconds = timed(lambda: [model.evaluate() for _ in range(PEER_TIMES)])
    return loading, PEER_TIMES / seconds


def time_libreoffice(paths, folder):
    """For each book the same for F9, and the rate of a hard recalculation. They take turns."""
    command = libreoffice_command(folder / "profile")
    subprocess.run([*command, "--terminate_after_init"], capture_output=True, check=True)
    basic = folder / "profile" / "user" / "basic"
    (basic / "Standard").mkdir(parents=True, exist_ok=True)
    (basic / "script.xlc").write_text(LIBRARIES)
    (basic / "Standard" / "script.xlb").write_text(LIBRARY)
    (basic / "Standard" / "Timing.xba").write_text(MACRO)
    result = folder / "milliseconds.txt"
    books = " ".join(path.resolve().as_uri() for path in paths)
    settings = {"BOOKS": books, "TIMES": str(PEER_TIMES), "RESULT": str(result)}
    command.append("macro:///Standard.Timing.Measure")
    subprocess.run(command, env=os.environ | settings, capture_output=True, check=True, timeout=600)
    rows = (map(int, line.split()) for line in result.read_text().splitlines())
    return [(load / 1000, *(1000 * PEER_TIMES / ms for ms in rest)) for load, *rest in rows]


def read_with_openpyxl(path):
    """`read_book` takes one pass where `load_workbook` needs two: formulas, then stored results."""
    for data_only in (False, True):
        book = openpyxl.load_workbook(path, read_only=True, data_only=data_only)
        for sheet in book.worksheets:
            list(sheet.values)
        book.close()


def build(folder, rounds):
    out = folder / str(rounds)
    command = [sys.executable, "-m", "dicebook", "build", "--seed=1", f"--rounds={rounds}"]
    subprocess.run([*command, f"--out={out}"], stdout=subprocess.DEVNULL, check=True)
    return out / "difference.xlsx"


def report(path, larger, times, folder):
    ours = in_own_process(path, times)
    ((loading, plain, hard),) = time_libreoffice([path], folder)
    peers = {
        "IronCalc": time_ironcalc(path),
        "LibreOffice, F9": (loading, plain),
        "LibreOffice, hard recalculation": (loading, hard),
    }
    rate = times / ours["seconds"]
    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}")
    print(f"{ours['formulas']:,} formulas, {times:,} recalculations, {ours['megabytes']:.0f} MB\n")
    print("| Engine | Load (s) | Recalculations a second | dicebook is faster by |")
    print("|---|---:|---:|---:|")
    print(f"| dicebook | {ours['reading'] + ours['compiling']:.2f} | {rate:,.0f} | |")
    for name, (loading, theirs) in peers.items():
        print(f"| {name} | {loading:.2f} | {theirs:.1f} | {rate / theirs:,.0f}x |")

    _, slower = timed(lambda: read_with_openpyxl(path))
    print(f"\nReading takes {ours['reading']:.2f} s, and {slower:.2f} s with load_workbook.")
    if larger:
        more = in_own_process(larger, times)
        print(
            f"{more['formulas'] / ours['formulas']:.1f} times the formulas take"
            f" {more['seconds'] / ours['seconds']:.1f} times as long,"
            f" in {more['megabytes']:.0f} MB."
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--times", type=int, default=20_000)
    parser.add_argument("--book", type=Path, help="a workbook to time")
    parser.add_argument("--larger", type=Path, help="the same workbook with more rounds")
    parser.add_argument("--alone", action="store_true", help="time dicebook only, and print JSON")
    options = parser.parse_args()
    if options.alone:
        print(json.dumps(time_dicebook(options.book, options.times)))
        return
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        if options.book:
            report(options.book, options.larger, options.times, folder)
        else:
            report(build(folder, 100), build(folder, 1000), options.times, folder)


if __name__ == "__main__":
    main()
