"""What each door needs: the locks, and the other doors across each cut.

A passage that cannot be walked back is made only where the player can get back another way, with
what they must already hold or will find below. Every move can thus be undone, so no play is stuck.
"""

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.logic.requirements import ALWAYS, NEVER, Has, Off, Requirement, all_of, terms
from latchwork.planning.item_placement import ItemPlacement
from latchwork.planning.place_graph import OPEN_DOOR, TERRAIN, DoorLock
from latchwork.planning.progression import KEY
from latchwork.planning.zones import UNCLAIMED

_KEY_DOOR = DoorLock(ALWAYS, ALWAYS, KEY)


class DoorLocks:
    """The `locks` and `walled` doors of a graph whose zones and things have been chosen."""

    def __init__(self, placement: ItemPlacement, chance: Chance) -> None:
        self.zones = zones = placement.zones
        self.graph, self.placement, self.sides = zones.graph, placement, placement.sides
        self.directions, self.progression = zones.directions, placement.progression
        self.chance = chance
        self.locks: dict[int, DoorLock] = {}
        self.walled = set(self.graph.spare)
        self.of_ways = {door for lock in zones.locks for way in lock.ways for _, door, _ in way}
        self.fixed = self.of_ways.union(door for door, _ in self.directions.gates)
        """The doors of ways, gates and tolls. None is made one-way for the sake of it."""
        self.loops: list[int] = []
        """Doors inside one zone that no place depends on."""
        self.landings: list[int] = []
        """Places that can be entered by a way that does not lead back."""

    def lock_ways_in(self) -> None:
        self.lock_entrances()
        self.close_cuts()
        self.add_gates()
        self.add_tolls()

    def add_switch_doors(self) -> None:
        """This comes last, since it must know of every way that does not lead back."""
        self.add_inverse_switch_doors()
        self.free_landings()

    def change(self, door: int, source: int, onward: Requirement, back: Requirement) -> None:
        along = self.graph.doors[door][0] == source
        self.locks[door] = DoorLock(onward, back) if along else DoorLock(back, onward)

    def lock_entrances(self) -> None:
        zones, optional = self.zones, self.progression.optional
        for door, needs in zones.entrances.items():
            self.locks[door] = DoorLock(needs, needs)
        for zone in self.placement.key_zones:
            self.locks[zones.door[zones.members[zone][0]]] = _KEY_DOOR
        for place, name in self.sides.entrances.items():
            needs = Has(name, self.directions.copies(name))
            self.locks[zones.door[place]] = (
                DoorLock(needs, needs) if name in optional else _KEY_DOOR
            )

    def close_cuts(self) -> None:
        """Make sure that no door outside the tree bypasses a lock."""
        zones, inside = self.zones, self.sides.inside
        settled = zones.edges.kept_open.union(zones.door, self.of_ways, self.walled)
        for door, (a, b) in enumerate(self.graph.doors):
            if door in settled:
                continue
            if zones.zone[a] > zones.zone[b]:
                a, b = b, a
            if zones.zone[a] == UNCLAIMED:
                if zones.zone[b] != UNCLAIMED and b != self.graph.goal:
                    raise self.graph.setback("planning.door_to_trap", [a])
            elif inside.get(a) != inside.get(b):
                self.leave_side_area(door, a, b)
            elif zones.zone[a] != zones.zone[b]:
                self.cross(door, a, b)
            elif not (a in inside or a in zones.extra or b in zones.extra or door in self.fixed):
                self.loops.append(door)

    def add_gates(self) -> None:
        """A gate locks its door both ways, unless the way back has its own or it names a switch."""
        gates, switches = self.directions.gates, self.progression.switch_names
        for (door, place), needs in gates.items():
            a, b = self.graph.doors[door]
            has_switch = any(isinstance(t, Off) or t.name in switches for t in terms(needs))
            back = ALWAYS if has_switch or (door, a + b - place) in gates else needs
            self.add_needs(door, place, needs, back)

    def add_needs(self, door: int, place: int, inward: Requirement, outward: Requirement) -> None:
        """Add to what a door needs on the way into a place, and on the way out."""
        forward, back, spends = self.locks.get(door, OPEN_DOOR)
        if place == self.graph.doors[door][0]:
            inward, outward = outward, inward
        self.locks[door] = DoorLock(all_of(forward, inward), all_of(back, outward), spends)

    def add_tolls(self) -> None:
        """Each door into a room with a toll spends its item. One to the goal only leads out."""
        tolls = self.directions.tolls
        for door, ends in enumerate(self.graph.doors if tolls else ()):
            for side, (source, place) in enumerate((ends, ends[::-1])):
                if place not in tolls or door in self.walled:
                    continue
                self.fixed.add(door)
                if self.sides.is_last_exit(place, source):
                    self.add_needs(door, place, NEVER, ALWAYS)
                lock = self.locks.get(door, OPEN_DOOR)
                if lock[side] is not NEVER:
                    if lock.spends not in (None, tolls[place]):
                        role = self.graph.labels[place].role
                        raise Setback(Failure("planning.door_spends_twice", role=role))
                    self.locks[door] = lock._replace(spends=tolls[place])

    def wall(self, door: int, code: str) -> None:
        """Wall a door up. The failure's `code` says why that was necessary."""
        if door not in self.graph.wallable:
            raise self.graph.setback(code, self.graph.doors[door])
        self.walled.add(door)

    def leave_side_area(self, door: int, a: int, b: int) -> None:
        """A second door of a side area: walled up, a second toll door, or a way out only."""
        if door not in self.graph.wallable:
            for inner, outer in ((b, a), (a, b)):
                if self.add_toll_door(door, inner, outer):
                    return
                if inner in self.sides.inside and self.sides.may_leave(inner, outer):
                    self.change(door, inner, ALWAYS, NEVER)
                    self.landings.append(outer)
                    return
        self.wall(door, "planning.side_areas_joined")

    def add_toll_door(self, door: int, inner: int, outer: int) -> bool:
        """Let a room with a toll have a second way in, if nothing needed can be wasted on it."""
        zones, sides, name = self.zones, self.sides, self.directions.tolls.get(inner)
        if name is None or inner not in zones.extra or zones.zone[outer] > zones.zone[inner]:
            return False
        beside = sides.inside.get(zones.parent[sides.inside[inner]])
        is_wasteful = zones.zone[inner] < self.placement.last_needed_door(name)
        if is_wasteful or sides.inside.get(outer) != beside:
            return False
        if zones.zone[outer] < zones.zone[inner]:
            if not (routes := self.other_routes(zones.zone[inner])):
                return False
            self.change(door, outer, routes[-1], routes[-1])
        return True

    def cross(self, door: int, early: int, late: int) -> None:
        """A door into a later zone: walled up, another route by some item, or a shortcut back."""
        zones, chance, zone = self.zones, self.chance, self.zones.zone[late]
        gate, is_gated = zones.edges.gates.get((door, late)), door in self.fixed
        if gate and gate.opens == zone and zones.crossing((early, door, late), zone) is ALWAYS:
            return
        walling = 1 if is_gated else 0.6 * self.progression.linearity
        if door in self.graph.wallable and chance.happens(walling):
            self.walled.add(door)
            return
        later, routes = self.later_abilities(zone), self.other_routes(zone)
        if early in zones.extra and not routes:
            self.wall(door, "planning.key_door_bypassed")
        elif early in zones.extra or (routes and chance.happens(0.5)):
            needs = chance.pick(routes)
            self.change(door, early, needs, needs)
        else:
            self.change(door, early, later[0] if later else NEVER, ALWAYS)
            self.landings.append(early)

    def later_abilities(self, zone: int) -> list[Requirement]:
        return [self.zones.locks[later].needs for later in self.zones.abilities_after(zone)]

    def other_routes(self, zone: int) -> list[Requirement]:
        """What a second door into a zone may need. The zone's own lock comes last."""
        own = None if self.zones.locks[zone].early else self.zones.proof_of(zone)
        return [*self.later_abilities(zone)[:2], *([] if own is None else [own])]

    def is_free(self, door: int) -> bool:
        return door != TERRAIN and door not in self.locks and door not in self.fixed

    def is_way_in(self, door: int, place: int) -> bool:
        """Whether a door has a toll, or a gate on the way into a place."""
        return (door, place) in self.directions.gates or self.directions.is_toll_door(door)

    def add_inverse_switch_doors(self) -> None:
        """Let a switch also shut a loop beside it, so that both of its settings are useful."""
        switches = self.placement.stock.switches
        if not (switches and self.loops):
            return
        zones, first = self.zones, dict[int, int]()  # Of the places that free doors join.
        for place in zones.order:
            first[place] = first[zones.parent[place]] if self.is_free(zones.door[place]) else place
        for place, name in switches:
            for door in self.loops:
                a, b = self.graph.doors[door]
                if door not in self.locks and first[a] == first[b] == first[place]:
                    self.locks[door] = DoorLock(Off(name), Off(name))
                    break

    def free_landings(self) -> None:
        """Let switch doors open from behind wherever a player could land with the switch off."""
        zones, seen = self.zones, set[int]()
        switches = {Has(name) for _, name in self.placement.stock.switches}
        for place in self.landings if switches else ():
            while place != UNCLAIMED and place not in seen:
                seen.add(place)
                door, parent = zones.door[place], zones.parent[place]
                lock = self.locks.get(door, OPEN_DOOR)
                if lock.forward == lock.back in switches and not self.is_way_in(door, parent):
                    self.change(door, parent, lock.forward, ALWAYS)
                place = parent
