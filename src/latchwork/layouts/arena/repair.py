"""Opening up an arena whose dead blocks have sealed parts of it off.

With one dead block it is quicker to draw again. With dozens, no draw would ever come out whole.
"""

from latchwork.geometry import Point
from latchwork.kit.block_edges import block_edges, neighbours
from latchwork.layouts.arena.block_grid import BlockGrid
from latchwork.layouts.arena.pools import Block
from latchwork.layouts.arena.settings import DEAD
from latchwork.layouts.layout import Attempt
from latchwork.logic.network import Network
from latchwork.logic.regions import join_up

_ROUNDS = 60
_MOVE_CHANCE = 0.1
"""Changing blocks where they lie can go round in circles, so now and then one moves away."""

Wall = tuple[int, Point]
"""A dead block's cell, and the step to a neighbour that it is shut off from."""


def repair(field: BlockGrid, size: Point, attempt: Attempt, *, keep_markers: bool) -> bool:
    """Change or move one dead block at the edge of each sealed part, until there are none.

    Tells whether that came about. If not, one-way floor may yet satisfy the proof.
    """
    blocks, pools, chance = field.blocks, field.pools, field.chance
    for _ in range(min(4 * len(blocks), _ROUNDS)):
        attempt.budget -= len(blocks)
        parts = _walls_by_part(blocks, *size)
        if not parts:
            return True
        for cell, side in map(chance.pick, parts):

            def opens(new: Block, old: Block = blocks[cell], side: Point = side) -> bool:
                is_poorer = keep_markers and any(map(int.__lt__, new.worth, old.worth))
                return side in new.open_sides and new is not old and not is_poorer

            if chance.happens(_MOVE_CHANCE) or not field.redraw(cell, pools[cell].menu, opens):
                other = chance.below(len(blocks))
                blocks[cell], blocks[other] = blocks[other], blocks[cell]
                pools[cell], pools[other] = pools[other], pools[cell]
    return False


def _walls_by_part(blocks: list[Block], columns: int, rows: int) -> list[list[Wall]]:
    """For each part but the one with the most, the walls that stand between it and another."""
    edges = [
        block_edges(block.variant.chart, block.template.rules.movement.diagonal) for block in blocks
    ]
    joined: list[tuple[int, int]] = []
    shut: list[tuple[int, int]] = []
    for a, rim, b, other_rim in neighbours(columns, rows, False):
        contact = edges[a][rim].meets(edges[b][other_rim])
        is_open = contact.joins or (contact.forward and contact.back)
        (joined if is_open else shut).append((a, b))
    part = join_up(Network(len(blocks), 0, 0, joined), ())[0]
    for cell, above in enumerate(part):
        part[cell] = part[above]
    walls: dict[int, list[Wall]] = {}
    for a, b in shut:
        if part[a] != part[b]:
            dx, dy = (0, 1) if b - a == columns else (1, 0)
            dead = [
                wall for wall in ((a, (dx, dy)), (b, (-dx, -dy))) if blocks[wall[0]].role == DEAD
            ]
            # Where only one of the two is wall from end to end, that one is to blame.
            blamed = [(cell, side) for cell, side in dead if side not in blocks[cell].open_sides]
            for cell in (a, b):
                walls.setdefault(part[cell], []).extend(blamed or dead)
    return [own for own in sorted(walls.values(), key=len)[:-1] if own]
