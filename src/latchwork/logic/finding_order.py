"""The order in which things can be found."""

from collections import defaultdict
from collections.abc import Container

from latchwork.logic.budget import Budget, BudgetSpent
from latchwork.logic.flood import Flood
from latchwork.logic.network import Network
from latchwork.logic.prover import BUDGET, prepare
from latchwork.logic.state_graph import START


def opening_rounds(network: Network, budget: int = BUDGET) -> dict[int, int]:
    """The round in which each place opens: a round needs something from the round before.

    A key door counts as open from the first key on, so a real play may need more rounds.
    """
    work = Budget(budget)
    try:
        graph, _ = prepare(network, work)
        flood = Flood.optimistic(graph, START, graph.initial)
        rounds, number = {graph.vertices[START][0]: 0}, 0
        while entered := flood.wave(work):
            for vertex in entered:
                rounds.setdefault(graph.vertices[vertex][0], number)
            number += 1
    except BudgetSpent:
        return {}
    regions = ((place, graph.regions.of[place]) for place in range(network.size))
    return {place: rounds[region] for place, region in regions if region in rounds}


def finding_order(
    network: Network, unreachable: Container[int] = (), budget: int = BUDGET
) -> list[list[tuple[str, int]]]:
    """Each item with its place, by the round in which that place opens."""
    rounds = opening_rounds(network, budget)
    reached = (place for place in network.gives if place in rounds and place not in unreachable)
    found: dict[int, list[tuple[str, int]]] = defaultdict(list)
    listed = set()
    for place in sorted(reached, key=rounds.__getitem__):
        for key, item in network.items_at(place).items():
            if key not in listed:
                listed.add(key)
                found[rounds[place]].append((item, place))
    return list(found.values())
