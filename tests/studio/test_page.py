"""The page, in Chromium."""

import re
import shutil

from playwright.sync_api import expect

import latchwork
from tests.kits import CROSS


def settle(page):
    expect(page.locator("body")).to_have_attribute("aria-busy", "false")


def visit(page, studio, query=""):
    page.goto(studio.url + query)
    settle(page)


def shows(page, level):
    expect(page.locator("#summary")).to_contain_text(f"{len(level.rooms)}rooms")
    expect(page.locator("#summary")).to_contain_text(f"{level.width} × {level.height}")


def picture(page):
    painted = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
    page.evaluate(painted)
    return page.locator("#map").evaluate("(canvas) => canvas.toDataURL()")


def point_at(page, entity):
    """Move the mouse to an entity's tile."""
    x, y = page.evaluate(
        "async (at) => (await import('/static/viewport.js')).viewport.camera.toScreen(...at)",
        [entity.x + 0.5, entity.y + 0.5],
    )
    corner = page.locator("#map").bounding_box()
    page.mouse.move(corner["x"] + x, corner["y"] + y)


def test_a_seed_is_changed_by_field_key_and_history_and_kept_in_the_url(page, studio):
    crypt = latchwork.load("crypt")
    visit(page, studio)
    shows(page, crypt.generate(1))
    first = picture(page)
    page.get_by_label("Seed", exact=True).fill("41")
    page.keyboard.press("Enter")
    shows(page, crypt.generate(41))
    assert picture(page) != first
    page.keyboard.press("Escape")
    page.keyboard.press("]")
    shows(page, crypt.generate(42))
    page.reload()
    shows(page, crypt.generate(42))
    page.go_back()
    shows(page, crypt.generate(41))


def test_a_saved_room_redraws_the_seed_and_a_fault_shows_over_the_last_good_level(
    page, studio, folder
):
    visit(page, studio, "?seed=7")
    before, rooms = picture(page), folder / "rooms" / "ends.toml"
    page.get_by_role("button", name="Legend").click()
    expect(page.locator("#legend")).to_contain_text("carpet")
    rooms.write_text(rooms.read_text().replace("=@=", "=@L") + '\n[legend]\nL = {terrain = "moss"}')
    expect(page.locator("#legend")).to_contain_text("moss")
    assert picture(page) != before
    level = latchwork.load(folder / "crypt.toml").generate(7)

    good = rooms.read_text()
    rooms.write_text(good.replace("=@L", "=@Z"))
    expect(page.get_by_role("alert")).to_contain_text("Unknown character 'Z'")
    expect(page.get_by_role("alert")).to_contain_text("ends.toml:")
    shows(page, level)
    (draft := rooms.with_name(".draft")).write_text(good)
    draft.replace(rooms)
    expect(page.get_by_role("alert")).to_be_hidden()

    rooms.parent.rename(old := folder.with_name("old rooms"))
    shutil.copytree(old, rooms.parent)
    for terrain in ("sand", "ice"):
        rooms.write_text(good.replace("moss", terrain))
        expect(page.locator("#legend")).to_contain_text(terrain)


def test_a_key_that_is_edited_in_the_file_is_the_files_again(page, studio, folder):
    visit(page, studio, "?set=grow.core_rooms=33&set=progression.keys=1")
    recipe = folder / "crypt.toml"
    recipe.write_text(recipe.read_text().replace("core_rooms = 26", "core_rooms = 20"))
    expect(page.get_by_label("core rooms", exact=True)).to_have_value("20")
    shows(page, latchwork.load(recipe).generate(1, overrides={"progression.keys": 1}))
    assert "core_rooms" not in page.url


def test_a_stale_or_mistyped_link_can_be_corrected_on_the_page(page, studio):
    visit(page, studio, "?stage=9&view=constructor&overlay=toString&set=grow.bounds=[")
    expect(page.get_by_role("alert")).to_contain_text("not valid TOML")
    page.get_by_label("bounds", exact=True).fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no stage 9")
    page.get_by_label("Stage", exact=True).select_option("1")
    shows(page, latchwork.load("crypt").generate(1))
    expect(page.get_by_role("button", name="Rooms")).to_have_attribute("aria-pressed", "true")


