"""The play view, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import latchwork
from latchwork.studio.workspace import LoadedLevel
from tests.studio.pilot import winning_choices
from tests.studio.serving import TRAP, serving
from tests.studio.test_page import picture, settle, visit
from tests.studio.test_play import CAT, LEGEND, MOVEMENTS
from tests.towers import tower

ARROWS = {"up": "ArrowUp", "down": "ArrowDown", "left": "ArrowLeft", "right": "ArrowRight"}
KEYS = ARROWS | {"flip": "f", "enter": "Enter"}
MOVE_KEYS = {"air_jump": "j", "wall_jump": "k", "dash": "l"}


@pytest.fixture(scope="module")
def _map_studio(tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    (folder / "map.txt").write_text(TRAP)
    (folder / "legend.toml").write_text(LEGEND)
    with serving(folder / "map.txt", "--legend", folder / "legend.toml") as client:
        yield folder, client


@pytest.fixture
def play(page, _map_studio):
    """Opens a hand-made map in the play view, and gives its file."""
    folder, client = _map_studio

    def play(text, movement=""):
        (folder / "map.txt").write_text(text)
        (folder / "legend.toml").write_text(LEGEND + movement)
        visit(page, client, "?view=play")
        return folder / "map.txt"

    return play


def colour_at(page, x, y):
    """The red, green and blue at a point of the map, in tiles."""
    picture(page)
    script = """async (at) => {
      const { camera } = (await import("/static/viewport.js")).viewport;
      const pixel = camera.element.getContext("2d").getImageData(...camera.toScreen(...at), 1, 1);
      return [...pixel.data].slice(0, 3);
    }"""
    return page.evaluate(script, [x, y])


def is_marked(page, x, y):
    return colour_at(page, x, y + 0.5) == [0xE8, 0x43, 0x1F]


def moves_are(page, count):
    expect(page.locator("#map")).to_have_attribute("data-moves", str(count))


@pytest.mark.parametrize("example", ["temple", "caverns"])
def test_an_example_is_played_to_the_goal_with_the_keyboard(page, example):
    loaded = LoadedLevel(latchwork.load(example).generate(3))
    choices, state = winning_choices(loaded), loaded.game.start
    page.set_viewport_size({"width": 420, "height": 420})  # Less to paint at each step.
    with serving(example) as studio:
        visit(page, studio, "?view=play&seed=3")
        for made, choice in enumerate(choices):
            # Let the page catch up now and then, or one timeout would have to cover the game.
            if made % 50 == 0 or not choice.key:
                moves_are(page, made)
            if choice.key:
                page.keyboard.press(KEYS[choice.key])
            else:
                jump(page, loaded.game.turn(state).choices, choice)
            state = choice.after
        won = f"You reached the goal in {len(choices)} moves"
        expect(page.locator("#notice")).to_have_text(won)
        expect(page.locator("#news")).to_contain_text("Picked up")
    if example == "caverns":
        assert {move for choice in choices for move in choice.uses} >= {*MOVE_KEYS}


def jump(page, choices, wanted):
    """Aim, move the aim along the landings to the one that is wanted, and leap."""
    jumps = sorted((each for each in choices if not each.key), key=lambda each: each.after.at)
    arcs = [" ".join(f"{x},{y}" for x, y in each.tiles) for each in jumps]
    page.keyboard.press(next(filter(None, map(MOVE_KEYS.get, wanted.uses)), "Space"))
    expect(page.locator("#map")).not_to_have_attribute("data-aim", "")
    ahead = jumps.index(wanted) - arcs.index(page.locator("#map").get_attribute("data-aim"))
    for key in ["ArrowRight" if ahead > 0 else "ArrowLeft"] * abs(ahead) + ["Space"]:
        page.keyboard.press(key)


def test_floors_are_shown_and_played_through_their_portals(page, tmp_path):
    latchwork.save(tower(), tmp_path / "tower.json")
    # The page takes a forced portal by itself, in the same move.
    choices = [c for c in winning_choices(LoadedLevel(tower())) if c.key != "forced"]
    with serving(tmp_path / "tower.json") as studio:
        visit(page, studio, "?overlay=paths")
        expect(page.locator("#summary")).to_contain_text("2floors")
        expect(page.locator("#legend")).to_contain_text("stairs down")
        expect(page.locator("#overlay-key")).to_contain_text("2 doors and portals")
        visit(page, studio, "?view=play")
        expect(page.locator("#map")).to_have_attribute("data-moves", "0")
        for choice in choices:
            page.keyboard.press(KEYS[choice.key])
        won = f"You reached the goal in {len(choices)} moves"
        expect(page.locator("#notice")).to_have_text(won)
        expect(page.locator("#news")).to_contain_text("Took the pit")
        page.locator("#watch-walkthrough").click()
        expect(page.locator("#transport")).to_be_visible()
        page.keyboard.press("End")
        expect(page.locator("#notice")).to_contain_text("Reached the goal")
        expect(page.locator("#news")).to_contain_text("Opened a portal with one key")


def test_a_game_is_kept_through_another_view_or_seed_a_watched_play_and_a_restart(page, studio):
    first = LoadedLevel(latchwork.load("crypt").generate(1)).game
    visit(page, studio, "?view=play")
    page.keyboard.press(KEYS[first.turn(first.start).choices[0].key])
    moves_are(page, 1)
    for key in "14":
        page.keyboard.press(key)
        settle(page)
    moves_are(page, 1)
    page.keyboard.press("n")
    moves_are(page, 0)
    page.get_by_role("button", name="Back to your game on seed 1").click()
    moves_are(page, 1)
    page.get_by_role("button", name="Winning play").click()
    expect(page.locator("#transport")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.locator("#transport")).to_be_hidden()
    for key, made in ("r", 0), ("u", 1):
        page.keyboard.press(key)
        moves_are(page, made)


def test_a_flipped_switch_opens_one_gate_and_shuts_the_other_on_the_map(page, play):
    def open_gates():
        colours = {x: colour_at(page, x + 0.1, 1.9) for x in (1, 4)}
        return [x for x, (red, green, _) in colours.items() if green > red]

    play("#######\n#N@sRG#\n#######")
    assert open_gates() == [1]
    page.keyboard.press("ArrowRight")
    page.keyboard.press("f")
    expect(page.locator("#held")).to_have_text("red is on")
    assert open_gates() == [4]


def test_side_view_marks_what_blocks_a_move_and_shows_a_move_once_it_is_held(page, play):
    drawn = "###########\n#.........#\n#.........#\n#x@j.....G#\n###########"
    play(drawn, '[movement]\nview = "side"\nreach = 1\njump = 1\nwith.boots.dash = 4')
    expect(page.locator("#map-key")).to_have_text("A jump lands here: click it, or press Space")
    expect(page.locator("#play-keys")).not_to_contain_text("dash")
    assert not is_marked(page, 1, 3)
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#notice")).to_have_text("The player would die in the spikes")
    assert is_marked(page, 1, 3)
    page.keyboard.press("ArrowRight")
    for panel in ("#play-keys", "#map-key"):
        expect(page.locator(panel)).to_contain_text("needs a dash")
    page.keyboard.press("l")
    expect(page.locator("#notice")).to_contain_text("Needs a dash")


def test_a_losing_play_ends_without_what_it_lacks_on_a_tile_that_is_marked(page, play):
    file = play(CAT, MOVEMENTS["cat"])
    page.get_by_role("button", name="Losing play").click()
    page.get_by_role("button", name="Run").click()
    expect(page.locator("#notice")).to_contain_text(re.compile(r"Stuck.*\(5, 6\).*lamp"))
    expect(page.locator("#held")).to_have_text("boots")
    assert is_marked(page, 5, 6)
    page.keyboard.press("1")
    expect(page.locator("#summary")).to_contain_text("The player can get stuck")
    assert is_marked(page, 5, 6)
    page.keyboard.press("4")
    file.write_text(CAT.replace("#.#", "###"))
    expect(page.locator("#watch-trap")).to_be_hidden()
