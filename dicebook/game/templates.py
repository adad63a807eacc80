"""The games that dicebook ships."""

from pathlib import Path


def _folder() -> Path:
    """Inside the package in a wheel, and beside it in a checkout."""
    package = Path(__file__).parent.parent
    return (
        package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    )


def templates() -> dict[str, Path]:
    return {path.stem: path for path in sorted(_folder().glob("*.toml"))}


def blank_game() -> Path:
    """The file that a new game starts from."""
    return _folder() / "new" / "game.toml"
