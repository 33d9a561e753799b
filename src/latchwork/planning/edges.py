"""The edges of a place graph: the zone from which each is open, and safe to take."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from latchwork.graphs import distances, neighbours, reached, shortest_path, strong_components
from latchwork.logic.requirements import Requirement
from latchwork.planning.lock_order import ZoneLock
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import MAX_COUNT

TERRAIN = -1
"""Stands for a door's number where the edge is an arc."""

Exit = tuple[int, int, int]
"""The place left, the door's number and the place entered."""


class TerrainEdge(NamedTuple):
    """An arc, in zone numbers.

    Any player can take it from zone `sure` on, and one with every optional item from `opens` on.
    Whoever gets to it before zone `safe` could take it and not get back. A `final` edge is a point
    of no return, with the goal beyond it.
    """

    target: int
    opens: int = 0
    sure: int = 0
    safe: int = 0
    final: bool = False


class PlaceEdges:
    """The `exits` by door and the `terrain_edges` of each place, for one order of locks."""

    def __init__(
        self,
        graph: PlaceGraph,
        locks: Sequence[ZoneLock],
        has: Collection[str],
        optional: Collection[str],
    ) -> None:
        self.graph, self.size, self.last = graph, len(graph.holds), len(locks) - 1
        self.exits: list[list[Exit]] = [[] for _ in graph.holds]
        for door, (a, b) in enumerate(graph.doors):
            self.exits[a].append((a, door, b))
            self.exits[b].append((b, door, a))
        self.exits[graph.goal] = []
        self.terrain_edges: dict[int, list[TerrainEdge]] = {}
        self.touching: dict[int, list[int]] = {}
        """The places that a terrain edge leads to or from."""
        self.kept_open: set[int] = set()
        """Doors that must stay open, because they are the way back from one-way terrain."""
        zone_of = {lock.name: zone for zone, lock in enumerate(locks) if lock.kind != "key"}
        self.not_before = {
            place: max(zone_of.get(name, 0) for name in names)
            for place, names in graph.gives.items()
            if names
        }
        """The earliest zone for the goal, and for each place with its own copy of an ability."""
        self.not_before[graph.goal] = self.last
        if graph.arcs:
            # No plan may count on an optional item, even if a room has its own copy.
            planned = {*zone_of, *optional}
            drawn = [n for names in graph.gives.values() for n in names if n not in planned]
            self._read_terrain(zone_of, [*has, *drawn], drawn, optional)

    @cached_property
    def critical_path(self) -> list[Exit]:
        """A shortest route from the start to the goal that needs no optional item."""
        route = self._route(self.graph.start, self.graph.goal)
        if route is None:
            raise self.graph.setback("planning.no_way_to_goal", self._nearest_to_goal())
        return route

    def _nearest_to_goal(self) -> list[int]:
        """The reachable place nearest to the goal, or none if nothing joins them."""
        graph = self.graph
        onward = self._onward(self.last, sure=True, doors=True)
        reachable = reached([graph.start], onward.__getitem__)
        beside = neighbours(self.size, [*graph.doors, *((a.source, a.target) for a in graph.arcs)])
        nearest_first = distances(graph.goal, beside.__getitem__)
        return next(([place] for place in nearest_first if place in reachable), [])

    def _route(self, source: int, target: int) -> list[Exit] | None:
        def onward(place: int) -> list[Exit]:
            if place not in self.terrain_edges:
                return self.exits[place]
            sure = (edge for edge in self.terrain_edges[place] if edge.sure <= self.last)
            return [*self.exits[place], *((place, TERRAIN, edge.target) for edge in sure)]

        return shortest_path(source, target, onward, itemgetter(2))

    def _read_terrain(
        self,
        zone_of: dict[str, int],
        held: Sequence[str],
        drawn: Sequence[str],
        optional: Collection[str],
    ) -> None:
        arcs = [arc for arc in self.graph.arcs if arc.source != self.graph.goal]
        zones = {
            needs: (
                self._first_met(needs, zone_of, [*held, *optional], drawn),
                self._first_met(needs, zone_of, held, drawn),
            )
            for needs in dict.fromkeys(arc.needs for arc in arcs)
        }
        for arc in arcs:
            opens, sure = zones[arc.needs]
            if opens <= self.last:
                self._add_edge(arc.source, TerrainEdge(arc.target, opens, sure))
        # In most levels, the only arc is the step onto the goal, which needs no way back.
        if any(arc.target != self.graph.goal for arc in arcs):
            self._keep_ways_back_open()
            self._mark_safety()

    def _add_edge(self, source: int, edge: TerrainEdge) -> None:
        self.terrain_edges.setdefault(source, []).append(edge)
        self.touching.setdefault(source, []).append(edge.target)
        self.touching.setdefault(edge.target, []).append(source)

    def _first_met(
        self, needs: Requirement, zone_of: dict[str, int], held: Sequence[str], drawn: Sequence[str]
    ) -> int:
        """The first zone in which a requirement is met. A drawn switch may be on or off."""
        on = dict.fromkeys(held, MAX_COUNT)
        off = on | dict.fromkeys(drawn, 0)
        for name, zone in zone_of.items():
            on[name] = off[name] = 1
            if needs.met(on) or needs.met(off):
                return zone
        return self.last + 1

    def _keep_ways_back_open(self) -> None:
        """Where the way back along an arc is a loop of doors, make those doors terrain too."""
        inner = self._components(self.last, sure=True)
        drops = [
            (source, edge.target)
            for source, terrain_edges in self.terrain_edges.items()
            for edge in terrain_edges
            if inner[source] != inner[edge.target] and edge.target != self.graph.goal
        ]
        if not drops:
            return
        whole = self._components(self.last, sure=True, doors=True)
        for top, bottom in drops:
            route = self._route(bottom, top) if whole[top] == whole[bottom] else None
            for a, door, b in route or ():
                if door != TERRAIN:
                    self.kept_open.add(door)
                    for source, target in ((a, b), (b, a)):
                        self.exits[source].remove((source, door, target))
                        self._add_edge(source, TerrainEdge(target))

    def _mark_safety(self) -> None:
        every = [edge for terrain_edges in self.terrain_edges.values() for edge in terrain_edges]
        steps = sorted({zone for e in every for zone in (e.opens, e.sure) if zone <= self.last})
        surely = [(zone, self._components(zone, sure=True)) for zone in steps]
        maybe, beyond_extras = surely, set[int]()
        if any(edge.opens != edge.sure for edge in every):
            maybe = [(zone, self._components(zone, sure=False)) for zone in steps]
            onward = self._onward(self.last, sure=True, doors=True)
            beyond_extras = onward.keys() - reached([self.graph.start], onward.__getitem__)

        def safe(a: int, b: int, taken: int, loops: list[tuple[int, Mapping[int, int]]]) -> int:
            """The first zone with a way back from `b` to `a`; 0 if there is one once it opens."""
            back = next((zone for zone, loop in loops if loop[a] == loop[b]), self.last + 1)
            return back if back > taken and b != self.graph.goal else 0

        for a, terrain_edges in self.terrain_edges.items():
            for number, (b, opens, sure, _, _) in enumerate(terrain_edges):
                # Whoever is in a place that only optional items lead to can count on them.
                plainly = 0 if a in beyond_extras else safe(a, b, sure, surely)
                final = plainly > self.last and b in self._winning
                zone = 0 if final else max(plainly, safe(a, b, opens, maybe))
                terrain_edges[number] = TerrainEdge(b, opens, sure, zone, final)

    @cached_property
    def _winning(self) -> Collection[int]:
        """The places from which terrain alone leads to the critical path, and so on to the goal."""
        before: list[list[int]] = [[] for _ in self.exits]
        for source, targets in self._onward(self.last, sure=True, doors=False).items():
            for target in targets:
                before[target].append(source)
        return reached([place for _, _, place in self.critical_path], before.__getitem__)

    def _components(self, zone: int, *, sure: bool, doors: bool = False) -> Mapping[int, int]:
        """A number for each end of a terrain edge, shared by places that lead to each other."""
        return strong_components(self._onward(zone, sure=sure, doors=doors))

    def _onward(self, zone: int, *, sure: bool, doors: bool) -> dict[int, list[int]]:
        onward: dict[int, list[int]] = {place: [] for place in self.touching}
        if doors:
            onward = {place: [there for _, _, there in own] for place, own in enumerate(self.exits)}
        for source, terrain_edges in self.terrain_edges.items():
            for edge in terrain_edges:
                if (edge.sure if sure else edge.opens) <= zone:
                    onward[source].append(edge.target)
        return onward
