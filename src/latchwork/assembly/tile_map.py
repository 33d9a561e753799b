"""An arrangement stamped into tiles, and proven there."""

from collections.abc import Sequence
from copy import copy
from typing import TYPE_CHECKING

from msgspec import structs

from latchwork.assembly.level_graph import LevelGraph
from latchwork.assembly.stamp import stamp
from latchwork.assembly.tile_check import tile_failure
from latchwork.assembly.whole_map import WholeMap, map_input_of_rooms
from latchwork.assembly.wide_start import with_wide_start
from latchwork.errors import Failure, Setback
from latchwork.graphs import distances, neighbours
from latchwork.kit import Held, Kit
from latchwork.kit.room_graph.contents import RoomSpot
from latchwork.layouts.arrangement import Arrangement, Link, Thing
from latchwork.level import Door, Entity
from latchwork.level.parts import Portal
from latchwork.logic.expert import for_expert, skipped_locks
from latchwork.logic.network import Step
from latchwork.logic.prover import BUDGET, prove
from latchwork.logic.requirements import ALWAYS, names_of
from latchwork.movement.top import steps

if TYPE_CHECKING:
    from latchwork.movement.side.joined_cuts import JoinedCuts

_NO_PLACES: frozenset[int] = frozenset()
_STEPS_FOR_AN_ARC = 1000


