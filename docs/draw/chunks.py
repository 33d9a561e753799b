"""Redraw the picture of chunks, from the recipe on their page: `python docs/draw/chunks.py`."""

import tomllib
from pathlib import Path

import latchwork

DOCS = Path(__file__).parents[1]
SEED = 1

if __name__ == "__main__":
    text = (DOCS / "chunks.md").read_text("utf-8").split("```")[1].partition("\n")[2]
    level = latchwork.Recipe(tomllib.loads(text)).generate(SEED)
    latchwork.save(level, DOCS / "pictures" / "chunks.png")
