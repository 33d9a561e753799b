"""Redraw the picture of drawn locks, from the recipe in rooms.md: `python docs/draw/locks.py`."""

import tomllib
from pathlib import Path

import latchwork

DOCS = Path(__file__).parents[1]
SEED = 3

if __name__ == "__main__":
    section = (DOCS / "rooms.md").read_text("utf-8").partition("## Drawn locks")[2]
    text = section.split("```")[1].partition("\n")[2]
    level = latchwork.Recipe(tomllib.loads(text)).generate(SEED)
    latchwork.save(level, DOCS / "pictures" / "drawn_locks.png")
