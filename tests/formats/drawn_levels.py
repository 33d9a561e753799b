"""Levels drawn by hand, so that tests of how levels look need no generator."""

import textwrap

import numpy as np
from msgspec.structs import replace

from latchwork.geometry import EAST, SOUTH, Direction
from latchwork.level.model import Generator, Level, Proof
from latchwork.level.parts import Door, Entity, PlacedRoom
from latchwork.movement.terrain import BASIC_TERRAIN, FLOOR, Movement, Terrain

TERRAIN = dict(zip(" #.", BASIC_TERRAIN, strict=True)) | {
    "~": Terrain("water", solid=True),
    "w": Terrain("water", needs="flippers"),
    "O": Terrain("pillar", solid=True),
    "T": Terrain("tomb", solid=True),
    "H": Terrain("ladder", ladder=True),
    "=": Terrain("platform", platform=True),
    "x": Terrain("spikes", deadly=True),
    "v": Terrain("ledge", way=SOUTH),
    ">": Terrain("ledge", way=EAST),
}
ENTITIES = {
    "@": ("start", "start"),
    "G": ("goal", "goal"),
    "$": ("item", "gold"),
    "k": ("item", "key"),
    "b": ("item", "bow"),
    "f": ("item", "flippers"),
    "s": ("switch", "red"),
    "m": ("mob", "slime"),
    "M": ("mob", "imp"),
    "?": ("marker", "torch"),
}


def drawn(drawing, rooms=(), doors=(), view="top", **changes):
    """`rooms` are (x, y, width, height, role, path); by default one room holds the whole map."""
    rows = textwrap.dedent(drawing).strip("\n").rstrip().split("\n")
    rows = [row.ljust(max(map(len, rows))) for row in rows]
    index = {character: n for n, character in enumerate(TERRAIN)}
    rooms = rooms or [(0, 0, len(rows[0]), len(rows), "room")]
    level = Level(
        seed=7,
        layout="grow",
        generator=Generator("0", "0"),
        movement=Movement(view=view),
        consumable=("key",),
        terrain=tuple(TERRAIN.values()),
        tiles=np.array([[index.get(c, FLOOR) for c in row] for row in rows], np.uint8),
        rooms=tuple(
            PlacedRoom(n, "drawn", *room[:4], False, 0, room[4], path=(*room, None)[5])
            for n, room in enumerate(rooms)
        ),
        doors=tuple(doors),
        entities=tuple(
            Entity(*ENTITIES[c], x, y, 0)
            for y, row in enumerate(rows)
            for x, c in enumerate(row)
            if c in ENTITIES
        ),
        proof=Proof(True, True),
    )
    return replace(level, **changes)


def door(*tiles, facing="east", forward="always", back=None, **more):
    return Door(0, (0, 1), tiles, Direction(facing), forward, back or forward, **more)


def keep():
    """A level with some of everything that is seen from above."""
    return drawn(
        """
        #########################
        #.......#.O...O.#~~~....#
        #..@....#...m...#~~..b..#
        #.......+.......+.......#
        #.k...?.#.O.M.O.#..TT.s.#
        ####+#######+#######++###
        #.......#...v...#.......#
        #.$.xx..+.f.>...+.ww..G.#
        #.......#.......#.ww....#
        #########################
        """,
        rooms=[
            (0, 0, 9, 6, "start"),
            (8, 0, 9, 6, "room"),
            (16, 0, 9, 6, "cursed", "cursed"),
            (0, 5, 9, 5, "loot"),
            (8, 5, 9, 5, "shop"),
            (16, 5, 9, 5, "goal"),
        ],
        doors=[
            door((8, 3)),
            door((16, 3), spends="key"),
            door((4, 5), facing="south", back="never"),
            door((12, 5), facing="south", forward="always", back="bow"),
            door((20, 5), (21, 5), facing="south", kind="boss"),
            door((8, 7), forward="not red"),
            door((16, 7), forward="bow and red"),
        ],
    )


def cavern():
    """A level that is seen from the side."""
    return drawn(
        """
        ######################
        #....................#
        #..$.............G...#
        #.====..H####...######
        #.......H............#
        #.......H....===.....#
        #.@.....H..m.........#
        #####xx########~~~####
        ######################
        """,
        view="side",
    )
