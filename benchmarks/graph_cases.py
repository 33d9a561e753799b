"""Recipes like the baseline's, but with other plans and with more kinds of room."""

from collections.abc import Iterator

import numpy as np

import latchwork
from latchwork.chance import Chance
from latchwork.geometry import shrunk
from tests.graphs import box, huddle, recipe

CASES = [  # Rooms, loops, shapes, doors and corridors.
    (12, 0, 6, "anywhere", "never"),
    (14, 3, 8, "anywhere", "never"),
    (24, 2, 12, "anywhere", "never"),
    (36, 0, 10, "anywhere", "never"),
    (40, 5, 15, "anywhere", "never"),
    (16, 2, 15, "anywhere", "always"),
    (26, 0, 7, "anywhere", "always"),
    (32, 4, 9, "anywhere", "always"),
    (20, 1, 6, "fixed", "never"),
    (28, 0, 15, "fixed", "never"),
    (34, 3, 10, "fixed", "never"),
    (18, 2, 8, "fixed", "always"),
]


def cases() -> Iterator[tuple[str, latchwork.Recipe]]:
    for size, loops, shapes, doors, corridors in CASES:
        name = f"{size} rooms, {loops} loops, {shapes} shapes, doors {doors}, corridors {corridors}"
        chance, draw = Chance(name), _outline if doors == "anywhere" else _rectangle
        rooms = {f"r{number}": draw(chance) for number in range(shapes)}
        keys = {}
        if corridors == "always":
            rooms["short"] = box(3, 3, "ns", role="corridor")
            rooms["long"] = box(3, 5, "ns", role="corridor")
            keys = {"spacing": 1}
        yield name, recipe(huddle(size, loops, size), rooms, corridors=corridors, **keys)


def _rectangle(chance: Chance) -> dict:
    return box(7 + 2 * chance.below(6), 7 + 2 * chance.below(4), "nesw")


def _outline(chance: Chance) -> dict:
    """A rectangle, or one with corners cut out of it: an L, a T or a cross."""
    corners = chance.pick([0, 0, 0, 1, 1, 2, 4])
    least = 13 if corners else 7
    mask = np.ones((least + chance.below(7), least + chance.below(9)), np.bool_)
    down, across = (side // (2 if corners == 1 else 3) for side in mask.shape)
    for view in (mask, mask[:, ::-1], mask[::-1], mask[::-1, ::-1])[:corners]:
        view[:down, :across] = False
    tiles = np.where(shrunk(mask), ".", np.where(mask, "#", " "))
    return {"map": "\n".join(map("".join, tiles)), "doors": "anywhere", "turn": True}
