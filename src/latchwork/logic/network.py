"""The prover's input and output. A place may stand for a plan's node or for some tiles."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from latchwork.logic.requirements import ALWAYS, Requirement, terms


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
    names = {term.name for needs in rules for term in terms(needs)}
    return names.union(cost.spends for arc in arcs if arc.key_cost for cost in arc.key_costs)


class Network(Struct, frozen=True):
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

    def items_at(self, place: int) -> dict[Hashable, str]:
        """What a place gives, each item under a key that identifies it in the whole network."""
        items = self.gives.get(place, ())
        spots = self.spots.get(place) or [(None, place, number) for number in range(len(items))]
        return dict(zip(spots, items, strict=True))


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

    @cached_property
    def trap(self) -> Sequence[Step] | None:
        """A play after which the game cannot be won. It is computed on first use."""
        return self.build_trap() if self.build_trap else None
