"""A cell of a square lattice for each node, such that every passage joins two cells that touch.

Rooms with fixed doors can turn only at right angles, and where a plan is tightly connected a rough
sketch does not say how. This settles that exactly. Each node keeps the set of cells that are
still open to it, as a bitboard; each choice narrows the sets of others, and so most wrong turns
are ruled out early. The next node to choose for has the fewest cells and the most failures.
"""

from math import isqrt, sqrt

from latchwork.chance import Chance
from latchwork.geometry import STRAIGHT_STEPS, Point
from latchwork.layouts.graph.order import Skeleton
from latchwork.layouts.graph.stress_layout import Sketch

MOST_NODES = 1_000
_FAILURES_BEFORE_RESTART = 100
_FEW_CELLS, _VERY_FEW_CELLS = 12, 4
"""A node with more cells than these says too little of a branch beyond it, or of anything when it
loses a cell, to be worth following up."""


def may_fit_cells(skeleton: Skeleton) -> bool:
    """Whether the plan is not crowded, no node has over four passages, and no loop is odd."""
    depth = skeleton.depth
    if len(depth) > MOST_NODES or skeleton.is_crowded:
        return False
    return all(
        len(others) <= 4 and all(depth[node] != depth[other] for other in others)
        for node, others in enumerate(skeleton.neighbours)
    )


class _Domains:
    """`cells[node]` is 0 until anything is known of it. `open` nodes have several cells."""

    def __init__(self, cells: list[int], free: int, open_nodes: dict[int, None]) -> None:
        self.cells, self.free, self.open = cells, free, open_nodes

    def copy(self) -> "_Domains":
        return _Domains(self.cells[:], self.free, dict(self.open))


class CellSearch:
    """`work` counts the sets that were narrowed."""

    def __init__(self, skeleton: Skeleton, sketch: Sketch, chance: Chance) -> None:
        self._skeleton, self._sketch, self._chance = skeleton, sketch, chance
        self._radius = min(2 * max(skeleton.depth.values()) + 1, 2 * isqrt(len(sketch)) + 2)
        self._stride = 2 * self._radius + 2
        self._failures = [
            1 + (len(on_loops) + sqrt(subtree_size)) / 8
            for on_loops, subtree_size in zip(
                skeleton.cycle_neighbours, skeleton.subtree_size, strict=True
            )
        ]
        self.work = 0

    def run(self, budget: int) -> list[Point] | None:
        """The cells, or `None` if none were found within the budget."""
        root, radius, stride = self._skeleton.root, self._radius, self._stride
        lattice = sum((1 << stride - 1) - 1 << y * stride for y in range(stride - 1))
        patience = _FAILURES_BEFORE_RESTART
        while self.work < budget:
            domains = _Domains([0] * len(self._sketch), lattice, {root: None})
            if not self._narrow(domains, root, 1 << radius * stride + radius):
                return None
            if found := self._descend(domains, patience, budget):
                places = (divmod(cell.bit_length() - 1, stride) for cell in found.cells)
                return [(x - radius, y - radius) for y, x in places]
            # Begin again from the node that failed most, while there is space all round it.
            root, patience = self._failures.index(max(self._failures)), patience + patience // 8
        return None

    def _descend(self, domains: _Domains, patience: int, budget: int) -> _Domains | None:
        """Choose and backtrack, until all nodes are settled or `patience` choices have failed."""
        trail, stuck = list[tuple[_Domains, int, int]](), None
        while domains.open:
            node, cell = self._choice(domains, stuck)
            trail.append((domains.copy(), node, cell))
            holds = self._narrow(domains, node, cell)
            # A node that has failed goes first until it is settled, to find what blocks it.
            if stuck in (None, node):
                stuck = None if holds else node
            while not holds:
                if not (trail and patience) or self.work > budget:
                    return None
                patience -= 1
                domains, node, cell = trail.pop()
                holds = self._narrow(domains, node, domains.cells[node] ^ cell)
        return domains

    def _choice(self, domains: _Domains, stuck: int | None) -> tuple[int, int]:
        """A node beside one that is settled, and the cell that the sketch likes best for it."""
        cells, sketch = domains.cells, self._sketch
        self.work += len(domains.open) // 4
        _, node, host = min(
            ((node != stuck) * cells[node].bit_count() / self._failures[node], node, host)
            for node in domains.open
            for host in self._skeleton.neighbours[node]
            if cells[host] and host not in domains.open
        )
        dx, dy = sketch[node][0] - sketch[host][0], sketch[node][1] - sketch[host][1]
        beside = cells[host].bit_length() - 1
        _, bit = max(
            (x * dx + y * dy + self._chance.fraction(), bit)
            for x, y in STRAIGHT_STEPS
            if (bit := beside + y * self._stride + x) >= 0 and cells[node] >> bit & 1
        )
        return node, 1 << bit

    def _narrow(self, domains: _Domains, first: int, own: int) -> bool:
        """Leave a node only these cells, and follow that up. False if a node is left with none."""
        cells, skeleton, stride = domains.cells, self._skeleton, self._stride
        todo: dict[int, None] = {}

        def keep(node: int, kept: int, cause: int) -> bool:
            if not kept:
                self._failures[node] += 1
                self._failures[cause] += 1
            elif kept != cells[node]:
                cells[node], others = kept, skeleton.neighbours[node]
                if kept.bit_count() <= _VERY_FEW_CELLS:
                    todo[node] = None
                    todo.update(
                        {n: None for n in others if cells[n] and skeleton.neighbours[n][1:]}
                    )
                elif cause in others:
                    todo[node] = None
            return bool(kept)

        keep(first, own, first)
        while todo:
            del todo[node := next(iter(todo))]
            self.work += 1
            if not keep(node, own := self._with_space_around(cells, node), node):
                return False
            count = own.bit_count()
            if count == 1 and node in domains.open:
                del domains.open[node]
                domains.free &= ~own
                if not all(keep(n, cells[n] ^ own, node) for n in domains.open if cells[n] & own):
                    return False
            beside = own << 1 | own >> 1 | own << stride | own >> stride
            for other in skeleton.neighbours[node]:
                if cells[other] or count <= _FEW_CELLS or other in skeleton.cycle_neighbours[node]:
                    if not cells[other]:
                        domains.open[other] = None
                    if not keep(other, beside & (cells[other] or domains.free), node):
                        return False
        return True

    def _with_space_around(self, cells: list[int], node: int) -> int:
        """Those of a node's cells that have a different cell beside them for each neighbour."""
        others, around = self._skeleton.neighbours[node], 0
        for other in others:
            if not cells[other]:
                return cells[node]
            around |= cells[other]
        a, b, c, d = around << 1, around >> 1, around << self._stride, around >> self._stride
        if len(others) == 4:
            return cells[node] & a & b & c & d
        if len(others) == 3:
            return cells[node] & (a & b & (c | d) | c & d & (a | b))
        return (
            cells[node] & (a & b | c & d | (a | b) & (c | d)) if len(others) == 2 else cells[node]
        )
