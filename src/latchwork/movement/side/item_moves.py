"""The moves that need an item, taken from a level's rooms and not from a sweep of the whole map.

The base body has been swept, so the regions are known. Another body's move matters only if it
leads where the player cannot get by known moves, with the same items. Every move is made of parts,
each inside one room or one door. So if known moves can replace each possible part, none is missing.

    a room that is one region    any part is possible, and the base body replaces it
    any other room               `room_moves` has its sure moves, and its possible parts
    a door                       any part that its lock allows is possible

If a part at a door cannot be replaced, the two rooms are taken as one. If that does not help, the
whole map is swept after all.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from latchwork.geometry import NORTH, SOUTH, Point
from latchwork.graphs import DisjointSets
from latchwork.logic.requirements import NEVER
from latchwork.movement.map_input import MapInput, OpenDoor, RoomOutlines
from latchwork.movement.side.known_moves import KnownMoves, Spot
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.requirement_masks import RequirementMask
from latchwork.movement.side.room_cut import RoomCut
from latchwork.movement.side.room_moves import Ledge, RoomTiles, Touch, room_moves

_MOST_ROOMS_AS_ONE = 4

_Part = tuple[Spot, Spot, RequirementMask, Sequence[int]]
"""A possible part of a move: its ends, what it needs, and the doors at which it was cut."""


class _CannotTellError(Exception):
    """The rooms' moves may not be all that there are."""


def add_item_moves(map_input: MapInput, graph: MoveGraph) -> bool:
    """Add the moves that matter to a graph. Returns False, and adds none, if it cannot be sure."""
    outlines = map_input.rooms
    is_wide = any(width > 1 for _, width in graph.nodes.spaces)
    has_keys = any(kind.spends for kind in map_input.terrain)
    if not outlines or is_wide or has_keys or map_input.portals or map_input.movement.expert:
        return False
    try:
        _ItemMoves(map_input, outlines, graph).settled().add_to_graph()
    except _CannotTellError:
        return False
    return True


