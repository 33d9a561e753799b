import os
import shutil
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of shared material beside the project."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip("../shared is absent")
    return folder


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `latchwork` in an empty folder, and gives its exit status, output and messages."""
    from latchwork.cli import main

    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def faults():
    """The folder of small inputs that once gave a wrong result."""
    return Path(__file__).parent / "faults"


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
