"""A level of two floors that is drawn by hand, with every kind of portal."""

import numpy as np
from msgspec import structs

from latchwork.geometry import EAST
from latchwork.level import Door, Entity, FloorBox, PlacedRoom, Portal, Proof
from latchwork.level.hand_made import bare_level
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, Movement

ROWS = [
    "#################   #################",
    "#.......#.......#   #.......#.......#",
    "#.@.....#....1..#   #.......#....1..#",
    "#.......+.......#   #.....3.#.......#",
    "#..0....#.......#   #..0....#.2...k.#",
    "#.....2.#...b...#   #.......#.......#",
    "#.......#.......#   #########.......#",
    "#################   #.3...G.#########",
    "                    #########        ",
]
"""The pit (1) leads to the key, a teleporter (2) back, and the stairs (0) to the last lock (3)."""


def tower(**changes):
    tiles = np.array(
        [[" #".find(c) if c in " #" else FLOOR for c in row] for row in ROWS], np.uint8
    )
    boxes = [(0, 0, 9, 8, 0), (8, 0, 9, 8, 0), (20, 0, 9, 7, 1), (28, 0, 9, 8, 1), (20, 6, 9, 3, 1)]
    level = structs.replace(
        bare_level(tiles, BASIC_TERRAIN, Movement()),
        seed=1,
        consumable=("key",),
        rooms=tuple(
            PlacedRoom(n, "cell", *box, False, 0, "room", floor=floor)
            for n, (*box, floor) in enumerate(boxes)
        ),
        doors=(Door(0, (0, 1), ((8, 3),), EAST, "always", "always"),),
        floors=(FloorBox(0, 0, 17, 9), FloorBox(20, 0, 17, 9)),
        portals=(
            Portal(0, "stairs", (0, 2), (3, 4), (23, 4), "boots", "always", data={"steps": 12}),
            Portal(1, "pit", (1, 3), (13, 2), (33, 2), "always", "never", forced=True),
            Portal(2, "teleporter", (3, 0), (30, 4), (6, 5), "always", "never"),
            Portal(3, "teleporter", (2, 4), (26, 3), (22, 7), "always", "always", "key"),
        ),
        entities=(
            Entity("start", "start", 2, 2, 0),
            Entity("goal", "goal", 26, 7, 4),
            Entity("item", "key", 34, 4, 3),
            Entity("item", "boots", 12, 5, 1),
            Entity("mob", "rat", 24, 4, 2),
        ),
        proof=Proof(finishable=True, softlock_free=True),
    )
    return structs.replace(level, **changes)


def with_portal(number, **changes):
    portals = [*tower().portals]
    portals[number] = structs.replace(portals[number], **changes)
    return tower(portals=tuple(portals))
