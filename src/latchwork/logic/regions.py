"""Regions: places that are one to the player, who can go from any of them to any other."""

from collections import defaultdict
from collections.abc import Collection, Container, Mapping
from typing import NamedTuple

from latchwork.graphs import strong_components
from latchwork.logic.network import Arc, Network
from latchwork.logic.requirements import ALWAYS


class Regions(NamedTuple):
    """The region `of` each place, named by one of its places, and the arcs that still matter."""

    of: list[int]
    leaving: Mapping[int, Collection[Arc]]


def join_up(network: Network, apart: Container[int]) -> tuple[list[int], int, list[Arc]]:
    """Union-find over the joins, leaving alone the places that stay `apart`.

    Gives each place's parent (never above its own number), the number of pieces, and the joins
    that touch a place apart, as arcs. Every generated level runs this, so the finds are inline.
    """
    pieces = network.size
    parents = list(range(pieces))
    rest: list[Arc] = []
    for a, b in network.joins:
        if a in apart or b in apart:
            rest += Arc(a, b), Arc(b, a)
            continue
        while (above := parents[a]) != a:
            parents[a] = a = parents[above]
        while (above := parents[b]) != b:
            parents[b] = b = parents[above]
        if a < b:
            parents[b] = a
            pieces -= 1
        elif b < a:
            parents[a] = b
            pieces -= 1
    return parents, pieces, rest


def regions(parents: list[int], arcs: Collection[Arc], apart: Container[int]) -> Regions:
    """Merge the joined pieces that free arcs tie into a loop."""
    for place, above in enumerate(parents):
        parents[place] = parents[above]
    free = defaultdict(list)
    for arc in arcs:
        if arc.needs is ALWAYS and not arc.key_cost and arc.source not in apart:
            free[parents[arc.source]].append(parents[arc.target])
    leaders = strong_components(free)
    of = list(map(leaders.get, parents, parents))
    distinct: dict[int, dict[object, Arc]] = defaultdict(dict)
    for arc in arcs:
        source, target = of[arc.source], of[arc.target]
        if source != target or arc.key_cost:  # a door within a region still eats a key
            distinct[source].setdefault((target, arc.needs, arc.key_cost), arc)
    return Regions(of, {source: ways.values() for source, ways in distinct.items()})
