"""The page's own words for errors and notes, whose usual fixes name command-line flags."""

from collections.abc import Iterable

from dicebook.errors import DicebookError, InputError, Note

_ANOTHER_COLUMN = "under More options, set the gradebook column to"
_GO_ON = "If the settings are right, press 'Grade with these settings'."
_FIXES = {
    "anonymous": "turn off anonymous grading and download the files and the roster again.",
    "class-fits-one-version": f"choose the versions.csv that the class was handed. {_GO_ON}",
    "class-fits-other-value": f"under Settings, change it to {{choices}}. {_GO_ON}",
    "column-in-use": f"{_ANOTHER_COLUMN} {{choices}} to replace them, or to another heading.",
    "column-unclear": f"{_ANOTHER_COLUMN} one of: {{choices}}.",
    "ids-changed": "give each student the ID that they had, or press 'Deal afresh'.",
    "missing-letters": "",
    "moodle-scale": "set the assignment's grade type to Point and download the worksheet again.",
    "no-points": "give the assignment its points, or set another column under More options.",
    "not-a-game-file": "give a .toml game file saved as plain text.",
    "not-a-review": "load a review.xlsx that dicebook wrote.",
    "not-versions": "give the versions.csv that handout wrote, and choose its game.",
    "other-options": "Choose the same game, settings and versions as the handout had.",
    "review-of-another-class": "load this class's own review.",
    "review-row": "download this class's review.xlsx, correct or delete that row, and load it.",
    "review-of-another-game": "choose that game first.",
    "set-by-every-part": "change it in the game file.",
    "versions-changed": "give the same values as then, or press 'Deal afresh'.",
    "versions-forgotten": "choose its versions.csv under More options.",
}
"""By the code of an error or a note. An empty fix is for one that the page has no way to offer."""
_CAN_GO_ON = {"class-fits-one-version", "class-fits-other-value", "ids-changed", "versions-changed"}
"""The codes of the errors that only ask whether the visitor is sure."""
_SHOWN_ANOTHER_WAY = {"students-waiting"}
"""The codes of the notes to leave out."""
_FOLDERS = {
    "given/roster/": "The roster, ",
    "given/hand_ins/": "",
    "given/versions/": "",
    "given/": "",
    "out/": "",
}
"""Where the page keeps a visitor's files, and what to call each place."""


def problem_of(error: Exception) -> dict[str, object]:
    """What the page shows for an error, with the field or the line of the editor to mark."""
    if isinstance(error, InputError):
        where = {"field": error.field, "line": error.line}
        return {"message": _error_in_words(error), **where, "canGoOn": error.code in _CAN_GO_ON}
    if isinstance(error, DicebookError):
        return {"message": _without_folder(str(error))}
    if isinstance(error, MemoryError):
        return {"message": "That needs more memory than a browser gives. Try fewer rounds or dice."}
    return {"message": f"dicebook itself failed ({error!r:.200}). Nothing you typed is lost."}


def _error_in_words(error: InputError) -> str:
    if error.code == "no-such-game":  # a name comes from the dice box, or from a link
        return (
            f"{error.place}: this is neither a game of the gallery nor dice; write dice like 2d6+3."
        )
    fix = error.fix
    if error.code in _FIXES:
        choices = ", ".join(f'"{choice}"' for choice in error.choices)
        fix = _FIXES[error.code].format(choices=choices)
    return f"{_place(error)}: {_without_folder(error.cause)}; {fix}"


def notes_in_words(notes: Iterable[str]) -> list[str]:
    worded = []
    for note in notes:
        if not isinstance(note, Note):
            worded.append(note)
        elif note.code not in _SHOWN_ANOTHER_WAY:
            worded.append(Note(_without_folder(note.cause), _FIXES.get(note.code, note.fix)))
    return worded


def _without_folder(text: str) -> str:
    """Take the page's own folder from a text that starts with a file's path."""
    for folder, words in _FOLDERS.items():
        if text.startswith(folder):
            return words + text.removeprefix(folder)
    return text


def _place(error: InputError) -> str:
    if error.place.startswith("--vary"):
        return f"The versions {error.place.removeprefix('--vary')}".strip()
    is_an_option = error.place.startswith("--")
    if is_an_option and error.field:
        return error.field
    return _without_folder(error.place)
