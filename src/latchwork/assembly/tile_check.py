"""Whether the stamped tiles are what a proof from the rooms' charts takes them to be."""

from collections.abc import Sequence

from latchwork.assembly.stamp import Stamped
from latchwork.layouts.arrangement import Placed


def tiles_match_rooms(placed: Sequence[Placed], stamped: Stamped, walkable: bytes) -> bool:
    """Each room is as drawn, and nothing is walkable but the rooms' floor and the doors.

    That the doors are open is a rule of every sound level, and is checked with those.
    """
    tiles, expected = stamped.tiles, sum([len(door.tiles) for door in stamped.doors])
    for room, own in zip(stamped.rooms, placed, strict=True):
        edge, mask, drawn, floor = own.variant.own_tiles
        x, y = room.x, room.y
        area = tiles[y + edge : y + room.height - edge, x + edge : x + room.width - edge]
        if (area if mask is None else area[mask]).tobytes() != drawn:
            return False
        expected += floor
    return walkable.count(1) == expected
