"""The studio in Chromium: from a save to the redraw, and frames at 1,000 rooms. And the replay."""

import re
import shutil
import statistics
import tempfile
import time
from pathlib import Path

import latchwork
from benchmarks.harness import median_seconds, report, scale
from latchwork.formats import EXAMPLES
from latchwork.formats.gif import replay_gif
from latchwork.recipe.replay import record
from tests.studio.serving import serving

SAVES = 7
FRAMES = """async () => {
  const { camera } = (await import("/static/viewport.js")).viewport;
  const times = [];
  for (let frame = 0; frame < 240; frame++) {
    if (frame < 60 || frame >= 180) camera.zoom(frame < 60 ? 1.045 : 1 / 1.045);
    else camera.pan(14, frame < 120 ? 6 : -6);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, frame) => time - times[frame]);
}"""


def main() -> None:
    stage = latchwork.load("crypt").stage(1)
    report("crypt, recorded", 1000 * median_seconds(lambda seed: record(stage, seed), 50), "ms")
    report("crypt, GIF", median_seconds(lambda seed: replay_gif(record(stage, seed)), 3), "s")
    if not (chromium := shutil.which("chromium")):
        print("  skipped: chromium is not on the PATH")
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as scratch:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 1440, "height": 900})
        for example in ("crypt", "caverns"):
            folder = shutil.copytree(EXAMPLES / example, Path(scratch, example))
            with serving(folder) as studio:
                _visit(page, studio.url)
                seconds = [_save(page, folder / f"{example}.toml") for _ in range(SAVES)]
                what = f"{example}, from a save to the redraw"
                report(what, statistics.median(seconds), "s", at_most=0.5 * scale())
        with serving("crypt") as studio:
            _visit(page, f"{studio.url}?set=grow.core_rooms=800")
            frames = sorted(page.evaluate(FRAMES))
            report("1,000 rooms, pan and zoom, median frame", statistics.median(frames), "ms")
            report("1,000 rooms, pan and zoom, 95th percentile", frames[-len(frames) // 20], "ms")


def _visit(page, url: str) -> None:
    page.goto(url)
    page.wait_for_selector("body[aria-busy=false]")


def _save(page, recipe: Path) -> float:
    """The seconds from saving a recipe with one more room to the frame that shows its level."""
    page.wait_for_timeout(1000)
    before = page.text_content("#summary")
    text = re.sub(r"(?<=rooms = )\d+", lambda n: str(int(n[0]) + 1), recipe.read_text(), count=1)
    began = time.perf_counter()
    recipe.write_text(text)
    page.evaluate(
        """async (before) => {
          do await new Promise(requestAnimationFrame);
          while (document.getElementById("summary").textContent === before);
          await new Promise(requestAnimationFrame);
        }""",
        before,
    )
    return time.perf_counter() - began
