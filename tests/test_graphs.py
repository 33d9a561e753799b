import networkx as nx
import pytest

from latchwork.graphs import distances, reached, shortest_path, strong_components


@pytest.mark.parametrize("seed", range(20))
def test_the_walks_agree_with_networkx(seed):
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
