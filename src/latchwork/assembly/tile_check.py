"""Whether the stamped tiles are what a proof from the rooms' graphs assumes them to be."""

from collections.abc import Sequence

import numpy as np

from latchwork.assembly.stamp import Stamped
from latchwork.errors import Failure
from latchwork.layouts.arrangement import Placed
from latchwork.level.soundness import door_faults, walkable_bytes
from latchwork.movement.terrain import Terrain


def tile_failure(
    placed: Sequence[Placed], stamped: Stamped, terrain: tuple[Terrain, ...]
) -> Failure | None:
    """None if each room is as drawn, each door is open, and nothing else is walkable."""
    tiles, rooms, expected = stamped.tiles, stamped.rooms, 0
    for room in rooms:
        own = placed[room.id].variant.own_tiles
        x, y, edge = room.x, room.y, own.edge
        found = tiles[y + edge : y + room.height - edge, x + edge : x + room.width - edge].tobytes()
        if found != own.terrain and own.differs(found):
            return Failure("assembly.room_tiles_differ", [room.template])
        expected += own.walkable
    for door in stamped.doors:
        expected += len(door.tiles)
    walkable = walkable_bytes(tiles, terrain)
    if np.count_nonzero(np.frombuffer(walkable, np.uint8)) != expected:
        return Failure("assembly.tiles_differ")
    if stamped.doors:
        for door, problem in door_faults(walkable, tiles.shape[1], stamped.doors):
            a, b = (rooms[number].template for number in door.rooms)
            return Failure("assembly.bad_door", [a, b], a=a, b=b, problem=problem)
    return None
