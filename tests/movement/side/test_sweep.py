"""Sweeping many ledges at once, and leaving out covered falls, changes nothing that is reached."""

import random

import numpy as np
import pytest
from msgspec import structs

from latchwork.graphs import reached
from latchwork.logic.prover import prove
from latchwork.movement import nav_graph
from latchwork.movement.side import batches
from latchwork.movement.side.already_covered import Pruning
from latchwork.movement.side.move_graph import MoveGraph
from latchwork.movement.side.setup import build_nodes
from latchwork.movement.side.sweep import MAX_MASKS
from latchwork.movement.terrain import Terrain
from tests.movement.side.maps import input_of, verdict

HEIGHT = 40


def islands(seed, width=30):
    """Ledges, planks and spikes in open air, so that falls are long."""
    chance = random.Random(seed)
    rows = [["."] * width for _ in range(HEIGHT - 1)] + [["#"] * width]
    for _ in range(width):
        x, y = int(chance.random() * (width - 4)), 3 + int(chance.random() * (HEIGHT - 5))
        length = 1 + int(chance.random() * 4)
        rows[y][x : x + length] = "###=x"[int(chance.random() * 5)] * length
    rows[1][width // 2], rows[2][width // 2], rows[-2][0] = "@", "#", "G"
    return "\n".join(map("".join, rows))


def exits_of(drawing, pruning, **numbers):
    nodes = build_nodes(input_of(drawing, bodies={}, **numbers), [])
    graph = MoveGraph(nodes, lambda _: False, pruning)
    graph.add_base_moves()
    graph.explore(range(nodes.ledge_count))
    return {number: {end for end, _ in exits} for number, exits in graph.exits.items()}


@pytest.mark.parametrize(("jump", "reach"), [(0, 3), (1, 9), (3, 4), (5, 7), (4, 1)])
@pytest.mark.parametrize("wide", [False, True])
def test_pruning_drops_arcs_but_every_ledge_reaches_the_same_ledges(jump, reach, wide):
    dropped = 0
    for seed in range(5):
        every = exits_of(islands(seed), Pruning(below=HEIGHT), jump=jump, reach=reach)
        pruned = exits_of(islands(seed), Pruning(wide=wide), jump=jump, reach=reach)
        for ledge in every:
            assert reached([ledge], pruned.get) == reached([ledge], every.get)
            dropped += len(every[ledge] - pruned[ledge])
    assert dropped


@pytest.mark.parametrize(("jump", "reach"), [(0, 32), (3, 4), (5, 7)])
def test_a_ledge_has_the_same_moves_alone_as_among_others(monkeypatch, jump, reach):
    drawing, unpruned = islands(1, width=70), Pruning(below=HEIGHT)
    together = exits_of(drawing, unpruned, jump=jump, reach=reach)
    monkeypatch.setattr(batches, "_BATCH_COLUMNS", 0)
    assert exits_of(drawing, unpruned, jump=jump, reach=reach) == together


@pytest.mark.parametrize("seed", range(3))
def test_long_falls_past_many_ledges_get_the_simulators_verdict(seed):
    assert verdict(islands(seed, width=16), bodies={}) in ("safe", "trap")


def test_the_limit_on_gated_terrain_is_for_one_ledge_and_not_for_the_map():
    """Each cell has a ledge beside its own pair of gated columns."""
    kinds, cells = 30, MAX_MASKS + 20
    map_input = input_of("@G#" + "...#" * cells + "\n" + "#" * (3 + 4 * cells), height=1, bodies={})
    gated = [Terrain(f"t{n}", needs=f"item_{n}") for n in range(kinds)]
    pairs = [(a, b) for a in range(kinds) for b in range(a)]
    tiles = np.array(map_input.tiles)
    for cell, pair in enumerate(pairs[:cells]):
        tiles[0, 4 + 4 * cell : 6 + 4 * cell] = [len(map_input.terrain) + n for n in pair]
    # The gated columns are deeper than the ledge, so one fall passes both.
    tiles = np.vstack([tiles[:1], tiles[:1], tiles[1:]])
    tiles[1, 3::4] = tiles[2, 0]
    map_input = structs.replace(map_input, tiles=tiles, terrain=[*map_input.terrain, *gated])
    assert prove(nav_graph(map_input).network).finishable
