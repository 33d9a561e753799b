"""Where things stand on the page, from half a screen to a whole one."""

import pytest
from playwright.sync_api import expect

from tests.studio.test_page import picture, settle, visit


def apart_and_in_sight(page, *selectors):
    """Each is whole in a page that does not scroll, and none covers another."""
    size = page.viewport_size
    whole = "(root) => ({width: root.scrollWidth, height: root.scrollHeight})"
    assert page.locator("html").evaluate(whole) == size
    boxes = [page.locator(selector).bounding_box() for selector in selectors]
    for number, a in enumerate(boxes):
        axes = [("x", "width"), ("y", "height")]
        assert all(0 <= a[at] < a[at] + a[by] <= size[by] + 1 for at, by in axes), selectors[number]
        for b in boxes[:number]:
            shared = [min(a[at] + a[by], b[at] + b[by]) - max(a[at], b[at]) for at, by in axes]
            assert min(shared) < 1, selectors[number]


def test_at_any_width_the_map_is_seen_with_its_key_its_plan_its_replay_and_a_fault(page, studio):
    def at_each_width(*selectors):
        for width in (700, 720, 800, 880, 1400):
            page.set_viewport_size({"width": width, "height": 720})
            picture(page)
            apart_and_in_sight(page, "header", "#settings", "#map", "#zoom", *selectors)
            box = page.locator("#map").bounding_box()
            assert box["width"] > 450
            assert box["height"] > 200

    visit(page, studio, "?overlay=walkthrough")
    at_each_width("#overlays", "#overlay-key", "#plan", "#summary")
    page.get_by_role("button", name="Replay", exact=True).click()
    settle(page)
    page.keyboard.press("End")
    at_each_width("#transport", "#attempts", "#shots [aria-current=true]")
    page.keyboard.press("1")
    page.get_by_label("core rooms", exact=True).fill("-1")
    page.keyboard.press("Enter")
    expect(page.locator("#trouble")).to_be_visible()
    at_each_width("#trouble", "#plan")
    page.get_by_role("button", name="Show the settings").click()
    expect(page.locator("#settings")).to_be_hidden()


@pytest.mark.parametrize(("query", "panel"), [("", "#legend"), ("?view=replay", "#shots")])
def test_arrows_scroll_the_panel_that_was_clicked(page, studio, query, panel):
    page.set_viewport_size({"width": 700, "height": 600})
    visit(page, studio, query)
    if panel == "#legend":
        page.get_by_role("button", name="Legend").click()
    page.locator(panel).click(position={"x": 30, "y": 10})
    expect(page.locator(panel)).to_have_js_property("scrollTop", 0)
    page.keyboard.press("ArrowDown")
    expect(page.locator(panel)).not_to_have_js_property("scrollTop", 0)
