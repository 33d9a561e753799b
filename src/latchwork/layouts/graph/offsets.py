"""Sets of offsets in the plane, as bitsets: moving or intersecting a whole set is one operation."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from math import isqrt

from msgspec import Struct

from latchwork.bitsets import slid


class Offsets(Struct, frozen=True, gc=False):
    """(x, y) is the number `y * stride + x`, and bit 0 stands for the number `least`."""

    bits: int = 0
    least: int = 0

    def has(self, offset: int) -> bool:
        return offset >= self.least and bool(self.bits >> (offset - self.least) & 1)

    def moved(self, by: int) -> "Offsets":
        return Offsets(self.bits, self.least + by)

    def swept(self, step: int, times: int) -> "Offsets":
        """These offsets, and each of them moved by `step` up to some times."""
        bits, done = self.bits, 0
        while done < times:
            leap = min(done + 1, times - done)
            bits |= bits << (leap * step)
            done += leap
        return Offsets(bits, self.least)

    def without(self, other: "Offsets") -> "Offsets":
        shared = self.bits & slid(other.bits, other.least - self.least)
        return Offsets(self.bits ^ shared, self.least)


def union(sets: Iterable[Offsets]) -> Offsets:
    sets = [offsets for offsets in sets if offsets.bits]
    bits, least = 0, min([offsets.least for offsets in sets], default=0)
    for offsets in sets:
        bits |= offsets.bits << (offsets.least - least)
    return Offsets(bits, least)


def rectangle(left: int, top: int, width: int, height: int, stride: int) -> Offsets:
    column = _column(height, stride)
    return Offsets((column << width) - column, top * stride + left)


class Rings:
    """A disc cut into rings of rising radius, as bits. All have their middle at the bit `middle`.

    The outermost is `far`, and the others are `near`.
    """

    def __init__(self, radii: Sequence[int], stride: int) -> None:
        self.middle = radii[-1] * (stride + 1)
        self.disc, rings = 0, []
        for radius in radii:
            halves = ((y, isqrt(radius * radius - y * y)) for y in range(-radius, radius + 1))
            rows = (((2 << 2 * h) - 1) << (self.middle + y * stride - h) for y, h in halves)
            rings.append(sum(rows) ^ self.disc)
            self.disc |= rings[-1]
        self.near, self.far = rings[:-1], rings[-1:]


@lru_cache(256)
def _column(height: int, stride: int) -> int:
    return Offsets(1).swept(stride, height - 1).bits
