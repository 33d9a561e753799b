"""Redraw the studio's pictures: `python docs/draw/studio.py`. It needs Chromium and Playwright."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

PICTURES = Path(__file__).parents[1] / "pictures"
LATCHWORK = [sys.executable, "-m", "latchwork"]
LOCKS = ["progression.abilities=['lantern','rope']", "progression.keys=2", "progression.switches=1"]


@contextmanager
def studio(browser: Browser, example: str, query: str, scheme: str) -> Iterator[Page]:
    command = [*LATCHWORK, "studio", example, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = next(word for word in server.stdout.readline().split() if "://" in word)
            url, _, token = url.partition("#")
            size = {"width": 1440, "height": 820}
            page = browser.new_page(viewport=size, color_scheme=scheme, device_scale_factor=1.25)
            page.goto(f"{url}?{query}#{token}")
            page.wait_for_selector("body[aria-busy=false]")
            yield page
        finally:
            server.terminate()


def snap(page: Page, name: str) -> None:
    page.wait_for_timeout(1500)
    page.screenshot(path=PICTURES / name)


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with studio(browser, "temple", "seed=3", "dark") as page:
            page.click(".node[data-node=dial]")
            snap(page, "studio.png")
        with studio(browser, "caverns", "seed=3&view=play", "light") as page:
            for key in ("ArrowRight", "ArrowRight", "Space"):
                page.keyboard.press(key)
            snap(page, "studio_play.png")
        with studio(browser, "hive", "seed=3&set=grid.rooms=20&set=grid.star=0.3", "light") as page:
            page.set_viewport_size({"width": 960, "height": 820})
            snap(page, "studio_settings.png")
    replay = ["generate", "crypt", "--seed", "54", *(f"--set={line}" for line in LOCKS)]
    subprocess.run([*LATCHWORK, *replay, "-o", PICTURES / "replay.gif"], check=True)
