"""A real body: a box under gravity, with the speeds that docs/side-view.md stands for.

Lengths are in tiles, heights count upward, and the body runs one tile in one unit of time.
"""

from functools import cache
from itertools import pairwise
from math import ceil, floor, sqrt
from typing import NamedTuple

from tests.simulated_map import Numbers

SPARE = 0.25
"""The box is this much narrower and shorter than its tiles."""
LOWEST, MIDDLE, HIGHEST = EXTRAS = 1 / 1024, 1 / 2, 1 - 1 / 1024
"""How far a true jump may go above `jump`. The same numbers stand for all of these bodies."""


class Precision(NamedTuple):
    """A search may miss a way, but never invents one: it rounds each run down to whole `pixels`,
    and presses a button only as the feet pass one of the `marks` of a row."""

    pixels: int
    marks: tuple[float, ...]
    longest_run: float


QUICK = Precision(64, (0, SPARE), 1)
FINE = Precision(2048, (0, SPARE, 0.5, 0.75), 1 / 8)


class Body(NamedTuple):
    numbers: Numbers
    extra: float

    @property
    def peak(self):
        return self.numbers.jump + self.extra

    @property
    def gravity(self):
        """From `peak = v * v / (2 * g)` and `reach = 2 * v / g`. Every body runs a little."""
        return 8 * self.peak / max(self.numbers.reach, 1 / 8) ** 2

    def survives(self, fall):
        return not self.numbers.max_fall or fall <= self.numbers.max_fall + 1


class Stretch(NamedTuple):
    """A part of a flight in which the box overlaps the same rows, and can `run` some pixels.

    `height` is that of the feet. At a mark no time passes. `fallen` counts from the flight's top.
    """

    height: float
    run: int
    is_mark: bool
    is_rising: bool
    fallen: float


@cache
def parabola(start, rise, gravity, bottom, precision):
    """The flight from a height, up by `rise`, and down to the height `bottom`."""
    top = start + rise
    marks = [row + mark for row in range(bottom, ceil(top) + 1) for mark in precision.marks]
    up = [height for height in marks if start <= height < top]
    down = [height for height in reversed(marks) if height < top]

    def from_top(height):
        return sqrt(2 * (top - height) / gravity)

    times = [(from_top(start) - from_top(height), height) for height in up]
    times += [(from_top(start) + from_top(height), height) for height in (top, *down)]
    stretches = []
    for number, ((begins, here), (ends, there)) in enumerate(pairwise(times)):
        is_rising = number < len(up)
        fallen = 0 if is_rising else top - here
        if here in marks:
            stretches.append(Stretch(here, 0, True, is_rising, fallen))
        parts = ceil((ends - begins) / precision.longest_run)
        moments = (begins + (ends - begins) * part / parts for part in range(parts + 1))
        for first, last in pairwise(floor(moment * precision.pixels) for moment in moments):
            stretches.append(Stretch((here + there) / 2, last - first, False, is_rising, fallen))
    return stretches
