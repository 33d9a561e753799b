"""A rough drawing of a graph, with passages about one unit long, for the search to aim by.

Nodes are set so that distances in the drawing follow distances in the graph (stress majorization).
That spreads branches out and opens loops. The drawing begins in three dimensions, where branches
can pass each other, and is slowly pressed flat.

Only whole numbers are summed, so the order of summing, which differs by machine, changes nothing.
"""

from collections.abc import Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from latchwork.chance import Chance
from latchwork.graphs import distances
from latchwork.layouts.graph.fallbacks.planar_embedding import flat_drawing
from latchwork.layouts.graph.order import Neighbours, without_dead_ends

Sketch = Sequence[tuple[float, float]]
Number = TypeVar("Number", int, float)
Floats = NDArray[np.float64]

_UNIT = 1024.0
_SHARED_SKETCHES = 4
_DRAFTS = 3
_MOST_PAIRS = 60_000
_FEWEST_PARTNERS = 24
_MOST_UNTANGLED, _UNTANGLING_ROUNDS = 80, 80
_UNTANGLING_WORK, _UNTANGLING_WORK_FOR_A_NODE = 5_000, 300


class Sketches:
    """A few sketches of one graph, which are the same whatever the seed."""

    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        self._size = size = len(neighbours)
        self._has_every_pair = size * size <= _MOST_PAIRS
        rows = _every_pair(neighbours) if self._has_every_pair else _some_pairs(neighbours)
        self._partners = np.array([[node for node, _ in row] for row in rows], np.intp)
        self._hops = np.array([[hops for _, hops in row] for row in rows], np.float64)
        pairs = [(a, b) for a in range(size) for b in neighbours[a] if a < b]
        self._ends = np.array(pairs, np.intp).reshape(-1, 2).T
        self._made: dict[int, Sketch] = {}

    def draw(self, chance: Chance, *, untangled: bool = False) -> tuple[Sketch, int]:
        """A sketch, and the work that it took beyond the few that all seeds share.

        If it is `untangled`, no loops cross, though some may be squeezed inside others.
        """
        sketch = self._shared(chance.below(_SHARED_SKETCHES))
        can_untangle = self._size <= min(_MOST_UNTANGLED, len(self._ends[0]))
        if not (
            untangled and can_untangle and self._crossings(np.rint(np.array(sketch).T * _UNIT))
        ):
            return sketch, 0
        drafts = (self._untangled(chance) for _ in range(_DRAFTS))
        work = _UNTANGLING_WORK + _UNTANGLING_WORK_FOR_A_NODE * self._size
        return self._finished(min(drafts, key=self._stress)), work

    def _shared(self, number: int) -> Sketch:
        if number not in self._made:
            chance = Chance(f"sketch/{number}")
            best = self._draft(chance)
            for _ in range(_DRAFTS - 1 if self._has_every_pair else 0):
                if self._crossings(best):
                    best = min(best, self._draft(chance), key=self._crossings)
            self._made[number] = self._finished(best)
        return self._made[number]

    def _finished(self, at: Floats) -> Sketch:
        x, y = self._squared_up(*at) / _UNIT
        return list(zip(x.tolist(), y.tolist(), strict=True))

    def _draft(self, chance: Chance) -> Floats:
        hops, root = self._hops, np.sqrt(np.sqrt(self._hops))
        at = np.array([chance.below(4096) for _ in range(3 * self._size)], np.float64)
        at = at.reshape(3, self._size)
        # Far pairs count at first, and are set too far apart, which unfolds the graph. Near ones
        # count in the end, and far ones may come closer, which widens the loops.
        at = self._relaxed(at, hops * root, hops > 0, 15, squeeze=1.0)
        at = self._relaxed(at, hops * root, hops, 25, squeeze=0.9)
        at = self._relaxed(at[:2], hops, hops * hops, 20)
        return self._relaxed(at, hops / np.sqrt(np.maximum(root, 1)), hops * hops, 20)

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
        pace = (1.5 if self._has_every_pair else 1.0) / np.maximum(weights.sum(axis=1), 1)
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
        return int(np.count_nonzero(_crossed(at, *self._ends)))

    def _stress(self, at: Floats) -> int:
        """How far a drawing's distances are from the graph's."""
        gaps = at[:, :, None] - at[:, None, :]
        errors = np.rint(np.sqrt((gaps * gaps).sum(axis=0)) / np.maximum(self._hops, 1) - _UNIT)
        return int((errors * errors).sum())

    def _untangled(self, chance: Chance) -> Floats:
        """A drawing that begins with its loops flat, and moves only so as to keep them so."""
        hops, core = self._hops, sorted(without_dead_ends(self._neighbours))
        ends = self._ends[:, np.isin(self._ends, core).all(axis=0)]
        flat = np.rint(flat_drawing(self._neighbours, core, chance) * len(core) * _UNIT)
        # All the nodes of a branch begin close together, where it joins the loops.
        at: Floats = flat[:, hops[:, core].argmin(axis=1)]
        at += [[(n not in core) * chance.below(500) for n in range(self._size)] for _ in at]
        for _ in range(_UNTANGLING_ROUNDS):
            moved = np.rint(at + 0.4 * (self._relaxed(at, hops, hops * hops, 1) - at))
            while True:
                crossing = ends[:, _crossed(moved, *ends)].ravel()
                if np.array_equal(moved[:, crossing], at[:, crossing]):
                    break
                moved[:, crossing] = at[:, crossing]
            at = moved
        return at

    def _squared_up(self, x: Floats, y: Floats) -> Floats:
        """The drawing turned so that its passages run as nearly across and down as they can."""
        a, b = self._ends
        turns: list[Floats] = []
        for slope in range(-7, 9):
            length = np.sqrt(64.0 + slope * slope)
            turns.append(np.rint(np.array([8 * x - slope * y, slope * x + 8 * y]) / length))
        lengths = [int(np.abs(at[:, a] - at[:, b]).sum()) for at in turns]
        return turns[lengths.index(min(lengths))]


def _crossed(at: Floats, a: NDArray[np.intp], b: NDArray[np.intp]) -> NDArray[np.bool_]:
    """For each passage, from a node of `a` to one of `b`, whether another crosses it."""
    x, y = at
    dx, dy = (x[b] - x[a])[:, None], (y[b] - y[a])[:, None]
    sides = [np.sign(dx * (y[e] - y[a][:, None]) - dy * (x[e] - x[a][:, None])) for e in (a, b)]
    straddles = sides[0] * sides[1] < 0
    crossed: NDArray[np.bool_] = (straddles & straddles.T).any(axis=1)
    return crossed


def turned(sketch: Sequence[tuple[Number, Number]], chance: Chance) -> list[tuple[Number, Number]]:
    """A sketch in one of its eight turns and mirrorings."""
    across, down, swap = chance.pick((-1, 1)), chance.pick((-1, 1)), chance.below(2)
    return [(y * across, x * down) if swap else (x * across, y * down) for x, y in sketch]


def _every_pair(neighbours: Neighbours) -> list[list[tuple[int, int]]]:
    return [
        sorted(distances(node, neighbours.__getitem__).items()) for node in range(len(neighbours))
    ]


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
