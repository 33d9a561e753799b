"""Exported scenes, as real Godot loads and draws them."""

import json

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork.art.rendering import draw
from latchwork.formats.level_art import level_art
from latchwork.movement.terrain import Terrain
from tests.formats.ldtk.levels import GROW, crypt, recipe, sample
from tests.furnish.test_game_data import directed
from tests.godot.engine import HERE, ROOT, run_in_godot
from tests.kits import grown
from tests.towers import tower

SHARED = ROOT.parent / "shared"
TURNING = "room_defaults = { turn = true, mirror = true }"
NAMES = ['"]\n[node name="Evil" type="Node" parent="."]', 'a\\" b', "../%x:@.y\t\r", "日本語", " "]
ONLY_DRAWN = ("crypt", "ldtk", "turned tiled", "gridvania")
RING = """
    ####+####
    #.......#
    #.#####.#
    +.#   #.+
    #.#####.#
    #.......#
    ####+####
"""
TILED_ROOM = """<map orientation="orthogonal" width="6" height="5" tilewidth="8" tileheight="8">
<tileset firstgid="1" name="sheet" tilewidth="8" tileheight="8">
 <image source="art/sheet.png" width="32" height="16"/>
 <tile id="1" type="ramp"><properties><property name="grip" type="float" value="2"/></properties>
  <objectgroup><object id="1" x="0" y="0"><polygon points="0,0 8,0 0,4"/></object></objectgroup>
 </tile>
 <tile id="4"><animation><frame tileid="4" duration="100"/><frame tileid="6" duration="250"/>
 </animation></tile>
</tileset>
<tileset firstgid="9" name="tall" tilewidth="8" tileheight="16"><tileoffset x="2" y="-2"/>
 <image source="art/sheet.png" width="32" height="16"/></tileset>
<layer name="walls" width="6" height="5"><data encoding="csv">
1,1,0,1,1,1, 1,0,0,0,0,1, 0,0,0,0,0,0, 1,0,0,0,0,1, 1,1,1,0,1,1</data></layer>
<group name="extras" offsetx="1" opacity="0.5">
 <layer name="rugs" width="6" height="5" tintcolor="#ff8080"><data encoding="csv">
 0,0,0,0,0,0, 0,2,5,0,0,0, 0,0,0,0,0,0, 0,0,0,0,10,0, 0,0,0,0,0,0</data></layer></group>
<objectgroup name="props">
 <object id="1" name="lamp" gid="3" x="8" y="32" width="16" height="8">
  <properties><property name="lights" type="object" value="2"/></properties></object>
 <object id="2" name="zone" x="8" y="8" width="16" height="8"/>
 <object id="3" name="pond" x="8" y="8" width="16" height="8"><ellipse/></object>
 <object id="4" name="beat" x="8" y="8"><polyline points="0,0 8,8"/></object>
 <object id="5" name="spot" x="9" y="9"><point/></object>
 <object id="6" name="sign" x="8" y="8" width="16" height="8"><text>"Mind" the gap</text></object>
</objectgroup></map>"""


def tiled_level(folder, extra=""):
    (folder / "cell.tmx").write_text(TILED_ROOM)
    return recipe(folder, extra, text=GROW.replace("*.ldtk", "cell.tmx")).generate(4)


def renamed(name):
    level = tower()
    return structs.replace(
        level,
        seed=name,
        rooms=tuple(structs.replace(room, template=name, tags=(name,)) for room in level.rooms),
        entities=tuple(structs.replace(entity, name=name) for entity in level.entities),
        terrain=tuple(structs.replace(own, needs=name) for own in level.terrain),
    )


