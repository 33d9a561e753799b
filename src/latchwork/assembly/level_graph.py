"""A top-view level's network, made by joining rooms at their doors and blocks at their edges.

The result is the same as for the whole map, but the work grows with the rooms and not the area.
"""

from collections.abc import Iterator, Sequence

from latchwork.assembly.joined_rooms import NO_ENDS, JoinedRooms
from latchwork.geometry import Point
from latchwork.kit import Held, Rules
from latchwork.kit.block_edges import block_edges, neighbours
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing
from latchwork.logic.network import Arc, KeyCost, Network
from latchwork.logic.requirements import ALWAYS, NEVER
from latchwork.movement.map_input import OpenDoor
from latchwork.movement.top import NOWHERE


def open_door(number: int, link: Link, tiles: Sequence[Point] = ()) -> OpenDoor:
    """A level's door, as the movement rules see it."""
    key_cost = KeyCost(str(number), link.spends) if link.spends else None
    return OpenDoor(tiles, link.door_a.side, link.forward, link.back, key_cost)


class LevelGraph(JoinedRooms):
    """The proof's view of the joined rooms. `pickups` are all of the level's items and switches."""

    def __init__(
        self, arrangement: Arrangement, pickups: Sequence[Thing], has: Held, rules: Rules
    ) -> None:
        rooms, goal = arrangement.rooms, arrangement.goal
        event_tiles: dict[int, tuple[Point, ...]] = {goal.room: ((goal.x, goal.y),)}
        for thing in arrangement.things:
            event_tiles[thing.room] = (*event_tiles.get(thing.room, ()), (thing.x, thing.y))
        self._maps = [room.variant.region_map for room in rooms]
        for number, tiles in event_tiles.items():
            variant = rooms[number].variant
            # A roll could only force the player over an item, which is never the worse case.
            if variant.roll and variant.template.rolls_share_regions and number != goal.room:
                variant = variant.unrolled
            self._maps[number] = variant.graph(tiles).region_map
        super().__init__(self._maps, arrangement.links)
        self._links, self._has_blocks = arrangement.links, rules.blocks
        self._joins: list[tuple[int, int]] = []
        self._own_places: dict[int, int] = {}
        """The place of each door that is more than a join."""
        if rules.blocks:
            self._join_blocks(rooms, rules.movement.diagonal)
        else:
            self._join_doors(arrangement.links)
        gives: dict[int, tuple[str]] = {}
        toggles: dict[int, str] = {}
        for thing in pickups:
            if thing.kind == "item":
                gives[self._place(thing)] = (thing.name,)
            else:
                toggles[self._place(thing)] = thing.name
        size = self.bases[-1] + len(self._own_places)
        start, end = self._place(arrangement.start), self._place(goal)
        once = arrangement.once
        self.network = Network(
            size, start, end, self._joins, self.arcs, gives, toggles, has, once=once
        )

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        place = self._maps[room].place_at(x, y)
        return () if place == NOWHERE else (self.bases[room] + place,)

    def lost_rooms(self, lost: frozenset[int]) -> Iterator[int]:
        """The rooms that no play enters, given the places that no play reaches."""
        for room in sorted({self.room_of(place) or 0 for place in lost}):
            if lost.issuperset(self._entering_places(room)):
                yield room

    def lost_doors(self, lost: frozenset[int]) -> Iterator[int]:
        for door, ends in enumerate(self.door_ends):
            is_end_lost = self._links[door].via and not lost.isdisjoint(ends)
            if is_end_lost or self._own_places.get(door, ends[0]) in lost:
                yield door

    def _entering_places(self, room: int) -> Sequence[int]:
        """A block counts as entered only past its edge, if it has any floor there."""
        if self._has_blocks:
            inner = set(self._maps[room].place[1:-1, 1:-1].ravel().tolist()) - {NOWHERE}
            if inner:
                return [self.bases[room] + place for place in inner]
        return self.places_of(room)

    def _join_doors(self, links: Sequence[Link]) -> None:
        for number, link in enumerate(links):
            ends = self.door_ends[number]
            is_free = link.forward is ALWAYS and link.back is ALWAYS and not link.spends
            if is_free and ends is not NO_ENDS:
                self._joins.append(ends)
            else:
                self._add_door_place(number, link)

    def _add_door_place(self, number: int, link: Link) -> None:
        """A door with a lock, or with more than plain floor beside it, is a place of its own."""
        door, ends = open_door(number, link), self.door_ends[number]
        place = self._own_places[number] = self.bases[-1] + len(self._own_places)
        if ends is NO_ENDS:
            for room, doorway in (link.a, link.door_a), (link.b, link.door_b):
                region_map = self._maps[room]
                threshold = region_map.thresholds[doorway]
                self.arcs += region_map.door_arcs(door, threshold, place, self.bases[room])
            return
        for end, needs in (ends[0], link.forward), (ends[1], link.back):
            self.arcs.append(Arc(place, end))
            if needs is not NEVER:
                self.arcs.append(Arc(end, place, needs, door.key_cost))

    def _join_blocks(self, blocks: Sequence[Placed], diagonal: bool) -> None:
        bases, joins = self.bases, self._joins
        edges = [block_edges(region_map, diagonal) for region_map in self._maps]
        # Blocks are in reading order, so the last one's cell gives the size.
        last_column, last_row = blocks[-1].cell or (0, 0)
        for a, near, b, far in neighbours(last_column + 1, last_row + 1, diagonal):
            contact = edges[a][near].meets(edges[b][far])
            for here, there in contact.joins:
                joins.append((bases[a] + here, bases[b] + there))
            for arc in contact.forward:
                self.arcs.append(Arc(bases[a] + arc.source, bases[b] + arc.target, arc.needs))
            for arc in contact.back:
                self.arcs.append(Arc(bases[b] + arc.source, bases[a] + arc.target, arc.needs))

    def _place(self, thing: Thing) -> int:
        return self.bases[thing.room] + self._maps[thing.room].place_at(thing.x, thing.y)
