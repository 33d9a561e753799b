"""A rough drawing of a graph, with passages about one unit long, for the search to aim by.

Nodes are set so that distances in the drawing follow distances in the graph (stress majorization).
That spreads branches out and opens loops. The drawing begins in three dimensions, where branches
can pass each other, and is slowly pressed flat.

Only whole numbers are summed, so the order of summing, which differs by machine, changes nothing.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from latchwork.chance import Chance
from latchwork.graphs import distances
from latchwork.layouts.graph.order import Neighbours

Sketch = Sequence[tuple[float, float]]
Number = TypeVar("Number", int, float)
Floats = NDArray[np.float64]

_UNIT = 1024.0
_SHARED_SKETCHES = 4
_DRAFTS = 3
_ROUNDS, _QUICK_ROUNDS = (15, 25, 20, 20), (8, 10, 4, 6)
"""For each of the four steps of a draft."""
_QUICK_NODES = 32
"""In a larger graph, a rougher sketch costs the search more than it saves."""
_MOST_PAIRS = 60_000
_FEWEST_PARTNERS = 24
_WORK_FOR_A_DRAFT, _PAIRS_FOR_ONE_WORK = 400, 3


class Sketches:
    """Sketches of one graph."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._size = size = len(neighbours)
        self._has_every_pair = size * size <= _MOST_PAIRS
        pairs = [(a, b) for a in range(size) for b in neighbours[a] if a < b]
        self._ends = np.array(pairs, np.intp).reshape(-1, 2).T
        if self._has_every_pair:
            self._hops = _every_pair(size, self._ends)
        else:
            rows = _some_pairs(neighbours)
            self._partners = np.array([[node for node, _ in row] for row in rows], np.intp)
            self._hops = np.array([[hops for _, hops in row] for row in rows], np.float64)
        self._drafts = _DRAFTS if self._has_every_pair else 1
        self.work = self._drafts * (_WORK_FOR_A_DRAFT + self._hops.size // _PAIRS_FOR_ONE_WORK)
        self._shared: dict[int, Sketch] = {}

    def draw(self, chance: Chance) -> Sketch:
        """One of the few sketches that all seeds share."""
        number = chance.below(_SHARED_SKETCHES)
        if number not in self._shared:
            self._shared[number] = self.draw_new(Chance(f"sketch/{number}"))
        return self._shared[number]

    @cached_property
    def quick(self) -> Sketch:
        """One that is drawn with less care, for a graph that few seeds share."""
        rounds = _QUICK_ROUNDS if self._size <= _QUICK_NODES else _ROUNDS
        return self._finished(self._draft(Chance("sketch/quick"), rounds))

    def draw_new(self, chance: Chance) -> Sketch:
        """The best of a few drafts. It takes up to `work`."""
        best = self._draft(chance)
        for _ in range(self._drafts - 1):
            if self._crossings(best):
                best = min(best, self._draft(chance), key=self._crossings)
        return self._finished(best)

    def _finished(self, draft: Floats) -> Sketch:
        x, y = self._squared_up(*draft) / _UNIT
        return list(zip(x.tolist(), y.tolist(), strict=True))

    def _draft(self, chance: Chance, rounds: Sequence[int] = _ROUNDS) -> Floats:
        hops, root = self._hops, np.sqrt(np.sqrt(self._hops))
        at = np.array([chance.below(4096) for _ in range(3 * self._size)], np.float64)
        at = at.reshape(3, self._size)
        # Far pairs count at first, and are set too far apart, which unfolds the graph. Near ones
        # count in the end, and far ones may come closer, which widens the loops.
        at = self._relaxed(at, hops * root, hops > 0, rounds[0], squeeze=1.0)
        at = self._relaxed(at, hops * root, hops, rounds[1], squeeze=0.9)
        at = self._relaxed(at[:2], hops, hops * hops, rounds[2])
        return self._relaxed(at, hops / np.sqrt(np.maximum(root, 1)), hops * hops, rounds[3])

    def _relaxed(
        self,
        at: Floats,
        spans: Floats,
        fade: Floats | NDArray[np.bool_],
        rounds: int,
        squeeze: float = 0.0,
    ) -> Floats:
        """Move nodes toward being `spans` from their partners, with weights of 1 / `fade`."""
        weights = np.ceil(4096 / np.maximum(fade, 1)) * (fade > 0)
        # Two nodes alone would each go the whole way, and push each other ever further apart.
        pace = (0.5 if self._size == 2 else 1.5 if self._has_every_pair else 1.0) / np.maximum(
            weights.sum(axis=1), 1
        )
        wanted = weights * spans * _UNIT
        for _ in range(rounds):
            gaps = at[:, :, None] - (
                at[:, None, :] if self._has_every_pair else at[:, self._partners]
            )
            lengths = np.sqrt((gaps * gaps).sum(axis=0)) + 1
            at = at + pace * (gaps * (np.rint(wanted / lengths) - weights)).sum(axis=2)
            at[2:] *= squeeze
            at = np.rint(at)
        return at

    def _crossings(self, at: Floats) -> int:
        """How many passages are crossed by another."""
        (x, y), (a, b) = at, self._ends
        dx, dy = (x[b] - x[a])[:, None], (y[b] - y[a])[:, None]
        sides = [np.sign(dx * (y[e] - y[a][:, None]) - dy * (x[e] - x[a][:, None])) for e in (a, b)]
        straddles = sides[0] * sides[1] < 0
        return int(np.count_nonzero((straddles & straddles.T).any(axis=1)))

    def _squared_up(self, x: Floats, y: Floats) -> Floats:
        """The drawing turned so that its passages run as nearly across and down as they can."""
        a, b = self._ends
        slopes = np.arange(-7.0, 9.0)[:, None]
        turns = np.array([8 * x - slopes * y, slopes * x + 8 * y])
        turns = np.rint(turns / np.sqrt(64 + slopes * slopes))
        lengths = np.abs(turns[:, :, a] - turns[:, :, b]).sum(axis=(0, 2))
        best: Floats = turns[:, lengths.argmin()]
        return best


def turned(sketch: Sequence[tuple[Number, Number]], chance: Chance) -> list[tuple[Number, Number]]:
    """A sketch in one of its eight turns and mirrorings."""
    across, down, swap = chance.pick((-1, 1)), chance.pick((-1, 1)), chance.below(2)
    return [(y * across, x * down) if swap else (x * across, y * down) for x, y in sketch]


def _every_pair(size: int, ends: NDArray[np.intp]) -> Floats:
    """The hops between each two nodes, by Floyd and Warshall's method."""
    hops = size * (1 - np.eye(size))
    hops[ends[0], ends[1]] = hops[ends[1], ends[0]] = 1
    for node in range(size):
        hops = np.minimum(hops, hops[node] + hops[node, :, None])
    return hops


def _some_pairs(neighbours: Neighbours) -> list[list[tuple[int, int]]]:
    """For each node its nearest few, and a few landmarks that lie far apart, with the hops."""
    size = len(neighbours)
    half = max(_FEWEST_PARTNERS, _MOST_PAIRS // size) // 2
    rows = [
        list(distances(node, neighbours.__getitem__, most=half).items())[:half]
        for node in range(size)
    ]
    nearest = [size] * size
    for _ in range(half):
        landmark = nearest.index(max(nearest))
        for node, hops in distances(landmark, neighbours.__getitem__).items():
            rows[node].append((landmark, hops))
            nearest[node] = min(nearest[node], hops)
    return rows
