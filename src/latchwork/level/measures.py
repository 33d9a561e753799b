"""Figures about one level. docs/survey.md defines each."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import groupby, pairwise, permutations
from typing import NamedTuple

from latchwork.geometry import Bitboard, Point
from latchwork.level.clearing import clearing_route
from latchwork.level.model import Level, require_level
from latchwork.level.parts import Entity
from latchwork.level.route import winning_route
from latchwork.level.walkable_bits import WalkableBits

ROUTE_MEASURES = frozenset({"route", "backtracking", "optional"})
"""The measures that need a search for the winning route."""


class Measures(NamedTuple):
    """`None` stands for what a level does not have, such as a nearest mob where there is none."""

    rooms: int
    width: int
    height: int
    size: int
    route: int | None
    loops: int
    dead_ends: int
    backtracking: int | None
    optional: float | None
    mobs: int
    nearest_mob: int | None


def measure(level: Level) -> Measures:
    """The figures that a survey takes of every level."""
    require_level(level, "measure")
    return some_measures(level, Measures._fields)


def some_measures(level: Level, names: Collection[str]) -> Measures:
    """Those that need a search are `None`, unless they are among the `names`."""
    walkable, rooms = WalkableBits(level), len(level.rooms)
    height, width = level.tiles.shape
    is_doorless = not level.passages and rooms > 1
    joins = (
        _joined_blocks(level, walkable) if is_doorless else [way.rooms for way in level.passages]
    )
    exits, reached = [0] * rooms, rooms - sum([room.sealed for room in level.rooms])
    for a, b in joins:
        exits[a] += 1
        exits[b] += 1
    exits[level.start.room] = 0
    steps = backtracking = optional = None
    if not ROUTE_MEASURES.isdisjoint(names) and (route := winning_route(level, walkable)):
        along = _blocks_along(level, route) if is_doorless else _rooms_along(level, route)
        steps, backtracking = len(route) - 1, _backtracking_steps(along)
        optional = round(1 - len(set(along)) / reached, 4)
    mobs = [entity for entity in level.entities if entity.kind == "mob"]
    return Measures(
        rooms,
        width,
        height,
        walkable.all.bit_count(),
        steps,
        max(len(joins) - reached + 1, 0),
        exits.count(1),
        backtracking,
        optional,
        len(mobs),
        _steps_to(mobs, level, walkable) if "nearest_mob" in names else None,
    )


def clearing(level: Level) -> int | None:
    """The steps that it takes to see every mob and reach the goal."""
    route = clearing_route(level)
    return len(route) - 1 if route else None


def _steps_to(things: Sequence[Entity], level: Level, walkable: WalkableBits) -> int | None:
    """Steps from the start as `clearance` counts them: as if nothing were locked or one-way."""
    bitboard = walkable.bitboard
    targets = bitboard.of_points([(thing.x, thing.y) for thing in things])
    start = bitboard.bit(level.start.x, level.start.y)
    pairs = (pair for portal in level.portals for pair in permutations(portal.tiles))
    links = [(bitboard.bit(*a), bitboard.bit(*b)) for a, b in pairs]
    ripples = bitboard.ripples(
        start, walkable.all, diagonal=level.movement.cuts_corners, links=links
    )
    for steps, near in enumerate(ripples if things else ()):
        if near & targets:
            return steps
    return None


def _rooms_along(level: Level, route: Sequence[Point]) -> list[int]:
    """The room of each tile. Rooms' boxes overlap, so the doors that are passed decide."""
    door_at = {tile: door for door in level.doors for tile in door.tiles}
    arrivals = {
        (a.tile, b.tile): b.room for portal in level.portals for a, b in permutations(portal.ends)
    }
    along = [room := level.start.room]
    for here, there in pairwise(route):
        if (door := door_at.get(here)) and door is not door_at.get(there):
            dx, dy = door.facing.step
            if onward := dx * (there[0] - here[0]) + dy * (there[1] - here[1]):
                room = door.rooms[onward > 0]
        room = arrivals.get((here, there), room)
        along.append(room)
    return along


def _blocks_along(level: Level, route: Sequence[Point]) -> list[int]:
    columns, _, left, top, width, height = _block_grid(level)
    return [(y - top) // height * columns + (x - left) // width for x, y in route]


def _backtracking_steps(along: Sequence[int]) -> int:
    """The steps taken in rooms that the route has been in before."""
    steps, entered = 0, set()
    for room, stay in groupby(along):
        if room in entered:
            steps += len(list(stay))
        entered.add(room)
    return steps


def _joined_blocks(level: Level, walkable: WalkableBits) -> list[tuple[int, int]]:
    """Blocks have no doors: two are joined where floor lies on both sides of their common edge."""
    stride, tiles = walkable.bitboard.stride, walkable.all
    can_step = {shift: tiles & (tiles >> shift) for shift in (1, stride)}
    return [
        pair
        for pair, shift, first, shape in _block_edges(stride, *_block_grid(level))
        if (can_step[shift] >> first) & shape
    ]


def _block_grid(level: Level) -> tuple[int, int, int, int, int, int]:
    """The columns and rows of blocks, which lie in reading order, and the first one's box."""
    first, last = level.rooms[0], level.rooms[-1]
    columns, rows = (last.x - first.x) // first.width + 1, (last.y - first.y) // first.height + 1
    return columns, rows, first.x, first.y, first.width, first.height


@lru_cache(4)
def _block_edges(
    stride: int, columns: int, rows: int, left: int, top: int, width: int, height: int
) -> list[tuple[tuple[int, int], int, int, int]]:
    """For each two blocks side by side: the shift of a step across, and the first one's edge.

    An edge is kept as its first tile and its shape. As whole sets, the edges of a large arena
    would fill the memory.
    """
    bitboard = Bitboard(stride)
    row_shape, column_shape = bitboard.rectangle(width, 1), bitboard.rectangle(1, height)
    east, south = bitboard.shift(1, 0), bitboard.shift(0, 1)
    edges = []
    for cell in range(columns * rows):
        row, column = divmod(cell, columns)
        x, y = left + column * width, top + row * height
        if column + 1 < columns:
            edges.append(((cell, cell + 1), east, bitboard.shift(x + width - 1, y), column_shape))
        if row + 1 < rows:
            first = bitboard.shift(x, y + height - 1)
            edges.append(((cell, cell + columns), south, first, row_shape))
    return edges
