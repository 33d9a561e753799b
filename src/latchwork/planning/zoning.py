"""Choosing where each zone begins and how far it spreads."""

from collections.abc import Collection, Sequence

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.planning.latches import Latch, draw_latches
from latchwork.planning.progression import Progression
from latchwork.planning.site import Site
from latchwork.planning.ways import TERRAIN, Exit, Ways
from latchwork.planning.zones import UNCLAIMED, Zones


def cut_zones(site: Site, progression: Progression, has: Collection[str], chance: Chance) -> Zones:
    """Zones for every ability and switch, and for as many keys as fit on the way."""
    latches = draw_latches(progression, chance)
    while True:
        ways = Ways(site, latches, has, progression.optional)
        spine = ways.spine
        surplus = _bound_to_spine(latches) - sum(door != TERRAIN for _, door, _ in spine)
        if surplus <= 0 or latches[-1].kind != "key":
            break
        for _ in range(surplus):
            if latches[-1].kind == "key":
                latches.pop()
    zones = Zones(ways, latches)
    _Zoning(zones, spine, progression, chance).run()
    return zones


def _bound_to_spine(latches: Sequence[Latch]) -> int:
    """How many of the last zones must lie on the spine.

    The goal's does. A key door leads out of the zone that holds its key, so that no key can be
    spent too soon, which binds the zone before a bound key door as well.
    """
    count = 1
    while latches[-count].kind == "key":
        count += 1
    return min(count, len(latches) - 1)


def _gates_on(spine: Sequence[Exit], ways: Ways) -> dict[int, int]:
    """For each zone whose ability opens terrain on the spine, how many doors lie beyond that."""
    gates, doors = {}, 0
    for source, door, target in reversed(spine):
        if door == TERRAIN:
            gates[min(s.sure for s in ways.slopes[source] if s.target == target)] = doors
        else:
            doors += 1
    return gates


class _Zoning:
    def __init__(
        self, zones: Zones, spine: Sequence[Exit], progression: Progression, chance: Chance
    ) -> None:
        self.zones, self.progression, self.chance = zones, progression, chance
        zones.reserved.update(place for _, _, place in spine)
        self.ahead = [way for way in reversed(spine) if way[1] != TERRAIN]
        """The spine's doors that are still to be passed, the next one last."""
        self.gates = _gates_on(spine, zones.ways)
        self.bound = _bound_to_spine(zones.latches)
        self.beside = sum(zones.shelf) - sum(zones.shelf[place] for place in zones.reserved)
        """How many shelves are left off the spine, less those kept for side areas."""
        keys = sum(latch.kind == "key" for latch in zones.latches)
        self.beside -= len(progression.optional) + progression.keys - keys
        # With no ability to climb back by, one-way passages go on the last stretch to the goal.
        self.tail = 0 if progression.abilities else progression.one_way

    def run(self) -> None:
        zones = self.zones
        if not zones.enter((UNCLAIMED, TERRAIN, zones.site.start), 0, on_spine=True, leap=True):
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
        zones.claim_the_rest()

    def begin(self, zone: int, previous: int) -> bool:
        """Give a zone its first place. Only a key may fail to find one: it gets a side area."""
        zones, latch = self.zones, self.zones.latches[zone]
        later, linearity = zones.last - zone, self.progression.linearity
        by_terrain = bool(zones.shelves[zone] or zones.frontier[zone])
        if by_terrain and later >= self.bound:
            return True
        sources = [previous] if latch.kind == "key" else self.sources(zone)
        if later < self.bound:
            opened = self.along(zone, sources) or by_terrain
        elif self.beside <= 0 or zone + 1 in self.gates or self.chance.happens(linearity):
            opened = self.along(zone, sources) or self.aside(zone, sources)
        else:
            opened = self.aside(zone, sources) or self.along(zone, sources)
        opened = opened or self.along(zone, sources, leap=True)
        if not opened and latch.kind != "key":
            raise Setback(f"progression: no room is left to lock behind {latch.name!r}")
        return opened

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
        if len(ahead) <= min(self.bound, zones.last - zone) - self.gated_goal():
            return False
        return (
            bool(ahead)
            and zones.zone[ahead[-1][0]] in sources
            and zones.enter(ahead[-1], zone, on_spine=True, leap=leap)
            and bool(ahead.pop())
        )

    def gated_goal(self) -> bool:
        """Whether terrain may be the goal's lock, so that the last door need not be."""
        return bool(self.zones.ways.slopes) and self.zones.latches[-1].kind == "ability"

    def aside(self, zone: int, sources: Sequence[int]) -> bool:
        """Pass a door off the spine."""
        return any(self.step(source, zone) for source in sources)

    def step(self, source: int, zone: int) -> bool:
        """Claim for a zone what lies behind some door of `source`, special paths excepted."""
        zones, frontier = self.zones, self.zones.frontier[source]
        below, aside, shelves = self.chance.below, zones.site.aside, zones.shelves[zone]
        before, refused, entered = len(shelves), [], False
        while frontier and not entered:
            index = below(len(frontier))
            way, frontier[index] = frontier[index], frontier[-1]
            frontier.pop()
            if zones.zone[way[2]] == UNCLAIMED:
                entered = way[2] not in aside and zones.enter(way, zone)
                if not entered:
                    refused.append(way)
        frontier += refused
        self.beside -= len(shelves) - before
        return entered

    def spread(self, zone: int) -> None:
        """Give a zone its share of the spine and of the rest, and a place for the next item."""
        zones, chance, own = self.zones, self.chance, (zone,)
        later = zones.last - zone
        bound = min(self.bound, later)
        locks = max(bound + self.progression.linearity * (later - bound), later - self.beside)
        stretch = (len(self.ahead) - self.tail - locks) / (locks + 1)
        steps = int(stretch * (0.5 + chance.fraction()) + chance.fraction())
        # A gate makes a better lock than a door, if it leaves enough rooms for the later zones.
        beyond = self.gates.get(zone + 1)
        if beyond is not None and beyond + self.beside >= later - 1:
            steps = len(self.ahead) - beyond
        for _ in range(steps):
            if not self.along(zone, own):
                break
        share = (self.beside - later + locks) / (later + 1) * (0.6 + 0.8 * chance.fraction())
        shelves = zones.shelves[zone]
        wanted = len(shelves) + int(min(share, self.beside - later + bound))
        while len(shelves) < wanted and self.step(zone, zone):
            pass
        # A key opens one door, but an ability or a switch can open a second.
        older = [] if zones.latches[zone].kind == "key" else list(range(zone))
        while not shelves:
            if not (
                self.aside(zone, [zone, *older]) or self.along(zone, [zone, *older], leap=True)
            ):
                name = zones.latches[zone + 1].name
                raise Setback(f"progression: no room before its lock has a place for {name!r}")

    def finish(self, previous: int) -> bool:
        """Give the last zone what is left of the spine."""
        zones, last = self.zones, self.zones.last
        sources: Collection[int] = range(last + 1)
        if zones.latches[last].kind == "key":
            if not self.along(last, (previous,)):
                return False
            sources = (last,)
        while self.along(last, sources):
            pass
        return zones.zone[zones.site.goal] == last and zones.site.goal not in zones.extra
