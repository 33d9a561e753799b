"""A lattice with areas, special rooms, and the further loops that `touches` and `either` need."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Failure, Impossible, Setback
from latchwork.geometry import STRAIGHT_STEPS, Point
from latchwork.graphs import neighbours
from latchwork.planning.area_placement import RoleMayLieIn
from latchwork.planning.lattice import Lattice, check_lattice, grow_lattice
from latchwork.planning.progression import Progression
from latchwork.planning.rooted_tree import RootedTree
from latchwork.planning.special_placement import SpecialPlacement, no_place_for
from latchwork.planning.stacked_lattice import share, stack
from latchwork.planning.structure import Area, Structure

_ROOMS_IN_A_DETOUR = 3
_STARTS_OF_A_DETOUR = 12


class LatticeSize(NamedTuple):
    """No node has more than `doors` edges, and the start no more than `start_doors`."""

    rooms: int
    loops: int
    doors: int = 4
    start_doors: int = 4
    floors: int = 1

    def of_floors(self) -> list["LatticeSize"]:
        """Each floor's share. Stairs leave it at its goal, and come to the next at its start."""
        floors, sizes = self.floors, []
        for floor in range(floors):
            rooms, loops = share(self.rooms, floors, floor), share(self.loops, floors, floor)
            sizes.append(
                LatticeSize(rooms, loops, self.doors, self.doors if floor else self.start_doors)
            )
        return sizes

    def check(self) -> None:
        """Raise `Impossible` if no lattice has these numbers."""
        for size in self.of_floors():
            try:
                if size.rooms != 1 or size.loops or self.floors == 1:
                    check_lattice(*size[:4])
            except Impossible as error:
                if self.floors == 1:
                    raise
                facts = {"floors": self.floors, "why": error.failure}
                raise Impossible(Failure("planning.on_one_floor", (), **facts)) from None


class RoomLimits(NamedTuple):
    """What a kit allows. `has_doors` says whether some room of a role can have N doors."""

    areas_in_order: Sequence[Area]
    may_lie_in: RoleMayLieIn
    has_doors: Callable[[str, int], bool]


