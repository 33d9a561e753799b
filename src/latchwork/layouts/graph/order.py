"""The order in which nodes are placed: outward from the middle, with loops a little ahead.

A short loop is added in one go, as an *ear*: a path of new nodes between two placed ones. The
shortest go first, since they have the least freedom. A long loop grows from both ends with all
its branches, until what is left is short. So a mistake shows while little depends on it.
"""

from collections.abc import Sequence
from functools import cached_property
from heapq import heappop, heappush

from msgspec import Struct

from latchwork.graphs import distances, shortest_path

Neighbours = Sequence[Sequence[int]]

_LONGEST_EAR = 7
_HEAD_START = 5


class OrderedNode(Struct, frozen=True):
    """`hosts` are the node's neighbours that are placed before it, with its parent first.

    On a loop, `ahead` is the rest of the way round, up to and including a placed node. `ear` is
    the last of the nodes that are placed in one go with this one, or else the node itself.
    `subtree_size` counts the nodes that lie beyond it, and itself.
    """

    node: int
    hosts: tuple[int, ...]
    ahead: tuple[int, ...]
    ear: int
    on_loop: bool
    subtree_size: int


class Skeleton:
    """A connected graph, with a tree of shortest paths from its middle.

    `cycle_neighbours[node]` holds those of its neighbours to which the passage lies on a loop.
    """

    def __init__(self, neighbours: Neighbours) -> None:
        self.neighbours, self.root = neighbours, _middle(neighbours)
        self.depth = depth = distances(self.root, neighbours.__getitem__)
        self.parent = {n: min(neighbours[n], key=depth.__getitem__) for n in depth if depth[n]}
        self.subtree_size = [1] * len(neighbours)
        for node in reversed(self.parent):
            self.subtree_size[self.parent[node]] += self.subtree_size[node]
        self.cycle_neighbours: list[list[int]] = [[] for _ in neighbours]
        for a in depth:
            for b in neighbours[a]:
                if a < b and self.parent.get(a) != b and self.parent.get(b) != a:
                    self._mark_loop(a, b)

    @cached_property
    def is_crowded(self) -> bool:
        """Whether more nodes lie within some distance of the middle than cells of a lattice do."""
        depths = enumerate(self.depth.values())
        return any(nearer > 2 * depth * (depth + 1) for nearer, depth in depths)

    def _mark_loop(self, a: int, b: int) -> None:
        """Mark the loop that a passage closes, which runs up the tree to where its ends meet."""
        pairs = [(a, b)]
        while a != b:
            a, b = (a, b) if self.depth[a] >= self.depth[b] else (b, a)
            pairs.append((a, self.parent[a]))
            a = self.parent[a]
        for a, b in pairs:
            if b not in self.cycle_neighbours[a]:
                self.cycle_neighbours[a].append(b)
                self.cycle_neighbours[b].append(a)


def placing_order(skeleton: Skeleton) -> list[OrderedNode]:
    return _Ordering(skeleton).order


class _Ordering:
    def __init__(self, skeleton: Skeleton) -> None:
        self._skeleton = skeleton
        self.order: list[OrderedNode] = []
        self._placed: set[int] = set()
        self._todo: list[tuple[float, int, int]] = []
        self._take(skeleton.root, [skeleton.root], 1)
        while self._todo:
            _, host, node = heappop(self._todo)
            if node not in self._placed:
                on_loop = node in skeleton.cycle_neighbours[host]
                path = self._way_round(host, node) if on_loop else [node]
                is_ear = on_loop and len(path) - 1 <= _LONGEST_EAR
                self._take(host, path, len(path) - 1 if is_ear else 1)

    def _take(self, host: int, path: list[int], count: int) -> None:
        """Add the first few nodes of a path, which is one node or else the way round a loop."""
        skeleton, nodes = self._skeleton, path[:count]
        for number, node in enumerate(nodes):
            hosts = [other for other in skeleton.neighbours[node] if other in self._placed]
            hosts.sort(key=host.__ne__)
            ahead = tuple(path[number + 1 :]) if number < len(path) - 2 else ()
            on_loop, subtree_size = len(path) > 1, skeleton.subtree_size[node]
            self.order.append(
                OrderedNode(node, tuple(hosts), ahead, nodes[-1], on_loop, subtree_size)
            )
            self._placed.add(node)
            host = node
        for node in nodes:
            for other in skeleton.neighbours[node]:
                if other not in self._placed:
                    heappush(self._todo, (self._priority(node, other), node, other))

    def _priority(self, host: int, node: int) -> float:
        skeleton = self._skeleton
        if node not in skeleton.cycle_neighbours[host]:
            return skeleton.depth[node] - 1 + 1 / skeleton.subtree_size[node]
        size = len(self._way_round(host, node)) - 1
        return skeleton.depth[node] - (_HEAD_START - size / 2 if size <= _LONGEST_EAR else 1)

    def _way_round(self, host: int, first: int) -> list[int]:
        """The shortest way on from `first` to a placed node, which ends the list."""
        beside = self._skeleton.cycle_neighbours

        def onward(node: int) -> list[int]:
            return beside[node] if node != first else [n for n in beside[node] if n != host]

        path = shortest_path(first, self._placed.__contains__, onward)
        assert path, "a passage on a loop leads nowhere"
        return [first, *path]


def _middle(neighbours: Neighbours) -> int:
    """The middle of a long path."""
    *_, one_end = distances(0, neighbours.__getitem__)
    from_one = distances(one_end, neighbours.__getitem__)
    *_, other_end = from_one
    from_other = distances(other_end, neighbours.__getitem__)
    return min(from_one, key=lambda n: (max(from_one[n], from_other[n]), -len(neighbours[n])))


def without_dead_ends(neighbours: Neighbours) -> set[int]:
    """The nodes that are left when dead ends have been removed, again and again."""
    passages = [len(beside) for beside in neighbours]
    gone = [node for node, count in enumerate(passages) if count == 1]
    for node in gone:
        for other in neighbours[node]:
            passages[other] -= 1
            if passages[other] == 1:
                gone.append(other)
    return set(range(len(neighbours))).difference(gone)
