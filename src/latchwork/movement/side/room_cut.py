"""A room, or a few, cut out of a level: all that the moves in it depend on.

The doors to the rest of the level are its *outlets*. A cut does not show what lies beyond one, and
assumes that this changes no step on its own side. Each cut checks that for its neighbours.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from latchwork.geometry import EAST, NORTH, SOUTH, WEST, Direction, Point, Tiles, Transform
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

_MIRROR = Transform(mirror=True)
_INNER_END: dict[Direction, slice | tuple[slice, slice]] = {
    NORTH: np.s_[-1:],
    EAST: np.s_[:, :1],
    SOUTH: np.s_[:1],
    WEST: np.s_[:, -1:],
}


class Outlet(NamedTuple):
    """A door's first and last tiles, and the `side` of the room that it is in.

    The lock of a hatch may be a roof to a body below it, and a floor to one above. `springs` are
    the strengths of those that may send a body through the door.
    """

    left: int
    top: int
    right: int
    bottom: int
    side: Direction
    is_roof: bool = False
    is_floor: bool = False
    springs: tuple[int, ...] = ()

    def mirrored(self, width: int) -> "Outlet":
        left, right = width - 1 - self.right, width - 1 - self.left
        return self._replace(left=left, right=right, side=_MIRROR.direction(self.side))

    def tiles(self) -> list[Point]:
        return [*product(range(self.left, self.right + 1), range(self.top, self.bottom + 1))]

    def as_door(self, dx: int, dy: int) -> OpenDoor:
        """A step asks about the roof two rows up, so the row over a ceiling's hatch counts too."""
        tiles = self._replace(top=self.top - (self.side is NORTH)).tiles()
        down, up = (NEVER if blocks else ALWAYS for blocks in (self.is_floor, self.is_roof))
        return OpenDoor([(x + dx, y + dy) for x, y in tiles], SOUTH, down, up)


class InnerLock(NamedTuple):
    """A locked door between two rooms of one cut."""

    tiles: tuple[Point, ...]
    facing: Direction
    forward: Requirement
    back: Requirement


class RoomCut(NamedTuple):
    """`tiles` has a byte for each tile of a box. An outlet may stick out of that box."""

    tiles: bytes
    width: int
    outlets: tuple[Outlet, ...]
    event_tiles: tuple[Point, ...] = ()
    query_tiles: tuple[Point, ...] = ()
    goal: Point | None = None
    locks: tuple[InnerLock, ...] = ()

    @property
    def grid(self) -> Tiles:
        return np.frombuffer(self.tiles, np.uint8).reshape(-1, self.width)

    def mirrored(self) -> "RoomCut":
        """Its outlets are sorted again. Terrain that points some way is not turned."""

        def across(tiles: Sequence[Point]) -> tuple[Point, ...]:
            return (*sorted((self.width - 1 - x, y) for x, y in tiles),)

        return RoomCut(
            self.grid[:, ::-1].tobytes(),
            self.width,
            (*sorted(outlet.mirrored(self.width) for outlet in self.outlets),),
            across(self.event_tiles),
            across(self.query_tiles),
            self.goal and across([self.goal])[0],
            tuple(
                lock._replace(tiles=across(lock.tiles), facing=_MIRROR.direction(lock.facing))
                for lock in self.locks
            ),
        )

    def with_outlets(self) -> tuple[Tiles, Point]:
        """The tiles with each outlet whole and walled at its sides, and the box's corner."""
        grid, (height, width) = self.grid, self.grid.shape
        dx = max([0, *(-outlet.left for outlet in self.outlets)])
        dy = max([0, *(1 - outlet.top for outlet in self.outlets)])
        right = max([width, *(outlet.right + 1 for outlet in self.outlets)])
        bottom = max([height, *(outlet.bottom + 1 for outlet in self.outlets)])
        tiles = np.full((dy + bottom, dx + right), OUTSIDE, np.uint8)
        tiles[dy : dy + height, dx : dx + width] = grid
        for outlet in self.outlets:
            door, jambs = door_and_jambs(outlet, tiles, (dx, dy))
            jambs[jambs == OUTSIDE] = WALL
            door[:] = door[_INNER_END[outlet.side]]  # A ladder goes through from end to end.
            if outlet.side is NORTH:
                over = tiles[outlet.top + dy - 1, outlet.left + dx : outlet.right + dx + 1]
                over[over == OUTSIDE] = FLOOR
        return tiles, (dx, dy)


def door_and_jambs(outlet: Outlet, tiles: Tiles, corner: Point) -> tuple[Tiles, Tiles]:
    """Views of an outlet's tiles, and of those on both sides of the way through it."""
    left, right = outlet.left + corner[0], outlet.right + corner[0] + 1
    top, bottom = outlet.top + corner[1], outlet.bottom + corner[1] + 1
    if outlet.side in (EAST, WEST):
        jambs = tiles[top - 1 : bottom + 1 : bottom - top + 1, left:right]
    else:
        jambs = tiles[top:bottom, left - 1 : right + 1 : right - left + 1]
    return tiles[top:bottom, left:right], jambs
