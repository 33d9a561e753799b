"""Makes Tiled's files from maps drawn in text, and runs the real Tiled where it is installed."""

import json
import os
import shutil
import subprocess
from textwrap import dedent

import numpy as np
import pytest
from PIL import Image

import latchwork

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
