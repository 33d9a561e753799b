"""The graph that objectives are put on, and what the planner hands back."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from latchwork.graphs import neighbours
from latchwork.logic.network import Arc
from latchwork.logic.plan import Edge, Node, Plan
from latchwork.logic.requirements import NEVER, Requirement


class PlaceGraph(Struct, frozen=True, kw_only=True):
    """Places numbered from 0, with all that a layout knows of them. A room is one place or more.

    `doors` are free both ways, and may be locked; those whose numbers are `wallable` may also be
    walled up. `arcs` are the ways that stay as they are: gated and one-way terrain, drops and
    jumps. Each place `holds` so many things, and those `marked` for an item are preferred. No
    needed item lies in a place that is `aside`, on a special path. `gives` names the items and
    switches that are drawn into the rooms.

    The way on never leads through the goal, so it should be a dead end.
    """

    start: int
    goal: int
    holds: Sequence[int]
    doors: Sequence[tuple[int, int]]
    wallable: Collection[int] = ()
    arcs: Sequence[Arc] = ()
    marked: Collection[int] = ()
    aside: Collection[int] = ()
    gives: Mapping[int, Sequence[str]] = {}

    def onward(self, arcs: Iterable[Arc]) -> dict[int, list[int]]:
        """Where each place leads, by the doors and these arcs."""
        onward = dict(enumerate(neighbours(len(self.holds), self.doors)))
        for arc in arcs:
            onward[arc.source].append(arc.target)
        return onward


class DoorLock(NamedTuple):
    """What a door needs from its first place to its second, and back, and what it spends."""

    forward: Requirement
    back: Requirement
    spends: str | None = None


class Objectives(Struct, frozen=True):
    """Locks and walls by the door's number, and the place of each item and switch."""

    locks: Mapping[int, DoorLock]
    walled: Collection[int]
    items: Sequence[tuple[int, str]]
    switches: Sequence[tuple[int, str]]


def as_plan(
    frame: PlaceGraph,
    objectives: Objectives,
    names: Mapping[int, str],
    has: Sequence[str],
    switches: Collection[str] = (),
) -> Plan:
    """A frame and its objectives as a plan, whose nodes are the places that have `names`.

    `switches` are any that terrain names, whether or not the objectives have them.
    """
    gives: dict[int, tuple[str, ...]] = {}
    for place, item in objectives.items:
        gives[place] = (*gives.get(place, ()), item)
    toggles = dict(objectives.switches)
    spent = {lock.spends: None for lock in objectives.locks.values() if lock.spends}
    return Plan(
        names[frame.start],
        names[frame.goal],
        [Node(name, gives.get(place, ()), toggles.get(place)) for place, name in names.items()],
        list(_edges(frame, objectives, names)),
        consumable=list(spent),
        switches=sorted({*switches, *(name for _, name in objectives.switches)}),
        has=has,
    )


def _edges(frame: PlaceGraph, objectives: Objectives, names: Mapping[int, str]) -> Iterator[Edge]:
    for door, (first, second) in enumerate(frame.doors):
        if first not in names or door in objectives.walled:
            continue
        a, b, lock = names[first], names[second], objectives.locks.get(door)
        if lock is None:
            yield Edge(a, b)
            yield Edge(b, a)
            continue
        for source, target, needs in ((a, b, lock.forward), (b, a, lock.back)):
            if needs is not NEVER:
                yield Edge(source, target, str(needs), lock.spends, lock.spends and f"door_{door}")
    for arc in frame.arcs:
        if arc.source in names and arc.target in names and arc.needs is not NEVER:
            yield Edge(names[arc.source], names[arc.target], str(arc.needs))
