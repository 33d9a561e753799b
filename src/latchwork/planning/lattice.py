"""The planner's first step: a graph of a given size and number of loops.

It grows on a square lattice, so it is planar and is known to lie flat with four doors to a room.
Loops are small rectangles with nothing inside, and branches keep a cell apart where they can,
which leaves a layout room to use rooms of unequal size:

    S─o─o─o   o
      │   │   │
      o─o─o─o─o─G
"""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from math import isqrt

from msgspec import Struct

from latchwork.chance import Chance
from latchwork.errors import Impossible, Setback
from latchwork.geometry import Point

# A cell is one integer, y * _ROW + x, counted from the middle of a lattice too wide to run off.
_ROW = 1 << 15
_ORIGIN = _ROW * _ROW // 2 + _ROW // 2
# Each step from a cell, and the step at a right angle to it.
_BRANCHES = ((1, _ROW), (_ROW, 1), (-_ROW, 1), (-1, _ROW))
_ORDERS = [
    (*ways[first:], *ways[:first]) for ways in (_BRANCHES, _BRANCHES[::-1]) for first in range(4)
]
_NEVER_WEST = [tuple(way for way in order if way[0] != -1) for order in _ORDERS]
_TRIES_FOR_A_LOOP = 200


def _rectangle(width: int, height: int) -> list[int]:
    """The cells round a rectangle, in walking order."""
    steps = [1] * width + [_ROW] * height + [-1] * width + [-_ROW] * height
    return [sum(steps[:taken]) for taken in range(len(steps))]


_RINGS = {
    4: [_rectangle(1, 1)],
    6: [_rectangle(2, 1), _rectangle(1, 2)],
    8: [_rectangle(2, 2), _rectangle(3, 1), _rectangle(1, 3)],
}
_MIDDLE = 1 + _ROW


class Lattice(Struct, frozen=True):
    """A graph whose node `n` lies in `cells[n]`. Edges join cells that touch."""

    cells: Sequence[Point]
    edges: Sequence[tuple[int, int]]
    start: int
    goal: int


def check_lattice(rooms: int, loops: int, doors: int = 4, start_doors: int | None = None) -> None:
    """Raise `Impossible` if no lattice has these figures."""
    if rooms < 2:
        raise Impossible(f"graph.rooms: a start and a goal take 2 rooms, not {rooms}")
    at_start = doors if start_doors is None else start_doors
    if at_start < 1 or (doors < 2 and rooms > 2 + (at_start > 1) * (at_start - 1)):
        raise Impossible(
            f"graph.rooms: {rooms} rooms cannot all be joined when the start has at most "
            f"{at_start} doors and the others {doors}"
        )
    by_doors = (min(doors, 4) * (rooms - 2) + min(at_start, 4) + 1) // 2 - (rooms - 1)
    looped = rooms - 1 - (at_start < 2)
    by_cells = looped - isqrt(max(4 * looped - 1, 0))
    if loops > (most := max(0, min(by_doors, by_cells))):
        raise Impossible(
            f"graph.loops: {loops} loops are past the limit of {most} for {rooms} planned rooms "
            f"of at most {min(doors, 4)} doors each, with the goal a dead end"
        )


