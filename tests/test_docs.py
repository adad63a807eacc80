"""Run the manual: its game files, its commands and its Python, each page in a folder of its own."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import dicebook
from dicebook.cli import run
from tests.gradebook.classes import PDF, as_csv, canvas_name, canvas_rows, zipped

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n(.*?)$)?", re.MULTILINE | re.DOTALL)


def has_examples(page):
    return re.search(r"^(dicebook |```python)", page.read_text(encoding="utf-8"), re.MULTILINE)


@pytest.mark.parametrize("page", [*filter(has_examples, PAGES)], ids=lambda page: page.name)
@pytest.mark.slow(keep=["reference", "writing-a-game"])
def test_a_pages_examples_run(page, built, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    # What a reader has after the README's first command, a folder of hand-ins, and a class.
    shutil.copytree(built().files[0].parent, "out")
    Path("hand-ins").mkdir()
    shutil.copy(built(settings={"rerolls": 1}).files[0], "hand-ins")
    Path("submissions.zip").write_bytes(zipped({canvas_name("101", "Alpha Red", "a.pdf"): PDF}))
    Path("roster.csv").write_text(as_csv(canvas_rows({"101": "Alpha Red"})))
    for language, code, after in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "toml":
            name, continued = re.match(r"# ([\w.-]+)(, continued)?", code).groups()
            with Path(name).open("a" if continued else "w", encoding="utf-8") as file:
                file.write(code)
        elif language == "python":
            exec(code, {})
        for line in re.findall(r"^dicebook (.*)", code, re.MULTILINE):
            assert run(shlex.split(line, comments=True)) == 0, line
            printed = capsys.readouterr().out
            assert all(fraction in printed for fraction in re.findall(r"`(\d+/\d+)`", after))


def anchors(page):
    """The anchors that GitHub and the site make of a page's headings."""
    headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    file, _, anchor = link.partition("#")
    target = page.parent / file if file else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_pages_links_lead_somewhere(page):
    text = page.read_text(encoding="utf-8")
    links = re.findall(r"\]\(([^):]+)\)", text) + re.findall(r'src="([^"]+)"', text)
    assert [link for link in links if not leads_somewhere(link, page)] == []


def test_the_sites_links_to_the_manual_lead_somewhere():
    source = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("web/src/*.ts"))
    targets = re.findall(r'manualLink\("([\w-]+)(.*?)"', source)
    links = [f"{page}.md{anchor}" for page, anchor in targets]
    assert links
    assert [link for link in links if not leads_somewhere(link, DOCS / "web.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_command_has_a_sign_that_an_interactive_shell_would_take(page):
    for line in re.findall(r"^dicebook .*", page.read_text(encoding="utf-8"), re.MULTILINE):
        outside_single_quotes = re.sub(r"(\"[^\"]*\")|'[^']*'", r"\1", line)
        assert not re.search(r"[!$`]", outside_single_quotes), line


def test_how_it_works_names_every_package_and_only_files_that_exist():
    text = (DOCS / "how-it-works.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+(?:\.py|/))`", text))
    assert {f"{init.parent.name}/" for init in ROOT.glob("dicebook/*/__init__.py")} <= named
    assert [n for n in named if not ((ROOT / n).exists() or (ROOT / "dicebook" / n).exists())] == []


def test_the_gallery_lists_every_template():
    text = (DOCS / "gallery.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^- `(.*?)`:", text, re.MULTILINE)) == set(dicebook.list_games())


def test_the_reference_has_every_public_name():
    text = (DOCS / "reference.md").read_text(encoding="utf-8")
    assert {name for name in dicebook.__all__ if f"`{name}`" not in text} <= {"__version__"}
