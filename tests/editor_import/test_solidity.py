"""Tiles and objects are solid by their collision shapes, and by their classes' defaults."""

import json
from pathlib import Path

import pytest

import latchwork
from latchwork.art.drawing import FLIP_DIAGONAL, FLIP_X, FLIP_Y
from latchwork.errors import BadInput
from latchwork.formats.tiled.reading import read_tiled
from latchwork.formats.tiled.writing import tmj
from tests.tiled_files import (
    CROSS,
    box,
    layer,
    objects,
    properties,
    read_as,
    recipe,
    room,
    tileset,
)

FAULTS = Path(__file__).parents[1] / "faults" / "editors"
ROCK = 3
WHOLE = '<object id="1" width="8" height="8"/>'
SIDE = "[movement]\nview = 'side'\nheight = 1\n"
MIDDLE = "_______\n_______\n___r___\n_______\n_______"


def rock(shapes=WHOLE, kind="", **said):
    inside = f"{properties(**said)}<objectgroup>{shapes}</objectgroup>"
    return f'<tile id="{ROCK - 1}" type="{kind}">{inside}</tile>'


def project(path, kind="Rock", use="tile", folders=(".",), **members):
    types = {bool: "bool", str: "string"}
    members = [{"name": k, "type": types[type(v)], "value": v} for k, v in members.items()]
    own = {"name": kind, "type": "class", "useAs": [use], "members": members}
    enum = {"name": "Mood", "type": "enum", "values": ["calm"]}
    path.write_text(json.dumps({"folders": folders, "propertyTypes": [own, enum]}))


def with_rock(folder, tile, name="Props", **options):
    rocks = layer(name, MIDDLE, gids={"r": ROCK}, **options)
    return room(folder / "room.tmx", CROSS, rocks, tilesets={1: tileset(folder, inside=tile)})


def middle(folder, keys="", **options):
    return read_as(recipe(folder, keys, **options))[2][1:-1]


@pytest.mark.parametrize("name", ["shape", "class"])
def test_a_map_that_is_barred_by_rocks_cannot_be_won(tmp_path, name):
    path = FAULTS / "solid-by-shape" / f"{name}.tmx"
    assert latchwork.check(path).finishable is False
    (tmp_path / "map.tmj").write_bytes(tmj(read_tiled(path), tmp_path))
    project(tmp_path / "game.tiled-project", solid=True)
    assert latchwork.check(tmp_path / "map.tmj").finishable is False


@pytest.mark.parametrize(
    "shape",
    [
        WHOLE,
        '<object id="1" x="-1" y="-1" width="10" height="10"/>',
        '<object id="1" x="1" y="1" width="2" height="2"><ellipse/></object>',
        '<object id="1" width="1" height="8"/>',
        '<object id="1"><polygon points="0,8 8,0 8,8"/></object>',
        '<object id="1"><polyline points="0,0 8,0 8,8"/></object>',
    ],
    ids=["whole", "overhanging", "pebble", "fence", "slope", "line"],
)
def test_any_shape_walls_its_own_cell_and_no_other(tmp_path, shape):
    with_rock(tmp_path, rock(shape))
    assert read_as(recipe(tmp_path))[1:4] == ["#.....#", "+..#..+", "#.....#"]


@pytest.mark.parametrize(
    ("tile", "options", "keys"),
    [
        (rock(solid=False), {}, ""),
        (rock(walkable=True), {}, ""),
        (rock(kind="Wall", solid=False), {}, ""),
        (rock(), {}, "mapping.tiles.'stone:2' = 'ignore'"),
        (rock(), {}, "mapping.layers.Props = '.'"),
        (rock(), {"inside": properties(collides=False)}, ""),
        (rock(), {"attributes": 'parallaxx="0.5"'}, ""),
        (rock('<object id="1" type="navigation" width="8" height="8"/>'), {}, ""),
        (rock('<object id="1" x="4" y="4"><point/></object>'), {}, ""),
    ],
)
def test_the_designers_property_counts_before_a_shape(tmp_path, tile, options, keys):
    with_rock(tmp_path, tile, **options)
    assert middle(tmp_path, top=keys) == "....."


@pytest.mark.parametrize(
    ("tile", "name", "read"),
    [
        (rock(), "Floor", "#"),
        (rock(kind="floor"), "Props", "#"),
        (rock("", kind="floor", solid=True), "Props", "#"),
        (rock(kind="spikes"), "Props", "x"),
        (rock(kind="chest"), "Props", "$"),
    ],
)
def test_a_shape_is_wall_on_floor_but_not_on_what_a_name_explains(tmp_path, tile, name, read):
    with_rock(tmp_path, tile, name)
    assert middle(tmp_path) == f"..{read}.."


@pytest.mark.parametrize(
    "tile",
    [
        rock(f'<object id="1" width="8" height="2">{properties(one_way=True)}</object>'),
        rock(collides=True, one_way=True),
    ],
)
def test_a_one_way_shape_is_a_platform_from_the_side_and_wall_from_above(tmp_path, tile):
    with_rock(tmp_path, tile)
    assert (middle(tmp_path, SIDE), middle(tmp_path)) == ("..=..", "..#..")


