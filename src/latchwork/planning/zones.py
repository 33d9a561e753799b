"""Cutting a graph into zones, one behind each lock.

Zone 0 holds the start and the last zone the goal. What opens a zone lies in the zone before it,
so every play opens them in the same order, whatever it skips on the way. A zone lies on the
critical path, which leads from the start to the goal, or beside it:

    [0]══1══[1]══3══[3]══4══[4 goal]
     ║
     2       what opens zone 2 lies in zone 1,
     ║       and what opens zone 3 in zone 2
    [2]

A gate of a role or an area belongs to the zone of the last item that it needs.

Each place is claimed from a `parent`, by an edge that can be walked back, and those edges make a
tree. Terrain that an ability opens is claimed for that ability's zone as soon as it is seen.
"""

from collections.abc import Iterable, Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from latchwork.errors import Setback
from latchwork.graphs import strong_components
from latchwork.logic.requirements import ALWAYS, Requirement, all_of
from latchwork.planning.legs import Legs
from latchwork.planning.place_graph import NO_PLACE, TERRAIN, Exit

UNCLAIMED = NO_PLACE


class Claim(NamedTuple):
    """A place for a zone. It is `extra` if no plan may count on it."""

    zone: int
    extra: bool
    place: int
    parent: int


class Zones:
    """Which `zone` each place is in, and the `parent` and `door` through which it was claimed."""

    def __init__(self, legs: Legs) -> None:
        edges, self.legs, self.directions = legs.edges, legs, legs.edges.directions
        graph, locks = edges.graph, edges.locks
        self.edges, self.graph, self.locks, self.last = edges, graph, locks, edges.last
        self.zone = [UNCLAIMED] * edges.size
        self.parent = [UNCLAIMED] * edges.size
        self.door = [TERRAIN] * edges.size
        self.entrances: dict[int, Requirement] = {}
        """What each door into a new zone needs, besides its gate or key."""
        self.previous = list(range(-1, self.last))
        """The zone before each. It skips the zones of keys that found no door."""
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
        """The places of the legs, and those left for last. Only a walk `on_path` may claim them."""
        self.pits: dict[int, set[int]] = {}
        """The bottom of a zone's pit, in or beyond which the next ability must lie."""
        self.ability_zones = [
            zone for zone, lock in enumerate(locks) if lock.kind == "ability" and not lock.early
        ]
        """The zones that an ability opens which lies in the zone before."""
        self.holds_items = [holds > 0 for holds in graph.holds]
        """Whether a needed item may lie in each place."""
        directions = self.directions
        ways = (place for lock in locks for way in lock.ways for _, _, place in way[:-1])
        for place in (*graph.aside, graph.goal, *directions.barred, *directions.touching, *ways):
            self.holds_items[place] = False

    def crossing(self, way: Exit, zone: int) -> Requirement | None:
        """What a door from an earlier zone must need, besides its gate or key, to open this zone.

        It is None if the door cannot be a way in.
        """
        source, door, place = way
        lock, is_next = self.locks[zone], self.zone[source] >= self.previous[zone]
        if lock.kind == "key":
            is_free = not (self.members[zone] or self.directions.is_toll_door(door))
            return ALWAYS if is_next and is_free else None
        gate = self.edges.gates.get((door, place))
        is_gate = gate is not None and gate.opens == zone
        before = ALWAYS if is_next or not lock.early else self.proof_of(self.previous[zone])
        if before is None or (lock.doorless and not is_gate):
            return None
        return before if is_gate else all_of(before, lock.needs)

    def proof_of(self, zone: int) -> Requirement | None:
        """What a door may need, and only a player holds who can get into a zone."""
        lock = self.locks[zone]
        if lock.kind == "key" or lock.doorless:
            return None
        before = self.proof_of(self.previous[zone]) if lock.early else ALWAYS
        return None if before is None else all_of(before, lock.needs)

    def enter(
        self,
        way: Exit,
        zone: int,
        *,
        on_path: bool = False,
        no_return: bool = False,
        extra: bool = False,
    ) -> bool:
        """Claim a place, and all that its terrain leads to, unless that would be unsound.

        A zone may have one pit that only the next ability gets out of, which then lies there.
        Before the last zone, a point of no return is passed only with `no_return`. A gate that is
        not surely open yet is passed only to claim `extra` places.
        """
        source, door, place = way
        gates, needs = self.edges.gates, None
        if gates and not extra and (gate := gates.get((door, place))) and gate.sure > zone:
            return False
        if door != TERRAIN and zone != self.zone[source]:
            needs = self.crossing(way, zone)
            if needs is None:
                return False
        extra = extra or source in self.extra
        if place in self.edges.terrain_edges:
            first = Claim(zone, extra, place, source)
            entered = self._enter_terrain(first, door, on_path, no_return)
        elif entered := self.may_claim(place, zone, on_path):
            self._claim(place, zone, extra, source, door)
        elif place in self.graph.gives:
            self.refused.add(place)
        if entered and needs is not None:
            self.entrances[door] = needs
        return entered

    def _enter_terrain(self, first: Claim, door: int, on_path: bool, no_return: bool) -> bool:
        zone, place = first.zone, first.place
        claims, pit, final = self._spread(first)
        allowed = all(self.may_claim(c.place, c.zone, on_path and not c.extra) for c in claims)
        if not (claims and allowed):
            self.refused.add(place)
            return False
        if pit or final:
            bottom = self._bottom([claim for claim in claims if claim.zone == zone])
            if pit and not final and self._may_hold_next(zone, bottom):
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

    def no_place_for(self, name: str) -> Setback:
        if self.directions.barred:
            return self.setback("planning.no_place_allowed", name)
        return self.setback("planning.no_place_before_lock", name)

    def _may_hold_next(self, zone: int, places: set[int]) -> bool:
        """Whether the next ability could lie in one of some places."""
        if homes := self.legs.housed.get(zone + 1):
            return places.issuperset(homes)
        return any(self.holds_items[place] for place in places)

    def may_claim(self, place: int, zone: int, on_path: bool) -> bool:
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
        """The later zones whose ability a door may need, as a sign that the player got so far."""
        return [z for z in self.ability_zones if z > zone and not self.locks[z].doorless]

    def claim_the_rest(self, last: set[int]) -> None:
        """Let each place that is left join a zone. The `last` join the latest zone beside them."""
        zone, exits = self.zone, self.edges.exits
        self.reserved = last
        ways = [way for frontier in self.frontier for way in frontier]
        self._claim_all([*ways, *(way for place in sorted(self.extra) for way in exits[place])])
        if not last:
            return
        self.reserved = set()
        ways = [(other, door, place) for place in sorted(last) for _, door, other in exits[place]]
        ways = [way for way in ways if zone[way[0]] != UNCLAIMED and way[0] != self.graph.goal]
        ways.sort(key=lambda way: (way[0] in self.extra, -zone[way[0]]))
        self._claim_all(ways, extra=True)

    def _claim_all(self, ways: Iterable[Exit], *, extra: bool = False) -> None:
        zone, exits, order, queue = self.zone, self.edges.exits, self.order, list(ways)
        for way in queue:
            if zone[way[2]] == UNCLAIMED:
                known = len(order)
                self._join_any_zone(way, extra)
                for place in order[known:]:
                    queue += exits[place]

    def _join_any_zone(self, way: Exit, extra: bool) -> bool:
        """Claim a place for the zone beside it, or for a later one if its gate or terrain asks."""
        beside = self.zone[way[0]]
        if self.enter(way, beside, extra=extra):
            return True
        if gate := self.edges.gates.get(way[1:]):
            is_lock = beside < gate.opens == gate.sure <= self.last
            if is_lock and self.crossing(way, gate.sure) is ALWAYS and self.enter(way, gate.sure):
                return True
            if self.enter(way, beside, extra=True):
                return True
            extra = True
        return any(self.enter(way, later, extra=extra) for later in self.abilities_after(beside))
