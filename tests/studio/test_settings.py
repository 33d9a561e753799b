"""The settings panel, in Chromium."""

import re
import tomllib

from playwright.sync_api import expect

import latchwork
from latchwork.formats import examples
from latchwork.studio.changes import by_key
from latchwork.studio.shapes import shape_of_key
from tests.kits import CROSS
from tests.studio.test_page import settle, shows, visit


def box(page, label):
    return page.locator("#controls").get_by_label(label, exact=True)


def enter(page, label, text):
    box(page, label).fill(text)
    page.keyboard.press("Enter")


def press(page, name):
    button = page.get_by_role("button", name=name, exact=True)
    button.or_(page.get_by_title(name, exact=True)).click()


def saved(page, path):
    page.locator("#save").click()
    expect(page.locator("#change-note")).to_have_text(f"Saved to {path.name}.")
    return tomllib.loads(path.read_text())


def test_the_printed_address_saves_the_level_on_the_screen_and_a_link_does_not(
    page, studio, folder
):
    path = folder / "crypt.toml"
    old = path.read_text()
    visit(page, studio, "?seed=3&set=grow.core_rooms=35")
    press(page, "Save to recipe")
    expect(page.locator("#change-note")).to_contain_text("open the address that the studio printed")
    assert path.read_text() == old

    asked = []
    page.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    page.evaluate("(token) => { location.hash = `token=${token}` }", studio.token)
    expect(page).not_to_have_url(re.compile("token"))
    page.reload()
    shows(page, level := latchwork.load(path).generate(3, overrides={"grow.core_rooms": 35}))
    assert not any(studio.token in text for text in [*asked, page.content()])
    saved(page, path)
    assert path.read_text() == old.replace("core_rooms = 26", "core_rooms = 35")
    assert latchwork.load(path).generate(3) == level
    assert "set=" not in page.url
    expect(box(page, "core rooms")).to_have_value("35")


def test_copied_text_gives_the_level_of_a_later_stage(page, studio, folder):
    path = folder / "crypt.toml"
    path.write_text(old := path.read_text() + "[[stage]]\n[[stage]]\ngrow.core_rooms = 20\n")
    before = latchwork.load(path)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    visit(page, studio, "?stage=2")
    enter(page, "core rooms", "35")
    expect(page.locator("#save")).to_have_text("Save to stage 2")
    press(page, "Copy recipe")
    expect(page.locator("#change-note")).to_contain_text("in place of all the text of crypt.toml")
    assert path.read_text() == old
    path.write_text(page.evaluate("navigator.clipboard.readText()"))
    expect(page.locator("#unsaved")).to_be_hidden()
    shows(page, level := latchwork.load(path).generate(1, stage=2))
    assert level == before.generate(1, stage=2, overrides={"grow.core_rooms": 35})
    assert latchwork.load(path).generate(1) == before.generate(1)


def test_a_control_shows_what_holds_and_loses_nothing(page, studio, folder):
    path = folder / "crypt.toml"
    visit(page, studio)
    enter(page, "core rooms", "30")
    box(page, "core rooms").hover()
    page.mouse.wheel(0, 60)
    expect(page.locator("#controls")).not_to_have_js_property("scrollTop", 0)
    expect(box(page, "core rooms")).to_have_value("30")
    page.keyboard.press("ArrowUp")
    enter(page, "compactness", "")
    expect(box(page, "compactness")).to_have_attribute("placeholder", "0.5")
    press(page, "Reset")
    expect(box(page, "compactness")).to_have_value("0.7")
    press(page, "Undo reset")
    wanted = {"grow.core_rooms": 31, "grow.compactness": 0.5}
    shows(page, latchwork.load(path).generate(1, overrides=wanted))

    for field, share in (page.locator("#seed"), "0.4"), (box(page, "abilities"), "0.45"):
        field.fill("lan")
        path.write_text(re.sub(r"loot_share = \S+", f"loot_share = {share}", path.read_text()))
        expect(box(page, "loot share")).to_have_value(share)
        expect(field).to_have_value("lan")
    page.reload()
    expect(box(page, "abilities")).to_be_focused()
    page.keyboard.type("tern\n")
    expect(page.locator("#changed")).to_contain_text('progression.abilities = ["lantern"]')


