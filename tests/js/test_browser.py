"""The web game, served by Vite from the installed package and played in Chromium."""

import re
import subprocess
from contextlib import contextmanager

import pytest

import latchwork
from tests.js.conftest import PACKAGE
from tests.winning_steps import winning_steps

VITE = "node", "node_modules/vite/bin/vite.js"
KEYS = {"north": "ArrowUp", "east": "ArrowRight", "south": "ArrowDown", "west": "ArrowLeft"}
KEYS |= {"switch": "Space", "portal": "Enter"}
TAN = [210, 180, 140, 255]
TOWER = latchwork.load(PACKAGE / "game/tower.toml")


@contextmanager
def vite(project, *arguments):
    command = [*VITE, *arguments, "--host", "127.0.0.1", "--port", "0"]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            plain = (re.sub(r"\x1b\[\d+m", "", line) for line in server.stdout)
            yield next(found[0] for line in plain if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def built(project, tmp_path_factory):
    """The address of the built game. It lies in a subfolder, as on most hosts of games."""
    options = "--base", "/tower/", "--outDir", tmp_path_factory.mktemp("built")
    subprocess.run([*VITE, "build", *options], cwd=project, check=True)
    with vite(project, "preview", *options) as address:
        yield address


def winning_keys(level):
    return [KEYS[step] for step in winning_steps(level)]


def press(page, keys):
    """Gives what the game says after each key."""
    script = """keys => keys.map(code => {
        dispatchEvent(new KeyboardEvent("keydown", { code }));
        return document.querySelector("#news").textContent;
    })"""
    return page.evaluate(script, list(keys))


def start(page, address, seed):
    page.goto(f"{address}?seed={seed}")
    page.get_by_text(f"Seed {seed}.").wait_for()


def test_the_built_game_is_won_by_the_proof_with_only_its_own_files(built, page):
    requests = []
    page.context.on("request", lambda request: requests.append(request.url))
    start(page, built, 3)
    *news, last = press(page, winning_keys(TOWER.generate(3)))
    assert last == "You win!" and "You win!" not in news
    assert {"You take", "You find"} <= {line[:8] for line in news}
    assert [worker.url.startswith(built) for worker in page.workers] == [True]
    assert any(".wasm" in url for url in requests)
    assert [url for url in requests if not url.startswith(built)] == []
    page.keyboard.press("n")
    page.get_by_text("Find the way").wait_for()


def test_in_the_development_server_a_lock_stops_a_player_who_takes_no_items(project, page):
    with vite(project) as address:

        def without_taking_items(route):
            script = route.fetch().text().replace("this.#add(thing.name, 1)", "")
            route.fulfill(body=script, content_type="text/javascript")

        page.route("**/play.js*", without_taking_items)
        start(page, address, 3)
        news = press(page, winning_keys(TOWER.generate(3)))
    assert any(line.startswith("Needs: ") for line in news) and "You win!" not in news


def test_the_first_page_of_the_manual_draws_a_level(project, page):
    manual = (PACKAGE.parent / "docs/engines/javascript.md").read_text("utf-8")
    (project / "manual.html").write_text(re.search(r"```html.*?\n(.*?)```", manual, re.S)[1])
    level = latchwork.load("crypt").generate(7)
    with vite(project) as address:
        page.goto(f"{address}manual.html")
        canvas = page.locator(f"canvas[width='{level.width * 8}']")
        colour = "(canvas, [x, y]) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data]"
        assert canvas.evaluate(colour, [level.start.x * 8, level.start.y * 8]) == TAN


@pytest.mark.parametrize("missing", ["*.wasm", "snapshot*", "worker*"])
def test_a_missing_file_is_an_error_and_no_endless_wait(built, browser, missing):
    with browser.new_context() as context:
        context.route(f"**/{missing}", lambda route: route.fulfill(status=404))
        (page := context.new_page()).goto(built)
        page.get_by_text("Latchwork's worker failed").wait_for(timeout=60_000)
