"""When a body passes each row of a jump or a fall, by the formulas of docs/side-view.md.

Time is measured as the distance that the body can run. A real jump's height lies between `jump` and
`jump + 1`, so each time is that of the worse of those two jumps.
"""

from functools import cache, lru_cache
from math import sqrt
from typing import NamedTuple

SPARE = 0.25
"""A real body is this much narrower and shorter than its tiles."""
TILE = 1 << 16
"""The time that it takes to run one tile. Times are whole numbers, so that they add up exactly."""
SLACK = round(SPARE * TILE)


class RowTimes(NamedTuple):
    """The times of one row.

    From `start` until `end` the body is level with the row. From `early` until `start` it is
    partly in the row before. Up to `last` it is surely not yet in the next row.
    """

    early: int
    start: int
    end: int
    last: int


class Timing:
    """Rows are counted upward from the one in which the move began.

    A descent is named by its apex: the row in which the jump was cut short, or 0 after no jump.
    The apex `full` stands for a jump that nothing cut short.
    """

    def __init__(self, jump: int, reach: float) -> None:
        self.jump, self.full = jump, jump + 1
        self._half = TILE * reach / 2
        self._peaks = (jump, jump + 1) if jump else (1,)
        self.rising, self.falling = cache(self._rising), cache(self._falling)

    def _rising(self, row: int) -> RowTimes:
        """A jump starts from the very edge of the ground, with the body's front over the next tile.

        The low jump is the last to clear what is below it, and the high one the first to meet
        what is above.
        """
        low, high = self._peaks[0], self._peaks[-1]
        early = self._rise(row - 1 + SPARE, low) if row > 1 else SLACK - TILE
        end, last = self._rise(row + SPARE, low), self._rise(row + SPARE, high)
        return RowTimes(*map(round, (early, self._rise(row, low), end, last)))

    def _falling(self, apex: int, row: int) -> RowTimes:
        end = round(min(self._fall(apex, row)))
        if row == min(apex, self.jump):
            early, start = self.rising(row)[:2] if row else (0, 0)
        else:
            # Above the ground, the higher of two full jumps is the last to pass under a roof.
            worst = max if apex == self.full and row >= 0 else min
            early = round(min(self._fall(apex, row + 1)))
            start = round(worst(self._fall(apex, row + SPARE)))
        return RowTimes(early, start, end, end)

    def within_a_row(self, row: int) -> int:
        """From when every full jump, coming down, reaches no higher than the row above this one."""
        return round(max(self._fall(self.full, row + 1 + SPARE)))

    def _rise(self, height: float, peak: int) -> float:
        return self._half * (1 - sqrt(max(peak - height, 0) / peak))

    def _fall(self, apex: int, height: float) -> list[float]:
        """When the feet come down to a height, for each height of a full jump."""
        tops = ((min(apex + SPARE, peak) if apex else 0, peak) for peak in self._peaks)
        return [
            self._rise(top, peak) + self._half * sqrt(max(top - height, 0) / peak)
            for top, peak in tops
        ]


@lru_cache(maxsize=256)
def timing(jump: int, reach: int, spring: int) -> Timing:
    """The times of a body's own jump, or of its jump from a spring, under the same gravity."""
    return Timing(spring, reach * sqrt(spring / (jump + 1))) if spring else Timing(jump, reach)
