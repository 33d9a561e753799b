"""Awkward kits are saved, and Tiled, arcade and the pygame page must draw what we draw."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

import latchwork
from latchwork.art.rendering import draw
from latchwork.formats.level_art import level_art
from tests import in_arcade
from tests import tiled_files as tiled
from tests.art.test_painting import CORNERS, painted
from tests.formats.ldtk import levels as ldtk
from tests.formats.ldtk import projects
from tests.formats.tiled.test_with_real_tools import busy_room
from tests.tiled_files import CROSS, SIZE, box, layer, objects, properties

FAULTS = Path(__file__).parents[2] / "faults" / "editors"
DOT = "_______\n_t_____\n_______\n_______\n_______"


def fault(name):
    return lambda folder: latchwork.load(FAULTS / f"{name}.toml").generate(1)


def busy(folder):
    """Groups with offsets, large tiles, tileset offsets, tile objects and an image, all turned."""
    busy_room(folder)
    keys = "[room_defaults]\nturn = true\nmirror = true\ndoors = 'anywhere'"
    return tiled.recipe(folder, keys, top="walls = 'separate'").generate(1)


def clashing(folder):
    """Our own layers' names, one name in many places, hidden things, and pytmx's own words."""
    words = properties(type="a", name="b", data="c", visible=False, index=1)
    door = f'<object id="2" type="door" gid="8" x="24" y="{SIZE}" width="8" height="8"/>'
    more = [
        layer("terrain", DOT, inside=words),
        layer("Deco", DOT, attributes='offsetx="8"'),
        f'<group name="Deco" offsety="8">{words}{layer("Deco", DOT)}</group>',
        f'<group name="Off" visible="0" offsetx="24">{layer("Deco", DOT)}</group>',
        objects(box(1, "sign", 2, 2, inside=words), door, name="doors"),
    ]
    tiled.room(folder / "a.tmx", CROSS, *more)
    tiled.room(folder / "b.tmx", CROSS, *reversed(more))
    keys = "[mapping]\ngaps = 'doors'\n[room_defaults]\nmin = 2"
    return tiled.recipe(folder, keys, top="walls = 'separate'").generate(1)


def stacked(folder):
    """LDtk's stacks, a rule that moves its tile, and a picture that is part of a sheet."""
    moved = projects.rule(27, 7, "~", tileXOffset=3, breakOnMatch=False)
    content = projects.project(rules=[moved, *projects.RULES])
    for sheet in content["levels"]:
        things, _, walls = sheet["layerInstances"]
        for tile in walls["autoLayerTiles"]:
            tile["px"][0] += 3 * (tile["d"][0] == 27)
        part = {"tilesetUid": projects.SHEET, "x": 3, "y": 2, "w": SIZE, "h": SIZE}
        crate = things["entityInstances"][-1]
        crate["__tile"] = part
        crate["fieldInstances"].append(projects.field(projects.field_def(35, "icon", "Tile"), part))
    return ldtk.recipe(folder, "room_defaults.mirror = true", content).generate(1)


RECIPES = ["aseprite/r", "field-named-type/r", "hidden-layers/r", "layer-offsets/r"]
RECIPES += ["same-layer-names/r", "same-layer-names/r2", "mirrored-rules/r"]
KITS = {name: fault(name) for name in RECIPES}
KITS |= {"busy": busy, "clashing": clashing, "stacked": stacked}
KITS |= {"corner set": lambda folder: painted(folder, "corner", CORNERS)[0]}
each_kit = pytest.mark.parametrize("kit", KITS)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """For each kit: its level, and the folder that has it as `level.tmx` and `level.tmj`."""
    made = {}
    for kit, make in KITS.items():
        folder = tmp_path_factory.mktemp("kit")
        made[kit] = make(folder), folder / "out"
        for ending in "tmx", "tmj":
            latchwork.save(made[kit][0], folder / "out" / f"level.{ending}")
    return made


@pytest.fixture(scope="module")
def drawn_by_arcade(saved):
    maps = (folder / "level.tmj" for _, folder in saved.values())
    in_arcade.run(Path(in_arcade.__file__).with_name("draw_maps.py"), *maps)
    return saved


def assert_looks_like(picture, level):
    ours = np.array(draw(replace(level_art(level), background="#000000")), int)[..., :3]
    assert ours.any()
    assert abs(np.asarray(picture, int) - ours).max() <= 2  # Half-clear pixels round differently.


