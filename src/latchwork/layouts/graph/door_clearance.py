"""Keeping enough of each room's fixed doors clear for the neighbours that are yet to come.

Outside each door lies its *door_space*: ground that any room which joined it there would cover.
"""

import numpy as np

from latchwork.geometry import STEP
from latchwork.kit import Doorway, Kit, Template
from latchwork.kit.footprint import Footprint
from latchwork.layouts.graph.ports import Port

_LEAST = 1, 3
"""A door has wall on both sides, floor behind it, and wall behind that."""


class DoorClearance(dict[Port, tuple[Footprint, int, int]]):
    """For each port, its door_space and where that lies from the room's top left."""

    def __init__(self, kit: Kit) -> None:
        extents = [_extent(t, door) for t in kit.templates if t.weight for door in t.doors]
        self._flank = min((flank for flank, _ in extents), default=1)
        self._depth = min((depth for _, depth in extents), default=1)
        self.reach = max(self._flank, self._depth) + 1
        """No door_space lies further than this from its room."""
        self._board, self._shared = kit.templates[0].board, kit.rules.shared

    def __missing__(self, port: Port) -> tuple[Footprint, int, int]:
        breadth, depth = port.width + 2 * self._flank, self._depth
        (dx, dy), (ax, ay) = port.step, port.along
        mask = np.ones((breadth, depth) if dx else (depth, breadth), np.bool_)
        inner = np.pad(mask[1:-1, 1:-1], 1)
        x = port.out_x - ax * self._flank + min(dx, 0) * (depth - 1)
        y = port.out_y - ay * self._flank + min(dy, 0) * (depth - 1)
        self[port] = Footprint(mask, inner, self._board, shared=self._shared), x, y
        return self[port]


def _extent(template: Template, door: Doorway) -> tuple[int, int]:
    """How far a room surely reaches to either side of a door, and behind it."""
    drawing = template.drawing
    if not drawing.mask.all():
        return _LEAST
    upright = STEP[door.side][0]
    at, length = (door.y, drawing.height) if upright else (door.x, drawing.width)
    flank = min(at, length - at - door.slide - door.width)
    return flank, drawing.width if upright else drawing.height
