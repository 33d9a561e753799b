"""Choosing where each zone begins and how far it spreads."""

from collections.abc import Collection, Sequence

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.planning.edges import TERRAIN, PlaceEdges
from latchwork.planning.lock_order import ZoneLock, draw_lock_order
from latchwork.planning.place_graph import PlaceGraph
from latchwork.planning.progression import Progression
from latchwork.planning.zones import UNCLAIMED, Zones


def cut_zones(
    frame: PlaceGraph, progression: Progression, has: Collection[str], chance: Chance
) -> Zones:
    """Zones for every ability and switch, and for as many keys as fit on the way."""
    latches = draw_lock_order(progression, chance)
    ways = PlaceEdges(frame, latches, has, progression.optional)
    doors, drawn = sum(door != TERRAIN for _, door, _ in ways.spine), len(latches)
    while latches[-1].kind == "key" and _bound_to_spine(latches) > doors:
        latches.pop()
    if len(latches) < drawn:
        ways = PlaceEdges(frame, latches, has, progression.optional)
    zones = Zones(ways, latches)
    _Zoning(zones, progression, chance).run()
    return zones


def _bound_to_spine(latches: Sequence[ZoneLock]) -> int:
    """How many of the last zones must lie on the spine.

    The goal's does. A key door leads out of the zone that holds its key, so that no key can be
    spent too soon, which binds the zone before a bound key door as well.
    """
    count = 1
    while latches[-count].kind == "key":
        count += 1
    return min(count, len(latches) - 1)


def _gates_on(ways: PlaceEdges) -> dict[int, int]:
    """For each zone whose ability opens terrain on the spine, how many doors lie beyond that."""
    gates, doors = {}, 0
    for source, door, target in reversed(ways.spine):
        if door == TERRAIN:
            gates[min(s.sure for s in ways.slopes[source] if s.target == target)] = doors
        else:
            doors += 1
    return gates


