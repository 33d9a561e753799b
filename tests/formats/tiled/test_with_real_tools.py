"""Tiled itself, pytmx and pytiled-parser as the judges."""

import base64
import gzip
import zlib

import numpy as np
import pytest

import latchwork
from latchwork.art.drawing import FLIP_DIAGONAL, FLIP_X, FLIP_Y, FLIPS, TileLayer
from latchwork.art.object_geometry import position
from latchwork.art.rendering import draw
from latchwork.art.turning import transformed
from latchwork.formats.art_paths import image_files
from latchwork.formats.files import write_whole
from latchwork.formats.level_art import level_art
from latchwork.formats.tiled.reading import read_tiled
from latchwork.formats.tiled.writing import tmj, tmx
from latchwork.geometry import Transform, transforms
from tests.tiled_files import (
    CROSS,
    SIZE,
    box,
    exported,
    layer,
    needs_tiled,
    noise,
    objects,
    properties,
    recipe,
    rendered,
    room,
    tileset,
)

SAMPLES = [
    "arcade/tiled_maps/test_map_7.json",
    "edgar_godot/basic.tmj",
    "edgar_godot/limit.tmj",
    "outside/orthogonal-outside.tmx",
    "perspective_walls/perspective_walls.tmx",
    "sticker-knight/sandbox.tmx",
]
EVERY_TRANSFORM = transforms(turn=True, mirror=True)
HALL = """
    #########
    #.......#
    #.......#
    #.......#
    #.......#
    #.......#
    #########
"""


def busy_room(folder, name="room"):
    """A room with every kind of art that is hard to turn."""
    flipped = {str(n): 3 | n << 29 for n in range(8)}
    noise(folder / "poster.png", 11, 5, seed=1)
    noise(folder / "statue.png", 6, 13, seed=2)
    (folder / "props.tsx").write_text(
        '<tileset name="props" tilewidth="11" tileheight="13" tilecount="2" columns="0" '
        'objectalignment="top"><tileoffset x="1" y="-2"/>'
        '<tile id="2"><image source="poster.png" width="11" height="5"/></tile>'
        '<tile id="9"><image source="statue.png" width="6" height="13"/></tile></tileset>'
    )
    tilesets = {
        1: tileset(folder),
        20: tileset(folder, "trees", '<tileoffset x="-2" y="1"/>', size=(12, 18)),
        40: tileset(folder, "pebbles", "", size=(4, 3)),
        60: "props.tsx",
    }
    blank = "_________\n"
    trees = {"T": 20, "U": 21 | FLIP_X, "V": 22 | FLIP_DIAGONAL, "o": 3, "S": 69}
    return room(
        folder / f"{name}.tmx",
        HALL,
        layer("Flips", blank + "01234567_\n" + blank * 5, gids=flipped),
        '<imagelayer name="Poster" offsetx="3" offsety="17">',
        '<image source="poster.png"/></imagelayer>',
        '<group name="Garden" offsetx="2" offsety="-1">',
        layer("Trees", blank * 3 + "__oTUo___\n___ToV_S_\n" + blank * 2, gids=trees),
        layer("Pebbles", blank * 5 + "_pq______\n" + blank, gids={"p": 40, "q": 41 | FLIP_Y}),
        "</group>",
        objects(
            '<object id="1" gid="62" x="50" y="12" width="22" height="10"/>',
            f'<object id="2" gid="{69 | FLIP_X}" x="55" y="9" width="6" height="13"/>',
            '<object id="3" gid="4" x="9" y="33" width="16" height="8" rotation="90"/>',
            f'<object id="4" gid="{20 | FLIP_DIAGONAL}" x="42" y="50" width="12" height="18"/>',
        ),
        tilesets=tilesets,
    )


def written(drawing, path):
    if path.suffix == ".tmx":
        content, files = tmx(drawing, path.parent)
    else:
        content, files = tmj(drawing, path.parent), {}
    write_whole(files | image_files(drawing, path.parent) | {path: content})
    return path


