"""An arena's tiles: its blocks side by side, inside a ring of wall."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point, Tiles
from latchwork.layouts.arrangement import Placed
from latchwork.movement.terrain import WALL

_WALL = bytes([WALL])


def columns_and_rows(blocks: Sequence[Placed]) -> Point:
    """Blocks lie in reading order, so the last one's cell tells."""
    column, row = blocks[-1].cell or (0, 0)
    return column + 1, row + 1


def ringed(blocks: Sequence[Placed]) -> Tiles:
    """Read-only tiles, gathered in one step from those of all the blocks."""
    first = blocks[0].variant
    heap = b"".join([_WALL, *[block.variant.tiles.tobytes() for block in blocks]])
    sources = _sources(*columns_and_rows(blocks), first.width, first.height)
    tiles = np.frombuffer(heap, np.uint8).take(sources)
    tiles.setflags(write=False)
    return tiles


@lru_cache(8)
def _sources(columns: int, rows: int, width: int, height: int) -> NDArray[np.intp]:
    """For each tile, its index in a heap of one wall and then each block's tiles."""
    heaped = np.arange(1, 1 + columns * rows * width * height).reshape(rows, columns, height, width)
    return np.pad(heaped.swapaxes(1, 2).reshape(rows * height, columns * width), 1)
