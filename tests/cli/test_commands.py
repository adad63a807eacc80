import json
import os
import signal
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import openpyxl
import pandas as pd
import pytest

import dicebook
from dicebook.cli import opening, run
from dicebook.cli.commands import app
from tests.games import ONE_DIE, game_file

SMALL = ["--rounds", "4", "--set", "rerolls=1"]
COMMAND = [sys.executable, "-m", "dicebook"]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        status = run([str(each) for each in arguments])
        return status, *capsys.readouterr()

    return call


def as_json(cli, *arguments):
    status, out, _ = cli(*arguments, "--json")
    assert status == 0
    return json.loads(out)


@pytest.mark.slow
def test_build_prints_a_fresh_seed_that_repeats_the_run(cli):
    first = as_json(cli, "build", *SMALL)
    assert [name.rpartition(os.sep)[2] for name in first["files"]] == [
        "difference.xlsx",
        "difference-recorded.xlsx",
        "difference.pdf",
    ]
    assert len(first["figures"]) == 13
    assert as_json(cli, "build", *SMALL, "--seed", first["seed"]) == first
    _, out, err = cli("build", *SMALL, "--seed", first["seed"])
    assert f"Seed {first['seed']}" in out
    assert "at most one re-roll" in out
    assert err == ""


@pytest.mark.slow
def test_open_launches_the_live_workbook_and_the_report(cli, monkeypatch):
    opened = []
    monkeypatch.setattr("typer.launch", opened.append)
    monkeypatch.setattr(os, "startfile", lambda file: opened.append(str(file)), raising=False)
    cli("build", *SMALL, "--open")
    assert [name.rpartition(os.sep)[2] for name in opened] == ["difference.xlsx", "difference.pdf"]


@pytest.mark.slow
def test_open_on_windows_asks_the_system_and_only_warns_if_no_app_answers(cli, monkeypatch):
    opened = []

    def startfile(file):
        opened.append(file.name)
        if file.suffix == ".pdf":
            raise OSError("No application is associated with the specified file")

    monkeypatch.setattr(opening, "sys", SimpleNamespace(platform="win32", stderr=sys.stderr))
    monkeypatch.setattr(os, "startfile", startfile, raising=False)
    status, _, err = cli("build", *SMALL, "--open")
    assert (status, opened) == (0, ["difference.xlsx", "difference.pdf"])
    assert "difference.pdf; open it yourself" in err and "xlsx" not in err


@pytest.mark.slow
def test_wildcards_and_the_home_folder_need_no_shell(cli, small, tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "home"))
    for name in ("ann.xlsx", "bo.xlsx"):
        (tmp_path / name).write_bytes(small.files[0].read_bytes())
    books = as_json(cli, "check", "*.xlsx", "--rounds", 12, "--out", "~/marked")["books"]
    assert [book["file"] for book in books] == ["ann.xlsx", "bo.xlsx"]
    assert (tmp_path / "home" / "marked" / "marks.csv").exists()


def test_solve(cli):
    found = as_json(cli, "solve")
    assert found["figures"]["Part1_Average"]["fraction"] == "22/9"
    assert found["figures"]["Part3_P2_Total"]["fraction"] is None
    assert found["odds"]["Part3_P1_Wins"]["value"] == pytest.approx(0.755391, abs=1e-6)
    assert found["optimal"][0]["values"][0]["fraction"] == "34/13"
    assert "34/13" in cli("solve")[1]


@pytest.mark.parametrize("command", [["solve"], ["simulate", "--seed", "1", "--games", "2000"]])
def test_pandas_reads_a_sweep_from_json_and_from_csv(cli, command):
    table = pd.DataFrame(as_json(cli, *command, "hog", "--csv", "sweep.csv")["sweeps"])
    saved = pd.read_csv("sweep.csv")
    assert list(saved.columns) == list(table.columns)
    assert list(saved[saved.best].value) == [5, 6]
    assert list(saved.exact) == pytest.approx(list(table.exact))
    assert "5 (best)" in cli(*command, "hog")[1]


