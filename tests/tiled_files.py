"""Makes Tiled's files from maps drawn in text, and runs the real Tiled where it is installed."""

import base64
import json
import os
import shutil
import subprocess
import zlib
from textwrap import dedent

import numpy as np
import pytest
from PIL import Image

import latchwork
from latchwork.formats.tiled.reading import read_tiled
from latchwork.formats.tiled.writing import tmj

SIZE = 8
WALL, FLOOR, TORCH, LAVA, DOOR, JAMB, BARS, ARCH = range(1, 9)
GIDS = {"#": WALL, ".": FLOOR, "t": TORCH, "~": LAVA, "+": DOOR, "j": JAMB, "b": BARS, "a": ARCH}
CLASSES = f'<tile id="{LAVA - 1}" type="lava"/><tile id="{DOOR - 1}" class="Door"/>'
CROSS = """
    ###.###
    #.....#
    .......
    #.....#
    ###.###
"""
RICH_TILES = """<transformations hflip="1" vflip="0" rotate="0" preferuntransformed="1"/>
<tile id="1" type="torch" probability="0.5"><objectgroup><object id="1" x="1" y="2" width="3"
name="trigger" height="4"><ellipse/></object></objectgroup>
<animation><frame tileid="1" duration="90"/>
<frame tileid="2" duration="60"/></animation></tile><wangsets><wangset name="w" type="edge">
<wangcolor name="c" color="#ff0000" tile="1" probability="2"/>
<wangtile tileid="1" wangid="1,0,1,0,0,0,0,0"/></wangset></wangsets>"""
RICH_OBJECTS = """<object id="1" name="&lt;b&gt;&amp;&quot;é" class="sign" x="1.5" y="2" width="20"
height="9" rotation="12.5" visible="0"><properties><property name="words">two
lines</property><property name="to" type="object" value="2"/><property name="glow" type="color"
value="#80ff0000"/><property name="stats" type="class" propertytype="Stats"><properties>
<property name="hp" type="int" value="3"/><property name="boss" type="bool" value="true"/>
</properties></property></properties><text wrap="1" halign="center">a &lt; b</text></object>
<object id="2" x="3" y="4"><polygon points="0,0 4.5,1 -2,3"/></object>
<object id="3" x="3" y="4"><point/></object>"""

needs_tiled = pytest.mark.skipif(not shutil.which("tmxrasterizer"), reason="Tiled is not installed")


def noise(path, width, height, seed=0):
    """Writes an image of which no part looks like another, however it is flipped."""
    path.parent.mkdir(parents=True, exist_ok=True)
    colours = np.random.default_rng(seed).integers(0, 256, (height, width, 3), np.uint8)
    Image.fromarray(colours).save(path)


def tileset(folder, name="stone", inside=CLASSES, size=(SIZE, SIZE), attributes="", count=8):
    """Writes a sheet of one row and its TSX, and returns the file's name."""
    width, height = size
    noise(folder / f"{name}.png", width * count, height, seed=sum(name.encode()))
    (folder / f"{name}.tsx").write_text(
        f'<tileset name="{name}" tilewidth="{width}" tileheight="{height}" tilecount="{count}" '
        f'columns="{count}" {attributes}>'
        f'<image source="{name}.png" width="{width * count}" height="{height}"/>{inside}</tileset>'
    )
    return f"{name}.tsx"


def rows(text):
    lines = dedent(text).strip("\n").rstrip().split("\n")
    return [line.ljust(max(map(len, lines))) for line in lines]


def layer(name, text, only=None, attributes="", gids=GIDS, inside=""):
    """A tile layer of the map's characters, or of `only` some of them."""
    grid = [[gids.get(c, 0) if c in (only or c) else 0 for c in row] for row in rows(text)]
    data = ",\n".join(",".join(map(str, row)) for row in grid)
    size = f'width="{len(grid[0])}" height="{len(grid)}"'
    inside += f'<data encoding="csv">{data}</data>'
    return f'<layer name="{name}" {size} {attributes}>{inside}</layer>'


def objects(*things, name="things"):
    return f'<objectgroup name="{name}">{"".join(things)}</objectgroup>'


def box(id, kind, x, y, width=1, height=1, name="", inside=""):
    """An object, placed and sized in cells."""
    place = f'x="{x * SIZE}" y="{y * SIZE}" width="{width * SIZE}" height="{height * SIZE}"'
    return f'<object id="{id}" name="{name}" type="{kind}" {place}>{inside}</object>'


