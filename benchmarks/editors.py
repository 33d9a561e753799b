"""Loading rooms from editors, and exporting levels of a thousand rooms for Tiled."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace

import latchwork
from benchmarks.harness import median_seconds, report, scale, shared
from latchwork.art.drawing import Object, ObjectLayer, TileLayer, plain_properties
from latchwork.art.painting import PaintInput, built_in
from latchwork.formats.art_paths import image_files
from latchwork.formats.files import write_whole
from latchwork.formats.tiled.writing import tmx
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, WALL

ROOMS = 1000
GROW = f"[grow]\ncore_rooms = {ROOMS}\nloot_share = 0\n"


def drawn_kit(folder: Path) -> Path:
    """A recipe of twenty Tiled rooms, each with three tile layers, four doors and four objects."""
    for number in range(20):
        tiles = np.full((9 + number % 4 * 2, 9 + number // 4 * 2), WALL, np.uint8)
        tiles[1:-1, 1:-1] = tiles[4] = tiles[:, 4] = FLOOR
        plain = built_in(PaintInput(tiles, BASIC_TERRAIN, [], False, str(number)))
        cells, said = plain.layers[0].cells, plain_properties(note="a crate", gold=3)
        crates = (
            Object(id=at, x=16 * at, y=20, width=9, height=9, properties=said)
            for at in (1, 2, 3, 4)
        )
        layers = (
            TileLayer(name="Floor", cells=cells * (tiles == FLOOR)),
            TileLayer(name="Walls", cells=cells * (tiles == WALL)),
            TileLayer(name="Trim", cells=cells * (cells % 3 == 0)),
            ObjectLayer(name="Things", objects=tuple(crates)),
        )
        content, files = tmx(replace(plain, layers=layers), folder)
        write_whole(files | image_files(plain, folder) | {folder / f"room{number}.tmx": content})
    defaults = "[room_defaults]\nturn = true\nmirror = true\n"
    (folder / "drawn.toml").write_text(f"include = ['room*.tmx']\n{GROW}{defaults}")
    return folder / "drawn.toml"


def levels(folder: Path) -> dict[str, latchwork.Level]:
    return {
        "text": latchwork.load("crypt").generate(1, overrides={"grow.core_rooms": ROOMS}),
        "Tiled": latchwork.load(drawn_kit(folder)).generate(1),
    }


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        for kind, level in levels(folder).items():
            for ending in "tmx", "tmj":
                path = folder / "out" / f"level.{ending}"
                took = median_seconds(lambda _, a=level, b=path: latchwork.save(a, b), runs=3)
                what = f"{len(level.rooms):,} {kind} rooms as {ending.upper()}"
                report(what, took, "s", at_most=scale())
        if project := shared("samples/ldtk/WorldMap_GridVania_layout.ldtk"):
            recipe = folder / "gridvania.toml"
            recipe.write_text(f"include = ['{project}']\n{GROW}")
            took = median_seconds(lambda _: latchwork.load(recipe), runs=3, warm=0)
            report("loading GridVania as a recipe's rooms", took, "s", at_most=scale())
