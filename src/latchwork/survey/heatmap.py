"""Two measures against each other."""

from collections.abc import Sequence
from math import ceil

import numpy as np

from latchwork.filters.language import Column
from latchwork.survey.batch import Batch
from latchwork.survey.figures import Distribution, HeatMap

_MOST_BINS = 40
_PREFERRED = ("route", "nearest_mob", "size", "backtracking", "rooms", "loops", "dead_ends")


def edges(distribution: Distribution, bins: int = _MOST_BINS) -> Column:
    """Bins that each hold equally many whole numbers, if the values are whole."""
    least, most = distribution.least, distribution.most
    if distribution.varies and any(value != int(value) for value, _ in distribution.histogram):
        return np.linspace(least, most, bins // 2 + 1)
    width = ceil((most - least + 1) / bins)
    return np.arange((most - least) // width + 2) * float(width) + least - 0.5


class HeatMapCounter:
    """Counts levels by two `wanted` measures. If fewer are wanted, others that vary are added."""

    def __init__(self, distributions: dict[str, Distribution], wanted: Sequence[str]) -> None:
        varied = [name for name, distribution in distributions.items() if distribution.varies]
        preferred = [name for name in (*_PREFERRED, *varied) if name in varied]
        self._names = [n for n in dict.fromkeys([*wanted, *preferred]) if n in distributions][:2]
        self._edges = [edges(distributions[name]) for name in self._names]
        self._counts = np.zeros([len(each) - 1 for each in self._edges], np.int64)

    def add(self, batch: Batch) -> None:
        if len(self._names) == 2:
            pairs = np.array([batch.columns[name] for name in self._names]).T
            pairs = pairs[~np.isnan(pairs).any(axis=1)]
            self._counts += np.histogramdd(pairs, self._edges)[0].astype(np.int64)

    def heat_map(self) -> HeatMap | None:
        if len(self._names) < 2:
            return None
        (x, y), (across, down) = self._names, self._edges
        return HeatMap(x, y, across.tolist(), down.tolist(), self._counts.T.tolist())


def binned(distribution: Distribution, bins: int = _MOST_BINS) -> tuple[Column, Column]:
    """A measure's counts in at most `bins` bins, and their edges."""
    values, weights = zip(*distribution.histogram, strict=True)
    bounds = edges(distribution, bins)
    return np.histogram(np.clip(values, bounds[0], bounds[-1]), bounds, weights=weights)
