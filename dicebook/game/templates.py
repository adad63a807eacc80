"""The games that dicebook ships."""

from pathlib import Path


def templates() -> dict[str, Path]:
    """Each template's file: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent.parent
    folder = package / "templates"
    if not folder.is_dir():
        folder = package.parent / "templates"
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}
