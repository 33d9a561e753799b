"""An arrangement laid down in tiles, and proven there."""

from collections.abc import Sequence
from itertools import chain

from msgspec import structs

from latchwork.assembly.level_graph import LevelGraph
from latchwork.assembly.stamp import stamp
from latchwork.assembly.tile_check import tiles_match_rooms
from latchwork.assembly.whole_map import WholeMap
from latchwork.errors import Setback
from latchwork.geometry import DIAGONAL_STEPS
from latchwork.kit import Held, Kit
from latchwork.layouts.arrangement import Arrangement, Thing
from latchwork.level import Entity
from latchwork.level.soundness import door_faults, walkable_bytes
from latchwork.logic.prover import prove
from latchwork.logic.requirements import ALWAYS, terms


class TileMap:
    """The tiles, rooms and doors of a level, with its top left at (0, 0), and the ways among them.

    `exact` is the promise of `Layout.exact`.
    """

    def __init__(self, kit: Kit, arrangement: Arrangement, has: Held, *, exact: bool) -> None:
        self.kit, self.arrangement, self.has, self.exact = kit, arrangement, has, exact
        self._stamped = stamped = stamp(arrangement, kit.rules)
        self.tiles, self.rooms, self.doors = stamped.tiles, stamped.rooms, stamped.doors
        self._lost: frozenset[int] = frozenset()
        self.pickups = [*arrangement.things]
        """The items and switches, planned or drawn."""
        for number, room in enumerate(arrangement.rooms):
            for kind, name, x, y in room.variant.fixtures:
                self.pickups.append(
                    Thing("item" if kind == "item" else "switch", name, number, x, y)
                )
        self.things = [arrangement.start, arrangement.goal, *self.pickups]
        self.ways: LevelGraph | WholeMap
        if exact and kit.movement.view == "top" and not self._doors_touch():
            self.ways = LevelGraph(arrangement, self.pickups, has, kit.rules)
        else:
            self.ways = WholeMap(arrangement, self.pickups, has, kit.rules, stamped)

    def proven(self) -> "TileMap":
        """This tile_map. Raises `Setback` unless it is sound, as `level.soundness` defines that."""
        self._check_tiles()
        self._prove()
        return self

    def reaches(self, room: int, x: int, y: int) -> bool:
        """Whether some play gets to a tile of a room's variant."""
        return not self._lost.issuperset(self.ways.places(room, x, y))

    def entity(self, thing: Thing) -> Entity:
        room = self.rooms[thing.room]
        return Entity(thing.kind, thing.name, room.x + thing.x, room.y + thing.y, thing.room)

    def within_room(self, entity: Entity) -> tuple[int, int, int]:
        """An entity's room, and its tile as that room counts them."""
        room = self.rooms[entity.room]
        return entity.room, entity.x - room.x, entity.y - room.y

    def markers(self) -> list[Entity]:
        """The markers that can be reached and have nothing on them."""
        rooms, by_room = self.rooms, self._stamped.markers.copy()
        for thing in self.things:
            x, y = rooms[thing.room].x + thing.x, rooms[thing.room].y + thing.y
            by_room[thing.room] = [m for m in by_room[thing.room] if m.x != x or m.y != y]
        markers = list(chain.from_iterable(by_room))
        if self._lost or isinstance(self.ways, WholeMap):
            return [marker for marker in markers if self.reaches(*self.within_room(marker))]
        return markers

    def named(self) -> set[str]:
        """The items and switches that some terrain, door or move depends on."""
        names = {*self.kit.gate_keys, *self.kit.movement.with_items}
        for link in self.arrangement.links:
            if link.forward is not ALWAYS or link.back is not ALWAYS:
                names.update(t.name for needs in (link.forward, link.back) for t in terms(needs))
            if link.spends:
                names.add(link.spends)
        return names

    def with_items(self, items: Sequence[Entity]) -> "TileMap":
        """The same tile_map with more items in it, proven afresh."""
        old = self.arrangement
        more = (Thing("item", item.name, *self.within_room(item)) for item in items)
        arrangement = structs.replace(old, things=[*old.things, *more])
        return TileMap(self.kit, arrangement, self.has, exact=self.exact).proven()

    def _doors_touch(self) -> bool:
        """Whether a diagonal step leads from one door onto another, which no room's chart shows."""
        if not self.kit.movement.diagonal:
            return False
        owner = {tile: door.id for door in self.doors for tile in door.tiles}
        return any(
            owner.get((x + dx, y + dy), number) != number
            for (x, y), number in owner.items()
            for dx, dy in DIAGONAL_STEPS[:2]
        )

    def _check_tiles(self) -> None:
        walkable = walkable_bytes(self.tiles, self.kit.legend.terrain)
        if not tiles_match_rooms(self.arrangement.rooms, self._stamped, walkable):
            raise Setback("the level's tiles differed from those of its rooms and doors")
        for door, problem in door_faults(walkable, self.tiles.shape[1], self.doors):
            a, b = (self.rooms[room].template for room in door.rooms)
            raise Setback(f"the door between {a} and {b} {problem}")

    def _prove(self) -> None:
        verdict = prove(self.ways.network)
        if None in (verdict.finishable, verdict.softlock_free) or verdict.unreachable is None:
            raise Setback("the proof was undecided")
        self._lost = lost = frozenset(verdict.unreachable)
        if not verdict.finishable:
            raise Setback("the goal could not be reached")
        if not verdict.softlock_free:
            where = self._template_at(verdict.trap[-1].to) if verdict.trap else None
            raise Setback(
                f"the player could get stuck{f' in {where}' if where else ''}", room=where
            )
        if lost and not self.ways.reaches_every_room_and_door(lost):
            raise Setback("a room or a door could not be reached")
        for thing in self.pickups:
            if not self.reaches(thing.room, thing.x, thing.y):
                where = self.rooms[thing.room].template
                raise Setback(
                    f"the {thing.kind} {thing.name!r} in {where} could not be reached", room=where
                )

    def _template_at(self, place: int) -> str | None:
        number = self.ways.room_of(place)
        return None if number is None else self.rooms[number].template