def test_a_figure_called_wins_keeps_its_row_beside_the_odds(cli, tmp_path):
    match = "[figures]\nWins.count = 'score > other'\n[[parts]]\nplayers = ['roll', 'roll']"
    game_file(tmp_path, f"{ONE_DIE}[turn]\nscore = 'die'\n{match}")
    assert cli("solve", "game.toml", "--csv", "figures.csv")[0] == 0
    assert list(pd.read_csv("figures.csv").figure).count("Part1_P1_Wins") == 2


def test_recalc(cli, small):
    found = as_json(
        cli,
        "recalc",
        small.files[0],
        "--times",
        4000,
        "--seed",
        1,
        "--cell",
        "Part1_Total",
        "Part 3!B7",
    )
    assert found["times"] == 4000
    assert list(found["cells"]) == ["Part1_Total", "Part 3!B7"]
    assert found["cells"]["Part1_Total"]["mean"] == pytest.approx(12 * 79 / 36, abs=0.4)
    assert "###" in cli("recalc", small.files[0], "--seed", 1)[1]


def test_recalc_keeps_text_as_text_and_exits_1_for_a_cell_it_cannot_calculate(cli):
    book = openpyxl.Workbook()
    book.active.append(['="=1+"&RANDBETWEEN(1,1)', "=BESSELJ(1,2)"])
    book.save("odd.xlsx")
    assert cli("recalc", "odd.xlsx", "--cell", "A1", "--times", 2, "--csv", "t.csv")[0] == 0
    assert list(pd.read_csv("t.csv")["A1"]) == ["'=1+1"] * 2
    status, out, _ = cli("recalc", "odd.xlsx", "--cell", "B1")
    assert status == 1
    assert "BESSELJ" in out


def test_verify_exits_1_on_a_corrupted_formula(cli, small):
    assert cli("verify", small.files[0])[0] == 0
    book = openpyxl.load_workbook(small.files[0])
    cell = book["Part 1"]["E15"]
    cell.value = cell.value.replace("<=", "<")
    book.save("wrong.xlsx")
    status, out, _ = cli("verify", "wrong.xlsx", "--seed", 1)
    assert status == 1
    assert "'Part 1'!E15" in out


@pytest.mark.slow
def test_check_goes_on_past_a_broken_file(cli, built, tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in" / "=good.xlsx").write_bytes(
        built(settings={"rerolls": 1}).files[0].read_bytes()
    )
    assert cli("check", "in")[0] == 0
    (tmp_path / "in" / "broken.xlsx").write_text("no")
    status, out, _ = cli("check", "in")
    assert status == 1
    assert "100/100" in out
    assert "unusable" in out
    assert len(pd.read_csv("out/marks.csv")) == len(list(tmp_path.glob("out/feedback/*"))) == 2


def test_new_writes_a_game_that_builds_and_never_overwrites(cli, tmp_path):
    assert cli("new", "mine.toml")[0] == 0
    assert cli("build", "mine.toml")[0] == 0
    before = (tmp_path / "mine.toml").read_text()
    assert cli("new", "mine.toml", "--from", "craps")[0] == 2
    assert (tmp_path / "mine.toml").read_text() == before
    assert len(as_json(cli, "list")["templates"]) == 26


def ods(path, good):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("content.xml", "<a/>")