class _ItemMoves:
    def __init__(self, map_input: MapInput, outlines: RoomOutlines, graph: MoveGraph) -> None:
        self._input, self._outlines, self._nodes = map_input, outlines, graph.nodes
        self._known, self._doors = KnownMoves(graph), map_input.doors
        self._mask = self._nodes.collision.requirement_bits.mask
        self._mask_of_all = cache(lambda parts: sum(map(self._mask, parts)))
        self._sets = DisjointSets(outlines.count)
        self._at_goal = {*self._known.standing_by(map_input.goal)}
        self._ledges = self._ledges_by_owner()
        self._events = self._by_owner([*self._nodes.collision.event_contacts])
        self._queries = self._by_owner(self._nodes.midair_touches.tiles())
        self._sides: dict[tuple[int, int], int] = {}
        """For a door and one of its rooms, the place that stands for being at the door."""

    def _ledges_by_owner(self) -> list[set[int]]:
        """The places of each room and door. A body that touches a locked door is in no room."""
        outlines = self._outlines
        found: list[set[int]] = [set() for _ in range(outlines.count + 1)]
        for ledge_at in self._nodes.ledge_at.values():
            stands = ledge_at >= 0
            pairs = zip(outlines.owner[stands].tolist(), ledge_at[stands].tolist(), strict=True)
            for owner, ledge in set(pairs):
                found[min(owner, outlines.count)].add(ledge)
        found.pop()
        for door, rooms in zip(self._doors, outlines.door_rooms, strict=True):
            found.append({*self._nodes.ledges_touching(door.tiles)})
            for room in rooms if door.is_locked else ():
                found[room] -= found[-1]
        return [{*map(self._known.place, ledges)} for ledges in found]

    def settled(self) -> KnownMoves:
        """The known moves, once they can replace every possible part."""
        groups: dict[tuple[int, ...], list[_Part]] = {}
        while True:
            rooms: dict[int, list[int]] = {}
            for room in range(self._outlines.count):
                rooms.setdefault(self._sets.find(room), []).append(room)
            groups = {
                group: groups[group] if group in groups else [*self._parts_in(group)]
                for group in map(tuple, rooms.values())
            }
            parts = [part for own in groups.values() for part in own]
            parts += [part for door in range(len(self._doors)) for part in self._parts_at(door)]
            missing = [doors for a, b, mask, doors in parts if not self._known.leads(a, b, mask)]
            if not missing:
                return self._known
            if not any(missing):
                raise _CannotTellError
            self._sets.join_all(self._outlines.door_rooms[d] for doors in missing for d in doors)

    def _parts_at(self, number: int) -> Iterator[_Part]:
        door, rooms = self._doors[number], self._outlines.door_rooms[number]
        if self._sets.find(rooms[0]) == self._sets.find(rooms[1]):
            return
        owner, cut = self._outlines.count + number, [number]
        sides, ledges = [self._sides[number, room] for room in rooms], self._ledges[owner]
        if self._events[owner] or any(map(self._known.is_event, ledges)):
            raise _CannotTellError
        if door.key_cost and (not ledges or self._queries[owner]):
            raise _CannotTellError
        if door.facing in (NORTH, SOUTH) and (door.key_cost or not self._has_headroom(door)):
            raise _CannotTellError
        for here, there, needs in zip(sides, sides[::-1], (door.forward, door.back), strict=True):
            yield from ((ledge, here, 0, cut) for ledge in ledges)
            beyond: list[Spot] = [*ledges, *self._queries[owner], *[there] * (not door.key_cost)]
            if needs != NEVER:
                yield from ((here, spot, self._mask(needs), cut) for spot in beyond)

    def _has_headroom(self, hatch: OpenDoor) -> bool:
        """Whether a body that reaches through a hatch from below can also have its feet in it."""
        tallest, rows = max(height for height, _ in self._nodes.spaces), self._nodes.collision.open
        return tallest <= 2 or all(
            rows[y - up] >> x & 1 for x, y in hatch.tiles for up in range(1, min(tallest, y + 1))
        )

    def _parts_in(self, rooms: Sequence[int]) -> Iterator[_Part]:
        """The parts inside some rooms that are taken as one."""
        outlines = self._outlines
        doors = Counter(door for room in rooms for door in outlines.doors_of[room])
        owners = [*rooms, *(outlines.count + door for door, ends in doors.items() if ends == 2)]
        sides = [(d, room) for room in rooms for d in outlines.doors_of[room] if doors[d] == 1]
        ledges = {ledge for owner in owners for ledge in self._ledges[owner]}
        events = [tile for owner in owners for tile in self._events[owner]]
        queries = [tile for owner in owners for tile in self._queries[owner]]
        touching = [*map(self._known.standing_by, events)]
        if not all(touching) or len(rooms) > _MOST_ROOMS_AS_ONE:
            raise _CannotTellError
        if len(rooms) == 1 and (region := self._only_region(ledges, queries)) is not None:
            self._sides.update(dict.fromkeys(sides, region))
            return
        outer = [door for door, _ in sides]
        cut = RoomCut(outlines, self._nodes, owners, outer)
        for door, room in sides:
            ledge = cut.nearest_ledge(self._doors[door].middle)
            if ledge is None or cut.hides_a_roof(self._doors[door]):
                raise _CannotTellError
            self._sides[door, room] = self._known.place(ledge)
        tiles = cut.tiles(self._input, events, queries)
        if any(door.key_cost for door in tiles.locked):
            raise _CannotTellError
        ports = [*(self._sides[side] for side in sides), *(places[0] for places in touching)]
        yield from self._parts_of(tiles, (cut.left, cut.top), ports, outer)

    def _only_region(self, ledges: set[int], queries: list[Point]) -> int | None:
        """The region from which the base body gets to everything in a room and back, if any."""
        known = self._known
        regions = [ledge for ledge in ledges if not known.is_event(ledge)]
        if len(regions) != 1:
            return None
        spots: list[Spot] = [*ledges, *queries]
        gets_there = all(known.leads(regions[0], spot, 0) for spot in spots)
        gets_back = all(known.leads(ledge, regions[0], 0) for ledge in ledges - self._at_goal)
        return regions[0] if gets_there and gets_back else None

    def _parts_of(
        self, room: RoomTiles, corner: Point, ports: list[int], doors: list[int]
    ) -> Iterator[_Part]:
        """Add a room's sure moves to the known ones, and list its other parts."""
        (left, top), known = corner, self._known

        def spot(end: Ledge | Touch | int) -> Spot:
            if isinstance(end, int):
                return ports[end]
            x, y = left + end.x, top + end.y
            if isinstance(end, Touch):
                return x, y
            return known.place(self._nodes.ledge_at[end.shape].item(y, x))

        for source, target, choices, is_sure in room_moves(room):
            here, there = spot(source), spot(target)
            if here == there or here in self._at_goal:
                continue
            masks = [*map(self._mask_of_all, choices)]
            if is_sure:
                known.add(here, there, masks)
            else:
                cut = [doors[n] for n in (source, target) if isinstance(n, int) and n < len(doors)]
                yield from ((here, there, mask, cut) for mask in masks)

    def _by_owner(self, tiles: Sequence[Point]) -> list[list[Point]]:
        found: list[list[Point]] = [[] for _ in range(len(self._ledges) + 1)]
        for x, y in sorted(tiles):
            found[self._outlines.owner.item(y, x)].append((x, y))
        return found
