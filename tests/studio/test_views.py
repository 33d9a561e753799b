"""What the level view, the gallery and the downloads show, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

import latchwork
from latchwork.studio import answers
from latchwork.studio.workspace import LevelSpec, OpenedFile
from tests import tiled_files
from tests.kits import CROSS, box
from tests.studio.serving import LEGEND, TRAP
from tests.studio.test_page import colour_at, picture, point_at, settle, visit

ROOM = f"[room.cross]\nmap = '''{CROSS}'''\n"
GROWN = f"[grow]\ncore_rooms = 6\n{ROOM}"
# The goal has depth 2, but is 4 doors away, since the door from c to the start is one-way.
QUEST = f"""
    [graph]
    [[plan]]
    name = "sundial"
    start = "s"
    goal = "g"
    switches = ["sun"]
    nodes = [
      "s", "b", "g", {{ id = "a", toggles = "sun" }}, {{ id = "c", data = {{ song = "dirge" }} }},
      {{ id = "belfry", gives = ["rope"] }},
    ]
    edges = [
      {{ between = ["s", "a"] }},
      {{ between = ["a", "belfry"], needs = "sun" }},
      {{ between = ["a", "b"], needs = "not sun and rope" }},
      {{ between = ["b", "c"] }},
      {{ from = "c", to = "s" }},
      {{ between = ["c", "g"], data = {{ creak = 3 }} }},
    ]
    {ROOM}
"""
# Each frame begins with `reset`, so this leaves the words that are on the map now.
READ_THE_MAP = """
    const pen = CanvasRenderingContext2D.prototype, { reset, fillText } = pen;
    pen.reset = function () { window.words = []; reset.call(this); };
    pen.fillText = function (...all) { words.push(`${all[0]}`); fillText.apply(this, all); };
