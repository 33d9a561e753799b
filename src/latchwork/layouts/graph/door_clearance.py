"""The *door space*: the ground outside a door that any room which joins it there must cover."""

from itertools import product

import numpy as np

from latchwork.errors import Failure
from latchwork.geometry import STEP
from latchwork.kit import Doorway, Kit, Template
from latchwork.kit.footprint import Footprint
from latchwork.layouts.graph.ports import Port
from latchwork.layouts.graph.settings import CORRIDOR
from latchwork.placement.constraints import Constraint
from latchwork.placement.slot import Slot

_LEAST_EXTENT = 1, 3
"""A door has wall on both sides, floor behind it, and wall behind that."""


class DoorClearance(dict[Port, tuple[Footprint, int, int]]):
    """For each port, its door space and where that lies from the room's top left."""

    def __init__(self, kit: Kit) -> None:
        extents = [_extent(t, door) for t in kit.templates if t.weight for door in t.doors]
        self._flank = min((flank for flank, _ in extents), default=1)
        self._depth = min((depth for _, depth in extents), default=1)
        self.reach = max(self._flank, self._depth) + 1
        """No door space lies further than this from its room."""
        self._board, self._shared = kit.templates[0].board, kit.rules.shared

    def box(self, port: Port) -> tuple[int, int, int, int]:
        """The left, top, width and height of a door space."""
        breadth, depth = port.width + 2 * self._flank, self._depth
        (dx, dy), (along_x, along_y) = port.step, port.along
        x = port.out_x - along_x * self._flank + min(dx, 0) * (depth - 1)
        y = port.out_y - along_y * self._flank + min(dy, 0) * (depth - 1)
        return (x, y, depth, breadth) if dx else (x, y, breadth, depth)

    def __missing__(self, port: Port) -> tuple[Footprint, int, int]:
        x, y, width, height = self.box(port)
        mask = np.ones((height, width), np.bool_)
        inner = np.pad(mask[1:-1, 1:-1], 1)
        self[port] = Footprint(mask, inner, self._board, shared=self._shared), x, y
        return self[port]


class CorridorSpacing(Constraint):
    """No door joins the rooms at the two ends of a corridor, so they must keep the spacing."""

    def __init__(self, kit: Kit, spacing: int) -> None:
        self._clearance, self._spacing = DoorClearance(kit), spacing
        self._shared = kit.rules.shared

    def rejects(self, template: Template, slot: Slot) -> Failure | None:
        if slot.role != CORRIDOR or slot.exits != 2:
            return None
        # A sliding door is furthest from any other at one of its two limits.
        limits = (door.openings[n] for door in template.doors for n in (0, -1))
        boxes = [self._clearance.box(Port(door, shared=self._shared)) for door in limits]
        for (x, y, width, height), (u, v, _, _) in product(boxes, repeat=2):
            if max(u - (x + width - 1), v - (y + height - 1)) >= self._spacing:
                return None
        return Failure("graph.too_close", spacing=self._spacing)


def _extent(template: Template, door: Doorway) -> tuple[int, int]:
    """How far a room surely reaches to either side of a door, and behind it."""
    drawing = template.drawing
    if not drawing.mask.all():
        return _LEAST_EXTENT
    upright = STEP[door.side][0]
    at, length = (door.y, drawing.height) if upright else (door.x, drawing.width)
    flank = min(at, length - at - door.slide - door.width)
    return flank, drawing.width if upright else drawing.height
