"""Merging places into regions. Within a region the player moves freely."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping
from typing import NamedTuple

from latchwork.graphs import DisjointSets, strong_components
from latchwork.logic.network import Arc
from latchwork.logic.requirements import ALWAYS


class Regions(NamedTuple):
    """The region `of` each place, named by one of its places, and the arcs that still matter."""

    of: list[int]
    leaving: Mapping[int, Collection[Arc]]


def both_ways(joins: Iterable[tuple[int, int]]) -> list[Arc]:
    """Two arcs for each join."""
    return [arc for a, b in joins for arc in (Arc(a, b), Arc(b, a))]


def regions(joined: DisjointSets, arcs: Collection[Arc], separate: Container[int]) -> Regions:
    """Places that are `joined` are one region, and so are those on a cycle of free arcs.

    The `separate` places merge with no others.
    """
    parents = joined.leaders()
    free = defaultdict(list)
    for arc in arcs:
        if arc.needs is ALWAYS and not arc.key_cost and arc.source not in separate:
            free[parents[arc.source]].append(parents[arc.target])
    leaders = strong_components(free)
    of = list(map(leaders.get, parents, parents))
    distinct: dict[int, dict[object, Arc]] = defaultdict(dict)
    for arc in arcs:
        source, target = of[arc.source], of[arc.target]
        if source != target or arc.key_cost:  # a door within a region still takes a key
            distinct[source].setdefault((target, arc.needs, arc.key_cost, arc.further_costs), arc)
    return Regions(of, {source: unique.values() for source, unique in distinct.items()})
