"""A level's network made from its finished tiles, with no trust in how they were arranged."""

from collections.abc import Sequence

from latchwork.assembly.level_graph import gate
from latchwork.assembly.stamp import Stamped
from latchwork.geometry import Point
from latchwork.kit import Held, Rules
from latchwork.layouts.arrangement import Arrangement, Thing
from latchwork.level.soundness import out_of_reach, room_tiles, targets
from latchwork.movement import nav_graph
from latchwork.movement.map_input import MapInput
from latchwork.movement.terrain import walkable_in


class WholeMap:
    """It answers as a `Stitching` does. `pickups` are all of the level's items and switches."""

    def __init__(
        self,
        arrangement: Arrangement,
        pickups: Sequence[Thing],
        has: Held,
        rules: Rules,
        stamped: Stamped,
    ) -> None:
        self._stamped = stamped
        self._walkable = walkable_in(stamped.tiles, rules.legend.terrain)

        def tile(thing: Thing) -> Point:
            room = stamped.rooms[thing.room]
            return room.x + thing.x, room.y + thing.y

        scene = MapInput(
            stamped.tiles,
            rules.legend.terrain,
            rules.movement,
            tile(arrangement.start),
            tile(arrangement.goal),
            [gate(door.id, arrangement.links[door.id], door.tiles) for door in stamped.doors],
            {tile(thing): thing.name for thing in pickups if thing.kind == "item"},
            {tile(thing): thing.name for thing in pickups if thing.kind == "switch"},
            has,
            [(marker.x, marker.y) for markers in stamped.markers for marker in markers],
        )
        self._atlas = nav_graph(scene)
        self.network = self._atlas.network

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        placed = self._stamped.rooms[room]
        return self._atlas.places((placed.x + x, placed.y + y))

    def reaches_every_room_and_door(self, lost: frozenset[int]) -> bool:
        wanted = targets(self._walkable, self._stamped.rooms, self._stamped.doors, ())
        return not any(out_of_reach(self._atlas, lost, wanted))

    def room_of(self, place: int) -> int | None:
        # One room's box may hold tiles of another, so the smallest is asked first.
        for room in sorted(self._stamped.rooms, key=lambda room: room.width * room.height):
            if any(place in self._atlas.places(tile) for tile in room_tiles(self._walkable, room)):
                return room.id
        return None
