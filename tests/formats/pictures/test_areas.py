"""Areas, special rooms and the colours that designers name."""

from io import BytesIO
from xml.etree import ElementTree

import pytest
from msgspec.structs import replace
from PIL import Image

import latchwork
from latchwork.formats.gif import replay_gif
from latchwork.formats.pictures import legend, palette, render_image, render_png, render_svg
from latchwork.formats.pictures.looks import Looks
from latchwork.formats.pictures.name_colours import name_colours
from latchwork.formats.pictures.name_tags import name_tags
from latchwork.recipe.replay import record
from tests.formats.drawn_levels import drawn
from tests.formats.test_terminal import shown
from tests.kits import box, grown

ROW = """
    #############
    #...#...#...#
    #.@.#...#.G.#
    #...#...#...#
    #############
"""
AREAS = [{"name": "lake", "rooms": [3, 4], "colour": "#2040ff"}]


def row(name="lake", colour="#2040ff"):
    """A plain room, and then a shop and a plain room that lie in an area."""
    level = drawn(ROW, [(0, 0, 5, 5, "room"), (4, 0, 5, 5, "shop"), (8, 0, 5, 5, "room")])
    rooms = (replace(room, area=name, colour=colour) for room in level.rooms[1:])
    return replace(level, rooms=(level.rooms[0], *rooms))


def colours_in(image):
    return {colour for _, colour in image.convert("RGB").getcolors(1 << 24)}


def with_lake():
    rooms = {"hall": box(), "shore": box(tags=["lake"])}
    return latchwork.Recipe(room=rooms, grid={"rooms": 9}, area=AREAS)


@pytest.mark.parametrize("tile", [3, 20])
def test_a_special_room_in_an_area_has_its_own_floor_and_the_areas_walls(tile):
    image = render_image(row(), tile)
    floors, walls = (
        [image.getpixel((int((x + 0.2) * tile), int((y + 0.2) * tile))) for x in (3, 7, 11)]
        for y in (3, 0)
    )
    assert len(set(floors)) == 3
    assert walls[0] == palette.WALL[:3] != walls[1] == walls[2]
    assert walls[1][2] > 3 * walls[1][0]


def test_legends_list_areas_and_special_rooms():
    level = row()
    sections = legend.sections(level, Looks.of(level))
    assert [[e.label for e in sections[key]] for key in ("AREAS", "ROOMS")] == [
        ["lake"],
        ["room", "shop"],
    ]
    assert "lake area" in shown(level, 80, color_system="truecolor", force_terminal=True)
    marks = legend.strip(legend.directed_entries(level), 0, 0, 300).marks
    assert [mark.text for mark in marks[1::2]] == ["lake", "shop"]
    assert legend.strip(legend.directed_entries(drawn(ROW)), 0, 0, 300).height == 0


def test_an_areas_name_stays_text():
    page = ElementTree.fromstring(render_svg(row("</text><a>&")))
    texts = [each.text for each in page.iter("{http://www.w3.org/2000/svg}text")]
    assert {"</text><a>&", "</TEXT><A>&", "shop"} <= set(texts)


def test_a_name_suggests_a_colour_and_no_two_are_alike():
    colours = name_colours(["lava path", "deep_lakes", "river", "red wing", "foyer"])
    assert colours["lava path"].red > 2 * colours["lava path"].blue
    assert colours["deep_lakes"].blue > 2 * colours["deep_lakes"].red
    assert len(set(colours.values())) == 5


@pytest.mark.parametrize(
    "entry",
    [
        {"terrain": "lava"},
        {"terrain": "floor"},
        {"terrain": "vines", "needs": "always or axe"},
        {"terrain": "statue", "solid": True},
        {"terrain": "block", "solid": True},
        {"terrain": "spikes", "deadly": True},
        {"terrain": "rubble"},
        {"marker": "torch"},
        {"marker": "start"},
        {"marker": "mob"},
        {"item": "gem"},
        {"switch": "lever"},
    ],
)
def test_a_legend_entry_is_drawn_in_its_colour(entry):
    keys = {"legend": {"x": entry | {"colour": "#123abc"}}}
    level = grown({"hall": box(middle="x")}, keys, core_rooms=3).generate(1)
    assert (0x12, 0x3A, 0xBC) in colours_in(render_image(level, 32))


@pytest.mark.parametrize("tile", [3, 32])
@pytest.mark.parametrize(
    "legend", [{"#": {"terrain": "wall"}}, {".": {"terrain": "floor"}}, {"+": {"door": "plain"}}]
)
def test_so_are_the_built_in_characters(legend, tile):
    legend = {char: entry | {"colour": "#123abc"} for char, entry in legend.items()}
    level = grown({"hall": box()}, {"legend": legend}).generate(1)
    assert (0x12, 0x3A, 0xBC) in colours_in(render_image(level, tile))


def test_an_areas_colour_survives_saving(tmp_path):
    level = with_lake().generate(1)
    latchwork.save(level, tmp_path / "level.json")
    picture = render_png(latchwork.load(tmp_path / "level.json"))
    assert picture == render_png(level)
    assert (0x20, 0x40, 0xFF) in colours_in(Image.open(BytesIO(picture)))


def test_a_replay_shows_the_area():
    replay = Image.open(BytesIO(replay_gif(record(with_lake().stage(1), 1))))
    replay.seek(replay.n_frames - 1)
    assert any(blue > 200 and red < 60 and green < 90 for red, green, blue in colours_in(replay))


def test_a_name_is_not_written_on_a_door_even_in_a_narrow_room():
    shaft = {"map": "##+##\n#...#\n#...#\n#...#\n##+##"}
    grow = {"core_rooms": 4, "loot_share": 0, "special": {"guardian": {"before": "goal"}}}
    level = latchwork.Recipe(room={"shaft": shaft}, grow=grow).generate(1)
    tag, _ = name_tags(level, Looks.of(level), 16, (0, 0))
    assert tag.y // 16 not in {y for door in level.doors for _, y in door.tiles}
