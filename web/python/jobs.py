"""What the page asks of dicebook. A job gets JSON, and its files in the current folder."""

import gc
import io
import re
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import msgspec

import dicebook
from dicebook.game.reading.game import game_text

Json = dict[str, Any]
Progress = Callable[[str, float], None]

_AT_FIELD = re.compile(r"--(?:set )?(\w+)")
_AT_LINE = re.compile(r"\.toml, line (\d+)")
_ON_THE_PAGE = {
    r"give --column with": "under More options, set the gradebook column to",
    r"Give grade the same .* as": "Choose the same game, settings and versions as",
    r"use another --out, or give that game with --game": "choose that game first",
    r"another --column": "set another gradebook column under More options",
    r"give each class an --out of its own": "load this class's review",
    r", or mark the files with 'dicebook check'.*": ".",
    r"and its --game": "and choose its game",
    r"leave --rounds out": "press 'Undo my changes'",
    r"a copy of the file \(.*\)": "the game file",
    r" Give --font .*": "",
    r"Give --games for another number\.": "",
    r"; 'dicebook new FILE' writes one": "",
    r"there is no such (template or|game) file; .*": "this is no way to write dice; try 2d6+3.",
    r"put them back, or move the file away.*": "load a review.xlsx that dicebook wrote.",
    r"^--(set )?": "",
    r"^given/roster/": "The roster, ",
    r"^(given|out)/(\w+/)?": "",
}
_marked: dict[Any, Any] = {}
gc.set_threshold(100_000)  # a workbook is many small objects that all stay alive


def run(job: str, request: str, progress: Progress) -> str:
    """Gives {"result": ...} or {"problem": ...}. A file's bytes are in base64."""
    try:
        answer = {"result": _JOBS[job](msgspec.json.decode(request), progress)}
    except Exception as error:
        answer = {"problem": _problem(error)}
    return msgspec.json.encode(answer, enc_hook=str).decode()


def write_gallery(folder: str) -> None:
    """Each template's answers, so that the page has them before Python has loaded."""
    Path(folder).mkdir()
    listed = []
    for name in dicebook.list_games():
        jobs = ("describe", "solve", "bestPlay")
        done: Json = {job: _JOBS[job]({"game": name}, lambda step, share: None) for job in jobs}
        about = done["describe"]
        listed.append({"name": name, "title": about.title, "teaches": about.teaches})
        Path(folder, f"{name}.json").write_bytes(msgspec.json.encode(done, enc_hook=str))
    Path(folder, "index.json").write_bytes(msgspec.json.encode(listed))


def _game(request: Json) -> Json:
    game = request["game"]
    if "text" in request:
        game = Path(re.sub(r"[^\w +-]", "_", game)[:60] + ".toml")
        game.write_text(request["text"], encoding="utf-8")
    return {"game": game, "settings": request.get("settings"), "rounds": request.get("rounds")}


def _files(paths: Iterable[Path]) -> dict[str, bytes]:
    return {path.name: path.read_bytes() for path in paths}


def _open(request: Json, progress: Progress) -> str:
    """A game file's text, mistakes and all. With no file, that of a new game."""
    path = Path(request.get("file") or dicebook.new("new.toml"))
    return game_text(path.read_bytes(), str(path))


def _describe(request: Json, progress: Progress) -> dicebook.Description:
    return dicebook.describe(**_game(request))


def _solve(request: Json, progress: Progress) -> Json:
    solution = dicebook.solve(**_game(request), best_play=False, progress=progress)
    return {"solution": solution, "bars": {n: d.bars for n, d in solution.distributions.items()}}


def _best_play(request: Json, progress: Progress) -> Json:
    solution = dicebook.solve(**_game(request), progress=progress)
    notes = [note for note in solution.notes if note.startswith("The best play")]
    return {"optimal": solution.optimal, "notes": notes}


def _roll(request: Json, progress: Progress) -> dicebook.Preview:
    return dicebook.preview(**_game(request), seed=request["seed"], progress=progress)


def _build(request: Json, progress: Progress) -> Json:
    written = dicebook.build(**_game(request), **request["options"], progress=progress)
    return {"files": _files(written.files), "warnings": _reworded(written.warnings)}


def _handout(request: Json, progress: Progress) -> Json:
    written = dicebook.handout(**_game(request), **request["options"], progress=progress)
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path in written.files:
            archive.write(path, path.name)
    name = written.files[0].name.replace("-starter.xlsx", "-handout.zip")
    return {"files": {name: data.getvalue()}, "warnings": _reworded(written.warnings)}


def _check(request: Json, progress: Progress) -> Json:
    book = Path(request["file"])
    marking = dicebook.check(book, **_game(request), progress=progress)
    pages = [path.read_text("utf-8") for path in marking.files[1:]]
    try:
        written = dicebook.report(book, out="report", progress=progress)
    except dicebook.DicebookError as error:
        is_ours = not re.search("not built by dicebook|not an .xlsx", str(error))
        why = [f"There is no report for this run. {_problem(error)['message']}"] * is_ours
        return {"pages": pages, "files": {}, "warnings": why}
    own = ", ".join(f"{name} = {value}" for name, value in written.settings.items())
    other = (
        f"dicebook built this workbook{f' with {own}' * bool(own)}. It follows its own rules, so it"
        " is likely for another game, other settings or other rounds than are chosen here."
    )
    is_wrong = any(part.verdict in ("wrong", "missing") for part in marking.books[0].parts)
    return {"pages": pages, "files": _files(written.files), "warnings": [other] * is_wrong}


def _grade(request: Json, progress: Progress) -> Json:
    grading = dicebook.grade(
        **_game(request), **request["options"], cache=_marked, progress=progress
    )
    with zipfile.ZipFile("out/feedback.zip") as archive:
        pages = [archive.read(entry).decode() for entry in archive.infolist()]
    notes = [note for note in grading.notes if "this command" not in note]
    files, warnings = _files(grading.files[:4]), _reworded(grading.warnings)
    return {
        "grading": grading,
        "pages": pages,
        "files": files,
        "notes": notes,
        "warnings": warnings,
    }


def _problem(error: Exception) -> Json:
    if isinstance(error, MemoryError):
        return {"message": "That needs more memory than a browser gives. Try fewer rounds or dice."}
    if not isinstance(error, dicebook.DicebookError):
        return {"message": f"dicebook itself failed ({error!r:.200}). Nothing you typed is lost."}
    place = getattr(error, "place", "")
    field, line = _AT_FIELD.match(place), _AT_LINE.search(place)
    (message,) = _reworded([str(error)])
    return {"message": message, "field": field and field[1], "line": line and int(line[1])}


def _reworded(sentences: list[str]) -> list[str]:
    """Without the flags of the command line."""
    for pattern, words in _ON_THE_PAGE.items():
        sentences = [re.sub(pattern, words, each) for each in sentences]
    return sentences


_JOBS: dict[str, Callable[[Json, Progress], object]] = {
    "open": _open,
    "describe": _describe,
    "solve": _solve,
    "bestPlay": _best_play,
    "roll": _roll,
    "build": _build,
    "handout": _handout,
    "check": _check,
    "grade": _grade,
}
