"""The planner's first step: a graph of a given size and number of loops.

It grows on a square lattice, so it is planar and is known to lie flat with four doors to a room.
Loops are small rectangles with nothing inside, and branches keep a cell apart where they can,
which leaves a layout room to use rooms of unequal size:

    S─o─o─o   o
      │   │   │
      o─o─o─o─o─G
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise
from math import isqrt

from msgspec import Struct

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible, Setback
from latchwork.geometry import Point
from latchwork.logic.plan import Via

# A cell is one integer, y * _ROW + x, counted from the middle of a lattice too wide to leave.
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
    """A graph whose node `n` lies in `cells[n]`. Edges join cells that touch.

    Some nodes have `roles` and `areas`. `spare_edges` join cells that touch too, but are left out
    unless the planner needs another loop. `drops` lead one way only. The pairs of nodes in
    `portals`, and those on different floors, have no door.
    """

    cells: Sequence[Point]
    edges: Sequence[tuple[int, int]]
    start: int
    goal: int
    roles: Mapping[int, str] = {}
    areas: Mapping[int, str] = {}
    spare_edges: Sequence[tuple[int, int]] = ()
    drops: Sequence[tuple[int, int]] = ()
    portals: Mapping[tuple[int, int], Via] = {}


def check_lattice(rooms: int, loops: int, doors: int = 4, start_doors: int | None = None) -> None:
    """Raise `Impossible` if no lattice has these numbers."""
    if rooms < 2:
        raise Impossible(Failure("planning.too_few_nodes", count=rooms))
    at_start = doors if start_doors is None else start_doors
    # If the other rooms have one door each, they must all hang off the start.
    if at_start < 1 or (doors < 2 and rooms > 1 + at_start):
        raise Impossible(
            Failure("planning.too_few_doors", count=rooms, start_doors=at_start, doors=doors)
        )
    doors = min(doors, 4)
    # The goal has one door. Each edge takes two doors, and each edge beyond a tree makes a loop.
    all_doors = doors * (rooms - 2) + min(at_start, 4) + 1
    by_doors = all_doors // 2 - (rooms - 1)
    # Cells have the most loops when they make a square. Dead ends lie on no loop.
    on_loops = rooms - (2 if at_start < 2 else 1)
    by_cells = on_loops - isqrt(max(4 * on_loops - 1, 0))
    if loops > (most := max(0, min(by_doors, by_cells))):
        raise Impossible(
            Failure("planning.too_many_loops", loops=loops, most=most, count=rooms, doors=doors)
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
    far dead end. `linearity` is how often growth continues from the newest node. Loops have one
    of `loop_sizes` nodes, or 4 where they are crowded. Raises `Setback` if this try runs out of
    space.
    """
    check_lattice(rooms, loops, doors, start_doors)
    builder = _LatticeBuilder(chance, doors, doors if start_doors is None else start_doors)
    rings = [ring for size in loop_sizes for ring in _RINGS[size]]
    loops -= builder.pack(rooms - 1, loops)
    while (left := rooms - 1 - len(builder.cells)) or loops:
        if loops and (len(builder.cells) > 1 or builder.free_doors[0] > 1):
            share = left // loops
            if share < 3 or chance.below(share) < 5:
                builder.loop(rings if share > 4 else _RINGS[4], min(left, max(share, 3)))
                loops -= 1
                continue
        builder.add_branch(linearity)
    builder.add_far_node()
    cells = [(cell % _ROW - _ROW // 2, cell // _ROW - _ROW // 2) for cell in builder.cells]
    return Lattice(cells, list(builder.edges), 0, rooms - 1)


class _LatticeBuilder:
    def __init__(self, chance: Chance, doors: int, start_doors: int) -> None:
        self.chance, self.doors = chance, doors
        # A row of two-door rooms cannot branch out of a corner, so it never turns back.
        self.orders = _ORDERS if doors > 2 else _NEVER_WEST
        self.cells = [_ORIGIN]
        self.node = {_ORIGIN: 0}
        self.edges: dict[tuple[int, int], None] = {}
        self.free_doors = [1 if doors == 2 and start_doors <= 2 else start_doors]
        self.depth = [0]
        self.open_nodes = [0]
        """Nodes that may still have a door and space for a branch."""
        self.enclosed: set[int] = set()
        """The empty cells inside loops."""

    def add(self, cell: int, parent: int) -> int:
        node = self.node[cell] = len(self.cells)
        self.cells.append(cell)
        self.edges[parent, node] = None
        self.free_doors[parent] -= 1
        self.free_doors.append(self.doors - 1)
        self.depth.append(self.depth[parent] + 1)
        self.open_nodes.append(node)
        return node

    def join(self, a: int, b: int) -> None:
        self.edges[min(a, b), max(a, b)] = None
        self.free_doors[a] -= 1
        self.free_doors[b] -= 1

    def branch(self, node: int, *, crowded: bool = False) -> bool:
        """Add a node beside this one, in a cell that touches no other unless it may be crowded."""
        if self.free_doors[node] > 0:
            here, taken = self.cells[node], self.node
            for step, across in self.chance.pick(self.orders):
                if (cell := here + step) in taken:
                    continue
                touches = cell + across in taken or cell - across in taken or cell + step in taken
                if not touches or (crowded and cell not in self.enclosed):
                    self.add(cell, node)
                    return True
        return False

    def add_branch(self, linearity: float) -> None:
        """Add one node: at the newest, or else at any that has space beside it."""
        open_nodes = self.open_nodes
        if self.chance.happens(0.25 + 0.7 * linearity) and self.branch(len(self.cells) - 1):
            return
        while open_nodes:
            index = self.chance.below(len(open_nodes))
            if self.branch(open_nodes[index]):
                return
            open_nodes[index] = open_nodes[-1]
            open_nodes.pop()
        self.add_far_node()

    def add_far_node(self) -> None:
        """Add one node as far from the start as possible."""
        farthest = sorted(range(len(self.cells)), key=self.depth.__getitem__, reverse=True)
        if not any(self.branch(node, crowded=True) for node in farthest):
            raise Setback(Failure("planning.no_door_for_rooms"))

    def loop(self, rings: Sequence[Sequence[int]], most_nodes: int) -> None:
        """Complete a rectangle that adds one cycle, and at most `most_nodes` nodes."""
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
                    self.enclosed.add(corner + _MIDDLE)
                return
        raise Setback(Failure("planning.no_space_for_loop"))

    def fits(self, walk: Sequence[int], most_nodes: int) -> bool:
        """Whether a closed walk adds one more edge than nodes, with the doors that are free."""
        nodes = list(map(self.node.get, walk))
        new_nodes = nodes.count(None)
        if new_nodes > most_nodes or not self.enclosed.isdisjoint(walk):
            return False
        edges, ends = self.edges, list[int | None]()
        for a, b in pairwise(nodes):
            if (a, b) not in edges and (b, a) not in edges:
                ends += a, b
        return len(ends) == 2 * (new_nodes + 1) and all(
            ends.count(node) <= self.free_doors[node] for node in ends if node is not None
        )

    def trace(self, walk: Sequence[int]) -> None:
        for here, there in pairwise(walk):
            a, b = self.node[here], self.node.get(there)
            if b is None:
                self.add(there, a)
            elif (min(a, b), max(a, b)) not in self.edges:
                self.join(a, b)

    def pack(self, nodes: int, loops: int) -> int:
        """Fill a block until the other loops can have a rectangle each. Returns the loops made."""
        made, corner = 0, _ORIGIN + (self.free_doors[0] < 2)
        for cell in _block(corner) if self.doors > 3 else _ladder(corner):
            if made == loops or not 0 < nodes - len(self.cells) < 3 * (loops - made):
                break
            beside = [self.node.get(cell - step) for step in (1, _ROW)]
            ends = [node for node in beside if node is not None and self.free_doors[node] > 0]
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
