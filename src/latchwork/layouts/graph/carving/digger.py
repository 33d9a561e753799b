"""Digging corridors between the rooms that are placed, and keeping their space."""

from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from latchwork.geometry import Box, points, rectangles
from latchwork.kit import Variant
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.carving.brush import Brush, Mouth
from latchwork.layouts.graph.carving.corridor_rooms import CorridorRooms
from latchwork.layouts.graph.carving.route import Route, RouteFinder, enclosing, padded
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.placement.spatial_index import Occupied

_KEPT_STRETCHES = 1024
_DOOR_SPACE = 2
"""How far beyond the brush the ground is kept free at a door that may yet be needed."""


class Carving:
    """What all of a recipe's attempts share."""

    def __init__(self, table: CandidateTable) -> None:
        self.brush = Brush(table)
        self.rooms = rooms = CorridorRooms(table.kit, self.brush)
        self.boxes = cache(_boxes)
        self.stretch = lru_cache(_KEPT_STRETCHES)(
            lambda width, height: table.with_spacing(rooms.rectangle(width, height))
        )
        """A straight part of a corridor, as the spatial index takes it."""


def _boxes(variant: Variant) -> list[Box]:
    assert variant.mask is not None
    return list(rectangles(points(variant.mask)))


class Corridor(NamedTuple):
    """It leads from the room of a `host` to that of a later node, and goes with the later one."""

    host: int
    route: Route
    stretches: list[Occupied]


class Digger:
    def __init__(self, carving: Carving, layout: PartialLayout) -> None:
        self._carving, self._brush, self._layout = carving, carving.brush, layout
        self.corridors: list[list[Corridor]] = [[] for _ in layout.placements]

    def dig(self, host: Placement, start: Mouth, room: Placement, end: Mouth) -> bool:
        """Join a new room to a host, if there is a way."""
        layout = self._layout
        route = self._route(host, start, room, end)
        if not route:
            return False
        corridor = Corridor(host.node, route, [])
        self.corridors[room.node].append(corridor)
        for x, y, width, height in route.floor:
            stretch = self._carving.stretch(width, height)
            layout.work += 1
            if not layout.floor.in_bounds(stretch, x - 1, y - 1):
                self.fill_in(room.node, len(self.corridors[room.node]) - 1)
                return False
            corridor.stretches.append(layout.floor.add(stretch, x - 1, y - 1, room.node))
        layout.join(room, end.port, host, start.port)
        return True

    def fill_in(self, node: int, keeping: int = 0) -> None:
        """Remove all but the first few of the corridors that lead to a node."""
        while len(self.corridors[node]) > keeping:
            for stretch in self.corridors[node].pop().stretches:
                self._layout.floor.remove(stretch)

    def _route(self, host: Placement, start: Mouth, room: Placement, end: Mouth) -> Route | None:
        """Look between the doors first, and then as far around as the length allows."""
        brush, layout = self._brush, self._layout
        ends = [(mouth.x, mouth.y, brush.width, brush.height) for mouth in (start, end)]
        between = enclosing([*ends, brush.floor_at(start), brush.floor_at(end)])
        spare = (brush.most - abs(start.x - end.x) - abs(start.y - end.y)) // 2
        around = padded(between, min(spare, layout.table.longest_side + 2 * brush.gap + brush.height))
        for window in between, around:
            x, y, width, height = padded(window, brush.gap + _DOOR_SPACE + brush.height)
            near = layout.floor.near(x, y, x + width, y + height)
            solid = [box for each in near for box in self._solid(each, host, room)]
            doors = [box for each in near for box in self._door_spaces(each, (host, start), (room, end))]
            finder = RouteFinder(brush, window)
            route = finder.find(start, end, solid + doors)
            if not route and doors and layout.failures:
                route = finder.find(start, end, solid)
            layout.work += finder.work + len(solid + doors) // 2
            if route:
                return route
        x, y, width, height = padded(between, brush.gap)
        layout.blockers += (
            [each.owner]
            for each in near
            if each.x < x + width and x < each.right and each.y < y + height and y < each.bottom
            if each.owner != room.node and each is not host.occupied
        )
        return None

    def _solid(self, near: Occupied, host: Placement, room: Placement) -> list[Box]:
        """The tiles that a room or a stretch keeps free of a new corridor's floor."""
        brush, variant = self._brush, near.variant
        gap = brush.own_gap if near is host.occupied or near is room.occupied else brush.gap
        if variant.mask is None:
            return [padded((near.x, near.y, variant.width, variant.height), gap)]
        boxes = self._carving.boxes(variant)
        return [padded((near.x + x, near.y + y, w, h), gap) for x, y, w, h in boxes]

    def _door_spaces(self, near: Occupied, *ends: tuple[Placement, Mouth]) -> Iterator[Box]:
        """The ground in front of a room's free fixed doors, if it waits for more corridors."""
        room, brush = self._layout.placements[near.owner][0], self._brush
        if room.occupied is not near:
            return
        used = room.used + [mouth.port for its_room, mouth in ends if its_room is room]
        for port in room.shape.fixed_ports if len(used) < len(room.shape.port_sets) else ():
            if port not in used:
                mouth = brush.mouth(port, room.x, room.y)
                yield padded(brush.front(mouth, brush.depth(port) + _DOOR_SPACE - 1), 1)
