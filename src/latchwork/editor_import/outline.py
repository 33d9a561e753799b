"""Finds where a drawn room ends, and which gaps in its outline are doors.

Editors have no tile for "outside": an empty cell may be floor, or lie beyond the walls.

    ####....      The box around the walls holds the room. The empty corner
    #..#....      is outside, since it is open to the box's corner and the
    #..#####      walls enclose something else. The gap in the east wall
    #.......      is a door.
    ########
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from latchwork.art.drawing import ValueLayer
from latchwork.art.references import DoorObjectLock
from latchwork.editor_import.extent import beyond_open_sides, box_around, corners_of_box, sky
from latchwork.editor_import.gaps import Stretch, settle_gaps, straight_walls
from latchwork.editor_import.lock_objects import as_marker, is_lock, with_both_locks
from latchwork.editor_import.symbol_grid import DrawnMark, SymbolGrid
from latchwork.editor_import.vocabulary import FLOOR, IGNORED, OUTSIDE
from latchwork.errors import BadInput
from latchwork.geometry import (
    DIRECTIONS,
    STRAIGHT_STEPS,
    Mask,
    Point,
    blocks,
    grown,
    mask_of,
    points,
    shrunk,
)
from latchwork.kit import Symbol
from latchwork.kit.doors import door_side, openings

MAX_DOOR_MARKS = 2000
_DOOR_KEYS = ("door", "passage", "needs", "spends", "data", "colour")
_SLACK = 3
"""How many cells wider than its mark a door may be, for the mark to close the room there."""
_ENCLOSED, _ON_A_SIDE, _IN_A_CORNER = range(3)


def mark_unpainted_outside(grid: SymbolGrid, kept: Mask | None = None) -> None:
    """Where the floor is painted, blank cells beyond it are outside."""
    blank = grid.blank & (grid.cells == 0) & (True if kept is None else ~kept)
    painted = np.count_nonzero(grid.where(FLOOR))
    unpainted = np.count_nonzero(blank & box_around(grid.cells > 0))
    if 4 * painted < unpainted or (kept is not None and not painted):
        return
    if kept is None:
        grid.paint(blank, OUTSIDE)
        return
    edge, open_cells = ~shrunk(np.ones_like(blank)), ~(blank | grid.solid())
    beside_floor = grown(open_cells)
    for block in map(list, blocks(blank)):
        if _touches(block, edge) or not _touches(block, beside_floor):
            grid.paint(block, OUTSIDE)


def mark_outside(grid: SymbolGrid) -> None:
    if len(grid.doors) > MAX_DOOR_MARKS:
        raise BadInput(f"{len(grid.doors)} door marks are past the limit of {MAX_DOOR_MARKS}")
    solid = grid.solid()
    open_air = sky(grid) if grid.vocabulary.side_view else np.zeros_like(solid)
    box = box_around(solid | open_air)
    barred = _closed_by_doors(solid, grid.doors) & box
    mark_unpainted_outside(grid, barred | open_air)
    outside = _outside(grid, box, barred, open_air)
    if not grid.vocabulary.side_view:
        wider = beyond_open_sides(grid, box, ~solid & ~outside)
        if (wider != box).any():
            outside = _outside(grid, wider, barred, ~solid & ~outside)
    grid.paint(outside, OUTSIDE)


def _outside(grid: SymbolGrid, box: Mask, barred: Mask, inside: Mask) -> Mask:
    """What lies beyond a box, and its open areas that are no part of the room."""
    solid, outside = grid.solid(), grid.where(OUTSIDE) | ~box
    if (outside & box).any():
        return outside
    sides, corners = box & ~shrunk(box), corners_of_box(box)
    by_door = grown(barred)
    in_use = ~solid & (~grid.where(FLOOR, IGNORED) | _enclosed(solid | barred))
    in_use |= inside | mask_of([cell for mark in grid.things for cell in mark.cells], box)
    regions = [
        _OpenArea(
            block, _touches(block, sides) + _touches(block, corners), _touches(block, by_door)
        )
        for block in map(list, blocks(box & ~solid & ~barred))
    ]
    # LDtk's levels meet edge to edge, so what leads to a side is a passage, even behind a gate.
    has_values = any(isinstance(layer, ValueLayer) for layer in grid.drawing.layers)
    for region in regions:
        if (
            region.openness > (_ON_A_SIDE if has_values else _ENCLOSED)
            and not _touches(region.cells, in_use)
            and _is_outside(region, regions)
        ):
            outside |= mask_of(region.cells, box)
    return outside


class _OpenArea(NamedTuple):
    cells: list[Point]
    openness: int
    has_door: bool


def _is_outside(region: _OpenArea, regions: list[_OpenArea]) -> bool:
    inner = [other for other in regions if other.openness < region.openness]
    if any(other.has_door for other in inner):
        return True
    is_large = any(4 * len(other.cells) >= len(region.cells) for other in inner)
    return is_large and region.openness == _IN_A_CORNER


def _enclosed(walls: Mask) -> Mask:
    """The cells from which no straight line leads out. A notch in the outline has none."""
    seen = [np.logical_or.accumulate(np.rot90(walls, turns)) for turns in range(4)]
    screened: Mask = np.all([np.rot90(each, -turns) for turns, each in enumerate(seen)], axis=0)
    return screened


def _closed_by_doors(solid: Mask, doors: list[DrawnMark]) -> Mask:
    """The open cells that door marks close from wall to wall, each at its narrowest place."""
    barred = np.zeros_like(solid)
    for mark in doors:
        marked = mask_of(mark.cells, solid)
        runs = [
            (int(np.count_nonzero(~marks[run])), bars[run])
            for walls, marks, bars in ((solid, marked, barred), (solid.T, marked.T, barred.T))
            for run in _runs(walls, marks)
        ]
        tightest = min([_SLACK, *(slack for slack, _ in runs)])
        for slack, bar in runs:
            bar |= slack == tightest
    return barred


def _runs(solid: Mask, marked: Mask) -> Iterator[tuple[int, slice]]:
    """The stretches of a row that lie between two walls and hold a marked cell."""
    for y in np.flatnonzero(marked.any(axis=1)).tolist():
        for before, after in pairwise(solid[y].nonzero()[0].tolist()):
            if after > before + 1 and marked[y, before + 1 : after].any():
                yield y, slice(before + 1, after)


def mark_doors(grid: SymbolGrid) -> tuple[list[tuple[int, int, int]], list[Stretch]]:
    """Paint the doors, and wall up the other gaps.

    Returns the id of each object that marks a door, with a cell of it; and the room's open sides.
    """
    room, solid = ~grid.where(OUTSIDE), grid.solid()
    outline = room & ~shrunk(room)
    gaps = {cell: block for block in openings(outline & ~solid, room) for cell in block}
    marked, door_objects = False, []
    for mark in grid.doors:
        found = _door_cells(mark, gaps, outline, solid)
        if is_lock(mark.symbol) and _divides(mark.cells, room & ~outline & ~solid, outline):
            found = []
        if cells := _straight_part(found, mark, room):
            door = Symbol(**{key: getattr(mark.symbol, key) for key in _DOOR_KEYS})
            grid.paint(cells, with_both_locks(door, grid.at(cells[0])))
            if mark.object_id:
                door_objects.append((mark.object_id, *cells[0]))
            if mark.object_id and is_lock(door):
                grid.door_locks.append(DoorObjectLock(mark.object_id, door.needs, door.spends))
            # A designer who draws one locked door may still leave the others as gaps.
            marked |= not is_lock(door)
        elif mark.symbol.marker:
            grid.things.append(mark._replace(symbol=as_marker(mark.symbol)))
        elif found or not (is_lock(mark.symbol) and grid.paint_lock(mark)):
            place = "at a corner, where no door can be" if found else "not on the room's outline"
            if is_lock(mark.symbol):
                grid.lost_locks.append(f"{mark.label} is {place if found else 'inside a wall'}")
            else:
                grid.warn(f"{mark.label} is {place}, so it is only art")
    return door_objects, settle_gaps(grid, dict.fromkeys(gaps.values()), marked)


def _door_cells(
    mark: DrawnMark, gaps: dict[Point, tuple[Point, ...]], outline: Mask, solid: Mask
) -> list[Point]:
    """The gap that a mark is in, else the wall that it is on, else the gap that it is beside."""
    beside = [(x + dx, y + dy) for x, y in mark.cells for dx, dy in STRAIGHT_STEPS]
    if found := [cell for each in mark.cells for cell in gaps.get(each, ())]:
        return list(dict.fromkeys(found))
    in_wall = [(x, y) for x, y in mark.cells if solid[y, x]]
    if _touches(in_wall, outline):
        return in_wall
    return list(dict.fromkeys(cell for each in beside for cell in gaps.get(each, ())))


def _divides(cells: list[Point], floor: Mask, outline: Mask) -> bool:
    """Whether a lock that is off the outline bars a way within its room, as in a corridor."""
    if _touches(cells, outline):
        return False
    rest = floor & ~mask_of(cells, floor)
    beside = grown(floor & ~rest) & rest
    # In a thick wall, the rest of the doorway is no part of the room.
    parts = (list(part) for part in blocks(rest) if len(part) > len(cells))
    return sum(_touches(part, beside) for part in parts) > 1


def _straight_part(cells: list[Point], mark: DrawnMark, room: Mask) -> list[Point]:
    """Where a gap bends or reaches a corner, the door is only as wide as its mark."""
    whole = mask_of(cells, room)
    if all(door_side(room, block) for block in openings(whole, room)):
        return cells
    straight = whole & np.any([straight_walls(room, side) for side in DIRECTIONS], axis=0)
    marked = mask_of(mark.cells, room)
    return points(straight & (marked if (whole & marked).any() else grown(marked)))


def _touches(cells: list[Point], mask: Mask) -> bool:
    return any(mask[y, x] for x, y in cells)
