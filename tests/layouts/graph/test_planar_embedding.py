"""Drawings without crossings, for plans whose loops enclose others."""

from itertools import combinations

import networkx
import pytest

from latchwork.chance import Chance
from latchwork.layouts.graph.fallbacks.planar_embedding import flat_drawing
from latchwork.layouts.graph.order import without_dead_ends
from latchwork.layouts.graph.stress_layout import Sketches
from tests.graphs import ring


def planar_graph(chance):
    """A random tree with more passages, which may leave it hanging by single nodes."""
    size = 4 + chance.below(12)
    graph = networkx.Graph([(chance.below(node), node) for node in range(1, size)])
    for pair in chance.sample(networkx.non_edges(graph), 1 + chance.below(size)):
        graph.add_edge(*pair)
        if not networkx.is_planar(graph):
            graph.remove_edge(*pair)
    return [sorted(graph[node]) for node in range(size)]


@pytest.mark.parametrize("seed", range(40))
def test_no_passages_cross_and_no_nodes_coincide(seed):
    neighbours = planar_graph(chance := Chance(f"planar/{seed}"))
    nodes = sorted(without_dead_ends(neighbours))
    at = dict(zip(nodes, map(tuple, flat_drawing(neighbours, nodes, chance).T), strict=True))
    pairs = [(a, b) for a in at for b in neighbours[a] if a < b and b in at]

    def straddles(one, other):
        (x, y), (u, v) = (at[node] for node in one)
        left, right = ((u - x) * (at[n][1] - y) - (v - y) * (at[n][0] - x) for n in other)
        return left * right < 0

    assert len(set(at.values())) == len(nodes)
    assert not any(straddles(a, b) and straddles(b, a) for a, b in combinations(pairs, 2))


def test_a_flat_sketch_is_the_same_on_every_machine():
    cube = [*ring(4), *((a + 4, b + 4) for a, b in ring(4)), *((n, n + 4) for n in range(4))]
    neighbours = [[a + b - node for a, b in cube if node in (a, b)] for node in range(8)]
    sketch = Sketches(neighbours).draw(Chance("cube"), untangled=True)[0]
    assert [x * 1024 for x, _ in sketch] == [-489, -829, 829, 489, -489, -829, 829, 489]
