"""The manual's examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tests.pages import BLOCK, run_examples

ROOT = Path(__file__).resolve().parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run(page, command):
    run_examples(page, command)


def test_links_lead_to_files():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\(([^)#:]+)[)#]", BLOCK.sub("", page.read_text("utf-8")))
    ]
    assert len(links) > 20
    assert [link for link in links if not link.exists()] == []


def test_links_lead_to_headings():
    texts = {page: BLOCK.sub("", page.read_text("utf-8")) for page in PAGES}
    headings = {
        (page, re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-"))
        for page, text in texts.items()
        for heading in re.findall(r"^#+ (.*)", text, re.M)
    }
    links = {
        ((page.parent / target).resolve() if target else page, anchor)
        for page, text in texts.items()
        for target, anchor in re.findall(r"\]\(([^)#:]*)#([^)]+)\)", text)
    }
    assert len(links) > 20
    assert links - headings == set()
