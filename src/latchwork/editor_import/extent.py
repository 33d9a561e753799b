"""How far a drawn room reaches: to the box around its walls or, where those are open, beyond it.

..........      No roof covers this room, so the sky is part of it, up
....==....      to the top of its map. From above, the same holds for
..........      the floor beyond a side that has no wall.
##########
"""

import numpy as np

from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.geometry import STRAIGHT_STEPS, Mask, blocks, mask_of, shifted, shrunk


def box_around(mask: Mask) -> Mask:
    box, (rows, columns) = np.zeros_like(mask), mask.nonzero()
    if rows.size:
        box[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = True
    return box


def corners_of_box(box: Mask) -> Mask:
    corners: Mask = box & (sum(shifted(box, *step).astype(int) for step in STRAIGHT_STEPS) < 3)
    return corners


def sky(grid: SymbolGrid) -> Mask:
    """The cells of a side-view room that have nothing above them; none if it has a roof."""
    solid = grid.solid()
    box, covered = box_around(solid), np.logical_or.accumulate(solid)
    open_air: Mask = ~covered & box.any(axis=0)
    # A shaft has no ground, and its upper end is a door.
    over_ground = open_air.any(axis=0) & solid.any(axis=0)
    if 2 * over_ground.sum() <= box.any(axis=0).sum():
        return np.zeros_like(solid)
    areas = (mask_of(block, solid) for block in blocks(box & ~solid) if len(block) > 1)
    has_hall = any(
        3 * (area & covered).sum() > 2 * area.sum() and 4 * area.sum() >= (open_air & box).sum()
        for area in areas
    )
    things = mask_of([mark.cells[-1] for mark in grid.things if mark.cells], solid)
    is_played_outdoors = 2 * (things & open_air).sum() > things.sum()
    return open_air if is_played_outdoors or not has_hall else np.zeros_like(solid)


def beyond_open_sides(grid: SymbolGrid, box: Mask, floor: Mask) -> Mask:
    """The box, stretched on each side where its `floor` goes on, as far as anything is drawn."""
    drawn = box_around(~grid.blank | box)
    limit = drawn if (drawn & ~box).any() else np.ones_like(box)
    wider = _stretched(box, floor, limit)
    # A side that was mostly wall may be mostly floor, now that it is longer.
    return _stretched(wider, floor | (wider & ~box), limit)


def _stretched(box: Mask, floor: Mask, limit: Mask) -> Mask:
    outline = box & ~shrunk(box)
    is_one_wall = 1 in (box.any(axis=0).sum(), box.any(axis=1).sum())
    has_few_walls = 3 * (outline & floor).sum() > 2 * outline.sum()
    wider = box.copy()
    for dx, dy in STRAIGHT_STEPS:
        side = box & ~shifted(box, dx, dy)
        is_open = 2 * (side & floor).sum() > side.sum()
        # A wide gap between two corners of wall is a door.
        goes_on = is_open and (has_few_walls or (side & floor & corners_of_box(box)).any())
        if goes_on or is_one_wall or not floor.any():
            order = np.s_[:: dy or 1, :: dx or 1]
            wider |= np.logical_or.accumulate(side[order], axis=abs(dx))[order] & limit
    return box_around(wider)
