"""Which levels of a project touch, and on which side."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product

from latchwork.geometry import Box

_OPPOSITE = str.maketrans("nsew", "snwe")


def neighbours(boxes: Sequence[Box], joined: dict[tuple[int, int], str]) -> list[dict[int, str]]:
    """For each box of tiles, LDtk's direction to each box that it touches or is `joined` to.

    Rooms that share a wall overlap by one tile. They are still given a side, as games need one.
    """
    found: list[dict[int, str]] = [{} for _ in boxes]
    sides = {pair: _side(boxes[pair[0]], boxes[pair[1]]) for pair in _near(boxes)}
    for (first, second), side in [*sorted(sides.items()), *joined.items()]:
        if side and first != second:
            found[first][second], found[second][first] = side, side.translate(_OPPOSITE)
    return found


def _near(boxes: Sequence[Box]) -> set[tuple[int, int]]:
    """The pairs that reach into one square of a coarse grid."""
    step = max(1, 2 * sum(width + height for _, _, width, height in boxes) // (2 * len(boxes)))
    squares = defaultdict(list)
    for index, (x, y, width, height) in enumerate(boxes):
        columns = range(x // step, (x + width) // step + 1)
        for square in product(columns, range(y // step, (y + height) // step + 1)):
            squares[square].append(index)
    return {pair for members in squares.values() for pair in combinations(members, 2)}


def _side(own: Box, other: Box) -> str:
    across, down = (
        min(own[axis] + own[axis + 2], other[axis] + other[axis + 2]) - max(own[axis], other[axis])
        for axis in (0, 1)
    )
    if min(across, down) < 0:
        return ""
    north_south = west_east = ""
    if down <= min(across, 1):
        north_south = "s" if other[1] > own[1] else "n"
    if across <= min(down, 1):
        west_east = "e" if other[0] > own[0] else "w"
    return north_south + west_east or "o"
