"""Doors in floors and ceilings."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point
from latchwork.movement.terrain import Terrain


def rungs(
    tiles: NDArray[np.uint8] | NDArray[np.uint16],
    terrain: Sequence[Terrain],
    hatch: Sequence[Point],
) -> Iterator[tuple[Point, int]]:
    """The tiles, with their terrain, that extend a ladder up through an open hatch."""
    below = max(y for _, y in hatch) + 1
    for x, y in hatch:
        kind = terrain[number := int(tiles[below, x])]
        if kind.ladder and kind.walkable:
            yield (x, y), number
