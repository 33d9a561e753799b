"""What each door needs: the locks, the other doors across each cut, and one-way passages.

A passage that cannot be walked back is made only where the player can get back another way, with
what they must already hold or will find below. Every move can thus be undone, so no play is stuck.
"""

from collections.abc import Iterator
from itertools import chain, islice, pairwise

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.logic.requirements import ALWAYS, NEVER, Has, Off, Requirement
from latchwork.planning.edges import TERRAIN
from latchwork.planning.item_placement import ItemPlacement
from latchwork.planning.place_graph import DoorLock
from latchwork.planning.progression import KEY, Progression
from latchwork.planning.zones import UNCLAIMED, Zones

_KEY_DOOR = DoorLock(ALWAYS, ALWAYS, KEY)
_OPEN = DoorLock(ALWAYS, ALWAYS)

Change = tuple[int, int, Requirement, Requirement]
"""A door, the place that it is seen from, and what it is to need onward and back."""


class DoorLocks:
    """The `locks` and `walled` doors of a frame whose zones and things are settled."""

    def __init__(
        self, zones: Zones, hiding: ItemPlacement, progression: Progression, chance: Chance
    ):
        self.zones, self.frame, self.hiding = zones, zones.frame, hiding
        self.progression, self.chance = progression, chance
        self.locks: dict[int, DoorLock] = {}
        self.walled: set[int] = set()
        self.loops: list[int] = []
        """Doors inside one zone that no place depends on."""
        self.landings: list[int] = []
        """Places that can be entered by a way that does not lead back."""

    def settle(self) -> None:
        self.lock_entrances()
        self.close_cuts()
        self.add_one_way()
        self.add_counterweights()
        self.free_landings()
        for name in self.progression.by_terrain:
            if any(Has(name) in (lock.forward, lock.back) for lock in self.locks.values()):
                raise Setback(f"progression.by_terrain: a door would have to need {name!r}")

    def change(self, door: int, source: int, onward: Requirement, back: Requirement) -> None:
        along = self.frame.doors[door][0] == source
        self.locks[door] = DoorLock(onward, back) if along else DoorLock(back, onward)

    def lock_entrances(self) -> None:
        zones, optional = self.zones, self.progression.optional
        for place in zones.order[1:]:
            zone, door = zones.zone[place], zones.door[place]
            if zone != zones.zone[zones.parent[place]] and door != TERRAIN:
                kind, name = zones.latches[zone]
                self.locks[door] = _KEY_DOOR if kind == "key" else DoorLock(Has(name), Has(name))
        for place, name in self.hiding.entrances.items():
            lock = DoorLock(Has(name), Has(name)) if name in optional else _KEY_DOOR
            self.locks[zones.door[place]] = lock

    def close_cuts(self) -> None:
        """See to it that no door outside the tree gets round a lock."""
        zones, area = self.zones, self.hiding.area
        settled = zones.ways.pinned.union(zones.door)
        for door, (a, b) in enumerate(self.frame.doors):
            if door in settled:
                continue
            if zones.zone[a] > zones.zone[b]:
                a, b = b, a
            if zones.zone[a] == UNCLAIMED:
                if zones.zone[b] != UNCLAIMED and b != self.frame.goal:
                    raise Setback("a door leads to terrain that no ability gets the player out of")
            elif area.get(a) != area.get(b):
                self.leave_side_area(door, a, b)
            elif zones.zone[a] != zones.zone[b]:
                self.cross(door, a, b)
            elif not (a in area or a in zones.extra or b in zones.extra):
                self.loops.append(door)

    def wall(self, door: int, cause: str) -> None:
        if door not in self.frame.wallable:
            raise Setback(cause)
        self.walled.add(door)

    def leave_side_area(self, door: int, a: int, b: int) -> None:
        inside, outside = (a, b) if a in self.hiding.area else (b, a)
        if door in self.frame.wallable or not self.hiding.may_leave(inside, outside):
            self.wall(door, "progression: a door that must stay open joins two side areas")
        else:
            self.change(door, inside, ALWAYS, NEVER)
            self.landings.append(outside)

    def cross(self, door: int, early: int, late: int) -> None:
        """A door into a later zone: walled up, another route by some item, or a shortcut back."""
        zones, chance = self.zones, self.chance
        if door in self.frame.wallable and chance.happens(0.6 * self.progression.linearity):
            self.walled.add(door)
            return
        zone = zones.zone[late]
        kind, name = zones.latches[zone]
        later = [Has(name) for name in self.later_abilities(zone)[:2]]
        routes = later + [Has(name)] * (kind != "key" and name not in self.progression.by_terrain)
        if early in zones.extra and not routes:
            self.wall(door, "progression: optional terrain leads round a key door")
        elif early in zones.extra or (routes and chance.happens(0.5)):
            needs = chance.pick(routes)
            self.change(door, early, needs, needs)
        else:
            self.change(door, early, later[0] if later else NEVER, ALWAYS)
            self.landings.append(early)

    def later_abilities(self, zone: int) -> list[str]:
        """The abilities that come after a zone, and that a door may need."""
        names = (self.zones.latches[later].name for later in self.zones.abilities_after(zone))
        return [name for name in names if name not in self.progression.by_terrain]

    def add_one_way(self) -> None:
        """Make up the number of passages that differ by direction, the most telling kinds first."""
        wanted = self.progression.one_way
        if not wanted:
            return
        drops = self.drops("ability")
        for change in islice(drops, (wanted + 1) // 2):
            self.change(*change)
        missing = wanted - sum(lock.forward != lock.back for lock in self.locks.values())
        kinds = chain(
            self.one_way_loops(),
            drops,
            self.ledges(),
            self.drops("switch"),
            self.free_ways_out(),
            self.points_of_no_return(),
        )
        for change in islice(kinds, max(missing, 0)):
            self.change(*change)
            missing -= 1
        if missing > 0:
            raise Setback(f"progression.one_way: fewer than {wanted} passages can be one-way")

    def descents(self, zone: int) -> list[int]:
        """The places on the way to a zone's target that are entered by an unlocked door."""
        door, way = self.zones.door, self.zones.way_back(self.hiding.target[zone])
        return [place for place in way if door[place] != TERRAIN and door[place] not in self.locks]

    def drops(self, kind: str) -> Iterator[Change]:
        """Ways down to the next ability or switch, which is needed to get back up."""
        zones = self.zones
        options = [
            (turn, place, Has(zones.latches[following].name))
            for zone, following in self.chance.shuffled(list(pairwise(zones.used())))
            if zones.latches[following].kind == kind
            and zones.latches[following].name not in self.progression.by_terrain
            for turn, place in enumerate(self.chance.shuffled(self.descents(zone)))
        ]
        for _, place, needs in sorted(options, key=lambda option: option[0]):
            yield zones.door[place], zones.parent[place], ALWAYS, needs

    def one_way_loops(self) -> Iterator[Change]:
        for door in self.chance.shuffled(self.loops):
            top, bottom = self.chance.shuffled(self.frame.doors[door])
            if top == self.frame.goal:
                top, bottom = bottom, top
            self.landings.append(bottom)
            yield door, top, ALWAYS, NEVER

    def ledges(self) -> Iterator[Change]:
        """Side branches that a later ability climbs to, and that anyone can drop out of."""
        zones, hiding = self.zones, self.hiding
        for place in reversed(hiding.small_branches()):
            later = self.later_abilities(zones.zone[place])
            # A branch with a second way in would make the ledge pointless, or be landed in.
            if later and not hiding.kept[place] and place not in hiding.area and self.alone(place):
                yield zones.door[place], zones.parent[place], Has(self.chance.pick(later)), ALWAYS

    def alone(self, entrance: int) -> bool:
        branch, ways = self.hiding.branch(entrance), self.zones.ways
        beside = [other for p in branch for _, _, other in ways.exits[p]]
        beside += [other for p in branch for other in ways.touching.get(p, ())]
        return sum(other not in branch for other in beside) == 1

    def free_ways_out(self) -> Iterator[Change]:
        """Locked doors that open freely from behind."""
        zones = self.zones
        for place in zones.order[1:]:
            lock = self.locks.get(zones.door[place], _OPEN)
            if lock.forward == lock.back != ALWAYS:
                self.landings.append(zones.parent[place])
                yield zones.door[place], zones.parent[place], lock.forward, ALWAYS

    def points_of_no_return(self) -> Iterator[Change]:
        """The last stretch to the goal, past every item that opens something."""
        zones, openers = self.zones, {KEY, *self.progression.optional}
        before = {
            ancestor
            for place, name in self.hiding.items
            if name in openers
            for ancestor in zones.way_back(place)
        }
        for place in self.chance.shuffled(self.descents(zones.last)):
            if place not in before:
                yield zones.door[place], zones.parent[place], ALWAYS, NEVER

    def add_counterweights(self) -> None:
        """Let a switch also shut a loop near it, so that both of its settings are of use."""
        zones = self.zones
        for place, name in self.hiding.switches:
            for door in self.loops:
                a = self.frame.doors[door][0]
                if door not in self.locks and zones.zone[a] == zones.zone[place]:
                    self.locks[door] = DoorLock(Off(name), Off(name))
                    break

    def free_landings(self) -> None:
        """Let switch doors open from behind wherever a player could land with the switch off."""
        zones, seen = self.zones, set[int]()
        switches = {Has(name) for _, name in self.hiding.switches}
        for place in self.landings if switches else ():
            while place != UNCLAIMED and place not in seen:
                seen.add(place)
                door, parent = zones.door[place], zones.parent[place]
                lock = self.locks.get(door, _OPEN)
                if lock.forward == lock.back and lock.back in switches:
                    self.change(door, parent, lock.forward, ALWAYS)
                place = parent
