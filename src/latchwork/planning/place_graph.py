"""The graph that objectives are put on, and what the planner returns."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from latchwork.errors import Failure, Setback
from latchwork.graphs import neighbours
from latchwork.logic.network import Arc, KeyCost
from latchwork.logic.plan import Edge, Node, Plan, Via
from latchwork.logic.requirements import ALWAYS, NEVER, Requirement

TERRAIN = -1
"""Stands for a door's number where the edge is an arc."""
NO_PLACE = -1

Exit = tuple[int, int, int]
"""The place left, the door's number and the place entered."""
Routes = dict[int, Exit]
"""The last step of a shortest route from the start to each place, nearest first."""


def route_to(place: int, routes: Routes) -> list[Exit]:
    route = []
    while (step := routes[place])[0] != NO_PLACE:
        route.append(step)
        place = step[0]
    return route[::-1]


class RoomLabel(NamedTuple):
    """The room that a place is in: its number, its role and its area."""

    number: int
    role: str
    area: str | None = None


class PlaceGraph(Struct, frozen=True, kw_only=True):
    """Places numbered from 0, with all that a layout knows of them. A room is one place or more.

    `doors` are free both ways, and may be locked. Those whose numbers are `wallable` may also be
    walled up, and those that are `spare` stay walls unless a loop is needed. `arcs` stay as they
    are: gated and one-way terrain, drops and jumps.

    Each place `holds` a number of things. Those `marked` for an item are preferred, and those in
    the `start_room` are avoided. No needed item lies in a place that is `aside`, on a special path.
    `gives` names the items and switches that are drawn into the rooms. `labels` has each place's
    room, if roles or areas matter, and `room_name` gives that room's name, for messages.

    The arcs and `gives` of a graph that `is_written` are a designer's own locks and keys.

    No route continues through the goal, so it should be a dead end.
    """

    start: int
    goal: int
    holds: Sequence[int]
    doors: Sequence[tuple[int, int]]
    wallable: Collection[int] = ()
    spare: Collection[int] = ()
    arcs: Sequence[Arc] = ()
    start_room: Collection[int] = ()
    marked: Collection[int] = ()
    aside: Collection[int] = ()
    gives: Mapping[int, Sequence[str]] = {}
    labels: Sequence[RoomLabel] = ()
    room_name: Callable[[int], str | None] | None = None
    is_written: bool = False

    def rooms(self, places: Iterable[int]) -> list[str]:
        """The names of the rooms that some places are in, sorted."""
        return sorted(set(filter(None, map(self.room_name, places)))) if self.room_name else []

    def setback(self, code: str, places: Iterable[int], **facts: object) -> Setback:
        """A failure for which the rooms of some places are to blame."""
        return Setback(blaming(code, self.rooms(places), **facts))

    def onward(self, arcs: Iterable[Arc]) -> dict[int, list[int]]:
        """Where each place leads, by the doors and these arcs."""
        doors = (ends for door, ends in enumerate(self.doors) if door not in self.spare)
        onward = dict(enumerate(neighbours(len(self.holds), doors)))
        for arc in arcs:
            onward[arc.source].append(arc.target)
        return onward


def blaming(code: str, rooms: Sequence[str], **facts: object) -> Failure:
    """A failure whose sentence ends in `{where}`, which names the rooms if there are any."""
    return Failure(code, rooms, where=Failure("planning.where", rooms) if rooms else "", **facts)


class DoorLock(NamedTuple):
    """What a door needs from its first place to its second, and back, and what it spends."""

    forward: Requirement
    back: Requirement
    spends: str | None = None


OPEN_DOOR = DoorLock(ALWAYS, ALWAYS)


class Objectives(Struct, frozen=True):
    """Locks and walls by the door's number, and the place of each item and switch.

    The spare doors that stay shut are among the `walled`.
    """

    locks: Mapping[int, DoorLock]
    walled: Collection[int]
    items: Sequence[tuple[int, str]]
    switches: Sequence[tuple[int, str]]


def as_plan(
    graph: PlaceGraph,
    objectives: Objectives,
    names: Mapping[int, str],
    has: Sequence[str],
    switches: Collection[str] = (),
    via: Mapping[int, Via] = {},
    once: Sequence[str] = (),
) -> Plan:
    """A graph and its objectives as a plan, whose nodes are the places that have `names`.

    `switches` are any that terrain names, whether or not the objectives have them. `via` has the
    kind of each door that is a portal.
    """
    gives: dict[int, tuple[str, ...]] = {}
    for place, item in objectives.items:
        gives[place] = (*gives.get(place, ()), item)
    toggles = dict(objectives.switches)
    edges = list(_edges(graph, objectives, names, via))
    spent = [lock.spends for lock in objectives.locks.values()] + [edge.spends for edge in edges]
    return Plan(
        names[graph.start],
        names[graph.goal],
        [Node(name, gives.get(place, ()), toggles.get(place)) for place, name in names.items()],
        edges,
        consumable=list(dict.fromkeys(filter(None, spent))),
        switches=sorted({*switches, *(name for _, name in objectives.switches)}),
        has=has,
        once=once,
    )


def _edges(
    graph: PlaceGraph, objectives: Objectives, names: Mapping[int, str], via: Mapping[int, Via]
) -> Iterator[Edge]:
    for door, (first, second) in enumerate(graph.doors):
        if first not in names or door in objectives.walled:
            continue
        a, b, lock = names[first], names[second], objectives.locks.get(door)
        if lock is None:
            yield Edge(a, b, via=via.get(door))
            yield Edge(b, a, via=via.get(door))
            continue
        for source, target, needs in ((a, b, lock.forward), (b, a, lock.back)):
            if needs is not NEVER:
                key_door = f"door_{door}" if lock.spends else None
                yield Edge(source, target, str(needs), lock.spends, key_door, via=via.get(door))
    locks: dict[KeyCost, str] = {}
    for arc in graph.arcs:
        if arc.source in names and arc.target in names and arc.needs is not NEVER:
            cost = arc.key_cost
            paid = (cost.spends, locks.setdefault(cost, f"lock_{len(locks)}")) if cost else ()
            yield Edge(names[arc.source], names[arc.target], str(arc.needs), *paid)
