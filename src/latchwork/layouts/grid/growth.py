"""Growing the tree from the centre of the array, before any cell has been given its room."""

from itertools import permutations
from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.layouts.grid.cell_rooms import DEAD_ENDS, SIDES
from latchwork.layouts.grid.mask import FREE, OFFERED, CellArray
from latchwork.layouts.grid.shape_constraints import ConstrainedGrowth, ShapeConstraints
from latchwork.layouts.grid.tree import CellTree

_ORDERS = tuple(permutations(SIDES))


class GrowthBias(NamedTuple):
    """How growth leans. Each is the chance of doing something other than attach a random cell.

    `star`: take the cell that has waited longest. `creep`: go on from where it last crept.
    `bush`: pass over a cell that would lengthen a dead end.
    """

    star: float
    creep: float = 0.0
    bush: float = 0.0


def grow(
    outline: CellArray, rooms: int, bias: GrowthBias, shapes: ShapeConstraints, chance: Chance
) -> CellTree:
    tree = CellTree(outline)
    attach = (
        tree.attach
        if shapes.makes_any_shape
        else ConstrainedGrowth(shapes, tree, rooms, chance).attach
    )
    cells, ground, room_at, steps = tree.cell, tree.ground, tree.room_at, tree.steps
    (north, east, south, west), (star, creep, bush), bits = steps, bias, chance.bits
    offered: list[int] = []
    trail = [0]
    oldest = seen = 0
    while seen < rooms:
        if seen < len(cells):
            cell = cells[seen]
            seen += 1
            for near in (cell + north, cell + east, cell + south, cell + west):
                if ground[near] == FREE:
                    ground[near] = OFFERED
                    offered.append(near)
        elif creep and trail and chance.happens(creep):
            if sides := [side for side in SIDES if ground[cells[trail[-1]] + steps[side]]]:
                attach(trail[-1], chance.pick(sides))
            trail[-1:] = [trail[-1], *range(seen, len(cells))] if len(cells) > seen else []
        elif oldest < len(offered):
            # One draw picks the cell by its high bits, and the order of its sides by the low.
            draw = 0 if star and chance.happens(star) else bits()
            drawn = oldest + (draw * (len(offered) - oldest) >> 32)
            cell, offered[drawn] = offered[drawn], offered[oldest]
            oldest += 1
            is_choosy = bush and chance.happens(bush)
            for side in _ORDERS[draw % 24] if ground[cell] else ():
                parent = room_at.get(cell - steps[side])
                if parent is None:
                    continue
                if is_choosy and tree.sides[parent] in DEAD_ENDS:
                    offered.append(cell)
                    break
                if attach(parent, side):
                    break
            else:
                ground[cell] = min(ground[cell], FREE)  # Offered again with its next neighbour.
        else:
            raise _stunted(tree, rooms)
    return tree


def _stunted(tree: CellTree, rooms: int) -> Setback:
    grown = len(tree.cell)
    advice = "Draw rooms with doors on more sides, which the player can both come and go by."
    detail = f"At most {grown} of {rooms} rooms stood. {advice}"
    return Setback("no room had the doors to reach another free cell", detail, grown)
