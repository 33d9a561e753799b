"""An arena kit in which no block makes a difference, and the faults to plant in it."""

from latchwork import Recipe
from tests.blocks import FALLBACK, HOMES, block, mobs

CLEAN = {
    **{f"home_{n}": block("spawn", at=HOMES, wall=[(n, 1)]) for n in (1, 2, 6)},
    **{f"lawn_{n}": block(m=mobs(3), wall=[(n, 6)]) for n in range(1, 7)},
    **{f"glade_{n}": block("dead", m=mobs(3), wall=[(n, 5)]) for n in range(2, 6)},
    **FALLBACK,
}
COIL = {
    "map": """
        ###..###
        #.##...#
        #m.m##.#
        ..#.#...
        ..#.#.#.
        ###.#.##
        #m....##
        ###..###
    """
}
POCKET = block("dead", walls="nes", m=mobs(3), keys={"weight": 0.1})
"""Open on one side only, so the arena is thrown away when that side meets the ring."""


def garden(rooms=CLEAN, stages=(), **arena):
    return Recipe(
        room=rooms,
        arena=arena,
        populate={"mobs": {"imp": 3}},
        stage=[{"populate": {"mobs": {"imp": count}}} for count in stages],
    )
