"""Rooms on the way to the goal whose terrain is the lock of an ability in `by_terrain`.

    start ── o ── o ──[dash]── o ── o ──[wall_jump]── o ── goal

Left to chance, such rooms seldom lie across the way, and in the order of the abilities.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations

from latchwork.kit import Held
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.parts import Part
from latchwork.planning.progression import Progression

_LEAST_ROOMS_APART = 2


class Crossings:
    """Sets of rooms, by the ports at which the way to the goal enters and leaves them."""

    def __init__(self, rooms: Mapping[tuple[int, int], int]) -> None:
        self.between = defaultdict(int, rooms)
        self.entered_at = defaultdict[int, int](int)
        for (entrance, _), own in rooms.items():
            self.entered_at[entrance] |= own


class TerrainLocks:
    """For each ability that some room can be the lock of: those rooms, and the rooms before it."""

    def __init__(self, index: DoorIndex, progression: Progression) -> None:
        self._locks: list[Crossings] = []
        self._before: list[Crossings] = []
        abilities = progression.abilities if progression.order == "given" else ()
        for number, name in enumerate(abilities):
            if name not in progression.by_terrain:
                continue
            lacking = tuple(item for item in index.held if item not in abilities[number:])
            without, with_it = _passable(index, lacking), _passable(index, (*lacking, name))
            locks = {way: rooms & ~without[way] for way, rooms in _both_ways(with_it).items()}
            if any(locks.values()):
                self._locks.append(Crossings(locks))
                self._before.append(Crossings(_both_ways(without)))

    @property
    def least_rooms(self) -> int:
        """The shortest way to the goal that has space for them all."""
        return _LEAST_ROOMS_APART * (len(self._locks) + 1)

    def along(self, way: Sequence[Part]) -> tuple[dict[int, Crossings], list[int]]:
        """What the rooms of a way must be, by their numbers; and which of them are the locks.

        A lock is the last room of an area if there are enough areas. Else they are evenly spaced.
        """
        count, inner = len(self._locks), range(1, len(way) - 1)
        if len(way) < self.least_rooms:
            return {}, []
        places = [n for n in inner if way[n] != way[n + 1] and way[n - 1] == way[n]]
        if len(places) < count:
            places = list(inner)
        locks = [places[(n + 1) * len(places) // (count + 1)] for n in range(count)]
        crossings: dict[int, Crossings] = {}
        for room, lock, before in zip(locks, self._locks, self._before, strict=True):
            crossings |= dict.fromkeys(range(len(crossings) + 1, room), before) | {room: lock}
        return crossings, locks


def _passable(index: DoorIndex, held: Held) -> defaultdict[tuple[int, int], int]:
    """For two ports, the rooms in which a player gets from the first to the second."""
    found = defaultdict[tuple[int, int], int](int)
    for room in index.listed(index.two_way & index.between):
        visits = room.template.routes(held).visits
        doors = {port: [d.index for d in own.values()] for port, own in room.cell_doors.items()}
        for a, b in permutations(doors, 2):
            if any(visits[start].leads_to(end) for start in doors[a] for end in doors[b]):
                found[a, b] |= room.bit
    return found


def _both_ways(passable: Mapping[tuple[int, int], int]) -> dict[tuple[int, int], int]:
    return {(a, b): rooms & passable.get((b, a), 0) for (a, b), rooms in passable.items()}
