"""Whether a cut is, at each of its outlets, what the cut on the other side assumes.

That is: the door has wall at its sides, nothing near it changes a step beyond it, and all the
positions at which a body stands in it lead to each other.
"""

from collections.abc import Iterator, Sequence
from itertools import product
from math import ceil, sqrt

import numpy as np

from latchwork.geometry import EAST, NORTH, SOUTH, WEST, Direction, Point, Tiles
from latchwork.movement.side.clearances import ABOVE
from latchwork.movement.side.collision_rows import Contact
from latchwork.movement.side.nav_nodes import NavNodes
from latchwork.movement.side.room_cut import Outlet, door_and_jambs
from latchwork.movement.terrain import FLOOR, WALL, Terrain


class OutletChecks:
    """`tiles` are those of the `nodes`."""

    def __init__(self, tiles: Tiles, terrain: Sequence[Terrain], nodes: NavNodes) -> None:
        self._tiles, self._terrain, self._nodes = tiles, terrain, nodes
        self._tallest = max(height for height, _ in nodes.spaces)
        spring = max(kind.spring or 0 for kind in terrain)
        reach = max(b.reach * sqrt(max(spring / (b.jump + 1), 1)) for b in nodes.item_choices)
        self._behind = ceil(reach / 2) + 1
        """A rising body is never more columns than this behind its front."""
        self._crowded = {*self._crowded_outlets()}

    def is_fit(self, outlet: Outlet, corner: Point, contact: Contact) -> bool:
        """For an outlet of a cut whose box has its top left on the tile `corner`."""
        door, jambs = door_and_jambs(outlet, self._tiles, corner)
        if contact in self._crowded or (jambs != WALL).any():
            return False
        (dx, dy), tallest = corner, self._tallest
        if outlet.side in (EAST, WEST):
            rows = range(outlet.top + dy, outlet.bottom + dy + 1)
            return not self._has_low_roof(contact, rows, self._behind - door.shape[1])
        x, y = outlet.left + dx, outlet.top + dy + (len(door) if outlet.side is NORTH else -tallest)
        lane = self._tiles[max(y, 0) : y + tallest, x : x + door.shape[1]]
        return len(lane) == tallest and self._is_climbed(outlet.side, door[0], lane)

    def _crowded_outlets(self) -> Iterator[Contact]:
        """Those in which a body also touches a feature or a query tile."""
        nodes, collision = self._nodes, self._nodes.collision
        for shape, space in nodes.spaces.items():
            queried = nodes.midair_touches.positions(shape)
            for contacts, query_row in zip(space.contacts, queried, strict=True):
                for contact, row in contacts.items():
                    if contact & collision.outlets and (contact.bit_count() > 1 or row & query_row):
                        yield from (own for own in collision.outlet_contacts if own & contact)

    def _is_climbed(self, side: Direction, hatch: Tiles, lane: Tiles) -> bool:
        """Whether a hatch has one ladder, and the `lane` before it is free but for that."""
        rungs = np.flatnonzero(hatch != FLOOR).tolist()
        if not rungs or rungs[-1] - rungs[0] >= len(rungs):
            return False
        if side is SOUTH:
            return all(self._terrain[number].is_plain for number in lane.ravel().tolist())
        is_alike = lane == hatch
        is_alike[max(len(lane) - 1, 1) :, rungs] = True  # There, the head is out of the hatch.
        return bool(is_alike.all())

    def _has_low_roof(self, door: Contact, rows: range, columns: int) -> bool:
        """Whether a roof that is lower than a door's lies within some columns, or may do so."""
        for space, y in product(self._nodes.spaces.values(), rows):
            is_high = space.clear[ABOVE][y]
            near = first = space.contacts[y].get(door, 0) & is_high
            for _ in range(columns if first else 0):
                near |= space.collision.beside(near) & space.fits[y]
            if near & ~first & (space.at_outlet[y] | ~is_high):
                return True
        return False
