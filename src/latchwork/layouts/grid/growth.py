"""Growing the tree from the centre of the array, before any cell has been given its room."""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Failure, Setback
from latchwork.layouts.grid.door_index import DoorIndex
from latchwork.layouts.grid.mask import FREE, FRONTIER, CellArray
from latchwork.layouts.grid.ports import DEAD_ENDS, SIDES
from latchwork.layouts.grid.shape_constraints import ConstrainedGrowth, ShapeConstraints
from latchwork.layouts.grid.tree import CellTree, Grown

_SIDE_ORDERS = tuple(permutations(SIDES))
_BIAS_STEP = 0.15


class GrowthBias(NamedTuple):
    """The chances of doing something other than attach a random cell.

    `star`: take the cell that has waited longest. `longer`: extend one long branch.
    `shorter`: take a more direct way to the goal, where that is laid first.
    `branching`: pass over a cell that would only lengthen a dead end.
    """

    star: float
    longer: float = 0.0
    branching: float = 0.0
    shorter: float = 0.0

    def stronger(self, name: str) -> "GrowthBias":
        """The same, with one chance moved a part of the way to 1."""
        chance = getattr(self, name)
        return self._replace(**{name: chance + (1 - chance) * _BIAS_STEP})


def from_centre(
    array: CellArray, bias: GrowthBias, shapes: ShapeConstraints, chance: Chance
) -> Grown:
    """The start is a far dead end on the outline, and the goal is farthest from it."""
    tree, index = _grow(array, array.most_rooms, bias, shapes, chance), shapes.index
    if not (outer := tree.outer_dead_ends()):
        raise Setback(Failure("grid.no_outer_dead_end"))
    start = _farthest(tree, outer, tree.distances(0), index.starts, index, chance)
    depth = tree.distances(start)
    goal = _farthest(tree, range(len(depth)), depth, index.goals, index, chance)
    return Grown(tree, start, goal, depth)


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
    return chance.pick([c for c in cells if rooms & index.with_ports(tree.ports[c])] or cells)


def _grow(
    array: CellArray, rooms: int, bias: GrowthBias, shapes: ShapeConstraints, chance: Chance
) -> CellTree:
    tree = CellTree(array)
    tree.put(array.centre, 0)
    attach: Callable[[int, int], bool] = tree.attach
    if not shapes.makes_any_shape:
        attach = ConstrainedGrowth(shapes, tree, rooms, chance).attach
    cells, status, number_at, steps = tree.cell, tree.status, tree.number_at, tree.steps
    (north, east, south, west), (star, longer, branching, _) = steps[:4], bias
    frontier: list[int] = []
    long_branch = [0]
    oldest = seen = 0
    while seen < rooms:
        if seen < len(cells):
            at = cells[seen]
            seen += 1
            for near in (at + north, at + east, at + south, at + west):
                if status[near] == FREE:
                    status[near] = FRONTIER
                    frontier.append(near)
        elif longer and long_branch and chance.happens(longer):
            tip = long_branch.pop()
            if sides := [side for side in SIDES if status[cells[tip] + steps[side]]]:
                attach(tip, chance.pick(sides))
            if len(cells) > seen:
                long_branch += [tip, *range(seen, len(cells))]
        elif oldest < len(frontier):
            # One draw picks the cell by its high bits, and the order of its sides by the low.
            draw = 0 if star and chance.happens(star) else chance.bits()
            drawn = oldest + (draw * (len(frontier) - oldest) >> 32)
            at, frontier[drawn] = frontier[drawn], frontier[oldest]
            oldest += 1
            must_branch = branching and chance.happens(branching)
            for side in _SIDE_ORDERS[draw % 24] if status[at] else ():
                parent = number_at.get(at - steps[side])
                if parent is None:
                    continue
                if must_branch and tree.ports[parent] in DEAD_ENDS:
                    frontier.append(at)
                    break
                if attach(parent, side):
                    break
            else:
                status[at] = min(status[at], FREE)  # It is tried again with its next neighbour.
        else:
            raise shapes.growth_stopped(len(cells), rooms)
    return tree
