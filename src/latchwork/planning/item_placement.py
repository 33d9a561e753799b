"""Where items and switches lie, and the side areas that optional items and spare keys open."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from latchwork.chance import Chance
from latchwork.graphs import reached
from latchwork.logic.requirements import may_be_met
from latchwork.planning.edges import TERRAIN
from latchwork.planning.progression import KEY, MAX_COUNT, TREASURE, Progression
from latchwork.planning.zones import UNCLAIMED, Zones

MOST_ROOMS_IN_A_SIDE_AREA = 4


class ItemPlacement:
    """Things put into zones. Each method takes only places that the earlier ones left."""

    def __init__(self, zones: Zones, chance: Chance) -> None:
        self.zones, self.graph, self.chance = zones, zones.graph, chance
        self.space = list(zones.graph.holds)
        self.space[zones.graph.goal] = 0
        self.items: list[tuple[int, str]] = []
        self.switches: list[tuple[int, str]] = []
        self.target = {zones.last: zones.graph.goal}
        """The place that the player must get to in each zone."""
        self.entrances: dict[int, str] = {}
        """The first place of each side area, and the optional item or key that opens it."""
        self.area: dict[int, int] = {}
        """The entrance of the side area that a place is in."""
        self.children: list[list[int]] = [[] for _ in zones.zone]
        for place in zones.order[1:]:
            self.children[zones.parent[place]].append(place)
        self.kept = [False] * len(zones.zone)
        """Places on the way to something, which no side area may take."""
        self.keep(zones.graph.goal)
        self.candidates: list[int] | None = None

    def keep(self, place: int) -> None:
        while place != UNCLAIMED and not self.kept[place]:
            self.kept[place] = True
            place = self.zones.parent[place]

    def put(self, place: int, name: str, *, switch: bool = False) -> None:
        (self.switches if switch else self.items).append((place, name))
        self.space[place] -= 1
        self.keep(place)

    def dead_end(self, place: int) -> bool:
        return not self.children[place] and len(self.zones.edges.exits[place]) <= 1

    def place_openers(self, backtracking: float) -> None:
        """Put what opens each zone into the zone before: the more backtracking, the deeper."""
        zones, chance, start = self.zones, self.chance, self.graph.start
        for zone, following in pairwise(zones.used()):
            places = zones.item_places[zone]
            if pit := zones.pits.get(zone):
                places = [place for place in places if not pit.isdisjoint(zones.way_back(place))]
            places = [place for place in places if place != start] or [start]
            places = [place for place in places if place in self.graph.marked] or places
            if chance.happens(1.6 * backtracking):
                places = [place for place in places if self.dead_end(place)] or places
            detour = self.detours(zone, zones.parent[zones.members[following][0]])
            places.sort(key=detour.__getitem__)
            rank = int((backtracking + 0.4 * chance.fraction() - 0.2) * len(places))
            place = self.target[zone] = places[max(0, min(rank, len(places) - 1))]
            lock = zones.locks[following]
            self.put(place, lock.name, switch=lock.kind == "switch")

    def detours(self, zone: int, lock: int) -> dict[int, int]:
        """How far each place of a zone lies from the way through it to the next lock."""
        zones = self.zones
        detour = dict.fromkeys(zones.way_back(lock), 0)
        for place in zones.members[zone]:
            if place not in detour:
                detour[place] = detour.get(zones.parent[place], -1) + 1
        return detour

    def place_extras(self, progression: Progression, has: Collection[str]) -> None:
        """Give each optional item and spare key a side area, and scatter the rewards."""
        zones = self.zones
        keys = sum(zones.locks[zone].kind == "key" for zone in zones.used())
        prizes: list[int] = []
        for name in [KEY] * (progression.keys - keys) + list(progression.optional):
            if name in progression.optional:
                guarded = self.behind_terrain(name, [*has, *progression.optional])
                unused = [place for place in guarded if place not in prizes]
                prize = self.optional_area(name, unused)
            else:
                prize = self.side_area(name, spent=True)
            if prize is None:
                raise zones.setback("planning.no_dead_end", name)
            prizes.append(prize)
        if progression.optional:
            places = [p for p in zones.order if p not in self.area and p not in zones.extra]
            self.scatter(progression.optional, places, opens=True)
        names = [name for name, count in sorted(progression.rewards.items()) for _ in range(count)]
        rewards = self.chance.shuffled(names)
        for place in prizes:
            self.put(place, rewards.pop() if rewards else TREASURE)
        if rewards:
            self.scatter(rewards, zones.order)

    def optional_area(self, name: str, guarded: Sequence[int]) -> int | None:
        """The place for an optional item's prize. Terrain is the lock if it guards a good place."""
        graph = self.graph
        good = [place for place in guarded if place in graph.marked or place in graph.aside]
        prize = None if good else self.side_area(name)
        if prize is None and guarded:
            just_behind = [place for place in good if place in self.zones.edges.touching]
            prize = self.chance.pick(just_behind or good or guarded)
            self.keep(prize)
        return prize

    def behind_terrain(self, name: str, others: Collection[str]) -> list[int]:
        """The places for a prize that terrain keeps from a player who has everything but `name`."""
        zones, graph = self.zones, self.graph
        if not zones.extra:
            return []
        drawn = (item for items in graph.gives.values() for item in items)
        held = dict.fromkeys([*others, *drawn, *(lock.name for lock in zones.locks)], MAX_COUNT)
        held[name] = 0
        onward = graph.onward(arc for arc in graph.arcs if may_be_met(arc.needs, held))
        free = reached([graph.start], onward.__getitem__)
        guarded: set[int] = set()
        for place in zones.order[1:]:
            parent = zones.parent[place]
            # The player must be able to come back to the terrain, once they have the item.
            if place not in free and (parent in guarded or parent not in zones.extra):
                guarded.add(place)
        return [place for place in sorted(guarded) if self.space[place] > 0]

    def scatter(self, names: Sequence[str], places: Sequence[int], *, opens: bool = False) -> None:
        """Spread items over the best places: empty ones, and not just beside the start or goal."""
        graph, zones, todo = self.graph, self.zones, list(reversed(names))
        ends = graph.start, zones.parent[graph.goal]
        places = sorted(
            self.chance.shuffled(places),
            key=lambda place: (
                self.space[place] < graph.holds[place] or place in ends,
                place not in graph.aside,
                # What opens something is of little use once the way to the goal is open.
                opens and zones.zone[place] == zones.last,
                place not in graph.marked,
                not self.dead_end(place),
            ),
        )
        while todo:
            free = [place for place in places if self.space[place] > 0]
            if not free:
                raise graph.setback("planning.no_place_left", places, name=todo[-1])
            for place in free[: len(todo)]:
                self.put(place, todo.pop())

    def side_area(self, name: str, *, spent: bool = False) -> int | None:
        """Set a small branch apart, to be locked by `name`. Returns the place for its prize.

        A key that is `spent` is put into the zone outside its own door. Then a player can get a key
        for every door that they can reach, and cannot waste one.
        """
        if self.candidates is None:
            self.candidates = self.small_branches()
        zones = self.zones
        while self.candidates:
            entrance = self.candidates.pop()
            if self.kept[entrance] or entrance in self.area:
                continue
            branch = self.branch(entrance)
            if not self.can_seal(branch):
                continue
            if spent:
                item_places = [
                    place
                    for place in zones.item_places[zones.zone[entrance]]
                    if self.space[place] > 0 and place not in branch and place not in self.area
                ]
                if not item_places:
                    continue
                # A place on the way to something else costs no dead end that a later key needs.
                outside = [place for place in item_places if self.kept[place]]
                self.scatter([name], outside or item_places)
            self.entrances[entrance] = name
            self.area |= dict.fromkeys(branch, entrance)
            self.keep(entrance)
            return next(place for place in reversed(branch) if self.space[place] > 0)
        return None

    def small_branches(self) -> list[int]:
        """Places behind a free door with few rooms beyond, the best last."""
        zones = self.zones
        rooms = [int(space > 0) for space in self.space]
        for place in reversed(zones.order[1:]):
            rooms[zones.parent[place]] += rooms[place]
        entrances = [
            place
            for place in zones.order
            if 0 < rooms[place] <= MOST_ROOMS_IN_A_SIDE_AREA
            and zones.door[place] != TERRAIN
            and zones.zone[zones.parent[place]] == zones.zone[place]
            and place not in zones.extra
        ]
        return sorted(
            self.chance.shuffled(entrances), key=lambda p: (p not in self.graph.aside, -rooms[p])
        )

    def branch(self, entrance: int) -> list[int]:
        places = [entrance]
        for place in places:
            places += self.children[place]
        return places

    def can_seal(self, branch: Sequence[int]) -> bool:
        """Whether each other way into a branch can be walled up, or made a way out only."""
        zones, inside, entrance = self.zones, set(branch), branch[0]
        for place in branch:
            if not inside.issuperset(zones.edges.touching.get(place, ())):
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
        sealed = other in self.area or other in zones.extra
        return not sealed and UNCLAIMED != zones.zone[other] <= zones.zone[place]
