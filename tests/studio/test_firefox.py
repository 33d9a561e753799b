"""A smoke test of the page in Firefox, which Playwright drives only in a build of its own."""

import os
import shutil
import socket

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

# Marionette's profile turns off updates, telemetry and probes. These turn off the rest.
OFFLINE = {
    "network.proxy.type": 0,
    "network.dns.disabled": True,
    "media.gmp-manager.updateEnabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
}
COLOURS = """
    const canvas = document.getElementById("map");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
"""


@pytest.fixture
def firefox(tmp_path, monkeypatch):
    if not (program := shutil.which("firefox-esr")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("firefox-esr is not on the PATH")
    monkeypatch.setenv("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1")
    with socket.create_server(("127.0.0.1", 0)) as unused:
        port = unused.getsockname()[1]
    log = str(tmp_path / "firefox.log")
    driver = Marionette(
        bin=program, port=port, headless=True, prefs=OFFLINE, gecko_log=log, workspace=tmp_path
    )
    try:
        driver.start_session()
        yield driver
    finally:
        driver.cleanup()


def test_each_view_works_in_firefox_at_half_a_screen(firefox, studio):
    def until(condition):
        script = f"return Boolean({condition})"
        Wait(firefox, 60).until(lambda _: firefox.execute_script(script), message=condition)

    def shows(selector):
        until(f"document.querySelector('body[aria-busy=false] {selector}')?.checkVisibility()")

    def press(key):
        firefox.actions.sequence("key", "keyboard").send_keys(key).perform()

    firefox.set_window_rect(width=700, height=800)
    firefox.navigate(f"{studio.url}?overlay=depth")
    shows("#plan .node")
    until(f"(() => {{{COLOURS}}})() > 20")
    plan = firefox.find_element(By.ID, "plan").rect
    assert plan["y"] + plan["height"] <= firefox.execute_script("return innerHeight") + 1
    for key, selector in ("5", "#rooms img"), ("3", "#shots button"), ("4", "#play-keys kbd"):
        press(key)
        shows(selector)
    for key in (Keys.ARROW_LEFT, Keys.ARROW_RIGHT, Keys.ARROW_UP):
        press(key)
    shows('#map:not([data-moves="0"])')
    press("2")
    shows("#seeds img")
