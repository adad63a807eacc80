"""Fill web/public with Pyodide, the packages that run in it, and the gallery's answers."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT, PUBLIC = HERE.parents[1], HERE.parent / "public"
FOR_PYODIDE = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
# Jinja2 needs MarkupSafe, which has no wheel for Pyodide. Any other wheel will do: without its
# compiled part, it falls back on plain Python.
MARKUPSAFE = "markupsafe==3.0.4"
RUNTIME = [
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "pyodide-lock.json",
    "python_stdlib.zip",
]
# A Node script that runs its argument as Python in Pyodide, with web/public at /site.
IN_PYODIDE = """
const python = await (await import("pyodide")).loadPyodide();
python.mountNodeFS("/site", "public");
python.runPython(process.argv[1]);
"""
# Files and folders that are left out of python.zip.
UNUSED = {"tests", "bin", "__pycache__", "direct_url.json"}


def install(target: Path, *what: str | Path) -> None:
    """Run `pip install` into a folder."""
    pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-compile", "--no-warn-conflicts", "-t", target, *what], check=True)


def pack_for_the_browser(folder: Path) -> None:
    """Zip dicebook and its libraries for Pyodide, and have Pyodide compile what the page uses."""
    wheels = ["--only-binary", ":all:", "--ignore-requires-python", *FOR_PYODIDE]
    install(folder, "--no-deps", *wheels, "-r", HERE / "requirements.txt")
    install(folder, "--no-deps", MARKUPSAFE)
    for compiled in list(folder.glob("markupsafe/_speedups*")):
        compiled.unlink()
    install(folder, "--no-deps", "--upgrade", ROOT)
    shutil.copytree(HERE / "page", folder / "page")
    with zipfile.ZipFile(PUBLIC / "python.zip", "w") as archive:
        for file in sorted(folder.rglob("*")):
            name = file.relative_to(folder)
            if file.is_file() and UNUSED.isdisjoint(name.parts) and file.suffix != ".pyi":
                archive.write(file, name)
        # ReportLab imports Pillow, which has no wheel for Pyodide, but needs it only for bitmaps.
        for empty in ("PIL/__init__.py", "PIL/Image.py"):
            archive.writestr(empty, "")
    script = (HERE / "precompile.py").read_text("utf-8")
    node = ["node", "--input-type=module", "--eval", IN_PYODIDE, script]
    subprocess.run(node, cwd=HERE.parent, check=True)


def solve_the_gallery(folder: Path) -> None:
    """Install dicebook for this computer, and save each template's answers with it."""
    install(folder, ROOT)
    shutil.copytree(HERE / "page", folder / "page")
    subprocess.run(
        [sys.executable, "-m", "page.gallery", PUBLIC / "gallery"], cwd=folder, check=True
    )


if __name__ == "__main__":
    shutil.rmtree(PUBLIC, ignore_errors=True)
    (PUBLIC / "pyodide").mkdir(parents=True)
    for file in RUNTIME:
        shutil.copy(HERE.parent / "node_modules" / "pyodide" / file, PUBLIC / "pyodide")
    for font in ("roboto", "dejavu"):
        licence = ROOT / "dicebook" / "documents" / font / "LICENSE"
        shutil.copy(licence, PUBLIC / f"{font}-licence.txt")
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as threads:
        gallery = threads.submit(solve_the_gallery, Path(scratch, "here"))
        pack_for_the_browser(Path(scratch, "browser"))
        gallery.result()
