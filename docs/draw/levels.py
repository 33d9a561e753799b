"""Redraw the pictures of levels: `python docs/draw/levels.py`."""

from pathlib import Path

import latchwork

ROOT = Path(__file__).parents[2]

if __name__ == "__main__":
    latchwork.save(latchwork.load("crypt").generate(seed=54), ROOT / "docs/pictures/crypt.png")
