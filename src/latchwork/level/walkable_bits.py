"""A level's walkable tiles on a bitboard, so that a search can step from all of them at once."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache, reduce
from itertools import product
from operator import and_, or_

import numpy as np

from latchwork.bitsets import each, slid
from latchwork.geometry import Bitboard, Mask
from latchwork.level.model import Level, open_portal
from latchwork.logic.requirements import Requirement
from latchwork.movement.map_input import Trip, trips_by_tile
from latchwork.movement.terrain import Terrain
from latchwork.movement.top import PLAIN, Ground, crossing, steps
from latchwork.movement.top_body import square


class WalkableBits:
    """The set of `all` walkable tiles, and in `grounds` the set for each kind of ground.

    A search moves the body's top left tile, which for most bodies is its only one.
    """

    def __init__(self, level: Level) -> None:
        self.bitboard = bitboard = Bitboard(level.tiles.shape[1] + 1)
        self._movement, present = level.movement, level.tiles.tobytes()
        self.grounds = {
            ground: bitboard.of(table.take(level.tiles))
            for ground, kinds, table in _grounds(level.terrain)
            if any(map(present.__contains__, kinds))
        }
        self.all = sum(self.grounds.values())
        self._portals = level.portals
        self._body = [bitboard.shift(*tile) for tile in square((0, 0), level.movement.square)]

    def covering(self, tiles: int) -> int:
        """The positions in which the body covers one of some tiles."""
        if len(self._body) == 1:
            return tiles
        fitting = reduce(and_, (self.all >> shift for shift in self._body))
        return fitting & reduce(or_, (tiles >> shift for shift in self._body))

    def trips(self) -> Iterator[tuple[Trip, int, int]]:
        """Each way through a portal, with its shift and the tile that it leaves."""
        for (x, y), trips in trips_by_tile(map(open_portal, self._portals)).items():
            for trip, here in product(trips, each(self.covering(self.bitboard.bit(x, y)))):
                yield trip, self.bitboard.shift(*trip.to) - (here.bit_length() - 1), here

    def crossings(self, grounds: Mapping[Ground, int]) -> Iterator[tuple[Requirement, int, int]]:
        """Each step between two grounds: what it needs, its shift, and the tiles that it leaves."""
        forced = sum({self.bitboard.bit(*p.source) for p in self._portals if p.forced})
        if len(self._body) > 1:
            forced, grounds = self.covering(forced), self._under_the_body(grounds)
        leaving = {ground: at & ~forced for ground, at in grounds.items()} if forced else grounds
        for step in steps(self._movement):
            shift = self.bitboard.shift(*step)
            for there, targets in grounds.items():
                before = slid(targets, -shift)
                for here, sources in leaving.items():
                    if able := sources & before:
                        yield crossing(here, step, there), shift, able

    def _under_the_body(self, grounds: Mapping[Ground, int]) -> dict[Ground, int]:
        """The positions of a wide body, by all the ground that it covers."""
        parts = {PLAIN: self.covering(self.all)}
        for ground, tiles in grounds.items():
            covering, before, parts = self.covering(tiles), parts, Counter[Ground]()
            for other, positions in before.items():
                parts[other] |= positions & ~covering
                if positions & covering and (both := Ground.together([other, ground])):
                    parts[both] |= positions & covering
        return {ground: positions for ground, positions in parts.items() if positions}


@lru_cache(16)
def _grounds(terrain: tuple[Terrain, ...]) -> list[tuple[Ground, list[int], Mask]]:
    """Each kind of ground, with its terrain numbers as a list and as a look-up table."""
    of = [Ground.of(kind) if kind.walkable else None for kind in terrain]
    tables = {ground: np.array([ground == other for other in of]) for ground in of if ground}
    return [(ground, np.flatnonzero(table).tolist(), table) for ground, table in tables.items()]
