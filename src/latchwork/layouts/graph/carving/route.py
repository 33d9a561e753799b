"""The shortest way for a corridor between two doors, found by flooding a window of the level."""

from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from latchwork.geometry import STRAIGHT_STEPS, Bitboard, Box, Point
from latchwork.layouts.graph.carving.brush import Brush, Mouth

_TILES_FOR_ONE_WORK = 6_000


class Route(NamedTuple):
    """A corridor's `floor`, and the parts of that which are `ladders`."""

    start: Mouth
    end: Mouth
    floor: tuple[Box, ...]
    ladders: tuple[Box, ...]


def padded(box: Box, by: int) -> Box:
    return box[0] - by, box[1] - by, box[2] + 2 * by, box[3] + 2 * by


def do_overlap(a: Box, b: Box) -> bool:
    return -b[2] < b[0] - a[0] < a[2] and -b[3] < b[1] - a[1] < a[3]


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*[(x, y, x + w, y + h) for x, y, w, h in boxes], strict=True)
    left, top = min(lefts), min(tops)
    return left, top, max(rights) - left, max(bottoms) - top


class RouteFinder:
    """Looks within one `window`. Sets of tiles, and of the brush's places, are bitboards."""

    def __init__(self, brush: Brush, window: Box) -> None:
        self._brush, self._window = brush, window
        self._board = Bitboard(stride := window[2] + 1)
        self._first_column = ((1 << stride * window[3]) - 1) // ((1 << stride) - 1)
        self._steps = 0

    @property
    def work(self) -> int:
        tiles = self._window[2] * self._window[3]
        return 4 + self._steps // 2 + self._steps * tiles // _TILES_FOR_ONE_WORK

    def find(
        self, starts: Sequence[Mouth], ends: Sequence[Mouth], obstacles: Iterable[Box]
    ) -> Route | None:
        """The shortest route between any two of the mouths, unless it is too short or too long."""
        brush, rock = self._brush, self._bits([self._window]) & ~self._bits(obstacles)
        first, last = self._clear(starts, rock), self._clear(ends, rock)
        for step in [1] * (brush.width - 1) + [self._board.stride] * (brush.height - 1):
            rock &= rock >> step
        if not (rings := self._flood(sum(last) & rock, sum(first) & rock, rock)):
            return None
        here = next(bit for bit in first if bit & rings[-1])
        start = first[here]
        corners, there = self._corners(start, ends[0], here, rings)
        if len(rings) - 1 + brush.depth(start.port) > brush.most:
            return None
        return self._along(corners, start, last[there])

    def _clear(self, mouths: Sequence[Mouth], rock: int) -> dict[int, Mouth]:
        """The mouths that can be dug, by the brush's place."""
        self._steps += 2 * len(mouths)
        clear = (m for m in mouths if not self._bits([self._brush.floor_at(m)]) & ~rock)
        return {self._bits([(mouth.x, mouth.y, 1, 1)]): mouth for mouth in clear}

    def _along(self, corners: list[Point], start: Mouth, end: Mouth) -> Route | None:
        brush = self._brush
        runs = [
            (min(x, u), min(y, v), abs(x - u) + brush.width, abs(y - v) + brush.height)
            for (x, y), (u, v) in pairwise(corners)
        ]
        floor = (*runs, brush.floor_at(start), brush.floor_at(end))
        fronts = self._bits([brush.front(start)]), self._bits([brush.front(end)])
        if len(self._flood(*fronts, self._bits(floor))) < brush.least:
            return None
        ladders: list[Box] = []
        if brush.is_side_view:
            # A ladder's top is level with the floor of the tunnel that it leads up to.
            ladders += ((x, y + brush.height, w, h - brush.height) for x, y, w, h in runs)
            ladders += (brush.floor_at(mouth) for mouth in (start, end) if mouth.port.step[1])
        return Route(start, end, floor, tuple(box for box in ladders if box[3]))

    def _corners(
        self, start: Mouth, end: Mouth, here: int, rings: list[int]
    ) -> tuple[list[Point], int]:
        """The brush's places at the ends and bends, and its last place as a bitboard.

        It goes straight on for as long as that brings it nearer.
        """
        board, x, y, heading = self._board, start.x, start.y, start.port.step
        # Between doors that face each other it bends halfway, so that it keeps off both walls.
        ahead = (end.x - x) * heading[0] + (end.y - y) * heading[1]
        halfway = ahead // 2 if end.port.side is start.port.side.opposite else -1
        corners, bit = [(x, y)], here.bit_length() - 1
        for number, ring in enumerate(reversed(rings[:-1])):
            ways = (heading, *STRAIGHT_STEPS)
            for way in sorted(ways, key=heading.__eq__) if number == halfway else ways:
                if (onward := bit + board.shift(*way)) >= 0 and ring >> onward & 1:
                    break
            if way != heading and number:
                corners.append((x, y))
            x, y, bit, heading = x + way[0], y + way[1], onward, way
        return [*corners, (x, y)], 1 << bit

    def _flood(self, source: int, target: int, within: int) -> list[int]:
        """What lies 0, 1, 2 and so on steps from a source, up to a target; none if that is far."""
        rings, ripples = [], self._board.ripples(source, within, diagonal=False)
        for ring in islice(ripples, self._brush.most if target else 0):
            rings.append(ring)
            self._steps += 1
            if ring & target:
                return rings
        return []

    def _bits(self, boxes: Iterable[Box]) -> int:
        """The tiles of some boxes, as far as they lie in the window."""
        (left, top, width, height), stride, bits = self._window, self._board.stride, 0
        for x, y, w, h in boxes:
            x, y = x - left, y - top
            right, bottom = x + w if x + w < width else width, y + h if y + h < height else height
            x, y = x if x > 0 else 0, y if y > 0 else 0
            if x < right and y < bottom:
                column = self._first_column >> (height - bottom + y) * stride
                bits |= ((column << right) - (column << x)) << y * stride
        return bits
