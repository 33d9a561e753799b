"""Parts of zones that are locked apart: behind an optional item, a spare key or a role's toll."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from latchwork.chance import Chance
from latchwork.planning.place_graph import TERRAIN
from latchwork.planning.zones import UNCLAIMED, Zones

MOST_ROOMS_IN_A_SIDE_AREA = 4


class SideAreas:
    """Branches of the zones' tree, each behind one door. Only those behind tolls may nest."""

    def __init__(self, zones: Zones, chance: Chance) -> None:
        self.zones, self.graph, self.chance = zones, zones.graph, chance
        self.space = zones.legs.stock.space
        self.entrances: dict[int, str] = {}
        """The first place of each branch that was set apart, and the item that opens it."""
        self.toll_entrances: dict[int, str] = {}
        """The first place behind each toll, and what the toll spends."""
        self.inside: dict[int, int] = {}
        """The entrance of the innermost side area that a place is in."""
        self.children: list[list[int]] = [[] for _ in zones.zone]
        for place in zones.order[1:]:
            self.children[zones.parent[place]].append(place)
        self.kept = [False] * len(zones.zone)
        """Places on the way to something, which no side area may take."""
        if zones.directions.tolls:
            self._find_tolls()

    def _find_tolls(self) -> None:
        """A way on through a room with a toll is a door into it too, and so has the toll again."""
        zones, directions = self.zones, self.zones.directions
        tolls, first_of_room = directions.tolls, dict[int, int]()
        for place in zones.order[1:]:
            parent = zones.parent[place]
            if place in tolls:
                self.inside[place] = first = first_of_room.setdefault(directions.room(place), place)
                self.toll_entrances[first] = tolls[place]
            elif parent in tolls and not self.is_last_exit(parent, place):
                self.inside[place], self.toll_entrances[place] = place, tolls[parent]
            elif parent in self.inside:
                self.inside[place] = self.inside[parent]

    def is_last_exit(self, place: int, beyond: int) -> bool:
        """Whether a door leads on into the goal's room, from which there need be no way back."""
        directions = self.zones.directions
        is_goal = directions.room(beyond) == directions.room(self.graph.goal)
        return is_goal and self.zones.parent[beyond] == place and beyond not in directions.tolls

    def keep(self, place: int) -> None:
        while place != UNCLAIMED and not self.kept[place]:
            self.kept[place] = True
            place = self.zones.parent[place]

    def around(self, place: int) -> Iterator[int]:
        """The entrances of the side areas that a place is in, the innermost first."""
        while place in self.inside:
            yield self.inside[place]
            place = self.zones.parent[self.inside[place]]

    def in_reach_of(self, door: int, places: list[int]) -> list[int]:
        """Those places for which a player who stands at a `door` has no more side areas to open."""
        inside = self.inside
        opened = {None, *self.around(door)}
        return [place for place in places if inside.get(place) in opened] if inside else places

    def set_apart(self, branch: Sequence[int], name: str) -> None:
        """Lock a branch by an optional item or a key."""
        self.entrances[branch[0]] = name
        self.inside |= dict.fromkeys(branch, branch[0])
        self.keep(branch[0])

    def free_branches(self, zones: Sequence[int] = ()) -> Iterator[list[int]]:
        """The small branches that could be set apart, best first; in some `zones`, or in any."""
        for entrance in self.small_branches:
            is_free = not self.kept[entrance] and entrance not in self.inside
            if is_free and (not zones or self.zones.zone[entrance] in zones):
                branch = self.branch(entrance)
                if self._can_seal(branch):
                    yield branch

    @cached_property
    def small_branches(self) -> list[int]:
        """Places behind a free door with few rooms beyond, the best first."""
        zones, gates = self.zones, self.zones.directions.gates
        rooms = [int(holds > 0) for holds in self.graph.holds]
        for place in reversed(zones.order[1:]):
            rooms[zones.parent[place]] += rooms[place]
        entrances = [
            place
            for place in zones.order
            if 0 < rooms[place] <= MOST_ROOMS_IN_A_SIDE_AREA
            and not self.kept[place]
            and zones.door[place] != TERRAIN
            and zones.zone[zones.parent[place]] == zones.zone[place]
            and place not in zones.extra
        ]
        if gates or self.toll_entrances:
            tree = ((zones.parent[p], zones.door[p], p) for p in entrances)
            entrances = [way[2] for way in tree if zones.directions.is_plain(way)]
        return sorted(
            self.chance.shuffled(entrances), key=lambda p: (p not in self.graph.aside, rooms[p])
        )

    def branch(self, entrance: int) -> list[int]:
        places = [entrance]
        for place in places:
            places += self.children[place]
        return places

    def _can_seal(self, branch: Sequence[int]) -> bool:
        """Whether each other way into a branch can be walled up, or made a way out only."""
        zones, inside, entrance = self.zones, set(branch), branch[0]
        for place in branch:
            is_taken = place in self.inside or place in zones.directions.touching
            if is_taken or not inside.issuperset(zones.edges.touching.get(place, ())):
                return False
            for _, door, other in zones.edges.exits[place]:
                if other in inside or door == zones.door[entrance] or door in self.graph.wallable:
                    continue
                if not self.may_leave(place, other):
                    return False
        return True

    def may_leave(self, place: int, other: int) -> bool:
        """Whether a side area may have a way out to `other`, where the player has been before."""
        zones = self.zones
        is_sealed = other in self.inside and self.inside[other] not in self.around(place)
        is_known = other not in zones.extra and UNCLAIMED != zones.zone[other] <= zones.zone[place]
        return is_known and not is_sealed and other not in zones.directions.tolls