@pytest.fixture(scope="module")
def levels(tmp_path_factory):
    def folder():
        return tmp_path_factory.mktemp("rooms")

    with_data = directed().generate(1)
    rooms = tuple(structs.replace(r, area="<caves>") if r.id % 2 else r for r in with_data.rooms)
    ledges = (*tower().terrain[:2], Terrain("ledge", platform=True))
    made = {
        "crypt": crypt(),
        "ldtk": recipe(folder(), TURNING).generate(2),
        "tiled": tiled_level(folder()),
        "mirrored tiled": tiled_level(folder(), "room_defaults.mirror = true"),
        "turned tiled": tiled_level(folder(), TURNING),
        "data": structs.replace(with_data, rooms=rooms),
        "locks": latchwork.load(ROOT / "godot" / "demo" / "top_down.json"),
        "ledges": tower(terrain=ledges),
        "ring": grown({"ring": {"map": RING}}).generate(1),
        "players": latchwork.load(HERE.parent / "faults/editors/many-players/r.toml").generate(1),
    }
    if SHARED.is_dir():
        made["gridvania"] = sample(SHARED, folder()).generate(1)
    return made | {name: renamed(name) for name in NAMES}


@pytest.fixture(scope="module")
def loaded(levels, tmp_path_factory):
    folder, scenes = tmp_path_factory.mktemp("game"), {}
    (folder / "project.godot").touch()
    for number, (name, level) in enumerate(levels.items()):
        path, art = f"levels/{number}/level.tscn", level_art(level)
        latchwork.save(level, folder / path)
        size = level.width * art.tile_width, level.height * art.tile_height
        scenes[name] = {"path": f"res://{path}", "size": size, "described": name not in ONLY_DRAWN}
    (folder / "scenes.json").write_text(json.dumps(scenes))
    return run_in_godot(folder, (HERE / "scenes.gd").read_text("utf-8"))


def group(nodes, name):
    return {path: node for path, node in nodes.items() if name in node["groups"]}


def of_type(nodes, name):
    return [node for node in nodes.values() if node["type"] == name]


@pytest.mark.parametrize("name", [*ONLY_DRAWN, "tiled"])
def test_it_looks_as_our_own_picture_does(levels, loaded, name):
    if name not in levels:
        pytest.skip("../shared is absent")
    expected = draw(structs.replace(level_art(levels[name]), background="#000000"))
    assert abs(np.array(loaded.picture(name), int) - np.array(expected)).max() <= 2


@pytest.mark.parametrize("name", ["data", "locks", "ledges"])
def test_each_tile_gives_its_terrain_and_collides_if_it_should(levels, loaded, name):
    level, square = levels[name], [[-8, -8], [8, -8], [8, 8], [-8, 8]]
    found = {tuple(tile["cell"]): tile for tile in loaded.reports[name]["Terrain"]["tiles"]}
    assert set(found) == {(x, y) for y, x in np.argwhere(level.tiles).tolist()}
    for (x, y), tile in found.items():
        terrain = level.terrain[level.tiles[y, x]]
        assert tile["shape"] == (square if terrain.solid or terrain.platform else None)
        assert (tile["name"], tile["one_way"]) == (terrain.name, terrain.platform)
        assert tile["data"] == (terrain.data or {})


@pytest.mark.parametrize("name", ["data", "locks"])
def test_rooms_doors_and_entities_are_nodes_in_groups(levels, loaded, name):
    level, nodes = levels[name], loaded.reports[name]
    for room, (path, node) in zip(level.rooms, group(nodes, "room").items(), strict=True):
        shape = nodes[f"{path}/Shape"]
        assert (node["position"], node["meta"]["role"]) == ([room.x * 16, room.y * 16], room.role)
        if room.outline:
            assert shape["polygon"] == [[16 * x, 16 * y] for x, y in room.corners]
        else:
            assert shape["size"] == [room.width * 16, room.height * 16]
    for door, node in zip(level.doors, group(nodes, "door").values(), strict=True):
        rules = [node["meta"].get(key) for key in ("facing", "forward", "back", "spends")]
        assert rules == [door.facing, door.forward, door.back, door.spends]
        assert node["position"] == [16 * at for at in min(door.tiles)]
    assert [
        (*n["groups"], n["meta"]["name"], *n["position"]) for n in of_type(nodes, "Marker2D")
    ] == [(e.kind, e.name, e.x * 16 + 8, e.y * 16 + 8) for e in level.entities]


