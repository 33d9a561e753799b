"""The `grid` layout, stage by stage."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Literal

from latchwork.chance import Chance
from latchwork.errors import Fault, Impossible, Setback
from latchwork.kit import ORDINARY, Kit, Template
from latchwork.kit.lint import never_used
from latchwork.layouts.arrangement import Arrangement, Link, Placed, Thing, link
from latchwork.layouts.cells import common_size
from latchwork.layouts.grid.casting import Casting
from latchwork.layouts.grid.catalogue import Catalogue
from latchwork.layouts.grid.doors import Doors
from latchwork.layouts.grid.growth import Habit, grow
from latchwork.layouts.grid.joinery import Joinery
from latchwork.layouts.grid.outline import Outline
from latchwork.layouts.grid.pieces import DEAD_ENDS
from latchwork.layouts.grid.prospects import Prospects, cells_by_role
from latchwork.layouts.grid.settings import Grid
from latchwork.layouts.grid.tree import Tree
from latchwork.layouts.layout import Attempt, Demand, Layout, Watcher, far_enough
from latchwork.layouts.markers import Need

_TREES = 24
_LEANING = 0.15
"""How much of the way to certainty a habit moves, each time that a tree falls short."""


class GridLayout(Layout):
    name = "grid"
    exact = True

    def __init__(self, settings: Grid, kit: Kit, demand: Demand) -> None:
        super().__init__(kit, demand)
        self.settings = settings
        self.budget = 200_000 + 400 * settings.rooms
        self.most_rooms = settings.rooms
        self._cells = cells = cells_by_role(settings)
        self.most_by_role = dict.fromkeys(settings.special, 0) | cells
        self._outline = Outline(settings)
        templates = list(dict.fromkeys(t for role in cells for t in kit.serving(role)))
        if not templates:
            raise Impossible("every room is turned off, or has a role that [grid] does not ask for")
        width, height = size = common_size(templates, "the rooms of a grid")
        self._pitch = width - kit.rules.shared, height - kit.rules.shared
        # Where items drawn in rooms open terrain, attempts take turns to count on them or not.
        outlooks = dict.fromkeys([demand.hoped, demand.held])
        catalogues = [Catalogue(kit, cells, size, held) for held in outlooks]
        self._prospects = Prospects(settings, catalogues[0], cells)
        if obstacle := next(self._prospects.obstacles(), None):
            raise Impossible(obstacle)
        self._joineries = [
            joinery
            for catalogue in catalogues
            if catalogue is catalogues[0]
            or not any(Prospects(settings, catalogue, cells).obstacles())
            for joinery in _joineries(catalogue, cells, settings.dead_ends)
        ]
        self._worths = [
            (need, {role: {t: need.worth(t, role) for t in kit.serving(role)} for role in cells})
            for need in demand.needs
        ]
        specials = [role for role in cells if role in settings.special]
        specials.sort(key=catalogues[0].versatility)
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
        settings, joinery = self.settings, self._joineries[attempt.number % len(self._joineries)]
        casting = self._shape(joinery, attempt)
        self._cast(casting)
        doors = Doors(casting)
        if settings.loop_chance:
            named = (room for room, role in enumerate(casting.role) if role in settings.special)
            sealed = set(named) if settings.dead_ends else ()
            distance = settings.min_distance or far_enough(casting.depth[casting.goal])
            doors.add_loops(settings.loop_chance, distance, sealed)
        for need, worth in self._worths:
            _enrich(casting, doors, need, worth, attempt.unfurnished)
        arrangement = self._arrangement(casting, doors)
        if attempt.watch:
            _tell(attempt.watch, arrangement)
        return arrangement

    def check(self, arrangement: Arrangement) -> None:
        super().check(arrangement)
        # Growth and loops keep this rule. A door that is walled up for a lock may still break it.
        if self.settings.min_distance is None:
            depths = [room.depth or 0 for room in arrangement.rooms]
            if depths[arrangement.goal.room] < far_enough(max(depths)):
                raise Setback("the locks left the goal less than two thirds as deep as a room")

    def _shape(self, joinery: Joinery, attempt: Attempt) -> Casting:
        """A tree with its start and goal. One of the wrong shape leans the next."""
        settings, catalogue, chance = self.settings, joinery.catalogue, attempt.chance
        habit = Habit(settings.star)
        for _ in range(_TREES):
            attempt.budget -= 2 * settings.rooms
            tree = grow(self._outline, settings.rooms, habit, joinery, chance)
            if not (outer := tree.outer_dead_ends()):
                setback = Setback("no dead end lay on the outline, for the start")
                continue
            start = _farthest(tree, outer, tree.distances(0), catalogue.starts, catalogue, chance)
            depth = tree.distances(start)
            goal = _farthest(tree, range(len(depth)), depth, catalogue.goals, catalogue, chance)
            ends = sum(map(tree.sides.count, DEAD_ENDS)) if settings.dead_ends else 2
            if depth[goal] < self._reach:
                habit = habit._replace(creep=habit.creep + (1 - habit.creep) * _LEANING)
                cause = f"the goal lay less than {self._reach} doors from the start"
                setback = Setback(cause, f"The most was {depth[goal]}.", depth[goal])
            elif depth[goal] > self._farthest_goal:
                habit = habit._replace(star=habit.star + (1 - habit.star) * _LEANING)
                cause = f"the goal lay more than {self._farthest_goal} doors from the start"
                setback = Setback(cause, f"The least was {depth[goal]}.", -depth[goal])
            elif ends < self._dead_ends:
                habit = habit._replace(bush=habit.bush + (1 - habit.bush) * _LEANING)
                cause = f"there were fewer than {self._dead_ends} dead ends"
                setback = Setback(cause, f"The most was {ends}.", ends)
            else:
                return Casting(catalogue, tree, start, goal, depth, chance.fork("rooms"))
            if attempt.budget <= 0:
                break
        raise setback

    def _cast(self, casting: Casting) -> None:
        """The roles that have rooms of their own go first, and the least versatile of them."""
        spots = list(range(self.settings.rooms))
        if self.settings.dead_ends:
            spots = [room for room in spots if casting.tree.sides[room] in DEAD_ENDS]
        spots.remove(casting.start)
        spots.remove(casting.goal)
        ends = {"start": [casting.start], "goal": [casting.goal]}
        for role in self._drawn_roles:
            casting.cast(role, self._cells[role], ends.get(role, spots))
        free = [room for room in spots if room not in casting.piece]
        casting.fill()
        for number, room in enumerate(casting.chance.sample(free, len(self._plain_roles))):
            casting.role[room] = self._plain_roles[number]

    def _arrangement(self, casting: Casting, doors: Doors) -> Arrangement:
        piece, roles, depth = casting.piece, casting.role, casting.depth
        (across, down), stride = self._pitch, self._outline.stride
        rooms = []
        for room, cell in enumerate(casting.tree.cell):
            x, y = at = cell % stride - 1, cell // stride - 1
            variant = piece[room].variant
            rooms.append(Placed(variant, x * across, y * down, roles[room], depth[room], None, at))
        links: list[Link] = []
        for room, side, other, seam in doors.joined:
            near, far = piece[room].doorways[side][seam], piece[other].doorways[side ^ 2][seam]
            links.append(link(room, near[0], other, far[0]))
            if len(near) > 1:
                links += map(link, repeat(room), near[1:], repeat(other), far[1:])
        return Arrangement(rooms, links, *_ends(casting, doors))


def _joineries(
    catalogue: Catalogue, cells: Mapping[str, int], dead_ends: bool
) -> Iterator[Joinery]:
    """Depths are not known during growth, so it takes turns to count on rooms that have one."""
    pieces = catalogue.two_way & (catalogue.ordinary if dead_ends else catalogue.between)
    ends = catalogue.two_way & catalogue.between
    if not ends & catalogue.ordinary & catalogue.dead_ends:
        ends = catalogue.two_way
    yield Joinery(catalogue, pieces, ends, cells)
    anywhere = catalogue.at_depth(1) & catalogue.at_depth(sum(cells.values()))
    if pieces & ~anywhere and pieces & anywhere & catalogue.dead_ends:
        yield Joinery(catalogue, pieces & anywhere, ends & anywhere, cells)


def _enrich(
    casting: Casting,
    doors: Doors,
    need: Need,
    worth: Mapping[str, Mapping[Template, int]],
    spare: int,
) -> None:
    """Change rooms for richer ones until they have the markers, and `spare` that may go unused."""
    role, piece, of_template = casting.role, casting.piece, casting.catalogue.of_template
    lacking = need.count + spare - sum([worth[role[room]][p.template] for room, p in piece.items()])
    rooms = casting.chance.shuffled(range(len(piece))) if lacking > 0 else []
    for room in rooms:
        own = worth[role[room]]
        before = own[piece[room].template]
        richer = sum(of_template[template] for template in own if own[template] > before)
        if richer and doors.replace(room, doors.stand_ins(room, casting.depth[room]) & richer):
            lacking -= own[piece[room].template] - before
            if lacking <= 0:
                return
            rooms.append(room)


def _farthest(
    tree: Tree,
    among: Sequence[int],
    distance: Sequence[int],
    pieces: int,
    catalogue: Catalogue,
    chance: Chance,
) -> int:
    """One of the farthest of some rooms, and if possible one that the pieces fit."""
    most = max(map(distance.__getitem__, among))
    rooms = [room for room in among if distance[room] == most]
    return chance.pick([r for r in rooms if pieces & catalogue.closing[tree.sides[r]]] or rooms)


def _ends(casting: Casting, doors: Doors) -> tuple[Thing, Thing]:
    """The start and the goal, on tiles that suit the door by which the tree reaches them."""
    things = []
    ends: dict[Literal["start", "goal"], int] = {"start": casting.start, "goal": casting.goal}
    for kind, room in ends.items():
        # The centre has no parent, but is the parent of the room after it.
        parent, side, _, seam = doors.joined[max(room - 1, 0)]
        piece = casting.piece[room]
        door = piece.doorways[side if room == parent else side ^ 2][seam][0]
        routes = piece.template.routes(casting.catalogue.held)
        tiles = (routes.start_tiles if kind == "start" else routes.goal_tiles)(door.index)
        if not tiles:
            raise Setback(
                f"{piece.template.name} had no floor on which the {kind} could stand",
                room=piece.template.name,
            )
        tile = piece.variant.locate(casting.chance.pick(tiles))
        things.append(Thing(kind, kind, room, *tile))
    return things[0], things[1]


def _tell(watch: Watcher, arrangement: Arrangement) -> None:
    """Cells get their rooms only once all are grown, so growth is told afterwards, in order."""
    rooms, placed = arrangement.rooms, 1
    watch("place", rooms[0], None)
    for door in arrangement.links:
        watch("place" if door.b == placed else "join", rooms[door.b], door.door_b)
        placed += door.b == placed
