"""A room's inside, reduced to the parts that the planner must tell apart."""

from collections import defaultdict
from collections.abc import Iterable

from latchwork.geometry import Point
from latchwork.graphs import strong_components
from latchwork.kit import Variant
from latchwork.kit.routes import Routes
from latchwork.kit.variant import RoomSpot
from latchwork.layouts.arrangement import Arrangement
from latchwork.logic.network import Arc
from latchwork.logic.requirements import ALWAYS

MOST_THINGS_IN_A_PART = 4
_KEPT = 4096


class Interior:
    """A variant's parts, numbered from 0. The player moves freely within each.

    Most rooms are one part. The `goal`, if the room has it, is a part of its own. So is a doorway
    that does not simply open onto one part; its arcs count only where the door is used.
    """

    def __init__(self, variant: Variant, goal: Point | None, shut: int = 0) -> None:
        routes = Routes(variant.with_shut(shut) if shut else variant, (), goal)
        self._inside = inside = routes.inside
        self._ends = routes.goal
        self._part = self._merged()
        self.size = max(self._part, default=-1) + 1
        self.doors = [self._part[place] for place in inside.doors]
        """The part of each doorway, by its index."""
        self.goal = self._part[min(self._ends)] if self._ends else None
        part = self._part
        arcs = (Arc(part[arc.source], part[arc.target], arc.needs) for arc in inside.arcs)
        self.arcs = [arc for arc in dict.fromkeys(arcs) if arc.source != arc.target]
        doorways = frozenset(inside.doors)
        floor = {number for place, number in enumerate(part) if place not in doorways}
        self.thresholds = frozenset(self.doors) - floor
        """The parts that are nothing but a doorway."""
        self.fixtures: dict[int, list[RoomSpot]] = {}
        for spot in variant.fixtures:
            if (number := self.part_at((spot.x, spot.y))) is not None:
                self.fixtures.setdefault(number, []).append(spot)
        marks = dict.fromkeys(variant.marked("item"))
        self.marks = self._by_part(marks)
        """The `$` tiles of each part."""
        self.floor = self._by_part(tile for tile in routes.free_floor if tile not in marks)
        """The other tiles of each part on which a thing could lie, the best first."""
        self.holds = [
            min(len(self.marks.get(n, ())) + len(self.floor.get(n, ())), MOST_THINGS_IN_A_PART)
            for n in range(self.size)
        ]

    def part_at(self, tile: Point) -> int | None:
        return next((self._part[place] for place in self._inside.places(tile)), None)

    def _by_part(self, tiles: Iterable[Point]) -> dict[int, list[Point]]:
        found: dict[int, list[Point]] = {}
        for tile in tiles:
            # A tile that can be touched from two parts would hand its item over a gate.
            parts = {self._part[place] for place in self._inside.places(tile)}
            if len(parts) == 1 and self.goal not in parts:
                found.setdefault(parts.pop(), []).append(tile)
        return found

    def _merged(self) -> list[int]:
        """The part of each place."""
        inside, doorways = self._inside, frozenset(self._inside.doors)
        apart = doorways | self._ends
        free: dict[int, list[int]] = {place: [] for place in range(inside.size)}
        touched: defaultdict[int, list[Arc]] = defaultdict(list)
        for arc in inside.arcs:
            if arc.needs == ALWAYS and arc.source not in apart and arc.target not in apart:
                free[arc.source].append(arc.target)
            for end in doorways.intersection((arc.source, arc.target)):
                touched[end].append(arc)
        leader = strong_components(free)
        leader |= dict.fromkeys(self._ends, min(self._ends, default=0))
        for door in inside.doors:
            ways = {
                (leader[a.source], leader[a.target]) for a in touched[door] if a.needs == ALWAYS
            }
            beside = {leader[end] for a in touched[door] for end in (a.source, a.target)} - {door}
            if len(beside) == 1 and len(ways) == 2 and beside.isdisjoint(apart):
                leader[door] = beside.pop()
        numbers: dict[int, int] = {}
        return [numbers.setdefault(leader[place], len(numbers)) for place in range(inside.size)]


class Interiors:
    """The interiors of one kit's variants, each worked out when it is first placed."""

    def __init__(self) -> None:
        self._known: dict[tuple[Variant, Point | None, int], Interior] = {}

    def of(self, arrangement: Arrangement) -> list[Interior]:
        goal, known = arrangement.goal, self._known
        if len(known) > _KEPT:
            known.clear()
        shut = [room.variant.hatches for room in arrangement.rooms]
        for link in arrangement.links if any(shut) else ():
            shut[link.a] &= ~link.door_a.bit
            shut[link.b] &= ~link.door_b.bit
        keys: list[tuple[Variant, Point | None, int]] = [
            (room.variant, None, hatches)
            for room, hatches in zip(arrangement.rooms, shut, strict=True)
        ]
        keys[goal.room] = keys[goal.room][0], (goal.x, goal.y), shut[goal.room]
        return [known.get(key) or known.setdefault(key, Interior(*key)) for key in keys]
