"""The `grid` layout, stage by stage."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Literal

from latchwork.chance import Chance
from latchwork.errors import Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.kit.lint import never_used
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link
from latchwork.layouts.cell_size import common_size
from latchwork.layouts.grid.assign_rooms import Assignment
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.feasibility import GridFeasibility, cells_by_role
from latchwork.layouts.grid.growth import GrowthBias, grow
from latchwork.layouts.grid.loops import Doors
from latchwork.layouts.grid.mask import CellArray
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.shape_constraints import ShapeConstraints
from latchwork.layouts.grid.tree import CellTree
from latchwork.layouts.layout import Attempt, Demand, Layout, Watcher
from latchwork.placement.level_rules import FarGoal, far_enough
from latchwork.placement.markers import Need

_TREES = 24
_LEANING = 0.15
"""How much of the way to certainty a bias moves, each time that a tree falls short."""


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
        self._outline = CellArray(settings)
        templates = list(dict.fromkeys(t for role in cells for t in kit.serving(role)))
        if not templates:
            raise Impossible("every room is turned off, or has a role that [grid] does not ask for")
        width, height = size = common_size(templates, "the rooms of a grid")
        self._pitch = width - kit.rules.shared, height - kit.rules.shared
        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        inventories = dict.fromkeys([demand.hoped, demand.held])
        indexes = [DoorIndex(kit, cells, size, held) for held in inventories]
        self._prospects = GridFeasibility(settings, indexes[0], cells)
        if obstacle := next(self._prospects.obstacles(), None):
            raise Impossible(obstacle)
        self._shape_sets = [
            shapes
            for index in indexes
            if index is indexes[0] or not any(GridFeasibility(settings, index, cells).obstacles())
            for shapes in _shape_sets(index, cells, settings.dead_ends)
        ]
        self._worths = [
            (need, {role: {t: need.worth(t, role) for t in kit.serving(role)} for role in cells})
            for need in demand.needs
        ]
        specials = [role for role in cells if role in settings.special]
        specials.sort(key=indexes[0].versatility)
        self._drawn_roles = list(filter(kit.of_role, ["start", "goal", *specials]))
        self._plain_roles = [r for r in specials if not kit.of_role(r) for _ in range(cells[r])]
        """The role of each special cell that takes an ordinary room."""
        self._dead_ends = settings.rooms - cells[ORDINARY] if settings.dead_ends else 2
        # A room that must lie deep needs the tree to reach that far.
        owed = (template.min_depth + 1 for template in templates if template.min)
        served = (min(t.min_depth for t in kit.serving(role)) for role in ["goal", *specials])
        self._farthest_goal = max(template.max_depth for template in kit.serving("goal"))
        self._reach = min(max(settings.min_distance or 1, *owed, *served), settings.rooms - 1)

    def lint(self) -> Iterator[Fault]:
        for template, why in self._prospects.unused():
            yield never_used(template, why)

    def arrange(self, attempt: Attempt) -> Arrangement:
        settings, shapes = self.settings, self._shape_sets[attempt.number % len(self._shape_sets)]
        assignment = self._shape(shapes, attempt)
        self._cast(assignment)
        doors = Doors(assignment)
        if settings.loop_chance:
            named = (room for room, role in enumerate(assignment.role) if role in settings.special)
            sealed = set(named) if settings.dead_ends else ()
            distance = settings.min_distance or far_enough(assignment.depth[assignment.goal])
            doors.add_loops(settings.loop_chance, distance, sealed)
        for need, worth in self._worths:
            _enrich(assignment, doors, need, worth, attempt.unfurnished)
        arrangement = self._arrangement(assignment, doors)
        if attempt.watch:
            _tell(attempt.watch, arrangement)
        return arrangement

    def _shape(self, shapes: ShapeConstraints, attempt: Attempt) -> Assignment:
        """A tree with its start and goal. One of the wrong shape leans the next."""
        settings, index, chance = self.settings, shapes.index, attempt.chance
        bias = GrowthBias(settings.star)
        for _ in range(_TREES):
            attempt.budget -= 2 * settings.rooms
            tree = grow(self._outline, settings.rooms, bias, shapes, chance)
            if not (outer := tree.outer_dead_ends()):
                setback = Setback("no dead end lay on the outline, for the start")
                continue
            start = _farthest(tree, outer, tree.distances(0), index.starts, index, chance)
            depth = tree.distances(start)
            goal = _farthest(tree, range(len(depth)), depth, index.goals, index, chance)
            ends = sum(map(tree.sides.count, DEAD_ENDS)) if settings.dead_ends else 2
            if depth[goal] < self._reach:
                bias = bias._replace(creep=bias.creep + (1 - bias.creep) * _LEANING)
                cause = f"the goal lay less than {self._reach} doors from the start"
                setback = Setback(cause, f"The most was {depth[goal]}.", depth[goal])
            elif depth[goal] > self._farthest_goal:
                bias = bias._replace(star=bias.star + (1 - bias.star) * _LEANING)
                cause = f"the goal lay more than {self._farthest_goal} doors from the start"
                setback = Setback(cause, f"The least was {depth[goal]}.", -depth[goal])
            elif ends < self._dead_ends:
                bias = bias._replace(bush=bias.bush + (1 - bias.bush) * _LEANING)
                cause = f"there were fewer than {self._dead_ends} dead ends"
                setback = Setback(cause, f"The most was {ends}.", ends)
            else:
                return Assignment(index, tree, start, goal, depth, chance.fork("rooms"))
            if attempt.budget <= 0:
                break
        raise setback

    def _cast(self, assignment: Assignment) -> None:
        """The roles that have rooms of their own go first, and the least versatile of them."""
        spots = list(range(self.settings.rooms))
        if self.settings.dead_ends:
            spots = [room for room in spots if assignment.tree.sides[room] in DEAD_ENDS]
        spots.remove(assignment.start)
        spots.remove(assignment.goal)
        ends = {"start": [assignment.start], "goal": [assignment.goal]}
        for role in self._drawn_roles:
            assignment.cast(role, self._cells[role], ends.get(role, spots))
        free = [room for room in spots if room not in assignment.piece]
        assignment.fill()
        for number, room in enumerate(assignment.chance.sample(free, len(self._plain_roles))):
            assignment.role[room] = self._plain_roles[number]

    def _arrangement(self, assignment: Assignment, doors: Doors) -> Arrangement:
        piece, roles, depth = assignment.piece, assignment.role, assignment.depth
        (across, down), stride = self._pitch, self._outline.stride
        rooms = []
        for room, cell in enumerate(assignment.tree.cell):
            x, y = at = cell % stride - 1, cell // stride - 1
            variant = piece[room].variant
            rooms.append(Placed(variant, x * across, y * down, roles[room], depth[room], None, at))
        links: list[Link] = []
        for room, side, other, seam in doors.joined:
            near, far = piece[room].doorways[side][seam], piece[other].doorways[side ^ 2][seam]
            links.append(link(room, near[0], other, far[0]))
            if len(near) > 1:
                links += map(link, repeat(room), near[1:], repeat(other), far[1:])
        return Arrangement(rooms, links, *_ends(assignment, doors))


def _shape_sets(
    index: DoorIndex, cells: Mapping[str, int], dead_ends: bool
) -> Iterator[ShapeConstraints]:
    """Depths are not known during growth, so it takes turns to count on rooms that have one."""
    pieces = index.two_way & (index.ordinary if dead_ends else index.between)
    ends = index.two_way & index.between
    if not ends & index.ordinary & index.dead_ends:
        ends = index.two_way
    yield ShapeConstraints(index, pieces, ends, cells)
    anywhere = index.at_depth(1) & index.at_depth(sum(cells.values()))
    if pieces & ~anywhere and pieces & anywhere & index.dead_ends:
        yield ShapeConstraints(index, pieces & anywhere, ends & anywhere, cells)


def _enrich(
    assignment: Assignment,
    doors: Doors,
    need: Need,
    worth: Mapping[str, Mapping[Template, int]],
    spare: int,
) -> None:
    """Change rooms for richer ones until they have the markers, and `spare` that may go unused."""
    role, piece, of_template = assignment.role, assignment.piece, assignment.index.of_template
    lacking = need.count + spare - sum([worth[role[room]][p.template] for room, p in piece.items()])
    rooms = assignment.chance.shuffled(range(len(piece))) if lacking > 0 else []
    for room in rooms:
        own = worth[role[room]]
        before = own[piece[room].template]
        richer = sum(of_template[template] for template in own if own[template] > before)
        if richer and doors.replace(
            room, doors.replacements(room, assignment.depth[room]) & richer
        ):
            lacking -= own[piece[room].template] - before
            if lacking <= 0:
                return
            rooms.append(room)


def _farthest(
    tree: CellTree,
    among: Sequence[int],
    distance: Sequence[int],
    pieces: int,
    index: DoorIndex,
    chance: Chance,
) -> int:
    """One of the farthest of some rooms, and if possible one that the pieces fit."""
    most = max(map(distance.__getitem__, among))
    rooms = [room for room in among if distance[room] == most]
    return chance.pick([r for r in rooms if pieces & index.closing[tree.sides[r]]] or rooms)


def _ends(assignment: Assignment, doors: Doors) -> tuple[Thing, Thing]:
    """The start and the goal, on tiles that suit the door by which the tree reaches them."""
    things = []
    ends: dict[Literal["start", "goal"], int] = {"start": assignment.start, "goal": assignment.goal}
    for kind, room in ends.items():
        # The centre has no parent, but is the parent of the room after it.
        parent, side, _, seam = doors.joined[max(room - 1, 0)]
        piece = assignment.piece[room]
        door = piece.doorways[side if room == parent else side ^ 2][seam][0]
        routes = piece.template.routes(assignment.index.held)
        tiles = (routes.start_tiles if kind == "start" else routes.goal_tiles)(door.index)
        if not tiles:
            raise Setback(
                f"{piece.template.name} had no floor on which the {kind} could stand",
                room=piece.template.name,
            )
        tile = piece.variant.locate(assignment.chance.pick(tiles))
        things.append(Thing(kind, kind, room, *tile))
    return things[0], things[1]


def _tell(watch: Watcher, arrangement: Arrangement) -> None:
    """Cells get their rooms only once all are grown, so growth is told afterwards, in order."""
    rooms, placed = arrangement.rooms, 1
    watch("place", rooms[0], None)
    for door in arrangement.links:
        watch("place" if door.b == placed else "join", rooms[door.b], door.door_b)
        placed += door.b == placed
