"""Divides a level into cuts whose moves are all that there are.

Each room is a cut. Where moves may be missing at a door, the rooms on both sides become one.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from latchwork.geometry import NORTH, OPPOSITE, SOUTH, Mask, Point, Tiles, points
from latchwork.graphs import DisjointSets
from latchwork.logic.requirements import ALWAYS
from latchwork.movement.map_input import MapInput, OpenDoor
from latchwork.movement.side.bodies import BodySize, body_sizes
from latchwork.movement.side.known_cuts import KnownCut, known_cuts
from latchwork.movement.side.phases import phases
from latchwork.movement.side.room_cut import InnerLock, Outlet, RoomCut
from latchwork.movement.side.room_moves import NO_OUTLET, RoomMoves, room_moves
from latchwork.movement.terrain import FLOOR, OUTSIDE, WALL

_QUICK_LEGS, _ROOMS_FOR_A_JOIN = 4, 12
"""Cuts of several rooms seldom come again. For bodies with so few legs in all, the whole map is
swept sooner than one such cut for every so many rooms."""


class RoomBox(NamedTuple):
    """Where a room is. If it is no rectangle, its `mask` shows its own tiles."""

    x: int
    y: int
    width: int
    height: int
    mask: Mask | None = None

    def holds(self, x: int, y: int) -> bool:
        left, top, width, height, mask = self
        is_within = left <= x < left + width and top <= y < top + height
        return is_within and (mask is None or mask.item(y - top, x - left))


class _Cutting(NamedTuple):
    """A cut, the top left of its box, and for each of its outlets the door and the room inside."""

    cut: RoomCut
    x: int
    y: int
    doors: Sequence[tuple[int, int]]


class PlacedCut(NamedTuple):
    """The same for the cut of some `rooms`, once its moves are `known`."""

    rooms: tuple[int, ...]
    known: KnownCut[RoomMoves]
    x: int
    y: int
    doors: Sequence[tuple[int, int]]


class LevelCutter:
    """`door_rooms` has the two rooms of each door, which faces from the first to the second."""

    def __init__(
        self,
        map_input: MapInput,
        boxes: Sequence[RoomBox],
        door_rooms: Sequence[tuple[int, int]],
        event_tiles: Iterable[Point],
    ) -> None:
        self.input, self.boxes, self.door_rooms = map_input, boxes, door_rooms
        self._known = known_cuts(room_moves, map_input.terrain, map_input.movement)
        self._tiles = tiles = self._known.alike.take(map_input.tiles)
        self._bodies = body_sizes(map_input.movement, expert=True)
        self.events = self._by_room(events := {*event_tiles})
        asked = {*map_input.items, *map_input.query_tiles} - events
        self._queries = self._by_room((x, y) for x, y in asked if tiles.item(y + 1, x) != WALL)
        self._doors_of: list[list[int]] = [[] for _ in boxes]
        for door, (a, b) in enumerate(door_rooms):
            self._doors_of[a].append(door)
            self._doors_of[b].append(door)
        self._corners = [(*min(door.tiles), *max(door.tiles)) for door in map_input.doors]

    def room_at(self, tile: Point) -> int:
        x, y = tile
        return next(n for n, box in enumerate(self.boxes) if box.holds(x, y))

    def cuts(self) -> list[PlacedCut] | None:
        """None if it takes the whole map. Rooms that have no door and no start are left out."""
        count, first = len(self.boxes), self.room_at(self.input.start)
        is_quick = sum(body.legs for body in self._bodies) <= _QUICK_LEGS
        fewest = count - 1 - count // _ROOMS_FOR_A_JOIN if is_quick else 0
        sets, placed = DisjointSets(count), dict[tuple[int, ...], PlacedCut]()
        unfit = [n for n, door in enumerate(self.input.doors) if self._has_no_ladder(door)]
        doors = zip(self.input.doors, self.door_rooms, strict=True)
        key_doors = [rooms for door, rooms in doors if door.key_cost]
        while True:
            sets.join_all(self.door_rooms[door] for door in unfit)
            if sets.count < fewest or any(sets.find(a) == sets.find(b) for a, b in key_doors):
                return None
            groups: dict[int, tuple[int, ...]] = {}
            for room, leader in enumerate(sets.leaders()):
                if self._doors_of[room] or room == first:
                    groups[leader] = (*groups.get(leader, ()), room)
            new = {rooms: self._cutting(rooms) for rooms in groups.values() if rooms not in placed}
            placed |= {cut.rooms: cut for cut in self._placed(new)}
            unfit = []
            for cut in (placed[rooms] for rooms in new):
                if NO_OUTLET in (outlets := cut.known.chart.unfit):
                    return None
                pairs = zip(cut.doors, cut.known.outlets, strict=True) if outlets else ()
                unfit += [door for (door, _), outlet in pairs if outlet in outlets]
            if not unfit:
                return [placed[rooms] for rooms in groups.values()]

    def _placed(self, cuttings: Mapping[tuple[int, ...], _Cutting]) -> Iterator[PlacedCut]:
        """Springs beyond the outlets matter only where the base body is not enough."""
        found = self._known.charts([cutting.cut for cutting in cuttings.values()])
        for (rooms, (cut, x, y, doors)), known in zip(cuttings.items(), found, strict=True):
            springs = (
                [] if known.chart.is_base_enough else [self._springs_near(n) for n, _ in doors]
            )
            if any(springs):
                outlets = (o._replace(springs=s) for o, s in zip(cut.outlets, springs, strict=True))
                [known] = self._known.charts([cut._replace(outlets=(*outlets,))])
            yield PlacedCut(rooms, known, x, y, doors)

    def _has_no_ladder(self, door: OpenDoor) -> bool:
        """A quick test for the commonest unfit outlet."""
        is_hatch = door.facing is NORTH or door.facing is SOUTH
        return is_hatch and all(self._tiles.item(y, x) == FLOOR for x, y in door.tiles)

    def _cutting(self, rooms: tuple[int, ...]) -> _Cutting:
        left, top, tiles = self._own_tiles(rooms)

        def moved(some: Iterable[Point]) -> tuple[Point, ...]:
            return (*sorted([(x - left, y - top) for x, y in some]),) if some else ()

        outlets, locks, events, queries = [], [], list[Point](), list[Point]()
        for room in rooms:
            events += self.events.get(room, ())
            queries += self._queries.get(room, ())
            for number in self._doors_of[room]:
                door, (a, b) = self.input.doors[number], self.door_rooms[number]
                if a not in rooms or b not in rooms:
                    outlets.append((self._outlet(number, room == a, left, top), (number, room)))
                elif room == a:
                    queries += door.tiles if door.facing in (NORTH, SOUTH) else ()
                    lock = InnerLock(moved(door.tiles), door.facing, door.forward, door.back)
                    locks += [lock] * door.is_locked
        outlets.sort()
        goal = moved([self.input.goal])[0] if self.input.goal in events else None
        own, doors = zip(*outlets, strict=True) if outlets else ((), ())
        spots = moved(events), moved(queries), goal, (*locks,)
        return _Cutting(RoomCut(tiles.tobytes(), tiles.shape[1], own, *spots), left, top, doors)

    def _own_tiles(self, rooms: Sequence[int]) -> tuple[int, int, Tiles]:
        """The box around some rooms, with nothing else in it."""
        x, y, width, height, mask = self.boxes[rooms[0]]
        if len(rooms) == 1 and mask is None:
            return x, y, self._tiles[y : y + height, x : x + width]
        boxes = [self.boxes[room] for room in rooms]
        left, top = min(box.x for box in boxes), min(box.y for box in boxes)
        right, bottom = max(b.x + b.width for b in boxes), max(b.y + b.height for b in boxes)
        tiles = np.full((bottom - top, right - left), OUTSIDE, np.uint8)
        for x, y, width, height, mask in boxes:
            area = tiles[y - top : y - top + height, x - left : x - left + width]
            own = self._tiles[y : y + height, x : x + width]
            np.copyto(area, own, where=True if mask is None else mask)
        return left, top, tiles

    def _outlet(self, number: int, is_first: bool, x: int, y: int) -> Outlet:
        door, (left, top, right, bottom) = self.input.doors[number], self._corners[number]
        side = door.facing if is_first else OPPOSITE[door.facing]
        is_roof = (side is NORTH or side is SOUTH) and door.is_locked
        down = door.forward if door.facing is SOUTH else door.back
        is_floor = is_roof and side is SOUTH and (down != ALWAYS or bool(door.key_cost))
        return Outlet(left - x, top - y, right - x, bottom - y, side, is_roof, is_floor)

    def _springs_near(self, door: int) -> tuple[int, ...]:
        """The strengths of the springs whose jumps may touch a door before they fall."""
        left, top, right, bottom = self._corners[door]
        near = {
            rows
            for rows, (x, y), columns, height in self._springs
            if left - columns <= x <= right + columns and top - 1 <= y < bottom + rows + height
        }
        return (*sorted(near),)

    @cached_property
    def _springs(self) -> list[tuple[int, Point, int, int]]:
        """Each spring's strength and tile, with how far aside it sends a body of some height."""
        return [
            (kind.spring, tile, phases(body, (kind.spring,)).max_drift(1), body.height)
            for number, kind in enumerate(self.input.terrain)
            if kind.spring
            for body in {BodySize(*body[:3]) for body in self._bodies}
            for tile in points(self._tiles == number)
        ]

    def _by_room(self, tiles: Iterable[Point]) -> dict[int, list[Point]]:
        found: dict[int, list[Point]] = {}
        for tile in tiles:
            found.setdefault(self.room_at(tile), []).append(tile)
        return found
