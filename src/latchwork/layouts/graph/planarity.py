"""Whether a graph can be drawn without crossings, by the left-right test.

See Ulrik Brandes, "The Left-Right Planarity Test" (2009). A depth-first search divides the edges
into a tree and *back edges*, which lead up that tree. A graph is planar if each back edge can be
put on the left or the right of the tree so that no two on the same side cross.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from latchwork.graphs import DisjointSets

_NodePair = tuple[int, int]
_Side = list[int]
"""Back edges that must lie on one side, as the depths to which they return, in rising order."""
_Conflict = tuple[_Side, _Side]
"""Two groups of back edges that must lie on opposite sides. A subtree has a stack of these, with
the edges that return nearest to the root at the bottom."""


def is_planar(edges: Iterable[_NodePair]) -> bool:
    """Each edge must join two different nodes."""
    depth, leaving = _depth_first(_adjacency(edges))
    below: dict[int, list[_Conflict]] = {}
    # Children come before their parents, so each node finds the conflicts of its subtrees ready.
    for node in reversed(depth):
        branches: list[list[_Conflict]] = [
            below.pop(other) if depth[other] > depth[node] else [([depth[other]], [])]
            for other in leaving[node]
        ]
        merged = _merged([branch for branch in branches if branch])
        if merged is None:
            return False
        below[node] = _without_returns_to(depth[node] - 1, merged)
    return True


def crossing_nodes(graph: Iterable[_NodePair]) -> list[int]:
    """The five or six nodes whose connections must cross; none if the graph is planar.

    They are the branch nodes of a Kuratowski subgraph: a smallest part that is not planar.
    """
    edges = _simplified(graph)
    if is_planar(edges):
        return []
    # A spanning tree needs only a few more edges to cross, and then simplifies to a small graph.
    sets, tree, others = (
        DisjointSets(max(map(max, edges)) + 1),
        list[_NodePair](),
        list[_NodePair](),
    )
    for edge in edges:
        (tree if sets.join(*edge) else others).append(edge)
    small = _simplified(tree + _needed_to_cross(tree, others))
    return sorted(_adjacency(_simplified(_needed_to_cross([], small))))


def _needed_to_cross(given: list[_NodePair], edges: list[_NodePair]) -> list[_NodePair]:
    """A minimal choice of edges with which the `given` ones are not planar, found by halving."""
    if not is_planar(given):
        return []
    if len(edges) == 1:
        return edges
    first, second = edges[: len(edges) // 2], edges[len(edges) // 2 :]
    needed = _needed_to_cross(given + first, second)
    return _needed_to_cross(given + needed, first) + needed


def _adjacency(edges: Iterable[_NodePair]) -> dict[int, set[int]]:
    beside: defaultdict[int, set[int]] = defaultdict(set)
    for a, b in edges:
        beside[a].add(b)
        beside[b].add(a)
    return beside


def _simplified(edges: Iterable[_NodePair]) -> list[_NodePair]:
    """The graph without dead ends, and with each unbranched path as one edge."""
    beside = _adjacency(edges)
    todo = sorted(beside)
    for node in todo:
        if node in beside and len(beside[node]) <= 2:
            others = beside.pop(node)
            for other in sorted(others):
                beside[other].remove(node)
                beside[other].update(others - {other})
                todo.append(other)
    return sorted((a, b) for a in beside for b in beside[a] if a < b)


def _depth_first(beside: dict[int, set[int]]) -> tuple[dict[int, int], dict[int, list[int]]]:
    """Each node's depth, in the order of visiting, and where its tree edges and back edges lead."""
    depth: dict[int, int] = {}
    leaving: defaultdict[int, list[int]] = defaultdict(list)
    # The search begins at a node -1, which leads to all. So the graph need not be connected.
    path: list[tuple[int, Iterator[int]]] = [(-1, iter(beside))]
    while path:
        node, others = path[-1]
        for other in others:
            if other not in depth:
                depth[other] = len(path)
                leaving[node].append(other)
                path.append((other, iter(beside[other])))
                break
            if depth[other] < len(path) - 2:
                leaving[node].append(other)
        else:
            path.pop()
    return depth, leaving


def _merged(branches: list[list[_Conflict]]) -> list[_Conflict] | None:
    """One stack for all the branches that leave a node, or `None` if some edges must cross."""
    if not branches:
        return []
    # The branch that returns lowest lies outermost, and the others nest inside it.
    stack, *others = sorted(branches, key=_nesting_order)
    lowest = _lowest(stack[0])
    for branch in others:
        if any(left and right for left, right in branch):
            return None
        own_lowest = _lowest(branch[0])
        # A group that returns as low as the outermost branch can follow it, and adds no rule.
        groups = (left or right for left, right in branch)
        same = [back for group in groups if group[0] > lowest for back in group]
        opposite: _Side = []
        while stack and _highest(stack[-1]) > own_lowest:
            lower, higher = sorted(stack.pop(), key=lambda side: side[-1:])
            if lower and lower[-1] > own_lowest:
                return None
            opposite, same = higher + opposite, lower + same
        if same or opposite:
            stack.append((opposite, same))
    return stack


def _without_returns_to(depth: int, stack: list[_Conflict]) -> list[_Conflict]:
    """Remove the back edges that end at a depth, since nothing above it can cross them."""
    while stack and _lowest(stack[-1]) >= depth:
        stack.pop()
    for side in stack[-1] if stack else ():
        while side and side[-1] >= depth:
            side.pop()
    return stack


def _nesting_order(branch: list[_Conflict]) -> tuple[int, int]:
    return _lowest(branch[0]), _highest(branch[-1])


def _lowest(conflict: _Conflict) -> int:
    return min(side[0] for side in conflict if side)


def _highest(conflict: _Conflict) -> int:
    return max(side[-1] for side in conflict if side)
