"""`progression.one_way`: passages that differ by direction, and still leave no play stuck."""

from collections.abc import Iterator
from itertools import chain, islice, pairwise

from latchwork.errors import Failure, Setback
from latchwork.logic.requirements import ALWAYS, NEVER, Has, Requirement
from latchwork.planning.door_locks import DoorLocks
from latchwork.planning.place_graph import OPEN_DOOR

Change = tuple[int, int, Requirement, Requirement]
"""A door, the place that it is seen from, and what it is to need onward and back."""


class OneWayPassages:
    """Each kind of passage is a method that offers changes to the `doors`, the best first."""

    def __init__(self, doors: DoorLocks) -> None:
        self.doors, self.zones, self.sides = doors, doors.zones, doors.sides
        self.graph, self.placement, self.chance = doors.graph, doors.placement, doors.chance
        self.progression = doors.progression

    def add_all(self) -> None:
        """Add passages that differ by direction until there are enough, the best kinds first."""
        wanted = self.progression.one_way
        if not wanted:
            return
        drops = self.drops("ability")
        for change in islice(drops, (wanted + 1) // 2):
            self.doors.change(*change)
        missing = wanted - sum(lock.forward != lock.back for lock in self.doors.locks.values())
        kinds = chain(
            self.one_way_loops(),
            drops,
            self.ledges(),
            self.drops("switch"),
            self.free_ways_out(),
            self.points_of_no_return(),
        )
        for change in islice(kinds, max(missing, 0)):
            self.doors.change(*change)
            missing -= 1
        if missing > 0:
            raise Setback(Failure("planning.too_few_one_way", count=wanted))

    def descents(self, zone: int) -> list[int]:
        """The places on the way to a zone's target that are entered by an unlocked door."""
        zones, target = self.zones, self.placement.target[zone]
        if target in self.sides.inside:  # What pays its toll could be left above.
            return []
        return [place for place in zones.way_back(target) if self.doors.is_free(zones.door[place])]

    def drops(self, kind: str) -> Iterator[Change]:
        """Ways down to the next ability or switch, which is needed to get back up."""
        zones = self.zones
        options = [
            (turn, place, Has(lock.name))
            for zone, following in self.chance.shuffled(list(pairwise(zones.used())))
            if (lock := zones.locks[following]).kind == kind and not (lock.doorless or lock.early)
            if zone == zones.previous[following]
            for turn, place in enumerate(self.chance.shuffled(self.descents(zone)))
        ]
        for _, place, needs in sorted(options, key=lambda option: option[0]):
            yield zones.door[place], zones.parent[place], ALWAYS, needs

    def one_way_loops(self) -> Iterator[Change]:
        for door in self.chance.shuffled(self.doors.loops):
            top, bottom = self.chance.shuffled(self.graph.doors[door])
            if top == self.graph.goal:
                top, bottom = bottom, top
            self.doors.landings.append(bottom)
            yield door, top, ALWAYS, NEVER

    def ledges(self) -> Iterator[Change]:
        """Side branches that a later ability climbs to, and that anyone can drop out of."""
        zones, sides = self.zones, self.sides
        for place in sides.small_branches:
            later = self.doors.later_abilities(zones.zone[place])
            # A branch with a second way in would make the ledge pointless, or be landed in.
            if later and not sides.kept[place] and place not in sides.inside and self.alone(place):
                yield zones.door[place], zones.parent[place], self.chance.pick(later), ALWAYS

    def alone(self, entrance: int) -> bool:
        branch, edges = self.sides.branch(entrance), self.zones.edges
        beside = [other for p in branch for _, _, other in edges.exits[p]]
        beside += [other for p in branch for other in edges.touching.get(p, ())]
        return sum(other not in branch for other in beside) == 1

    def free_ways_out(self) -> Iterator[Change]:
        """Locked doors that open freely from behind."""
        zones = self.zones
        for place in zones.order[1:]:
            door = zones.door[place]
            lock = self.doors.locks.get(door, OPEN_DOOR)
            if lock.forward == lock.back != ALWAYS and not self.doors.is_way_in(
                door, zones.parent[place]
            ):
                self.doors.landings.append(zones.parent[place])
                yield door, zones.parent[place], lock.forward, ALWAYS

    def points_of_no_return(self) -> Iterator[Change]:
        """The last stretch to the goal, past every item that opens something."""
        zones, progression = self.zones, self.progression
        openers = {*progression.spent_items, *progression.optional}
        before = {
            ancestor
            for place, name in self.placement.stock.items
            if name in openers
            for ancestor in zones.way_back(place)
        }
        for place in self.chance.shuffled(self.descents(zones.last)):
            if place not in before:
                yield zones.door[place], zones.parent[place], ALWAYS, NEVER
