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
from latchwork.editor_import.lock_objects import as_marker, is_lock, with_both_locks
from latchwork.editor_import.symbol_grid import DrawnMark, SymbolGrid
from latchwork.editor_import.vocabulary import DOOR, FLOOR, IGNORED, OUTSIDE, WALL
from latchwork.errors import BadInput
from latchwork.geometry import (
    STRAIGHT_STEPS,
    Mask,
    Point,
    blocks,
    grown,
    shifted,
    shrunk,
)
from latchwork.kit import Symbol

MAX_DOOR_MARKS = 2000
_DOOR_KEYS = ("door", "passage", "needs", "spends", "data", "colour")
_SLACK = 3
"""How many cells wider than its mark a door may be, for the mark to close the room there."""
_ENCLOSED, _ON_A_SIDE, _IN_A_CORNER = range(3)


def mark_unpainted_outside(grid: SymbolGrid, kept: Mask | None = None) -> None:
    """Where the floor is painted, blank cells beyond it are outside."""
    blank = grid.blank & (grid.cells == 0) & (True if kept is None else ~kept)
    painted = np.count_nonzero(grid.where(FLOOR))
    unpainted = np.count_nonzero(blank & _box(grid.cells > 0))
    if 4 * painted < unpainted:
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
    box = _box(solid)
    barred = _closed_by_doors(solid, grid.doors) & box
    mark_unpainted_outside(grid, barred)
    grid.paint(~box, OUTSIDE)
    if (grid.where(OUTSIDE) & box).any():
        return
    sides = box & ~shrunk(box)
    corners = sides & (sum(shifted(box, *step).astype(int) for step in STRAIGHT_STEPS) < 3)
    by_door = grown(barred)
    in_use = ~solid & (~grid.where(FLOOR, IGNORED) | _enclosed(solid | barred))
    in_use |= _mask([cell for mark in grid.things for cell in mark.cells], box)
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
            grid.paint(region.cells, OUTSIDE)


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
        marked = _mask(mark.cells, solid)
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


def mark_doors(grid: SymbolGrid) -> list[tuple[int, int, int]]:
    """Paint the doors. Returns the id of each object that marks one, with a cell of it."""
    room, solid = ~grid.where(OUTSIDE), grid.solid()
    outline = room & ~shrunk(room)
    gaps = {cell: block for block in blocks(outline & ~solid) for cell in block}
    marked, door_objects = False, []
    for mark in grid.doors:
        if cells := _door_cells(mark, gaps, outline, solid):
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
        elif not (is_lock(mark.symbol) and grid.paint_lock(mark)):
            grid.warn(f"{mark.label} is not on the room's outline, so it is only art")
    rule = grid.vocabulary.mapping.gaps or ("errors" if marked else "doors")
    if rule != "errors":
        for gap in map(list, dict.fromkeys(gaps.values())):
            if not grid.at(gap[0]).door:
                is_door = rule == "doors" and _can_be_door(grid, gap, room)
                grid.paint(gap, DOOR if is_door else WALL)
    return door_objects


def _can_be_door(grid: SymbolGrid, gap: list[Point], room: Mask) -> bool:
    """Warns if it cannot."""
    if any(grid.at(cell).deadly or grid.at(cell).needs for cell in gap):
        cause = "its terrain bars the way"
    elif not _is_straight(gap, room):
        cause = "it is not in a straight wall"
    else:
        return True
    grid.warn(f"the gap at {gap[0]} cannot be a door, since {cause}; it is walled up")
    return False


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


def _is_straight(gap: list[Point], room: Mask) -> bool:
    """Whether a gap has the outside along one side, and the room on all others."""
    (left, top), (right, bottom) = np.min(gap, axis=0), np.max(gap, axis=0)
    frame = np.pad(room, 1)[top : bottom + 3, left : right + 3]
    turned = (np.rot90(frame, turns) for turns in range(4))
    return any(len(each) == 3 and not each[0, 1:-1].any() and each[1:].all() for each in turned)


def _box(mask: Mask) -> Mask:
    box, (rows, columns) = np.zeros_like(mask), mask.nonzero()
    if rows.size:
        box[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1] = True
    return box


def _mask(cells: list[Point], like: Mask) -> Mask:
    mask = np.zeros_like(like)
    mask[[y for _, y in cells], [x for x, _ in cells]] = True
    return mask


def _touches(cells: list[Point], mask: Mask) -> bool:
    return any(mask[y, x] for x, y in cells)
