"""A graph's tree of shortest ways from the start."""

from collections.abc import Container, Sequence
from functools import cached_property


class RootedTree:
    """`order` has each node that can be reached after its `parent`. The start's parent is -1."""

    def __init__(self, neighbours: Sequence[Sequence[int]], start: int, goal: int) -> None:
        self.neighbours, self.start, self.goal = neighbours, start, goal
        self.parent, self.depth = [-1] * len(neighbours), [-1] * len(neighbours)
        self.children: list[list[int]] = [[] for _ in neighbours]
        self.order, self.depth[start] = [start], 0
        for node in self.order:
            for other in neighbours[node]:
                if self.depth[other] < 0:
                    self.parent[other], self.depth[other] = node, self.depth[node] + 1
                    self.children[node].append(other)
                    self.order.append(other)

    @cached_property
    def route(self) -> frozenset[int]:
        """The nodes on the way from the start to the goal."""
        return frozenset(self.way_to(self.goal))

    def way_to(self, node: int) -> list[int]:
        """A node, its parent and so on, as far as the start."""
        way = [node]
        while (node := self.parent[node]) >= 0:
            way.append(node)
        return way

    def subtree(self, node: int) -> set[int]:
        nodes = [node]
        for each in nodes:
            nodes += self.children[each]
        return set(nodes)

    def subtree_sizes(
        self, nodes: Sequence[int], counting: Container[int] | None = None
    ) -> dict[int, int]:
        """For some nodes in `order`, the size of each one's subtree if there were no others.

        With `counting`, only those nodes add to a size.
        """
        sizes = {node: 1 if counting is None else int(node in counting) for node in nodes}
        for node in reversed(nodes):
            if (parent := self.parent[node]) in sizes:
                sizes[parent] += sizes[node]
        return sizes
