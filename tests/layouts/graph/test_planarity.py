"""The planarity test agrees with networkx, and blames nodes whose connections must cross."""

from itertools import combinations, pairwise

import networkx
import pytest

from latchwork.chance import Chance
from latchwork.layouts.graph.planarity import crossing_nodes, is_planar
from tests.graphs import grid


def test_every_graph_of_up_to_seven_nodes_is_judged_as_networkx_judges_it():
    for graph in networkx.graph_atlas_g():
        assert is_planar(graph.edges) == networkx.is_planar(graph), graph.edges


@pytest.mark.parametrize("seed", range(30))
def test_a_growing_graph_is_judged_as_networkx_judges_it_at_every_edge(seed):
    chance, edges = Chance(f"growing/{seed}"), []
    size = 6 + chance.below(25)
    for pair in chance.sample(combinations(range(size), 2), 4 * size):
        expected = networkx.is_planar(networkx.Graph([*edges, pair]))
        assert is_planar([*edges, pair]) == expected
        blamed = crossing_nodes([*edges, pair]) if chance.happens(0.1) else None
        assert blamed is None or len(blamed) in ((0,) if expected else (5, 6))
        edges += [pair] * expected


def test_only_the_branch_nodes_are_blamed_however_long_the_paths_between_them():
    edges, spare = [], iter(range(5, 20_000))
    for a, b in combinations(range(5), 2):
        edges += pairwise([a, *(next(spare) for _ in range(1000)), b])
    assert not is_planar(edges)
    assert crossing_nodes(edges) == [0, 1, 2, 3, 4]


def test_one_bridge_over_a_lattice_is_found():
    assert crossing_nodes(grid(20)) == []
    assert len(crossing_nodes([*grid(20), (42, 357)])) in (5, 6)
