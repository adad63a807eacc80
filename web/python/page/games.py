"""The jobs that read a game and solve nothing."""

from pathlib import Path

import dicebook
from dicebook.game.reading.entry import read_document
from dicebook.game.reading.game import game_text
from page.bar import Bar
from page.fixes import problem_of
from page.request import ROUNDS, Json, Request

# Where a game file names things, and what each is.
_NAMED_IN = {
    ("settings",): "A setting",
    ("inputs",): "An input",
    ("tables",): "A table",
    ("dice",): "A die or a pool",
    ("turn", "values"): "A value",
    ("turn", "variables"): "A variable",
    ("strategies",): "A strategy",
    ("figures",): "A figure",
}


def text(request: Request, bar: Bar) -> str:
    """The text of the visitor's file, mistakes and all; or else of a template, or an example."""
    file = request.options.get("file")
    path = Path(file or dicebook.new("new.toml", start_from=request.options.get("template")))
    return game_text(path.read_bytes(), str(path))


def describe(request: Request, bar: Bar) -> Json:
    """The game's title and rules, and the fields under Settings, with the file's own values.

    A typed value that cannot be used is no failure of this job, since its field must still show.
    """
    own = dicebook.describe(request.game())
    game, fault = own, None
    try:
        game = dicebook.describe(**request.game_arguments())
    except dicebook.InputError as error:
        fault = problem_of(error)
    fields = [
        {"name": choice.name, "label": choice.label, "own": choice.value, "usual": choice.usual}
        for choice in own.choices
    ]
    if own.rounds:
        fields.append({"name": ROUNDS, "label": "Rounds", "own": str(own.rounds), "usual": []})
    return {
        "name": game.name,
        "title": game.title,
        "rules": game.rules,
        "text": game.text,
        "fields": fields,
        "lapsed": sorted(request.typed.keys() - request.in_force(own).keys()),
        "fault": fault,
    }


def names(request: Request, bar: Bar) -> dict[str, str]:
    """What the file gives a name to, with a line of help. It need only be valid TOML."""
    document = read_document(request.text or "", request.name)
    found = {}
    for path, what in _NAMED_IN.items():
        section = document.value
        for key in path:
            section = section.get(key) if isinstance(section, dict) else None
        if not isinstance(section, dict):
            continue
        for name, definition in section.items():
            label = definition.get("label") if isinstance(definition, dict) else None
            found[name] = f"{what}: {label}" if label else what
    return found
