import random
from collections import Counter
from operator import itemgetter

import networkx as nx
import pytest

from latchwork.graphs import (
    DisjointSets,
    Matching,
    distances,
    reached,
    shortest_path,
    strong_components,
)


@pytest.mark.parametrize("seed", range(20))
def test_the_searches_agree_with_networkx(seed):
    graph = nx.gnp_random_graph(14, 0.13, seed, directed=True)
    steps = nx.shortest_path_length(graph, 0)
    assert distances(0, graph.successors) == steps
    assert reached([0], graph.successors) == steps.keys()
    for target in graph:
        path = shortest_path(0, target, graph.successors)
        assert (None if path is None else len(path)) == steps.get(target)
        assert path is None or nx.is_path(graph, [0, *path])
    leaders = strong_components(graph.adj)
    groups = {frozenset(v for v in graph if leaders[v] == own) for own in leaders.values()}
    assert groups == set(map(frozenset, nx.strongly_connected_components(graph)))


def test_a_path_of_labelled_edges_ends_at_the_nearest_target():
    edges = {0: [("stairs", 1), ("door", 2)], 1: [("pit", 3)], 2: [("gate", 4)], 3: [("exit", 5)]}

    def path(target):
        return shortest_path(0, target, lambda vertex: edges.get(vertex, ()), itemgetter(1))

    assert path(5) == [("stairs", 1), ("pit", 3), ("exit", 5)]
    assert path(lambda vertex: vertex >= 4) == [("door", 2), ("gate", 4)]
    assert path(lambda vertex: vertex == 0) == []
    assert path(6) is None


@pytest.mark.parametrize("seed", range(20))
def test_disjoint_sets_are_the_connected_components(seed):
    graph = nx.gnp_random_graph(20, 0.07, seed)
    edges = random.Random(seed).sample(list(graph.edges), len(graph.edges))
    smallest = [min(nx.node_connected_component(graph, vertex)) for vertex in graph]
    one_by_one = DisjointSets(20)
    merges = sum(one_by_one.join(a, b) for a, b in edges)
    assert one_by_one.count == 20 - merges == len(set(smallest))
    assert [one_by_one.find(vertex) for vertex in graph] == smallest
    assert DisjointSets(20, edges).leaders() == smallest


def test_separate_members_are_joined_to_nothing():
    sets = DisjointSets(4)
    assert sets.join_all([(0, 1), (1, 2), (2, 3)], separate={2}) == [(1, 2), (2, 3)]
    assert sets.leaders() == [0, 0, 2, 3]


@pytest.mark.parametrize("seed", range(40))
def test_a_matching_is_as_large_as_the_maximum_flow(seed):
    draw = random.Random(seed)
    capacity = {choice: draw.randrange(3) for choice in "abcdef"}
    matching, flow = Matching(capacity.get), nx.DiGraph()
    flow.add_edges_from((choice, "sink", {"capacity": n}) for choice, n in capacity.items())
    for key in range(8):
        choices = draw.sample("abcdef", draw.randrange(1, 4))
        flow.add_edge("source", key, capacity=1)
        flow.add_edges_from((key, choice) for choice in choices)
        if competing := matching.add(key, choices):
            wanted = {choice for other in competing for choice in matching.choices[other]}
            assert sum(map(capacity.get, wanted)) == len(competing) - 1
    assert len(matching.assigned) == nx.maximum_flow_value(flow, "source", "sink")
    assert all(choice in matching.choices[key] for key, choice in matching.assigned.items())
    assert Counter(matching.assigned.values()) <= Counter(capacity)
