"""Digging corridors between the rooms that are placed, and keeping their space."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from latchwork.geometry import Box, points, rectangles
from latchwork.kit import Variant
from latchwork.layouts.graph.candidates import CandidateTable
from latchwork.layouts.graph.carving.brush import Brush, Mouth
from latchwork.layouts.graph.carving.corridor_rooms import CorridorRooms
from latchwork.layouts.graph.carving.route import Route, RouteFinder, do_overlap, enclosing, padded
from latchwork.layouts.graph.partial_layout import PartialLayout, Placement
from latchwork.layouts.graph.ports import Port
from latchwork.placement.spatial_index import Occupied

_KEPT_STRETCHES = 1024
_FAILURES_TO_WIDEN, _DOORS_FORESEEN = 8, 4
_DOOR_SPACE = 2
"""How far beyond the brush the ground is kept free at a door that may yet be needed."""


class Carving:
    """What all of a recipe's attempts share."""

    def __init__(self, table: CandidateTable) -> None:
        self.brush = Brush(table)
        self.rooms = rooms = CorridorRooms(table.kit, self.brush)
        self.boxes = cache(_boxes)
        self.stubs = cache(self._stubs)
        self.stretch = lru_cache(_KEPT_STRETCHES)(
            lambda width, height: table.with_spacing(rooms.rectangle(width, height))
        )
        """A straight part of a corridor, as the spatial index takes it."""

    def _stubs(self, port: Port, width: int, height: int) -> list[Box]:
        """The ground that a corridor needs to leave a room: at each end of a port, and between."""
        marks = ((width * n // 2, height * n // 2) for n in range(3))
        return sorted({_around(self.brush, [self.brush.mouth(port, 0, 0, m)]) for m in marks})


def _around(brush: Brush, mouths: Sequence[Mouth]) -> Box:
    places = [(mouth.x, mouth.y, brush.width, brush.height) for mouth in mouths]
    return enclosing([*places, *map(brush.floor_at, mouths)])


def _boxes(variant: Variant) -> list[Box]:
    assert variant.mask is not None
    return list(rectangles(points(variant.mask)))


def _has_apart(boxes: list[Box], count: int, gap: int) -> bool:
    """Whether N of the boxes have a gap between each two."""
    for number, box in enumerate(boxes):
        others = [other for other in boxes[number + 1 :] if not do_overlap(padded(box, gap), other)]
        if count == 1 or _has_apart(others, count - 1, gap):
            return True
    return False


class Corridor(NamedTuple):
    """It leads from the room of a `host` to that of a later node, and goes with the later one."""

    host: int
    route: Route
    stretches: list[Occupied]


class Digger:
    def __init__(self, carving: Carving, layout: PartialLayout) -> None:
        self._carving, self._brush, self._layout = carving, carving.brush, layout
        self.corridors: list[list[Corridor]] = [[] for _ in layout.placements]

    def dig(
        self, host: Placement, room: Placement, starts: Sequence[Mouth], ends: Sequence[Mouth]
    ) -> bool:
        """Join a new room to a host, if there is a way. The first mouth of each is preferred."""
        layout = self._layout
        route = self._route(host, room, starts, ends)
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
        layout.join(room, route.end.port, host, route.start.port)
        return True

    def fill_in(self, node: int, keeping: int = 0) -> None:
        """Remove all but the first few of the corridors that lead to a node."""
        while len(self.corridors[node]) > keeping:
            for stretch in self.corridors[node].pop().stretches:
                self._layout.floor.remove(stretch)

    def has_doors_left(self, room: Placement) -> bool:
        """Whether all the corridors that a room waits for could still leave it, well apart."""
        if not (wanted := len(room.shape.port_sets) - len(room.used)):
            return True
        brush, own = self._brush, room.shape.spaced
        box = padded((room.x, room.y, own.width, own.height), brush.height + brush.gap + 2)
        near = self._near(box)
        solid = [b for each in near for b in self._solid(each, room, room) if do_overlap(box, b)]
        ports = {
            port: None for each in room.shape.port_sets for port in each.without(room.used).ports
        }
        # Several doors may be cut in one long wall.
        wanted, clear = 1 if wanted > len(ports) else min(wanted, _DOORS_FORESEEN), list[Box]()
        for port in ports:
            for x, y, width, height in self._carving.stubs(port, own.width, own.height):
                stub = room.x + x, room.y + y, width, height
                self._layout.work += 1 + len(solid) // 8
                if not any(do_overlap(stub, other) for other in solid):
                    clear.append(stub)
            if _has_apart(clear, wanted, brush.gap + 1):
                return True
        return False

    def _near(self, box: Box) -> list[Occupied]:
        x, y, width, height = box
        return self._layout.floor.near(x, y, x + width, y + height)

    def _route(self, host: Placement, room: Placement, *mouths: Sequence[Mouth]) -> Route | None:
        """Look between the first two mouths, then around them, and then between all."""
        brush, layout, (starts, ends) = self._brush, self._layout, mouths
        between = _around(brush, [starts[0], ends[0]])
        spare = (brush.most - abs(starts[0].x - ends[0].x) - abs(starts[0].y - ends[0].y)) // 2
        margin = layout.table.longest_side + 2 * brush.gap + brush.height
        windows = [between, padded(between, min(spare, margin))]
        if len(starts) + len(ends) > 2:
            margin = min(brush.most // 2, margin * (1 + layout.failures // _FAILURES_TO_WIDEN))
            windows.append(padded(_around(brush, [*starts, *ends]), margin))
        opened = (host, starts[0].port), (room, ends[0].port)
        for number, window in enumerate(windows):
            near = self._near(padded(window, brush.gap + _DOOR_SPACE + brush.height))
            obstacles = [box for each in near for box in self._solid(each, host, room)]
            finder = RouteFinder(brush, window)
            if number < 2:
                obstacles += (box for each in near for box in self._door_spaces(each, opened))
                route = finder.find(starts[:1], ends[:1], obstacles)
            else:
                route = finder.find(starts, ends, obstacles)
            layout.work += finder.work + len(obstacles)
            if route:
                return route
        self._blame(padded(between, brush.gap), near, host, room)
        return None

    def _blame(self, box: Box, near: list[Occupied], host: Placement, room: Placement) -> None:
        """Count what lies between two doors as blockers."""
        for each in near:
            is_in = do_overlap(box, (each.x, each.y, each.right - each.x, each.bottom - each.y))
            if is_in and each.owner != room.node and each is not host.occupied:
                self._layout.blockers.append([each.owner])

    def _solid(self, near: Occupied, host: Placement, room: Placement) -> list[Box]:
        """The tiles that a room or a stretch keeps free of a new corridor's floor."""
        brush, variant = self._brush, near.variant
        gap = brush.own_gap if near is host.occupied or near is room.occupied else brush.gap
        if variant.mask is None:
            return [padded((near.x, near.y, variant.width, variant.height), gap)]
        boxes = self._carving.boxes(variant)
        return [padded((near.x + x, near.y + y, w, h), gap) for x, y, w, h in boxes]

    def _door_spaces(
        self, near: Occupied, opened: Iterable[tuple[Placement, Port]]
    ) -> Iterator[Box]:
        """The ground in front of a room's free fixed doors, if it waits for more corridors."""
        room, brush = self._layout.placements[near.owner][0], self._brush
        if room.occupied is not near:
            return
        used = room.used + [port for its_room, port in opened if its_room is room]
        for port in room.shape.fixed_ports if len(used) < len(room.shape.port_sets) else ():
            if port not in used:
                mouth = brush.mouth(port, room.x, room.y)
                yield padded(brush.front(mouth, brush.depth(port) + _DOOR_SPACE - 1), 1)