OFFICE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600)
BAD_FILES = {
    "missing.xlsx": lambda path, good: None,
    "empty.xlsx": lambda path, good: path.touch(),
    "truncated.xlsx": lambda path, good: path.write_bytes(good[: len(good) // 2]),
    "encrypted.xlsx": lambda path, good: path.write_bytes(
        OFFICE + "EncryptedPackage".encode("utf-16-le")
    ),
    "old.xls": lambda path, good: path.write_bytes(OFFICE + "Workbook".encode("utf-16-le")),
    "open.ods": ods,
    "table.csv": lambda path, good: path.write_text("a,b\n1,2\n"),
    "report.xlsx": lambda path, good: path.write_bytes(b"%PDF-1.4\n"),
}


def assert_one_message(result, *fragments):
    status, out, err = result
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert all(fragment in err for fragment in fragments)


@pytest.mark.parametrize("name", BAD_FILES)
@pytest.mark.parametrize(
    "command", ["verify", "recalc", "report", "check", "build", "solve", "simulate", "handout"]
)
def test_a_bad_file_gets_one_message(cli, small, tmp_path, command, name):
    BAD_FILES[name](tmp_path / name, small.files[0].read_bytes())
    assert_one_message(cli(command, name), name)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("build diference", "did you mean 'difference'?"),
        ("build --set side=8", "did you mean 'sides'?"),
        ("build --set sides", "NAME=VALUE"),
        ("build --rounds 0", "from 1 to 10,000"),
        ("build --rounds many", "--rounds"),
        ("build --seed -1", "--seed"),
        ("build --paper a5", "--paper"),
        ("build --font none.ttf", "--font"),
        ("build --sed 1", "--seed"),
        ("build pig --rounds 5", "played to a goal"),
        ("solve de-mere --set tries=3", "every part sets 'tries'"),
        ("solve pig --set goal=0", "--set goal=0"),
        ("simulate --games 0", "--games"),
        ("simulate --csv game.toml", "--csv"),
        ("recalc any.xlsx --times 0", "--times"),
        ("verify", "BOOK"),
        ("bild", "build"),
    ],
)
def test_a_bad_option_gets_one_message(cli, arguments, said):
    assert_one_message(cli(*arguments.split()), said)


def test_debug_shows_the_traceback(cli):
    assert "Traceback" in cli("build", "nothing", "--debug")[2]


@pytest.mark.parametrize("command", [each.name for each in app.registered_commands])
def test_help_has_an_example(cli, command):
    assert f"Example: dicebook {command}" in cli(command, "--help")[1]


def test_help_loads_no_heavy_library():
    timed = [sys.executable, "-X", "importtime", "-m", "dicebook", "--help"]
    done = subprocess.run(timed, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert loaded.isdisjoint({"numpy", "chardet", "reportlab", "xlsxwriter", "openpyxl", "rich"})


def test_version(cli):
    assert cli("--version") == (0, f"dicebook {dicebook.__version__}\n", "")


@pytest.mark.slow
def test_accents_and_spaces_on_an_ascii_console(tmp_path):
    out = tmp_path / "mes dés Ж"
    command = [*COMMAND, "build", "de-mere", "--rounds", "3", "--out", out]
    done = subprocess.run(
        command, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True
    )
    assert (done.returncode, done.stderr) == (0, b"")
    assert len(list(out.glob("de-mere*"))) == 3


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and terminals")
def test_a_terminal_shows_progress_and_ctrl_c_leaves_nothing(tmp_path):
    ours, theirs = os.openpty()
    command = [*COMMAND, "build", "pig", "--games", "10000000", "--out", tmp_path / "out"]
    with subprocess.Popen(
        command,
        stderr=theirs,
        env=os.environ | {"TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(theirs)
        shown = b""
        while b"Simulating" not in shown:
            shown += os.read(ours, 4096)
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=120) == 130
    os.close(ours)
    assert list(tmp_path.iterdir()) == []


def test_every_public_name_can_be_had_and_no_other():
    assert all(callable(getattr(dicebook, name)) for name in dicebook.__all__ if name[0] != "_")
    assert not hasattr(dicebook, "biuld")


@pytest.mark.parametrize(
    ("command", "unneeded"),
    [("--help", "numpy"), ("list", "numpy"), ("solve 2d6", "reportlab"), ("solve 2d6", "openpyxl")],
)
def test_a_command_does_not_wait_for_a_library_that_it_has_no_need_of(command, unneeded):
    line = [sys.executable, "-X", "importtime", "-m", "dicebook", *command.split()]
    imported = subprocess.run(line, capture_output=True, text=True, check=True).stderr.split()
    assert "typer" in imported
    assert unneeded not in imported
