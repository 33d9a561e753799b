"""Redraw the pictures of arenas, grids and the descent: `python docs/draw/blocks.py`."""

import re
import tomllib
from pathlib import Path

from PIL import Image

import latchwork
from latchwork.formats.pictures import render_image

DOCS = Path(__file__).parents[1]
PICTURES = DOCS / "pictures"
SEED = 7
GAP = 12
HEART = """
#...#...#
.........
.........
#.......#
##.....##
###...###
####.####
"""
SHAFT = """
####+####
#...H..##
#$..H...#
###.H...#
+...H...+
+...H.m.+
####+####
"""


def save_sheet(images: list[Image.Image], columns: int, name: str) -> None:
    """Images side by side, each in the middle of its cell."""
    width, height = (max(sides) + GAP for sides in zip(*(i.size for i in images), strict=True))
    sheet = Image.new("RGB", (width * columns, height * len(images) // columns), "#161821")
    for number, image in enumerate(images):
        row, column = divmod(number, columns)
        left, top = (width - image.width) // 2, (height - image.height) // 2
        sheet.paste(image, (column * width + left, row * height + top))
    sheet.quantize(dither=Image.Dither.NONE).save(PICTURES / name, optimize=True)


def draw_arenas() -> None:
    garden = latchwork.load("arena")
    levels = [garden.generate(SEED, stage=stage) for stage in (1, 8, 16, 24, 32, 40)]
    save_sheet([render_image(level, 16) for level in levels], 3, "arena.png")
    level = garden.generate(SEED, stage=12)
    route = latchwork.clearing_route(level) or []
    save_sheet([render_image(level, 24, play=route)], 1, "clearing.png")


def draw_grids() -> None:
    kitchen = latchwork.load("kitchen")
    latchwork.save(kitchen.generate(SEED), PICTURES / "kitchen.png")
    plain = {"rooms": 25, "size": [9, 7], "loop_chance": 0, "min_distance": 1}
    shapes = [{"star": 0}, {"star": 0.6}, {"star": 1}, {"mask": HEART, "rooms": 40}]
    levels = [kitchen.generate(SEED, overrides={"grid": plain | shape}) for shape in shapes]
    save_sheet([render_image(level, 4) for level in levels], 4, "grid_shapes.png")


def draw_directed_grids() -> None:
    blocks = re.findall(r"```toml\n(.*?)```", (DOCS / "grid.md").read_text("utf-8"), re.S)
    _, large, descent = map(tomllib.loads, blocks)
    levels = [latchwork.Recipe(large).generate(seed) for seed in (1, 2)]
    save_sheet([render_image(level, 10) for level in levels], 2, "grid_large_rooms.png")
    legend = {"H": {"terrain": "ladder", "ladder": True}}
    rooms = {"shaft": {"map": SHAFT, "mirror": True}}
    mine = latchwork.Recipe(
        descent | {"room": rooms, "legend": legend, "movement": {"view": "side"}}
    )
    levels = [mine.generate(1), mine.generate(2), mine.generate(3, overrides={"grid.rooms": 10})]
    save_sheet([render_image(level, 10) for level in levels], 3, "grid_descents.png")


def draw_descent() -> None:
    [code] = re.findall(r"```python\n(.*?)```", (DOCS / "own-layout.md").read_text("utf-8"), re.S)
    exec(code, names := {})
    save_sheet([render_image(names["level"], 16)], 1, "descent.png")


if __name__ == "__main__":
    draw_arenas()
    draw_grids()
    draw_directed_grids()
    draw_descent()
