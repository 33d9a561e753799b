"""Cutting a frame into zones, one behind each lock.

Zone 0 holds the start and the last zone the goal. What opens a zone lies in the zone before it,
so every play opens them in the same order, whatever it skips on the way. A zone lies on the
spine, the way from the start to the goal, or beside it:

    [0]══1══[1]══3══[3]══4══[4 goal]
     ║
     2       what opens zone 2 lies in zone 1,
     ║       and what opens zone 3 in zone 2
    [2]

Each place is claimed from a `parent`, by a way that can be walked back, and those ways make a
tree. Terrain that an ability opens is claimed for that ability's zone as soon as it is seen.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.graphs import strong_components
from latchwork.planning.edges import TERRAIN, Exit, PlaceEdges
from latchwork.planning.lock_order import ZoneLock

UNCLAIMED = -1


class Claim(NamedTuple):
    """A place for a zone. It is `extra` if no plan may count on it."""

    zone: int
    extra: bool
    place: int
    parent: int


class Zones:
    """Which `zone` each place is in, and the `parent` and `door` through which it was claimed."""

    def __init__(self, ways: PlaceEdges, latches: Sequence[ZoneLock]) -> None:
        frame = ways.frame
        self.ways, self.frame, self.latches, self.last = ways, frame, latches, ways.last
        self.zone = [UNCLAIMED] * ways.size
        self.parent = [UNCLAIMED] * ways.size
        self.door = [TERRAIN] * ways.size
        self.order: list[int] = []
        """The claimed places, each after its parent."""
        self.extra: set[int] = set()
        """Places that a player may never get to, or back to. Nothing that is needed lies there."""
        self.members: list[list[int]] = [[] for _ in latches]
        self.shelves: list[list[int]] = [[] for _ in latches]
        """The places of each zone in which a needed item may lie."""
        self.frontier: list[list[Exit]] = [[] for _ in latches]
        self.reserved: set[int] = set()
        """The spine's places, which only a walk along the spine may claim."""
        self.pits: dict[int, set[int]] = {}
        """The bottom of a zone's pit, in or beyond which the next ability must lie."""
        self.ability_zones = [z for z, latch in enumerate(latches) if latch.kind == "ability"]
        self.shelf = [holds > 0 for holds in frame.holds]
        for place in (*frame.aside, frame.goal):
            self.shelf[place] = False

    def enter(self, way: Exit, zone: int, *, on_spine: bool = False, leap: bool = False) -> bool:
        """Claim a place, and all that its terrain leads to, unless that would be unsound.

        A zone may have one pit that only the next ability gets out of, which then lies there.
        Before the last zone, only a `leap` passes a point of no return.
        """
        source, door, place = way
        extra = source in self.extra
        if place not in self.ways.slopes:
            if allowed := self._may_claim(place, zone, on_spine):
                self._claim(place, zone, extra, source, door)
            return allowed
        claims, pit, final = self._spread(Claim(zone, extra, place, source))
        if not claims or not all(
            self._may_claim(c.place, c.zone, on_spine and not c.extra) for c in claims
        ):
            return False
        if pit or final:
            bottom = self._bottom([claim for claim in claims if claim.zone == zone])
            if pit and not final and any(self.shelf[place] for place in bottom):
                self.pits[zone] = bottom
            elif leap and bottom and not pit and zone not in self.pits:
                claims = self._leave_behind(claims, bottom)
            else:
                return False
        for c in claims:
            self._claim(c.place, c.zone, c.extra, c.parent, door if c.place == place else TERRAIN)
        return True

    def _may_claim(self, place: int, zone: int, on_spine: bool) -> bool:
        return (on_spine or place not in self.reserved) and (
            zone >= self.ways.not_before.get(place, 0)
        )

    def _spread(self, first: Claim) -> tuple[list[Claim], bool, bool]:
        """What terrain leads to, earliest first; whether by a pit; and by a point of no return.

        There are no claims if the player could be stranded, or could slip into a later zone.
        """
        claims: dict[int, Claim] = {}
        queue, pit, final = [first], False, False
        may_fall = first.zone not in self.pits and first.zone + 1 in self.ability_zones
        while queue:
            zone, extra, place, _ = claim = heappop(queue)
            if claims.setdefault(place, claim) is not claim:
                continue
            for slope in self.ways.slopes.get(place, ()):
                arrival, claimed = max(zone, slope.opens), self.zone[slope.target]
                doubtful = extra or slope.sure > arrival
                falls = zone < slope.safe
                leaps = slope.final and arrival < self.last and not extra
                if claimed > arrival or (falls and not (may_fall and slope.safe == first.zone + 1)):
                    return [], False, False
                if (falls or leaps) and (doubtful or claimed != UNCLAIMED or arrival > first.zone):
                    return [], False, False
                pit, final = pit or falls, final or leaps
                if claimed == UNCLAIMED and slope.target not in claims:
                    heappush(queue, Claim(arrival, doubtful, slope.target, place))
        return list(claims.values()), pit, final

    def _leave_behind(self, claims: Sequence[Claim], bottom: set[int]) -> list[Claim]:
        """Count on nothing that lies before a point of no return."""
        self.extra.update(self.order)
        for frontier in self.frontier:
            frontier.clear()
        for shelves in self.shelves[claims[0].zone :]:
            shelves.clear()
        for claim in claims:
            if claim.parent in bottom:
                bottom.add(claim.place)
        return [c if c.place in bottom else c._replace(extra=True) for c in claims]

    def _bottom(self, claims: Sequence[Claim]) -> set[int]:
        """The places in which every fall ends, if they all lead to each other."""
        zone, places = claims[0].zone, {claim.place for claim in claims if not claim.extra}
        onward = {
            place: [s.target for s in self.ways.slopes.get(place, ()) if s.sure <= zone]
            for place in sorted(places)
        }
        part = strong_components(onward)
        left = {part[a] for a, targets in onward.items() for b in targets if part[a] != part[b]}
        ends = set(part.values()) - left
        bottom = {place for place in places if part[place] in ends}
        return bottom if len(ends) == 1 else set()

    def _claim(self, place: int, zone: int, extra: bool, parent: int, door: int) -> None:
        self.zone[place], self.parent[place], self.door[place] = zone, parent, door
        self.order.append(place)
        self.members[zone].append(place)
        if extra:
            self.extra.add(place)
        else:
            self.frontier[zone] += self.ways.exits[place]
            if self.shelf[place]:
                self.shelves[zone].append(place)

    def way_back(self, place: int) -> Iterator[int]:
        """A place, its parent and so on, as far as they are in one zone."""
        zone = self.zone[place]
        while place != UNCLAIMED and self.zone[place] == zone:
            yield place
            place = self.parent[place]

    def used(self) -> list[int]:
        """The zones that have places. A key that found no place on the way has none."""
        return [zone for zone, members in enumerate(self.members) if members]

    def abilities_after(self, zone: int) -> list[int]:
        """The later zones that an ability opens."""
        return [later for later in self.ability_zones if later > zone]

    def claim_the_rest(self, doorless: Collection[str]) -> None:
        """Let each pocket that is left join a zone beside it: a later one if its terrain asks."""
        zone, exits = self.zone, self.ways.exits
        ways = [way for frontier in self.frontier for way in frontier if zone[way[2]] == UNCLAIMED]
        queue = deque(ways + [way for place in sorted(self.extra) for way in exits[place]])
        while queue:
            way = queue.popleft()
            if zone[way[2]] == UNCLAIMED:
                known, beside = len(self.order), zone[way[0]]
                later = self.abilities_after(beside)
                fences = (z for z in later if self.latches[z].name not in doorless)
                if any(self.enter(way, z) for z in (beside, *fences)):
                    for place in self.order[known:]:
                        queue += [way for way in exits[place] if zone[way[2]] == UNCLAIMED]
