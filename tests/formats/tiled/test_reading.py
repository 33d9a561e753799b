import base64
import gzip
import json
import tracemalloc
import zlib
from functools import partial

import numpy as np
import pytest
import zstandard
from msgspec.structs import replace

from latchwork.art.drawing import FLIP_X, Property
from latchwork.art.object_geometry import position
from latchwork.errors import BadInput
from latchwork.formats.files import write_whole
from latchwork.formats.tiled.cells import decoded
from latchwork.formats.tiled.reading import read_tiled
from latchwork.formats.tiled.schema import LayerEntry, LayerPart
from latchwork.formats.tiled.writing import tmj, tmx
from tests.tiled_files import (
    RICH_OBJECTS,
    RICH_TILES,
    SIZE,
    layer,
    noise,
    objects,
    properties,
    room,
    tileset,
)

GIDS = [[1, 0, 2], [3 | FLIP_X, 8, 0]]
FLAT = [gid for row in GIDS for gid in row]
PACKERS = {
    "": bytes,
    "zlib": zlib.compress,
    "gzip": partial(gzip.compress, mtime=0),
    "zstd": zstandard.compress,
}


def packed(compression, content=None):
    return base64.b64encode(
        PACKERS[compression](content or np.array(FLAT, "<u4").tobytes())
    ).decode()


def with_data(folder, data, attributes="", size='width="3" height="2"'):
    layers = [f'<layer name="Walls" {size}>{data}</layer>']
    return room(folder / "room.tmx", "...\n...", layers=layers, attributes=attributes)


def json_map(folder, *layers, **keys):
    tilesets = [{"firstgid": 1, "source": tileset(folder)}]
    size = {"width": 3, "height": 2, "tilewidth": SIZE, "tileheight": SIZE}
    (folder / "room.tmj").write_text(
        json.dumps({**size, "tilesets": tilesets, "layers": layers, **keys})
    )
    return folder / "room.tmj"


def refusal(path):
    with pytest.raises(BadInput) as caught:
        read_tiled(path)
    return str(caught.value)


@pytest.mark.parametrize(
    "data",
    [
        '<data encoding="csv">\r\n1, 0, 2,\r\n2147483651,8,0\r\n</data>',
        "<data>"
        + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in FLAT)
        + "</data>",
        *(f'<data encoding="base64" compression="{c}">\n {packed(c)}\n</data>' for c in PACKERS),
    ],
)
def test_every_encoding_of_tmx_gives_the_same_cells(tmp_path, data):
    assert read_tiled(with_data(tmp_path, data)).layers[0].cells.tolist() == GIDS


@pytest.mark.parametrize(
    "data",
    [
        {"data": FLAT},
        *({"encoding": "base64", "compression": c, "data": packed(c)} for c in PACKERS),
    ],
)
def test_every_encoding_of_tmj_gives_the_same_cells(tmp_path, data):
    path = json_map(tmp_path, {"type": "tilelayer", "width": 3, "height": 2, **data})
    assert read_tiled(path).layers[0].cells.tolist() == GIDS


