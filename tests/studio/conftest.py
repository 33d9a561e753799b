import os
import shutil

import pytest

from latchwork.formats import EXAMPLES
from tests.studio.serving import serving


@pytest.fixture(scope="session")
def _studio(tmp_path_factory):
    folder = shutil.copytree(EXAMPLES / "crypt", tmp_path_factory.mktemp("studio") / "crypt")
    with serving(folder / "crypt.toml") as client:
        yield folder, client


@pytest.fixture
def studio(_studio):
    """A client of a studio that is open on a copy of the crypt."""
    return _studio[1]


@pytest.fixture
def folder(_studio):
    """The folder of that copy. A test may change it, and it is put back."""
    folder = _studio[0]
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    yield folder
    for path in [path for path in folder.rglob("*") if path.is_file() and path not in before]:
        path.unlink()
    for path, content in before.items():
        if not path.exists() or path.read_bytes() != content:
            path.write_bytes(content)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not on the PATH")
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """A page on which no script may fail, and which may load nothing from elsewhere."""
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page, wrongs = context.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", wrongs.append)
    page.on("console", lambda line: "Content Security" in line.text and wrongs.append(line.text))
    yield page
    context.close()
    assert not wrongs
