"""The order in which nodes are placed: outward from the middle, and each loop in one go.

A loop is added as an *ear*: a path of new nodes between two that stand. Short ears go first,
since they have the least freedom.
"""

from collections.abc import Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.layouts.graph.blueprint import distances

Neighbours = Sequence[Sequence[int]]


class Step(NamedTuple):
    """`hosts` are the node's neighbours that stand before it, the one that it grows from first.

    In an ear, `ahead` is the rest of it, up to and with the node where it ends. `heft` counts the
    nodes that hang on this one.
    """

    node: int
    hosts: tuple[int, ...]
    ahead: tuple[int, ...] = ()
    looped: bool = False
    heft: int = 1


def steps(neighbours: Neighbours) -> list[Step]:
    """A step for each node of a connected graph."""
    return _Ordering(neighbours).steps


class _Ordering:
    def __init__(self, neighbours: Neighbours) -> None:
        self._neighbours = neighbours
        root = _middle(neighbours)
        self._depth = distances(neighbours, root)
        self._heft, self._ringed = _branches(neighbours, self._depth)
        self.steps: list[Step] = []
        self._placed: set[int] = set()
        self._todo: list[tuple[float, int, int, int]] = []
        self._add([root], None, None)
        while self._todo:
            _, _, host, node = heappop(self._todo)
            if node in self._placed:
                continue
            if node in self._ringed[host]:
                *ear, end = self._ear(host, node)
                self._add(ear, host, end)
            else:
                self._add([node], host, None)

    def _add(self, nodes: list[int], host: int | None, end: int | None) -> None:
        placed = self._placed
        for number, node in enumerate(nodes):
            first = nodes[number - 1] if number else host
            hosts = sorted(
                placed.intersection(self._neighbours[node]), key=lambda n: (n != first, n)
            )
            ahead = () if end is None or node == nodes[-1] else (*nodes[number + 1 :], end)
            self.steps.append(Step(node, tuple(hosts), ahead, end is not None, self._heft[node]))
            placed.add(node)
        for node in nodes:
            for other in self._neighbours[node]:
                if other in placed:
                    continue
                if other in self._ringed[node]:
                    urgency = len(self._ear(node, other)) - 1e6
                else:
                    urgency = self._depth[other] * 1000 - self._heft[other]
                heappush(self._todo, (urgency, self._depth[other], node, other))

    def _ear(self, host: int, first: int) -> list[int]:
        """The shortest way on from `first` to a node that stands, which ends the list."""
        came_from, queue = {first: host}, [first]
        for node in queue:
            for other in self._ringed[node]:
                if other in self._placed and other != came_from[node]:
                    ear = [other, node]
                    while ear[-1] != first:
                        ear.append(came_from[ear[-1]])
                    return ear[::-1]
                if other not in came_from and other not in self._placed:
                    came_from[other] = node
                    queue.append(other)
        raise AssertionError("a passage on a loop leads nowhere")


def _middle(neighbours: Neighbours) -> int:
    """The middle of a long path."""
    *_, one_end = distances(neighbours, 0)
    from_one = distances(neighbours, one_end)
    *_, other_end = from_one
    from_other = distances(neighbours, other_end)
    return min(from_one, key=lambda n: (max(from_one[n], from_other[n]), -len(neighbours[n])))


def _branches(neighbours: Neighbours, depth: dict[int, int]) -> tuple[list[int], list[list[int]]]:
    """Each node's heft in a tree of shortest paths, and its neighbours along loops."""
    parent = {node: min(neighbours[node], key=depth.__getitem__) for node in depth if depth[node]}
    heft = [1] * len(neighbours)
    for node in reversed(parent):
        heft[parent[node]] += heft[node]
    ringed: list[list[int]] = [[] for _ in neighbours]
    for node in depth:
        for other in neighbours[node]:
            if node < other and parent.get(node) != other and parent.get(other) != node:
                # The passage closes a loop, which runs up the tree to where its ends meet.
                pairs, a, b = [(node, other)], node, other
                while a != b:
                    a, b = (a, b) if depth[a] >= depth[b] else (b, a)
                    pairs.append((a, parent[a]))
                    a = parent[a]
                for a, b in pairs:
                    if b not in ringed[a]:
                        ringed[a].append(b)
                        ringed[b].append(a)
    return heft, ringed
