"""A drawing of a planar graph in which no passages cross.

A graph has many such drawings, and `Chance` picks one. The faces are found by Demoucron's method.
Each node is then put in the middle of its neighbours, as in Tutte's embedding.
"""

from collections.abc import Collection, Iterator
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from latchwork.chance import Chance
from latchwork.graphs import reached
from latchwork.layouts.graph.order import Neighbours

_Adjacency = dict[int, list[int]]
_Face = list[int]

_RADIUS, _ROUNDS = 1 << 30, 300


def flat_drawing(
    neighbours: Neighbours, nodes: Collection[int], chance: Chance
) -> NDArray[np.float64]:
    """The x and the y, from -1 to 1, of some nodes that are connected and include no dead end."""
    graph = {
        node: chance.shuffled([other for other in neighbours[node] if other in nodes])
        for node in chance.shuffled([*nodes])
    }
    _make_biconnected(graph)
    faces = _faces(graph)
    faces.remove(outside := max(chance.sample(faces, 3), key=len))
    # An extra node in each face, joined to all its corners, keeps it from folding.
    size = len(neighbours) + len(faces)
    ties = np.zeros((size, size), np.int64)
    for node, others in graph.items():
        ties[node, others] = 1
    for middle, face in enumerate(faces, len(neighbours)):
        ties[middle, face] = ties[face, middle] = 1
    at, outline = np.zeros((size, 2), np.int64), _round_a_circle(len(outside))
    counts = np.maximum(ties.sum(axis=1, keepdims=True), 1)
    for _ in range(_ROUNDS):
        at = ties @ at // counts
        at[outside] = outline
    return at[[*nodes]].T / _RADIUS


def _round_a_circle(count: int) -> NDArray[np.int64]:
    """Points that are evenly spaced round a diamond, pushed out to a circle with no sines."""
    turns = 4 * np.arange(count)
    x = np.abs(turns - 2 * count) - count
    y = (count - np.abs(x)) * np.sign(2 * count - turns)
    points: NDArray[np.int64] = (_RADIUS * np.array([x, y]) / np.sqrt(x * x + y * y)).astype("i8")
    return points.T


def _make_biconnected(graph: _Adjacency) -> None:
    """Add passages until no one node can divide the graph. It stays planar."""
    for node, others in graph.items():
        first = others[0]
        for group in [*_groups(graph, {node})]:
            if first not in group:
                other = next(other for other in others if other in group)
                graph[first].append(other)
                graph[other].append(first)


def _faces(graph: _Adjacency) -> list[_Face]:
    """Begin with one passage, and split a face by one path after another."""
    first = next(iter(graph))
    faces = [[first, graph[first][0]]]
    drawn = {(first, graph[first][0]), (graph[first][0], first)}
    while fragments := [*_undrawn(graph, drawn)]:
        homes = [[face for face in faces if contacts.issubset(face)] for contacts, _ in fragments]
        # A fragment that fits only one face must have it before another cuts it off.
        number = min(range(len(fragments)), key=lambda n: len(homes[n]))
        path, face = _path(graph, *fragments[number]), homes[number][0]
        faces.remove(face)
        face = face[face.index(path[0]) :] + face[: face.index(path[0])]
        end, between = face.index(path[-1]), path[1:-1]
        faces += [face[: end + 1] + between[::-1], face[end:] + path[:-1]]
        drawn.update(pairwise(path), pairwise(path[::-1]))
    return faces


def _undrawn(graph: _Adjacency, drawn: set[tuple[int, int]]) -> Iterator[tuple[set[int], set[int]]]:
    """Each fragment that is yet to be drawn: the drawn nodes that it touches, and its own."""
    done = {node for node, _ in drawn}
    for group in _groups(graph, done):
        yield {other for node in group for other in graph[node] if other in done}, group
    for node in sorted(done):
        ends = (other for other in graph[node] if other in done and node < other)
        yield from (({node, other}, set()) for other in ends if (node, other) not in drawn)


def _path(graph: _Adjacency, contacts: set[int], inside: set[int]) -> list[int]:
    """A way through a fragment from one of its contacts to another."""
    if not inside:
        return sorted(contacts)
    first = min(contacts)
    paths, seen = [[first]], {first}
    for path in paths:
        for other in graph[path[-1]]:
            if other in contacts and other != first and len(path) > 1:
                return [*path, other]
            if other in inside and other not in seen:
                seen.add(other)
                paths.append([*path, other])
    raise AssertionError("a fragment of a biconnected graph has two contacts")


def _groups(graph: _Adjacency, without: set[int]) -> Iterator[set[int]]:
    """The nodes that are still connected when some are removed."""
    seen = set(without)
    for first in graph:
        if first not in seen:
            yield (group := reached([first], lambda node: set(graph[node]) - without))
            seen |= group
