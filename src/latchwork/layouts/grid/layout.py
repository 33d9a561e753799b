"""The `grid` layout, step by step."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from latchwork.errors import Failure, Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.layouts.arrangement import Arrangement
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.door_kinds import with_door_kinds
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.feasibility import GridFeasibility, check_numbers, least_dead_ends
from latchwork.layouts.grid.from_start import FromStart
from latchwork.layouts.grid.growth import GrowthBias, from_centre
from latchwork.layouts.grid.loops import GridDoors
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.never import NeverNeeded
from latchwork.layouts.grid.ports import Ports
from latchwork.layouts.grid.sealed import SealedRooms
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import ShapeConstraints, shape_constraints
from latchwork.layouts.grid.terrain_locks import rooms_before_homes
from latchwork.layouts.grid.to_arrangement import report, to_arrangement
from latchwork.layouts.grid.tree import Grown
from latchwork.layouts.layout import Attempt, Demand, Layout
from latchwork.placement.level_rules import FarGoal, far_enough
from latchwork.placement.markers import Need, enrich
from latchwork.placement.picker import Picker
from latchwork.planning.progression import Progression
from latchwork.planning.special_placement import SpecialPlacement, no_place_for, placing_work

_MOST_TREES = 24
_WORK_FOR_A_CELL, _WORK_FOR_A_CONSTRAINED_CELL, _WORK_TO_FILL_A_CELL = 2, 12, 4
_REMEDIES = {"grid.no_route": "shorter", "grid.growth_stopped": "longer"}
"""The bias that helps after a tree from the start has failed."""

MarkerCounts = Mapping[str, Mapping[Template, int]]
"""For each role, the markers that each of its rooms has for one need."""


class GridLayout(Layout):
    name = "grid"
    exact = True

    def __init__(self, settings: Grid, kit: Kit, demand: Demand) -> None:
        self._never = NeverNeeded(settings.never) if _may_leave_the_way(settings, demand) else None
        self._is_goal_far = settings.goal == "far" and not settings.min_distance
        own = FarGoal() if self._is_goal_far else None, self._never
        super().__init__(kit, demand, filter(None, own))
        self.settings, self.further_portals = settings, settings.portals.kinds()
        self.least_goal_depth = settings.min_distance
        special, self._structure = self.special_rule, demand.structure
        used = {"start": 1, "goal": 1} | {role: n for role, n in special.most.items() if n}
        templates = list(dict.fromkeys(t for r in (*used, ORDINARY) for t in kit.serving(r)))
        if not templates:
            raise Impossible(Failure("grid.no_rooms"))
        size = settings.cell or common_size(templates, "without grid.cell, the rooms of a grid")
        ports = Ports(templates, size, kit.rules.shared, settings.floors or 1)
        self._array = array = CellArray(settings, ports)
        self.most_rooms = rooms = array.most_rooms
        self.budget = 200_000 + 400 * rooms
        check_numbers(settings, array, self._structure, special.most)
        cells = used | {ORDINARY: rooms - 2 - sum(special.least.values())}
        self.most_by_role = special.most | cells
        self._shapes = self._shape_constraints(ports, cells)
        self._index = index = self._shapes[0].index
        self._before_homes = rooms_before_homes(index, demand.wishes.progression)
        self._sealed = SealedRooms(self.candidates, ports, array) if settings.fill else None
        self._marker_counts = {
            need: {role: {t: need.worth(t, role) for t in kit.serving(role)} for role in cells}
            for need in demand.needs
        }
        roles = [role for role in cells if role in special.most]
        self._roles = sorted(roles, key=lambda role: (not kit.of_role(role), index.side_sets(role)))
        """Roles with rooms of their own go first, and the hardest to fit first of all."""
        rules = self._structure.special
        self._is_directed = bool(self._structure.areas) or any(r.has_place for r in rules.values())
        self._nearest_goal, self._farthest_goal = depths = self._goal_depths(templates)
        self._from_start = None
        if settings.directs_route or ports.has_large_rooms:
            self._from_start = FromStart(settings, self, array, index, depths)

    def _goal_depths(self, templates: Sequence[Template]) -> tuple[int, int]:
        """The least and the most. A room that must lie deep needs the tree to reach that far."""
        kit, rules = self.kit, self._structure.special
        depths = [template.min_depth + 1 for template in templates if template.min]
        depths += (min(t.min_depth for t in kit.serving(role)) for role in ["goal", *self._roles])
        depths += ((rules[role].depth or (0, 0))[0] for role in self._roles)
        least = min(max(self.settings.min_distance or 1, *depths), self._array.most_rooms - 1)
        return least, max(template.max_depth for template in kit.serving("goal"))

    def _shape_constraints(self, ports: Ports, cells: Mapping[str, int]) -> list[ShapeConstraints]:
        """Where items drawn in rooms open terrain, attempts take turns to count on them or not."""
        settings, demand, special = self.settings, self.demand, self.special_rule
        rooms = self._array.most_rooms
        index = DoorIndex(self.candidates, cells, ports, demand.hoped)
        self._feasibility = GridFeasibility(settings, rooms, index, cells, special)
        self._feasibility.check()
        if self._structure.areas:
            self.area_rule.check_possible(settings.rooms or 2, rooms)
        all_are_ends = bool(special.most) and all(map(self._structure.ends_a_branch, special.most))
        shapes = shape_constraints(index, cells, all_are_ends)
        if demand.held != demand.hoped:
            with suppress(Impossible):
                cautious = DoorIndex(self.candidates, cells, ports, demand.held)
                GridFeasibility(settings, rooms, cautious, cells, special).check()
                shapes += shape_constraints(cautious, cells, all_are_ends)
        return shapes

    def lint(self) -> Iterator[Fault]:
        fillers = {template.name for template in self._sealed.templates} if self._sealed else ()
        return (fault for fault in self._feasibility.unused() if fault.room not in fillers)

    def arrange(self, attempt: Attempt) -> Arrangement:
        counts = self.special_rule.counts(attempt.seeded)
        shapes = self._shapes[attempt.number % len(self._shapes)]
        grown = self._grow_tree(shapes, counts, attempt)
        placement = self._placement(grown, counts, attempt)
        state = self.candidates.new_state()
        picker = Picker(attempt.chance, state, keeps_turns=attempt.keeps_turns)
        areas, has_loops = placement.areas if placement else {}, self.settings.loop_chance > 0
        assignment = Assignment(shapes.index, grown, picker, areas, has_loops=has_loops)
        attempt.budget -= _WORK_TO_FILL_A_CELL * self._array.most_rooms
        self._assign_roles(assignment, grown.roles, counts, placement)
        for role, rooms in self._before_homes.items() if shapes.index is self._index else ():
            assignment.limit_ways_to(role, rooms)
        assignment.fill()
        doors = self._doors(assignment, placement)
        for need, markers in self._marker_counts.items():
            _add_markers(assignment, doors, need, markers, spare=attempt.unfurnished)
        closed = placement.closed if placement else ()
        spare = doors.spare(closed) if self.demand.progression.either else ()
        sealed = self._sealed.fill(grown.tree, picker) if self._sealed else ()
        lists_cells = bool(self.settings.cell or self._from_start)
        arrangement = to_arrangement(assignment, doors, spare, sealed, lists_cells=lists_cells)
        if self._is_directed:
            arrangement = with_door_kinds(arrangement, self._structure)
        if self._never:
            arrangement = self._never.with_itemless_rooms(arrangement)
        if attempt.watch:
            report(attempt.watch, arrangement)
        return arrangement

    def _grow_tree(
        self, shapes: ShapeConstraints, counts: Mapping[str, int], attempt: Attempt
    ) -> Grown:
        """A tree with its start and goal. After one of a wrong shape, the next is biased."""
        bias = GrowthBias(self.settings.star)
        work = _WORK_FOR_A_CELL if shapes.makes_any_shape else _WORK_FOR_A_CONSTRAINED_CELL
        for _ in range(_MOST_TREES):
            attempt.budget -= work * self._array.most_rooms
            try:
                if self._from_start:
                    grown = self._from_start.grow(shapes, counts, bias, attempt)
                else:
                    grown = from_centre(self._array, bias, shapes, attempt.chance)
            except Setback as failed:
                if not self._from_start and failed.code == "grid.growth_stopped":
                    raise
                setback, remedy = failed, _REMEDIES.get(failed.code or "")
            else:
                if not (fault := self._shape_fault(grown, counts)):
                    return grown
                setback, remedy = fault
            bias = bias.stronger(remedy) if remedy else bias
            if attempt.budget <= 0:
                break
        raise setback

    def _shape_fault(self, grown: Grown, counts: Mapping[str, int]) -> tuple[Setback, str] | None:
        """What is wrong with a tree, and the bias that helps."""
        distance, least = grown.depth[grown.goal], self._nearest_goal
        if self._from_start and self._is_goal_far:
            least = max(least, far_enough(max(grown.depth)))
        if distance < least:
            cause = Failure("grid.goal_too_near", least=least)
            return Setback(cause, Failure("grid.most_was", number=distance), distance), "longer"
        if distance > self._farthest_goal:
            cause = Failure("grid.goal_too_far", most=self._farthest_goal)
            return Setback(cause, Failure("grid.least_was", number=distance), -distance), "star"
        if self._is_directed:
            least, ports = least_dead_ends(self._structure, counts), grown.tree.ports
            ends = sum([own.bit_count() == 1 for own in ports]) + (
                ports[grown.start].bit_count() > 1
            )
            if ends < least:
                cause = Failure("grid.few_dead_ends", least=least)
                return Setback(cause, Failure("grid.most_was", number=ends), ends), "branching"
        return None

    def _placement(
        self, grown: Grown, counts: Mapping[str, int], attempt: Attempt
    ) -> SpecialPlacement | None:
        """`None` if there are no areas, and any cell may have any special room."""
        if not self._is_directed:
            return None
        attempt.budget -= placing_work(self._structure, counts, len(grown.depth))

        def touching(cell: int) -> list[int]:
            return list(dict.fromkeys([other for _, other in grown.tree.touching(cell)]))

        rule, rooted = self.area_rule, grown.tree.rooted(grown.start, grown.goal)
        placement = SpecialPlacement(
            self._structure,
            counts,
            rooted,
            touching,
            rule.may_lie_in,
            attempt.chance,
            (),
            grown.roles,
        )
        if grown.areas:
            placement.areas.update(grown.areas)
        else:
            placement.place_areas(rule.in_order)
        return placement

    def _assign_roles(
        self,
        assignment: Assignment,
        reserved: Mapping[int, str],
        counts: Mapping[str, int],
        placement: SpecialPlacement | None,
    ) -> None:
        for role, cell in ("start", assignment.start), ("goal", assignment.goal):
            if self.kit.of_role(role):
                assignment.assign_role(role, 1, [cell])
        if not placement:
            roles = enumerate(assignment.role)
            free = [cell for cell, role in roles if role == ORDINARY and cell not in reserved]
            for role in self._roles:
                if own := [cell for cell in reserved if reserved[cell] == role]:
                    assignment.assign_role(role, len(own), own)
                    continue
                for cell in assignment.assign_role(role, counts[role], free):
                    free.remove(cell)
            return
        for role in placement.roles_to_place(self._roles):
            cells = placement.nodes_for(role)
            placement.take(role, assignment.assign_role(role, counts[role], cells))
        for role in filter(lambda role: self._structure.special[role].before, self._roles):
            cells = [cell for cell, own in placement.roles.items() if own == role]
            assignment.assign_role(role, len(cells), cells)

    def _doors(self, assignment: Assignment, placement: SpecialPlacement | None) -> GridDoors:
        settings, doors = self.settings, GridDoors(assignment)
        extra_doors = placement.extra_doors if placement else ()
        for cell, other in extra_doors:
            if not doors.add_door(cell, other):
                room = assignment.room[cell].template.name
                raise no_place_for(self._structure, assignment.role[cell], [room])
        if settings.loop_chance or extra_doors:
            least = placement.least_depths() if placement else {}
            goal = assignment.goal
            least[goal] = settings.min_distance or far_enough(assignment.depth[goal])
            doors.add_loops(settings.loop_chance, least, placement.closed if placement else ())
        return doors


def _may_leave_the_way(settings: Grid, demand: Demand) -> bool:
    """Growth itself keeps `never`, unless the player must fetch something or may fall."""
    has_items = demand.hoped != demand.has or demand.progression != Progression()
    return bool(settings.never and (has_items or demand.structure.areas or settings.portals.pit))


def _add_markers(
    assignment: Assignment, doors: GridDoors, need: Need, counts: MarkerCounts, spare: int
) -> None:
    """Change rooms until they have the markers for a need, and `spare` that may go unused."""
    role, room, of_template = assignment.role, assignment.room, assignment.index.of_template

    def upgrade(cell: int) -> int:
        own = counts[role[cell]]
        before = own[room[cell].template]
        if richer := sum(of_template[template] for template in own if own[template] > before):
            doors.replace(cell, doors.replacements(cell, assignment.depth[cell]) & richer)
        return own[room[cell].template] - before

    found = sum([counts[role[cell]][each.template] for cell, each in room.items()])
    if (lacking := need.count + spare - found) > 0:
        enrich(lacking, assignment.chance.shuffled(range(len(room))), upgrade)
