"""Which room each tile lies in, and the floor that a room's role or path gives it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.marks import Colour, Icon
from latchwork.geometry import Mask
from latchwork.level.model import Level, PlacedRoom
from latchwork.movement.terrain import WALL

NO_ROOM = -1


class RoomGroup(NamedTuple):
    """The rooms of one role or special path, as places in `level.rooms`."""

    label: str
    colour: Colour
    inlay: Icon
    rooms: list[int]


def room_groups(level: Level) -> list[RoomGroup]:
    members: dict[str, list[int]] = {}
    for place, room in enumerate(level.rooms):
        members.setdefault(_label(room), []).append(place)
    usual = [
        RoomGroup(role, colour, (), members.pop(role))
        for role, colour in palette.ROLES.items()
        if role in members
    ]
    colours, inlays = palette.OTHER_ROLES, icons.INLAYS
    return usual + [
        RoomGroup(label, colours[n % len(colours)], inlays[n % len(inlays)], members[label])
        for n, label in enumerate(sorted(members))
    ]


def _label(room: PlacedRoom) -> str:
    return f"{room.path} path" if room.path and room.role in ("room", room.path) else room.role


def door_label(kind: str | None) -> str:
    return f"{kind} door" if kind else "door"


def door_tiles(level: Level, label: str | None = None) -> Mask:
    """The tiles of every door, or of those with one label."""
    mask = np.zeros(level.tiles.shape, np.bool_)
    for door in level.doors:
        if label in (None, door_label(door.kind)):
            for x, y in door.tiles:
                mask[y, x] = True
    return mask


def owners(level: Level) -> NDArray[np.int32]:
    """For each tile within walls, its room's place in `level.rooms`. Elsewhere, `NO_ROOM`.

    A level keeps only each room's box, and the boxes of rooms that are not rectangles overlap.
    A tile in several boxes belongs with the floor that it joins, or else to the smallest box.
    """
    owner = np.full(level.tiles.shape, NO_ROOM, np.int32)
    disputed = np.zeros(level.tiles.shape, np.bool_)
    for place, room in sorted(enumerate(level.rooms), key=lambda p: -p[1].width * p[1].height):
        box = np.s_[room.y : room.y + room.height, room.x : room.x + room.width]
        disputed[box] = owner[box] != NO_ROOM
        owner[box] = place
    owner[level.tiles <= WALL] = NO_ROOM
    inside = (owner != NO_ROOM) & ~door_tiles(level)
    _spread(owner.ravel(), (inside & ~disputed).ravel(), (inside & disputed).ravel(), level.width)
    return owner


def _spread(owner: NDArray[np.int32], settled: Mask, waiting: Mask, width: int) -> None:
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
