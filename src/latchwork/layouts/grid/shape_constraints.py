"""Keeping growth to the shapes that the rooms can make, when they cannot make them all."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property, lru_cache

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.ports import SIDES
from latchwork.layouts.grid.tree import CellTree

_MOST_FORCED_CELLS = 4
"""In a row, each added only because the room before it requires another door."""
_KEPT = 4096

Supply = tuple[frozenset[Template], int]
"""The rooms that could fill a cell, and how many cells they can fill between them."""


class ShapeConstraints:
    """What growth may count on: some rooms `anywhere`, and others in `dead_ends` only.

    `cells` is the most cells that each role has.
    """

    def __init__(
        self, index: DoorIndex, anywhere: int, dead_ends: int, cells: Mapping[str, int]
    ) -> None:
        self.index, self._cells = index, cells
        self.rooms, self._anywhere = anywhere | dead_ends, anywhere
        self._with_sides = [*map(self.with_ports, range(16))]
        self.plentiful = anywhere & index.plentiful
        self.supply = lru_cache(_KEPT)(self._supply)
        self.best_joint = lru_cache(_KEPT)(self._best_joint)
        self.makes_any_shape = all(map(self._can_make, range(1, 16)))

    @cached_property
    def of_all(self) -> "ShapeConstraints":
        """For growth that knows the role and the depth of each room, and so needs no guess."""
        every = self.index.where(bool)
        return ShapeConstraints(self.index, every, every, self._cells)

    def with_ports(self, ports: int) -> int:
        is_dead_end = ports.bit_count() == 1
        return self.index.with_ports(ports) & (self.rooms if is_dead_end else self._anywhere)

    def growth_stopped(self, grown: int, total: int) -> Setback:
        names = [room.template.name for room in self.index.listed(self.rooms)]
        advice = Failure("grid.growth_advice", grown=grown, total=total)
        return Setback(Failure("grid.growth_stopped", names), advice, grown)

    def _can_make(self, sides: int) -> bool:
        """Whether plentiful rooms can fill a cell with these sides, whatever its neighbours are."""
        fitting, two_way = self.plentiful & self._with_sides[sides], self.index.toward[None]
        for side in SIDES:
            if sides >> side & 1:
                port = side % 2
                joint = self.best_joint(self.plentiful, port, self.rooms, port ^ 2, two_way)
                fitting &= self.index.having[side].get(joint, 0)
        return bool(fitting)

    def _best_joint(self, rooms: int, port: int, others: int, back: int, joints: int) -> int:
        """Of some joints between two sets of rooms, the one that leaves both the most choice."""
        having = self.index.having
        ends = {
            joint: (rooms & makers, others & having[back].get(joint, 0))
            for joint, makers in having[port].items()
            if joint & joints
        }

        def shapes_left(joint: int) -> tuple[int, int]:
            shapes = [end & suiting for end in ends[joint] for suiting in self._with_sides]
            return sum(bool(shape & self.plentiful) for shape in shapes), sum(map(bool, shapes))

        return max((joint for joint in ends if all(ends[joint])), key=shapes_left, default=0)

    def _supply(self, rooms: int) -> Supply:
        templates = frozenset(room.template for room in self.index.listed(rooms))
        most: Counter[str] = Counter()
        for template in templates:
            most[template.role] += template.max
        cells = (n if role == ORDINARY else min(n, self._cells[role]) for role, n in most.items())
        return templates, sum(cells)


def shape_constraints(
    index: DoorIndex, cells: Mapping[str, int], dead_ends: bool
) -> list[ShapeConstraints]:
    """Depths are not known during growth, so only some attempts count on rooms with a `depth`."""
    anywhere = index.two_way & (index.ordinary if dead_ends else index.between)
    ends = index.two_way & index.between
    if not ends & index.ordinary & index.dead_ends:
        ends = index.two_way
    found = [ShapeConstraints(index, anywhere, ends, cells)]
    any_depth = index.at_depth(1) & index.at_depth(sum(cells.values()))
    if anywhere & ~any_depth and anywhere & any_depth & index.dead_ends:
        found.append(ShapeConstraints(index, anywhere & any_depth, ends & any_depth, cells))
    return found


class ConstrainedGrowth:
    """Attaches a cell to a tree only if some choice of rooms could still fill every cell.

    It keeps one such choice of joints as its evidence. The rooms are chosen afresh afterwards.
    """

    def __init__(
        self, shapes: ShapeConstraints, tree: CellTree, most_cells: int, chance: Chance
    ) -> None:
        self._shapes, self.tree, self._most_cells, self._chance = shapes, tree, most_cells, chance
        self.fitting = [shapes.rooms]
        """For each cell, the rooms that can make its joints."""
        self._claim: list[Supply | None] = [None]
        """For each cell that no plentiful room fits, the rooms that it needs one of."""
        self._claimed: Counter[Supply | None] = Counter()
        self._undo: list[tuple[int, Supply | None, int]] = []

    def attach(self, parent: int, port: int, forced: int = 0) -> bool:
        """Grow a cell on one side of another, and any more that required doors then call for."""
        tree, child = self.tree, len(self.fitting)
        return (
            bool(tree.status[tree.cell[parent] + tree.steps[port]])
            and child < self._most_cells
            and self.join(parent, port, self._shapes.rooms, port ^ 2)
            and self._completed(child, forced)
        )

    def join(
        self, parent: int, port: int, rooms: int, back: int, one_way: int = 0, leaving: int = -1
    ) -> bool:
        """Add one of some rooms, if their port `back` can meet the parent's.

        The joint is two-way, or one of the `one_way` joints. The parent is among the `leaving`.
        """
        tree, fitting, index = self.tree, self.fitting, self._shapes.index
        near, joints = fitting[parent] & leaving, index.toward[None] | one_way
        if not (joint := self._shapes.best_joint(near, port, rooms, back, joints)):
            return False
        status = tree.status[tree.cell[parent] + tree.steps[port]]
        self._undo.append((fitting[parent], self._claim[parent], status))
        tree.attach(parent, port, back if index.ports.has_large_rooms else None)
        fitting[parent] = near & index.having[port][joint]
        fitting.append(rooms & index.having[back][joint])
        self._claim.append(None)
        self._set_claim(parent, None)
        return True

    def _completed(self, child: int, forced: int) -> bool:
        """Whether a new cell and its parent can be filled. If not, it is taken away again."""
        parent = self.tree.parent[child]
        if self.make_fillable(parent, forced) and self.make_fillable(child, forced):
            return True
        while len(self.fitting) > child:
            self.detach()
        return False

    def make_fillable(self, cell: int, forced: int = 0) -> bool:
        shapes, tree = self._shapes, self.tree
        rooms = self.fitting[cell] & shapes.with_ports(tree.ports[cell])
        if rooms & shapes.plentiful:
            return True
        supply = shapes.supply(rooms)
        if self._claimed[supply] < supply[1]:
            self._set_claim(cell, supply)
            return True
        ports = [port for port, _ in tree.array.exits[tree.back[cell]]]
        return forced < _MOST_FORCED_CELLS and any(
            self.attach(cell, port, forced + 1) for port in self._chance.shuffled(ports)
        )

    def detach(self) -> None:
        parent = self.tree.parent[-1]
        self.fitting[parent], claim, status = self._undo.pop()
        self._set_claim(-1, None)
        self._set_claim(parent, claim)
        del self.fitting[-1], self._claim[-1]
        self.tree.detach(status)

    def _set_claim(self, cell: int, supply: Supply | None) -> None:
        if self._claim[cell] is not supply:
            self._claimed[self._claim[cell]] -= 1
            self._claimed[supply] += 1
            self._claim[cell] = supply
