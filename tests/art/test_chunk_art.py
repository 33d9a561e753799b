import copy
import json

import numpy as np
import pytest

import latchwork
from latchwork import BadInput
from latchwork.art.drawing import TILE_BITS, ObjectLayer, TileLayer
from latchwork.art.object_geometry import cells_under
from latchwork.formats.level_art import level_art
from latchwork.movement.terrain import FLOOR, WALL
from tests import tiled_files as tiled
from tests.formats.ldtk import judge, projects
from tests.tiled_files import SIZE, box, objects, properties

HALL = """
    ####.####
    #.......#
    #.......#
    .........
    #.......#
    #.......#
    ####.####
"""
TURNING = "room_defaults = { turn = true, mirror = true }\n"
LEGEND = 'legend."1" = { chunk = "rocks" }\n'
LADDERS = 'legend.H = { terrain = "vine", ladder = true }\nchunk.rocks = [{ map = "#H.\\n..." }]\n'


def tiled_kit(folder):
    """Two patches touch. One is marked by a property, and one by its name in the legend."""
    marks = box(1, "", 1, 1, 3, 2, inside=properties(chunk="rocks")), box(2, "Rocks", 4, 1, 3, 2)
    tiled.room(folder / "hall.tmx", HALL, objects(*marks))
    things = objects(box(1, "mob", 2, 0, name="rat"), box(2, "start", 0, 1))
    own = properties(chunk="rocks", mirror=True)
    tiled.room(folder / "boulder.tmx", "#..\n...", own, things)


def layer(art, name):
    return next(each for each in art.layers if each.name == name and isinstance(each, TileLayer))


def cells(art, kind):
    things = (o for each in art.layers if isinstance(each, ObjectLayer) for o in each.objects)
    middles = (
        cells_under(o, ObjectLayer(name="", objects=()), art) for o in things if o.kind == kind
    )
    return sorted(cell for under in middles for cell in under)


def spots(level, *names):
    return sorted((entity.x, entity.y) for entity in level.entities if entity.name in names)


def test_a_tiled_chunk_brings_its_tiles_and_objects_and_the_marks_go(tmp_path):
    tiled_kit(tmp_path)
    recipe = tiled.recipe(tmp_path, top=TURNING + LEGEND)
    assert not recipe.faults
    for seed in range(4):
        latchwork.save(recipe.generate(seed), tmp_path / "level.json")
        level = latchwork.load_level(tmp_path / "level.json")
        art = level_art(level)
        assert len(level.chunks) == 2 * len(level.rooms)
        assert np.array_equal(layer(art, "Walls").cells != 0, level.tiles == WALL)
        assert cells(art, "mob") == spots(level, "mob")
        assert cells(art, "start") == [(level.start.x, level.start.y)]
        assert cells(art, "Rocks") == cells(art, "") == []
    latchwork.save(level, tmp_path / "out" / "level.tmx")
    assert latchwork.check(tmp_path / "out" / "level.tmx")


def test_tiles_that_mark_a_patch_give_way_to_floor_and_a_text_chunk_is_painted(tmp_path):
    marked = HALL.replace("#.......#", "#.aaa...#", 2)
    tiled.room(tmp_path / "hall.tmx", marked, tiled.layer("Rocks", marked, "a"))
    level = tiled.recipe(tmp_path, top=TURNING + LEGEND + LADDERS).generate(1)
    art = level_art(level)
    assert not layer(art, "Rocks").cells.any()
    assert np.array_equal(layer(art, "Walls").cells != 0, level.tiles == WALL)
    assert np.array_equal(layer(art, "chunk terrain").cells != 0, level.tiles > FLOOR)
    assert (layer(art, "Tiles").cells & TILE_BITS)[level.tiles >= FLOOR].all()


def test_a_drawn_chunk_lies_on_a_text_room(tmp_path):
    tiled_kit(tmp_path)
    room = 'room.yard.map = "###+###\\n#.111.#\\n+.111.+\\n#.....#\\n###+###"\n'
    level = tiled.recipe(tmp_path, top=TURNING + LEGEND + room, include="boulder.tmx").generate(1)
    assert np.count_nonzero(layer(level_art(level), "Walls").cells) == len(level.rooms)
    with pytest.raises(BadInput, match="LDtk cannot hold"):
        latchwork.save(level, tmp_path / "level.ldtk")


