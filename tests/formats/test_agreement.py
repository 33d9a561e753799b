"""What is written agrees with what was proven: each file is read back with the same mapping."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import latchwork
from latchwork.errors import BadInput
from latchwork.formats.editor_checks import designers_symbols
from latchwork.formats.editors import read_drawings
from latchwork.geometry import points
from latchwork.movement.terrain import WALL
from tests.formats.ldtk import judge
from tests.formats.ldtk.projects import project, rule, saved
from tests.tiled_files import (
    CROSS,
    SIZE,
    box,
    layer,
    objects,
    properties,
    recipe,
    room,
    rows,
    tileset,
)

FAULTS = Path(__file__).parents[1] / "faults" / "editors"
TURNING = "[room_defaults]\nturn = true\nmirror = true\n"
SHUT = CROSS.replace("###.###", "#######").replace(".......", "#.....#")
SIDES = {
    SHUT: [(0, 0, 7, 1), (0, 4, 7, 1), (0, 1, 1, 3), (6, 1, 1, 3)],
    CROSS: [
        *((x, y, 3, 1) for x in (0, 4) for y in (0, 4)),
        *((x, y, 1, 1) for x in (0, 6) for y in (1, 3)),
    ],
}
DOORS = {"cut": (SHUT, "doors = 'anywhere'"), "sealed": (CROSS, "")}
SHAPED = """<tile id="2"><objectgroup>
<object x="1" y="1" width="6" height="6"/></objectgroup></tile>
<tile id="3" type="lava"/><tile id="4" type="Player"/><tile id="5" type="ladder"/>"""
TALL = '<tile id="0"><objectgroup><object width="8" height="24"/></objectgroup></tile>'
FORMS = {
    "rectangle": '<object type="wall" x="{x}" y="{y}" width="{w}" height="{h}"/>',
    "rough": '<object type="wall" x="{left}" y="{top}" width="{wide}" height="{high}"/>',
    "rotated": '<object type="wall" x="{right}" y="{y}" width="{h}" height="{w}" rotation="90"/>',
    "ellipse": '<object type="wall" x="{x}" y="{y}" width="{w}" height="{h}"><ellipse/></object>',
    "polygon": '<object type="wall" x="{x}" y="{y}">'
    '<polygon points="0,0 {w},0 {w},{h} 0,{h}"/></object>',
    "tile": '<object type="wall" gid="1" x="{x}" y="{bottom}" width="{w}" height="{h}"/>',
    "shaped tile": '<object gid="3" x="{x}" y="{bottom}" width="{w}" height="{h}"/>',
}


def drawn(form, side):
    x, y, w, h = (cells * SIZE for cells in side)
    rough = {"left": x - 1.5, "top": y - 1.5, "wide": w + 3, "high": h + 3}
    return FORMS[form].format(x=x, y=y, w=w, h=h, right=x + w, bottom=y + h, **rough)


def read_back(loaded, level, path):
    """The symbol grid of each map in the written file, after its top left tile in the level."""
    latchwork.save(level, path)
    corners = [(each.x, each.y) for each in level.rooms] if path.suffix == ".ldtk" else [(0, 0)]
    grids = (designers_symbols(each, loaded.stages[0].settings) for each in read_drawings(path))
    return list(zip(corners, grids, strict=True))


def cells_where(parts, test):
    return {
        (left + x, top + y)
        for (left, top), grid in parts
        for x, y in points(grid.where(*filter(test, grid.symbols)))
    }


def assert_walls_agree(loaded, level, *paths):
    for path in paths:
        walls = cells_where(read_back(loaded, level, path), lambda own: own.terrain == "wall")
        assert walls == set(points(level.tiles == WALL)), path.name


def things(parts, marker):
    """The cells of each of the designer's things that is read as a marker."""
    return [
        [(left + x, top + y) for x, y in mark.cells]
        for (left, top), grid in parts
        for mark in [*grid.things, *grid.doors]
        if marker in (mark.symbol.marker, mark.symbol.item)
    ]


