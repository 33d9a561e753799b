"""Choosing where each zone begins and how far it spreads."""

from collections.abc import Collection, Sequence

from latchwork.chance import Chance
from latchwork.planning.edges import TERRAIN, PlaceEdges
from latchwork.planning.lock_order import ZoneLock, draw_lock_order
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import Progression
from latchwork.planning.zones import UNCLAIMED, Zones


def cut_zones(
    graph: PlaceGraph, progression: Progression, has: Collection[str], chance: Chance
) -> Zones:
    """Zones for every ability and switch, and for as many keys as fit on the way."""
    locks = draw_lock_order(progression, chance)
    edges = PlaceEdges(graph, locks, has, progression.optional)
    doors = sum(door != TERRAIN for _, door, _ in edges.critical_path)
    planned = len(locks)
    while locks[-1].kind == "key" and _zones_on_path(locks) > doors:
        locks.pop()
    if len(locks) < planned:
        edges = PlaceEdges(graph, locks, has, progression.optional)
    zones = Zones(edges, locks)
    _Zoning(zones, progression, chance).run()
    return zones


def _zones_on_path(locks: Sequence[ZoneLock]) -> int:
    """How many of the last zones must lie on the critical path.

    The goal's does. A key door leads out of the zone that holds its key, so that no key can be
    spent too soon, which binds the zone before a bound key door as well.
    """
    count = 1
    while locks[-count].kind == "key":
        count += 1
    return min(count, len(locks) - 1)


def _gates_on(edges: PlaceEdges) -> dict[int, int]:
    """For each zone whose ability opens terrain on the path, how many doors lie beyond that."""
    gates, doors = {}, 0
    for source, door, target in reversed(edges.critical_path):
        if door == TERRAIN:
            gates[min(s.sure for s in edges.terrain_edges[source] if s.target == target)] = doors
        else:
            doors += 1
    return gates