def test_a_drawn_chunk_may_hold_drawn_and_text_chunks(tmp_path):
    tiled_kit(tmp_path)
    inner = objects(box(1, "", 1, 0, 2, 1, inside=properties(chunk="pebble")))
    tiled.room(tmp_path / "boulder.tmx", "#..\n...", properties(chunk="rocks", mirror=True), inner)
    tiled.room(tmp_path / "pebble.tmx", ".#", properties(chunk="pebble"))
    level = tiled.recipe(
        tmp_path, top=f'{TURNING}{LEGEND}chunk.pebble = [{{ map = "#." }}]'
    ).generate(1)
    art = level_art(level)
    walls = np.count_nonzero(
        [layer(art, name).cells for name in ("Walls", "chunk terrain")], axis=0
    )
    assert np.array_equal(walls, level.tiles == WALL)


def test_a_room_and_a_chunk_can_each_be_checked_alone(tmp_path):
    tiled_kit(tmp_path)
    assert latchwork.check(tmp_path / "hall.tmx")
    assert latchwork.check(tmp_path / "boulder.tmx")


def test_a_drawn_chunk_has_no_door_and_no_keys_of_a_room(tmp_path):
    tiled_kit(tmp_path)
    with pytest.raises(BadInput, match=r"boulder\.tmx.*no `min`"):
        tiled.recipe(tmp_path, top="room.boulder.min = 1")
    tiled.room(tmp_path / "boulder.tmx", "#..\n..+", properties(chunk="rocks"))
    with pytest.raises(BadInput, match=r"boulder\.tmx.*has no doors"):
        tiled.recipe(tmp_path)


def ldtk_kit(decor):
    content = projects.project({"Hall": HALL, "Boulder": f"#L{decor}\n.C."})
    name = projects.field_def(35, "chunk", "String")
    content["defs"]["levelFields"].append(name)
    mark = copy.deepcopy(content["defs"]["entities"][2]) | {"uid": 13, "identifier": "Rocks"}
    content["defs"]["entities"].append(mark | {"resizableX": True, "resizableY": True})
    hall, boulder = content["levels"]
    hall["fieldInstances"].append(projects.field(name, None))
    boulder["fieldInstances"].append(projects.field(name, "Rocks", "Rocks"))
    hall["layerInstances"][0]["entityInstances"] = [
        {"__identifier": "Rocks", "defUid": 13, "iid": f"mark{x}", "px": [x * SIZE, SIZE]}
        | {"width": 3 * SIZE, "height": 2 * SIZE}
        for x in (1, 4)
    ]
    return content


@pytest.mark.parametrize(
    ("decor", "turning"), [(",", "room_defaults.mirror = true\n"), (".", TURNING)]
)
def test_an_ldtk_chunk_becomes_part_of_its_room_and_the_rules_run_again(tmp_path, decor, turning):
    projects.saved(ldtk_kit(decor), tmp_path / "rooms.ldtk")
    keys = f'include = ["rooms.ldtk"]\n{turning}{LEGEND}room.Boulder.mirror = true\n'
    (tmp_path / "game.toml").write_text(f'{keys}mapping.objects.Crate = "$"\n[grow]')
    level = latchwork.load(tmp_path / "game.toml").generate(2)
    assert cells(level_art(level), "Crate") == spots(level, "item")
    latchwork.save(level, tmp_path / "level.ldtk")
    written = json.loads((tmp_path / "level.ldtk").read_text())
    assert list(judge.faults(written, tmp_path)) == []
    crates = []
    for room, own in zip(level.rooms, written["levels"], strict=True):
        tiles = level.tiles[room.y : room.y + room.height, room.x : room.x + room.width]
        assert np.array_equal(judge.int_grid(judge.layer_named(own, "Walls")) == 1, tiles == WALL)
        assert len(judge.layer_named(own, "Decor")["gridTiles"]) == 2 * (decor == ",")
        if not room.mirror:
            assert not list(judge.stale_tiles(own, written["defs"])) or room.turn == 180
        things = judge.layer_named(own, "Things")["entityInstances"]
        things = [e for e in things if e["__identifier"] != "Player"]
        assert sorted(e["__identifier"] for e in things) == ["Crate", "Crate", "Pulley", "Pulley"]
        own_crates = [e for e in things if e["__identifier"] == "Crate"]
        opened = [judge.fields(e)["opens"][0]["entityIid"] for e in things if e not in own_crates]
        assert sorted(opened) == sorted(crate["iid"] for crate in own_crates)
        crates += [(room.x + e["__grid"][0], room.y + e["__grid"][1]) for e in own_crates]
    assert sorted(crates) == spots(level, "item")
