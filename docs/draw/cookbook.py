"""Redraw the cookbook's pictures: `python docs/draw/cookbook.py`."""

from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

import latchwork
from latchwork.formats import examples
from latchwork.formats.pictures import render_image, render_png

PICTURES = Path(__file__).parents[1] / "pictures"
SEEDS = {"belfry": 2, "hive": 4, "manor": 3, "quarry": 1}
"""The other examples' large pictures belong to the pages of their layouts."""
THUMBNAIL = 240, 150


def save_small(image: Image.Image, name: str) -> None:
    """With a palette. An octree keeps the rare colours of keys and locks."""
    palette = image.convert("RGB").quantize(method=Image.Quantize.FASTOCTREE)
    palette.save(PICTURES / f"{name}.png", optimize=True)


if __name__ == "__main__":
    for name in examples():
        level = latchwork.load(name).generate(SEEDS.get(name, 1))
        if name in SEEDS:
            save_small(Image.open(BytesIO(render_png(level))), name)
        save_small(ImageOps.pad(render_image(level), THUMBNAIL, color="#161821"), f"small_{name}")
