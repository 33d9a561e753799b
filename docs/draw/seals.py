"""Redraw the picture of sealed and cut doors: `python docs/draw/seals.py`."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace
from PIL import Image

import latchwork
from latchwork.art.drawing import TileLayer
from latchwork.art.painting import PaintInput, built_in
from latchwork.art.rendering import draw
from latchwork.formats.art_paths import image_files
from latchwork.formats.files import write_whole
from latchwork.formats.level_art import placed_drawings
from latchwork.formats.tiled.writing import tmx
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, WALL

DOCS = Path(__file__).parents[1]
RECIPE = "include = ['room.tmx']\n[grow]\ncore_rooms = 3\n[room_defaults]\ndoors = 'anywhere'"
SEED, GAP = 1, 24

if __name__ == "__main__":
    tiles = np.full((11, 13), WALL, np.uint8)
    tiles[1:-1, 1:-1] = tiles[5] = tiles[:, 6] = FLOOR
    room = built_in(PaintInput(tiles, BASIC_TERRAIN, [], False, "room"))
    kinds = {"Floor": FLOOR, "Walls": WALL}
    cells = room.layers[0].cells
    layers = (TileLayer(name=name, cells=cells * (tiles == kind)) for name, kind in kinds.items())
    room = replace(room, layers=tuple(layers))
    with TemporaryDirectory() as name:
        folder = Path(name).resolve()
        content, files = tmx(room, folder)
        files |= {folder / "room.tmx": content, folder / "recipe.toml": RECIPE.encode()}
        write_whole(files | image_files(room, folder))
        placed = placed_drawings(latchwork.load(folder / "recipe.toml").generate(SEED)).rooms
        placed.sort(key=lambda each: -len(each.changes.sealed))
        pictures = [draw(room), *(draw(each.finished()) for each in placed[:2])]
    width, height = pictures[0].size
    sheet = Image.new("RGBA", (3 * (width + GAP) - GAP, height))
    for number, picture in enumerate(pictures):
        sheet.paste(picture, (number * (width + GAP), 0))
    sheet.save(DOCS / "pictures" / "seals.png", optimize=True)
