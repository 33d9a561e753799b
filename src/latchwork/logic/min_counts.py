"""How many of an item a player must have collected, when no single copy of it is certain.

Every play that reaches the end holds two gems, but not always the same two:

    start ─┬─▶ gem ─┬─┬─▶ gem ─┬─▶ end
           └─▶ gem ─┘ └─▶ gem ─┘
"""

from collections import defaultdict
from heapq import heappop, heappush

from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph


def min_counts(graph: StateGraph, must_have: MustHave, budget: Budget) -> dict[str, dict[int, int]]:
    """For each item, its least count at the vertices where that is more than `must_have` shows."""
    regions = [region for region, _ in graph.vertices]
    gives = dict(zip(regions, graph.gives, strict=True))
    once, twice = graph.initial, 0
    for copies in gives.values():
        twice |= once & copies
        once |= copies
    # A copy that two regions give would be counted at both.
    gives = {region: copies & ~twice for region, copies in gives.items()}
    gives[regions[START]] = graph.initial
    onward: dict[int, list[int]] = defaultdict(list)
    for region, moves in zip(regions, graph.moves, strict=True):
        onward[region] += (regions[move.target] for move in moves)
    found = {}
    for item, copies in graph.fact_index.copies.items():
        if copies.bit_count() > 1:
            budget.spend(4 * len(regions))
            least = _least(regions[START], onward, gives, copies)
            found[item] = {
                vertex: least[region]
                for vertex, (region, certain) in enumerate(zip(regions, must_have.at, strict=True))
                if least.get(region, 0) > (certain & copies).bit_count()
            }
    return {item: counts for item, counts in found.items() if counts}


def _least(
    start: int, onward: dict[int, list[int]], gives: dict[int, Facts], copies: Facts
) -> dict[int, int]:
    """The fewest of the copies on any path to each region, ignoring locks (Dijkstra's method)."""
    least: dict[int, int] = {}
    queue = [(0, start)]
    while queue:
        before, region = heappop(queue)
        if region not in least:
            least[region] = count = before + (gives[region] & copies).bit_count()
            for target in onward[region]:
                heappush(queue, (count, target))
    return least
