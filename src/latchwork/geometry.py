"""Points, directions and the eight ways to mirror and turn. x runs right and y runs down."""

from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

Point = tuple[int, int]
Spot = tuple[float, float]
"""A point whose coordinates may be fractions."""
Box = tuple[int, int, int, int]
"""Left, top, width and height."""
Tiles = NDArray[np.uint8]
"""Indexes into a list of terrain, as `[y, x]`."""
Mask = NDArray[np.bool_]
Turn = Literal[0, 90, 180, 270]
TURNS: tuple[Turn, ...] = (0, 90, 180, 270)
Cell = TypeVar("Cell", bound=np.generic)


class Direction(StrEnum):
    """A compass direction. The members run clockwise."""

    NORTH = "north"
    EAST = "east"
    SOUTH = "south"
    WEST = "west"

    @property
    def step(self) -> Point:
        return STEP[self]

    @property
    def opposite(self) -> "Direction":
        return OPPOSITE[self]


NORTH, EAST, SOUTH, WEST = DIRECTIONS = tuple(Direction)
STEP = {NORTH: (0, -1), EAST: (1, 0), SOUTH: (0, 1), WEST: (-1, 0)}
OPPOSITE = {NORTH: SOUTH, EAST: WEST, SOUTH: NORTH, WEST: EAST}
STRAIGHT_STEPS = tuple(STEP.values())
DIAGONAL_STEPS = ((1, -1), (1, 1), (-1, 1), (-1, -1))
ALL_STEPS = STRAIGHT_STEPS + DIAGONAL_STEPS


