from collections import Counter

import networkx as nx
import pytest

from latchwork.chance import Chance
from latchwork.errors import Impossible, Setback
from latchwork.planning.lattice import grow_lattice


def grown(rooms, loops, seed, **options):
    for attempt in range(20):
        try:
            return grow_lattice(rooms, loops, Chance(f"{seed}/{attempt}"), **options)
        except Setback:
            pass
    raise AssertionError("twenty tries walled themselves in")


@pytest.mark.parametrize(
    ("rooms", "loops", "doors", "start_doors"),
    [
        (2, 0, 1, 1),
        (3, 0, 1, 2),
        (5, 1, 4, 4),
        (6, 1, 4, 1),
        (300, 0, 2, 2),
        (40, 6, 4, 4),
        (40, 6, 3, 1),
        (40, 16, 3, 2),
        (26, 16, 4, 4),
        (200, 20, 4, 1),
        (200, 120, 8, 8),
        (1000, 100, 3, 3),
    ],
)
def test_a_lattice_has_the_size_loops_and_doors_asked_for(rooms, loops, doors, start_doors):
    for seed in range(8):
        lattice = grown(rooms, loops, seed, doors=doors, start_doors=start_doors)
        graph = nx.Graph(lattice.edges)
        assert len(graph) == len(set(lattice.cells)) == rooms
        assert nx.is_connected(graph)
        assert len(lattice.edges) == graph.number_of_edges() == rooms - 1 + loops
        for a, b in lattice.edges:
            (ax, ay), (bx, by) = lattice.cells[a], lattice.cells[b]
            assert abs(ax - bx) + abs(ay - by) == 1
        degrees = dict(graph.degree)
        assert degrees.pop(lattice.goal) == 1
        assert degrees.pop(lattice.start) <= start_doors
        assert all(degree <= doors for degree in degrees.values())


def test_loops_have_the_sizes_asked_for():
    graph = nx.Graph(grown(80, 5, 1, loop_sizes=(8,)).edges)
    assert Counter(map(len, nx.minimum_cycle_basis(graph))) == {8: 5}


def test_seeds_give_different_lattices():
    assert len({tuple(grown(30, 3, seed).edges) for seed in range(100)}) == 100


def test_linearity_lengthens_the_way_to_the_goal():
    def way(linearity):
        lattices = [grown(60, 2, seed, linearity=linearity) for seed in range(20)]
        return sum(nx.shortest_path_length(nx.Graph(g.edges), g.start, g.goal) for g in lattices)

    assert 2 * way(0) < way(1)


@pytest.mark.parametrize(
    ("rooms", "loops", "doors", "words"),
    [
        (1, 0, 4, "take 2 rooms"),
        (5, 0, 1, "5 rooms cannot all be joined"),
        (20, 1, 2, "1 loops are past the limit of 0"),
        (26, 17, 4, "17 loops are past the limit of 16"),
        (20, 11, 3, "11 loops are past the limit of 10"),
    ],
)
def test_figures_that_no_lattice_has_are_impossible(rooms, loops, doors, words):
    with pytest.raises(Impossible, match=words):
        grow_lattice(rooms, loops, Chance(""), doors=doors)
