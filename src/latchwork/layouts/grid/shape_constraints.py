"""Keeping growth to the shapes that the rooms can make, when they cannot make them all."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from latchwork.chance import Chance
from latchwork.kit import ORDINARY, Template
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS, SIDES
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.tree import CellTree

_LONGEST_DEBT = 4
_KEPT = 4096

Supply = tuple[frozenset[Template], int]
"""The rooms that could fill a cell, and how many cells they can fill between them."""


class ShapeConstraints:
    """What growth may count on: `pieces` anywhere, and `ends` in dead ends only.

    `cells` is the most cells that each role has.
    """

    def __init__(self, index: DoorIndex, pieces: int, ends: int, cells: Mapping[str, int]) -> None:
        self.index, self._cells = index, cells
        self.pieces = pieces | ends
        self.closing = [
            closing & (self.pieces if sides in DEAD_ENDS else pieces)
            for sides, closing in enumerate(index.closing)
        ]
        self.plentiful = pieces & index.plentiful
        self.supply = lru_cache(_KEPT)(self._supply)
        self.seam = lru_cache(_KEPT)(self._seam)
        self.makes_any_shape = self._makes_any_shape()

    def _makes_any_shape(self) -> bool:
        having, plenty = self.index.having, self.plentiful
        seams = [self.seam(plenty, side) for side in (0, 1)] * 2
        for sides in range(1, 16):
            fitting = plenty & self.closing[sides]
            for side in SIDES:
                if sides >> side & 1:
                    fitting &= having[side].get(seams[side], 0)
            if not fitting:
                return False
        return True

    def _seam(self, pieces: int, side: int) -> int:
        """The two-way seam from these pieces that leaves the most shapes open to both cells."""
        having, two_way = self.index.having, self.index.toward[None]

        def promise(seam: int) -> tuple[int, int]:
            ends = (pieces & having[side][seam], self.pieces & having[side ^ 2][seam])
            shapes = [end & closing for end in ends for closing in self.closing]
            return sum(bool(s & self.plentiful) for s in shapes), sum(map(bool, shapes))

        seams = (
            seam
            for seam, makers in having[side].items()
            if seam & two_way and makers & pieces and having[side ^ 2][seam] & self.pieces
        )
        return max(seams, key=promise, default=0)

    def _supply(self, pieces: int) -> Supply:
        templates = frozenset(piece.template for piece in self.index.listed(pieces))
        most: Counter[str] = Counter()
        for template in templates:
            most[template.role] += template.max
        return templates, sum(
            uses if role == ORDINARY else min(uses, self._cells[role])
            for role, uses in most.items()
        )


class ConstrainedGrowth:
    """Attaches a room to a tree only if some choice of pieces could still fill every cell.

    It keeps one such choice of seams as its witness. The rooms are chosen afresh afterwards.
    """

    def __init__(
        self, shapes: ShapeConstraints, tree: CellTree, rooms: int, chance: Chance
    ) -> None:
        self._shapes, self._tree, self._rooms, self._chance = shapes, tree, rooms, chance
        self._fitting = [shapes.pieces]
        self._claim: list[Supply | None] = [None]
        self._claimed: Counter[Supply | None] = Counter()
        self._undo: list[tuple[int, Supply | None, int]] = []

    def attach(self, parent: int, side: int, debt: int = 0) -> bool:
        """Grow a room on one side of another, and any more that required doors then call for."""
        tree, fitting, having = self._tree, self._fitting, self._shapes.index.having
        ground, child = tree.ground[tree.cell[parent] + tree.steps[side]], len(fitting)
        seam = ground and child < self._rooms and self._shapes.seam(fitting[parent], side)
        if not seam:
            return False
        self._undo.append((fitting[parent], self._claim[parent], ground))
        tree.attach(parent, side)
        fitting[parent] &= having[side][seam]
        fitting.append(self._shapes.pieces & having[side ^ 2][seam])
        self._claim.append(None)
        self._set_claim(parent, None)
        if self._close(parent, debt) and self._close(child, debt):
            return True
        while len(fitting) > child:
            self._detach()
        return False

    def _close(self, room: int, debt: int) -> bool:
        shapes, sides = self._shapes, self._tree.sides[room]
        pieces = self._fitting[room] & shapes.closing[sides]
        if pieces & shapes.plentiful:
            return True
        supply = shapes.supply(pieces)
        if self._claimed[supply] < supply[1]:
            self._set_claim(room, supply)
            return True
        return debt < _LONGEST_DEBT and any(
            self.attach(room, side, debt + 1) for side in self._chance.shuffled(SIDES)
        )

    def _detach(self) -> None:
        parent = self._tree.parent[-1]
        self._fitting[parent], claim, ground = self._undo.pop()
        self._set_claim(-1, None)
        self._set_claim(parent, claim)
        del self._fitting[-1], self._claim[-1]
        self._tree.detach(ground)

    def _set_claim(self, room: int, supply: Supply | None) -> None:
        if self._claim[room] is not supply:
            self._claimed[self._claim[room]] -= 1
            self._claimed[supply] += 1
            self._claim[room] = supply
