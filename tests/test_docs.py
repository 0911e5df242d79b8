"""The docs' examples run, and their links lead somewhere."""

import re
import shlex
import shutil

import pytest

from tests.cli.running import run
from tests.real_data import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "(?:python|console)")], ids=lambda page: page.name
)
def test_examples_run(page, monaco, empty_home, tmp_path, monkeypatch):
    empty_home.mkdir()
    shutil.copy(monaco.path, empty_home)
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks(page, "python")), {})
    for line in re.findall(r"^\$ riverwalk (.*)", "".join(blocks(page, "console")), re.MULTILINE):
        result = run(*shlex.split(line))
        assert result.exit_code == 0, (line, result.output)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_mood_that_the_docs_show_is_the_example_file():
    (shown,) = blocks(ROOT / "docs" / "moods.md", "toml")
    assert shown in (ROOT / "data" / "cafes.toml").read_text(encoding="utf-8")
