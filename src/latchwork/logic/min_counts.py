"""How many of an item a player must have collected, where no one copy of it is guaranteed.

Whoever gets to the end of these lanes holds two gems, though none can say which:

    start ─┬─▶ gem ─┬─┬─▶ gem ─┬─▶ end
           └─▶ gem ─┘ └─▶ gem ─┘
"""

from collections import defaultdict
from heapq import heappop, heappush

from latchwork.logic.budget import Budget
from latchwork.logic.facts import Facts
from latchwork.logic.must_have import MustHave
from latchwork.logic.state_graph import START, StateGraph


def tallies(board: StateGraph, guarantees: MustHave, effort: Budget) -> dict[str, dict[int, int]]:
    """For each item, its least count at those positions where that is above the guarantees."""
    regions = [region for region, _ in board.positions]
    gives = dict(zip(regions, board.gives, strict=True))
    once, twice = board.first, 0
    for tokens in gives.values():
        once, twice = once | tokens, twice | once & tokens
    # A token that two regions give would be counted at both.
    gives = {region: tokens & ~twice for region, tokens in gives.items()}
    gives[regions[START]] = board.first
    onward: dict[int, list[int]] = defaultdict(list)
    for region, moves in zip(regions, board.moves, strict=True):
        onward[region] += (regions[move.target] for move in moves)
    found = {}
    for item, tokens in board.ledger.tokens.items():
        if tokens.bit_count() > 1:
            effort.spend(4 * len(regions))
            least = _least(regions[START], onward, gives, tokens)
            found[item] = {
                position: least[region]
                for position, (region, sure) in enumerate(zip(regions, guarantees.at, strict=True))
                if least.get(region, 0) > (sure & tokens).bit_count()
            }
    return {item: counts for item, counts in found.items() if counts}


def _least(
    start: int, onward: dict[int, list[int]], gives: dict[int, Facts], tokens: Facts
) -> dict[int, int]:
    """The fewest of the tokens on any way to each region, locks aside (Dijkstra's method)."""
    least: dict[int, int] = {}
    queue = [(0, start)]
    while queue:
        before, region = heappop(queue)
        if region not in least:
            least[region] = count = before + (gives[region] & tokens).bit_count()
            for target in onward[region]:
                heappush(queue, (count, target))
    return least
