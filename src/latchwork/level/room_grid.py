"""Which room each tile belongs to."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import ALL_STEPS, Mask, Point, Tiles, shifted
from latchwork.movement.terrain import OUTSIDE

NO_ROOM = -1
RoomGrid = NDArray[np.int32]


class Outlined(Protocol):
    @property
    def x(self) -> int: ...
    @property
    def y(self) -> int: ...
    @property
    def width(self) -> int: ...
    @property
    def height(self) -> int: ...
    @property
    def outline(self) -> tuple[Point, ...] | None: ...


def tiles_of(room: Outlined) -> Mask:
    """Which tiles of a room's box lie within its outline."""
    if not room.outline:
        return np.ones((room.height, room.width), np.bool_)
    # A tile is inside if an odd number of upright sides lie to its left.
    sides = np.zeros((room.height, room.width + 1), np.bool_)
    for (x, y), (_, before) in zip(room.outline, room.outline[-1:] + room.outline, strict=False):
        sides[min(y, before) - room.y : max(y, before) - room.y, x - room.x] ^= True
    inside: Mask = np.logical_xor.accumulate(sides, axis=1)[:, :-1]
    return inside


def room_grid(rooms: Sequence[Outlined], tiles: Tiles, floor: Mask) -> RoomGrid:
    """For each tile, the first of the rooms that has it. `floor` is walkable, and in no door."""
    grid = np.full(tiles.shape, NO_ROOM, np.int32)
    shared = np.zeros(tiles.shape, np.bool_)
    for place, room in reversed(list(enumerate(rooms))):
        box, own = _box(room), tiles_of(room)
        shared[box] |= own & (grid[box] != NO_ROOM)
        grid[box][own] = place
    if (shared & floor).any():
        _settle_overlaps(grid, rooms, shared, floor)
    grid[tiles == OUTSIDE] = NO_ROOM
    return grid


def _box(room: Outlined) -> tuple[slice, slice]:
    return slice(room.y, room.y + room.height), slice(room.x, room.x + room.width)


def _settle_overlaps(grid: RoomGrid, rooms: Sequence[Outlined], shared: Mask, floor: Mask) -> None:
    """Levels of release 0.1.0 have no outlines, so the boxes of irregular rooms overlap.

    Floor in several boxes belongs with the floor that it joins, or else to the smallest box.
    Wall belongs with the floor beside it.
    """
    for place, room in sorted(enumerate(rooms), key=lambda p: -p[1].width * p[1].height):
        box = _box(room)
        grid[box][tiles_of(room) & shared[box]] = place
    _spread(grid.ravel(), (floor & ~shared).ravel(), (floor & shared).ravel(), grid.shape[1])
    # Counted down from the number of rooms, the first room is the highest, and no room is 0.
    ranks = np.where(floor & (grid != NO_ROOM), len(rooms) - grid, 0)
    beside = np.max([shifted(ranks, *step) for step in ALL_STEPS], axis=0)
    np.copyto(grid, len(rooms) - beside, where=shared & ~floor & (beside > 0))


def _spread(owner: RoomGrid, settled: Mask, waiting: Mask, width: int) -> None:
    """Breadth-first fill: each waiting tile takes the owner of a settled tile beside it."""
    steps = (1, -1, width, -width)
    frontier = np.flatnonzero(waiting)
    while frontier.size:
        filled = []
        for step in steps:
            reached = frontier[waiting[frontier] & settled.take(frontier + step, mode="clip")]
            owner[reached] = owner.take(reached + step, mode="clip")
            waiting[reached], settled[reached] = False, True
            filled.append(reached)
        beside = np.add.outer(np.concatenate(filled), steps).clip(0, owner.size - 1)
        frontier = np.unique(beside[waiting[beside]])