@pytest.mark.parametrize("make", [json_map, lambda folder: room(folder / "room.tmx")])
def test_a_byte_order_mark_and_blank_lines_change_nothing(tmp_path, make):
    path = make(tmp_path)
    clean = read_tiled(path).digest
    path.write_bytes(b"\xef\xbb\xbf\r\n" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_tiled(path).digest == clean


def test_an_infinite_map_is_cut_to_its_tiles_and_its_objects_follow(tmp_path):
    chunks = (
        '<chunk x="-4" y="-2" width="2" height="2">0,0,0,1</chunk>'
        '<chunk x="0" y="0" width="2" height="2">2,0,0,0</chunk>'
    )
    layers = [
        f'<layer name="Walls" width="30" height="20"><data encoding="csv">{chunks}</data></layer>',
        '<layer name="Empty" width="30" height="20"><data encoding="csv"/></layer>',
        objects(f'<object id="1" x="{-3 * SIZE}" y="0"/>'),
    ]
    drawing = read_tiled(room(tmp_path / "room.tmx", layers=layers, attributes='infinite="1"'))
    walls, empty, things = drawing.layers
    assert walls.cells.tolist() == [[1, 0, 0, 0], [0, 0, 0, 2]]
    assert empty.cells.tolist() == [[0] * 4] * 2
    assert (things.objects[0].x, things.objects[0].y) == (0, SIZE)


@pytest.mark.parametrize("ending", ["tx", "tj"])
def test_a_template_counts_its_own_gids_and_an_instance_overrides_it(tmp_path, ending):
    tileset(tmp_path / "props", "urns")
    contents = {
        "tx": '<template><tileset firstgid="1" source="urns.tsx"/>'
        '<object name="urn" type="loot" gid="2" width="8" height="16"><properties>'
        '<property name="gold" type="int" value="1"/><property name="s" type="file" value="u.lua"/>'
        "</properties></object></template>",
        "tj": json.dumps(
            {
                "type": "template",
                "tileset": {"firstgid": 1, "source": "urns.tsx"},
                "object": {"name": "urn", "class": "loot", "gid": 2, "width": 8, "height": 16}
                | {
                    "properties": [
                        {"name": "gold", "type": "int", "value": 1},
                        {"name": "s", "type": "file", "value": "u.lua"},
                    ]
                },
            }
        ),
    }
    (tmp_path / "props" / f"urn.{ending}").write_text(contents[ending])
    things = objects(
        f'<object id="1" template="props/urn.{ending}" x="8" y="24"/>',
        f'<object id="2" template="props/urn.{ending}" name="big" gid="3" x="0" y="16">'
        f"{properties(gold=5)}</object>",
    )
    drawing = read_tiled(room(tmp_path / "room.tmx", layers=[things]))
    plain, changed = drawing.layers[0].objects
    assert (plain.name, plain.kind, plain.y, position(plain, drawing)) == (
        "urn",
        "loot",
        8,
        (8, 24),
    )
    tiles = [drawing.tile(thing.gid) for thing in (plain, changed)]
    assert [(owner.name, id) for owner, id in tiles] == [("urns", 1), ("stone", 2)]
    script = str(tmp_path.resolve() / "props" / "u.lua")
    assert (changed.name, [each.value for each in changed.properties]) == ("big", [5, script])


def test_old_xml_needs_no_counts_sizes_or_ids_and_its_terrains_become_a_wang_set(tmp_path):
    noise(tmp_path / "old.png", 2 + 3 * SIZE + 2, 2 + SIZE)
    (tmp_path / "old.tmx").write_text(
        '<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">'
        '<map version="1.0" orientation="orthogonal" width="1" height="1" '
        'tilewidth="8" tileheight="8">'
        '<tileset firstgid="1" name="old" tilewidth="8" tileheight="8" margin="1" spacing="1">'
        '<image source="old.png" trans="ff00ff"/>'
        '<terraintypes><terrain name="Sand" tile="0"/>'
        '<terrain name="Rock" tile="1"/></terraintypes>'
        '<tile id="2" terrain="0,1,,1"/></tileset>'
        '<objectgroup name="o"><object gid="3" x="0" y="8"/>'
        '<object x="1" y="1"/></objectgroup></map>'
    )
    drawing = read_tiled(tmp_path / "old.tmx")
    [old], things = drawing.tilesets, drawing.layers[0].objects
    assert (old.count, old.picture(2)[1], old.image.transparent) == (3, (19, 1, 8, 8), "#ff00ff")
    assert old.wang_sets[0].tiles == {2: (0, 2, 0, 2, 0, 0, 0, 1)}
    assert [(thing.id, thing.width) for thing in things] == [(1, 8), (2, 0)]


def test_old_json_keeps_its_properties_in_tables(tmp_path):
    old = {"firstgid": 1, "name": "old", "image": "stone.png", "tilewidth": 8, "tileheight": 8}
    old |= {"tiles": {"1": {"type": "wall"}}, "tileproperties": {"2": {"solid": True}}}
    keys = {"properties": {"weight": "2.5"}, "propertytypes": {"weight": "float"}}
    drawing = read_tiled(json_map(tmp_path, tilesets=[old], **keys))
    tiles = drawing.tilesets[0].tiles
    assert (tiles[1].kind, tiles[2].properties) == ("wall", (Property("solid", "bool", True),))
    assert drawing.properties == (Property("weight", "float", 2.5),)


@pytest.mark.parametrize("ending", ["tmx", "tmj"])
def test_what_is_written_reads_back_the_same(tmp_path, ending):
    group = '<group name="G" class="deco" opacity="0.5" tintcolor="#ff8000" parallaxx="0.5">'
    layers = [group, properties(z=2), layer("L", "#.", attributes='offsety="3" locked="1"')]
    layers += ["</group>", objects(RICH_OBJECTS)]
    links = {1: tileset(tmp_path, inside=RICH_TILES)}
    first = read_tiled(room(tmp_path / "room.tmx", "#.", layers=layers, tilesets=links))
    first = replace(first, tilesets=(replace(first.tilesets[0], source=None),))
    path = tmp_path.resolve() / "out" / f"again.{ending}"
    content, files = tmx(first, path.parent) if ending == "tmx" else (tmj(first, path.parent), {})
    write_whole(files | {path: content})
    again = read_tiled(path)
    sign = first.layers[1].objects[0]
    assert (sign.name, sign.properties[0].value, sign.text["text"]) == (
        '<b>&"é',
        "two\nlines",
        "a < b",
    )
    assert first.tilesets[0].tiles[1].frames == ((1, 90), (2, 60))
    assert replace(again.tilesets[0], source=None) == first.tilesets[0]
    assert replace(again.layers[0], cells=None) == replace(first.layers[0], cells=None)
    assert (again.digest, again.layers[1]) == (first.digest, first.layers[1])


@pytest.mark.parametrize("orientation", ["isometric", "hexagonal", "staggered"])
def test_other_orientations_are_refused_by_name(tmp_path, orientation):
    path = room(tmp_path / "room.tmx", attributes=f'orientation="{orientation}"')
    assert f"room.tmx: this map is {orientation}" in refusal(path)


@pytest.mark.parametrize("compression", ["zlib", "gzip", "zstd"])
def test_a_compressed_layer_unpacks_no_further_than_it_declares(compression):
    chunk = LayerPart(3, 2, packed(compression, bytes(1 << 24)))
    tracemalloc.start()
    with pytest.raises(ValueError, match=r"it declares 3×2 tiles.*limit"):
        decoded(chunk, LayerEntry(encoding="base64", compression=compression))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1 << 22


@pytest.mark.parametrize(
    ("data", "size", "cause"),
    [
        ('<data encoding="csv">1,2</data>', "", "declares 3×2 tiles but holds 2"),
        ('<data encoding="csv">1,1,1,1,1,99</data>', "", "tile 99, which none"),
        ('<data encoding="csv">1,1,1,1,1,x</data>', "", "layer 'Walls'"),
        ('<data encoding="base64" compression="zlib">AAAA</data>', "", "damaged"),
        ('<data encoding="base64" compression="zstd">AAAAAAAA</data>', "", "damaged"),
        ('<data encoding="base64" compression="lzma">AAAA</data>', "", "'lzma'"),
        ('<data encoding="csv">1</data>', 'width="99999" height="99999"', "limit"),
        ("<data>", "", "mismatched tag"),
        ("<a>" * 2 + "</a>" * 2 + "<group>" * 3000 + "</group>" * 3000, "", "limit"),
    ],
    ids=lambda value: value[:30],
)
def test_a_faulty_layer_is_refused_with_its_cause(tmp_path, data, size, cause):
    assert cause in refusal(with_data(tmp_path, data, size=size))


def test_chunks_that_lie_far_apart_are_past_the_limit(tmp_path):
    chunks = "".join(f'<chunk x="{at}" y="{at}" width="1" height="1">1</chunk>' for at in (0, 8000))
    assert "limit" in refusal(
        with_data(tmp_path, f'<data encoding="csv">{chunks}</data>', 'infinite="1"')
    )


def test_a_missing_or_wrong_file_is_named(tmp_path):
    path = room(tmp_path / "room.tmx", tilesets={1: "gone.tsx"})
    assert "room.tmx: its tileset" in refusal(path)
    assert "gone.tsx is missing" in refusal(path)
    assert "holds a map" in refusal(room(tmp_path / "room.tmx", tilesets={1: "room.tmx"}))


@pytest.mark.parametrize(
    "part",
    [
        "<group>" * 100 + "</group>" * 100,
        '<properties><property type="class">' * 100 + "</property></properties>" * 100,
        "".join(
            f'<tileset name="{n}" tilewidth="1" tileheight="1">'
            '<image source="gone.png" width="1024" height="1024"/></tileset>'
            for n in range(300)
        ),
        "".join(f'<tileset name="{n}" tilewidth="1" tileheight="1"/>' for n in range(1001)),
    ],
    ids=["groups", "properties", "tiles", "tilesets"],
)
def test_what_could_not_be_written_again_is_past_the_limit(tmp_path, part):
    assert "limit" in refusal(room(tmp_path / "room.tmx", "#", part))


def test_xml_entities_are_refused_before_they_grow(tmp_path):
    path = room(tmp_path / "room.tmx")
    path.write_text(f'<!DOCTYPE map [<!ENTITY a "b">]>{path.read_text()}')
    assert "XML entities" in refusal(path)


@pytest.mark.parametrize(
    "inside",
    [
        '<properties><property name="glow" type="color" value="reddish"/></properties>',
        '<text color="reddish">Keep out</text>',
    ],
)
def test_a_colour_that_is_none_is_refused(tmp_path, inside):
    sign = objects(f'<object id="1" x="0" y="0">{inside}</object>')
    assert "room.tmx: " in refusal(room(tmp_path / "room.tmx", layers=[sign]))
