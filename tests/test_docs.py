"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from bpsim.engine.activations import ACTIVATIONS
from bpsim.engine.methods import METHODS

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


@pytest.mark.parametrize(("page", "least_accuracy"), [("README.md", 1), ("docs/python.md", 0.9)])
def test_the_python_examples_learn(page, least_accuracy):
    names = {}
    for example in re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL):
        exec(example, names)
    assert names["run"].scores["train"].accuracy >= least_accuracy


def links_in(page):
    """Each link within the repository, as its file and its anchor."""
    found = re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / file).resolve() if file else page, anchor) for file, anchor in found if "://" not in file]


def anchors_in(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, ROOT / "CHANGELOG.md", *PAGES], ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_its_heading(page):
    links = links_in(page)
    assert [file for file, _ in links if not file.exists()] == []
    assert [(file.name, anchor) for file, anchor in links if anchor and anchor not in anchors_in(file)] == []


def test_the_readme_leads_to_every_page_and_every_picture_is_shown():
    assert set(PAGES) <= {file for file, _ in links_in(README)}
    assert set((ROOT / "docs/images").iterdir()) <= {file for page in (README, *PAGES) for file, _ in links_in(page)}


def test_every_activation_and_method_is_described():
    page = (ROOT / "docs" / "mathematics.md").read_text(encoding="utf-8")
    assert [name for name in (*ACTIVATIONS, *METHODS) if f"| `{name}` |" not in page] == []
