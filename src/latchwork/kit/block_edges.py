"""Joining blocks along their open edges, where rooms are joined at their doors.

How two blocks join depends only on the tiles that touch. Few blocks differ there, so the answer
for each pair of edges is cached.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product

from msgspec import Struct

from latchwork.geometry import Point
from latchwork.logic.network import Arc
from latchwork.movement.terrain import Movement
from latchwork.movement.top import NOWHERE, PLAIN, Ground, RegionMap, arcs_between, steps

_CACHED = 2048
_ONWARD = ((1, 0), (0, 1), (1, 1), (-1, 1))
"""From a block to its later neighbours. Those at a corner count only for diagonal steps."""

EdgeTile = tuple[Point, int, Ground]


class EdgeContact(Struct, frozen=True):
    """How two blocks join. Each join and arc has one place in each block."""

    joins: tuple[tuple[int, int], ...]
    forward: tuple[Arc, ...]
    back: tuple[Arc, ...]


class BlockEdge:
    """The open tiles on one side or corner of a block. Equal edges are one object."""

    def __init__(self, tiles: tuple[EdgeTile, ...], diagonal: bool) -> None:
        self.tiles = tiles
        self._moves = steps(Movement(diagonal=diagonal))
        self.meets = lru_cache(_CACHED)(self._meets)
        """The joins and arcs between this onward edge and the neighbour's edge that faces back."""

    def _meets(self, far: "BlockEdge") -> EdgeContact:
        beyond = {tile: (place, ground) for tile, place, ground in far.tiles}
        joins: dict[tuple[int, int], None] = {}
        forward: dict[Arc, None] = {}
        back: dict[Arc, None] = {}
        for ((x, y), place, ground), step in product(self.tiles, self._moves):
            if touched := beyond.get((x + step[0], y + step[1])):
                other, other_ground = touched
                if ground == PLAIN == other_ground:
                    joins[place, other] = None
                    continue
                for arc in arcs_between(0, ground, step, 1, other_ground):
                    if arc.source == 0:
                        forward[Arc(place, other, arc.needs)] = None
                    else:
                        back[Arc(other, place, arc.needs)] = None
        return EdgeContact(tuple(joins), tuple(forward), tuple(back))


_shared_edge = lru_cache(_CACHED)(BlockEdge)


@lru_cache(_CACHED)
def block_edges(region_map: RegionMap, diagonal: bool) -> tuple[BlockEdge, ...]:
    """The edges that face each onward neighbour, and then those that face the opposite directions.

    The first four give their tiles as the neighbour counts them, so that two edges can be compared.
    """
    height, width = region_map.place.shape

    def facing(dx: int, dy: int, shift: int) -> BlockEdge:
        columns, rows = (
            range(size) if not along else [size - 1 if along > 0 else 0]
            for along, size in ((dx, width), (dy, height))
        )
        places = ((x, y, region_map.place_at(x, y)) for x in columns for y in rows)
        tiles = (
            ((x - shift * dx * width, y - shift * dy * height), place, region_map.grounds[place])
            for x, y, place in places
            if place != NOWHERE
        )
        return _shared_edge(tuple(tiles), diagonal)

    return (*(facing(x, y, 1) for x, y in _ONWARD), *(facing(-x, -y, 0) for x, y in _ONWARD))


@lru_cache(16)
def neighbours(columns: int, rows: int, diagonal: bool) -> Sequence[tuple[int, int, int, int]]:
    """Each two blocks that touch, in reading order, with the index of the edge of each."""
    return [
        (row * columns + column, way, (row + dy) * columns + column + dx, way + len(_ONWARD))
        for row in range(rows)
        for column in range(columns)
        for way, (dx, dy) in enumerate(_ONWARD if diagonal else _ONWARD[:2])
        if 0 <= column + dx < columns and row + dy < rows
    ]