def grow_lattice(
    rooms: int,
    loops: int,
    chance: Chance,
    *,
    doors: int = 4,
    start_doors: int | None = None,
    linearity: float = 0.5,
    loop_sizes: Sequence[int] = (4, 6, 8),
) -> Lattice:
    """A connected graph of exactly `rooms` nodes and `loops` independent cycles.

    No node has more than `doors` edges, nor the start more than `start_doors`, and the goal is a
    far dead end. `linearity` is how often growth carries on from the newest node. Loops have one
    of `loop_sizes` nodes, or 4 where they are crowded. Raises `Setback` if this try walls itself
    in.
    """
    check_lattice(rooms, loops, doors, start_doors)
    growth = _Growth(chance, doors, doors if start_doors is None else start_doors)
    rings = [ring for size in loop_sizes for ring in _RINGS[size]]
    loops -= growth.pack(rooms - 1, loops)
    while (left := rooms - 1 - len(growth.cells)) or loops:
        if loops and (len(growth.cells) > 1 or growth.spare[0] > 1):
            share = left // loops
            if share < 3 or chance.below(share) < 5:
                growth.loop(rings if share > 4 else _RINGS[4], min(left, max(share, 3)))
                loops -= 1
                continue
        growth.sprout(linearity)
    growth.end()
    cells = [(cell % _ROW - _ROW // 2, cell // _ROW - _ROW // 2) for cell in growth.cells]
    return Lattice(cells, list(growth.edges), 0, rooms - 1)


class _Growth:
    def __init__(self, chance: Chance, doors: int, start_doors: int) -> None:
        self.chance, self.doors = chance, doors
        # A row of two-door rooms cannot branch out of a corner, so it never turns back.
        self.orders = _ORDERS if doors > 2 else _NEVER_WEST
        self.cells = [_ORIGIN]
        self.node = {_ORIGIN: 0}
        self.edges: dict[tuple[int, int], None] = {}
        self.spare = [1 if doors == 2 and start_doors <= 2 else start_doors]
        self.depth = [0]
        self.buds = [0]
        """Nodes that may still have a door and space for a branch."""
        self.courtyards: set[int] = set()
        """The empty cells inside loops."""

    def add(self, cell: int, parent: int) -> int:
        node = self.node[cell] = len(self.cells)
        self.cells.append(cell)
        self.edges[parent, node] = None
        self.spare[parent] -= 1
        self.spare.append(self.doors - 1)
        self.depth.append(self.depth[parent] + 1)
        self.buds.append(node)
        return node

    def join(self, a: int, b: int) -> None:
        self.edges[min(a, b), max(a, b)] = None
        self.spare[a] -= 1
        self.spare[b] -= 1

    def branch(self, node: int, *, crowded: bool = False) -> bool:
        """Add a node beside this one, in a cell that touches no other unless it may be crowded."""
        if self.spare[node] > 0:
            here, taken = self.cells[node], self.node
            for step, across in self.chance.pick(self.orders):
                if (cell := here + step) in taken:
                    continue
                touches = cell + across in taken or cell - across in taken or cell + step in taken
                if not touches or (crowded and cell not in self.courtyards):
                    self.add(cell, node)
                    return True
        return False

    def sprout(self, linearity: float) -> None:
        """Add one node: at the newest, or else at any that has space beside it."""
        buds = self.buds
        if self.chance.happens(0.25 + 0.7 * linearity) and self.branch(len(self.cells) - 1):
            return
        while buds:
            index = self.chance.below(len(buds))
            if self.branch(buds[index]):
                return
            buds[index] = buds[-1]
            buds.pop()
        self.end()

    def end(self) -> None:
        """Add one node as far from the start as may be."""
        farthest = sorted(range(len(self.cells)), key=self.depth.__getitem__, reverse=True)
        if not any(self.branch(node, crowded=True) for node in farthest):
            raise Setback("graph.loops: the loops leave no door for the other rooms")

    def loop(self, rings: Sequence[Sequence[int]], most_nodes: int) -> None:
        """Complete a rectangle that adds one cycle, and at most so many nodes."""
        chance = self.chance
        for tries in range(_TRIES_FOR_A_LOOP):
            # The newest nodes are on the outside, where there is space.
            anchor = self.cells[-1 - chance.below(min(len(self.cells), 4 + tries))]
            ring = chance.pick(rings if tries < _TRIES_FOR_A_LOOP // 2 else _RINGS[4])
            at = chance.below(len(ring))
            corner = anchor - ring[at]
            walk = [corner + cell for cell in (*ring[at:], *ring[: at + 1])]
            hollow = _MIDDLE not in ring
            if self.fits(walk, most_nodes) and not (hollow and corner + _MIDDLE in self.node):
                self.trace(walk)
                if hollow:
                    self.courtyards.add(corner + _MIDDLE)
                return
        raise Setback("graph.loops: there is no space or door left for another loop")

    def fits(self, walk: Sequence[int], most_nodes: int) -> bool:
        """Whether a closed walk adds one more edge than nodes, within the doors that are spare."""
        nodes = list(map(self.node.get, walk))
        fresh = nodes.count(None)
        if fresh > most_nodes or not self.courtyards.isdisjoint(walk):
            return False
        edges, ends = self.edges, list[int | None]()
        for a, b in pairwise(nodes):
            if (a, b) not in edges and (b, a) not in edges:
                ends += a, b
        return len(ends) == 2 * (fresh + 1) and all(
            ends.count(node) <= self.spare[node] for node in ends if node is not None
        )

    def trace(self, walk: Sequence[int]) -> None:
        for here, there in pairwise(walk):
            a, b = self.node[here], self.node.get(there)
            if b is None:
                self.add(there, a)
            elif (min(a, b), max(a, b)) not in self.edges:
                self.join(a, b)

    def pack(self, nodes: int, loops: int) -> int:
        """Fill a block until the other loops can have a rectangle each. Gives the loops made."""
        made, corner = 0, _ORIGIN + (self.spare[0] < 2)
        for cell in _block(corner) if self.doors > 3 else _ladder(corner):
            if made == loops or not 0 < nodes - len(self.cells) < 3 * (loops - made):
                break
            beside = [self.node.get(cell - step) for step in (1, _ROW)]
            ends = [node for node in beside if node is not None and self.spare[node] > 0]
            if ends and cell not in self.node:
                node = self.add(cell, ends[0])
                if len(ends) > 1:
                    self.join(ends[1], node)
                    made += 1
            elif cell not in self.node:
                break
        return made


def _block(corner: int) -> Iterator[int]:
    """The cells of ever larger squares, each adding a column and then a row to the last."""
    for side in count():
        yield from (corner + side + y * _ROW for y in range(side))
        yield from (corner + x + side * _ROW for x in range(side + 1))


def _ladder(corner: int) -> Iterator[int]:
    """Two rows of cells, which hold the most loops that three doors to a room allow."""
    for x in count():
        yield from (corner + x, corner + x + _ROW)
