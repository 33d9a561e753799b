import re
from base64 import b64decode

import numpy as np
import pytest
from msgspec import structs

import latchwork
from latchwork.art.rendering import draw
from latchwork.errors import BadInput
from latchwork.formats.godot.cells import CELL, tile_map_data
from latchwork.formats.level_art import level_art
from latchwork.movement.terrain import Terrain
from tests.formats.godot.scenes import Call, Scene, cells, tiles
from tests.formats.ldtk.levels import GROW, crypt, recipe, sample

SHAPE = "physics_layer_0/polygon_0/points"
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


def scene_of(level, folder):
    latchwork.save(level, folder / "level.tscn")
    return Scene(folder / "level.tscn")


def tiled_level(folder, extra=""):
    (folder / "cell.tmx").write_text(TILED_ROOM)
    return recipe(folder, extra, text=GROW.replace("*.ldtk", "cell.tmx")).generate(4)


def assert_looks_right(level, folder):
    expected = draw(structs.replace(level_art(level), background="#000000"))
    found = scene_of(level, folder).picture(expected.size, "black")
    assert abs(np.array(found, int) - np.array(expected)).max() <= 2


@pytest.mark.parametrize("name", ["navigation_astar/game", "dynamic_tilemap_layers/world"])
def test_tile_data_of_godots_own_scenes_is_written_again_byte_for_byte(shared, name):
    path = shared / "samples" / "godot" / f"{name}.tscn"
    lines = re.findall(r"^tile_map_data = (.*)$", path.read_text("utf-8"), re.MULTILINE)
    layers = [node for node in Scene(path).nodes.values() if "tile_map_data" in node.body]
    assert lines
    for line, layer in zip(lines, layers, strict=True):
        ours = np.array([(cell[:2], cell[2:]) for cell in cells(layer)], CELL)
        assert tile_map_data(ours) == line
        assert ours.tobytes() == b64decode(line.split('"')[1])[2:]


def test_text_rooms_look_right(tmp_path):
    assert_looks_right(crypt(), tmp_path)


def test_ldtk_rooms_look_right_however_they_turn(tmp_path):
    level = recipe(tmp_path, "room_defaults = { turn = true, mirror = true }").generate(2)
    assert_looks_right(level, tmp_path / "far" / "away")


@pytest.mark.parametrize("extra", ["", "room_defaults = { turn = true, mirror = true }"])
def test_tiled_rooms_look_right_with_large_tiles_groups_and_objects(tmp_path, extra):
    assert_looks_right(tiled_level(tmp_path, extra), tmp_path / "out")


def test_gridvania_looks_right(shared, tmp_path):
    assert_looks_right(sample(shared, tmp_path).generate(1), tmp_path)


def test_exactly_the_solid_tiles_collide_and_each_tile_gives_its_terrain(tmp_path):
    level = crypt()
    found = tiles(scene_of(level, tmp_path).nodes["Terrain"])
    assert set(found) == {(x, y) for y, x in np.argwhere(level.tiles).tolist()}
    square = Call("PackedVector2Array", (-8, -8, 8, -8, 8, 8, -8, 8))
    for (x, y), (*_, data) in found.items():
        terrain = level.terrain[level.tiles[y, x]]
        assert data.get(SHAPE) == (square if terrain.solid else None)
        assert data["custom_data_0"] == terrain.name


def test_a_platform_collides_one_way(tmp_path):
    terrain = (*crypt().terrain[:2], Terrain("ledge", platform=True), *crypt().terrain[3:])
    layer = scene_of(structs.replace(crypt(), terrain=terrain), tmp_path).nodes["Terrain"]
    one_way = {
        data["custom_data_0"]
        for *_, data in tiles(layer).values()
        if "physics_layer_0/polygon_0/one_way" in data
    }
    assert one_way == {"ledge"}


def test_rooms_doors_and_entities_are_nodes_in_groups(tmp_path):
    level = crypt()
    scene = scene_of(level, tmp_path)
    for room, node in zip(level.rooms, scene.group("room"), strict=True):
        shape = scene.nodes[f"Rooms/{node.heading['name']}/Shape"].body
        assert node.pair("position") == (room.x * 16, room.y * 16)
        if room.outline:
            corners = [16 * n for x, y in room.outline for n in (x - room.x, y - room.y)]
            assert list(shape["polygon"].arguments) == corners
        else:
            assert shape["shape"].pair("size") == (room.width * 16, room.height * 16)
        assert node.body["metadata/role"] == room.role
    for door, node in zip(level.doors, scene.group("door"), strict=True):
        rules = [
            node.body.get(f"metadata/{key}") for key in ("facing", "forward", "back", "spends")
        ]
        assert rules == [door.facing, door.forward, door.back, door.spends]
        assert node.pair("position") == tuple(16 * at for at in min(door.tiles))
    markers = [node for node in scene.nodes.values() if node.heading["type"] == "Marker2D"]
    assert [
        (*n.heading["groups"], n.body["metadata/name"], *n.pair("position")) for n in markers
    ] == [(e.kind, e.name, e.x * 16 + 8, e.y * 16 + 8) for e in level.entities]


