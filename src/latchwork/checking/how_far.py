"""When no play wins on a map: how far the player gets, and the nearest miss."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from latchwork.checking.misses import Miss, barrier, nearest_to, next_obstacle
from latchwork.checking.side_misses import side_miss, standing_tiles
from latchwork.geometry import Box, Mask, Point
from latchwork.movement.map_input import MapInput, NavGraph
from latchwork.phrases import quantity

_MOST_TILES_WITH_AIR = 20_000
"""To find the tiles that a side-view player touches in the air takes a second, larger proof."""


class HowFar(NamedTuple):
    """The tiles that are `reached`, the one of them that is `furthest` on, and the nearest miss."""

    reached: Mask
    furthest: Point
    miss: Miss | None

    @property
    def box(self) -> Box:
        """The left, top, width and height of the reached tiles."""
        rows, columns = (np.flatnonzero(self.reached.any(axis)).tolist() for axis in (1, 0))
        return columns[0], rows[0], columns[-1] - columns[0] + 1, rows[-1] - rows[0] + 1

    @property
    def marked(self) -> Point:
        """The tile that pictures point out."""
        return self.miss.at if self.miss else self.furthest

    def as_json(self) -> dict[str, object]:
        reach = {"tiles": int(self.reached.sum()), "box": self.box, "furthest": self.furthest}
        return reach | {"nearest_miss": self.miss}

    def __str__(self) -> str:
        tiles = quantity(int(self.reached.sum()), "tile")
        text = f"The player reaches {tiles}, and gets as far as {self.furthest}."
        return f"{text} The nearest miss: {self.miss.message}." if self.miss else text


def how_far(map_input: MapInput, graph: NavGraph, unreachable: Collection[int]) -> HowFar:
    """`unreachable` are the places of the map's `graph` that no play reaches."""
    start_x, start_y = map_input.start
    if map_input.movement.view == "top":
        reached = graph.covered(unreachable)
        miss = barrier(map_input, reached)
        return HowFar(reached, miss.start if miss else nearest_to(map_input.goal, reached), miss)
    standing = standing_tiles(map_input, graph, unreachable)
    standing[start_y, start_x] |= not standing.any()
    reached = standing
    if map_input.tiles.size <= _MOST_TILES_WITH_AIR:
        reached = standing | graph.covered(unreachable)
    miss = barrier(map_input, reached)
    if not (miss and miss.kind in ("wall", "portal")):  # No change of the body gets through.
        miss = side_miss(map_input, graph, unreachable, standing)
    if not miss:
        furthest = nearest_to(map_input.goal, standing)
        return HowFar(reached, furthest, next_obstacle(map_input, furthest))
    # A jump may begin some way before the end of its ledge.
    ledge = standing & (np.arange(len(standing)) == miss.start[1])[:, None]
    return HowFar(reached, nearest_to(miss.at, ledge if ledge.any() else standing), miss)
