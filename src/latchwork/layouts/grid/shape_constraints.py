"""Keeping growth to the shapes that the rooms can make, when they cannot make them all."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from latchwork.chance import Chance
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS, SIDES
from latchwork.layouts.grid.door_index import DoorIndex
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
        self.rooms = anywhere | dead_ends
        self.with_sides = [
            rooms & (self.rooms if sides in DEAD_ENDS else anywhere)
            for sides, rooms in enumerate(index.with_sides)
        ]
        self.plentiful = anywhere & index.plentiful
        self.supply = lru_cache(_KEPT)(self._supply)
        self.best_joint = lru_cache(_KEPT)(self._best_joint)
        self.makes_any_shape = all(map(self._can_make, range(1, 16)))

    def _can_make(self, sides: int) -> bool:
        """Whether plentiful rooms can fill a cell with these sides, whatever its neighbours are."""
        fitting = self.plentiful & self.with_sides[sides]
        for side in SIDES:
            if sides >> side & 1:
                fitting &= self.index.having[side].get(self.best_joint(self.plentiful, side % 2), 0)
        return bool(fitting)

    def _best_joint(self, rooms: int, side: int) -> int:
        """The two-way joint from these rooms that leaves the most shapes open to both cells."""
        having, two_way = self.index.having, self.index.toward[None]

        def shapes_left(joint: int) -> tuple[int, int]:
            ends = (rooms & having[side][joint], self.rooms & having[side ^ 2][joint])
            shapes = [end & suiting for end in ends for suiting in self.with_sides]
            return sum(bool(shape & self.plentiful) for shape in shapes), sum(map(bool, shapes))

        joints = (
            joint
            for joint, makers in having[side].items()
            if joint & two_way and makers & rooms and having[side ^ 2][joint] & self.rooms
        )
        return max(joints, key=shapes_left, default=0)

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
        self._shapes, self._tree, self._most_cells, self._chance = shapes, tree, most_cells, chance
        self._fitting = [shapes.rooms]
        self._claim: list[Supply | None] = [None]
        """For each cell that no plentiful room fits, the rooms that it needs one of."""
        self._claimed: Counter[Supply | None] = Counter()
        self._undo: list[tuple[int, Supply | None, int]] = []

    def attach(self, parent: int, side: int, forced: int = 0) -> bool:
        """Grow a cell on one side of another, and any more that required doors then call for."""
        tree, fitting, having = self._tree, self._fitting, self._shapes.index.having
        status, child = tree.status[tree.cell[parent] + tree.steps[side]], len(fitting)
        if not status or child >= self._most_cells:
            return False
        if not (joint := self._shapes.best_joint(fitting[parent], side)):
            return False
        self._undo.append((fitting[parent], self._claim[parent], status))
        tree.attach(parent, side)
        fitting[parent] &= having[side][joint]
        fitting.append(self._shapes.rooms & having[side ^ 2][joint])
        self._claim.append(None)
        self._set_claim(parent, None)
        if self._make_fillable(parent, forced) and self._make_fillable(child, forced):
            return True
        while len(fitting) > child:
            self._detach()
        return False

    def _make_fillable(self, cell: int, forced: int) -> bool:
        shapes = self._shapes
        rooms = self._fitting[cell] & shapes.with_sides[self._tree.sides[cell]]
        if rooms & shapes.plentiful:
            return True
        supply = shapes.supply(rooms)
        if self._claimed[supply] < supply[1]:
            self._set_claim(cell, supply)
            return True
        return forced < _MOST_FORCED_CELLS and any(
            self.attach(cell, side, forced + 1) for side in self._chance.shuffled(SIDES)
        )

    def _detach(self) -> None:
        parent = self._tree.parent[-1]
        self._fitting[parent], claim, status = self._undo.pop()
        self._set_claim(-1, None)
        self._set_claim(parent, claim)
        del self._fitting[-1], self._claim[-1]
        self._tree.detach(status)

    def _set_claim(self, cell: int, supply: Supply | None) -> None:
        if self._claim[cell] is not supply:
            self._claimed[self._claim[cell]] -= 1
            self._claimed[supply] += 1
            self._claim[cell] = supply
