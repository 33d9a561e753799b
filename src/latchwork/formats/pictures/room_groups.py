"""Which room each tile lies in, and the floor that a room's role, path or area gives it."""

from itertools import cycle
from typing import NamedTuple

import numpy as np

from latchwork.formats.pictures import icons, palette
from latchwork.formats.pictures.marks import Colour, Icon
from latchwork.formats.pictures.name_colours import name_colours
from latchwork.geometry import ALL_STEPS, Mask, grown, mask_of
from latchwork.level.model import Level
from latchwork.level.parts import PlacedRoom
from latchwork.level.room_grid import NO_ROOM, RoomGrid
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

_PLAIN = ("room", "corridor")


class RoomGroup(NamedTuple):
    """The rooms that have one floor, as places in `level.rooms`.

    They are those of one role or special path, or else the plain rooms of the area `label`.
    """

    label: str
    colour: Colour
    inlay: Icon
    rooms: list[int]
    is_area: bool = False


class AreaLook(NamedTuple):
    """An area. Its `colour` is on its walls, so that it shows round a special room's floor too."""

    name: str
    colour: Colour
    rooms: list[int]

    @property
    def floor(self) -> Colour:
        return palette.FLOOR.toward(palette.WHITE, 0.6).toward(self.colour, 0.43)

    @property
    def wall(self) -> Colour:
        return self.colour.toward(palette.INK, 0.36)


def area_looks(level: Level) -> list[AreaLook]:
    members: dict[str, list[int]] = {}
    named: dict[str, Colour] = {}
    for place, room in enumerate(level.rooms):
        if room.area:
            members.setdefault(room.area, []).append(place)
            named |= {room.area: Colour.of(room.colour)} if room.colour else {}
    colours = named | name_colours(members.keys() - named.keys(), named.values())
    return [AreaLook(name, colours[name], members[name]) for name in sorted(members)]


def room_groups(level: Level) -> list[RoomGroup]:
    members: dict[str, list[int]] = {}
    for place, room in enumerate(level.rooms):
        if not (room.area and _label(room) in _PLAIN):
            members.setdefault(_label(room), []).append(place)
    usual = [
        RoomGroup(role, colour, (), members.pop(role))
        for role, colour in (palette.ROLES | {"room": floor_colour(level)}).items()
        if role in members
    ]
    areas = area_looks(level)
    colours, inlays = name_colours(members, (area.colour for area in areas)), icons.INLAYS
    # Names of one colour follow one another here, so their patterns differ.
    patterns = dict(zip(sorted(colours, key=colours.__getitem__), cycle(inlays)))
    own = [
        RoomGroup(name, colours[name].toward(palette.WHITE, 0.3), patterns[name], rooms)
        for name, rooms in sorted(members.items())
    ]
    return usual + own + [_plain_rooms(area, level) for area in areas]


def _plain_rooms(area: AreaLook, level: Level) -> RoomGroup:
    rooms = [place for place in area.rooms if _label(level.rooms[place]) in _PLAIN]
    return RoomGroup(area.name, area.floor, (), rooms, is_area=True)


def floor_colour(level: Level) -> Colour:
    return Colour.named(level.terrain[FLOOR].colour, palette.FLOOR)


def wall_colour(level: Level) -> Colour:
    return Colour.named(level.terrain[WALL].colour, palette.WALL)


def area_tiles(level: Level, area: AreaLook) -> tuple[Mask, Mask]:
    """An area's tiles within walls, and all its tiles. A wall that it shares counts as its own."""
    own = np.isin(level.room_ids, area.rooms)
    inside = own & (level.tiles > WALL) & ~door_tiles(level)
    return inside, own | (grown(inside, ALL_STEPS) & (level.tiles != OUTSIDE))


def _label(room: PlacedRoom) -> str:
    if room.sealed:
        return "sealed"
    return f"{room.path} path" if room.path and room.role in ("room", room.path) else room.role


def door_label(kind: str | None) -> str:
    return f"{kind} door" if kind else "door"


def door_tiles(level: Level, label: str | None = None) -> Mask:
    """The tiles of every door, or of those with one label."""
    doors = (door for door in level.doors if label in (None, door_label(door.kind)))
    return mask_of([tile for door in doors for tile in door.tiles], level.walkable)


def owners(level: Level) -> RoomGrid:
    """For each tile within walls, its room's place in `level.rooms`. Elsewhere, `NO_ROOM`."""
    return np.where(level.tiles > WALL, level.room_ids, NO_ROOM)
