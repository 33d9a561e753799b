"""The plan that describes some arranged and locked rooms."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from latchwork.assembly.planner_graph import PlannerGraph
from latchwork.graphs import reached
from latchwork.layouts.arrangement import Arrangement, Link
from latchwork.logic.plan import Plan
from latchwork.logic.requirements import may_be_met
from latchwork.planning.place_graph import DoorLock, Objectives, PlaceGraph, as_plan


def level_plan(arrangement: Arrangement, has: Sequence[str]) -> Plan:
    """A node for each room, or for each region of a room that terrain divides.

    Room 7 is "room_7", and its other regions are "room_7_2" and so on.
    """
    links = arrangement.links
    unlocked = [Link(link.a, link.door_a, link.b, link.door_b) for link in links]
    joined = PlannerGraph(
        structs.replace(arrangement, links=unlocked, spare_links=()), may_wall=False
    )
    things = [(t.kind, joined.place_of(t), t.name) for t in arrangement.things] + [
        (spot.kind, base + region, spot.name)
        for base, regions in zip(joined.bases, joined.regions, strict=False)
        for region, spots in regions.fixtures.items()
        for spot in spots
    ]
    objectives = Objectives(
        {door: DoorLock(link.forward, link.back, link.spends) for door, link in enumerate(links)},
        (),
        [(place, name) for kind, place, name in things if kind == "item"],
        [(place, name) for kind, place, name in things if kind == "switch"],
    )
    held = Counter([*has, *(name for _, _, name in things)])
    # Arcs that nothing in this level opens are left out.
    arcs = [arc for arc in joined.graph.arcs if may_be_met(arc.needs, held)]
    graph = structs.replace(joined.graph, arcs=arcs)
    graph = _with_goal_as_its_room(graph, {place for _, place, _ in things})
    legend = arrangement.rooms[0].variant.rules.legend
    via = {door: link.via for door, link in enumerate(links) if link.via}
    names = _node_names(graph, joined)
    plan = as_plan(graph, objectives, names, has, legend.switches, via, legend.once)
    if not any(room.floor for room in arrangement.rooms):
        return plan
    floors = (arrangement.rooms[joined.room_of(place) or 0].floor for place in names)
    nodes = [structs.replace(node, floor=n) for node, n in zip(plan.nodes, floors, strict=True)]
    return structs.replace(plan, nodes=nodes)


def _node_names(graph: PlaceGraph, joined: PlannerGraph) -> dict[int, str]:
    """A name for each place that can be reached, in order of place."""
    names, counts = {graph.start: "start", graph.goal: "goal"}, Counter[int | None]()
    reachable = reached([graph.start], graph.onward(graph.arcs).__getitem__)
    for place in sorted(reachable - names.keys()):
        room = joined.room_of(place)
        counts[room] += 1
        names[place] = f"room_{room}" if counts[room] == 1 else f"room_{room}_{counts[room]}"
    return dict(sorted(names.items()))


def _with_goal_as_its_room(graph: PlaceGraph, filled: set[int]) -> PlaceGraph:
    """The goal's tile needs no node of its own if it lies in an empty dead end."""
    steps = [arc for arc in graph.arcs if graph.goal in (arc.source, arc.target)]
    rest = [arc for arc in graph.arcs if graph.goal not in (arc.source, arc.target)]
    around = {end for arc in steps for end in (arc.source, arc.target)} - {graph.goal}
    ends = [end for door in graph.doors for end in door]
    ends += (end for arc in rest for end in (arc.source, arc.target))
    if len(around) == 1 and all(arc.is_free for arc in steps):
        [floor] = around
        if ends.count(floor) == 1 and floor not in filled and floor != graph.start:
            return structs.replace(graph, goal=floor, arcs=rest)
    return graph
