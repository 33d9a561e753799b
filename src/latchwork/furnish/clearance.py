"""Which markers lie too near the start for a mob."""

from collections.abc import Iterator, Sequence
from itertools import islice, permutations

from latchwork.assembly.tile_map import TileMap
from latchwork.geometry import Bitboard, Point
from latchwork.level import Entity


def too_near(
    tile_map: TileMap, markers: Sequence[Entity], pool: Sequence[int], clearance: int
) -> list[int]:
    """Those of a pool of markers, given by index, that are under `clearance` steps from the start.

    Locks and one-way floor stop no mob, so steps are counted as if there were none. In side view
    a step is one tile of a walk, jump or fall. Going through a portal is one step.
    """
    start = tile_map.entity(tile_map.arrangement.start)
    tiles = [(markers[n].x, markers[n].y) for n in pool]
    leads_to = {a: b for portal in tile_map.portals for a, b in permutations(portal.tiles)}
    steps_left: dict[Point, int] = {}
    todo = [((start.x, start.y), clearance - 1)]
    for origin, steps in todo:
        for tile, taken in _within(tile_map, origin, steps, [*tiles, *leads_to]):
            steps_left.setdefault(tile, -1)
            if tile in leads_to and steps - taken - 1 > steps_left.get(leads_to[tile], -1):
                steps_left[leads_to[tile]] = steps - taken - 1
                todo.append((leads_to[tile], steps - taken - 1))
    return [n for n, tile in zip(pool, tiles, strict=True) if tile in steps_left]


def _within(
    tile_map: TileMap, origin: Point, steps: int, tiles: Sequence[Point]
) -> Iterator[tuple[Point, int]]:
    """Those of some tiles that are at most N steps from another, each with its steps."""
    x, y = origin
    left, top, right, bottom = x - steps, y - steps, x + steps, y + steps
    # Most markers are too far even if no wall is in the way, and then no search is needed.
    close = [tile for tile in tiles if left <= tile[0] <= right and top <= tile[1] <= bottom]
    kit = tile_map.kit
    diagonal = kit.movement.cuts_corners
    if close and not diagonal:
        close = [tile for tile in close if abs(tile[0] - x) + abs(tile[1] - y) <= steps]
    if not close:
        return
    left, top = max(left, 0), max(top, 0)
    window = tile_map.tiles[top : bottom + 1, left : right + 1]
    board = Bitboard(window.shape[1] + 1)
    floor = board.of(kit.legend.is_walkable.take(window))
    ripples = board.ripples(board.bit(x - left, y - top), floor, diagonal=diagonal)
    reached = list(islice(ripples, steps + 1))
    for tile in close:
        if reached[-1] & (bit := board.bit(tile[0] - left, tile[1] - top)):
            yield tile, next(taken for taken, near in enumerate(reached) if near & bit)