@tiled.needs_tiled
@each_kit
def test_tiled_draws_the_art_and_none_of_our_layers(saved, kit):
    level, folder = saved[kit]
    content = json.loads((folder / "level.tmj").read_text("utf-8"))
    content.pop("backgroundcolor", None)
    for each in content["layers"]:  # Tiled draws the designer's shapes too, and we do not.
        if "objects" in each and each.get("class") != "latchwork":
            each["objects"] = [thing for thing in each["objects"] if "gid" in thing]
    (folder / "clear.tmj").write_text(json.dumps(content))
    picture = tiled.rendered(folder / "clear.tmj", folder)[
        : level.height * SIZE, : level.width * SIZE
    ]
    assert_looks_like(picture[..., :3] * (picture[..., 3:] / 255), level)


@each_kit
def test_arcade_draws_the_art_and_finds_the_entities(drawn_by_arcade, kit):
    level, folder = drawn_by_arcade[kit]
    with Image.open(folder / "level.arcade.png") as picture:
        assert_looks_like(picture, level)
    found = json.loads((folder / "level.arcade.json").read_text("utf-8"))["entities"]
    assert [(name, corners[0]) for name, corners in found] == [
        (each.name, [each.x * SIZE, (level.height - each.y) * SIZE]) for each in level.entities
    ]


@each_kit
def test_the_pygame_page_draws_the_art(saved, kit, monkeypatch):
    pygame, pytmx = pytest.importorskip("pygame"), pytest.importorskip("pytmx")
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    (level, folder), names = saved[kit], {}
    page = (in_arcade.ROOT / "docs" / "engines" / "pygame.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1], names)
    screen = pygame.display.set_mode((level.width * SIZE, level.height * SIZE), depth=32)
    screen.fill("black")
    names["draw_art"](pytmx.load_pygame(str(folder / "level.tmx")), screen)
    assert_looks_like(pygame.surfarray.array3d(screen).swapaxes(0, 1), level)


@each_kit
def test_a_saved_level_parses_and_is_proven_again(saved, kit):
    parser, (level, folder) = pytest.importorskip("pytiled_parser"), saved[kit]
    for path in folder / "level.tmx", folder / "level.tmj":
        [terrain] = (
            each for each in parser.parse_map(path).layers if each.class_ and hasattr(each, "data")
        )
        assert np.array_equal(np.array(terrain.data) > 0, level.tiles > 0)
        assert latchwork.check(path)


def test_unity_skips_none_of_our_layers_and_no_room_is_a_solid_collider(saved):
    root = ElementTree.parse(saved["hidden-layers/r"][1] / "level.tmx").getroot()
    ours = root.findall("*[@class='latchwork']")
    assert [each.get("name") for each in ours] == ["terrain", "rooms", "doors", "entities"]
    assert not any(each.get("visible") for each in ours)
    assert all(each.find("*/*[@name='unity:isTrigger']") is not None for each in ours[1:])


def test_a_property_that_pytmx_would_refuse_gains_a_prefix_in_tmx_alone(saved):
    pytmx, folder = pytest.importorskip("pytmx"), saved["clashing"][1]
    sign = next(o for o in pytmx.TiledMap(str(folder / "level.tmx")).objects if o.type == "sign")
    assert sign.properties["object.type"] == "a"
    assert sign.properties["data"] == "c"
    assert "object.type" not in (folder / "level.tmj").read_text("utf-8")


def test_a_numbered_layer_still_means_what_the_mapping_says_of_its_name(tmp_path):
    for name, opacity in ("a", 1), ("b", 0.5):
        walls = layer("Mauern", CROSS, "#", attributes=f'opacity="{opacity}"')
        tiled.room(tmp_path / f"{name}.tmx", CROSS, layers=[walls])
    keys = "[mapping.layers]\nMauern = '#'\n[room_defaults]\nmin = 1"
    level, path = tiled.recipe(tmp_path, keys).generate(1), tmp_path / "out" / "level.tmj"
    latchwork.save(level, path)
    content = json.loads(path.read_text("utf-8"))
    [second] = (each for each in content["layers"] if each["name"] == "Mauern 2")
    for x, y in (tile for door in level.doors for tile in door.tiles):
        second["data"][y * level.width + x] = tiled.WALL
    path.write_text(json.dumps(content))
    assert not latchwork.check(path, legend=tmp_path / "recipe.toml")
