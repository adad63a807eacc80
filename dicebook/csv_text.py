"""Keep text as text when a spreadsheet opens a CSV file."""


def defused(cell: str) -> str:
    """Put an apostrophe before whatever a spreadsheet would run as a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
