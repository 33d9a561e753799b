"""Rooms on the way to the goal whose terrain is the lock of an ability in `by_terrain`.

    start ── o ── o ──[dash]── o ── o ──[wall_jump]── o ── goal

Left to chance, such rooms seldom lie across the way, and in the order of the abilities.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations, product
from typing import NamedTuple

from latchwork.kit import Held
from latchwork.layouts.grid.cell_rooms import CellRoom
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.parts import Part
from latchwork.layouts.grid.ports import is_stairs
from latchwork.layouts.grid.tree import CellTree
from latchwork.planning.progression import Progression

_LEAST_ROOMS_APART = 2

PortPair = tuple[int, int]
"""The ports by which the player enters a room and leaves it."""


class Crossings:
    """Sets of rooms, by the ports `between` which they serve, and by the first of the two."""

    def __init__(self, between: Mapping[PortPair, int]) -> None:
        self.between = defaultdict(int, between)
        self.entered_at = defaultdict[int, int](int)
        self.rooms = 0
        for (entrance, _), rooms in between.items():
            self.rooms |= rooms
            self.entered_at[entrance] |= rooms


class LockedWay(NamedTuple):
    """Which rooms of one way to the goal are the `locks`, and the `crossings` up to the last.

    Any other room must be `safe` at the port by which it is entered, since no door may fence it.
    """

    locks: Sequence[int]
    crossings: Mapping[int, Crossings]
    safe: Mapping[int, int]

    def entered_at(self, room: int) -> Mapping[int, int]:
        """For each port, the rooms that may be entered at it."""
        return self.crossings[room].entered_at if room in self.crossings else self.safe

    def left_at(self, room: int, entrance: int, port: int) -> int:
        return self.crossings[room].between[entrance, port] if room in self.crossings else -1

    def choices(self, tree: CellTree, goal: int) -> dict[int, int]:
        """The only rooms that each cell of a grown tree may get, the two ends aside."""
        back, onward = tree.back, tree.route(0, goal)
        return {
            room: self.entered_at(room)[back[room]]
            & self.left_at(room, back[room], onward.get(room, 0))
            for room in range(1, len(back))
            if room != goal
        }

    def zones(self, tree: CellTree) -> list[int]:
        """How many locks lie before each room."""
        zones = [0]
        for parent in tree.parent[1:]:
            zones.append(zones[parent] + (parent in self.locks))
        return zones


class LockChoices:
    """For each ability that some room can be the lock of: those rooms, and the rooms before it."""

    def __init__(self, index: DoorIndex, progression: Progression) -> None:
        self._locks: list[Crossings] = []
        self._before: list[Crossings] = []
        self._safe = defaultdict[int, int](int)
        abilities = progression.abilities if progression.order == "given" else ()
        for number, name in enumerate(abilities):
            if name not in progression.by_terrain:
                continue
            lacking = tuple(item for item in index.held if item not in abilities[number:])
            without, with_it = _passable(index, lacking), _passable(index, (*lacking, name))
            locks = {
                pair: rooms & ~without[pair]
                for pair, rooms in _both_ways(with_it).items()
                if not any(map(is_stairs, pair))
            }
            if any(locks.values()):
                if not self._locks:
                    self._find_safe(index, lacking)
                self._locks.append(Crossings(locks))
                self._before.append(Crossings(_both_ways(without)))
        self.least_rooms = _LEAST_ROOMS_APART * (len(self._locks) + 1) if self._locks else 0
        """The shortest way to the goal that has space for them all."""

    def along(self, way: Sequence[Part]) -> LockedWay | None:
        """A lock is the last room of an area, if there are enough. Else they are evenly spaced."""
        count = len(self._locks)
        inner = [n for n in range(1, len(way) - 1) if way[n - 1].floor == way[n + 1].floor]
        if not count or len(way) < self.least_rooms or len(inner) < count:
            return None
        ends = [room for room in inner if way[room - 1] == way[room] != way[room + 1]]
        places = ends if len(ends) >= count else inner
        locks = [places[(n + 1) * len(places) // (count + 1)] for n in range(count)]
        crossings: dict[int, Crossings] = {}
        for room, lock, before in zip(locks, self._locks, self._before, strict=True):
            crossings |= dict.fromkeys(range(len(crossings) + 1, room), before) | {room: lock}
        return LockedWay(locks, crossings, self._safe)

    def _find_safe(self, index: DoorIndex, held: Held) -> None:
        for room in index.listed(index.between):
            visits = room.template.routes(held).visits
            for port, doors in _doors_at(room).items():
                if all(visits[door].safe for door in doors):
                    self._safe[port] |= room.bit


def rooms_before_homes(index: DoorIndex, progression: Progression) -> dict[str, int]:
    """For a role whose room holds an ability, the rooms that can be passed without it."""
    found: dict[str, int] = {}
    for number, name in enumerate(progression.abilities):
        if name in index.held and (role := progression.found_in.get(name)):
            later = progression.abilities[number:] if progression.order == "given" else (name,)
            lacking = tuple(item for item in index.held if item not in later)
            found[role] = found.get(role, -1) & sum(
                rooms
                for template, rooms in index.of_template.items()
                if template.routes(lacking).visits == template.routes(index.held).visits
            )
    return found


def _doors_at(room: CellRoom) -> dict[int, list[int]]:
    """The doorways at each port, by index. Stairs may come to lie by any of them."""
    doors = {port: [door.index for door in own.values()] for port, own in room.cell_doors.items()}
    every = [door.index for door in room.doors]
    return doors | {
        port: every for port, joints in room.joints.items() if joints and is_stairs(port)
    }


def _passable(index: DoorIndex, held: Held) -> defaultdict[PortPair, int]:
    """For two ports, the rooms in which a player gets from the first to the second."""
    found = defaultdict[PortPair, int](int)
    for room in index.listed(index.two_way & index.between):
        visits = room.template.routes(held).visits
        doors = _doors_at(room)
        for a, b in permutations(doors, 2):
            ways = product(doors[a], doors[b])
            if all(start == end or visits[start].leads_to(end) for start, end in ways):
                found[a, b] |= room.bit
    return found


def _both_ways(passable: Mapping[PortPair, int]) -> dict[PortPair, int]:
    return {(a, b): rooms & passable.get((b, a), 0) for (a, b), rooms in passable.items()}
