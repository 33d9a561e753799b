"""The statistics: intervals for rates, and bounds on what chance could do."""

from collections.abc import Sequence
from math import sqrt

import numpy as np
from msgspec import Struct

FALSE_ALARMS = 0.01
"""At most the chance that a whole survey names a room which makes no difference."""
LEAST_RATIO = 2.0
"""With enough seeds any difference is certain, so it must also be this large to be reported."""
_Z = 1.959964
_TILTS = np.geomspace(0.01, 30, 120)


class Rate(Struct, frozen=True):
    """`count` of `total`, with Wilson's 95% interval for the rate over all seeds."""

    count: int
    total: int
    rate: float
    low: float
    high: float

    @staticmethod
    def of(count: int, total: int) -> "Rate":
        if not total:
            return Rate(0, 0, 0.0, 0.0, 1.0)
        middle = (count + _Z * _Z / 2) / (total + _Z * _Z)
        margin = _Z * sqrt(count * (total - count) / total + _Z * _Z / 4) / (total + _Z * _Z)
        low, high = middle - margin if count else 0.0, middle + margin if count < total else 1.0
        return Rate(count, total, count / total, low, high)

    def __str__(self) -> str:
        return f"{percent(self.rate)} ({percent(self.low)} to {percent(self.high)})"


def percent(share: float) -> str:
    """To two figures or more, and never rounded to none or all."""
    if share in (0, 1):
        return f"{share:.0%}"
    exponent = int(f"{min(share, 1 - share):.1e}".split("e")[1])
    return f"{share:.{max(1, -1 - exponent)}%}"


def p_value(seen: float, draws: Sequence[float], chances: Sequence[float]) -> float:
    """An upper bound on the chance of `seen` hits or more, in groups of draws with these chances.

    This is Chernoff's bound. Unlike a normal curve it holds for rare events and few seeds, and
    Hoeffding (1963, theorem 4) shows that it holds for draws that are not put back.
    """
    growth = np.log1p(np.outer(np.expm1(_TILTS), chances)) @ np.array(draws, float)
    return float(np.exp(min((growth - _TILTS * seen).min(), 0.0)))