def rooms_for_loops(
    rooms: int, structure: Structure, counts: Mapping[str, int], progression: Progression
) -> tuple[int, int]:
    """The rooms that are kept back from growth: in all, and for each detour."""
    touching = sum(n for role, n in counts.items() if (structure.special[role].touches or 0) > 1)
    detours = sum(len(items) - 1 for items in progression.either)
    each = max(1, min(_ROOMS_IN_A_DETOUR, rooms // (4 * detours))) if detours else 0
    return touching + each * detours, each


def directed_lattice(
    size: LatticeSize,
    structure: Structure,
    counts: Mapping[str, int],
    progression: Progression,
    limits: RoomLimits,
    chance: Chance,
) -> Lattice:
    """Raises `Setback` if this try has no place for something."""
    kept_back, in_a_detour = rooms_for_loops(size.rooms, structure, counts, progression)
    floors = size._replace(rooms=size.rooms - kept_back).of_floors()
    grown = stack([_grown(floor, progression.linearity, chance) for floor in floors], chance)
    if not (kept_back or counts or structure.areas):
        return grown
    lattice = _Additions(grown, size, chance)
    for number, items in enumerate(progression.either):
        part_of_the_way = (number + 0.5 + 0.5 * chance.fraction()) / len(progression.either)
        for _ in items[1:]:
            lattice.add_detour(part_of_the_way, in_a_detour)
    for role, count in counts.items():
        for _ in range(count if (touches := structure.special[role].touches or 0) > 1 else 0):
            if not lattice.add_dead_end(touches):
                raise no_place_for(structure, role)
    while len(lattice.cells) < size.rooms:
        if not lattice.add_dead_end(1):
            raise Setback(Failure("planning.no_door_for_rooms"))
    return lattice.with_roles(structure, counts, limits)


def _grown(size: LatticeSize, linearity: float, chance: Chance) -> Lattice:
    if size.rooms <= 1:
        return Lattice([(0, 0)], [], 0, 0)
    rooms, loops, doors, at_start, _ = size
    return grow_lattice(
        rooms, loops, chance, doors=doors, start_doors=at_start, linearity=linearity
    )


class _Additions:
    """A grown lattice, while more nodes are added to it."""

    def __init__(self, grown: Lattice, size: LatticeSize, chance: Chance) -> None:
        self._start, self._goal, self._chance = grown.start, grown.goal, chance
        self.cells, self._edges = [*grown.cells], [*grown.edges]
        self._node_at = {cell: node for node, cell in enumerate(self.cells)}
        self._neighbours = neighbours(len(self.cells), self._edges)
        self._doors = {grown.start: size.start_doors, grown.goal: 1}
        self._usual_doors = size.doors
        self._spare: list[tuple[int, int]] = []

    def add_detour(self, part_of_the_way: float, most_rooms: int) -> None:
        """A second way past one room of the way to the goal. Its last edge is spare.

        Where there is no space for one, the planner must make do with the loops that there are.
        """
        tree = self._tree()
        # Where each node's branch leaves the way to the goal.
        fork: dict[int, int] = {}
        for node in tree.order:
            fork[node] = tree.depth[node] if node in tree.route else fork[tree.parent[node]]
        last = tree.depth[self._goal] - 2
        passed = max(min(round(part_of_the_way * last), last), 1)
        before = [node for node in tree.order if fork[node] < passed and self._has_door(node)]
        before.sort(key=lambda node: passed - fork[node] + 3 * self._chance.fraction())
        found = (
            (first, cells, end)
            for first in before[:_STARTS_OF_A_DETOUR]
            for cells in self._empty_walks([self.cells[first]], most_rooms)
            for end in self._around(cells[-1])
            if fork[end] > passed
        )
        if detour := max(found, key=lambda each: len(each[1]), default=None):
            node, cells, end = detour
            for cell in cells:
                node = self._add(cell, node)
            self._spare.append((node, end))
            self._join(node, end)

    def add_dead_end(self, touches: int) -> bool:
        """Add a node in a cell that touches N nodes which have a door to spare."""
        empty = dict.fromkeys(cell for own in self.cells for cell in self._empty_beside(own))
        cells = [cell for cell in empty if len(self._around(cell)) >= touches]
        if touches == 1:
            cells = [cell for cell in cells if len(self._empty_beside(cell)) == 3] or cells
        if cells:
            cell = self._chance.pick(cells)
            self._add(cell, self._chance.pick(self._around(cell)))
        return bool(cells)

    def with_roles(
        self, structure: Structure, counts: Mapping[str, int], limits: RoomLimits
    ) -> Lattice:
        placement = SpecialPlacement(
            structure,
            counts,
            self._tree(),
            self._touching,
            limits.may_lie_in,
            self._chance,
            self._spare,
        )
        placement.place_areas(limits.areas_in_order)
        for role in placement.roles_to_place(counts):
            doors = structure.special[role].touches or 0
            nodes = [
                node
                for node in placement.nodes_for(role)
                if limits.has_doors(role, max(doors, len(self._neighbours[node])))
            ]
            if len(nodes) < counts[role]:
                raise no_place_for(structure, role)
            placement.take(role, self._chance.sample(nodes, counts[role]))
        roles = {node: role for node, role in placement.roles.items() if role in counts}
        edges = [*self._edges, *placement.extra_doors]
        return Lattice(
            self.cells, edges, self._start, self._goal, roles, placement.areas, self._spare
        )

    def _tree(self) -> RootedTree:
        return RootedTree(neighbours(len(self.cells), self._edges), self._start, self._goal)

    def _add(self, cell: Point, parent: int) -> int:
        node = self._node_at[cell] = len(self.cells)
        self.cells.append(cell)
        self._neighbours.append([])
        self._edges.append((parent, node))
        self._join(parent, node)
        return node

    def _join(self, a: int, b: int) -> None:
        self._neighbours[a].append(b)
        self._neighbours[b].append(a)

    def _has_door(self, node: int) -> bool:
        return len(self._neighbours[node]) < self._doors.get(node, self._usual_doors)

    def _around(self, cell: Point) -> list[int]:
        """The nodes beside a cell that have a door to spare."""
        nodes = (self._node_at.get((cell[0] + dx, cell[1] + dy)) for dx, dy in STRAIGHT_STEPS)
        return [node for node in nodes if node is not None and self._has_door(node)]

    def _touching(self, node: int) -> list[int]:
        return [n for n in self._around(self.cells[node]) if n not in self._neighbours[node]]

    def _empty_beside(self, cell: Point) -> list[Point]:
        cells = ((cell[0] + dx, cell[1] + dy) for dx, dy in STRAIGHT_STEPS)
        return [each for each in cells if each not in self._node_at]

    def _empty_walks(self, walk: list[Point], most: int) -> Iterator[list[Point]]:
        """Each way on from a walk's last cell through up to N empty cells, less the first cell."""
        for cell in self._empty_beside(walk[-1]) if len(walk) <= most else ():
            if cell not in walk:
                yield [*walk[1:], cell]
                yield from self._empty_walks([*walk, cell], most)