def test_each_floor_and_each_end_of_a_portal_is_an_area(loaded):
    nodes = loaded.reports["ledges"]
    assert [node["position"] for node in group(nodes, "floor").values()] == [[0, 0], [320, 0]]
    assert [(n["position"], n["meta"]["to"]) for n in group(nodes, "portal").values()] == [
        ([16 * n for n in here], [16 * n + 8 for n in there])
        for portal in tower().portals
        for here, there in (portal.tiles, portal.tiles[::-1])
    ]


def test_the_games_own_data_is_metadata(levels, loaded):
    level, nodes = levels["data"], loaded.reports["data"]
    areas = (node for name in ("room", "door") for node in group(nodes, name).values())
    parts = (*level.rooms, *level.doors, *level.entities)
    for part, node in zip(parts, (*areas, *of_type(nodes, "Marker2D")), strict=True):
        for key in "data", "area", "facing":
            assert node["meta"].get(key) == getattr(part, key, None)


def test_a_room_with_a_hole_is_made_of_rectangles(loaded):
    nodes, covered = loaded.reports["ring"], np.zeros((7, 9), int)
    for shape in (node for path, node in nodes.items() if path.startswith("Rooms/ring_0/")):
        size, middle = np.array(shape["size"]), np.array(shape["position"])
        (left, top), (right, bottom) = (((middle + n * size / 2) / 16).astype(int) for n in (-1, 1))
        covered[top:bottom, left:right] += 1
    assert covered.tolist() == [[c != " " for c in row.strip()] for row in RING.strip().split("\n")]


def test_the_designers_objects_become_nodes_whose_references_stay_in_their_room(levels, loaded):
    nodes = loaded.reports["tiled"]
    props = [n for path, n in nodes.items() if path.startswith("Art/props/") and n["meta"]]
    assert {node["meta"]["name"]: node["type"] for node in props} == {
        "lamp": "Sprite2D",
        "zone": "Area2D",
        "pond": "Area2D",
        "beat": "Line2D",
        "spot": "Marker2D",
        "sign": "Label",
    }
    assert {node["text"] for node in of_type(nodes, "Label")} == {'"Mind" the gap'}
    lamps = [node for node in props if node["meta"]["name"] == "lamp"]
    assert len(lamps) == len(levels["tiled"].rooms)
    for lamp in lamps:
        zone = nodes[lamp["meta"]["properties"]["lights"]]
        assert np.subtract(lamp["position"], zone["position"]).tolist() == [0, 16]


def test_a_tile_keeps_its_properties_its_animation_and_a_shape_that_flips_with_it(loaded):
    layers = of_type(loaded.reports["mirrored tiled"], "TileMapLayer")
    tiles = [tile for own in layers if own["meta"].get("name") == "rugs" for tile in own["tiles"]]
    ramps = [tile for tile in tiles if tile["class"] == "ramp"]
    assert {tile["flip_h"]: tile["shape"] for tile in ramps} == {
        False: [[-4, -4], [4, -4], [-4, 0]],
        True: [[4, -4], [-4, -4], [4, 0]],
    }
    assert ramps[0]["properties"] == {"grip": 2.0}
    assert [[[0, 8], 100], [[16, 8], 250]] in [tile["frames"] for tile in tiles]


def test_a_project_with_a_player_gets_one_on_the_start(levels, loaded):
    nodes, start = loaded.reports["players"].values(), levels["players"].start
    [player] = (node for node in nodes if node["meta"].get("class") == "Player")
    assert player["position"] == [start.x * 8, start.y * 8]


@pytest.mark.parametrize("name", NAMES)
def test_a_users_names_stay_text(loaded, name):
    nodes = loaded.reports[name]
    assert [node["meta"]["template"] for node in group(nodes, "room").values()] == [name] * 5
    assert [node["meta"]["name"] for node in of_type(nodes, "Marker2D")] == [name] * 5
    assert "Evil" not in nodes
