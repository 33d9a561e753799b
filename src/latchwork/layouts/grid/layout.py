"""The `grid` layout, step by step."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from msgspec import structs

from latchwork.chance import Chance
from latchwork.errors import Failure, Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.door_kinds import with_door_kinds
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.feasibility import GridFeasibility, check_numbers, least_dead_ends
from latchwork.layouts.grid.growth import GrowthBias, grow
from latchwork.layouts.grid.loops import GridDoors
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import shape_constraints
from latchwork.layouts.grid.tree import CellTree
from latchwork.layouts.layout import Attempt, Demand, Layout, Watcher
from latchwork.placement.level_rules import FarGoal, far_enough
from latchwork.placement.markers import Need, enrich
from latchwork.placement.picker import Picker
from latchwork.planning.special_placement import SpecialPlacement, no_place_for, placing_work

_MOST_TREES = 24
_WORK_FOR_A_CELL, _WORK_FOR_A_CONSTRAINED_CELL, _WORK_TO_FILL_A_CELL = 2, 12, 4

MarkerCounts = Mapping[str, Mapping[Template, int]]
"""For each role, the markers that each of its rooms has for one need."""


class GridLayout(Layout):
    name = "grid"
    exact = True

    def __init__(self, settings: Grid, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand, [] if settings.min_distance else [FarGoal()])
        self.settings = settings
        self.budget = 200_000 + 400 * settings.rooms
        self.most_rooms = settings.rooms
        special, self._structure = self.special_rule, demand.structure
        check_numbers(settings, self._structure, special.most)
        cells = {"start": 1, "goal": 1} | {role: n for role, n in special.most.items() if n}
        cells[ORDINARY] = settings.rooms - 2 - sum(special.least.values())
        self.most_by_role = special.most | cells
        self._array = CellArray(settings)
        templates = list(dict.fromkeys(t for role in cells for t in kit.serving(role)))
        if not templates:
            raise Impossible(Failure("grid.no_rooms"))
        width, height = size = common_size(templates, "the rooms of a grid")
        self._cell_size = width - kit.rules.shared, height - kit.rules.shared

        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        index = DoorIndex(self.candidates, cells, size, demand.hoped)
        self._feasibility = GridFeasibility(settings, index, cells, special)
        self._feasibility.check()
        if self._structure.areas:
            self.area_rule.check_possible(settings.rooms, settings.rooms)
        all_are_ends = bool(special.most) and all(map(self._structure.ends_a_branch, special.most))
        self._shapes = shape_constraints(index, cells, all_are_ends)
        if demand.held != demand.hoped:
            with suppress(Impossible):
                cautious = DoorIndex(self.candidates, cells, size, demand.held)
                GridFeasibility(settings, cautious, cells, special).check()
                self._shapes += shape_constraints(cautious, cells, all_are_ends)

        self._marker_counts = {
            need: {role: {t: need.worth(t, role) for t in kit.serving(role)} for role in cells}
            for need in demand.needs
        }
        roles = [role for role in cells if role in special.most]
        self._roles = sorted(roles, key=lambda role: (not kit.of_role(role), index.shapes_of(role)))
        """Roles with rooms of their own go first, and those with the fewest shapes first of all."""
        rules = self._structure.special
        self._is_directed = bool(self._structure.areas) or any(r.has_place for r in rules.values())
        # A room that must lie deep needs the tree to reach that far.
        depths = [template.min_depth + 1 for template in templates if template.min]
        depths += (min(t.min_depth for t in kit.serving(role)) for role in ["goal", *roles])
        depths += ((rules[role].depth or (0, 0))[0] for role in roles)
        self._nearest_goal = min(max(settings.min_distance or 1, *depths), settings.rooms - 1)
        self._farthest_goal = max(template.max_depth for template in kit.serving("goal"))

    def lint(self) -> Iterator[Fault]:
        return self._feasibility.unused()

    def arrange(self, attempt: Attempt) -> Arrangement:
        counts = self.special_rule.counts(attempt.seeded)
        assignment, placement = self._grow_tree(attempt, counts)
        attempt.budget -= _WORK_TO_FILL_A_CELL * self.settings.rooms
        self._assign_roles(assignment, counts, placement)
        assignment.fill()
        doors = self._doors(assignment, placement)
        for need, markers in self._marker_counts.items():
            _add_markers(assignment, doors, need, markers, spare=attempt.unfurnished)
        arrangement = self._arrangement(assignment, doors, placement.closed if placement else ())
        if attempt.watch:
            _report(attempt.watch, arrangement)
        return arrangement

    def _grow_tree(
        self, attempt: Attempt, counts: Mapping[str, int]
    ) -> tuple[Assignment, SpecialPlacement | None]:
        """A tree with its start, goal and areas. After one of a wrong shape, the next is biased."""
        shapes = self._shapes[attempt.number % len(self._shapes)]
        settings, index, chance = self.settings, shapes.index, attempt.chance
        bias = GrowthBias(settings.star)
        work = _WORK_FOR_A_CELL if shapes.makes_any_shape else _WORK_FOR_A_CONSTRAINED_CELL
        for _ in range(_MOST_TREES):
            attempt.budget -= work * settings.rooms
            tree = grow(self._array, settings.rooms, bias, shapes, chance)
            if outer := tree.outer_dead_ends():
                start = _farthest(tree, outer, tree.distances(0), index.starts, index, chance)
                depth = tree.distances(start)
                goal = _farthest(tree, range(len(depth)), depth, index.goals, index, chance)
                if not (fault := self._shape_fault(tree, depth[goal], counts)):
                    ends = start, goal
                    placement = self._placement(tree, ends, counts, attempt)
                    state, areas = self.candidates.new_state(), placement.areas if placement else {}
                    picker = Picker(chance, state, keeps_turns=attempt.keeps_turns)
                    loops = settings.loop_chance > 0
                    assignment = Assignment(
                        index, tree, ends, depth, picker, areas, has_loops=loops
                    )
                    return assignment, placement
                setback, remedy = fault
                bias = bias.stronger(remedy)
            else:
                setback = Setback(Failure("grid.no_outer_dead_end"))
            if attempt.budget <= 0:
                break
        raise setback

    def _shape_fault(
        self, tree: CellTree, distance: int, counts: Mapping[str, int]
    ) -> tuple[Setback, str] | None:
        """What is wrong with a tree, and the bias that helps."""
        if distance < self._nearest_goal:
            cause = Failure("grid.goal_too_near", least=self._nearest_goal)
            return Setback(cause, Failure("grid.most_was", number=distance), distance), "longer"
        if distance > self._farthest_goal:
            cause = Failure("grid.goal_too_far", most=self._farthest_goal)
            return Setback(cause, Failure("grid.least_was", number=distance), -distance), "star"
        if self._is_directed:
            least = least_dead_ends(self._structure, counts)
            if (ends := sum(map(tree.sides.count, DEAD_ENDS))) < least:
                cause = Failure("grid.few_dead_ends", least=least)
                return Setback(cause, Failure("grid.most_was", number=ends), ends), "branching"
        return None

    def _placement(
        self, tree: CellTree, ends: tuple[int, int], counts: Mapping[str, int], attempt: Attempt
    ) -> SpecialPlacement | None:
        """`None` if there are no areas, and any cell may have any special room."""
        if not self._is_directed:
            return None
        attempt.budget -= placing_work(self._structure, counts, self.settings.rooms)

        def touching(cell: int) -> list[int]:
            return [other for _, other in tree.touching(cell)]

        rule, rooted = self.area_rule, tree.rooted(*ends)
        placement = SpecialPlacement(
            self._structure, counts, rooted, touching, rule.may_lie_in, attempt.chance
        )
        placement.place_areas(rule.in_order)
        return placement

    def _assign_roles(
        self, assignment: Assignment, counts: Mapping[str, int], placement: SpecialPlacement | None
    ) -> None:
        for role, cell in ("start", assignment.start), ("goal", assignment.goal):
            if self.kit.of_role(role):
                assignment.assign_role(role, 1, [cell])
        if not placement:
            free = [cell for cell, role in enumerate(assignment.role) if role == ORDINARY]
            for role in self._roles:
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

    def _arrangement(
        self, assignment: Assignment, doors: GridDoors, closed: Container[int]
    ) -> Arrangement:
        room, roles, depth = assignment.room, assignment.role, assignment.depth
        (width, height), stride = self._cell_size, self._array.stride
        placed = []
        for cell, at in enumerate(assignment.tree.cell):
            x, y = at % stride - 1, at // stride - 1
            variant, role = room[cell].variant, roles[cell]
            placed.append(Placed(variant, x * width, y * height, role, depth[cell], None, (x, y)))
        for cell, area in assignment.areas.items():
            placed[cell] = structs.replace(placed[cell], area=area)
        links = _links(assignment, doors.joined)
        spare = _links(assignment, doors.spare(closed)) if self.demand.progression.either else ()
        start = _end("start", assignment.start, assignment, doors)
        goal = _end("goal", assignment.goal, assignment, doors)
        made = Arrangement(placed, links, start, goal, spare_links=spare)
        return with_door_kinds(made, self._structure) if self._is_directed else made


def _links(assignment: Assignment, doors: Iterable[tuple[int, int, int, int]]) -> list[Link]:
    room, links = assignment.room, []
    for cell, side, other, joint in doors:
        far = room[other].doorways[side ^ 2][joint]
        for number, near in enumerate(room[cell].doorways[side][joint]):
            links.append(link(cell, near, other, far[number]))
    return links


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


def _farthest(
    tree: CellTree,
    among: Sequence[int],
    distance: Sequence[int],
    rooms: int,
    index: DoorIndex,
    chance: Chance,
) -> int:
    """One of the farthest of some cells, and if possible one that the rooms fit."""
    most = max(map(distance.__getitem__, among))
    cells = [cell for cell in among if distance[cell] == most]
    return chance.pick([c for c in cells if rooms & index.with_sides[tree.sides[c]]] or cells)


def _end(
    kind: Literal["start", "goal"], cell: int, assignment: Assignment, doors: GridDoors
) -> Thing:
    """The start or the goal, on a tile that suits the door by which the tree reaches it."""
    # The centre has no parent, but is the parent of the cell after it.
    parent, side, _, joint = doors.joined[max(cell - 1, 0)]
    room = assignment.room[cell]
    door = room.doorways[side if cell == parent else side ^ 2][joint][0]
    routes = room.template.routes(assignment.index.held)
    tiles = (routes.start_tiles if kind == "start" else routes.goal_tiles)(door.index)
    if not tiles:
        raise Setback(Failure("grid.no_floor_for_end", [room.template.name], kind=kind))
    return Thing(kind, kind, cell, *room.variant.locate(assignment.chance.pick(tiles)))


def _report(watch: Watcher, arrangement: Arrangement) -> None:
    """Cells get their rooms only once all are grown, so growth is reported afterwards, in order."""
    rooms, placed = arrangement.rooms, 1
    watch("place", rooms[0], None)
    for door in arrangement.links:
        watch("place" if door.b == placed else "join", rooms[door.b], door.door_b)
        placed += door.b == placed