class _Zoning:
    def __init__(self, zones: Zones, progression: Progression, chance: Chance) -> None:
        self.zones, self.progression, self.chance = zones, progression, chance
        critical_path = zones.edges.critical_path
        zones.reserved.update(place for _, _, place in critical_path)
        self.ahead = [way for way in reversed(critical_path) if way[1] != TERRAIN]
        """The critical path's doors that are still to be passed, the next one last."""
        self.gates = _gates_on(zones.edges)
        self.bound = _zones_on_path(zones.locks)
        self.beside = sum(zones.holds_items) - sum(
            zones.holds_items[place] for place in zones.reserved
        )
        """How many places for items are left off the path, less those kept for side areas."""
        keys = sum(lock.kind == "key" for lock in zones.locks)
        self.beside -= len(progression.optional) + progression.keys - keys
        # With no ability to climb back by, one-way passages go on the last stretch to the goal.
        self.tail = 0 if progression.abilities else progression.one_way

    def run(self) -> None:
        zones = self.zones
        if not zones.enter(
            (UNCLAIMED, TERRAIN, zones.graph.start), 0, on_path=True, no_return=True
        ):
            raise zones.graph.setback("planning.unsafe_start", [zones.graph.start])
        self.beside -= len(zones.item_places[0])
        previous = 0
        for zone in range(zones.last):
            if zone == 0 or self.begin(zone, previous):
                self.spread(zone)
                previous = zone
        if not self.finish(previous):
            name = zones.locks[-1].name
            raise zones.setback("planning.no_goal_door", name)
        zones.reserved.clear()
        zones.claim_the_rest(self.progression.by_terrain)

    def begin(self, zone: int, previous: int) -> bool:
        """Give a zone its first place. Only a key may fail to find one: it gets a side area."""
        zones, lock = self.zones, self.zones.locks[zone]
        later, linearity = zones.last - zone, self.progression.linearity
        if lock.name in self.progression.by_terrain:
            self.seek_gate(zone)
        gated = bool(zones.item_places[zone] or zones.frontier[zone])
        if gated and later >= self.bound:
            return True
        sources = [previous] if lock.kind == "key" else self.sources(zone)
        if later < self.bound:
            opened = self.enter_along_path(zone, sources) or gated
        elif self.beside <= 0 or zone + 1 in self.gates or self.chance.happens(linearity):
            opened = self.enter_along_path(zone, sources) or self.enter_beside_path(zone, sources)
        else:
            opened = self.enter_anywhere(zone, sources)
        opened = opened or self.enter_along_path(zone, sources, no_return=True)
        if not opened and lock.kind != "key":
            raise zones.setback("planning.no_room_to_lock", lock.name)
        return opened

    def seek_gate(self, zone: int) -> None:
        """Let the zones so far spread until terrain leads to a place for an item in this one."""
        sources = range(zone, -1, -1)
        while not self.zones.item_places[zone]:
            if not any(self.flood(s, s) or self.enter_along_path(s, (s,)) for s in sources):
                name = self.zones.locks[zone].name
                raise self.zones.setback("planning.no_terrain_lock", name)

    def sources(self, zone: int) -> list[int]:
        """The zones that a zone may open from, best first. An old one sends the player back."""
        newest_first = list(range(zone - 1, -1, -1))
        if self.chance.happens(self.progression.backtracking):
            return self.chance.shuffled(newest_first)
        return newest_first

    def enter_along_path(
        self, zone: int, sources: Collection[int], *, no_return: bool = False
    ) -> bool:
        """Pass the path's next door, if it is in one of `sources` and no later zone needs it."""
        zones, ahead = self.zones, self.ahead
        while ahead and zones.zone[ahead[-1][2]] != UNCLAIMED:
            ahead.pop()
        # The last door need not be kept, since only the last zone can claim the goal.
        kept = min(self.bound, zones.last - zone)
        if kept > 1 and len(ahead) <= kept:
            return False
        if not ahead or zones.zone[ahead[-1][0]] not in sources:
            return False
        if entered := zones.enter(ahead[-1], zone, on_path=True, no_return=no_return):
            ahead.pop()
        return entered

    def enter_beside_path(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the critical path."""
        return any(self.flood(source, zone) for source in sources)

    def enter_anywhere(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the critical path, or else on it."""
        return self.enter_beside_path(zone, sources) or self.enter_along_path(zone, sources)

    def flood(self, source: int, zone: int, wanted: int = 0) -> bool:
        """Claim for a zone what lies behind a door of `source`, special paths excepted.

        It goes on through more doors while the zone has fewer than `wanted` places for items.
        """
        zones, frontier = self.zones, self.zones.frontier[source]
        below, aside, item_places = self.chance.below, zones.graph.aside, zones.item_places[zone]
        before, refused, entered = len(item_places), [], False
        while frontier and (not entered or len(item_places) < wanted):
            index = below(len(frontier))
            way, frontier[index] = frontier[index], frontier[-1]
            frontier.pop()
            if zones.zone[way[2]] != UNCLAIMED:
                continue
            if way[2] not in aside and zones.enter(way, zone):
                entered = True
            else:
                refused.append(way)
        frontier += refused
        self.beside -= len(item_places) - before
        return entered

    def spread(self, zone: int) -> None:
        """Give a zone its share of the path and of the rest, and a place for the next item."""
        zones, later = self.zones, self.zones.last - zone
        bound = min(self.bound, later)
        # How many of the later zones can be expected to lie on the critical path.
        on_path = max(bound + self.progression.linearity * (later - bound), later - self.beside)
        for _ in range(self.doors_to_pass(zone, on_path)):
            if not self.enter_along_path(zone, (zone,)):
                break
        share = (self.beside - later + on_path) / (later + 1)
        share = min(share * (0.6 + 0.8 * self.chance.fraction()), self.beside - later + bound)
        item_places = zones.item_places[zone]
        if share >= 1:
            self.flood(zone, zone, len(item_places) + int(share))
        # An item in the start room is no objective, but a small level may have no other place.
        roomy = len(self.ahead) + self.beside > later
        if item_places == [zones.graph.start] and roomy and self.chance.happens(0.9):
            self.enter_anywhere(zone, (zone,))
        # A key opens one door, but an ability or a switch can open a second.
        sources = [zone] if zones.locks[zone].kind == "key" else [zone, *range(zone)]
        while not item_places:
            if not (
                self.enter_anywhere(zone, sources)
                or self.enter_along_path(zone, sources, no_return=True)
            ):
                name = zones.locks[zone + 1].name
                raise zones.setback("planning.no_place_before_lock", name)

    def doors_to_pass(self, zone: int, on_path: float) -> int:
        """How many doors of the path a zone should pass, if `on_path` zones follow it there."""
        # A gate makes a better lock than a door, if it leaves enough rooms for the later zones.
        beyond = self.gates.get(zone + 1)
        if beyond is not None and beyond + self.beside >= self.zones.last - zone - 1:
            return len(self.ahead) - beyond
        fair = (len(self.ahead) - self.tail - on_path) / (on_path + 1)
        return int(fair * (0.5 + self.chance.fraction()) + self.chance.fraction())

    def finish(self, previous: int) -> bool:
        """Give the last zone what is left of the critical path."""
        zones, last = self.zones, self.zones.last
        sources: Collection[int] = range(last + 1)
        if zones.locks[last].kind == "key":
            if not self.enter_along_path(last, (previous,)):
                return False
            sources = (last,)
        elif zones.locks[last].name in self.progression.by_terrain:
            while any(self.enter_along_path(zone, (zone,)) for zone in sources):
                pass
        while self.enter_along_path(last, sources):
            pass
        return zones.zone[zones.graph.goal] == last and zones.graph.goal not in zones.extra
