"""Run in Pyodide, on the site's zips: replace the modules that the page imports by their bytecode.

A browser keeps no __pycache__, and compiling them at each visit would take over half of the wait.
"""

import py_compile
import sys
import zipfile
from importlib import import_module
from pathlib import Path

SITE = Path("/site")  # the site's files, as Pyodide sees them
PACKAGES = "/packages"  # where python.zip, with dicebook and its libraries, is unpacked


def precompile(archive: Path, root: str, used: set[str | None]) -> None:
    """Rewrite a zip, with bytecode for dicebook's modules and for any whose path is in `used`.

    `root` is the path under which Python finds the zip's files.
    """
    with zipfile.ZipFile(archive) as old:
        files = {name: old.read(name) for name in old.namelist()}
    with zipfile.ZipFile(archive, "w") as new:
        for name, data in files.items():
            path = f"{root}/{name}"
            if name.endswith(".py") and (path in used or name.startswith(("dicebook/", "page/"))):
                name = name.removesuffix(".py") + ".pyc"
                data = bytecode_of(data, path)
            new.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def bytecode_of(source: bytes, path: str) -> bytes:
    """Compile a module, through two scratch files. Tracebacks will give `path` as its name."""
    Path("source").write_bytes(source)
    no_timestamp = py_compile.PycInvalidationMode.UNCHECKED_HASH  # so every build is the same
    py_compile.compile("source", "bytecode", path, doraise=True, invalidation_mode=no_timestamp)
    return Path("bytecode").read_bytes()


# Find which modules the page uses. NumPy and ReportLab import some only when they are first
# needed, so a short game is built as well.
zipfile.ZipFile(SITE / "python.zip").extractall(PACKAGES)
sys.path.append(PACKAGES)
for name in ("page.jobs", "page.marking", "page.report", "dicebook.api.grade"):
    import_module(name)
import_module("dicebook").build(rounds=12, seed=1)
imported = {getattr(module, "__file__", None) for module in sys.modules.values()}
standard_library = next(path for path in sys.path if path.endswith(".zip"))
precompile(SITE / "python.zip", PACKAGES, imported)
precompile(SITE / "pyodide" / "python_stdlib.zip", standard_library, imported)
