"""Cutting a graph into zones, one behind each lock.

Zone 0 holds the start and the last zone the goal. What opens a zone lies in the zone before it,
so every play opens them in the same order, whatever it skips on the way. A zone lies on the
critical path, which leads from the start to the goal, or beside it:

    [0]══1══[1]══3══[3]══4══[4 goal]
     ║
     2       what opens zone 2 lies in zone 1,
     ║       and what opens zone 3 in zone 2
    [2]

Each place is claimed from a `parent`, by an edge that can be walked back, and those edges make a
tree. Terrain that an ability opens is claimed for that ability's zone as soon as it is seen.
"""

from collections import deque
from collections.abc import Collection, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.errors import Setback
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

    def __init__(self, edges: PlaceEdges, locks: Sequence[ZoneLock]) -> None:
        graph = edges.graph
        self.edges, self.graph, self.locks, self.last = edges, graph, locks, edges.last
        self.zone = [UNCLAIMED] * edges.size
        self.parent = [UNCLAIMED] * edges.size
        self.door = [TERRAIN] * edges.size
        self.order: list[int] = []
        """The claimed places, each after its parent."""
        self.extra: set[int] = set()
        """Places that a player may never get to, or back to. Nothing that is needed lies there."""
        self.members: list[list[int]] = [[] for _ in locks]
        self.item_places: list[list[int]] = [[] for _ in locks]
        """The places of each zone in which a needed item may lie."""
        self.frontier: list[list[Exit]] = [[] for _ in locks]
        self.refused: set[int] = set()
        """Places whose terrain or drawn items kept a zone out. Failures blame their rooms."""
        self.reserved: set[int] = set()
        """The places of the critical path. Only a walk along that path may claim them."""
        self.pits: dict[int, set[int]] = {}
        """The bottom of a zone's pit, in or beyond which the next ability must lie."""
        self.ability_zones = [z for z, lock in enumerate(locks) if lock.kind == "ability"]
        self.holds_items = [holds > 0 for holds in graph.holds]
        """Whether a needed item may lie in each place."""
        for place in (*graph.aside, graph.goal):
            self.holds_items[place] = False

    def enter(
        self, way: Exit, zone: int, *, on_path: bool = False, no_return: bool = False
    ) -> bool:
        """Claim a place, and all that its terrain leads to, unless that would be unsound.

        A zone may have one pit that only the next ability gets out of, which then lies there.
        Before the last zone, a point of no return is passed only with `no_return`.
        """
        source, door, place = way
        extra = source in self.extra
        if place not in self.edges.terrain_edges:
            if allowed := self._may_claim(place, zone, on_path):
                self._claim(place, zone, extra, source, door)
            elif place in self.graph.gives:
                self.refused.add(place)
            return allowed
        claims, pit, final = self._spread(Claim(zone, extra, place, source))
        allowed = all(self._may_claim(c.place, c.zone, on_path and not c.extra) for c in claims)
        if not (claims and allowed):
            self.refused.add(place)
            return False
        if pit or final:
            bottom = self._bottom([claim for claim in claims if claim.zone == zone])
            if pit and not final and any(self.holds_items[place] for place in bottom):
                self.pits[zone] = bottom
            elif no_return and bottom and not pit and zone not in self.pits:
                claims = self._leave_behind(claims, bottom)
            else:
                self.refused.add(place)
                return False
        for c in claims:
            self._claim(c.place, c.zone, c.extra, c.parent, door if c.place == place else TERRAIN)
        return True

    def setback(self, code: str, name: str) -> Setback:
        """A failure to find space for a lock or an item. The rooms that were refused are blamed."""
        return self.graph.setback(code, self.refused, name=name)

    def _may_claim(self, place: int, zone: int, on_path: bool) -> bool:
        return (on_path or place not in self.reserved) and (
            zone >= self.edges.not_before.get(place, 0)
        )

    def _spread(self, first: Claim) -> tuple[list[Claim], bool, bool]:
        """What terrain leads to, earliest first; whether it has a pit; and a point of no return.

        There are no claims if the player could get stuck, or could get early into a later zone.
        """
        claims: dict[int, Claim] = {}
        queue, pit, final = [first], False, False
        may_fall = first.zone not in self.pits and first.zone + 1 in self.ability_zones
        while queue:
            zone, extra, place, _ = claim = heappop(queue)
            if claims.setdefault(place, claim) is not claim:
                continue
            for edge in self.edges.terrain_edges.get(place, ()):
                arrival, claimed = max(zone, edge.opens), self.zone[edge.target]
                doubtful = extra or edge.sure > arrival
                falls = zone < edge.safe
                is_final = edge.final and arrival < self.last and not extra
                next_ability_gets_out = may_fall and edge.safe == first.zone + 1
                if claimed > arrival or (falls and not next_ability_gets_out):
                    return [], False, False
                is_new_and_sure = claimed == UNCLAIMED and arrival <= first.zone and not doubtful
                if (falls or is_final) and not is_new_and_sure:
                    return [], False, False
                pit, final = pit or falls, final or is_final
                if claimed == UNCLAIMED and edge.target not in claims:
                    heappush(queue, Claim(arrival, doubtful, edge.target, place))
        return list(claims.values()), pit, final

    def _leave_behind(self, claims: Sequence[Claim], bottom: set[int]) -> list[Claim]:
        """Count on nothing that lies before a point of no return."""
        self.extra.update(self.order)
        for frontier in self.frontier:
            frontier.clear()
        for item_places in self.item_places[claims[0].zone :]:
            item_places.clear()
        for claim in claims:
            if claim.parent in bottom:
                bottom.add(claim.place)
        return [c if c.place in bottom else c._replace(extra=True) for c in claims]

    def _bottom(self, claims: Sequence[Claim]) -> set[int]:
        """The places in which every fall ends, if they all lead to each other."""
        zone, places = claims[0].zone, {claim.place for claim in claims if not claim.extra}
        onward = {
            place: [s.target for s in self.edges.terrain_edges.get(place, ()) if s.sure <= zone]
            for place in sorted(places)
        }
        component = strong_components(onward)
        left = {component[a] for a in onward for b in onward[a] if component[a] != component[b]}
        ends = set(component.values()) - left
        bottom = {place for place in places if component[place] in ends}
        return bottom if len(ends) == 1 else set()

    def _claim(self, place: int, zone: int, extra: bool, parent: int, door: int) -> None:
        self.zone[place], self.parent[place], self.door[place] = zone, parent, door
        self.order.append(place)
        self.members[zone].append(place)
        if extra:
            self.extra.add(place)
        else:
            self.frontier[zone] += self.edges.exits[place]
            if self.holds_items[place]:
                self.item_places[zone].append(place)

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
        """Let each place that is left join a zone beside it, or a later one if its terrain asks."""
        zone, exits = self.zone, self.edges.exits
        queue = deque(way for frontier in self.frontier for way in frontier)
        queue += (way for place in sorted(self.extra) for way in exits[place])
        while queue:
            way = queue.popleft()
            if zone[way[2]] == UNCLAIMED:
                known, beside = len(self.order), zone[way[0]]
                later = self.abilities_after(beside)
                lockable = (z for z in later if self.locks[z].name not in doorless)
                if any(self.enter(way, z) for z in (beside, *lockable)):
                    for place in self.order[known:]:
                        queue += [way for way in exits[place] if zone[way[2]] == UNCLAIMED]