class _Zoning:
    def __init__(self, zones: Zones, progression: Progression, chance: Chance) -> None:
        self.zones, self.progression, self.chance = zones, progression, chance
        spine = zones.ways.spine
        zones.reserved.update(place for _, _, place in spine)
        self.ahead = [way for way in reversed(spine) if way[1] != TERRAIN]
        """The spine's doors that are still to be passed, the next one last."""
        self.gates = _gates_on(zones.ways)
        self.bound = _bound_to_spine(zones.latches)
        self.beside = sum(zones.shelf) - sum(zones.shelf[place] for place in zones.reserved)
        """How many shelves are left off the spine, less those kept for side areas."""
        keys = sum(latch.kind == "key" for latch in zones.latches)
        self.beside -= len(progression.optional) + progression.keys - keys
        # With no ability to climb back by, one-way passages go on the last stretch to the goal.
        self.tail = 0 if progression.abilities else progression.one_way

    def run(self) -> None:
        zones = self.zones
        if not zones.enter((UNCLAIMED, TERRAIN, zones.frame.start), 0, on_spine=True, leap=True):
            raise Setback("the start room's terrain leads past the locks, or to a trap")
        self.beside -= len(zones.shelves[0])
        previous = 0
        for zone in range(zones.last):
            if zone == 0 or self.begin(zone, previous):
                self.spread(zone)
                previous = zone
        if not self.finish(previous):
            name = zones.latches[-1].name
            raise Setback(f"progression: no door is left to lock the goal behind {name!r}")
        zones.reserved.clear()
        zones.claim_the_rest(self.progression.by_terrain)

    def begin(self, zone: int, previous: int) -> bool:
        """Give a zone its first place. Only a key may fail to find one: it gets a side area."""
        zones, latch = self.zones, self.zones.latches[zone]
        later, linearity = zones.last - zone, self.progression.linearity
        if latch.name in self.progression.by_terrain:
            self.seek_gate(zone)
        gated = bool(zones.shelves[zone] or zones.frontier[zone])
        if gated and later >= self.bound:
            return True
        sources = [previous] if latch.kind == "key" else self.sources(zone)
        if later < self.bound:
            opened = self.along(zone, sources) or gated
        elif self.beside <= 0 or zone + 1 in self.gates or self.chance.happens(linearity):
            opened = self.along(zone, sources) or self.aside(zone, sources)
        else:
            opened = self.widen(zone, sources)
        opened = opened or self.along(zone, sources, leap=True)
        if not opened and latch.kind != "key":
            raise Setback(f"progression: no room is left to lock behind {latch.name!r}")
        return opened

    def seek_gate(self, zone: int) -> None:
        """Let the zones so far spread until terrain leads to a shelf in this one."""
        sources = range(zone, -1, -1)
        while not self.zones.shelves[zone]:
            if not any(self.flood(s, s) or self.along(s, (s,)) for s in sources):
                name = self.zones.latches[zone].name
                raise Setback(f"progression.by_terrain: no terrain could be the lock of {name!r}")

    def sources(self, zone: int) -> list[int]:
        """The zones that a zone may open from, best first. An old one sends the player back."""
        newest_first = list(range(zone - 1, -1, -1))
        if self.chance.happens(self.progression.backtracking):
            return self.chance.shuffled(newest_first)
        return newest_first

    def along(self, zone: int, sources: Collection[int], *, leap: bool = False) -> bool:
        """Pass the spine's next door, if it is in one of `sources` and no later zone needs it."""
        zones, ahead = self.zones, self.ahead
        while ahead and zones.zone[ahead[-1][2]] != UNCLAIMED:
            ahead.pop()
        # The very last door needs no keeping, since the goal can be claimed only in its turn.
        if (kept := min(self.bound, zones.last - zone)) > 1 and len(ahead) <= kept:
            return False
        return (
            bool(ahead)
            and zones.zone[ahead[-1][0]] in sources
            and zones.enter(ahead[-1], zone, on_spine=True, leap=leap)
            and bool(ahead.pop())
        )

    def aside(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the spine."""
        return any(self.flood(source, zone) for source in sources)

    def widen(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the spine, or else on it."""
        return self.aside(zone, sources) or self.along(zone, sources)

    def flood(self, source: int, zone: int, wanted: int = 0) -> bool:
        """Claim for a zone what lies behind a door of `source`, special paths excepted.

        It goes on through more doors while the zone has fewer than `wanted` shelves.
        """
        zones, frontier = self.zones, self.zones.frontier[source]
        below, aside, shelves = self.chance.below, zones.frame.aside, zones.shelves[zone]
        before, refused, entered = len(shelves), [], False
        while frontier and (not entered or len(shelves) < wanted):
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
        self.beside -= len(shelves) - before
        return entered

    def spread(self, zone: int) -> None:
        """Give a zone its share of the spine and of the rest, and a place for the next item."""
        zones, later = self.zones, self.zones.last - zone
        bound = min(self.bound, later)
        # How many of the later zones can be expected to lie on the spine.
        on_spine = max(bound + self.progression.linearity * (later - bound), later - self.beside)
        for _ in range(self.stretch(zone, on_spine)):
            if not self.along(zone, (zone,)):
                break
        share = (self.beside - later + on_spine) / (later + 1)
        share = min(share * (0.6 + 0.8 * self.chance.fraction()), self.beside - later + bound)
        shelves = zones.shelves[zone]
        if share >= 1:
            self.flood(zone, zone, len(shelves) + int(share))
        # An item that lies at the player's feet is no objective, but a tight level may need it so.
        roomy = len(self.ahead) + self.beside > later
        if shelves == [zones.frame.start] and roomy and self.chance.happens(0.9):
            self.widen(zone, (zone,))
        # A key opens one door, but an ability or a switch can open a second.
        sources = [zone] if zones.latches[zone].kind == "key" else [zone, *range(zone)]
        while not shelves:
            if not (self.widen(zone, sources) or self.along(zone, sources, leap=True)):
                name = zones.latches[zone + 1].name
                raise Setback(f"progression: no room before its lock has a place for {name!r}")

    def stretch(self, zone: int, on_spine: float) -> int:
        """How many doors of the spine a zone should pass, with so many zones to follow it there."""
        # A gate makes a better lock than a door, if it leaves enough rooms for the later zones.
        beyond = self.gates.get(zone + 1)
        if beyond is not None and beyond + self.beside >= self.zones.last - zone - 1:
            return len(self.ahead) - beyond
        fair = (len(self.ahead) - self.tail - on_spine) / (on_spine + 1)
        return int(fair * (0.5 + self.chance.fraction()) + self.chance.fraction())

    def finish(self, previous: int) -> bool:
        """Give the last zone what is left of the spine."""
        zones, last = self.zones, self.zones.last
        sources: Collection[int] = range(last + 1)
        if zones.latches[last].kind == "key":
            if not self.along(last, (previous,)):
                return False
            sources = (last,)
        elif zones.latches[last].name in self.progression.by_terrain:
            while any(self.along(zone, (zone,)) for zone in sources):
                pass
        while self.along(last, sources):
            pass
        return zones.zone[zones.frame.goal] == last and zones.frame.goal not in zones.extra
