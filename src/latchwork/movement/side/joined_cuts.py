"""A side-view level's network, made by joining the moves of its rooms at their doors.

The result is the same as for the whole map, but the work grows with the rooms and not the area.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence

from latchwork.geometry import NORTH, WEST, Point
from latchwork.logic.expert import with_expert
from latchwork.logic.network import Arc, Network
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement, all_of
from latchwork.movement.map_input import MapInput
from latchwork.movement.pickups import with_pickups
from latchwork.movement.side.bodies import EXPERT, body_sizes
from latchwork.movement.side.level_cuts import LevelCutter, PlacedCut, RoomBox
from latchwork.movement.side.setup import needed_items, start_position

__all__ = ["JoinedCuts", "RoomBox", "joined_cuts", "lies_in"]


def joined_cuts(
    map_input: MapInput, boxes: Sequence[RoomBox], door_rooms: Sequence[tuple[int, int]]
) -> "JoinedCuts | None":
    """None if the rooms' own moves may not be all that there are."""
    if not (_can_be_cut(map_input) and (position := start_position(map_input))):
        return None
    items = needed_items(map_input)
    events = [map_input.goal, *items, *map_input.switches]
    level = LevelCutter(map_input, boxes, door_rooms, events)
    if not (cuts := level.cuts()):
        return None
    (x, y), body = position
    room = level.room_at((x, y))
    [(_, known, left, top, _)] = [cut for cut in cuts if room in cut.rooms]
    start = known.chart.standing(known.column(x - left), y - top, body.height)
    return None if start is None else JoinedCuts(level, cuts, items, (x, y), start)


def lies_in(
    map_input: MapInput, boxes: Sequence[RoomBox], door_rooms: Sequence[tuple[int, int]]
) -> bool:
    """Whether the things and doors are where a layout puts them. A level may have been edited."""
    height, width = map_input.tiles.shape
    if not all(0 <= b.x <= width - b.width and 0 <= b.y <= height - b.height for b in boxes):
        return False
    for door, (a, b) in zip(map_input.doors, door_rooms, strict=True):
        if not door.tiles or a == b:
            return False
        (left, top), (right, bottom) = first, last = min(door.tiles), max(door.tiles)
        if door.facing in (NORTH, WEST):
            first, last = last, first
        is_whole = len(door.tiles) == (right + 1 - left) * (bottom + 1 - top)
        if not (is_whole and boxes[a].holds(*first) and boxes[b].holds(*last)):
            return False
    things = map_input.start, map_input.goal, *map_input.items, *map_input.switches
    return all(y + 1 < height and any(box.holds(x, y) for box in boxes) for x, y in things)


def _can_be_cut(map_input: MapInput) -> bool:
    """A wide body may be in two rooms at once, and a body's item must not be lost in mid-air."""
    movement = map_input.movement
    if map_input.portals or any(kind.spends for kind in map_input.terrain):
        return False
    lost = [door.key_cost.spends for door in map_input.doors if door.key_cost]
    lost += map_input.switches.values()
    is_narrow = all(body.width == 1 for body in body_sizes(movement, expert=True))
    return is_narrow and movement.with_items.keys().isdisjoint(lost)


