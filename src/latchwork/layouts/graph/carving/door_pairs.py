"""Which two doors a corridor should join, judged from their two rooms alone."""

from collections.abc import Sequence
from typing import NamedTuple

from latchwork.geometry import Point
from latchwork.layouts.graph.candidates import RoomShape
from latchwork.layouts.graph.carving.brush import Brush, Mouth
from latchwork.layouts.graph.ports import Port

_COST_OF_A_BEND = 3


class Site(NamedTuple):
    """A shape with its top left at (x, y)."""

    shape: RoomShape
    x: int
    y: int


class DoorPair(NamedTuple):
    """`cost` is about the length of a corridor between them, with a little more for bends."""

    cost: int
    start: Mouth
    end: Mouth


def cheapest_pair(
    brush: Brush,
    host: Site,
    exits: Sequence[Port],
    room: Site,
    entrances: Sequence[Port],
    toward: Point,
) -> DoorPair | None:
    """Of those with an allowed length. An exit that slides comes as near as it can to a point."""
    best, least_cost = None, brush.most + _COST_OF_A_BEND + 1
    spans = []
    for port in entrances:
        first = brush.mouth(port, room.x, room.y)
        x, y = first.x, first.y
        spans.append((port, x, y, x + port.slide * port.along[0], y + port.slide * port.along[1]))
    for port in exits:
        start = brush.mouth(port, host.x, host.y, toward)
        x, y, depth = start.x, start.y, brush.depth(port)
        for entrance, left, top, right, bottom in spans:
            dx = left - x if x < left else x - right if x > right else 0
            dy = top - y if y < top else y - bottom if y > bottom else 0
            length, bend = dx + dy + depth, _COST_OF_A_BEND if dx and dy else 0
            if length + bend < least_cost:
                end = brush.mouth(entrance, room.x, room.y, (x, y))
                length += _detour(brush, host, start, end) + _detour(brush, room, end, start)
                if brush.least <= length <= brush.most and length + bend < least_cost:
                    best, least_cost = DoorPair(length + bend, start, end), length + bend
    return best


def _detour(brush: Brush, room: Site, own: Mouth, other: Mouth) -> int:
    """The further steps that it takes to go round a room, to a mouth behind its door."""
    (dx, dy), variant = own.port.step, room.shape.spaced
    if (other.x - own.x) * dx + (other.y - own.y) * dy >= 0:
        return 0
    if dx:
        low, high, ends = room.y - brush.height, room.y + variant.height, (own.y, other.y)
    else:
        low, high, ends = room.x - brush.width, room.x + variant.width, (own.x, other.x)
    return 2 * max(0, min(min(ends) - low, high - max(ends)) + brush.own_gap)
