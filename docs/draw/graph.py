"""Redraw the pictures of the `graph` layout: `python docs/draw/graph.py`."""

import re
import tomllib
from pathlib import Path

import latchwork

PICTURES = Path(__file__).parents[1] / "pictures"
SEED = 1

if __name__ == "__main__":
    latchwork.save(latchwork.load("temple").generate(SEED), PICTURES / "temple.png")
    examples = re.findall(
        r"```toml\n(.*?)```", (PICTURES.parent / "graph.md").read_text("utf-8"), re.S
    )
    [carved] = (tomllib.loads(text) for text in examples if "carved" in text)
    latchwork.save(latchwork.Recipe(carved).generate(SEED), PICTURES / "carved.png")