def in_all_transforms(folder, keys, walls, include="*.tmx"):
    loaded = recipe(folder, TURNING + keys, f"walls = '{walls}'", 30, include)
    level = loaded.generate(1)
    assert len({(each.mirror, each.turn) for each in level.rooms}) == 8
    return loaded, level


def lopsided(*more):
    """Objects that make a room differ in each of its transforms."""
    return objects(box(90, "mob", 1, 1), *more, name="more")


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("doors", DOORS)
@pytest.mark.parametrize("form", FORMS)
def test_walls_of_every_shape_agree_with_the_tiles(tmp_path, form, doors, walls):
    text, keys = DOORS[doors]
    shapes = objects(*(drawn(form, side) for side in SIDES[text]))
    links = {1: tileset(tmp_path, inside=SHAPED)}
    room(tmp_path / "room.tmx", text, layers=[shapes, lopsided()], tilesets=links)
    out = tmp_path / "out"
    assert_walls_agree(*in_all_transforms(tmp_path, keys, walls), out / "1.tmx", out / "1.tmj")


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("doors", DOORS)
def test_tiles_with_collision_shapes_agree_even_if_they_are_large(tmp_path, doors, walls):
    text, keys = DOORS[doors]
    links = {1: tileset(tmp_path, inside=SHAPED), 11: tileset(tmp_path, "tall", TALL, (8, 24))}
    grid = [list(row) for row in rows(text)]
    grid[1][0], grid[2][0], grid[3][0] = "..T"
    art = layer("Art", "\n".join(map("".join, grid)), gids={"#": 3, ".": 2, "T": 11})
    room(tmp_path / "room.tmx", text, layers=[art, lopsided()], tilesets=links)
    assert_walls_agree(*in_all_transforms(tmp_path, keys, walls), tmp_path / "out" / "1.tmx")


