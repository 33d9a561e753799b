"""Redraw the pictures of floors, from their page: `python docs/draw/floors.py`."""

import re
import tomllib
from pathlib import Path

import latchwork

DOCS = Path(__file__).parents[1]
SEEDS = {"tower": 42, "vault": 1}

if __name__ == "__main__":
    page = (DOCS / "floors.md").read_text("utf-8")
    for name, text in re.findall(r"```toml (\w+)\.toml\n(.*?)```", page, re.DOTALL):
        level = latchwork.Recipe(**tomllib.loads(text)).generate(SEEDS[name])
        latchwork.save(level, DOCS / "pictures" / f"floors_{name}.png")
