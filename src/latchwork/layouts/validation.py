"""Holding a user's own layout to what the built-in ones make sure of by themselves.

Each room's outline was checked when it was read. So if no rooms overlap and each opened door meets
another, the level is closed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from latchwork.errors import BadInput
from latchwork.kit import Doorway, Kit, Variant
from latchwork.kit.symbol import PORTAL_KINDS
from latchwork.layouts.arrangement import ANY_TILE, Arrangement, Link
from latchwork.layouts.floors import MAX_FLOORS, ONE_FLOOR_IN_SIDE_VIEW
from latchwork.layouts.layout import Layout
from latchwork.logic.requirements import NEVER
from latchwork.placement.spatial_index import Floor

_FAULTS_TOLD = 8


def inspected(layout: Layout, arrangement: Arrangement) -> Arrangement:
    """The arrangement with each room's depth. Raises `BadInput` with what is wrong with it."""
    name = f"{type(layout).__name__}.arrange"
    if not isinstance(arrangement, Arrangement):
        raise BadInput(f"{name} must return an Arrangement, not {type(arrangement).__name__}")
    inspector = _Inspector(layout.kit, arrangement)
    problems = list(inspector.strays()) or [
        *inspector.overlaps(),
        *inspector.doors(),
        *inspector.portals(),
        *inspector.things(),
    ]
    if problems:
        raise BadInput(*(f"{name}: {problem}" for problem in problems[:_FAULTS_TOLD]))
    return arrangement.with_depths()


class _Inspector:
    def __init__(self, kit: Kit, arrangement: Arrangement) -> None:
        self._kit, self._rooms, self._links = kit, arrangement.rooms, arrangement.links
        self._portals = [link for link in self._links if link.via]
        self._things = [arrangement.start, arrangement.goal, *arrangement.things]
        self._floors: defaultdict[int, Floor] = defaultdict(lambda: Floor(kit))

    def strays(self) -> Iterator[str]:
        """Rooms that are not this kit's, and numbers that are no room's."""
        for number, room in enumerate(self._rooms):
            variant = room.variant
            if not isinstance(variant, Variant) or variant.template.rules is not self._kit.rules:
                yield f"room {number} is not one of the `variants` of a template of `self.kit`"
            if not (isinstance(room.floor, int) and 0 <= room.floor < MAX_FLOORS):
                yield f"room {number} is on floor {room.floor!r}, not one of 0 to {MAX_FLOORS - 1}"
        named = [number for link in self._links for number in (link.a, link.b)]
        named += (thing.room for thing in self._things)
        for number in dict.fromkeys(named):
            if number not in range(len(self._rooms)):
                yield f"there is no room {number}; it gave {len(self._rooms)}, counted from 0"

    def overlaps(self) -> Iterator[str]:
        for number, room in enumerate(self._rooms):
            floor = self._floors[room.floor]
            if plot := floor.blocker(room.variant.footprint, room.x, room.y):
                yield f"{self._name(number)} overlaps {self._name(plot.owner)}"
            floor.add(room.variant, room.x, room.y, number)

    def doors(self) -> Iterator[str]:
        uses: Counter[tuple[int, int]] = Counter()
        for link in (link for link in self._links if not link.via):
            yield from self._misfits(link)
            uses.update([(link.a, link.door_a.index), (link.b, link.door_b.index)])
        for number, room in enumerate(self._rooms):
            for door in room.variant.doors:
                if uses[number, door.index] > 1:
                    yield f"the {door} of {self._name(number)} is in more than one link"
                elif room.variant.template.required and not uses[number, door.index]:
                    yield f"the {door} of {self._name(number)} is required, but in no link"

    def portals(self) -> Iterator[str]:
        floors = {room.floor for room in self._rooms}
        if empty := sorted(set(range(max(floors))) - floors):
            yield f"floor {empty[0]} has no room; floors count from 0"
        if len(floors) > 1 and self._kit.movement.view == "side":
            yield ONE_FLOOR_IN_SIDE_VIEW
        for link in self._portals:
            what = f"the {link.via!r} portal from {self._name(link.a)} to {self._name(link.b)}"
            down = self._rooms[link.b].floor - self._rooms[link.a].floor
            if link.via not in PORTAL_KINDS:
                yield f"{what} is not one of: {', '.join(PORTAL_KINDS)}"
            elif link.a == link.b or not (link.door_a is link.door_b is ANY_TILE):
                yield f"{what} must join two rooms, and be made by `portal(a, b, kind)`"
            elif link.via == "pit" and (down != 1 or link.back is not NEVER):
                yield f"{what} must go down one floor, with no way back"
            elif link.via == "stairs" and abs(down) != 1:
                yield f"{what} must go up or down one floor"

    def things(self) -> Iterator[str]:
        if [thing.kind for thing in self._things[:2]] != ["start", "goal"]:
            yield "its `start` and `goal` must be of the kinds 'start' and 'goal'"
        taken = {
            (number, spot.x, spot.y)
            for number, room in enumerate(self._rooms)
            for spot in room.variant.fixtures
        }
        for thing in self._things:
            variant, spot = self._rooms[thing.room].variant, (thing.room, thing.x, thing.y)
            where = f"the {thing.kind} at ({thing.x}, {thing.y}) of {self._name(thing.room)}"
            is_inside = 0 <= thing.x < variant.width and 0 <= thing.y < variant.height
            if not (
                is_inside and self._kit.legend.terrain[variant.tiles[thing.y, thing.x]].walkable
            ):
                yield f"{where} is not on its floor; tiles count from the room's top left"
            elif spot in taken:
                yield f"{where} shares its tile with something else"
            taken.add(spot)

    def _misfits(self, link: Link) -> Iterator[str]:
        ends = (link.a, link.door_a), (link.b, link.door_b)
        both = " and ".join(f"the {door} of {self._name(room)}" for room, door in ends)
        a, b = self._rooms[link.a], self._rooms[link.b]
        dx, dy = self._floors[a.floor].gaps[link.door_a.side]
        miss = (
            a.x + link.door_a.x + dx - b.x - link.door_b.x,
            a.y + link.door_a.y + dy - b.y - link.door_b.y,
        )
        if not all(self._has(room, door) for room, door in ends):
            yield f"{both} are not both among the `openings` of those variants' `doors`"
        elif a.floor != b.floor:
            yield f"{both} are on different floors; join their rooms with `portal(a, b, kind)`"
        elif link.door_a.mate != link.door_b.fit:
            yield f"{both} do not fit: doors face each other, and agree in width, kind and passage"
        elif any(miss):
            yield f"{both} do not meet, which leaves the level open; move the second room by {miss}"

    def _has(self, room: int, door: Doorway) -> bool:
        return any(door in own.openings for own in self._rooms[room].variant.doors)

    def _name(self, number: int) -> str:
        return f"room {number} ({self._rooms[number].variant.template.name})"
