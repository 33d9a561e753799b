"""Stamping an arrangement into tiles, with its top left at (0, 0)."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct, structs

from latchwork.errors import BadInput
from latchwork.geometry import Tiles
from latchwork.kit import Rules
from latchwork.kit.symbol import PLAIN_DOOR
from latchwork.layouts.arrangement import Arrangement, Link, Placed
from latchwork.level import Door, PlacedRoom
from latchwork.level.model import MAX_TILES
from latchwork.level.parts import FloorBox, Portal
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

_OUTSIDE, _WALL = bytearray([OUTSIDE]), bytearray([WALL])
FLOOR_GAP = 3
"""The columns between two floors."""


class Stamped(Struct, frozen=True, gc=False):
    """Read-only tiles, and what lies on them."""

    tiles: Tiles
    rooms: tuple[PlacedRoom, ...]
    doors: tuple[Door, ...]
    floors: tuple[FloorBox, ...] = ()
    portals: tuple[Portal, ...] = ()


def stamp(arrangement: Arrangement, rules: Rules) -> Stamped:
    """Rooms are stamped with their doors shut, and the doors that are used are then opened.

    Blocks have no walls of their own, so they get a border of wall. Among the links, the
    portals must come last.
    """
    border, background = (1, _WALL) if rules.blocks else (0, _OUTSIDE)
    rooms, width, height = _positioned(arrangement.rooms, border)
    floors: tuple[FloorBox, ...] = ()
    if lowest := max([room.floor for room in rooms]):
        floors = tuple(
            FloorBox(n * (width + FLOOR_GAP), 0, width, height) for n in range(lowest + 1)
        )
        rooms = tuple(structs.replace(room, x=room.x + floors[room.floor].x) for room in rooms)
        width += floors[-1].x
    if width * height > MAX_TILES:
        size = f"{len(rooms):,} rooms take {width}×{height} tiles"
        raise BadInput(f"{size}, past the limit of {MAX_TILES:,}; ask for fewer or smaller rooms")
    # Two views of the same memory: bytes are faster for one tile, and numpy for a whole room.
    cells = background * (width * height)
    tiles: Tiles = np.ndarray((height, width), np.uint8, cells)
    for room in rooms:
        variant, x, y = arrangement.rooms[room.id].variant, room.x, room.y
        if variant.mask is None:
            tiles[y : y + room.height, x : x + room.width] = variant.tiles
        else:
            area = tiles[y : y + room.height, x : x + room.width]
            np.copyto(area, variant.tiles, where=variant.mask)
    links = [link for link in arrangement.links if not link.via]
    portals = _portals(arrangement.links[len(links) :], rooms)
    doors = _open_doors(links, rooms, rules.shared, cells, width) if links else ()
    if rules.movement.view == "side":
        _extend_ladders(tiles, doors, rules)
    tiles.setflags(write=False)
    return Stamped(tiles, rooms, doors, floors, portals)


def _positioned(placed: Sequence[Placed], border: int) -> tuple[tuple[PlacedRoom, ...], int, int]:
    """The rooms, counted from the level's top left, and the width and height of a floor."""
    left, top = placed[0].x, placed[0].y
    for room in placed:
        left = room.x if room.x < left else left
        top = room.y if room.y < top else top
    rooms: list[PlacedRoom] = []
    right = bottom = 0
    for number, room in enumerate(placed):
        variant, x, y = room.variant, room.x - left + border, room.y - top + border
        template, width, height = variant.template, variant.width, variant.height
        right = x + width if x + width > right else right
        bottom = y + height if y + height > bottom else bottom
        rooms.append(
            PlacedRoom(
                number,
                template.name,
                x,
                y,
                width,
                height,
                variant.mirror,
                variant.turn,
                room.role,
                room.depth,
                template.tags,
                room.path,
                room.cell,
                room.node,
                room.area,
                None if variant.mask is None else variant.outline,
                None,
                None,
                room.floor,
                room.cells,
                room.sealed,
                room.carved,
            )
        )
    return tuple(rooms), right + border, bottom + border


def _open_doors(
    links: Sequence[Link], rooms: Sequence[PlacedRoom], shared: bool, cells: bytearray, width: int
) -> tuple[Door, ...]:
    doors = []
    for number, link in enumerate(links):
        near, room = link.door_a, rooms[link.a]
        # A door goes through the walls of both rooms. A shared wall counts once.
        beyond = link.door_b.depth - shared
        tiles = []
        for x, y in near.reaching(beyond) if beyond else near.tiles:
            x, y = room.x + x, room.y + y
            tiles.append((x, y))
            cells[y * width + x] = FLOOR
        forward = "always" if link.forward is ALWAYS else str(link.forward)
        back = "always" if link.back is ALWAYS else str(link.back)
        kind = link.kind or (None if near.kind == PLAIN_DOOR else near.kind)
        pair = link.a, link.b
        doors.append(Door(number, pair, tuple(tiles), near.side, forward, back, link.spends, kind))
    return tuple(doors)


def _portals(links: Sequence[Link], rooms: Sequence[PlacedRoom]) -> tuple[Portal, ...]:
    portals = []
    for number, link in enumerate(links):
        a, b = rooms[link.a], rooms[link.b]
        source = a.x + link.door_a.x, a.y + link.door_a.y
        target = b.x + link.door_b.x, b.y + link.door_b.y
        rules = str(link.forward), str(link.back), link.spends, link.is_forced
        portals.append(Portal(number, link.via or "", (a.id, b.id), source, target, *rules))
    return tuple(portals)


def _extend_ladders(tiles: Tiles, doors: Sequence[Door], rules: Rules) -> None:
    from latchwork.movement.side.hatches import rungs  # Top-view recipes need not load it.

    for hatch in (door for door in doors if not door.facing.step[0]):
        for (x, y), ladder in rungs(tiles, rules.legend.terrain, hatch.tiles):
            tiles[y, x] = ladder
