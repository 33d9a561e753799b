"""A level's network made from its finished tiles, with no trust in how they were arranged."""

from collections.abc import Iterable, Iterator, Sequence

from latchwork.assembly.level_graph import open_door
from latchwork.assembly.stamp import Stamped
from latchwork.geometry import Point
from latchwork.kit import Held, Rules
from latchwork.layouts.arrangement import Arrangement, Thing
from latchwork.level.soundness import room_tiles
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput, OpenPortal
from latchwork.movement.terrain import walkable_in


def map_input_of_rooms(
    arrangement: Arrangement, pickups: Sequence[Thing], has: Held, rules: Rules, stamped: Stamped
) -> MapInput:
    """`pickups` are all of the level's items and switches."""

    def tile(thing: Thing) -> Point:
        room = stamped.rooms[thing.room]
        return room.x + thing.x, room.y + thing.y

    markers = [
        (room.x + spot.x, room.y + spot.y)
        for room in stamped.rooms
        for spot in arrangement.rooms[room.id].variant.markers
    ]
    links, portals = arrangement.links, []
    for number, portal in enumerate(stamped.portals, len(stamped.doors)):
        door, ends = open_door(number, links[number]), (portal.source, portal.target)
        is_forced = links[number].is_forced
        portals.append(OpenPortal(*ends, door.forward, door.back, door.key_cost, is_forced))
    return MapInput(
        stamped.tiles,
        rules.legend.terrain,
        rules.movement,
        tile(arrangement.start),
        tile(arrangement.goal),
        [open_door(door.id, links[door.id], door.tiles) for door in stamped.doors],
        {tile(thing): thing.name for thing in pickups if thing.kind == "item"},
        {tile(thing): thing.name for thing in pickups if thing.kind == "switch"},
        has,
        markers,
        portals,
        arrangement.once,
    )


class WholeMap:
    """It answers as a `LevelGraph` does."""

    def __init__(self, map_input: MapInput, stamped: Stamped) -> None:
        self._stamped = stamped
        self._walkable = walkable_in(stamped.tiles, map_input.terrain)
        self._nav_graph = nav_graph(map_input)
        self.network = self._nav_graph.network

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        placed = self._stamped.rooms[room]
        return self._nav_graph.places((placed.x + x, placed.y + y))

    def lost_rooms(self, lost: frozenset[int]) -> Iterator[int]:
        rooms = self._stamped.rooms
        return (room.id for room in rooms if self._is_lost(room_tiles(self._walkable, room), lost))

    def lost_doors(self, lost: frozenset[int]) -> Iterator[int]:
        doors, portals = self._stamped.doors, self._stamped.portals
        yield from (door.id for door in doors if self._is_lost(door.tiles, lost))
        for number, portal in enumerate(portals, len(doors)):
            if self._is_lost([portal.source], lost) or self._is_lost([portal.target], lost):
                yield number

    def room_of(self, place: int) -> int | None:
        # One room's box may hold tiles of another, so the smallest is asked first.
        for room in sorted(self._stamped.rooms, key=lambda room: room.width * room.height):
            tiles = room_tiles(self._walkable, room)
            if any(place in self._nav_graph.places(tile) for tile in tiles):
                return room.id
        return None

    def _is_lost(self, tiles: Iterable[Point], lost: frozenset[int]) -> bool:
        return all(lost.issuperset(self._nav_graph.places(tile)) for tile in tiles)
