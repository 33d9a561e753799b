"""Redraw the pictures of the `graph` layout: `python docs/draw/graph.py`."""

from pathlib import Path

import latchwork

PICTURES = Path(__file__).parents[1] / "pictures"
SEED = 1

if __name__ == "__main__":
    latchwork.save(latchwork.load("temple").generate(SEED), PICTURES / "temple.png")
