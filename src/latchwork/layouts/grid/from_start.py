"""Growing the tree from the start: first the way to the goal, then the branches.

Chosen ends, `never`, floors and large rooms all need to know where the start is while rooms grow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import islice
from math import isqrt

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.layouts.grid.branches import Branches
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.ends import EndCells
from latchwork.layouts.grid.feasibility import least_dead_ends
from latchwork.layouts.grid.growth import GrowthBias
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.parts import Part, Parts
from latchwork.layouts.grid.room_growth import RoomGrowth
from latchwork.layouts.grid.route import WayToGoal
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import ShapeConstraints
from latchwork.layouts.grid.terrain_locks import LockChoices
from latchwork.layouts.grid.tree import CellTree, Grown
from latchwork.layouts.layout import Attempt, Layout
from latchwork.placement.picker import Picker
from latchwork.placement.slot import ANY_AREA
from latchwork.planning.special_placement import no_place_for
from latchwork.planning.structure import GOAL

_ROOMS_BY_THE_START = 2
_ROOMS_TO_BRANCH_FROM = 4
"""On the way to the goal, in each area that is grown as one."""
_ATTEMPTS_A_ROUND = 4
_CELLS_A_STEP = 4096
"""The cells of the array that one step of the budget copies."""


class FromStart:
    """Grows the trees of one recipe. The goal lies within `depths` doors of the start."""

    def __init__(
        self,
        settings: Grid,
        layout: Layout,
        array: CellArray,
        index: DoorIndex,
        depths: tuple[int, int],
    ) -> None:
        self._settings, self._array, self._depths = settings, array, depths
        self._index = index
        self._structure, self._area_rule = layout.demand.structure, layout.area_rule
        in_areas = sum(area.rooms[0] for area in self._structure.areas)
        named = 2 + sum(layout.special_rule.most.values())
        self._least_rooms = settings.rooms or max(depths[0] + 1, named, in_areas + 1)
        self._rooms = min(max(array.likely_rooms, self._least_rooms), array.most_rooms)
        """How many a level is expected to have. Only `fill` leaves that open."""
        requires_doors = any(room.required for room in layout.kit.of_role("start"))
        progression = layout.demand.progression
        self._terrain_locks = LockChoices(index, progression)
        self._may_be_plain = not (array.has_large_rooms or requires_doors or progression.by_terrain)
        rooms = min(array.most_rooms, depths[1] + 1) - array.floors + 1
        self._ends = EndCells(settings, array, rooms * array.widest_room - 1)
        self._reserved = {
            role
            for role, rooms in index.of_role.items()
            if role in self._structure.special
            and index.shapes(rooms) != index.shapes(index.ordinary)
        }
        """The special roles whose shapes need a place that is grown for them."""
        self._parts = Parts(layout, index, self._reserved)

    def grow(
        self,
        shapes: ShapeConstraints,
        counts: Mapping[str, int],
        bias: GrowthBias,
        attempt: Attempt,
    ) -> Grown:
        """Raises `Setback` if this try found no way, or too little space."""
        chance, ending = attempt.chance, self._row(GOAL, counts)
        passed, aside = self._parts.draw(self._rooms, self._array.floors, chance)
        start = chance.pick(self._ends.starts)
        length = self._length(start, counts, bias, chance)
        on_route = self._parts.thinned(passed, length, len(ending), chance)
        growth, goal = self._growth(shapes, Counter(passed + aside), chance), len(on_route) - 1
        # Some attempts leave the locks to chance, in case they fit only beside the way.
        if shapes.index is self._index and (attempt.number + 1) % _ATTEMPTS_A_ROUND:
            growth.locked_way = self._terrain_locks.along(on_route)
        way = growth.locked_way
        try:
            is_laid = WayToGoal(growth, self._ends, on_route, ending, chance).lay(start)
            if not (is_laid and all(map(growth.make_fillable, range(goal + 1)))):
                raise self._no_route(len(on_route))
            closed = {*(way.locks if way else ()), *range(goal + 1 - len(ending), goal + 1)}
            closed |= {0} if self._settings.start == "far" and goal > 1 else set()
            branches = Branches(growth, closed, goal, chance)
            if all(map(branches.begin_part, dict.fromkeys(aside))):
                self._branch(branches, growth, counts, bias)
        finally:
            attempt.budget -= growth.work + self._rooms + len(self._array.status) // _CELLS_A_STEP
        if len(growth.part) < (self._settings.rooms or 2 + sum(counts.values())):
            raise shapes.growth_stopped(len(growth.part), self._rooms)
        areas = {room: part.area for room, part in enumerate(growth.part) if part.area}
        tree = growth.tree
        limited_to, zones = (way.choices(tree, goal), way.zones(tree)) if way else ({}, [])
        return Grown(tree, 0, goal, growth.depth, growth.roles, areas, limited_to, zones)

    def _growth(self, shapes: ShapeConstraints, left: Counter[Part], chance: Chance) -> RoomGrowth:
        array, rooms = self._array, (self._least_rooms, self._rooms)
        if self._settings.rooms is None:
            left.update({part: array.most_rooms for part in left if not part.area})
        picker = Picker(chance, shapes.index.candidates.new_state())
        is_plain = shapes.makes_any_shape and self._may_be_plain
        return RoomGrowth(shapes.of_all, CellTree(array), left, rooms, picker, is_plain=is_plain)

    def _length(
        self, start: int, counts: Mapping[str, int], bias: GrowthBias, chance: Chance
    ) -> int:
        """The rooms on the way to the goal: by default, about twice the side of each floor."""
        array, steps = self._array, self._ends.steps(start) or 0
        rooms, floors = self._rooms, array.floors
        least = max(self._depths[0] + 1, steps // array.widest_room + floors)
        most = min(self._depths[1] + 1, rooms + 2 - least_dead_ends(self._structure, counts))
        winding = 1.4 * steps + floors
        for_areas = _ROOMS_TO_BRANCH_FROM * len(self._structure.areas) * self._parts.has_areas
        usual = max(isqrt(3 * rooms * floors), winding, for_areas)
        usual *= 0.9 + 0.4 * chance.fraction()
        usual += (most - usual) * bias.longer
        usual -= (usual - least) * bias.shorter * chance.fraction()
        length = max(min(max(round(usual), self._terrain_locks.least_rooms), most), least)
        # Between two given cells, every walk is odd or every walk is even.
        if len(self._ends.goals) == 1 and (length - floors - steps) % 2:
            length += 1 if length < most or length == least else -1
        return length

    def _branch(
        self, branches: Branches, growth: RoomGrowth, counts: Mapping[str, int], bias: GrowthBias
    ) -> None:
        """Special rooms come halfway. One that `touches` others comes last, to find a gap."""
        array, special = self._array, self._structure.special
        rows = list(self._reserved_rows(counts))
        if self._settings.start == "centre":  # Else the level would lie all to one side of it.
            around = min(len(growth.part) + _ROOMS_BY_THE_START, self._rooms - sum(map(len, rows)))
            branches.grow(around, GrowthBias(star=1))
        rows.sort(key=lambda row: bool(special[row[-1]].touches))
        for number, row in enumerate(rows):
            latest = self._rooms - sum(map(self._rooms_for, rows[number:]))
            is_last = special[row[-1]].touches and self._settings.rooms
            branches.grow(latest if is_last else (len(growth.part) + latest) // 2, bias)
            is_end = self._structure.ends_a_branch(row[-1])
            suits = (partial(self._suits, branches, growth, makes) for makes in (False, True))
            tries = islice(suits, 2 if special[row[-1]].touches else 1)
            if not any(branches.add_row(row, each, closed=is_end) for each in tries):
                raise no_place_for(self._structure, row[-1])
        branches.grow(array.most_rooms, bias)
        if len(growth.part) < (self._settings.rooms or 0):  # Some area is shut in.
            growth.left = self._parts.spare(growth.part)
            branches.begin_again()
            branches.grow(array.most_rooms, bias)

    def _rooms_for(self, row: list[str]) -> int:
        """Those of a row, and one that may have to be grown for it to touch."""
        return len(row) + ((self._structure.special[row[-1]].touches or 0) > 1)

    def _suits(self, branches: Branches, growth: RoomGrowth, makes_gap: bool, room: int) -> bool:
        role, area = growth.roles[room], growth.part[room].area
        rule = self._structure.special[role]
        if not rule.suits_depth(growth.depth[room]):
            return False
        if area != ANY_AREA and not self._area_rule.may_lie_in(role, (), area):
            return False
        doors = (rule.touches or 1) - 1
        if not doors or branches.may_open(room, doors):
            return True
        return makes_gap and any(branches.may_open(room, doors) for _ in branches.surround(room))

    def _row(self, role: str, counts: Mapping[str, int]) -> list[str]:
        """The roles that come `before` one, and then itself."""
        return [*filter(counts.get, reversed(self._structure.roles_before(role))), role]

    def _reserved_rows(self, counts: Mapping[str, int]) -> Iterator[list[str]]:
        for role, rule in self._structure.special.items():
            if not rule.before and self._reserved.intersection(row := self._row(role, counts)):
                yield from [row] * counts[role]

    def _no_route(self, rooms: int) -> Setback:
        settings = self._settings
        never = f", and never going {' or '.join(settings.never)}" if settings.never else ""
        cause = Failure("grid.no_route", start=settings.start, goal=settings.goal, never=never)
        return Setback(cause, Failure("grid.route_advice", length=rooms))
