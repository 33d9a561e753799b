"""A level's network made from its finished tiles, with no trust in how they were arranged."""

from collections.abc import Sequence

from latchwork.geometry import Point, points
from latchwork.kit import Held, Rules
from latchwork.layouts.arrangement import Arrangement, Thing
from latchwork.layouts.stamping import Stamped
from latchwork.layouts.stitching import gate
from latchwork.movement import atlas
from latchwork.movement.scene import Scene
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
        self._placed, self._stamped, self._terrain = (
            arrangement.rooms,
            stamped,
            rules.legend.terrain,
        )

        def tile(thing: Thing) -> Point:
            room = stamped.rooms[thing.room]
            return room.x + thing.x, room.y + thing.y

        scene = Scene(
            stamped.tiles,
            self._terrain,
            rules.movement,
            tile(arrangement.start),
            tile(arrangement.goal),
            [gate(door.id, arrangement.links[door.id], door.tiles) for door in stamped.doors],
            {tile(thing): thing.name for thing in pickups if thing.kind == "item"},
            {tile(thing): thing.name for thing in pickups if thing.kind == "switch"},
            has,
            [(marker.x, marker.y) for markers in stamped.markers for marker in markers],
        )
        self._atlas = atlas(scene)
        self.network = self._atlas.network

    def places(self, room: int, x: int, y: int) -> Sequence[int]:
        placed = self._stamped.rooms[room]
        return self._atlas.places((placed.x + x, placed.y + y))

    def reaches_every_room_and_door(self, lost: frozenset[int]) -> bool:
        return all(
            any(not lost.issuperset(self._atlas.places(tile)) for tile in door.tiles)
            for door in self._stamped.doors
        ) and all(
            any(not lost.issuperset(self.places(room, *tile)) for tile in self._floor(room))
            for room in range(len(self._placed))
        )

    def room_of(self, place: int) -> int | None:
        rooms = range(len(self._placed))
        holding = (n for n in rooms if any(place in self.places(n, *t) for t in self._floor(n)))
        return next(holding, None)

    def _floor(self, room: int) -> list[Point]:
        """A block counts as entered only past its rim, if it has any floor there."""
        is_open = walkable_in(self._placed[room].variant.tiles, self._terrain)
        return [(x + 1, y + 1) for x, y in points(is_open[1:-1, 1:-1])] or points(is_open)