def test_the_control_at_fault_is_marked_and_the_file_is_not_blamed(page, studio):
    def is_marked(label, words):
        expect(box(page, label)).to_have_accessible_description(re.compile(words))
        expect(page.locator("[aria-invalid=true]")).to_have_count(1)
        expect(page.get_by_role("alert")).not_to_contain_text(re.compile(r"\.toml|shell|--set"))

    visit(page, studio)
    enter(page, "bounds", "96, 64")
    expect(page.locator("#changed")).to_have_text("grow.bounds = [96, 64]")
    expect(box(page, "bounds, second number")).to_have_value("64")
    press(page, "Take back grow.bounds")
    enter(page, "paths 2 after", "soon")
    is_marked("paths 2 after", "whole number")
    enter(page, "paths 2 after", "13")
    enter(page, "keys", "-1")
    is_marked("keys", "whole number >= 0")
    enter(page, "keys", "60")
    is_marked("keys", "Without it, seed 1 gives one")
    expect(page.get_by_role("alert")).to_contain_text("Your change to progression.keys")
    expect(page.get_by_role("alert")).to_contain_text("ask for fewer locks, or for more rooms")
    expect(page.get_by_role("alert")).not_to_contain_text(re.compile("budget|×"))
    enter(page, "keys", "")
    enter(page, "abilities", "double jump")
    expect(box(page, "abilities 1")).to_have_accessible_description(re.compile("'double jump' is"))


def test_lists_tables_and_a_mask_are_edited_and_saved_in_half_a_screen(page, studio, folder):
    path = folder / "crypt.toml"
    path.write_text(f"[grid]\nsize = [5, 5]\nrooms = 12\n[room.cell]\nmap = '''{CROSS}'''")
    page.set_viewport_size({"width": 700, "height": 720})
    visit(page, studio, f"#token={studio.token}")
    press(page, "Draw a mask")
    page.locator(".cells i").first.click()
    box(page, "start").select_option("top")
    page.get_by_role("checkbox", name="north").press("Space")
    enter(page, "special", "shop")
    page.keyboard.press("Shift+Tab")
    box(page, "Form of special shop").select_option("table")
    for key in "Tab", "Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter":  # More keys: dead end.
        page.keyboard.press(key)
    enter(page, "abilities", "rope, lamp")
    press(page, "Remove abilities 2")
    enter(page, "locks", "goal")
    page.keyboard.type("rope\n")
    press(page, "Add to mobs")
    enter(page, "mobs 1", "rat")
    page.keyboard.type("0\n")
    press(page, "Add to area")
    for key in *"cave", "Tab", "2", "Tab", "9", "Enter":
        page.keyboard.press(key)
    expect(page.locator("#changed")).to_contain_text('area = [{ name = "cave", rooms = [2, 9] }]')
    press(page, "Remove area 1")
    settle(page)
    panel = page.locator("#controls")
    assert panel.evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")

    table = saved(page, path)
    assert table["grid"] == {
        "size": [5, 5],
        "rooms": 12,
        "mask": "#....\n" + ".....\n" * 4,
        "start": "top",
        "never": ["north"],
        "special": {"shop": {"count": 1, "dead_end": True}},
    }
    assert table["progression"] == {"abilities": ["rope"], "locks": {"goal": "rope"}}
    assert (table["populate"], "area" in table) == ({"mobs": {"rat": 0}}, False)
    shows(page, latchwork.load(path).generate(1))


def test_an_arena_offers_no_locks_or_areas(page, studio, folder):
    (folder / "crypt.toml").write_text(f"include = ['{examples()['arena']}']\n[arena]\n")
    visit(page, studio)
    expect(page.locator("#controls h2")).to_have_text(["arena", "populate", "movement"])


def test_every_control_gives_back_the_value_that_it_was_given(page, studio):
    """So an edit of one part of a list or a table never changes another."""

    tables = (tomllib.loads(path.read_text()) for path in examples().values())
    cases = [(shape_of_key(key), value) for t in tables for key, value in by_key(t).items()]
    page.goto(f"{studio.url}?view=kit")
    read_back = """async (cases) => {
        const { field } = await import("/static/fields.js");
        const { toml } = await import("/static/boxes.js");
        return cases.map(([shape, value]) => toml(field(shape, value, "any").read()));
    }"""
    found = [tomllib.loads(f"v = {text}")["v"] for text in page.evaluate(read_back, cases)]
    assert found == [value for _, value in cases]
