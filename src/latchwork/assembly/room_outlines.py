"""Which room or door each open tile of a level belongs to."""

import numpy as np

from latchwork.assembly.stamp import Stamped
from latchwork.geometry import Mask
from latchwork.layouts.arrangement import Arrangement
from latchwork.movement.map_input import RoomOutlines


def room_outlines(arrangement: Arrangement, stamped: Stamped, open_: Mask) -> RoomOutlines | None:
    """None unless the tiles show that each door joins its two rooms, and nothing else joins any."""
    owner, count = np.full(stamped.tiles.shape, -1, np.int32), len(stamped.rooms)
    boxes = [(room.x, room.y, room.x + room.width, room.y + room.height) for room in stamped.rooms]
    for number, (left, top, right, bottom) in enumerate(boxes):
        mask = arrangement.rooms[number].variant.mask
        np.copyto(owner[top:bottom, left:right], number, where=True if mask is None else mask)
    doors_of: list[list[int]] = [[] for _ in boxes]
    expected: list[set[tuple[int, int]]] = [set(), set()]
    for door in stamped.doors:
        (left, top), (right, bottom) = min(door.tiles), max(door.tiles)
        owner[top : bottom + 1, left : right + 1] = number = count + door.id
        boxes.append((left, top, right + 1, bottom + 1))
        (dx, dy), (a, b) = door.facing.step, door.rooms
        expected[dy != 0] |= (
            {(a, number), (number, b)} if dx + dy > 0 else {(b, number), (number, a)}
        )
        doors_of[a].append(door.id)
        doors_of[b].append(door.id)
    owner[~open_] = -1
    for tiles, is_open, pairs in zip((owner.T, owner), (open_.T, open_), expected, strict=True):
        meet = (tiles[:-1] != tiles[1:]) & is_open[:-1] & is_open[1:]
        if pairs != set(zip(tiles[:-1][meet].tolist(), tiles[1:][meet].tolist(), strict=True)):
            return None
    return RoomOutlines(count, owner, boxes, [door.rooms for door in stamped.doors], doors_of)