def test_the_designers_objects_become_nodes_whose_references_stay_in_their_room(tmp_path):
    level = tiled_level(tmp_path)
    scene = scene_of(level, tmp_path / "out")
    named = [
        (n.body.get("metadata/name"), n)
        for p, n in scene.nodes.items()
        if p.startswith("Art/props/")
    ]
    types = {name: node.heading["type"] for name, node in named if name}
    assert types == {
        "lamp": "Sprite2D",
        "zone": "Area2D",
        "pond": "Area2D",
        "beat": "Line2D",
        "spot": "Marker2D",
        "sign": "Label",
    }
    lamps = [node for name, node in named if name == "lamp"]
    assert len(lamps) == len(level.rooms)
    for lamp in lamps:
        group = scene.nodes[lamp.body["metadata/properties"]["lights"].arguments[0]]
        assert np.subtract(lamp.pair("position"), group.pair("position")).tolist() == [0, 16]


def test_a_tile_keeps_its_properties_its_animation_and_a_shape_that_flips_with_it(tmp_path):
    scene = scene_of(tiled_level(tmp_path, "room_defaults.mirror = true"), tmp_path / "out")
    rugs = [node for node in scene.nodes.values() if node.body.get("metadata/name") == "rugs"]
    found = [tile for node in rugs if "tile_set" in node.body for tile in tiles(node).values()]
    ramps = [data for *_, data in found if data.get("custom_data_0") == "ramp"]
    assert {(data.get("flip_h"), data[SHAPE].arguments) for data in ramps} == {
        (None, (-4, -4, 4, -4, -4, 0)),
        (True, (4, -4, -4, -4, 4, 0)),
    }
    assert ramps[0]["custom_data_1"] == {"grip": 2.0}
    moving = next(source for source, *_ in found if "0:0/animation_columns" in source.body)
    assert [moving.body[f"0:0/animation_frame_{n}/duration"] for n in (0, 1)] == [0.1, 0.25]
    assert (moving.pair("margins"), moving.pair("0:0/animation_separation")) == ((0, 8), (1, 0))


@pytest.mark.parametrize(
    "name",
    ['"]\n[node name="Evil" type="Node" parent="."]', 'a\\" b', "../%x:@.y\t\r", "日本語", " "],
)
def test_a_users_names_stay_text(tmp_path, name):
    level = crypt()
    renamed = structs.replace(
        level,
        seed=name,
        rooms=tuple(structs.replace(room, template=name, tags=(name,)) for room in level.rooms[:2]),
        entities=tuple(structs.replace(entity, name=name) for entity in level.entities[:5]),
        terrain=tuple(structs.replace(own, needs=name) for own in level.terrain),
        doors=(),
    )
    scene = scene_of(renamed, tmp_path)
    assert [node.body["metadata/template"] for node in scene.group("room")] == [name] * 2
    assert sum(node.body.get("metadata/name") == name for node in scene.nodes.values()) == 5
    assert "Evil" not in scene.nodes


def test_images_from_outside_a_godot_project_are_copied_into_it(tmp_path):
    level = recipe(tmp_path).generate(1)
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "project.godot").touch()
    inside, outside = (scene_of(level, tmp_path / folder) for folder in ("game/levels", "loose"))
    paths = [
        [s.heading["path"] for s in scene.sections if s.tag == "ext_resource"]
        for scene in (inside, outside)
    ]
    assert all("/" not in path and (inside.folder / path).is_file() for path in paths[0])
    assert "../art/sheet.png" in paths[1]


def test_a_level_too_wide_for_godots_coordinates_is_refused(tmp_path):
    level = structs.replace(crypt(), tiles=np.zeros((3, 40_000), np.uint8))
    with pytest.raises(BadInput, match="limit of 32,768 tiles"):
        latchwork.save(level, tmp_path / "level.tscn")


def test_tile_data_is_a_format_number_and_six_little_endian_shorts_for_each_cell():
    data = tile_map_data(np.array([((1, -2), (3, 4, 5, 258))], CELL))
    assert b64decode(data.split('"')[1]) == bytes.fromhex("0000 0100 feff 0300 0400 0500 0201")