class JoinedCuts:
    """It answers as a `LevelGraph` does. Door `n` is place `n`.

    The last two places are the goal, and one that stands for the rooms that have no door.
    """

    def __init__(
        self,
        level: LevelCutter,
        cuts: Sequence[PlacedCut],
        items: Mapping[Point, str],
        first_feet: Point,
        start: int,
    ) -> None:
        """The `start` is the place of the `first_feet` in their cut."""
        self.first_feet = first_feet
        self.input, self._boxes, self._door_rooms = level.input, level.boxes, level.door_rooms
        self._size = len(self._door_rooms)
        self._joins: list[tuple[int, int]] = []
        self._arcs: list[Arc] = []
        self._rests = [*range(self._size)]
        self._cuts: dict[int, tuple[PlacedCut, list[int]]] = {}
        """For each room, its cut, and the level's number for each place of that."""
        for cut in cuts:
            self._add(cut)
        events = ((room, tile) for room, tiles in level.events.items() for tile in tiles)
        touching = {tile: self._places_at(room, *tile) for room, tile in events}
        _, places = self._cuts[level.room_at(first_feet)]
        first, goal, given = places[start], self._size, self.input
        arcs = [*self._arcs, *(Arc(place, goal) for place in touching[given.goal])]
        network = Network(goal + 2, first, goal, self._joins, arcs, has=given.has, once=given.once)
        self.network = with_pickups(network, touching, items, given.switches)
        if given.movement.expert:
            self.network = with_expert(self.network, EXPERT, self._rests)

    def _add(self, cut: PlacedCut) -> None:
        moves, first, count = cut.known.chart, self._size, len(cut.doors)
        self._size += moves.size - count
        self._rests += range(first, first + moves.rests - count)
        places = [*range(first - count, self._size)]
        locks: dict[int, Requirement] = {}
        """For each locked door, what it takes to step into it from this cut."""
        for (number, room), outlet in zip(cut.doors, cut.known.outlets, strict=True):
            places[outlet], door = number, self.input.doors[number]
            if door.is_locked:
                locks[number] = door.forward if room == self._door_rooms[number][0] else door.back
        arcs = [(places[arc.source], places[arc.target], arc.needs) for arc in moves.arcs]
        for a, b in moves.joins:
            here, there = places[a], places[b]
            if here in locks or there in locks:
                arcs += (here, there, ALWAYS), (there, here, ALWAYS)
            else:
                self._joins.append((here, there))
        for source, target, needs in arcs:
            if target not in locks:
                self._arcs.append(Arc(source, target, needs))
            elif locks[target] != NEVER:
                key_cost = self.input.doors[target].key_cost
                self._arcs.append(Arc(source, target, all_of(needs, locks[target]), key_cost))
        for room in cut.rooms:
            self._cuts[room] = cut, places

    def cuts_by_place(self) -> dict[int, list[tuple[PlacedCut, list[int]]]]:
        """For each place where a player can stop, its cuts, with the numbers of their places."""
        found: dict[int, list[tuple[PlacedCut, list[int]]]] = {}
        for room, (cut, places) in self._cuts.items():
            for place in places[: cut.known.chart.rests] if room == cut.rooms[0] else ():
                found.setdefault(place, []).append((cut, places))
        return found

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        box = self._boxes[room]
        return self._places_at(room, box.x + x, box.y + y)

    def _places_at(self, room: int, x: int, y: int) -> list[int]:
        if room not in self._cuts:
            return []
        cut, places = self._cuts[room]
        own = cut.known.chart.places(cut.known.column(x - cut.x), y - cut.y)
        return [*{places[place]: None for place in own}]

    def lost_rooms(self, lost: frozenset[int]) -> Iterator[int]:
        for room in range(len(self._boxes)):
            is_whole = room in self._cuts and lost.isdisjoint(self._cuts[room][1])
            if not is_whole and lost.issuperset(self._ledges_in(room)):
                yield room

    def lost_doors(self, lost: frozenset[int]) -> Iterator[int]:
        for number in sorted(place for place in lost if place < len(self._door_rooms)):
            a, b = self._door_rooms[number]
            is_inner = self._cuts[a][0] is self._cuts[b][0]
            tiles = self.input.doors[number].tiles if is_inner else ()
            if all(lost.issuperset(self._places_at(a, *tile)) for tile in tiles):
                yield number

    def room_of(self, place: int) -> int | None:
        return next((room for room in self._cuts if place in self._ledges_in(room)), None)

    def _ledges_in(self, room: int) -> Collection[int]:
        """The places at which a body stands in a room, outside its outlets."""
        if room not in self._cuts:
            return ()
        (cut, places), box = self._cuts[room], self._boxes[room]
        return {
            places[place]
            for rows in cut.known.chart.ledges.values()
            for y, ledges in rows.items()
            for place, columns in ledges
            if place >= len(cut.doors)
            and box.holds(cut.x + cut.known.column(columns.bit_length() - 1), cut.y + y)
        }
