"""An arrangement laid down in tiles, and proven there."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, count, repeat
from operator import attrgetter, itemgetter

import numpy as np
from msgspec import structs

from latchwork.errors import BadInput, Setback
from latchwork.geometry import DIAGONAL_STEPS, Point, Tiles, points
from latchwork.kit import Held, Kit
from latchwork.kit.legend import PLAIN_DOOR
from latchwork.layouts.arrangement import Arrangement, Placed, Thing
from latchwork.layouts.ring import ringed
from latchwork.layouts.stitching import Stitching, gate
from latchwork.level import Door, Entity, PlacedRoom
from latchwork.level.model import MAX_TILES
from latchwork.logic.prover import prove
from latchwork.logic.requirements import ALWAYS, terms
from latchwork.movement import atlas
from latchwork.movement.scene import Scene
from latchwork.movement.terrain import FLOOR

_X, _Y = attrgetter("x"), attrgetter("y")
_ROOM, _MARKERS = itemgetter(0), itemgetter(1)


class Site:
    """The tiles, rooms and doors of a level, with its top left at (0, 0), and their proof.

    Raises `Setback` unless the level can be won, never traps the player, and lets them reach
    every room, door, item and switch. `exact` is the promise of `Layout.exact`.
    Blocks get a ring of wall.
    """

    def __init__(self, kit: Kit, arrangement: Arrangement, has: Held, *, exact: bool) -> None:
        self.kit, self.arrangement, self.has, self.exact = kit, arrangement, has, exact
        placed, blocks = arrangement.rooms, kit.rules.blocks
        if blocks:
            laid = list(map(_laid_block, count(), placed))
        else:
            origin = min(map(_X, placed)), min(map(_Y, placed))
            laid = list(map(_laid, count(), placed, repeat(origin)))
        self.rooms: tuple[PlacedRoom, ...] = tuple(map(_ROOM, laid))
        self._markers: list[list[Entity]] = list(map(_MARKERS, laid))
        self.doors: tuple[Door, ...] = ()
        if blocks:
            self.tiles = ringed(placed)
        else:
            self.tiles, self.doors = self._built()
        self.pickups = [*arrangement.things]
        """The items and switches, planned or drawn."""
        for number, room in enumerate(arrangement.rooms):
            for kind, name, x, y in room.variant.fixtures:
                self.pickups.append(
                    Thing("item" if kind == "item" else "switch", name, number, x, y)
                )
        self.things = [arrangement.start, arrangement.goal, *self.pickups]
        self.ways: Stitching | WholeMap
        if exact and kit.movement.view == "top" and not self._doors_touch():
            self.ways = Stitching(arrangement, self.pickups, has, kit.rules)
        else:
            self.ways = WholeMap(self)
        self._prove()

    def reaches(self, room: int, x: int, y: int) -> bool:
        """Whether some play gets to a tile of a room's variant."""
        return not self._lost.issuperset(self.ways.places(room, x, y))

    def entity(self, thing: Thing) -> Entity:
        room = self.rooms[thing.room]
        return Entity(thing.kind, thing.name, room.x + thing.x, room.y + thing.y, thing.room)

    def markers(self) -> list[Entity]:
        """The markers that can be reached and have nothing on them."""
        rooms, by_room = self.rooms, self._markers.copy()
        for thing in self.things:
            x, y = rooms[thing.room].x + thing.x, rooms[thing.room].y + thing.y
            by_room[thing.room] = [m for m in by_room[thing.room] if m.x != x or m.y != y]
        markers = list(chain.from_iterable(by_room))
        if self._lost or isinstance(self.ways, WholeMap):
            return [
                m
                for m in markers
                if self.reaches(m.room, m.x - rooms[m.room].x, m.y - rooms[m.room].y)
            ]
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

    def with_items(self, items: Sequence[Entity]) -> "Site":
        """The same site with more items in it, proven afresh."""
        rooms, old = self.rooms, self.arrangement
        more = (
            Thing("item", e.name, e.room, e.x - rooms[e.room].x, e.y - rooms[e.room].y)
            for e in items
        )
        arrangement = structs.replace(old, things=[*old.things, *more])
        return Site(self.kit, arrangement, self.has, exact=self.exact)

    def _built(self) -> tuple[Tiles, tuple[Door, ...]]:
        """Stamp the rooms with their doors shut, and then open those that are used."""
        width = max([room.x + room.width for room in self.rooms])
        height = max([room.y + room.height for room in self.rooms])
        if width * height > MAX_TILES:
            size = f"{len(self.rooms):,} rooms take {width}×{height} tiles"
            advice = "ask for fewer or smaller rooms"
            raise BadInput(f"{size}, past the limit of {MAX_TILES:,}; {advice}")
        cells = bytearray(width * height)  # Quicker than numpy for one tile at a time.
        tiles: Tiles = np.ndarray((height, width), np.uint8, cells)
        placed = self.arrangement.rooms
        for room in self.rooms:
            variant, x, y = placed[room.id].variant, room.x, room.y
            if variant.mask is None:
                tiles[y : y + room.height, x : x + room.width] = variant.tiles
            else:
                area = tiles[y : y + room.height, x : x + room.width]
                np.copyto(area, variant.tiles, where=variant.mask)
        doors = self._opened_doors(cells, width)
        if self.kit.movement.view == "side":
            from latchwork.movement.side.hatches import rungs

            for hatch in (door for door in doors if not door.facing.step[0]):
                for (x, y), ladder in rungs(tiles, self.kit.legend.terrain, hatch.tiles):
                    tiles[y, x] = ladder
        tiles.flags.writeable = False
        return tiles, doors

    def _opened_doors(self, cells: bytearray, width: int) -> tuple[Door, ...]:
        rooms, shared, doors = self.rooms, self.kit.rules.shared, []
        for number, link in enumerate(self.arrangement.links):
            near, far = link.door_a, link.door_b
            tiles, left, top = [], rooms[link.a].x, rooms[link.a].y
            for x, y in near.tiles if far.depth == shared else near.reaching(far.depth - shared):
                tiles.append((x := left + x, y := top + y))
                cells[y * width + x] = FLOOR
            forward = "always" if link.forward is ALWAYS else str(link.forward)
            back = "always" if link.back is ALWAYS else str(link.back)
            kind = None if near.kind == PLAIN_DOOR else near.kind
            pair = link.a, link.b
            doors.append(
                Door(number, pair, tuple(tiles), near.side, forward, back, link.spends, kind)
            )
        return tuple(doors)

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


