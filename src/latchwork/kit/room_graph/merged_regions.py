"""A room's graph, reduced to the regions that the planner must tell apart."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.kit.doors import Doorway, PortalDoorway
from latchwork.kit.room_graph.contents import RoomContents, RoomSpot
from latchwork.kit.room_graph.routes import Routes
from latchwork.logic.network import Arc

MOST_THINGS_IN_A_REGION = 4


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
        self._region = region = self._merged()
        self.size = max(region, default=-1) + 1
        self.goal = region[min(routes.goal)] if routes.goal else None
        arcs = (
            Arc(region[arc.source], region[arc.target], arc.needs, arc.key_cost)
            for arc in inside.arcs
        )
        self.arcs = [arc for arc in dict.fromkeys(arcs) if arc.source != arc.target]
        self.door_places = DoorRegions([region[place] for place in inside.doors], self.regions_at)
        self.floor_regions = frozenset(
            number for place, number in enumerate(region) if place not in routes.doorways
        )
        """All regions but those that are nothing but a doorway."""
        self.fixtures: dict[int, list[RoomSpot]] = {}
        for spot in room.fixtures:
            if regions := self.regions_at((spot.x, spot.y)):
                self.fixtures.setdefault(regions[0], []).append(spot)
        item_markers = dict.fromkeys(room.marked("item"))
        self.item_markers = self._by_region(item_markers)
        """The `$` tiles of each region."""
        self.floor = self._by_region(tile for tile in routes.free_floor if tile not in item_markers)
        """The other tiles of each region on which a thing could lie, the best first."""
        self.holds = [self._capacity(number) for number in range(self.size)]

    def regions_at(self, tile: Point) -> list[int]:
        """The regions from which the player is on, or touches, a tile."""
        return [self._region[place] for place in self._inside.places(tile)]

    def _capacity(self, region: int) -> int:
        tiles = len(self.item_markers.get(region, ())) + len(self.floor.get(region, ()))
        return min(tiles, MOST_THINGS_IN_A_REGION)

    def _by_region(self, tiles: Iterable[Point]) -> dict[int, list[Point]]:
        found: dict[int, list[Point]] = {}
        for tile in tiles:
            # An item that can be touched from two regions could be taken across a gate.
            regions = set(self.regions_at(tile))
            if len(regions) == 1 and self.goal not in regions:
                found.setdefault(regions.pop(), []).append(tile)
        return found

    def _merged(self) -> list[int]:
        """The region of each place."""
        inside, doorways = self._inside, frozenset(self._inside.doors)
        apart = doorways | self._goal_places
        free: dict[int, list[int]] = {place: [] for place in range(inside.size)}
        door_arcs: defaultdict[int, list[Arc]] = defaultdict(list)
        for arc in inside.arcs:
            if arc.is_free and arc.source not in apart and arc.target not in apart:
                free[arc.source].append(arc.target)
            for door in doorways.intersection((arc.source, arc.target)):
                door_arcs[door].append(arc)
        leader = strong_components(free)
        leader |= dict.fromkeys(self._goal_places, min(self._goal_places, default=0))
        # A doorway joins the region beside it, if there is only one and both directions are free.
        for door in inside.doors:
            arcs = door_arcs[door]
            directions = {(leader[a.source], leader[a.target]) for a in arcs if a.is_free}
            beside = {leader[end] for arc in arcs for end in (arc.source, arc.target)} - {door}
            if len(beside) == 1 and len(directions) == 2 and beside.isdisjoint(apart):
                leader[door] = beside.pop()
        numbers: dict[int, int] = {}
        return [numbers.setdefault(leader[place], len(numbers)) for place in range(inside.size)]