def test_the_map_and_the_plan_select_each_other_and_each_overlay_draws(page, studio):
    level = latchwork.load("crypt").generate(5, overrides={"progression.keys": 2})
    visit(page, studio, "?seed=5&set=progression.keys=2")
    goal = level.rooms[level.goal.room]
    point_at(page, level.goal)
    expect(page.get_by_role("tooltip")).to_contain_text(
        re.compile(f"{goal.template}.*Rolegoal.*Depth{goal.depth}")
    )
    page.mouse.down()
    page.mouse.up()
    expect(page.locator(".node.selected").first).to_have_attribute("data-node", "goal")
    page.locator(".node[data-node=start]").click()
    expect(page.locator("#selection")).to_contain_text(level.rooms[level.start.room].template)

    seen = [picture(page)]
    for overlay in ("Depth", "Paths", "Opening order", "Walkthrough"):
        page.get_by_role("button", name=overlay).click()
        settle(page)
        seen.append(picture(page))
    for key in ("+", "ArrowLeft"):
        page.keyboard.press(key)
        seen.append(picture(page))
    assert len(set(seen)) == len(seen)


def test_the_gallery_opens_a_seed_and_that_level_downloads(page, studio):
    visit(page, studio, "?seed=10&view=gallery")
    expect(page.locator("#seeds img")).to_have_count(24)
    page.get_by_role("link", name="Seed 12 ").click()
    shows(page, level := latchwork.load("crypt").generate(12))
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Level data").click()
    assert download.value.suggested_filename == "crypt-12.json"
    assert latchwork.formats.load_level(download.value.path()) == level


def test_a_replay_steps_to_the_proof(page, studio):
    visit(page, studio, "?view=replay&set=progression.keys=1")
    now, first = page.locator("#shots [aria-current=true]"), picture(page)
    page.keyboard.press("ArrowRight")
    expect(now).to_contain_text("2Place")
    assert picture(page) != first
    page.keyboard.press("End")
    expect(now).to_contain_text("Proven")
    expect(page.locator("#shots")).to_contain_text("Lock: spends key")


def test_a_new_room_joins_the_kit_with_its_lint_and_its_name_stays_text(page, studio, folder):
    visit(page, studio, "?view=kit")
    name = "<img src=x onerror=fail()>"
    room = f"[room.\"{name}\"]\nrole = '<b>'\nmap = '''{CROSS}'''"
    (folder / "rooms" / "new.toml").write_text(room)
    page.get_by_role("searchbox").fill("onerror")
    card = page.locator("#rooms article:visible")
    expect(card).to_have_count(1)
    expect(card.get_by_role("heading")).to_have_text(name)
    expect(card).to_contain_text("4 doors")
    expect(card).to_contain_text("never asks for the role '<b>'")
    expect(card.locator("img")).not_to_have_js_property("naturalWidth", 0)
    assert page.locator("img[src=x], b").count() == 0


def test_a_failed_attempt_is_replayed_and_stays_open_at_its_step_after_a_save(page, studio, folder):
    recipe, attempt = folder / "crypt.toml", page.locator("#attempts [aria-current=true]")
    visit(page, studio, "?seed=3&set=grow.bounds=[50,44]&set=grow.core_rooms=40")
    page.get_by_role("button", name="Watch the attempts").click()
    page.get_by_role("button", name=re.compile(r"^Attempt 2\b")).click()
    expect(attempt).to_contain_text(re.compile(r"Attempt 2\D"))
    page.keyboard.press("End")
    expect(page.locator("#shots [aria-current=true]")).to_contain_text("Failed: growth stopped")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowRight")
    with page.expect_response(re.compile("/api/replay")):
        recipe.write_text(recipe.read_text().replace("compactness = 0.7", "compactness = 0.3"))
    settle(page)
    expect(attempt).to_contain_text(re.compile(r"Attempt 2\D"))
    expect(page.locator("#count")).to_contain_text(re.compile("^2 / "))


def test_a_running_replay_takes_a_slow_click_and_its_keys_work_after_any_click(page, studio):
    visit(page, studio, "?view=replay")
    page.locator("#shots button").nth(2).hover()
    page.keyboard.press("Space")
    page.mouse.down()
    expect(page.locator("#run")).to_have_attribute("aria-label", "Run")
    step = page.locator("#shots button:hover .number").inner_text()
    page.mouse.up()
    expect(page.locator("#count")).to_contain_text(re.compile(f"^{step} / "))
    for control in ("#position", "#speed"):
        page.locator(control).focus()
        page.keyboard.press("Home")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#count")).to_contain_text(re.compile("^2 / "))
        page.keyboard.press("Space")
        expect(page.locator("#count")).not_to_contain_text(re.compile("^2 / "))