class TileMap:
    """The tiles, rooms and doors of a level, with its top left at (0, 0), and their `graph`.

    `exact` is the promise of `Layout.exact`.
    """

    def __init__(self, kit: Kit, arrangement: Arrangement, has: Held, *, exact: bool) -> None:
        if portals := [link for link in arrangement.links if link.via]:
            doors = [link for link in arrangement.links if not link.via]
            arrangement = structs.replace(arrangement, links=doors + portals)
        if kit.movement.square > 1:
            arrangement = with_wide_start(arrangement)
        self.kit, self.arrangement, self.has, self.exact = kit, arrangement, has, exact
        self._stamped = stamped = stamp(arrangement, kit.rules)
        self.tiles, self.rooms, self.doors = stamped.tiles, stamped.rooms, stamped.doors
        self.floors, self.portals = stamped.floors, stamped.portals
        self.passages: Sequence[Door | Portal] = self.doors + self.portals
        """The doors and then the portals, in the order of the arrangement's `links`."""
        self._lost = _NO_PLACES
        """The places that no play reaches."""
        self.pickups = [*arrangement.things]
        """The items and switches, planned or drawn."""
        for number, room in enumerate(arrangement.rooms) if kit.has_pickups else ():
            for kind, name, x, y in () if room.sealed else room.variant.fixtures:
                thing = Thing("item" if kind == "item" else "switch", name, number, x, y)
                self.pickups.append(thing)
        self.things = [arrangement.start, arrangement.goal, *self.pickups]
        self.graph = self._graph()

    def _graph(self) -> "LevelGraph | JoinedCuts | WholeMap":
        """The rooms' own graphs, joined, wherever they show every move."""
        arrangement, rules, movement = self.arrangement, self.kit.rules, self.kit.movement
        may_touch = movement.diagonal or self.kit.has_short_rooms
        if self.exact and rules.joins_by_room and not (may_touch and self._doors_touch()):
            return LevelGraph(arrangement, self.pickups, self.has, rules)
        map_input = map_input_of_rooms(arrangement, self.pickups, self.has, rules, self._stamped)
        if movement.view == "side" and not rules.blocks:
            # Top-view recipes need not load it.
            from latchwork.movement.side.joined_cuts import RoomBox, joined_cuts

            masks = (room.variant.mask for room in arrangement.rooms)
            boxes = [
                RoomBox(r.x, r.y, r.width, r.height, m)
                for r, m in zip(self.rooms, masks, strict=True)
            ]
            if joined := joined_cuts(map_input, boxes, [door.rooms for door in self.doors]):
                return joined
        return WholeMap(map_input, self._stamped)

    def proven(self) -> "TileMap":
        """This map. Raises `Setback` unless it is sound, as `level.soundness` defines that."""
        failure = tile_failure(self.arrangement.rooms, self._stamped, self.kit.legend.terrain)
        if failure := failure or self._proof_failure():
            raise Setback(failure)
        return self

    def reaches(self, room: int, x: int, y: int) -> bool:
        """Whether some play gets to a tile of a room's variant."""
        return not self._lost.issuperset(self.graph.places(room, x, y))

    def entity(self, thing: Thing) -> Entity:
        room = self.rooms[thing.room]
        return Entity(thing.kind, thing.name, room.x + thing.x, room.y + thing.y, thing.room)

    def within_room(self, entity: Entity) -> tuple[int, int, int]:
        """An entity's room, and its tile counted from that room's top left."""
        room = self.rooms[entity.room]
        return entity.room, entity.x - room.x, entity.y - room.y

    def markers(self) -> list[Entity]:
        """The markers that can be reached and have nothing on them."""
        spots: list[Sequence[RoomSpot]] = [room.variant.markers for room in self.arrangement.rooms]
        for thing in self.things:
            x, y = thing.x, thing.y
            if own := spots[thing.room]:
                spots[thing.room] = [spot for spot in own if spot.x != x or spot.y != y]
        if self._lost or not isinstance(self.graph, LevelGraph):
            spots = [
                [spot for spot in own if self.reaches(number, spot.x, spot.y)]
                for number, own in enumerate(spots)
            ]
        return [
            Entity("marker", spot.name, room.x + spot.x, room.y + spot.y, room.id)
            for room in self.rooms
            for spot in spots[room.id]
        ]

    def named(self) -> set[str]:
        """The items and switches that some terrain, door or move depends on."""
        names = {*self.kit.gate_keys, *self.kit.movement.with_items, *self.kit.legend.spent}
        for link in self.arrangement.links:
            if link.forward is not ALWAYS or link.back is not ALWAYS:
                names.update(names_of(link.forward), names_of(link.back))
            if link.spends:
                names.add(link.spends)
        return names

    def with_items(self, items: Sequence[Entity]) -> "TileMap":
        """The same map with more items in it, proven again."""
        more = [Thing("item", item.name, *self.within_room(item)) for item in items]
        return self.with_things(more).proven()

    def with_things(self, more: Sequence[Thing]) -> "TileMap":
        arrangement = structs.replace(self.arrangement, things=[*self.arrangement.things, *more])
        return TileMap(self.kit, arrangement, self.has, exact=self.exact)

    def names_of(self, *rooms: int) -> list[str]:
        """The names of some rooms' templates, sorted, so that equal failures read the same."""
        return sorted({self.rooms[room].template for room in rooms})

    def _doors_touch(self) -> bool:
        """Whether a step leads from one door onto another. No room's regions show that."""
        owner = {tile: door.id for door in self.doors for tile in door.tiles}
        return any(
            owner.get((x + dx, y + dy), number) != number
            for (x, y), number in owner.items()
            for dx, dy in steps(self.kit.movement)
        )

    def _proof_failure(self) -> Failure | None:
        network, budget = self.graph.network, BUDGET
        if self.kit.legend.spent:  # Dozens of keys can be very hard, and another level is cheap.
            budget = min(budget, _STEPS_FOR_AN_ARC * (100 + len(network.arcs)))
        verdict = prove(network, budget)
        if None in (verdict.finishable, verdict.softlock_free) or verdict.unreachable is None:
            return Failure("assembly.undecided")
        if verdict.unreachable:
            self._lost = frozenset(verdict.unreachable)
        if not verdict.finishable:
            return Failure("assembly.goal_unreachable", self.names_of(self._last_room_reached()))
        if not verdict.softlock_free:
            return self._trap_failure(verdict.trap or (), by_expert=verdict.by_expert)
        if self._lost:
            for room in self.graph.lost_rooms(self._lost):
                if not self.rooms[room].sealed:
                    return Failure("assembly.room_unreachable", self.names_of(room))
            for door in self.graph.lost_doors(self._lost):
                rooms = self.names_of(*self.passages[door].rooms)
                return Failure("assembly.door_unreachable", rooms)
        for thing in self.pickups:
            if not self.reaches(thing.room, thing.x, thing.y):
                rooms = self.names_of(thing.room)
                return Failure(
                    "assembly.thing_unreachable", rooms, kind=thing.kind, name=thing.name
                )
        return self._skip_failure() if self.graph.network.expert else None

    def _skip_failure(self) -> Failure | None:
        things = [self.arrangement.goal, *self.pickups]
        places = {n: self.graph.places(t.room, t.x, t.y) for n, t in enumerate(things)}
        for number, lock in skipped_locks(self.graph.network, places):
            return Failure("assembly.expert_skips", self.names_of(things[number].room), lock=lock)
        return None

    def with_locks(self, links: Sequence[Link]) -> "TileMap":
        """The same tiles, with a graph in which the doors and portals have other locks."""
        other = copy(self)
        other.arrangement = structs.replace(self.arrangement, links=links)
        other.graph = other._graph()
        return other

    def of_expert(self) -> "TileMap":
        """The same map, with the network of the best player."""
        other = copy(self)
        other.graph = graph = copy(self.graph)
        graph.network = for_expert(graph.network)
        return other

    def _trap_failure(self, trap: Sequence[Step], *, by_expert: bool) -> Failure:
        # A play may end in a doorway, which belongs to no room. Then the room before it is blamed.
        rooms = (self.graph.room_of(step.to) for step in reversed(trap))
        room = next((room for room in rooms if room is not None), None)
        if by_expert:
            return Failure("assembly.expert_trap", self.names_of(room or 0))
        if room is None:
            return Failure("assembly.trap")
        return Failure("assembly.trap_in_room", self.names_of(room))

    def _last_room_reached(self) -> int:
        """Of the rooms that the player enters, the one with the fewest doors to the goal."""
        goal = self.arrangement.goal.room
        lost_doors = set(self.graph.lost_doors(self._lost))
        pairs = [passage.rooms for passage in self.passages]
        entered = {room for n, pair in enumerate(pairs) if n not in lost_doors for room in pair}
        entered.add(self.arrangement.start.room)
        beside = neighbours(len(self.rooms), pairs)
        return next((room for room in distances(goal, beside.__getitem__) if room in entered), goal)
