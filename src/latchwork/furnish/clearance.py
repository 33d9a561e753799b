"""Which markers lie too near the start for a mob."""

from collections.abc import Sequence
from itertools import islice

from latchwork.assembly.tile_map import TileMap
from latchwork.geometry import Bitboard
from latchwork.level import Entity


def too_near(
    tile_map: TileMap, markers: Sequence[Entity], pool: Sequence[int], clearance: int
) -> list[int]:
    """Those of a pool of markers, given by index, that are under `clearance` steps from the start.

    Locks and one-way floor stop no mob, so steps are counted as if there were none. In side view
    a step is one tile of a walk, jump or fall.
    """
    start, steps = tile_map.arrangement.start, clearance - 1
    room = tile_map.rooms[start.room]
    x, y = room.x + start.x, room.y + start.y
    left, top, right, bottom = x - steps, y - steps, x + steps, y + steps
    # Most markers are too far even if no wall is in the way, and then no search is needed.
    close = [n for n in pool if left <= markers[n].x <= right and top <= markers[n].y <= bottom]
    kit = tile_map.kit
    diagonal = kit.movement.cuts_corners
    if close and not diagonal:
        close = [n for n in close if abs(markers[n].x - x) + abs(markers[n].y - y) <= steps]
    if not close:
        return close
    left, top = max(left, 0), max(top, 0)
    window = tile_map.tiles[top : bottom + 1, left : right + 1]
    board = Bitboard(window.shape[1] + 1)
    floor = board.of(kit.legend.is_walkable.take(window))
    ripples = board.ripples(board.bit(x - left, y - top), floor, diagonal=diagonal)
    *_, near = islice(ripples, clearance)
    return [n for n in close if near & board.bit(markers[n].x - left, markers[n].y - top)]
