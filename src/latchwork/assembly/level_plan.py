"""The plan that arranged and locked rooms amount to."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from latchwork.assembly.interiors import Interiors
from latchwork.assembly.planner_graph import PlannerGraph
from latchwork.graphs import reached
from latchwork.layouts.arrangement import Arrangement, Link
from latchwork.logic.plan import Plan
from latchwork.logic.requirements import ALWAYS, may_be_met
from latchwork.planning.place_graph import DoorLock, Objectives, PlaceGraph, as_plan


def level_plan(arrangement: Arrangement, has: Sequence[str], interiors: Interiors) -> Plan:
    """A node for each room, or for each part of a room that terrain divides.

    Room 7 is "room_7", and its further parts "room_7_2" and so on.
    """
    links = arrangement.links
    bare = structs.replace(arrangement, links=[Link(k.a, k.door_a, k.b, k.door_b) for k in links])
    parts = PlannerGraph(bare, interiors.of(bare), may_wall=False)
    things = [(t.kind, parts.place_of(t), t.name) for t in arrangement.things] + [
        (spot.kind, base + part, spot.name)
        for base, inside in zip(parts.bases, parts.interiors, strict=False)
        for part, spots in inside.fixtures.items()
        for spot in spots
    ]
    locks = {door: DoorLock(k.forward, k.back, k.spends) for door, k in enumerate(links)}
    objectives = Objectives(
        locks,
        (),
        [(place, name) for kind, place, name in things if kind == "item"],
        [(place, name) for kind, place, name in things if kind == "switch"],
    )
    held = Counter([*has, *(name for _, _, name in things)])
    # Ways that nothing in this level opens are left out.
    arcs = [arc for arc in parts.frame.arcs if may_be_met(arc.needs, held)]
    frame = structs.replace(parts.frame, arcs=arcs)
    frame = _with_goal_as_its_room(frame, {place for _, place, _ in things})
    names, counts = {frame.start: "start", frame.goal: "goal"}, [0] * len(arrangement.rooms)
    for place in sorted(
        reached([frame.start], frame.onward(frame.arcs).__getitem__) - names.keys()
    ):
        counts[room := parts.room_of(place)] += 1
        names[place] = f"room_{room}" if counts[room] == 1 else f"room_{room}_{counts[room]}"
    switches = arrangement.rooms[0].variant.template.rules.legend.switches
    return as_plan(frame, objectives, dict(sorted(names.items())), has, switches)


def _with_goal_as_its_room(frame: PlaceGraph, filled: set[int]) -> PlaceGraph:
    """The goal's tile needs no node of its own where it lies in a bare dead end."""
    steps = [arc for arc in frame.arcs if frame.goal in (arc.source, arc.target)]
    rest = [arc for arc in frame.arcs if frame.goal not in (arc.source, arc.target)]
    around = {end for arc in steps for end in (arc.source, arc.target)} - {frame.goal}
    ends = [end for door in frame.doors for end in door]
    ends += (end for arc in rest for end in (arc.source, arc.target))
    if len(around) == 1 and all(arc.needs == ALWAYS for arc in steps):
        [floor] = around
        if ends.count(floor) == 1 and floor not in filled and floor != frame.start:
            return structs.replace(frame, goal=floor, arcs=rest)
    return frame
