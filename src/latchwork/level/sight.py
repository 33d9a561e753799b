"""From which tiles a mob can be seen."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Mask, Point

SIGHT = 24
"""How many tiles the player sees along each axis: all of an arena of the usual size."""
_SIDE = 2 * SIGHT + 1


class Sight:
    """Two tiles see each other if the line between their centres touches no solid tile."""

    def __init__(self, solid: Mask) -> None:
        self._height, self._width = solid.shape
        self._solid = np.zeros((self._height + 2 * SIGHT, self._width + 2 * SIGHT), np.bool_)
        # The map's border never lies between two tiles within it, and is most of an arena's wall.
        self._solid[SIGHT + 1 : -SIGHT - 1, SIGHT + 1 : -SIGHT - 1] = solid[1:-1, 1:-1]

    def around(self, tile: Point) -> tuple[Point, Mask]:
        """The tiles that see one tile, as a window on the map with its top left."""
        x, y = tile
        blockers = np.flatnonzero(self._solid[y : y + _SIDE, x : x + _SIDE])
        hidden = np.bitwise_or.reduce(_shadows()[blockers])
        seen = np.unpackbits(~hidden, count=_SIDE * _SIDE).reshape(_SIDE, _SIDE).view(np.bool_)
        left, top = max(SIGHT - x, 0), max(SIGHT - y, 0)
        window = seen[top : self._height + SIGHT - y, left : self._width + SIGHT - x]
        return (max(x - SIGHT, 0), max(y - SIGHT, 0)), window


@cache
def _shadows() -> NDArray[np.uint8]:
    """For each tile of the window around a viewer, the tiles that it would hide, as packed bits."""
    y, x = (axis.ravel().astype(np.int16) - SIGHT for axis in np.indices((_SIDE, _SIDE)))
    rows = []
    for bx, by in zip(x.tolist(), y.tolist(), strict=True):
        is_beyond = (x * bx >= bx * bx) & (y * by >= by * by)
        is_on_line = 2 * abs(x * by - y * bx) <= abs(x) + abs(y)
        rows.append(np.packbits(is_beyond & is_on_line))
    return np.array(rows)
