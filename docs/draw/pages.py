"""Redraw the pictures of recipes that the pages show: `python docs/draw/pages.py`."""

import re
import tomllib
from pathlib import Path

import latchwork

DOCS = Path(__file__).parents[1]
PAGES = {
    "directing": ("directed", {"keep": 2, "wood": 1}),
    "floors": ("floors", {"tower": 42, "vault": 1}),
}
"""For each page, how its pictures' names begin, and the seed for each of its recipes."""

if __name__ == "__main__":
    for page, (prefix, seeds) in PAGES.items():
        source = (DOCS / f"{page}.md").read_text("utf-8")
        for name, text in re.findall(r"```toml (\w+)\.toml\n(.*?)```", source, re.DOTALL):
            level = latchwork.Recipe(**tomllib.loads(text)).generate(seeds[name])
            latchwork.save(level, DOCS / "pictures" / f"{prefix}_{name}.png")
