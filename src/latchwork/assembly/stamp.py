"""Stamping an arrangement into tiles, with its top left at (0, 0)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import count, repeat
from operator import attrgetter, itemgetter

import numpy as np
from msgspec import Struct

from latchwork.assembly.ring import ringed
from latchwork.errors import BadInput
from latchwork.geometry import Point, Tiles
from latchwork.kit import Rules
from latchwork.kit.legend import PLAIN_DOOR
from latchwork.layouts.arrangement import Arrangement, Link, Placed
from latchwork.level import Door, Entity, PlacedRoom
from latchwork.level.model import MAX_TILES
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.terrain import FLOOR

_X, _Y = attrgetter("x"), attrgetter("y")
_ROOM, _MARKERS = itemgetter(0), itemgetter(1)


class Stamped(Struct, frozen=True, gc=False):
    """Read-only tiles, the rooms and doors on them, and the markers of each room."""

    tiles: Tiles
    rooms: tuple[PlacedRoom, ...]
    doors: tuple[Door, ...]
    markers: list[list[Entity]]


def stamp(arrangement: Arrangement, rules: Rules) -> Stamped:
    """Rooms go down with their doors shut, and those that are used are then opened.

    Blocks have no doors, and get a ring of wall.
    """
    placed = arrangement.rooms
    if rules.blocks:
        laid = list(map(_laid_block, count(), placed))
        return Stamped(ringed(placed), tuple(map(_ROOM, laid)), (), list(map(_MARKERS, laid)))
    origin = min(map(_X, placed)), min(map(_Y, placed))
    laid = list(map(_laid, count(), placed, repeat(origin)))
    rooms = tuple(map(_ROOM, laid))
    width, height = _size(rooms)
    cells = bytearray(width * height)  # Quicker than numpy for one tile at a time.
    tiles: Tiles = np.ndarray((height, width), np.uint8, cells)
    for room in rooms:
        variant, x, y = placed[room.id].variant, room.x, room.y
        if variant.mask is None:
            tiles[y : y + room.height, x : x + room.width] = variant.tiles
        else:
            area = tiles[y : y + room.height, x : x + room.width]
            np.copyto(area, variant.tiles, where=variant.mask)
    doors = _opened(arrangement.links, rooms, rules.shared, cells, width)
    if rules.movement.view == "side":
        _extend_ladders(tiles, doors, rules)
    tiles.flags.writeable = False
    return Stamped(tiles, rooms, doors, list(map(_MARKERS, laid)))


def _size(rooms: Sequence[PlacedRoom]) -> tuple[int, int]:
    width = max([room.x + room.width for room in rooms])
    height = max([room.y + room.height for room in rooms])
    if width * height > MAX_TILES:
        size = f"{len(rooms):,} rooms take {width}×{height} tiles"
        raise BadInput(f"{size}, past the limit of {MAX_TILES:,}; ask for fewer or smaller rooms")
    return width, height


def _opened(
    links: Sequence[Link], rooms: Sequence[PlacedRoom], shared: bool, cells: bytearray, width: int
) -> tuple[Door, ...]:
    doors = []
    for number, link in enumerate(links):
        near, far = link.door_a, link.door_b
        tiles, left, top = [], rooms[link.a].x, rooms[link.a].y
        for x, y in near.tiles if far.depth == shared else near.reaching(far.depth - shared):
            tiles.append((x := left + x, y := top + y))
            cells[y * width + x] = FLOOR
        forward = "always" if link.forward is ALWAYS else str(link.forward)
        back = "always" if link.back is ALWAYS else str(link.back)
        kind = None if near.kind == PLAIN_DOOR else near.kind
        pair = link.a, link.b
        doors.append(Door(number, pair, tuple(tiles), near.side, forward, back, link.spends, kind))
    return tuple(doors)


def _extend_ladders(tiles: Tiles, doors: Sequence[Door], rules: Rules) -> None:
    from latchwork.movement.side.hatches import rungs

    for hatch in (door for door in doors if not door.facing.step[0]):
        for (x, y), ladder in rungs(tiles, rules.legend.terrain, hatch.tiles):
            tiles[y, x] = ladder


def _laid(number: int, room: Placed, origin: Point = (-1, -1)) -> tuple[PlacedRoom, list[Entity]]:
    """A room and its markers, counted from the level's top left: by default, that of a ring."""
    variant, x, y, markers = room.variant, room.x - origin[0], room.y - origin[1], []
    for spot in variant.markers:
        markers.append(Entity("marker", spot.name, x + spot.x, y + spot.y, number))
    return PlacedRoom(
        number,
        variant.template.name,
        x,
        y,
        variant.width,
        variant.height,
        variant.mirror,
        variant.turn,
        room.role,
        room.depth,
        variant.template.tags,
        room.path,
        room.cell,
        room.node,
    ), markers


_laid_block = lru_cache(16_384)(_laid)
"""Blocks come back to the same few places, level after level."""