def test_a_low_shape_is_pointed_out_where_the_player_jumps(tmp_path):
    with_rock(tmp_path, rock('<object id="1" y="4" width="8" height="4"/>'))
    assert any("may fall short" in fault.message for fault in recipe(tmp_path, SIDE).faults)
    assert not any("may fall short" in fault.message for fault in recipe(tmp_path).faults)


@pytest.mark.parametrize(
    ("flips", "walls"),
    [(0, {(3, 1)}), (FLIP_X, {(2, 1)}), (FLIP_Y, {(3, 2)}), (FLIP_DIAGONAL, {(2, 2)})],
)
def test_a_large_tile_walls_the_cells_where_its_flipped_shape_lies(tmp_path, flips, walls):
    corner = rock('<object id="1" x="8" width="8" height="8"/>')
    links = {1: tileset(tmp_path), 11: tileset(tmp_path, "big", corner, (16, 16))}
    laid = layer("Props", MIDDLE.replace("_r", "r_"), gids={"r": 10 + ROCK | flips})
    room(tmp_path / "room.tmx", CROSS, laid, tilesets=links)
    read = read_as(recipe(tmp_path))
    assert {(x, y) for y in (1, 2, 3) for x in range(1, 6) if read[y][x] == "#"} == walls


def test_a_tile_objects_shapes_stretch_with_it(tmp_path):
    links = {1: tileset(tmp_path, inside=rock('<object id="1" width="4" height="8"/>'))}
    thing = f'<object id="1" gid="{ROCK}" x="8" y="24" width="32" height="8"/>'
    room(tmp_path / "room.tmx", CROSS, objects(thing), tilesets=links)
    assert middle(tmp_path) == "##..."


def test_a_fence_between_the_cells_centres_is_wall_all_along(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "wall", 3, 1, 0.25, 3)))
    assert [row[1:-1] for row in read_as(recipe(tmp_path))[1:4]] == ["..#.."] * 3


def test_a_class_default_counts_unless_the_tile_or_the_mapping_says_otherwise(tmp_path):
    project(tmp_path / "game.tiled-project", solid=True)
    with_rock(tmp_path / "rooms", rock("", "Rock"))
    assert middle(tmp_path, include="rooms/*.tmx") == "..#.."
    assert middle(tmp_path, "[mapping.tiles]\nRock = '.'", include="rooms/*.tmx") == "....."
    with_rock(tmp_path / "rooms", rock("", "Rock", solid=False))
    assert middle(tmp_path, include="rooms/*.tmx") == "....."


@pytest.mark.parametrize(
    ("use", "read"), [("object", "#...."), ("layer", "..#.."), ("map", ".....")]
)
def test_objects_and_layers_take_the_defaults_that_are_meant_for_them(tmp_path, use, read):
    project(tmp_path / "game.tiled-project", use=use, solid=True)
    rocks = layer("Props", MIDDLE, gids={"r": ROCK}, attributes='class="Rock"')
    room(tmp_path / "room.tmx", CROSS, rocks, objects(box(1, "Rock", 1, 2)))
    assert middle(tmp_path) == read


def test_a_maps_class_gives_its_room_keys(tmp_path):
    project(tmp_path / "game.tiled-project", "Cave", "map", tags="damp")
    room(tmp_path / "room.tmx", attributes='class="Cave"')
    assert recipe(tmp_path).stages[0].kit.templates[0].tags == ("damp",)


def test_the_project_is_one_of_the_recipes_files(tmp_path):
    project(tmp_path / "game.tiled-project", solid=True)
    room(tmp_path / "room.tmx")
    assert str(tmp_path / "game.tiled-project") in recipe(tmp_path).origin.paths


def test_of_two_projects_the_one_that_lists_the_folder_counts(tmp_path):
    with_rock(tmp_path, rock("", "Rock"))
    project(tmp_path / "a.tiled-project", folders=["other"], solid=False)
    project(tmp_path / "b.tiled-project", solid=True)
    assert middle(tmp_path) == "..#.."
    project(tmp_path / "a.tiled-project", solid=False)
    with pytest.raises(BadInput, match="give the class 'Rock' different members"):
        recipe(tmp_path)


@pytest.mark.parametrize("content", ["", "[]", '{"propertyTypes": [{"members": 3}]}'])
def test_a_broken_project_is_named(tmp_path, content):
    room(tmp_path / "room.tmx")
    (tmp_path / "game.tiled-project").write_text(content)
    with pytest.raises(BadInput, match=r"game\.tiled-project: "):
        recipe(tmp_path)


def test_a_wall_that_is_turned_by_any_angle_covers_the_cells_under_it(tmp_path):
    beam = '<object id="1" type="wall" x="12" y="11" width="23" height="1" rotation="45"/>'
    hall = "#.#####\n" + "#.....#\n" * 4 + "#######"
    room(tmp_path / "room.tmx", hall, objects(beam))
    assert read_as(recipe(tmp_path))[1:5] == ["##....#", "#.#...#", "#..#..#", "#.....#"]
