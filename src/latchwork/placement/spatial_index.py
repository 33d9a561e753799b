"""Which room lies where, and whether one more fits."""

from collections import defaultdict
from functools import lru_cache
from itertools import chain
from typing import Annotated

from msgspec import Meta, Struct

from latchwork.geometry import STEP, Direction, Point
from latchwork.kit import Doorway, Kit, Variant
from latchwork.kit.footprint import Footprint

BoundsSide = Annotated[int, Meta(ge=1, le=1_000_000)]
Bounds = tuple[BoundsSide, BoundsSide]
"""The most tiles that a level may be wide and high. Its floors lie one above the other."""

_ROW = 1 << 24
"""A cell's key is its row times this, plus its column."""
FLOOR_STRIDE = 1 << 22
"""While a layout searches, floor `n` lies `n` times this far to the right. So all floors share one
index, and rooms on different floors never meet."""


def floor_at(x: int) -> int:
    """The floor of a column, where floors lie `FLOOR_STRIDE` apart."""
    return (x + FLOOR_STRIDE // 2) // FLOOR_STRIDE


def within_floor(x: int) -> int:
    """The same column, counted from its own floor's origin."""
    return (x + FLOOR_STRIDE // 2) % FLOOR_STRIDE - FLOOR_STRIDE // 2


class Occupied(Struct, frozen=True, eq=False, gc=False):
    """The space that one room takes. `right` and `bottom` end its footprint's span."""

    x: int
    y: int
    right: int
    bottom: int
    variant: Variant
    owner: int
    cells: tuple[int, ...]

    def faces(self, x: int, y: int, door: Doorway) -> bool:
        """Whether it fills the tile outside a doorway of the room at (x, y)."""
        (dx, dy), variant = STEP[door.side], self.variant
        column, row = x + door.x + dx - self.x, y + door.y + dy - self.y
        is_in_box = 0 <= column < variant.width and 0 <= row < variant.height
        return is_in_box and (variant.mask is None or bool(variant.mask[row, column]))


class Floor:
    """Placed rooms, indexed by square cells so that a test looks at only a few of them.

    A room is listed in every cell from which a room of the usual size, with its top left there,
    could touch it. So such a room is tested against one cell, and a larger one piece by piece.
    """

    def __init__(self, kit: Kit, bounds: Bounds | None = None, margin: int = 0) -> None:
        """`margin` is by how much the rooms' footprints have been grown."""
        self.bounds = bounds
        self.gaps: dict[Direction, Point] = _NO_GAPS if kit.rules.shared else STEP
        """From a doorway on each side to the doorway that it joins."""
        self._usual = kit.usual_side + margin
        self._shift = (2 * self._usual - 1).bit_length()
        self._cells: defaultdict[int, list[Occupied]] = defaultdict(list)
        self._rooms: dict[Occupied, None] = {}
        self._extent: tuple[int, int, int, int] | None = None

    def fits(self, variant: Variant, x: int, y: int) -> bool:
        """Whether a room would be within the bounds, and overlap no other."""
        return self.in_bounds(variant, x, y) and not self.blocker(variant.footprint, x, y)

    def blocker(
        self, footprint: Footprint, x: int, y: int, every: list[Occupied] | None = None
    ) -> Occupied | None:
        """A room that a footprint would overlap, if any. Or else all, added to `every`."""
        shift, usual = self._shift, self._usual
        right, bottom = x + footprint.span_x, y + footprint.span_y
        if footprint.span_x <= usual and footprint.span_y <= usual:
            rooms = self._cells[(y >> shift) * _ROW + (x >> shift)]
        else:
            rooms = self.near(x, y, right, bottom)
        for room in rooms:
            if (
                room.x < right
                and x < room.right
                and room.y < bottom
                and y < room.bottom
                and footprint.overlaps(room.variant.footprint, room.x - x, room.y - y)
            ):
                if every is None:
                    return room
                every.append(room)
        return None

    def blockers(self, footprint: Footprint, x: int, y: int) -> list[Occupied]:
        """Every room that a footprint would overlap."""
        every: list[Occupied] = []
        self.blocker(footprint, x, y, every)
        return every

    def near(self, left: int, top: int, right: int, bottom: int) -> list[Occupied]:
        """The rooms whose spans reach into a rectangle, and a few that are close to it."""
        shift, usual = self._shift, self._usual
        right, bottom = max(left, right - usual), max(top, bottom - usual)
        keys = _keys(left >> shift, top >> shift, right >> shift, bottom >> shift)
        return list(dict.fromkeys(chain.from_iterable(map(self._cells.__getitem__, keys))))

    def in_bounds(self, variant: Variant, x: int, y: int) -> bool:
        """Whether the level would still be within its bounds, which limit only its size."""
        if self.bounds is None:
            return True
        left, top, right, bottom = self._extent_with(variant, x, y)
        return right - left <= self.bounds[0] and bottom - top <= self.bounds[1]

    def moved_in(self, variant: Variant, x: int, y: int) -> Point:
        """The nearest place at which a room would be within the bounds."""
        if not (self.bounds and self._extent):
            return x, y
        (left, top, right, bottom), (width, height) = self._extent, self.bounds
        own = within_floor(x)
        x += max(right - width, min(own, left + width - variant.width)) - own
        return x, max(bottom - height, min(y, top + height - variant.height))

    def add(self, variant: Variant, x: int, y: int, owner: int = 0) -> Occupied:
        """Take the space for a room. `owner` is any number by which the layout knows it."""
        footprint, shift, reach = variant.footprint, self._shift, self._usual - 1
        right, bottom, cells = x + footprint.span_x, y + footprint.span_y, self._cells
        keys = _keys(
            (x - reach) >> shift, (y - reach) >> shift, (right - 1) >> shift, (bottom - 1) >> shift
        )
        room = Occupied(x, y, right, bottom, variant, owner, keys)
        for key in keys:
            cells[key].append(room)
        if self.bounds:
            self._rooms[room] = None
            self._extent = self._extent_with(variant, x, y)
        return room

    def remove(self, room: Occupied) -> None:
        for key in room.cells:
            self._cells[key].remove(room)
        if self._extent:
            del self._rooms[room]
            x = within_floor(room.x)
            edges = x, room.y, x + room.variant.width, room.y + room.variant.height
            if any(edge == limit for edge, limit in zip(edges, self._extent, strict=True)):
                self._extent = None
                for other in self._rooms:
                    self._extent = self._extent_with(other.variant, other.x, other.y)

    def _extent_with(self, variant: Variant, x: int, y: int) -> tuple[int, int, int, int]:
        x = within_floor(x)
        right, bottom = x + variant.width, y + variant.height
        if self._extent is None:
            return x, y, right, bottom
        old_left, old_top, old_right, old_bottom = self._extent
        return min(x, old_left), min(y, old_top), max(right, old_right), max(bottom, old_bottom)


@lru_cache(4096)
def _keys(left: int, top: int, right: int, bottom: int) -> tuple[int, ...]:
    """The cells of a rectangle. Every level grows from one origin, so the same few recur."""
    return tuple(y * _ROW + x for y in range(top, bottom + 1) for x in range(left, right + 1))


_NO_GAPS = dict.fromkeys(STEP, (0, 0))
