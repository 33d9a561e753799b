"""A frame as the planner walks it: from which zone on each way is open, and safe to take."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from latchwork.errors import Setback
from latchwork.graphs import reached, strong_components
from latchwork.logic.requirements import Requirement
from latchwork.planning.lock_order import ZoneLock
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import MAX_COUNT

TERRAIN = -1
"""Stands for a door's number where the way is an arc."""

Exit = tuple[int, int, int]
"""The place left, the door's number and the place entered."""


class TerrainEdge(NamedTuple):
    """An arc, in zone numbers.

    Any player can take it from zone `sure` on, and one with every optional item from `opens` on.
    Whoever gets to it before zone `safe` could take it and not get back. A `final` slope is a point
    of no return, with the goal beyond it.
    """

    target: int
    opens: int = 0
    sure: int = 0
    safe: int = 0
    final: bool = False


class PlaceEdges:
    """The `exits` by door and the `slopes` that leave each place, for one order of latches."""

    def __init__(
        self,
        frame: PlaceGraph,
        latches: Sequence[ZoneLock],
        has: Collection[str],
        optional: Collection[str],
    ) -> None:
        self.frame, self.size, self.last = frame, len(frame.holds), len(latches) - 1
        self.exits: list[list[Exit]] = [[] for _ in frame.holds]
        for door, (a, b) in enumerate(frame.doors):
            self.exits[a].append((a, door, b))
            self.exits[b].append((b, door, a))
        self.exits[frame.goal] = []
        self.slopes: dict[int, list[TerrainEdge]] = {}
        self.touching: dict[int, list[int]] = {}
        """The places that a slope leads to or from."""
        self.pinned: set[int] = set()
        """Doors that must stay open, being the way back from one-way terrain."""
        zone_of = {latch.name: zone for zone, latch in enumerate(latches) if latch.kind != "key"}
        self.not_before = {
            place: max(zone_of.get(name, 0) for name in names)
            for place, names in frame.gives.items()
            if names
        }
        """A room with its own copy of an ability waits, like the goal, until its zone."""
        self.not_before[frame.goal] = self.last
        if frame.arcs:
            drawn = [
                name for names in frame.gives.values() for name in names if name not in zone_of
            ]
            self._read_terrain(zone_of, [*has, *drawn], drawn, optional)

    @cached_property
    def spine(self) -> list[Exit]:
        """A shortest way from the start to the goal that needs no optional item."""
        route = self._route(self.frame.start, self.frame.goal)
        if route is None:
            raise Setback("no way leads to the goal, even with every ability of the progression")
        return route

    def _route(self, source: int, target: int) -> list[Exit] | None:
        came: dict[int, Exit] = {source: (source, TERRAIN, source)}
        queue, exits, slopes = deque([source]), self.exits, self.slopes
        while queue and target not in came:
            place = queue.popleft()
            for way in exits[place]:
                if way[2] not in came:
                    came[way[2]] = way
                    queue.append(way[2])
            for slope in slopes.get(place, ()):
                if slope.sure <= self.last and slope.target not in came:
                    came[slope.target] = place, TERRAIN, slope.target
                    queue.append(slope.target)
        if target not in came:
            return None
        route = []
        while target != source:
            route.append(came[target])
            target = came[target][0]
        return route[::-1]

    def _read_terrain(
        self,
        zone_of: dict[str, int],
        held: Sequence[str],
        drawn: Sequence[str],
        optional: Collection[str],
    ) -> None:
        arcs = [arc for arc in self.frame.arcs if arc.source != self.frame.goal]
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
                self._add_slope(arc.source, TerrainEdge(arc.target, opens, sure))
        self._pin_ways_back()
        self._mark_safety()

    def _add_slope(self, source: int, slope: TerrainEdge) -> None:
        self.slopes.setdefault(source, []).append(slope)
        self.touching.setdefault(source, []).append(slope.target)
        self.touching.setdefault(slope.target, []).append(source)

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

    def _pin_ways_back(self) -> None:
        """Where the way back along an arc is a loop of doors, make those doors terrain too."""
        inner = self._parts(self.last, sure=True)
        drops = [
            (source, slope.target)
            for source, slopes in self.slopes.items()
            for slope in slopes
            if inner[source] != inner[slope.target] and slope.target != self.frame.goal
        ]
        if not drops:
            return
        whole = self._parts(self.last, sure=True, doors=True)
        for top, bottom in drops:
            route = self._route(bottom, top) if whole[top] == whole[bottom] else None
            for a, door, b in route or ():
                if door != TERRAIN:
                    self.pinned.add(door)
                    for source, target in ((a, b), (b, a)):
                        self.exits[source].remove((source, door, target))
                        self._add_slope(source, TerrainEdge(target))

    def _mark_safety(self) -> None:
        every = [slope for slopes in self.slopes.values() for slope in slopes]
        steps = sorted({zone for s in every for zone in (s.opens, s.sure) if zone <= self.last})
        surely = [(zone, self._parts(zone, sure=True)) for zone in steps]
        maybe, beyond_extras = surely, set[int]()
        if any(slope.opens != slope.sure for slope in every):
            maybe = [(zone, self._parts(zone, sure=False)) for zone in steps]
            onward = self._onward(self.last, sure=True, doors=True)
            beyond_extras = onward.keys() - reached([self.frame.start], onward.__getitem__)

        def safe(a: int, b: int, taken: int, parts: list[tuple[int, Mapping[int, int]]]) -> int:
            back = next((zone for zone, part in parts if part[a] == part[b]), self.last + 1)
            return back if back > taken and b != self.frame.goal else 0

        for a, slopes in self.slopes.items():
            for number, (b, opens, sure, _, _) in enumerate(slopes):
                # Whoever is in a place that only optional items lead to can count on them.
                plainly = 0 if a in beyond_extras else safe(a, b, sure, surely)
                final = plainly > self.last and b in self._winning
                zone = 0 if final else max(plainly, safe(a, b, opens, maybe))
                slopes[number] = TerrainEdge(b, opens, sure, zone, final)

    @cached_property
    def _winning(self) -> Collection[int]:
        """The places from which terrain alone leads to the spine, and so on to the goal."""
        before: list[list[int]] = [[] for _ in self.exits]
        for source, targets in self._onward(self.last, sure=True, doors=False).items():
            for target in targets:
                before[target].append(source)
        return reached([place for _, _, place in self.spine], before.__getitem__)

    def _parts(self, zone: int, *, sure: bool, doors: bool = False) -> Mapping[int, int]:
        """A number for each end of a slope, shared by places that lead to each other in a zone."""
        return strong_components(self._onward(zone, sure=sure, doors=doors))

    def _onward(self, zone: int, *, sure: bool, doors: bool) -> dict[int, list[int]]:
        onward: dict[int, list[int]] = {place: [] for place in self.touching}
        if doors:
            onward = {place: [way[2] for way in ways] for place, ways in enumerate(self.exits)}
        for source, slopes in self.slopes.items():
            onward[source] += [s.target for s in slopes if (s.sure if sure else s.opens) <= zone]
        return onward