"""


@pytest.fixture
def show(page, studio, folder):
    """Opens a recipe's text in a window of half a screen, and gives the recipe's path."""
    page.set_viewport_size({"width": 700, "height": 800})
    page.add_init_script(READ_THE_MAP)

    def show(text, query=""):
        (recipe := folder / "crypt.toml").write_text(text)
        visit(page, studio, query)
        return recipe

    return show


def words(page):
    settle(page)
    picture(page)
    return sorted(page.evaluate("words"))


def choose(page, overlay):
    page.locator("#overlays").get_by_role("button", name=overlay).click()


def click(page, entity):
    point_at(page, entity)
    page.mouse.down()
    page.mouse.up()


def test_the_overlays_count_switches_one_way_doors_and_events_on_one_spot(page, show):
    level = latchwork.load(show(QUEST, "?overlay=order")).generate(1)
    assert words(page) == ["1", "1", "2", "3", "3", "3"]
    expect(page.locator("#summary")).to_contain_text("Plan: sundial")
    choose(page, "Depth")
    assert "2 (4)" in words(page)
    choose(page, "Walkthrough")
    assert words(page) in (["1, 3", "2"], ["1\N{EN DASH}3"])
    point_at(page, next(thing for thing in level.entities if thing.kind == "switch"))
    expect(page.get_by_role("tooltip")).to_contain_text("1. Turned sun on 3. Turned sun off")
    point_at(page, level.goal)
    expect(page.get_by_role("tooltip")).to_contain_text("Depth2Walk4 doors")
    page.locator(".node[data-node=c]").click()
    expect(page.locator("#selection")).to_contain_text(re.compile('"creak":3.*"song":"dirge"'))


def test_a_switch_is_flipped_on_the_map_and_in_the_key(page, show):
    level = latchwork.load(show(QUEST)).generate(1)
    click(page, next(thing for thing in level.entities if thing.kind == "switch"))
    assert words(page) == ["open", "shut", "sun on"]
    page.get_by_role("button", name="sun: on").click()
    assert words(page) == ["locked", "shut", "sun off"]


def test_the_count_of_locks_is_that_of_the_plan_beside_it(page, show):
    moat = box("ew", width=9)["map"].replace("#.......#", "#...~...#").replace("+....", "+...~")
    recipe = f"""
        [graph]
        [plan]
        start = "s"
        goal = "g"
        nodes = [{{ id = "s", gives = ["fins", "bow"] }}, "a", "g"]
        edges = [
          {{ between = ["s", "a"], needs = "bow" }}, {{ between = ["a", "g"], needs = "fins" }},
        ]
        [legend]
        "~" = {{ terrain = "water", needs = "fins" }}
        [room.moat]
        depth = [1, 1]
        map = '''\n{moat}'''
        {ROOM}
        max = 2
    """
    show(recipe)
    expect(page.locator("#plan .edge .icon")).to_have_count(2)
    expect(page.locator("#summary")).to_contain_text("2locks")
    expect(page.locator("#summary")).to_contain_text("Locks: 1 on doors, 1 by terrain")


def test_a_fault_covers_no_room_and_leaves_no_overlay_of_another_level(page, show):
    recipe = show(GROWN, "?overlay=depth")
    assert words(page)
    recipe.write_text(GROWN.replace("+.....+", "+..Z..+"))
    expect(page.get_by_role("alert")).to_contain_text("Unknown character 'Z'")
    settle(page)
    card, canvas = (page.locator(name).bounding_box() for name in ("#trouble", "#map"))
    assert card["y"] + card["height"] <= canvas["y"] and canvas["height"] > 150
    choose(page, "Opening order")
    assert words(page) == []
    expect(page.locator("#overlay-key")).to_contain_text("when the fault is mended")
    recipe.write_text(GROWN)
    expect(page.locator("#overlay-key")).to_contain_text("All is open")


def test_a_selection_stays_with_its_room_or_ends(page, show):
    recipe = show(QUEST)
    page.locator(".node[data-node=b]").click()
    recipe.write_text(
        QUEST.replace('"s", "b", "g",', '"s", "g", "x", "b",').replace(
            "edges = [", 'edges = [{ between = ["s", "x"] },'
        )
    )
    expect(page.locator(".node[data-node=x]")).to_be_visible()
    expect(page.locator(".node.selected")).to_have_attribute("data-node", "b")
    recipe.write_text(QUEST.replace('"b"', '"y"'))
    expect(page.locator(".node[data-node=y]")).to_be_visible()
    expect(page.locator(".node.selected")).to_have_count(0)


def test_a_card_of_other_settings_or_files_cannot_be_opened(page, show):
    recipe = show(GROWN, "?view=gallery")
    cards, held = page.locator("#seeds a:not([inert])"), []
    expect(cards).to_have_count(24)
    page.route("**/api/gallery*", lambda route: held.append(route))
    with page.expect_request("**/api/gallery*"):
        page.get_by_label("core rooms", exact=True).fill("3")
        page.keyboard.press("Enter")
    expect(cards).to_have_count(0)
    page.unroute("**/api/gallery*")
    expect(cards).to_have_count(24)
    page.route("**/api/recipe*", lambda route: held.append(route))
    recipe.write_text(f"{GROWN}turn = true")
    expect(cards).to_have_count(0)


def test_a_failing_seed_says_whether_others_fail_too(page, show):
    show(f'require = "rooms > 99"\n[grid]\nrooms = 2\n{ROOM}')
    expect(page.get_by_role("alert")).to_contain_text("All 5 other seeds that were tried fail too")
    # Which seeds fail by chance depends on the release, so here the server is made to say so.
    page.route(re.compile("/api/gallery.*seeds=[24]$"), lambda route: route.fulfill(json=[{}]))
    page.reload()
    expect(page.get_by_role("alert")).to_contain_text("Of 5 other seeds, 3 fail.")
    page.get_by_role("button", name="Seed 4").click()
    expect(page.get_by_label("Seed", exact=True)).to_have_value("4")


def test_only_formats_that_can_work_are_offered_and_a_refusal_can_be_closed(page, show, folder):
    tiled_files.room(folder / "hall.tmx")
    recipe = show('include = ["*.tmx"]\n[grow]\ncore_rooms = 4\n[[stage]]\n[[stage]]', "?stage=2")
    menu = page.locator("#formats")
    page.get_by_role("button", name="Download").click()
    expect(menu).to_contain_text("Not as .ldtk")
    expect(menu.get_by_role("button", name="LDtk")).to_have_count(0)
    with page.expect_download() as download:
        menu.get_by_role("button", name="Text map").click()
    assert download.value.suggested_filename == "crypt-stage2-1.txt"
    expect(menu).to_be_hidden()

    page.get_by_role("button", name="Download").click()
    expect(menu).to_contain_text("Text map")
    recipe.write_text("[grow")
    menu.get_by_role("button", name="Text map").click()
    menu.get_by_role("button", name="Close").click()
    expect(menu).to_be_hidden()


def test_a_download_never_has_the_name_of_a_source(tmp_path):
    (tmp_path / "Map.txt").write_text(TRAP)
    (tmp_path / "legend.toml").write_text(LEGEND)
    spec = LevelSpec(OpenedFile(tmp_path / "Map.txt", tmp_path / "legend.toml"))
    assert answers.download(spec, "txt").name == "Map-studio.txt"
    tiled_files.room(tmp_path / "R-1.tmx")
    (tmp_path / "r.toml").write_text('include = ["*.tmx"]\n[grow]\ncore_rooms = 4')
    spec = LevelSpec(OpenedFile(tmp_path / "r.toml"))
    assert answers.download(spec, "tmx").name == "r-1-studio.tmx.zip"


def test_areas_roles_floors_portals_chunks_and_sealed_rooms_are_shown(page, show):
    recipe = f"""
        [grid]
        size = [3, 3]
        rooms = 10
        floors = 2
        fill = true
        special = {{ shop = 1 }}
        [[area]]
        name = "caves"
        rooms = [2, 3]
        [legend]
        "1" = {{ chunk = "nook" }}
        [[chunk.nook]]
        map = "#"
        [room.cave]
        tags = ["caves"]
        map = '''{CROSS}'''
        [room.shop]
        role = "shop"
        data = {{ sells = "<b>pies</b>" }}
        map = '''{CROSS.replace("#.....#", "#1....#", 1)}'''
        {ROOM}
    """
    level = latchwork.load(show(recipe, "?overlay=names")).generate(1)
    assert {"caves", "shop", "sealed", "Floor 1"} <= {*words(page)}
    expect(page.locator("#summary")).to_contain_text(re.compile("2floors.* 8 sealed"))
    expect(page.locator("#plan .portal")).to_contain_text("stairs")
    choose(page, "Chunks")
    expect(page.locator("#overlay-key")).to_contain_text("1 chunk.")
    picture(page)
    point_at(page, level.chunks[0])
    expect(page.get_by_role("tooltip")).to_contain_text("Chunknook 0")
    page.keyboard.press("5")
    page.get_by_role("searchbox").fill("nook")
    shown = ['Chunks: nookData: {"sells":"<b>pies</b>"}', "#nook 01 × 1"]
    expect(page.locator("#rooms article:visible")).to_contain_text(shown)


def test_art_that_stands_above_the_first_row_is_shown(page, show, folder):
    tall = tiled_files.tileset(folder, size=(tiled_files.SIZE, 2 * tiled_files.SIZE))
    tiled_files.room(folder / "hall.tmx", tilesets={1: tall})
    level = latchwork.load(show('include = ["*.tmx"]\n[grow]\ncore_rooms = 2')).generate(1)
    top = min(level.rooms, key=lambda room: room.y)
    assert top.y == 0
    assert colour_at(page, top.x + 0.5, -0.25) != colour_at(page, -0.25, -0.25)
