"""Which room each tile lies in, and the floor that a room's role or path gives it."""

from typing import NamedTuple

import numpy as np

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.marks import Colour, Icon
from latchwork.geometry import Mask
from latchwork.level.model import Level, PlacedRoom
from latchwork.level.room_grid import NO_ROOM, RoomGrid
from latchwork.movement.terrain import WALL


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


def owners(level: Level) -> RoomGrid:
    """For each tile within walls, its room's place in `level.rooms`. Elsewhere, `NO_ROOM`."""
    return np.where(level.tiles > WALL, level.room_ids, NO_ROOM)
