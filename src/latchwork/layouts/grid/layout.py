"""The `grid` layout, step by step."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from typing import Literal

from latchwork.chance import Chance
from latchwork.errors import Failure, Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.feasibility import GridFeasibility, cells_by_role
from latchwork.layouts.grid.growth import GrowthBias, grow
from latchwork.layouts.grid.loops import GridDoors
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import ShapeConstraints, shape_constraints
from latchwork.layouts.grid.tree import CellTree
from latchwork.layouts.layout import Attempt, Demand, Layout, Watcher
from latchwork.placement.level_rules import FarGoal, far_enough
from latchwork.placement.markers import Need, enrich
from latchwork.placement.picker import Picker

_MOST_TREES = 24
_WORK_FOR_A_CELL, _WORK_FOR_A_CONSTRAINED_CELL = 2, 8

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
        self._cells = cells = cells_by_role(settings)
        self.most_by_role = dict.fromkeys(settings.special, 0) | cells
        self._array = CellArray(settings)
        templates = list(dict.fromkeys(t for role in cells for t in kit.serving(role)))
        if not templates:
            raise Impossible(Failure("grid.no_rooms"))
        width, height = size = common_size(templates, "the rooms of a grid")
        self._cell_size = width - kit.rules.shared, height - kit.rules.shared

        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        index = DoorIndex(self.candidates, cells, size, demand.hoped)
        self._feasibility = GridFeasibility(settings, index, cells)
        self._feasibility.check()
        self._shapes = shape_constraints(index, cells, settings.dead_ends)
        if demand.held != demand.hoped:
            with suppress(Impossible):
                cautious = DoorIndex(self.candidates, cells, size, demand.held)
                GridFeasibility(settings, cautious, cells).check()
                self._shapes += shape_constraints(cautious, cells, settings.dead_ends)

        self._marker_counts = {
            need: {role: {t: need.worth(t, role) for t in kit.serving(role)} for role in cells}
            for need in demand.needs
        }
        special = sorted((role for role in cells if role in settings.special), key=index.shapes_of)
        self._roles_with_rooms = list(filter(kit.of_role, ["start", "goal", *special]))
        self._other_roles = [r for r in special if not kit.of_role(r) for _ in range(cells[r])]
        """The role of each special cell that takes an ordinary room."""
        self._least_dead_ends = settings.rooms - cells[ORDINARY] if settings.dead_ends else 0
        # A room that must lie deep needs the tree to reach that far.
        depths = [template.min_depth + 1 for template in templates if template.min]
        depths += (min(t.min_depth for t in kit.serving(role)) for role in ["goal", *special])
        self._nearest_goal = min(max(settings.min_distance or 1, *depths), settings.rooms - 1)
        self._farthest_goal = max(template.max_depth for template in kit.serving("goal"))

    def lint(self) -> Iterator[Fault]:
        return self._feasibility.unused()

    def arrange(self, attempt: Attempt) -> Arrangement:
        settings = self.settings
        assignment = self._grow_tree(self._shapes[attempt.number % len(self._shapes)], attempt)
        attempt.budget -= _WORK_FOR_A_CELL * settings.rooms
        self._assign(assignment)
        doors = GridDoors(assignment)
        if settings.loop_chance:
            special = (n for n, role in enumerate(assignment.role) if role in settings.special)
            distance = settings.min_distance or far_enough(assignment.depth[assignment.goal])
            doors.add_loops(
                settings.loop_chance, distance, {*special} if settings.dead_ends else ()
            )
        for need, counts in self._marker_counts.items():
            _add_markers(assignment, doors, need, counts, spare=attempt.unfurnished)
        arrangement = self._arrangement(assignment, doors)
        if attempt.watch:
            _report(attempt.watch, arrangement)
        return arrangement

    def _grow_tree(self, shapes: ShapeConstraints, attempt: Attempt) -> Assignment:
        """A tree with its start and goal. After one of the wrong shape, the next is biased."""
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
                if not (fault := self._shape_fault(tree, depth[goal])):
                    state = self.candidates.new_state()
                    picker = Picker(chance, state, keeps_turns=attempt.keeps_turns)
                    loops = settings.loop_chance > 0
                    return Assignment(index, tree, (start, goal), depth, picker, has_loops=loops)
                setback, remedy = fault
                bias = bias.stronger(remedy)
            else:
                setback = Setback(Failure("grid.no_outer_dead_end"))
            if attempt.budget <= 0:
                break
        raise setback

    def _shape_fault(self, tree: CellTree, distance: int) -> tuple[Setback, str] | None:
        """What is wrong with a tree, and the bias that helps."""
        if distance < self._nearest_goal:
            cause = Failure("grid.goal_too_near", least=self._nearest_goal)
            return Setback(cause, Failure("grid.most_was", number=distance), distance), "longer"
        if distance > self._farthest_goal:
            cause = Failure("grid.goal_too_far", most=self._farthest_goal)
            return Setback(cause, Failure("grid.least_was", number=distance), -distance), "star"
        ends = sum(map(tree.sides.count, DEAD_ENDS)) if self._least_dead_ends else 0
        if ends < self._least_dead_ends:
            cause = Failure("grid.few_dead_ends", least=self._least_dead_ends)
            return Setback(cause, Failure("grid.most_was", number=ends), ends), "branching"
        return None

    def _assign(self, assignment: Assignment) -> None:
        """The roles that have rooms of their own go first, those with the fewest shapes first."""
        cells = list(range(self.settings.rooms))
        if self.settings.dead_ends:
            cells = [cell for cell in cells if assignment.tree.sides[cell] in DEAD_ENDS]
        cells.remove(assignment.start)
        cells.remove(assignment.goal)
        ends = {"start": [assignment.start], "goal": [assignment.goal]}
        for role in self._roles_with_rooms:
            assignment.assign_role(role, self._cells[role], ends.get(role, cells))
        free = [cell for cell in cells if cell not in assignment.room]
        assignment.fill()
        for number, cell in enumerate(assignment.chance.sample(free, len(self._other_roles))):
            assignment.role[cell] = self._other_roles[number]

    def _arrangement(self, assignment: Assignment, doors: GridDoors) -> Arrangement:
        room, roles, depth = assignment.room, assignment.role, assignment.depth
        (width, height), stride = self._cell_size, self._array.stride
        placed = []
        for cell, at in enumerate(assignment.tree.cell):
            x, y = at % stride - 1, at // stride - 1
            variant, role = room[cell].variant, roles[cell]
            placed.append(Placed(variant, x * width, y * height, role, depth[cell], None, (x, y)))
        links: list[Link] = []
        for cell, side, other, joint in doors.joined:
            far = room[other].doorways[side ^ 2][joint]
            for number, near in enumerate(room[cell].doorways[side][joint]):
                links.append(link(cell, near, other, far[number]))
        start = _end("start", assignment.start, assignment, doors)
        return Arrangement(placed, links, start, _end("goal", assignment.goal, assignment, doors))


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
