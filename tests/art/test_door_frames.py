"""A room whose doors were sealed or cut must look like one that was drawn so."""

import numpy as np
import pytest

from latchwork.art.drawing import TILE_BITS, ObjectLayer
from latchwork.art.rendering import draw
from latchwork.formats.level_art import level_art
from latchwork.geometry import Transform, points, shifted
from latchwork.movement.terrain import WALL
from tests import tiled_files as tiled
from tests.art.test_composing import tiles
from tests.formats.ldtk import judge, projects
from tests.formats.ldtk import levels as ldtk

HALL = """
    _____________
    _####..#####_
    _#.........#_
    _#.........#_
    _..........._
    _#.........#_
    _#.........#_
    _#.........#_
    _#####..####_
    _____________
"""
MARKS = np.array([list(row) for row in tiled.rows(HALL)])
TOP, SHADOW, GROUND = 17, 18, 19


def by_hand(solid, own):
    """A designer's layers: walls that join their neighbours, with tops above and shadows below."""
    sides = (
        shifted(solid, *step) << bit for bit, step in enumerate([(0, -1), (1, 0), (0, 1), (-1, 0)])
    )
    walls = solid * (1 + sum(sides))
    return {
        "Ground": own * GROUND,
        "Shade": (own & ~solid & shifted(solid, 0, -1)) * SHADOW,
        "Walls": walls,
        "Tops": (~solid & shifted(solid, 0, 1)) * TOP,
    }


def hall(folder, *more, marks=MARKS):
    layers = []
    for name, gids in by_hand(marks == "#", marks != "_").items():
        text = "\n".join("".join(chr(ord("a") + gid) for gid in row) for row in gids.tolist())
        layers.append(tiled.layer(name, text, gids={chr(ord("a") + n): n for n in range(25)}))
    sheet = {1: tiled.tileset(folder, inside="", count=24)}
    tiled.room(folder / "room.tmx", HALL, *more, layers=layers, tilesets=sheet)


def top_cells(art):
    """Where wall tops show, as tiles or as objects, which may lie above the map."""
    cells = {(x, y) for y, x in np.argwhere(tiles(art, "Tops")).tolist()}
    things = (o for each in art.layers if isinstance(each, ObjectLayer) for o in each.objects)
    return cells | {
        (o.x // tiled.SIZE, o.y // tiled.SIZE) for o in things if o.gid & TILE_BITS == TOP
    }


@pytest.mark.parametrize("keys", ["", "mirror = true", "doors = 'anywhere'"])
def test_no_jamb_stays_at_a_sealed_door_and_shadows_and_tops_follow_the_wall(tmp_path, keys):
    hall(tmp_path)
    level = tiled.recipe(tmp_path, f"[room_defaults]\n{keys}", top="walls = 'separate'").generate(1)
    art, tops = level_art(level), set()
    for room in level.rooms:
        window = np.s_[room.y : room.y + room.height, room.x : room.x + room.width]
        as_drawn = Transform(room.mirror, 0).grid
        solid = np.pad(as_drawn(level.tiles[window] == WALL), 1)
        wanted = by_hand(solid, MARKS != "_")
        for name in "Shade", "Walls":
            assert np.array_equal(as_drawn(tiles(art, name)[window]), wanted[name][1:-1, 1:-1])
        rows, columns = as_drawn(wanted["Tops"]).nonzero()
        tops |= set(zip(columns + room.x - 1, rows + room.y - 1, strict=True))
    assert top_cells(art) == tops


def dressed(tmp_path, *more, keys=""):
    """A level of halls that have more layers, and those of its rooms whose north door is sealed."""
    hall(tmp_path, *more)
    level = tiled.recipe(tmp_path, keys, top="walls = 'separate'").generate(1)
    sealed = [room for room in level.rooms if level.tiles[room.y, room.x + 4] == WALL]
    assert sealed
    return level_art(level), sealed


def test_a_door_post_goes_but_a_torch_and_a_crate_stay(tmp_path):
    rows = ["_" * 13, "__t_t__j_____", "____b________", *["_" * 13] * 7]
    art, sealed = dressed(tmp_path, tiled.layer("Deco", "\n".join(rows)))
    for room in sealed:
        deco = tiles(art, "Deco")[room.y :, room.x :]
        assert (deco[0, 3], deco[0, 6], deco[1, 3]) == (tiled.TORCH, 0, tiled.BARS)


def test_the_frame_stays_around_the_designers_own_art_for_a_sealed_door(tmp_path):
    rows = ["_" * 13, "_____bb______", *["_" * 13] * 8]
    art, sealed = dressed(tmp_path, tiled.layer("Sealed", "\n".join(rows)))
    jamb = by_hand(MARKS == "#", MARKS != "_")["Walls"][1, 4]
    assert {tiles(art, "Walls")[room.y, room.x + 3] for room in sealed} == {jamb}


def test_scenery_around_a_room_still_gives_way_to_its_neighbours(tmp_path):
    art, _ = dressed(tmp_path, tiled.layer("Trees", HALL, "_", gids={"_": 20}))
    assert not any(isinstance(each, ObjectLayer) and each.name == "Trees" for each in art.layers)


def test_the_picture_has_room_for_the_tops_of_the_highest_walls(tmp_path):
    art, _ = dressed(tmp_path)
    picture = np.array(draw(art, headroom=tiled.SIZE))
    assert picture[: tiled.SIZE].any()
    assert np.array_equal(picture[tiled.SIZE :], draw(art))


def test_hand_laid_tiles_in_ldtk_lose_their_jambs_and_keep_their_tops(tmp_path):
    content = projects.project({"Hall": HALL}, rules=[])
    drawn = by_hand(MARKS == "#", MARKS != "_")
    gids = drawn["Walls"] + drawn["Tops"]
    content["defs"]["tilesets"][0] |= {"pxHei": 5 * projects.SIZE}
    content["levels"][0]["layerInstances"][1]["gridTiles"] = [
        projects.tile(gids.item(y, x), x, y, [y * 13 + x]) for x, y in points(gids > 0)
    ]
    level = ldtk.recipe(tmp_path, content=content).generate(1)
    sheets = ldtk.written(level, tmp_path / "out" / "level.ldtk")["levels"]
    for room, sheet in zip(level.rooms, sheets, strict=True):
        solid = np.pad(level.tiles[room.y :, room.x :][:8, :11] == WALL, 1)
        wanted = by_hand(solid, MARKS != "_")
        wanted = wanted["Walls"] + wanted["Tops"]
        laid = judge.layer_named(sheet, "Decor")["gridTiles"]
        assert {tile["d"][0]: tile["t"] for tile in laid} == {
            y * 13 + x: wanted[y, x] for x, y in points(wanted > 0)
        }


def test_a_jamb_stays_if_the_plain_wall_is_an_object_and_has_no_tile_to_give(tmp_path):
    jambs = "___j_j___\n" + "#_______#\n" * 2 + "_________\n" + "#_______#\n" * 2 + "####_####"
    walls = tiled.objects(tiled.box(1, "wall", 0, 0, 3), tiled.box(2, "wall", 6, 0, 3))
    tiled.room(tmp_path / "room.tmx", jambs, walls, layers=[tiled.layer("Walls", jambs)])
    level = tiled.recipe(tmp_path, top="walls = 'separate'").generate(1)
    assert any(level.tiles[room.y, room.x + 4] == WALL for room in level.rooms)
    laid = tiles(level_art(level), "Walls")
    assert all(laid[room.y, room.x + x] for room in level.rooms for x in (3, 5))
