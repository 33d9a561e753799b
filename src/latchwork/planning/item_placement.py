"""Where items and switches lie, and the side areas that optional items and spare keys open."""

from collections.abc import Sequence
from itertools import pairwise

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.planning.edges import TERRAIN
from latchwork.planning.progression import KEY, TREASURE, Progression
from latchwork.planning.zones import UNCLAIMED, Zones

MOST_ROOMS_IN_A_SIDE_AREA = 4


class ItemPlacement:
    """Things put into zones. Each method takes only places that the earlier ones left."""

    def __init__(self, zones: Zones, chance: Chance) -> None:
        self.zones, self.frame, self.chance = zones, zones.frame, chance
        self.space = list(zones.frame.holds)
        self.space[zones.frame.goal] = 0
        self.items: list[tuple[int, str]] = []
        self.switches: list[tuple[int, str]] = []
        self.target = {zones.last: zones.frame.goal}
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
        self.keep(zones.frame.goal)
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
        return not self.children[place] and len(self.zones.ways.exits[place]) <= 1

    def hide_latches(self, backtracking: float) -> None:
        """Put what opens each zone into the zone before: the more backtracking, the deeper."""
        zones, chance = self.zones, self.chance
        for zone, following in pairwise(zones.used()):
            shelves = zones.shelves[zone]
            if pit := zones.pits.get(zone):
                shelves = [place for place in shelves if not pit.isdisjoint(zones.way_back(place))]
            shelves = [place for place in shelves if place != self.frame.start] or [
                self.frame.start
            ]
            shelves = [place for place in shelves if place in self.frame.marked] or shelves
            if chance.happens(1.6 * backtracking):
                shelves = [place for place in shelves if self.dead_end(place)] or shelves
            detour = self.detours(zone, zones.parent[zones.members[following][0]])
            shelves.sort(key=detour.__getitem__)
            rank = int((backtracking + 0.4 * chance.fraction() - 0.2) * len(shelves))
            place = self.target[zone] = shelves[max(0, min(rank, len(shelves) - 1))]
            latch = zones.latches[following]
            self.put(place, latch.name, switch=latch.kind == "switch")

    def detours(self, zone: int, lock: int) -> dict[int, int]:
        """How far each place of a zone lies from the way through it to the next lock."""
        zones = self.zones
        detour = dict.fromkeys(zones.way_back(lock), 0)
        for place in zones.members[zone]:
            if place not in detour:
                detour[place] = detour.get(zones.parent[place], -1) + 1
        return detour

    def hide_extras(self, progression: Progression) -> None:
        """Give each optional item and spare key a side area, and scatter the rewards."""
        zones = self.zones
        keys = sum(zones.latches[zone].kind == "key" for zone in zones.used())
        prizes = []
        for name in [KEY] * (progression.keys - keys) + list(progression.optional):
            if (prize := self.side_area(name, spent=name not in progression.optional)) is None:
                raise Setback(f"progression: no dead end is left to lock behind {name!r}")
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

    def scatter(self, names: Sequence[str], places: Sequence[int], *, opens: bool = False) -> None:
        """Spread items over the best places: empty ones, and not just beside the start or goal."""
        frame, zones, todo = self.frame, self.zones, list(reversed(names))
        ends = frame.start, zones.parent[frame.goal]
        places = sorted(
            self.chance.shuffled(places),
            key=lambda place: (
                self.space[place] < frame.holds[place] or place in ends,
                place not in frame.aside,
                # What opens something is of little use once the way to the goal is open.
                opens and zones.zone[place] == zones.last,
                place not in frame.marked,
                not self.dead_end(place),
            ),
        )
        while todo:
            places = [place for place in places if self.space[place] > 0]
            if not places:
                raise Setback(f"progression: no room has a place left for {todo[-1]!r}")
            for place in places[: len(todo)]:
                self.put(place, todo.pop())

    def side_area(self, name: str, *, spent: bool = False) -> int | None:
        """Set a small branch apart, to be locked by `name`. Gives the place for its prize.

        A key that is `spent` is put into the zone outside its own door. Then a player has a key
        to be had for every door in sight, and cannot waste one.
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
                shelves = [
                    place
                    for place in zones.shelves[zones.zone[entrance]]
                    if self.space[place] > 0 and place not in branch and place not in self.area
                ]
                if not shelves:
                    continue
                # A place on the way to something else costs no dead end that a later key needs.
                outside = [place for place in shelves if self.kept[place]]
                self.scatter([name], outside or shelves)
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
            self.chance.shuffled(entrances), key=lambda p: (p not in self.frame.aside, -rooms[p])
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
            if not inside.issuperset(zones.ways.touching.get(place, ())):
                return False
            for _, door, other in zones.ways.exits[place]:
                if other in inside or door == zones.door[entrance] or door in self.frame.wallable:
                    continue
                if not self.may_leave(place, other):
                    return False
        return True

    def may_leave(self, place: int, other: int) -> bool:
        """Whether a side area may have a way out to `other`, which the player has had before."""
        zones = self.zones
        sealed = other in self.area or other in zones.extra
        return not sealed and UNCLAIMED != zones.zone[other] <= zones.zone[place]