def properties(**values):
    types = {bool: "bool", int: "int", float: "float", str: "string"}
    entries = (
        f'<property name="{name}" type="{types[type(value)]}" '
        f'value="{str(value).lower() if isinstance(value, bool) else value}"/>'
        for name, value in values.items()
    )
    return f"<properties>{''.join(entries)}</properties>"


def room(path, text=CROSS, *more, layers=None, tilesets=None, attributes="", size=(SIZE, SIZE)):
    """Writes a map. Unless `layers` are given, all but its dots are on a layer named "Walls"."""
    path.parent.mkdir(parents=True, exist_ok=True)
    links = tilesets or {1: tileset(path.parent, size=size)}
    if layers is None:
        layers = [layer("Tiles", text, "."), layer("Walls", text, "#t~+j")]
    grid = rows(text)
    orientation = "" if "orientation" in attributes else 'orientation="orthogonal"'
    path.write_text(
        f'<map version="1.8" {orientation} width="{len(grid[0])}" height="{len(grid)}" '
        f'tilewidth="{size[0]}" tileheight="{size[1]}" {attributes}>'
        + "".join(f'<tileset firstgid="{gid}" source="{file}"/>' for gid, file in links.items())
        + "".join([*layers, *more])
        + "</map>",
        encoding="utf-8",
    )
    return path


def rich_room(folder, ending, infinite=False):
    """Writes a room with some of everything that Tiled can hold."""
    noise(folder / "urn.png", SIZE, 2 * SIZE)
    (folder / "props.tsx").write_text(
        '<tileset name="props" tilewidth="8" tileheight="16" tilecount="1" columns="0">'
        '<tileoffset x="1" y="2"/><tile id="4"><image source="urn.png" width="8" height="16"/>'
        "</tile></tileset>"
    )
    (folder / "urn.tx").write_text(
        '<template><tileset firstgid="1" source="props.tsx"/>'
        '<object type="loot" gid="5" width="8" height="16"/></template>'
    )
    cells = np.array([[GIDS[c] for c in row] for row in rows(CROSS)], "<u4")
    data = base64.b64encode(zlib.compress(np.where(cells == WALL, cells, 0).tobytes())).decode()
    data = f'<chunk x="0" y="0" width="7" height="5">{data}</chunk>' if infinite else data
    layers = [
        properties(weight=2, tags="old, damp"),
        '<imagelayer name="Sky" offsetx="2" repeatx="1"><image source="urn.png"/></imagelayer>',
        '<group name="G" opacity="0.5" tintcolor="#ff8000" parallaxx="0.5" offsety="0">',
        '<layer name="Walls" width="7" height="5">',
        f'<data encoding="base64" compression="zlib">{data}</data></layer></group>',
        "" if infinite else layer("Floor", CROSS, "."),
        objects(RICH_OBJECTS, '<object id="4" template="urn.tx" x="16" y="24"/>'),
        objects(box(5, "mob", 4, 2), box(6, "wall", 1, 1), name="more"),
    ]
    links = {1: tileset(folder, inside=RICH_TILES, attributes='margin="0" spacing="0"')}
    links[20] = "props.tsx"
    attributes = f'infinite="{infinite:d}" renderorder="right-down" backgroundcolor="#102030"'
    path = room(folder / "room.tmx", layers=layers, tilesets=links, attributes=attributes)
    if ending == "tmj":
        (folder / "room.tmj").write_bytes(tmj(read_tiled(path), folder))
        path.unlink()
    return folder / f"room.{ending}"


def recipe(folder, keys="", top="", rooms=4, include="*.tmx"):
    """Loads a recipe that grows the maps in a folder."""
    path = folder / "recipe.toml"
    path.write_text(f'include = ["{include}"]\n{top}\n[grow]\ncore_rooms = {rooms}\n{dedent(keys)}')
    return latchwork.load(path)


def read_as(loaded, name="room"):
    """The rows of the map that a recipe made of a room."""
    [template] = (each for each in loaded.stages[0].kit.templates if each.name == name)
    return [row.ljust(template.drawing.width) for row in template.drawing.rows]


def _run(*command):
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    subprocess.run(list(map(str, command)), env=environment, check=True, capture_output=True)


def rendered(path, folder):
    """Tiled's own picture of a map, as `[y, x, channel]`."""
    _run("tmxrasterizer", "--no-smoothing", path, folder / "rendered.png")
    with Image.open(folder / "rendered.png") as image:
        return np.array(image.convert("RGBA"))


def exported(path, folder):
    """Tiled's own reading of a map, as JSON with all templates and tilesets taken in."""
    output = folder / "exported.json"
    _run("tiled", "--detach-templates", "--embed-tilesets", "--export-map", "json", path, output)
    return json.loads(output.read_text(encoding="utf-8"))
