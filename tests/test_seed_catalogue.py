"""What each example makes of a few seeds, so that any change to that shows in a diff.

After a change that is meant, rewrite the catalogue with `python -m tests.test_seed_catalogue`,
and tell users in the changelog.
"""

from hashlib import sha256
from pathlib import Path

import pytest

from latchwork import load
from latchwork.formats import examples
from latchwork.formats.text_map import render_text

CATALOGUE = Path(__file__).parent / "seeds"
SEEDS = (1, 2, "three")


def entry(name):
    recipe, lines = load(name), []
    for seed in SEEDS:
        level = recipe.generate(seed)
        whole = repr((level.tiles.tolist(), level.rooms, level.doors, level.entities))
        lines += [f"== {name}, seed {seed}: {sha256(whole.encode()).hexdigest()[:12]}"]
        lines += [f"{len(level.rooms)} rooms: {' '.join(room.template for room in level.rooms)}"]
        lines += [f"{e.name} in room {e.room}" for e in level.entities if e.kind == "item"][:12]
        lines += [render_text(level).decode()]
    return "\n".join(lines)


@pytest.mark.parametrize("name", examples())
def test_seeds_make_what_the_catalogue_shows(name):
    assert entry(name) == (CATALOGUE / f"{name}.txt").read_text("utf-8")


if __name__ == "__main__":
    CATALOGUE.mkdir(exist_ok=True)
    for example in examples():
        (CATALOGUE / f"{example}.txt").write_text(entry(example), "utf-8", newline="\n")
