"""The Python in the manual runs, page by page, and its links lead somewhere."""

import re
import warnings

import pytest

import fastembed as fe
from tests.helpers import ROOT
from tests.manual.files import write_files

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXTRAS = {"neural": "torch", "distributed": "ray"}


def name_of(page):
    return page.relative_to(ROOT).as_posix()


pages = pytest.mark.parametrize("page", PAGES, ids=name_of)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if "```python" in page.read_text("utf-8")], ids=name_of
)
def test_the_code_runs(page, tmp_path, monkeypatch):
    if page.stem in EXTRAS:
        pytest.importorskip(EXTRAS[page.stem])
    monkeypatch.chdir(tmp_path)
    write_files()
    names = {"fe": fe}
    with warnings.catch_warnings():
        warnings.simplefilter("error", fe.FastembedWarning)
        for block in re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL):
            exec(block, names)
    assert names.keys() - {"fe", "__builtins__"}


@pages
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_each_page_that_the_source_names_exists():
    sources = [path.read_text("utf-8") for path in (ROOT / "fastembed").rglob("*.py")]
    named = set(re.findall(r"docs/[\w/-]+\.md", "".join(sources)))
    assert named
    assert not [name for name in named if not (ROOT / name).exists()]
