"""The prover's input and output. A place may stand for a plan's node or for some tiles."""

from collections import defaultdict
from collections.abc import (
    Callable,
    Collection,
    Container,
    Hashable,
    Iterable,
    Mapping,
    Sequence,
)
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from latchwork.graphs import DisjointSets, strong_components
from latchwork.logic.requirements import ALWAYS, Requirement, names_of


class KeyCost(NamedTuple):
    """A door that takes one consumable item the first time it is crossed."""

    door: str
    spends: str


def passage_name(door: str) -> str:
    """What a message calls the `door` of a key cost. A portal's says so itself."""
    return door if door.startswith("portal ") else f"door {door}"


class Arc(Struct, frozen=True, gc=False):
    """A directed edge between two places. `needs` must hold on every crossing.

    A move through several key doors has the others as `further_costs`. It pays for all or none.
    """

    source: int
    target: int
    needs: Requirement = ALWAYS
    key_cost: KeyCost | None = None
    further_costs: tuple[KeyCost, ...] = ()

    @property
    def is_free(self) -> bool:
        return self.needs == ALWAYS and not self.key_cost

    @property
    def key_costs(self) -> tuple[KeyCost, ...]:
        return (self.key_cost, *self.further_costs) if self.key_cost else ()


def arc_through(source: int, target: int, needs: Requirement, doors: Sequence[KeyCost]) -> Arc:
    """The arc for a move through any number of key doors."""
    if not doors:
        return Arc(source, target, needs)
    first, *further = dict.fromkeys(doors)
    return Arc(source, target, needs, first, tuple(further))


def named_by(arcs: Collection[Arc]) -> set[str]:
    """The items and switches that some arc needs or spends. No others can matter."""
    rules = {arc.needs for arc in arcs if arc.needs is not ALWAYS}
    names = set[str]().union(*map(names_of, rules))
    return names.union(cost.spends for arc in arcs if arc.key_cost for cost in arc.key_costs)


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


class Expert(Struct, frozen=True):
    """The arcs as the best player has them, and the places at which that player can stop."""

    arcs: Sequence[Arc]
    rests: Collection[int]


class Network(Struct, frozen=True, dict=True):
    """Places numbered from 0 to `size - 1`, and the arcs between them.

    A join is free in both directions. It means the same as two arcs, but is faster. The player
    collects what a place `gives` on first entering it, and may flip the switch that it `toggles`
    at any time while there. A switch that works `once` stays on. Entering the goal ends the game.

    If one item can be taken from several places, `spots` says where each item in `gives` lies.
    Items with the same spot are one item, and count once.
    """

    size: int
    start: int
    goal: int
    joins: Sequence[tuple[int, int]] = ()
    arcs: Sequence[Arc] = ()
    gives: Mapping[int, Sequence[str]] = {}
    toggles: Mapping[int, str] = {}
    has: Sequence[str] = ()
    spots: Mapping[int, Sequence[Hashable]] = {}
    once: Collection[str] = ()
    expert: Expert | None = None

    def items_at(self, place: int) -> dict[Hashable, str]:
        """What a place gives, each item under a key that identifies it in the whole network."""
        items = self.gives.get(place, ())
        spots = self.spots.get(place) or [(None, place, number) for number in range(len(items))]
        return dict(zip(spots, items, strict=True))

    @cached_property
    def regions(self) -> Regions:
        """Its regions, whatever lies in them. The goal is one by itself, and so is named by it."""
        joined, to_goal = self.joined
        return regions(joined, [*self.arcs, *both_ways(to_goal)], (self.goal,))

    @cached_property
    def joined(self) -> tuple[DisjointSets, list[tuple[int, int]]]:
        """The sets of places that its joins make, and the joins to the goal, which are left out."""
        joined = DisjointSets(self.size)
        return joined, joined.join_all(self.joins, (self.goal,))

    @cached_property
    def things(self) -> Mapping[int, Sequence[tuple[Hashable, str]]]:
        """The items and switches that matter, in each of its `regions`.

        Each comes after a key that identifies it. What the player `has` lies at the start.
        """
        named, found = named_by(self.arcs), defaultdict(list)
        lying: list[tuple[int, Hashable, str]] = [(self.start, *had) for had in enumerate(self.has)]
        lying += [(place, *item) for place in self.gives for item in self.items_at(place).items()]
        lying += [(place, name, name) for place, name in self.toggles.items()]
        for place, key, name in lying:
            if name in named:
                found[self.regions.of[place]].append((key, name))
        return dict(found)


class Step(NamedTuple):
    """One step of a play: into a place, perhaps paying for a door; or a flip of a switch there."""

    to: int
    opens: str | None = None
    toggle: str | None = None
    also_opens: tuple[str, ...] = ()

    @property
    def doors(self) -> tuple[str, ...]:
        """All the doors that it pays for."""
        return (self.opens, *self.also_opens) if self.opens else ()


class Verdict(Struct, frozen=True, dict=True):
    """The prover's answers. `None` means undecided, and never counts as proven."""

    finishable: bool | None
    softlock_free: bool | None
    unreachable: Collection[int] | None
    build_trap: Callable[[], Sequence[Step]] | None = None
    by_expert: bool = False
    """Whether the trap is one that only the expert finds."""

    @cached_property
    def trap(self) -> Sequence[Step] | None:
        """A play after which the game cannot be won. It is computed on first use."""
        return self.build_trap() if self.build_trap else None
