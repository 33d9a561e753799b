"""The data for the overlays that the page cannot compute from the rooms alone."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from latchwork.checking.tiles import TileSubject
from latchwork.geometry import points
from latchwork.graphs import shortest_path
from latchwork.level import Level
from latchwork.logic.finding_order import opening_rounds

NEVER = -1


def opening_order(level: Level, subject: TileSubject) -> NDArray[np.int32]:
    """For each tile, the round in which it opens, counted from 0 without gaps; or `NEVER`."""
    rounds = opening_rounds(subject.network)
    rounds_by_tile = np.full(level.tiles.shape, NEVER, np.int32)
    for x, y in points(level.walkable):
        known = [rounds[place] for place in subject.atlas.places((x, y)) if place in rounds]
        rounds_by_tile[y, x] = min(known, default=NEVER)
    if level.movement.view == "side":
        # Air belongs with the ground below it.
        for y in range(level.height - 2, -1, -1):
            is_air = level.walkable[y] & (rounds_by_tile[y] == NEVER)
            rounds_by_tile[y, is_air] = rounds_by_tile[y + 1, is_air]
    used = np.unique(rounds_by_tile[rounds_by_tile != NEVER])
    return np.where(
        rounds_by_tile == NEVER, rounds_by_tile, np.searchsorted(used, rounds_by_tile)
    ).astype(np.int32)


def main_path(level: Level) -> list[int]:
    """A way from the start to the goal through the fewest rooms, ignoring locks.

    It lists places in `level.passages`, so a door's is its id.
    """
    doors: dict[int, dict[int, int]] = defaultdict(dict)
    for number, door in enumerate(level.passages):
        for (here, there), needs in (door.rooms, door.forward), (door.rooms[::-1], door.back):
            if needs != "never":
                doors[here].setdefault(there, number)
    start = level.start.room
    rooms = shortest_path(start, level.goal.room, doors.__getitem__) or []
    return [doors[here][there] for here, there in pairwise([start, *rooms])]