def solid_part(picture):
    """Without the clear margin that Tiled adds for layers with offsets."""
    rows, columns = picture[..., 3].nonzero()
    return picture[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


@needs_tiled
def test_tiled_draws_a_turned_room_like_its_source_turned_and_so_do_we(tmp_path):
    path = busy_room(tmp_path)
    source, drawing = solid_part(rendered(path, tmp_path)), read_tiled(path)
    for number, transform in enumerate(EVERY_TRANSFORM):
        turned = transformed(drawing, transform)
        output = written(turned, tmp_path / "out" / f"turned.{'tmj' if number % 3 == 2 else 'tmx'}")
        assert np.array_equal(solid_part(rendered(output, tmp_path)), transform.grid(source)), (
            transform
        )
        assert np.array_equal(np.array(draw(turned)), transform.grid(source)), transform


@needs_tiled
def test_each_room_of_a_level_is_drawn_like_its_source_but_for_its_doors(tmp_path):
    source = solid_part(rendered(busy_room(tmp_path), tmp_path))
    keys = "[room_defaults]\nturn = true\nmirror = true\ndoors = 'anywhere'"
    level = recipe(tmp_path, keys, top="walls = 'separate'", rooms=30).generate(1)
    assert {(each.mirror, each.turn) for each in level.rooms} == set(EVERY_TRANSFORM)
    latchwork.save(level, tmp_path / "far" / "away" / "level.tmx")
    whole = solid_part(rendered(tmp_path / "far" / "away" / "level.tmx", tmp_path))
    assert np.array_equal(whole, np.array(draw(level_art(level))))
    doors = np.zeros(whole.shape[:2], bool)
    for x, y in (tile for door in level.doors for tile in door.tiles):
        doors[y * SIZE :, x * SIZE :][:SIZE, :SIZE] = True
    for each in level.rooms:
        wanted = Transform(each.mirror, each.turn).grid(source)
        window = np.s_[
            each.y * SIZE : (each.y + each.height) * SIZE,
            each.x * SIZE : (each.x + each.width) * SIZE,
        ]
        assert np.array_equal(whole[window][~doors[window]], wanted[~doors[window]])


def their_cells(entry):
    """Tiled's gids by cell."""
    found = {}
    for chunk in entry.get("chunks") or [entry]:
        data = chunk["data"]
        if isinstance(data, str):
            unpack = {"zlib": zlib.decompress, "gzip": gzip.decompress}[entry["compression"]]
            data = np.frombuffer(unpack(base64.b64decode(data)), "<u4").tolist()
        for at, gid in enumerate(data):
            if gid:
                found[chunk["x"] + at % chunk["width"], chunk["y"] + at // chunk["width"]] = gid
    return found


@needs_tiled
@pytest.mark.parametrize("sample", SAMPLES)
def test_samples_are_read_as_tiled_reads_them(shared, tmp_path, sample):
    path = shared / "samples" / "tiled" / sample
    theirs, ours = exported(path, tmp_path), read_tiled(path)

    def their_tile(gid):
        owner = max(
            (t for t in theirs["tilesets"] if t["firstgid"] <= gid & ~FLIPS),
            key=lambda t: t["firstgid"],
        )
        return owner["name"], (gid & ~FLIPS) - owner["firstgid"], gid & FLIPS

    def our_tile(gid):
        owner, id = ours.tile(gid)
        return owner.name, id, gid & FLIPS

    cells = [their_cells(entry) for entry in theirs["layers"] if entry["type"] == "tilelayer"]
    left, top = np.min([at for each in cells for at in each], 0) if theirs["infinite"] else (0, 0)
    assert [(t.name, t.count) for t in ours.tilesets] == [
        (t["name"], t["tilecount"]) for t in theirs["tilesets"]
    ]
    for mine, entry in zip(ours.layers, theirs["layers"], strict=True):
        assert (mine.name, mine.visible, mine.opacity) == (
            entry["name"],
            entry["visible"],
            pytest.approx(entry["opacity"]),
        )
        if isinstance(mine, TileLayer):
            assert {
                (x + left, y + top): our_tile(int(mine.cells[y, x]))
                for y, x in np.argwhere(mine.cells)
            } == {at: their_tile(gid) for at, gid in their_cells(entry).items()}
            continue
        for thing, said in zip(mine.objects, entry["objects"], strict=True):
            x, y = position(thing, ours)
            place = x + left * ours.tile_width, y + top * ours.tile_height
            assert (thing.id, thing.name, thing.kind) == (
                said["id"],
                said["name"],
                said.get("type", said.get("class")),
            )
            assert (*place, thing.width, thing.height, thing.rotation) == pytest.approx(
                [said[key] for key in ("x", "y", "width", "height", "rotation")], abs=1e-6
            )
            assert (thing.gid and our_tile(thing.gid)) == (
                "gid" in said and their_tile(said["gid"])
            )
            corners = said.get("polygon") or said.get("polyline") or ()
            assert list(thing.points) == [(corner["x"], corner["y"]) for corner in corners]
            assert {p.name: p.type == "file" or p.value for p in thing.properties} == {
                p["name"]: p["type"] == "file" or p["value"] for p in said.get("properties", ())
            }


@needs_tiled
@pytest.mark.parametrize("sample", SAMPLES[3:])
def test_samples_written_again_look_the_same_to_tiled(shared, tmp_path, sample):
    path = shared / "samples" / "tiled" / sample
    again = written(read_tiled(path), tmp_path / "again.tmx")
    exported(path, tmp_path)  # The rasterizer cannot follow templates by itself.
    assert np.array_equal(rendered(again, tmp_path), rendered(tmp_path / "exported.json", tmp_path))


@pytest.fixture(params=["text rooms", "drawn rooms"])
def level(request, tmp_path):
    if request.param == "text rooms":
        return latchwork.load("crypt").generate(1)
    busy_room(tmp_path)
    sign = box(9, "sign", 2, 2, inside=properties(words="a &lt;b&gt;"))
    room(tmp_path / "cross.tmx", CROSS, objects(sign), properties(name="Cross", music="calm"))
    keys = "[room_defaults]\nturn = true\n[room.room]\ndoors = 'anywhere'\nmin = 2"
    return recipe(tmp_path, keys, rooms=6).generate(1)


def test_pytmx_loads_a_level(level, tmp_path):
    pytmx = pytest.importorskip("pytmx")
    latchwork.save(level, tmp_path / "out" / "level.tmx")
    loaded = pytmx.TiledMap(str(tmp_path / "out" / "level.tmx"))
    solid = np.ones(level.tiles.shape, bool)
    for x, y, gid in loaded.get_layer_by_name("terrain"):
        solid[y, x] = not gid or loaded.get_tile_properties_by_gid(gid).get("solid", False)
    assert np.array_equal(solid, np.array([kind.solid for kind in level.terrain])[level.tiles])
    assert [
        (each.type, each.name, each.x / loaded.tilewidth, each.y / loaded.tileheight)
        for each in loaded.get_layer_by_name("entities")
    ] == [(each.kind, each.name, each.x, each.y) for each in level.entities]
    assert [
        (d.forward, d.back, d.properties.get("spends")) for d in loaded.get_layer_by_name("doors")
    ] == [(door.forward, door.back, door.spends) for door in level.doors]


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_pytiled_parser_loads_a_level(level, tmp_path, ending):
    parser = pytest.importorskip("pytiled_parser")
    path = tmp_path / "out" / f"level.{ending}"
    latchwork.save(level, path)
    loaded, ours = parser.parse_map(path), read_tiled(path)
    theirs = {each.name: each for each in loaded.layers}
    assert [each.name for each in theirs["rooms"].tiled_objects] == [
        r.template for r in level.rooms
    ]
    [terrain] = (each for each in ours.layers if each.name == "terrain")
    assert theirs["terrain"].data == terrain.cells.tolist()
    assert np.array_equal(terrain.cells > 0, level.tiles > 0)
    assert all((path.parent / t.image).is_file() for t in loaded.tilesets.values() if t.image)


@needs_tiled
def test_a_narrow_backdrop_repeats_as_in_tiled(tmp_path):
    noise(tmp_path / "sky.png", 3, 7)
    sky = '<imagelayer repeatx="1" repeaty="1" offsetx="5"><image source="sky.png"/></imagelayer>'
    path = room(tmp_path / "room.tmx", "." * 70, layers=[sky, layer("Walls", "#" + "_" * 69)])
    # Tiled widens its picture by a layer's offset.
    assert np.array_equal(draw(read_tiled(path)), rendered(path, tmp_path)[:, :-5])
