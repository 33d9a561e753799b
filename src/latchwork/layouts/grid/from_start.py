"""Growing the tree from the start: first the way to the goal, then the branches.

Chosen ends, `never`, floors and large rooms all need to know where the start is while rooms grow.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from math import isqrt

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.graphs import neighbours
from latchwork.kit import ORDINARY
from latchwork.layouts.grid.branches import Branches
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.ends import EndCells
from latchwork.layouts.grid.feasibility import least_dead_ends
from latchwork.layouts.grid.growth import GrowthBias
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.ports import ONE_CELL
from latchwork.layouts.grid.room_growth import Part, RoomGrowth
from latchwork.layouts.grid.route import Route
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import ShapeConstraints
from latchwork.layouts.grid.tree import CellTree, Grown
from latchwork.layouts.layout import Attempt, Layout
from latchwork.placement.picker import Picker
from latchwork.placement.slot import ANY_AREA
from latchwork.planning.area_placement import divide
from latchwork.planning.rooted_tree import RootedTree
from latchwork.planning.special_placement import no_place_for
from latchwork.planning.structure import GOAL

_ROOMS_BY_THE_START = 2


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
        self._structure, self._area_rule = layout.demand.structure, layout.area_rule
        in_areas = sum(area.rooms[0] for area in self._structure.areas)
        named = 2 + sum(layout.special_rule.most.values())
        self._least_rooms = settings.rooms or max(depths[0] + 1, named, in_areas + 1)
        self._rooms = min(max(array.likely_rooms, self._least_rooms), array.most_rooms)
        """How many a level is expected to have. Only `fill` leaves that open."""
        self._has_required_start = any(room.required for room in layout.kit.serving("start"))
        rooms = min(array.most_rooms, depths[1] + 1) - array.floors + 1
        self._ends = EndCells(settings, array, rooms * array.widest_room - 1)
        one_cell = index.of_shape[ONE_CELL]
        self._large_roles = {
            role
            for role in self._structure.special
            if layout.kit.of_role(role)
            and role in index.of_role
            and (index.of_role[role] & ~one_cell or not index.ordinary & one_cell)
        }
        """The special roles whose rooms need a place that is grown for them."""
        self._areas_come_first = array.has_large_rooms and self._shapes_depend_on_area(index)

    def grow(
        self,
        shapes: ShapeConstraints,
        counts: Mapping[str, int],
        bias: GrowthBias,
        attempt: Attempt,
    ) -> Grown:
        """Raises `Setback` if this try found no way, or too little space."""
        array, chance = self._array, attempt.chance
        parts, tree = self._parts(chance), CellTree(array)
        left = Counter(parts)
        if self._settings.rooms is None:
            left.update({part: array.most_rooms for part in left if not part.area})
        picker = Picker(chance, shapes.index.candidates.new_state())
        is_plain = shapes.makes_any_shape and not (
            array.has_large_rooms or self._has_required_start
        )
        rooms = self._least_rooms, self._rooms
        growth = RoomGrowth(shapes.of_all, tree, left, rooms, picker, is_plain=is_plain)
        try:
            ending = self._row(GOAL, counts)
            start = chance.pick(self._ends.starts)
            on_route = _sample(parts, self._length(start, counts, bias, chance), ending, chance)
            if not Route(growth, self._ends, on_route, ending, chance).lay(start):
                raise self._no_route(len(on_route))
            goal = len(on_route) - 1
            if not all(map(growth.make_fillable, range(goal + 1))):
                raise self._no_route(len(on_route))
            closed = set(range(goal + 1 - len(ending), goal + 1))
            closed |= {0} if self._settings.start == "far" and goal > 1 else set()
            self._branch(Branches(growth, closed, goal, chance), growth, counts, bias)
        finally:
            attempt.budget -= growth.work + len(parts) + len(array.status) // 4096
        if len(tree.cell) < (self._settings.rooms or 2 + sum(counts.values())):
            raise shapes.growth_stopped(len(tree.cell), len(parts))
        areas = {room: part.area for room, part in enumerate(growth.part) if part.area}
        return Grown(tree, 0, goal, growth.depth, growth.roles, areas)

    def _parts(self, chance: Chance) -> list[Part]:
        """The part of each room, in the order in which the way to the goal passes them."""
        rooms, floors, rule = self._rooms, self._array.floors, self._area_rule
        if not self._areas_come_first:
            return [Part(room * floors // rooms) for room in range(rooms)]
        roles = {0: "start", rooms - 1: GOAL}

        def may_lie_in(room: int, area: str | None) -> bool:
            return rule.may_lie_in(roles.get(room), (), area)

        row = RootedTree(neighbours(rooms, ((n, n + 1) for n in range(rooms - 1))), 0, rooms - 1)
        areas = divide(row, rule.in_order, may_lie_in, chance)
        return [Part(room * floors // rooms, areas.get(room)) for room in range(rooms)]

    def _length(
        self, start: int, counts: Mapping[str, int], bias: GrowthBias, chance: Chance
    ) -> int:
        """The rooms on the way to the goal: by default, about twice the side of each floor."""
        array, steps = self._array, self._ends.steps(start) or 0
        rooms, floors = self._rooms, array.floors
        least = max(self._depths[0] + 1, steps // array.widest_room + floors)
        most = min(self._depths[1] + 1, rooms + 2 - least_dead_ends(self._structure, counts))
        usual = max(isqrt(3 * rooms * floors), 1.4 * steps + floors) * (
            0.9 + 0.4 * chance.fraction()
        )
        usual += (most - usual) * bias.longer
        usual -= (usual - least) * bias.shorter * chance.fraction()
        length = max(min(round(usual), most), least)
        # Between two given cells, every walk is odd or every walk is even.
        if len(self._ends.goals) == 1 and (length - floors - steps) % 2:
            length += 1 if length < most or length == least else -1
        return length

    def _branch(
        self, branches: Branches, growth: RoomGrowth, counts: Mapping[str, int], bias: GrowthBias
    ) -> None:
        """Special rooms come halfway. One that `touches` others comes last, to find a gap."""
        array, special = self._array, self._structure.special
        rows = list(self._large_rows(counts))
        if self._settings.start == "centre":  # Else the level would lie all to one side of it.
            around = min(len(growth.part) + _ROOMS_BY_THE_START, self._rooms - sum(map(len, rows)))
            branches.grow(around, GrowthBias(star=1))
        rows.sort(key=lambda row: bool(special[row[-1]].touches))
        for number, row in enumerate(rows):
            latest = self._rooms - sum(map(len, rows[number:]))
            is_last = special[row[-1]].touches and self._settings.rooms
            branches.grow(latest if is_last else (len(growth.part) + latest) // 2, bias)
            is_end = self._structure.ends_a_branch(row[-1])
            if not branches.add_row(row, partial(self._suits, growth), closed=is_end):
                raise no_place_for(self._structure, row[-1])
        branches.grow(array.most_rooms, bias)

    def _suits(self, growth: RoomGrowth, room: int) -> bool:
        role, area = growth.roles[room], growth.part[room].area
        rule = self._structure.special[role]
        return (
            rule.suits_depth(growth.depth[room])
            and (area == ANY_AREA or self._area_rule.may_lie_in(role, (), area))
            and len({other for _, other in growth.tree.touching(room)}) + 1 >= (rule.touches or 1)
        )

    def _row(self, role: str, counts: Mapping[str, int]) -> list[str]:
        """The roles that come `before` one, and then itself."""
        return [*filter(counts.get, reversed(self._structure.roles_before(role))), role]

    def _large_rows(self, counts: Mapping[str, int]) -> Iterator[list[str]]:
        for role, rule in self._structure.special.items():
            if not rule.before and self._large_roles.intersection(row := self._row(role, counts)):
                yield from [row] * counts[role]

    def _shapes_depend_on_area(self, index: DoorIndex) -> bool:
        """If they do not, areas are cut from the grown tree, which gives them more places."""
        areas = [None, *(area.name for area in self._structure.areas)]
        for role in (ORDINARY, "start", GOAL, *self._large_roles):
            rooms = [index.listed(index.of_role[role] & index.in_area(area)) for area in areas]
            shapes = {
                frozenset(r.shape for r in own) for own in rooms if own or role in self._large_roles
            }
            if len(shapes) > 1:
                return True
        return False

    def _no_route(self, rooms: int) -> Setback:
        settings = self._settings
        never = f", and never going {' or '.join(settings.never)}" if settings.never else ""
        cause = Failure("grid.no_route", start=settings.start, goal=settings.goal, never=never)
        return Setback(cause, Failure("grid.route_advice", length=rooms))


def _sample(parts: Sequence[Part], size: int, ending: Sequence[str], chance: Chance) -> list[Part]:
    """N of the parts, in order: the first and last of each run, those of the ending, and any."""
    last = len(parts) - 1
    inner = [
        n for n in range(1, last + 1 - len(ending)) if parts[n - 1] == parts[n] == parts[n + 1]
    ]
    left_out = set(chance.sample(inner, max(len(parts) - size, 0)))
    return [part for number, part in enumerate(parts) if number not in left_out]
