"""Each program that the manual of 0.1.0 shows still runs. `manual/` has each page's blocks."""

from pathlib import Path

import pytest

from tests.pages import run_examples

PAGES = sorted((Path(__file__).parent / "manual").iterdir())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_programs_of_a_page_still_run(page, command):
    run_examples(page, command)