class Transform(NamedTuple):
    """Mirror left to right, then turn clockwise."""

    mirror: bool = False
    turn: Turn = 0

    @property
    def undoing(self) -> "Transform":
        """The transform that puts a drawing back as it was."""
        return self if self.mirror else Transform(turn=TURNS[-self.turn // 90])

    def grid(self, cells: NDArray[Cell]) -> NDArray[Cell]:
        mirrored = cells[:, ::-1] if self.mirror else cells
        return np.ascontiguousarray(np.rot90(mirrored, -self.turn // 90))

    def point(self, point: Point, width: int, height: int) -> Point:
        """Where a tile lands, in a drawing that was `width` by `height` beforehand."""
        x, y = point
        if self.mirror:
            x = width - 1 - x
        for _ in range(self.turn // 90):
            x, y, width, height = height - 1 - y, x, height, width
        return x, y

    def direction(self, direction: Direction) -> Direction:
        if self.mirror and direction in (EAST, WEST):
            direction = direction.opposite
        return DIRECTIONS[(DIRECTIONS.index(direction) + self.turn // 90) % 4]


def transforms(*, turn: bool, mirror: bool) -> list[Transform]:
    """Every transform that is allowed, starting with the one that changes nothing."""
    turns = TURNS if turn else TURNS[:1]
    flips = (False, True) if mirror else (False,)
    return [Transform(flip, angle) for flip in flips for angle in turns]


def shifted(cells: NDArray[Cell], dx: int, dy: int) -> NDArray[Cell]:
    """For each cell, its neighbour at (dx, dy); zero where that lies beyond the edge."""
    height, width = cells.shape
    result = np.zeros_like(cells)
    targets = np.s_[max(-dy, 0) : height - max(dy, 0), max(-dx, 0) : width - max(dx, 0)]
    sources = np.s_[max(dy, 0) : height - max(-dy, 0), max(dx, 0) : width - max(-dx, 0)]
    result[targets] = cells[sources]
    return result


def shifted_by_each(laid: Mask, steps: list[Point]) -> Mask:
    """The cells to which one of the steps leads from a true cell."""
    rows, columns = laid.nonzero()
    across, down = np.array(steps, int).reshape(-1, 2).T
    rows, columns = np.add.outer(rows, down), np.add.outer(columns, across)
    inside = (rows >= 0) & (rows < laid.shape[0]) & (columns >= 0) & (columns < laid.shape[1])
    stamped = np.zeros_like(laid)
    stamped[rows[inside], columns[inside]] = True
    return stamped


def grown(mask: Mask, steps: Iterable[Point] = STRAIGHT_STEPS) -> Mask:
    """The true cells, and those from which one of these steps leads to a true one."""
    result: Mask = np.any([mask, *(shifted(mask, *step) for step in steps)], axis=0)
    return result


def shrunk(mask: Mask, steps: Iterable[Point] = ALL_STEPS) -> Mask:
    """The true cells from which each of these steps leads to another."""
    result: Mask = np.all([mask, *(shifted(mask, *step) for step in steps)], axis=0)
    return result


def points(mask: Mask) -> list[Point]:
    """The true cells, in reading order."""
    rows, columns = mask.nonzero()
    return list(zip(columns.tolist(), rows.tolist(), strict=True))


def box_around(cells: Iterable[Point]) -> Box:
    columns, rows = zip(*cells, strict=True)
    left, top = min(columns), min(rows)
    return left, top, max(columns) + 1 - left, max(rows) + 1 - top


def rectangles(cells: Iterable[Point]) -> Iterator[Box]:
    """A few large boxes that hold each of some cells once."""
    left = set(cells)
    for x, y in sorted(left):
        if (x, y) not in left:
            continue
        width = height = 1
        while (x + width, y) in left:
            width += 1
        while all((x + dx, y + height) in left for dx in range(width)):
            height += 1
        left -= {(x + dx, y + dy) for dx in range(width) for dy in range(height)}
        yield x, y, width, height


def mask_of(cells: Sequence[Point], like: Mask) -> Mask:
    """A mask of the shape of another, which is true on some cells."""
    mask = np.zeros_like(like)
    mask[[y for _, y in cells], [x for x, _ in cells]] = True
    return mask


def blocks(mask: Mask) -> Iterator[tuple[Point, ...]]:
    """Each group of true cells that touch along their sides."""
    unseen = dict.fromkeys(points(mask), True)
    for first in list(unseen):
        if unseen.pop(first, False):
            block = [first]
            for x, y in block:
                around = ((x + dx, y + dy) for dx, dy in STRAIGHT_STEPS)
                block += [tile for tile in around if unseen.pop(tile, False)]
            yield tuple(sorted(block))


def edge_loops(mask: Mask) -> Iterator[list[tuple[Point, Direction]]]:
    """Each closed edge of some tiles, as its sides' first corners and headings, eastward first.

    The tiles lie to the right of the heading, so a hole is circled the other way and stays empty.
    """
    ends = {
        (start, way): end for way in (EAST, SOUTH, WEST, NORTH) for start, end in _sides(mask, way)
    }
    for side in list(ends):
        loop = []
        while side in ends:
            loop.append(side)
            corner, turn = ends.pop(side), DIRECTIONS[(DIRECTIONS.index(side[1]) + 1) % 4]
            if (corner, turn) == loop[0]:
                break
            side = (corner, turn if (corner, turn) in ends else turn.opposite)
        if loop:
            yield loop


def _sides(mask: Mask, way: Direction) -> Iterator[tuple[Point, Point]]:
    """The first and last corner of each straight side that heads one way."""
    dx, dy = way.step
    edge = mask & ~shifted(mask, dy, -dx)
    lines, places = np.diff(edge if dx else edge.T, prepend=False, append=False).nonzero()
    lines += way in (SOUTH, WEST)
    xs, ys = (places, lines) if dx else (lines, places)
    corners = list(zip(xs.tolist(), ys.tolist(), strict=True))
    low, high = corners[::2], corners[1::2]
    return zip(low, high, strict=True) if dx + dy > 0 else zip(high, low, strict=True)


class Bitboard:
    """Sets of tiles held in one integer each, so that a shift moves every tile at once.

    Tile (x, y) is bit `y * stride + x`. The stride leaves spare columns, so that a tile shifted
    off one row's end does not come back on the next:

        width 3, stride 4:   0 1 2 .
                             4 5 6 .
    """

    __slots__ = ("stride",)

    def __init__(self, stride: int) -> None:
        self.stride = stride

    def of(self, mask: Mask) -> int:
        padded = np.zeros((mask.shape[0], self.stride), np.bool_)
        padded[:, : mask.shape[1]] = mask
        return int.from_bytes(np.packbits(padded, bitorder="little").tobytes(), "little")

    def bit(self, x: int, y: int) -> int:
        return 1 << (y * self.stride + x)

    def of_points(self, tiles: Iterable[Point]) -> int:
        """The set of some tiles. It is built in bytes, since each `|` would copy the whole set."""
        indexes = [y * self.stride + x for x, y in tiles]
        packed = bytearray(max(indexes, default=0) // 8 + 1)
        for index in indexes:
            packed[index // 8] |= 1 << (index % 8)
        return int.from_bytes(packed, "little")

    def rectangle(self, width: int, height: int) -> int:
        """The tiles of a rectangle whose top left is (0, 0)."""
        return self.of(np.ones((height, width), np.bool_))

    def shift(self, dx: int, dy: int) -> int:
        """By how many bits a step moves a tile: left (`<<`) if positive, and else right."""
        return dy * self.stride + dx

    def point(self, bit: int) -> Point:
        y, x = divmod(bit.bit_length() - 1, self.stride)
        return x, y

    def ripples(
        self, near: int, floor: int, *, diagonal: bool, links: Sequence[tuple[int, int]] = ()
    ) -> Iterator[int]:
        """The floor within 0, 1, 2 and so on steps of some tiles, for as long as that grows.

        Each of the `links` is a further step, from its first tile to its second.
        """
        stride, before = self.stride, 0
        while near != before:
            yield near
            wide = near | near << 1 | near >> 1
            tall = wide if diagonal else near
            before, near = near, (wide | tall << stride | tall >> stride) & floor
            for here, there in links:
                near |= there if before & here else 0
