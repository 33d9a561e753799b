"""An arena's tiles: its blocks side by side, inside a ring of wall."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from latchwork.geometry import Point, Tiles
from latchwork.kit import Variant
from latchwork.layouts.arrangement import Placed
from latchwork.movement.terrain import WALL

_WALL = bytes([WALL])


def columns_and_rows(blocks: Sequence[Placed]) -> Point:
    """Blocks lie in reading order, so the last one's cell tells."""
    column, row = blocks[-1].cell or (0, 0)
    return column + 1, row + 1


def ringed(blocks: Sequence[Placed]) -> Tiles:
    """Read-only tiles. For so few, joining rows of bytes is several times quicker than numpy."""
    columns, _ = columns_and_rows(blocks)
    drawn = [_rows(block.variant) for block in blocks]
    edge = _WALL * (columns * blocks[0].variant.width)
    lines = [_WALL + edge]
    for first in range(0, len(drawn), columns):
        lines += map(b"".join, zip(*drawn[first : first + columns], strict=True))
    lines.append(edge + _WALL)
    return np.ndarray((len(lines), len(edge) + 2), np.uint8, (_WALL + _WALL).join(lines))


@lru_cache(4096)
def _rows(variant: Variant) -> tuple[bytes, ...]:
    return tuple(row.tobytes() for row in variant.tiles)
