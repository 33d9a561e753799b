"""A room's graph, reduced to the regions that the planner must tell apart."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.kit.doors import Doorway, PortalDoorway
from latchwork.kit.room_graph.bypass import bypassed
from latchwork.kit.room_graph.contents import RoomContents, RoomSpot
from latchwork.kit.room_graph.routes import Routes
from latchwork.logic.network import Arc

MOST_THINGS_IN_A_REGION = 4
_BYPASSED = -1


class DoorRegions(dict[Doorway, int]):
    """The region of each opening. All openings of one sliding doorway share a region."""

    def __init__(self, by_index: list[int], regions_at: Callable[[Point], list[int]]) -> None:
        self._by_index, self._regions_at = by_index, regions_at

    def __missing__(self, door: Doorway) -> int:
        if isinstance(door, PortalDoorway):
            return self._regions_at((door.x, door.y))[0]
        region = self[door] = self._by_index[door.index]
        return region


class MergedRegions:
    """A room's regions, numbered from 0. Places with free arcs both ways are merged into one.

    Most rooms are one region. The `goal`, if the room has it, is a region of its own. So is a
    doorway that does not simply open onto one region; its arcs count only if the door is used.
    """

    def __init__(self, room: RoomContents, goal: Point | None) -> None:
        routes = Routes(room, (), goal)
        self._inside = inside = routes.inside
        self._goal_places = routes.goal
        leader = self._leaders()
        ways = (Arc(leader[a.source], leader[a.target], a.needs, a.key_cost) for a in inside.arcs)
        arcs = [arc for arc in ways if arc.source != arc.target]
        gone: set[int] = set()
        if room.rules.movement.view == "side":
            # A wall to jump off is a place, and a room may have dozens. Each would slow every plan.
            arcs, gone = bypassed(arcs, self._useful(room, routes, leader))
        self._region = region = self._numbered(leader, arcs, gone)
        self.size = max(region, default=-1) + 1
        self.goal = region[min(routes.goal)] if routes.goal else None
        ways = (Arc(region[a.source], region[a.target], a.needs, a.key_cost) for a in arcs)
        self.arcs = [arc for arc in dict.fromkeys(ways) if arc.source != arc.target]
        self.door_places = DoorRegions([region[place] for place in inside.doors], self.regions_at)
        self.floor_regions = frozenset(
            number for place, number in enumerate(region) if place not in routes.doorways
        ) - {_BYPASSED}
        """All regions but those that are nothing but a doorway."""
        self.fixtures: dict[int, list[RoomSpot]] = {}
        for spot in room.fixtures:
            if regions := self.regions_at((spot.x, spot.y)):
                self.fixtures.setdefault(regions[0], []).append(spot)
        item_markers = dict.fromkeys(room.marked("item"))
        self.item_markers = self._by_region(item_markers)
        """The `$` tiles of each region."""
        self.floor = self._floor_by_region(routes.floor_by_rank, item_markers)
        """The other tiles of each region on which a thing could lie, the best first."""
        self.holds = [self._capacity(number) for number in range(self.size)]

    def regions_at(self, tile: Point) -> list[int]:
        """The regions from which the player is on, or touches, a tile."""
        regions = (self._region[place] for place in self._inside.places(tile))
        return [region for region in regions if region != _BYPASSED]

    def _capacity(self, region: int) -> int:
        tiles = len(self.item_markers.get(region, ())) + len(self.floor.get(region, ()))
        return min(tiles, MOST_THINGS_IN_A_REGION)

    def _by_region(self, tiles: Iterable[Point]) -> dict[int, list[Point]]:
        found: dict[int, list[Point]] = {}
        for tile in tiles:
            if (region := self._only_region_at(tile)) is not None:
                found.setdefault(region, []).append(tile)
        return found

    def _floor_by_region(
        self, floor: NDArray[np.intp], left_out: Container[Point]
    ) -> dict[int, list[Point]]:
        """One tile answers for all that are alike, since a room may have 250,000."""
        inside, (columns, rows) = self._inside, floor.T
        kinds = range(len(floor)) if inside.alike is None else inside.alike[rows, columns].tolist()
        tiles = list(zip(columns.tolist(), rows.tolist(), strict=True))
        region_of = {
            kind: self._only_region_at(tile) if inside.stands(tile) else None
            for kind, tile in dict(zip(kinds, tiles, strict=True)).items()
        }
        found = defaultdict(list)
        for kind, tile in zip(kinds, tiles, strict=True):
            if (region := region_of[kind]) is not None and tile not in left_out:
                found[region].append(tile)
        return dict(found)

    def _only_region_at(self, tile: Point) -> int | None:
        """None if an item there could be touched from two regions, and so taken across a gate."""
        regions = {self._region[place] for place in self._inside.places(tile)}
        is_one = len(regions) == 1 and regions.isdisjoint((self.goal, _BYPASSED))
        return regions.pop() if is_one else None

    def _leaders(self) -> dict[int, int]:
        """For each place, one place of its region. Each doorway still leads itself."""
        inside = self._inside
        apart = self._goal_places.union(inside.doors)
        free: dict[int, list[int]] = {place: [] for place in range(inside.size)}
        for arc in inside.arcs:
            if arc.is_free and arc.source not in apart and arc.target not in apart:
                free[arc.source].append(arc.target)
        leader = strong_components(free)
        return leader | dict.fromkeys(self._goal_places, min(self._goal_places, default=0))

    def _useful(self, room: RoomContents, routes: Routes, leader: Mapping[int, int]) -> set[int]:
        """The leaders of the doorways, of the goal, and of places where things lie or could lie."""
        places = {*self._inside.doors, *self._goal_places}
        for spot in room.fixtures:
            places.update(self._inside.places((spot.x, spot.y)))
        for tile in (*routes.free_floor(), *((spot.x, spot.y) for spot in room.markers)):
            places.update(self._inside.places(tile)[:1])
        return {leader[place] for place in places}

    def _numbered(self, leader: dict[int, int], arcs: list[Arc], gone: set[int]) -> list[int]:
        """The region of each place, given the arcs between their leaders."""
        doors = self._inside.doors
        apart = self._goal_places.union(doors)
        # A doorway joins the region beside it, if there is only one and both directions are free.
        for door in doors:
            own = [arc for arc in arcs if door in (arc.source, arc.target)]
            directions = {(leader[a.source], leader[a.target]) for a in own if a.is_free}
            beside = {leader[end] for arc in own for end in (arc.source, arc.target)} - {door}
            if len(beside) == 1 and len(directions) == 2 and beside.isdisjoint(apart):
                leader[door] = beside.pop()
        numbers: dict[int, int] = {}
        return [
            _BYPASSED if leader[place] in gone else numbers.setdefault(leader[place], len(numbers))
            for place in range(self._inside.size)
        ]
