"""What each door needs: the locks, the other doors across each cut, and one-way passages.

A passage that cannot be walked back is made only where the player can get back another way, with
what they must already hold or will find below. Every move can thus be undone, so no play is stuck.
"""

from collections.abc import Iterator
from itertools import chain, islice, pairwise

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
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
    """The `locks` and `walled` doors of a graph whose zones and things have been chosen."""

    def __init__(
        self, zones: Zones, placement: ItemPlacement, progression: Progression, chance: Chance
    ) -> None:
        self.zones, self.graph, self.placement = zones, zones.graph, placement
        self.progression, self.chance = progression, chance
        self.locks: dict[int, DoorLock] = {}
        self.walled: set[int] = set()
        self.loops: list[int] = []
        """Doors inside one zone that no place depends on."""
        self.landings: list[int] = []
        """Places that can be entered by a way that does not lead back."""

    def lock_all(self) -> None:
        self.lock_entrances()
        self.close_cuts()
        self.add_one_way()
        self.add_inverse_switch_doors()
        self.free_landings()
        for name in self.progression.by_terrain:
            for door, lock in self.locks.items():
                if Has(name) in (lock.forward, lock.back):
                    ends = self.graph.doors[door]
                    raise self.graph.setback("planning.door_would_need", ends, name=name)

    def change(self, door: int, source: int, onward: Requirement, back: Requirement) -> None:
        along = self.graph.doors[door][0] == source
        self.locks[door] = DoorLock(onward, back) if along else DoorLock(back, onward)

    def lock_entrances(self) -> None:
        zones, optional = self.zones, self.progression.optional
        for place in zones.order[1:]:
            zone, door = zones.zone[place], zones.door[place]
            if zone != zones.zone[zones.parent[place]] and door != TERRAIN:
                kind, name = zones.locks[zone]
                self.locks[door] = _KEY_DOOR if kind == "key" else DoorLock(Has(name), Has(name))
        for place, name in self.placement.entrances.items():
            lock = DoorLock(Has(name), Has(name)) if name in optional else _KEY_DOOR
            self.locks[zones.door[place]] = lock

    def close_cuts(self) -> None:
        """Make sure that no door outside the tree bypasses a lock."""
        zones, area = self.zones, self.placement.area
        settled = zones.edges.kept_open.union(zones.door)
        for door, (a, b) in enumerate(self.graph.doors):
            if door in settled:
                continue
            if zones.zone[a] > zones.zone[b]:
                a, b = b, a
            if zones.zone[a] == UNCLAIMED:
                if zones.zone[b] != UNCLAIMED and b != self.graph.goal:
                    raise self.graph.setback("planning.door_to_trap", [a])
            elif area.get(a) != area.get(b):
                self.leave_side_area(door, a, b)
            elif zones.zone[a] != zones.zone[b]:
                self.cross(door, a, b)
            elif not (a in area or a in zones.extra or b in zones.extra):
                self.loops.append(door)

    def wall(self, door: int, code: str) -> None:
        """Wall a door up. The failure's `code` says why that was necessary."""
        if door not in self.graph.wallable:
            raise self.graph.setback(code, self.graph.doors[door])
        self.walled.add(door)

    def leave_side_area(self, door: int, a: int, b: int) -> None:
        inside, outside = (a, b) if a in self.placement.area else (b, a)
        if door in self.graph.wallable or not self.placement.may_leave(inside, outside):
            self.wall(door, "planning.side_areas_joined")
        else:
            self.change(door, inside, ALWAYS, NEVER)
            self.landings.append(outside)

    def cross(self, door: int, early: int, late: int) -> None:
        """A door into a later zone: walled up, another route by some item, or a shortcut back."""
        zones, chance = self.zones, self.chance
        if door in self.graph.wallable and chance.happens(0.6 * self.progression.linearity):
            self.walled.add(door)
            return
        zone = zones.zone[late]
        kind, name = zones.locks[zone]
        later = [Has(name) for name in self.later_abilities(zone)[:2]]
        may_repeat_lock = kind != "key" and name not in self.progression.by_terrain
        routes = [*later, Has(name)] if may_repeat_lock else later
        if early in zones.extra and not routes:
            self.wall(door, "planning.key_door_bypassed")
        elif early in zones.extra or (routes and chance.happens(0.5)):
            needs = chance.pick(routes)
            self.change(door, early, needs, needs)
        else:
            self.change(door, early, later[0] if later else NEVER, ALWAYS)
            self.landings.append(early)

    def later_abilities(self, zone: int) -> list[str]:
        """The abilities that come after a zone, and that a door may need."""
        names = (self.zones.locks[later].name for later in self.zones.abilities_after(zone))
        return [name for name in names if name not in self.progression.by_terrain]

    def add_one_way(self) -> None:
        """Add passages that differ by direction until there are enough, the best kinds first."""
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
            raise Setback(Failure("planning.too_few_one_way", count=wanted))

    def descents(self, zone: int) -> list[int]:
        """The places on the way to a zone's target that are entered by an unlocked door."""
        door, way = self.zones.door, self.zones.way_back(self.placement.target[zone])
        return [place for place in way if door[place] != TERRAIN and door[place] not in self.locks]

    def drops(self, kind: str) -> Iterator[Change]:
        """Ways down to the next ability or switch, which is needed to get back up."""
        zones = self.zones
        options = [
            (turn, place, Has(zones.locks[following].name))
            for zone, following in self.chance.shuffled(list(pairwise(zones.used())))
            if zones.locks[following].kind == kind
            and zones.locks[following].name not in self.progression.by_terrain
            for turn, place in enumerate(self.chance.shuffled(self.descents(zone)))
        ]
        for _, place, needs in sorted(options, key=lambda option: option[0]):
            yield zones.door[place], zones.parent[place], ALWAYS, needs

    def one_way_loops(self) -> Iterator[Change]:
        for door in self.chance.shuffled(self.loops):
            top, bottom = self.chance.shuffled(self.graph.doors[door])
            if top == self.graph.goal:
                top, bottom = bottom, top
            self.landings.append(bottom)
            yield door, top, ALWAYS, NEVER

    def ledges(self) -> Iterator[Change]:
        """Side branches that a later ability climbs to, and that anyone can drop out of."""
        zones, placement = self.zones, self.placement
        for place in reversed(placement.small_branches()):
            later = self.later_abilities(zones.zone[place])
            # A branch with a second way in would make the ledge pointless, or be landed in.
            if (
                later
                and not placement.kept[place]
                and place not in placement.area
                and self.alone(place)
            ):
                yield zones.door[place], zones.parent[place], Has(self.chance.pick(later)), ALWAYS

    def alone(self, entrance: int) -> bool:
        branch, edges = self.placement.branch(entrance), self.zones.edges
        beside = [other for p in branch for _, _, other in edges.exits[p]]
        beside += [other for p in branch for other in edges.touching.get(p, ())]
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
            for place, name in self.placement.items
            if name in openers
            for ancestor in zones.way_back(place)
        }
        for place in self.chance.shuffled(self.descents(zones.last)):
            if place not in before:
                yield zones.door[place], zones.parent[place], ALWAYS, NEVER

    def add_inverse_switch_doors(self) -> None:
        """Let a switch also shut a loop near it, so that both of its settings are useful."""
        zones = self.zones
        for place, name in self.placement.switches:
            for door in self.loops:
                a = self.graph.doors[door][0]
                if door not in self.locks and zones.zone[a] == zones.zone[place]:
                    self.locks[door] = DoorLock(Off(name), Off(name))
                    break

    def free_landings(self) -> None:
        """Let switch doors open from behind wherever a player could land with the switch off."""
        zones, seen = self.zones, set[int]()
        switches = {Has(name) for _, name in self.placement.switches}
        for place in self.landings if switches else ():
            while place != UNCLAIMED and place not in seen:
                seen.add(place)
                door, parent = zones.door[place], zones.parent[place]
                lock = self.locks.get(door, _OPEN)
                if lock.forward == lock.back and lock.back in switches:
                    self.change(door, parent, lock.forward, ALWAYS)
                place = parent