class WholeMap:
    """A site's network made from its finished tiles, with no trust in how they were arranged."""

    def __init__(self, site: Site) -> None:
        self._site = site
        start, goal, *pickups = map(site.entity, site.things)
        links = site.arrangement.links
        self.atlas = atlas(
            Scene(
                site.tiles,
                site.kit.legend.terrain,
                site.kit.movement,
                (start.x, start.y),
                (goal.x, goal.y),
                [gate(door.id, links[door.id], door.tiles) for door in site.doors],
                {(e.x, e.y): e.name for e in pickups if e.kind == "item"},
                {(e.x, e.y): e.name for e in pickups if e.kind == "switch"},
                site.has,
                [
                    (room.x + x, room.y + y)
                    for room, placed in zip(site.rooms, site.arrangement.rooms, strict=True)
                    for _, _, x, y in placed.variant.markers
                ],
            )
        )
        self.network = self.atlas.network

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        placed = self._site.rooms[room]
        return self.atlas.places((placed.x + x, placed.y + y))

    def reaches_every_room_and_door(self, lost: frozenset[int]) -> bool:
        site = self._site
        return all(
            any(not lost.issuperset(self.atlas.places(tile)) for tile in door.tiles)
            for door in site.doors
        ) and all(
            any(site.reaches(room.id, *tile) for tile in self._floor(room.id))
            for room in site.rooms
        )

    def room_of(self, place: int) -> int | None:
        rooms = range(len(self._site.rooms))
        holding = (n for n in rooms if any(place in self.places(n, *t) for t in self._floor(n)))
        return next(holding, None)

    def _floor(self, room: int) -> list[Point]:
        """A block counts as entered only past its rim, if it has any floor there."""
        tiles = self._site.arrangement.rooms[room].variant.tiles
        is_open = np.array([kind.walkable for kind in self._site.kit.legend.terrain])[tiles]
        return [(x + 1, y + 1) for x, y in points(is_open[1:-1, 1:-1])] or points(is_open)


def _laid(number: int, room: Placed, origin: Point = (-1, -1)) -> tuple[PlacedRoom, list[Entity]]:
    """A room and its markers, counted from the level's top left: by default, that of a ring."""
    variant, x, y, markers = room.variant, room.x - origin[0], room.y - origin[1], []
    for spot in variant.markers:
        markers.append(Entity("marker", spot.name, x + spot.x, y + spot.y, number))
    return PlacedRoom(
        number,
        variant.template.name,
        x,
        y,
        variant.width,
        variant.height,
        variant.mirror,
        variant.turn,
        room.role,
        room.depth,
        variant.template.tags,
        room.path,
        room.cell,
        room.node,
    ), markers


_laid_block = lru_cache(16_384)(_laid)
"""Blocks come back to the same few places, level after level."""
