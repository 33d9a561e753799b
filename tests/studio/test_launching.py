"""Opening the page in a browser."""

import sys
import webbrowser
from pathlib import Path

import pytest
from playwright.sync_api import expect

from latchwork.studio import launching

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs the file")


@pytest.fixture
def opened(monkeypatch):
    """The addresses that would be on the browser's command line."""
    monkeypatch.setattr(webbrowser, "open", (opened := []).append)
    return opened


def test_the_token_reaches_the_page_through_a_private_file(page, studio, opened, monkeypatch):
    monkeypatch.setattr(launching, "_is_browser_confined", lambda: False)
    with launching.opened_in_browser(f"{studio.url}?view=kit#token={studio.token}"):
        [address] = opened
        folder = Path(address.removeprefix("file://")).parent
        assert studio.token not in address
        assert folder.stat().st_mode & 0o077 == 0
        page.goto(address)
        expect(page.locator("#name")).to_have_text("crypt")
    assert page.evaluate("sessionStorage.token") == studio.token
    assert not folder.exists()


def test_a_browser_that_cannot_read_the_file_gets_no_token(opened, monkeypatch):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Debian")
    with launching.opened_in_browser("http://127.0.0.1:8717/#token=secret"):
        assert opened == ["http://127.0.0.1:8717/"]
