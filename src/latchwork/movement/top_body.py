"""The square body of a top-down game. Its *position* is its top left tile."""

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Mask, Point, shifted


def square(position: Point, width: int) -> list[Point]:
    """The tiles that a body covers."""
    x, y = position
    return [(x + dx, y + dy) for dy in range(width) for dx in range(width)]


def positions_on(tile: Point, width: int) -> list[Point]:
    """The positions in which a body covers a tile, from that tile itself on."""
    return square((tile[0] + 1 - width, tile[1] + 1 - width), width)[::-1]


def swept(positions: Mask, width: int) -> Mask:
    """The tiles that a body covers in any of some positions."""
    for dx, dy in _spreading_steps(width):
        positions = positions | shifted(positions, -dx, -dy)
    return positions


def kinds_under(kinds: NDArray[np.int32], width: int) -> tuple[NDArray[np.int32], list[set[int]]]:
    """A number for each position, and for each number the kinds of tile that the body covers.

    Kind 0 is where nobody can stand, and number 0 is where the body does not fit.
    """
    under = [{kind} for kind in range(int(kinds.max()) + 1)]
    for step in _spreading_steps(width):
        beside = shifted(kinds, *step)
        differs = (kinds != beside) & (kinds > 0) & (beside > 0)
        count, numbers = len(under), {frozenset(each): n for n, each in enumerate(under)}
        pairs, which = np.unique(
            kinds[differs].astype(np.int64) * count + beside[differs], return_inverse=True
        )
        unions = (frozenset(under[pair // count] | under[pair % count]) for pair in pairs.tolist())
        merged = [numbers.setdefault(union, len(numbers)) for union in unions]
        kinds = kinds * (beside > 0)
        kinds[differs] = np.array(merged, np.int32)[which]
        under = [*map(set, numbers)]
    return kinds, under


def _spreading_steps(width: int) -> list[Point]:
    return [(1, 0), (0, 1)] * (width - 1)
