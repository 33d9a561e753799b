"""Opening up an arena whose dead blocks have sealed parts of it off.

With one dead block it is quicker to draw again. With dozens, no draw would ever come out whole.
"""

from functools import partial

from latchwork.geometry import Point
from latchwork.graphs import DisjointSets
from latchwork.kit.block_edges import block_edges, neighbours
from latchwork.layouts.arena.block_grid import BlockGrid
from latchwork.layouts.arena.pools import Block
from latchwork.layouts.arena.settings import DEAD
from latchwork.layouts.layout import Attempt

_MOST_ROUNDS = 60
_MOVE_CHANCE = 0.1
"""Changing blocks where they lie can go round in circles, so now and then one moves away."""

Wall = tuple[int, Point]
"""A dead block's cell, and the step to a neighbour that it is shut off from."""


def repair(grid: BlockGrid, size: Point, attempt: Attempt, *, keep_markers: bool) -> bool:
    """Change or move one dead block at the edge of each sealed part, until there are none.

    True if that came about. If not, one-way floor may still satisfy the proof.
    """
    blocks, chance = grid.blocks, grid.chance
    for _ in range(min(4 * len(blocks), _MOST_ROUNDS)):
        attempt.budget -= 2 * len(blocks)
        if not (parts := _walls_by_part(blocks, *size)):
            return True
        for cell, side in map(chance.pick, parts):
            opens = partial(_opens, blocks[cell], side, keep_markers)
            options = grid.pools[cell].options
            if chance.happens(_MOVE_CHANCE) or not grid.redraw(cell, options, opens):
                grid.swap(cell, chance.below(len(blocks)))
    return False


def _opens(old: Block, side: Point, keep_markers: bool, new: Block) -> bool:
    is_poorer = keep_markers and any(a < b for a, b in zip(new.markers, old.markers, strict=True))
    return side in new.open_sides and new is not old and not is_poorer


def _walls_by_part(blocks: list[Block], columns: int, rows: int) -> list[list[Wall]]:
    """For each part but the one with the most, the walls that stand between it and another."""
    diagonal = blocks[0].template.rules.movement.diagonal
    edges = [block_edges(block.variant.region_map, diagonal) for block in blocks]
    parts, shut = DisjointSets(len(blocks)), []
    for a, edge, b, other_edge in neighbours(columns, rows, False):
        contact = edges[a][edge].meets(edges[b][other_edge])
        if contact.joins or (contact.forward and contact.back):
            parts.join(a, b)
        else:
            shut.append((a, b))
    walls: dict[int, list[Wall]] = {}
    for a, b in shut:
        if parts.find(a) != parts.find(b):
            dx, dy = (0, 1) if b - a == columns else (1, 0)
            both = (a, (dx, dy)), (b, (-dx, -dy))
            dead = [(cell, side) for cell, side in both if blocks[cell].role == DEAD]
            # Where only one of the two is wall from end to end, that one is to blame.
            blamed = [(cell, side) for cell, side in dead if side not in blocks[cell].open_sides]
            for cell in (a, b):
                walls.setdefault(parts.find(cell), []).extend(blamed or dead)
    return [own for own in sorted(walls.values(), key=len)[:-1] if own]
