"""The edges of a place graph: the zone from which each is open, and safe to take."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from msgspec import Struct

from latchwork.graphs import reached, shortest_path, strong_components
from latchwork.logic.requirements import ALWAYS, Off, Requirement, rewritten
from latchwork.planning.directions import Directions
from latchwork.planning.lock_order import ZoneLock
from latchwork.planning.place_graph import NO_PLACE, TERRAIN, Exit, Routes, route_to
from latchwork.planning.progression import MAX_COUNT


class OpenFrom(NamedTuple):
    """Any player meets a requirement from zone `sure` on; one with every item from `opens` on."""

    opens: int = 0
    sure: int = 0


_OPEN = OpenFrom()
_Inventory = tuple[int, Mapping[str, int]]
"""A zone, and what a player holds in it."""


class TerrainEdge(Struct, gc=False):
    """An arc, with its `OpenFrom`.

    Whoever gets to it before zone `safe` could take it and not get back. A `final` edge is a point
    of no return, with the goal beyond it.
    """

    target: int
    opens: int = 0
    sure: int = 0
    safe: int = 0
    final: bool = False


class PlaceEdges:
    """The `exits` by door and the `terrain_edges` of each place, for one order of locks.

    The `tied` doors count as terrain, so they get no lock.
    """

    def __init__(
        self, directions: Directions, locks: Sequence[ZoneLock], tied: Iterable[int] = ()
    ) -> None:
        self.directions, self.locks, self.last = directions, locks, len(locks) - 1
        self.graph = graph = directions.graph
        self.size = len(graph.holds)
        self.exits: list[list[Exit]] = [[] for _ in graph.holds]
        for door, (a, b) in enumerate(graph.doors):
            if door not in graph.spare:
                self.exits[a].append((a, door, b))
                self.exits[b].append((b, door, a))
        self.terrain_edges: dict[int, list[TerrainEdge]] = {}
        self.touching: dict[int, list[int]] = {}
        """The places that a terrain edge leads to or from."""
        self._barred: dict[int, list[tuple[Exit, int]]] = {}
        """For each place that has a gate or terrain: its exits, and the zone that opens each."""
        self.kept_open: set[int] = set()
        """The doors that are tied, or are the way back from one-way terrain."""
        self.zone_of = {
            name: zone
            for zone, lock in enumerate(locks)
            for name in (*lock.items, *lock.loose)
            if lock.kind != "key"
        }
        self.not_before = {graph.goal: self.last}
        """The earliest zone for the goal, for homes and ways, and for drawn copies of abilities."""
        openings = {needs: self._gate(needs) for needs in {*directions.gates.values()}}
        self.gates = {key: openings[needs] for key, needs in directions.gates.items()}
        self._delay_places()
        for door in tied:
            self._keep_open(door)
        self.exits[graph.goal] = []
        self._read_terrain()

    def delay(self, place: int, zone: int) -> None:
        """Keep a place out of the zones before this one."""
        self.not_before[place] = max(self.not_before.get(place, 0), zone)

    def fixed_end(self, route: Sequence[Exit], zone: int) -> bool:
        """Whether a route's last door has a toll or a gate, and so should get no other lock."""
        _, door, place = next(
            (way for way in reversed(route) if way[1] != TERRAIN), (0, TERRAIN, 0)
        )
        gate = self.gates.get((door, place))
        return self.directions.is_toll_door(door) or (gate is not None and gate.opens < zone)

    def routes(self, zone: int, *, through_tolls: bool = False) -> Routes:
        """Where every player can get by the end of a zone, and how."""
        directions, start, exits = self.directions, self.graph.start, self.exits
        seen = {start, *directions.touching, *(() if through_tolls else directions.tolls)}
        seen.update([place for place, first in self.not_before.items() if first > zone])
        routes, todo = {start: (NO_PLACE, TERRAIN, start)}, [start]
        for source in todo:
            for way in self.sure_exits(source, zone) if source in self._barred else exits[source]:
                if (place := way[2]) not in seen:
                    seen.add(place)
                    routes[place] = way
                    todo.append(place)
        return routes

    @cached_property
    def all_routes(self) -> Routes:
        """The routes that need no optional item. They pay a toll only if the goal is behind one."""
        routes = self.routes(self.last)
        if self.graph.goal not in routes and self.directions.tolls:
            return self.routes(self.last, through_tolls=True)
        return routes

    @cached_property
    def critical_path(self) -> list[Exit]:
        """A shortest route from the start to the goal that needs no optional item."""
        if self.graph.goal in self.all_routes:
            return route_to(self.graph.goal, self.all_routes)
        raise self.directions.no_way_to_goal(self.all_routes)

    def sure_exits(self, place: int, zone: int) -> list[Exit]:
        if place not in self._barred:
            return self.exits[place]
        return [way for way, sure in self._barred[place] if sure <= zone]

    def _list_barred(self, places: Iterable[int]) -> None:
        for place in places:
            doors, terrain = self.exits[place], self.terrain_edges.get(place, ())
            self._barred[place] = [(way, self.gates.get(way[1:], _OPEN).sure) for way in doors]
            self._barred[place] += [((place, TERRAIN, e.target), e.sure) for e in terrain]

    def _delay_places(self) -> None:
        homes = self.directions.homes
        for place, names in self.graph.gives.items():
            for name in names:
                if not any(place in home for home in homes.get(name, ())):
                    self.delay(place, self.zone_of.get(name, 0))
        for zone, lock in enumerate(self.locks):
            for way in lock.ways:
                self.gates[way[0][1:]] = OpenFrom(zone, zone)
                for _, _, place in way:
                    self.delay(place, zone)

    def _gate(self, needs: Requirement) -> OpenFrom:
        """A switch can always be turned off again."""
        return self._opening(rewritten(needs, lambda t: ALWAYS if isinstance(t, Off) else t))

    def _opening(self, needs: Requirement) -> OpenFrom:
        def first_met(inventories: Sequence[_Inventory]) -> int:
            return next((zone for zone, held in inventories if needs.met(held)), self.last + 1)

        fullest, *least = self._inventories
        return OpenFrom(first_met(fullest), max(map(first_met, least)))

    @cached_property
    def _inventories(self) -> list[list[_Inventory]]:
        """What a player holds by each zone: one who takes all, and then those who take the least.

        Each of those takes another item of each list of `either`. A drawn switch may be on or off.
        """
        directions, optional = self.directions, self.directions.progression.optional
        # No plan may count on an optional item, even if a room has its own copy.
        drawn = [name for name in directions.drawn if name not in (*self.zone_of, *optional)]
        settings = [{}, dict.fromkeys(drawn, 0)] if drawn else [{}]
        copies = {name: directions.copies(name) for name in self.zone_of}

        def of_player(extras: Sequence[str], choice: int | None) -> Iterator[_Inventory]:
            held = dict.fromkeys([*directions.wishes.has, *drawn, *extras], MAX_COUNT)
            for zone, lock in enumerate(self.locks):
                if lock.kind != "key":
                    items = lock.items
                    items = (items[choice % len(items)],) if items and choice is not None else items
                    held |= {name: copies[name] for name in (*items, *lock.loose)}
                    yield from ((zone, held | setting) for setting in settings)

        choices = range(max(len(lock.items) for lock in self.locks) or 1)
        return [[*of_player(optional, None)], *([*of_player((), choice)] for choice in choices)]

    def _read_terrain(self) -> None:
        arcs = [arc for arc in self.graph.arcs if arc.source != self.graph.goal]
        openings = {ALWAYS: _OPEN}
        for arc in arcs:
            if not (opening := openings.get(arc.needs)):
                opening = openings[arc.needs] = self._opening(arc.needs)
            self._add_edge(arc.source, arc.target, opening)
        before_gates = (sum(self.graph.doors[door]) - place for door, place in self.gates)
        self._list_barred({*before_gates, *self.terrain_edges})
        # In most levels, the only arc is the step onto the goal, which needs no way back.
        if any(arc.target != self.graph.goal for arc in arcs):
            self._keep_ways_back_open()
            self._mark_safety()

    def _add_edge(self, source: int, target: int, opening: OpenFrom) -> None:
        if opening.opens <= self.last and source != self.graph.goal:
            self.terrain_edges.setdefault(source, []).append(TerrainEdge(target, *opening))
            self.touching.setdefault(source, []).append(target)
            self.touching.setdefault(target, []).append(source)

    def _keep_open(self, door: int) -> None:
        a, b = self.graph.doors[door]
        self.kept_open.add(door)
        for source, target in ((a, b), (b, a)):
            self.exits[source].remove((source, door, target))
            self._add_edge(source, target, self.gates.get((door, target), _OPEN))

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

        def onward(place: int) -> list[Exit]:
            exits = self.sure_exits(place, self.last)
            return [way for way in exits if way[2] not in self.directions.touching]

        whole = self._components(self.last, sure=True, doors=True)
        for top, bottom in drops:
            if whole[top] == whole[bottom]:
                for _, door, _ in shortest_path(bottom, top, onward, itemgetter(2)) or ():
                    if door != TERRAIN:
                        self._keep_open(door)
                        self._list_barred(self.graph.doors[door])

    def _mark_safety(self) -> None:
        every = [(a, edge) for a, own in self.terrain_edges.items() for edge in own]
        ends, goal = [(a, edge.target) for a, edge in every], self.graph.goal
        openings = {(edge.opens, edge.sure) for _, edge in every}
        steps = {zone for opening in openings for zone in opening if zone <= self.last}

        def ways_back(*, sure: bool) -> list[int]:
            """For each edge, the first zone with a way back."""
            found = [0 if b == goal else self.last + 1 for _, b in ends]
            for zone in sorted(steps, reverse=True):
                loop, known = self._components(zone, sure=sure), zip(ends, found, strict=True)
                found = [zone if loop[a] == loop[b] else back for (a, b), back in known]
            return found

        surely = maybe = ways_back(sure=True)
        beyond_extras = set[int]()
        if any(opens != sure for opens, sure in openings):
            maybe = ways_back(sure=False)
            onward = self._onward(self.last, sure=True, doors=True)
            beyond_extras = onward.keys() - reached([self.graph.start], onward.__getitem__)
        for (a, edge), sure_back, back in zip(every, surely, maybe, strict=True):
            # Whoever is in a place that only optional items lead to can count on them.
            plainly = sure_back if sure_back > edge.sure and a not in beyond_extras else 0
            if plainly > self.last and edge.target in self._winning:
                edge.final = True
            elif plainly or back > edge.opens:
                edge.safe = max(plainly, back if back > edge.opens else 0)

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
        for source, own in self.terrain_edges.items():
            onward[source] += [e.target for e in own if (e.sure if sure else e.opens) <= zone]
        return onward
