"""Growing the tree from the centre of the array, before any cell has been given its room."""

from typing import NamedTuple

from latchwork.chance import Chance
from latchwork.errors import Setback
from latchwork.layouts.grid.joinery import Joiner, Joinery
from latchwork.layouts.grid.outline import FREE, OFFERED, Outline
from latchwork.layouts.grid.pieces import DEAD_ENDS, SIDES
from latchwork.layouts.grid.tree import Tree


class Habit(NamedTuple):
    """How growth leans. Each is the chance of doing something other than attach a random cell.

    `star`: take the cell that has waited longest. `creep`: go on from the latest room.
    `bush`: pass over a cell that would lengthen a dead end.
    """

    star: float
    creep: float = 0.0
    bush: float = 0.0


def grow(outline: Outline, rooms: int, habit: Habit, joinery: Joinery, chance: Chance) -> Tree:
    tree = Tree(outline)
    attach = tree.attach if joinery.makes_any_shape else Joiner(joinery, tree, rooms, chance).attach
    cells, ground, room_at, steps = tree.cell, tree.ground, tree.room_at, tree.steps
    (north, east, south, west), (star, creep, bush), bits = steps, habit, chance.bits
    offered: list[int] = []
    trail: list[int] = []
    oldest = seen = 0
    while len(cells) < rooms:
        for cell in cells[seen:]:
            trail.append(seen)
            seen += 1
            for near in (cell + north, cell + east, cell + south, cell + west):
                if ground[near] == FREE:
                    ground[near] = OFFERED
                    offered.append(near)
        if creep and trail and chance.happens(creep):
            if sides := [side for side in SIDES if ground[cells[trail[-1]] + steps[side]]]:
                attach(trail[-1], chance.pick(sides))
            if len(cells) == seen:
                trail.pop()
            continue
        if oldest == len(offered):
            raise _stunted(tree, rooms)
        in_turn = star and chance.happens(star)
        drawn = oldest if in_turn else oldest + (bits() * (len(offered) - oldest) >> 32)
        cell, offered[drawn] = offered[drawn], offered[oldest]
        oldest += 1
        if not ground[cell]:
            continue
        ways = [(room_at[near], s) for s in SIDES if (near := cell - steps[s]) in room_at]
        if in_turn:
            ways.sort()
        elif len(ways) > 1:
            ways.insert(0, ways.pop(bits() * len(ways) >> 32))
        if bush and chance.happens(bush):
            ways = [way for way in ways if tree.sides[way[0]] not in DEAD_ENDS]
            if not ways:
                offered.append(cell)
                continue
        for parent, side in ways:
            attach(parent, side)
            if len(cells) > seen:
                break
        else:
            ground[cell] = FREE  # To be offered again when it has another neighbour.
    return tree


def _stunted(tree: Tree, rooms: int) -> Setback:
    grown = len(tree.cell)
    detail = f"At most {grown} of {rooms} rooms stood. Draw rooms with doors on more sides."
    return Setback("no room had the doors to reach another free cell", detail, grown)