def test_a_wall_that_reaches_beyond_its_map_does_not_cover_the_next_room(tmp_path):
    sides = [(-2, -2, 11, 3), (-2, 4, 11, 3), (-2, 1, 3, 3), (6, 1, 3, 3), (20, 0, 1, 9)]
    room(tmp_path / "room.tmx", SHUT, layers=[objects(*(drawn("polygon", s) for s in sides))])
    loaded = recipe(tmp_path, "[room_defaults]\ndoors = 'anywhere'", rooms=8)
    assert_walls_agree(loaded, loaded.generate(1), tmp_path / "out" / "1.tmx")


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("resizable", [True, False])
@pytest.mark.parametrize("doors", DOORS)
@pytest.mark.parametrize("in_grid", [0, 2], ids=["entities", "some in the IntGrid"])
def test_wall_entities_agree_with_the_tiles(tmp_path, in_grid, doors, resizable, walls):
    text, keys = DOORS[doors]
    grid = np.array([list(row) for row in rows(text)])
    entities = []
    for x, y, width, height in SIDES[text][in_grid:]:
        grid[y : y + height, x : x + width] = "."
        size = {"width": width * SIZE, "height": height * SIZE, "__pivot": [0.5, 1]}
        px = [(2 * x + width) * SIZE // 2, (y + height) * SIZE]
        entities.append({"__identifier": "Wall", "defUid": 13, "iid": str(px), "px": px} | size)
    grid[1, 1] = "~"
    content = project({"Room": "\n".join(map("".join, grid))}, [rule(23, 3, "#")])
    own = {"uid": 13, "identifier": "Wall", "resizableX": resizable, "maxCount": len(entities)}
    content["defs"]["entities"].append(content["defs"]["entities"][-1] | own)
    content["levels"][0]["layerInstances"][0]["entityInstances"] = entities
    saved(content, tmp_path / "rooms.ldtk")
    paths = tmp_path / "out" / "1.ldtk", tmp_path / "out" / "1.tmx"
    assert_walls_agree(*in_all_transforms(tmp_path, keys, walls, "rooms.ldtk"), *paths)
    written = json.loads(paths[0].read_text("utf-8"))
    assert not judge.faults(written, tmp_path / "out")
    [limit] = (own["maxCount"] for own in written["defs"]["entities"] if own["uid"] == 13)
    assert all(counted([sheet])["Wall"] <= limit for sheet in written["levels"])


def counted(sheets):
    return Counter(own["__identifier"] for sheet in sheets for own in judge.entities(sheet))


@pytest.mark.parametrize("name", ["cut", "sealed"])
def test_a_project_whose_walls_are_all_entities_agrees(tmp_path, name):
    loaded = latchwork.load(FAULTS / "wall-entities" / f"{name}.toml")
    assert_walls_agree(loaded, loaded.generate(1), tmp_path / "1.ldtk", tmp_path / "1.tmx")


@pytest.mark.parametrize("walls", ["shared", "separate"])
@pytest.mark.parametrize("as_object", [False, True])
def test_a_ladder_goes_on_through_its_hatch_and_no_wall_does(tmp_path, walls, as_object):
    shaft = "###.###\n" + "#..H..#\n" * 2 + "...H...\n###.###"
    ladder = (
        objects(box(1, "ladder", 3, 1, 1, 3)) if as_object else layer("A", shaft, gids={"H": 6})
    )
    links = {1: tileset(tmp_path, inside=SHAPED)}
    room(tmp_path / "room.tmx", shaft, ladder, tilesets=links)
    movement = "[movement]\nview = 'side'\nheight = 1"
    loaded = recipe(tmp_path, movement, f"walls = '{walls}'", 8)
    level, path = loaded.generate(1), tmp_path / "out" / "1.tmx"
    assert_walls_agree(loaded, level, path)
    ladders = np.array([kind.ladder for kind in level.terrain])[level.tiles]
    assert any(ladders[y, x] for door in level.doors for x, y in door.tiles)
    read = cells_where(read_back(loaded, level, path), lambda own: own.ladder)
    assert read == set(points(ladders))


@pytest.mark.parametrize(
    ("text", "more", "keys"),
    [
        ("#########\n" + "#~~~.~~~#\n" * 3 + "#########", "", "doors = 'anywhere'"),
        ("###~###\n" + "#.....#\n" * 3 + "###+###", objects(box(1, "door", 3, 0)), ""),
    ],
    ids=["cut beside lava", "marked on lava"],
)
def test_no_doorway_is_drawn_deadly(tmp_path, text, more, keys):
    room(tmp_path / "room.tmx", text, more)
    loaded = recipe(tmp_path, f"[room_defaults]\n{keys}", "walls = 'separate'")
    level = loaded.generate(1)
    read = cells_where(read_back(loaded, level, tmp_path / "out" / "1.tmx"), lambda s: s.deadly)
    assert read == set(points(np.array([kind.deadly for kind in level.terrain])[level.tiles]))


@pytest.mark.parametrize("ending", ["ldtk", "tmx", "tmj"])
def test_a_project_with_a_player_gets_one_on_the_start(tmp_path, ending):
    loaded = latchwork.load(FAULTS / "many-players" / "r.toml")
    for seed in range(1, 6):
        level = loaded.generate(seed)
        parts = read_back(loaded, level, tmp_path / f"{seed}.{ending}")
        assert things(parts, "start") == [[(level.start.x, level.start.y)]]


HOMES = {
    "in every room": "[room.Hall]\nweight = 0",
    "in another room": "[room.Hall]\nrole = 'start'",
    "in no placed room": "[room.Home]\nrole = 'unasked'",
    "beside a text room": "[room.text]\nrole = 'start'\nmap = '''\n##+##\n+...+\n##+##\n'''",
    "with text rooms alone": "[room.Home]\nrole = 'unasked'\n[room.Hall]\nweight = 0\n"
    "[room.text]\nmap = '''\n##+##\n+...+\n##+##\n'''",
}


@pytest.mark.parametrize("home", HOMES)
@pytest.mark.parametrize("player", ["object", "tile"])
def test_a_tiled_start_and_goal_appear_once_where_the_proof_has_them(tmp_path, player, home):
    tile = layer("Tiles", CROSS.replace("#.....#", "#.P...#", 1), gids={".": 2, "P": 5})
    start = tile if player == "tile" else objects(box(1, "Player", 2, 1))
    layers = [layer("Walls", CROSS, "#"), start, objects(box(2, "Exit", 4, 2), name="ends")]
    links = {1: tileset(tmp_path, inside=SHAPED)}
    room(tmp_path / "Home.tmx", layers=layers, tilesets=links)
    room(tmp_path / "Hall.tmx", tilesets=links)
    loaded = recipe(tmp_path, TURNING + HOMES[home], rooms=6)
    for seed in 1, 2, 3:
        latchwork.save(loaded.generate(seed), tmp_path / "out" / f"{seed}.json")
        level = latchwork.load(tmp_path / "out" / f"{seed}.json")
        parts = read_back(loaded, level, tmp_path / "out" / f"{seed}.tmx")
        for end in level.start, level.goal:
            assert things(parts, end.kind) == [[(end.x, end.y)]]


@pytest.mark.parametrize("home", HOMES)
def test_a_tall_player_keeps_its_feet_on_the_start_however_its_room_turns(tmp_path, home):
    content = project({"Home": CROSS.replace(".......", "..@...."), "Hall": CROSS})
    [player] = content["levels"][0]["layerInstances"][0]["entityInstances"]
    player |= {"__pivot": [0.5, 1], "px": [20, 24], "height": 16}
    saved(content, tmp_path / "rooms.ldtk")
    loaded = recipe(tmp_path, TURNING + HOMES[home], "walls = 'separate'", 6, "rooms.ldtk")
    for seed in range(1, 7):
        level, path = loaded.generate(seed), tmp_path / "out" / f"{seed}.ldtk"
        latchwork.save(level, path)
        written = json.loads(path.read_text("utf-8"))
        assert not judge.faults(written, path.parent)
        assert [
            (own["__worldX"] / SIZE, own["__worldY"] / SIZE)
            for sheet in written["levels"]
            for own in judge.entities(sheet)
            if own["__identifier"] == "Player"
        ] == [(level.start.x + 0.5, level.start.y + 1)]


def test_an_entity_that_the_proof_does_not_need_is_kept_to_its_max_count(tmp_path):
    content = project({"Room": CROSS.replace(".......", "..C....")})
    content["defs"]["entities"][1] |= {"maxCount": 2, "limitScope": "PerWorld"}
    saved(content, tmp_path / "rooms.ldtk")
    latchwork.save(recipe(tmp_path, rooms=6, include="rooms.ldtk").generate(1), tmp_path / "1.ldtk")
    assert counted(json.loads((tmp_path / "1.ldtk").read_text("utf-8"))["levels"])["Crate"] == 2


def test_a_door_entity_is_left_only_where_the_level_has_a_door(tmp_path):
    saved(project({"Room": "###.###\n#..C..#\n#.....#\n#..C..#\n###.###"}), tmp_path / "rooms.ldtk")
    keys = "[mapping.objects]\nCrate = 'door'"
    level = recipe(tmp_path, keys, "walls = 'separate'", include="rooms.ldtk").generate(1)
    latchwork.save(level, tmp_path / "1.ldtk")
    sheets = json.loads((tmp_path / "1.ldtk").read_text("utf-8"))["levels"]
    assert counted(sheets)["Crate"] == 2 * len(level.doors)


def test_an_item_that_the_proof_never_saw_is_left_out(tmp_path):
    bow, rope = (properties(item=name) for name in ("bow", "rope"))
    room(
        tmp_path / "room.tmx",
        CROSS,
        objects(box(1, "", 2, 2, inside=bow), box(2, "", 2, 2, inside=rope)),
    )
    loaded = recipe(tmp_path)
    level = loaded.generate(1)
    parts = read_back(loaded, level, tmp_path / "out" / "1.tmx")
    for name in "bow", "rope":
        proven = [[(each.x, each.y)] for each in level.entities if each.name == name]
        assert sorted(things(parts, name)) == sorted(proven)


def test_a_wall_that_has_moved_since_is_not_drawn_over_the_old_proof(tmp_path):
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "wall", 1, 1)))
    level = recipe(tmp_path).generate(1)
    room(tmp_path / "room.tmx", CROSS, objects(box(1, "wall", 3, 1, 1, 3)))
    with pytest.raises(BadInput, match="has changed since the level was made"):
        latchwork.save(level, tmp_path / "out" / "1.tmx")
