"""A rough drawing of a graph, with passages about one unit long, for the search to aim by.

Nodes are set so that distances on the page follow distances in the graph (stress majorization).
That spreads branches out and opens loops. The drawing begins in more dimensions than two, where
branches can pass each other, and is slowly pressed flat.

Only whole numbers are summed, so the order of summing, which differs by machine, changes nothing.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from latchwork.chance import Chance
from latchwork.layouts.graph.blueprint import distances

Sketch = Sequence[tuple[float, float]]
Floats = NDArray[np.float64]

_UNIT = 1024.0
_DIMENSIONS = 4
_ROUNDS = 90
_PAGES = 8
_DRAFTS = 3


class Sketchbook:
    """A few sketches of one graph, which are the same whatever the seed."""

    def __init__(self, neighbours: Sequence[Sequence[int]]) -> None:
        nodes = range(len(neighbours))
        rows = (distances(neighbours, node) for node in nodes)
        self._hops = np.array([[row[node] for node in nodes] for row in rows], np.float64)
        pairs = [(a, b) for a in nodes for b in neighbours[a] if a < b]
        self._ends = np.array(pairs, np.intp).reshape(-1, 2).T
        self._pages: dict[int, Sketch] = {}

    def draw(self, chance: Chance) -> Sketch:
        page = chance.below(_PAGES)
        if page not in self._pages:
            own = Chance(f"sketch/{page}")
            drafts = (self._sketch(own) for _ in range(_DRAFTS))
            self._pages[page] = min(drafts, key=self._crossings)
        return self._pages[page]

    def _sketch(self, chance: Chance) -> Sketch:
        hops = self._hops
        size = len(hops)
        if size < 3:
            return [(0.0, 0.0), (1.0, 0.0)][:size]
        at = np.array([chance.below(4096) for _ in range(_DIMENSIONS * size)], np.float64)
        at = at.reshape(_DIMENSIONS, size)
        apart = hops + np.eye(size)
        for number in range(_ROUNDS):
            if number % (_ROUNDS // 3) == 0:
                # Far pairs count at first, to unfold the whole; then near ones, for the detail.
                fade = [np.ones_like(apart), apart, apart * apart][number * 3 // _ROUNDS]
                weights = np.ceil(4096 / fade) * (hops > 0)
                totals, wanted = weights.sum(axis=0), weights * hops * _UNIT
            gaps = at[:, :, None] - at[:, None, :]
            lengths = np.sqrt((gaps * gaps).sum(axis=0)) + 1
            pulls = (gaps * (np.rint(wanted / lengths) - weights)).sum(axis=2)
            at += 1.5 * pulls / totals
            if len(at) > 2 and number >= 15:
                at[2:] *= 0.8
                at = at[:2] if number == 45 else at
            at = np.rint(at)
        x, y = self._squared_up(*at) / _UNIT
        return list(zip(x.tolist(), y.tolist(), strict=True))

    def _crossings(self, sketch: Sketch) -> int:
        x, y = np.rint(np.array(sketch).T * _UNIT)
        a, b = self._ends
        dx, dy = (x[b] - x[a])[:, None], (y[b] - y[a])[:, None]
        sides = [np.sign(dx * (y[e] - y[a][:, None]) - dy * (x[e] - x[a][:, None])) for e in (a, b)]
        straddles = sides[0] * sides[1] < 0
        return int(np.count_nonzero(straddles & straddles.T)) // 2

    def _squared_up(self, x: Floats, y: Floats) -> Floats:
        """The drawing turned so that its passages run as nearly across and down as they can."""
        a, b = self._ends
        turned: list[Floats] = []
        for slope in range(-7, 9):
            length = np.sqrt(64.0 + slope * slope)
            turned.append(np.rint(np.array([8 * x - slope * y, slope * x + 8 * y]) / length))
        lengths = [int(np.abs(at[:, a] - at[:, b]).sum()) for at in turned]
        return turned[lengths.index(min(lengths))]


def turned(sketch: Sketch, chance: Chance) -> Sketch:
    """The sketch in one of its eight turns and mirrorings."""
    across, down, swap = chance.pick((-1, 1)), chance.pick((-1, 1)), chance.below(2)
    return [(y * across, x * down) if swap else (x * across, y * down) for x, y in sketch]
