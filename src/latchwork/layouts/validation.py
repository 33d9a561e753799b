"""Holding a user's own layout to what the built-in ones make sure of by themselves.

Each room's outline was checked when it was read. So if no rooms overlap and each opened door meets
another, the level is closed.
"""

from collections import Counter
from collections.abc import Iterator

from latchwork.errors import BadInput
from latchwork.kit import Doorway, Kit, Variant
from latchwork.layouts.arrangement import Arrangement, Link
from latchwork.layouts.layout import Layout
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
        *inspector.things(),
    ]
    if problems:
        raise BadInput(*(f"{name}: {problem}" for problem in problems[:_FAULTS_TOLD]))
    return arrangement.with_depths()


class _Inspector:
    def __init__(self, kit: Kit, arrangement: Arrangement) -> None:
        self._kit, self._rooms, self._links = kit, arrangement.rooms, arrangement.links
        self._things = [arrangement.start, arrangement.goal, *arrangement.things]
        self._floor = Floor(kit)

    def strays(self) -> Iterator[str]:
        """Rooms that are not this kit's, and numbers that are no room's."""
        for number, room in enumerate(self._rooms):
            variant = room.variant
            if not isinstance(variant, Variant) or variant.template.rules is not self._kit.rules:
                yield f"room {number} is not one of the `variants` of a template of `self.kit`"
        named = [number for link in self._links for number in (link.a, link.b)]
        named += (thing.room for thing in self._things)
        for number in dict.fromkeys(named):
            if number not in range(len(self._rooms)):
                yield f"there is no room {number}; it gave {len(self._rooms)}, counted from 0"

    def overlaps(self) -> Iterator[str]:
        for number, room in enumerate(self._rooms):
            if plot := self._floor.blocker(room.variant.footprint, room.x, room.y):
                yield f"{self._name(number)} overlaps {self._name(plot.owner)}"
            self._floor.add(room.variant, room.x, room.y, number)

    def doors(self) -> Iterator[str]:
        uses: Counter[tuple[int, int]] = Counter()
        for link in self._links:
            yield from self._misfits(link)
            uses.update([(link.a, link.door_a.index), (link.b, link.door_b.index)])
        for number, room in enumerate(self._rooms):
            for door in room.variant.doors:
                if uses[number, door.index] > 1:
                    yield f"the {door} of {self._name(number)} is in more than one link"
                elif room.variant.template.required and not uses[number, door.index]:
                    yield f"the {door} of {self._name(number)} is required, but in no link"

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
        dx, dy = self._floor.gaps[link.door_a.side]
        miss = (
            a.x + link.door_a.x + dx - b.x - link.door_b.x,
            a.y + link.door_a.y + dy - b.y - link.door_b.y,
        )
        if not all(self._has(room, door) for room, door in ends):
            yield f"{both} are not both among the `openings` of those variants' `doors`"
        elif link.door_a.mate != link.door_b.fit:
            yield f"{both} do not fit: doors face each other, and agree in width, kind and passage"
        elif any(miss):
            yield f"{both} do not meet, which leaves the level open; move the second room by {miss}"

    def _has(self, room: int, door: Doorway) -> bool:
        return any(door in own.openings for own in self._rooms[room].variant.doors)

    def _name(self, number: int) -> str:
        return f"room {number} ({self._rooms[number].variant.template.name})"
