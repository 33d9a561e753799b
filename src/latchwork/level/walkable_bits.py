"""A level's walkable tiles on a bitboard, so that a search can step from all of them at once."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

import numpy as np

from latchwork.bitsets import slid
from latchwork.geometry import Bitboard, Mask
from latchwork.level.model import Level
from latchwork.logic.requirements import Requirement
from latchwork.movement.terrain import Terrain
from latchwork.movement.top import Ground, crossing, steps


class WalkableBits:
    """The set of `all` walkable tiles, and in `grounds` the set for each kind of ground."""

    def __init__(self, level: Level) -> None:
        self.bitboard = bitboard = Bitboard(level.tiles.shape[1] + 1)
        self._movement, present = level.movement, level.tiles.tobytes()
        self.grounds = {
            ground: bitboard.of(table.take(level.tiles))
            for ground, kinds, table in _grounds(level.terrain)
            if any(map(present.__contains__, kinds))
        }
        self.all = sum(self.grounds.values())

    def crossings(self, grounds: Mapping[Ground, int]) -> Iterator[tuple[Requirement, int, int]]:
        """Each step between two grounds: what it needs, its shift, and the tiles that it leaves."""
        for step in steps(self._movement):
            shift = self.bitboard.shift(*step)
            for there, targets in grounds.items():
                before = slid(targets, -shift)
                for here, sources in grounds.items():
                    if able := sources & before:
                        yield crossing(here, step, there), shift, able


@lru_cache(16)
def _grounds(terrain: tuple[Terrain, ...]) -> list[tuple[Ground, list[int], Mask]]:
    """Each kind of ground, with its terrain numbers as a list and as a look-up table."""
    of = [Ground.of(kind) if kind.walkable else None for kind in terrain]
    tables = {ground: np.array([ground == other for other in of]) for ground in of if ground}
    return [(ground, np.flatnonzero(table).tolist(), table) for ground, table in tables.items()]
