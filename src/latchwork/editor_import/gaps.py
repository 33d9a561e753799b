"""What becomes of the gaps in a drawn room's outline that nothing marks as doors.

###.###      ###+###      A gap in a straight wall is a door. Any other is
#......      #.....#      walled up, so that the level is closed. A side
.......      +.....+      with no wall keeps one door, which matches the
#......      #.....#      doors that face it.
#......      ###+###
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from latchwork.editor_import.symbol_grid import SymbolGrid
from latchwork.editor_import.vocabulary import DOOR, OUTSIDE, WALL
from latchwork.geometry import DIRECTIONS, NORTH, Direction, Mask, Point, blocks, mask_of, shifted
from latchwork.kit.doors import door_side
from latchwork.movement.terrain import USUAL_HEIGHT

_NO_WALL = "the room has no wall there"
_NOT_MARKED = 'the room marks its other doors (mark this one too, or set mapping.gaps = "doors")'


class Stretch(NamedTuple):
    """Cells in a line on one side of a room. The first lies `offset` cells along that side."""

    side: Direction
    offset: int
    cells: tuple[Point, ...]


def straight_walls(room: Mask, side: Direction) -> Mask:
    """The cells of an outline that face one way, and are not at a corner."""
    dx, dy = side.step
    inward = room & shifted(room, -dx, -dy)
    straight: Mask = inward & shifted(inward, dy, dx) & shifted(inward, -dy, -dx)
    return straight & ~shifted(room, dx, dy)


def settle_gaps(grid: SymbolGrid, gaps: Iterable[tuple[Point, ...]], marked: bool) -> list[Stretch]:
    """Paint each gap as a door or as wall. Returns the open sides that are to have a door."""
    said, room = grid.vocabulary.mapping.gaps, ~grid.where(OUTSIDE)
    are_doors, solid = said == "doors" or not (said or marked), grid.solid()
    open_sides: list[Stretch] = []
    for gap in gaps if said != "errors" else ():
        unmarked = [cell for cell in gap if not grid.at(cell).door]
        if said == "walls" or not unmarked:
            grid.paint(unmarked, WALL)
            continue
        side = door_side(room, gap)
        wide = [] if side and not _is_wide(room, side, gap) else _open_sides(grid, room, gap)
        # A door in the sky or the ground would need a ladder or a pit to go with it.
        usable = [part for part in wide if part.side.step[0] or not grid.vocabulary.side_view]
        if side and any(_is_barred(grid, cell) for cell in gap):
            grid.wall_up(unmarked, "its terrain bars the way")
        elif side and not any(_lanes(solid, side, gap)):
            grid.wall_up(unmarked, "it leads into a wall")
        elif side and are_doors:
            grid.paint(unmarked, DOOR)
            open_sides += usable if len(gap) == _length(room, side) - 2 else ()
        elif usable and are_doors and len(unmarked) == len(gap):
            open_sides += usable
            grid.wall_up(unmarked, _NO_WALL, but_for_a_door=True)
        elif wide or not side:
            grid.wall_up(unmarked, _NO_WALL if wide else "it is not in a straight wall")
        else:
            grid.wall_up(unmarked, _NOT_MARKED)
    return open_sides


def _lanes(solid: Mask, side: Direction, cells: Sequence[Point]) -> list[bool]:
    """For each cell of an outline, whether the one behind it is open."""
    dx, dy = side.step
    return [not solid[y - dy, x - dx] for x, y in cells]


def _open_sides(grid: SymbolGrid, room: Mask, gap: Sequence[Point]) -> list[Stretch]:
    """The parts of a gap that take up most of a side. Under a sky, all its parts count."""
    cells = mask_of([cell for cell in gap if not _is_barred(grid, cell)], room)
    parts = [part for side in DIRECTIONS for part in _stretches(room, cells, side)]
    wide = [part for part in parts if _is_wide(room, part.side, part.cells)]
    has_sky = grid.vocabulary.side_view and any(part.side is NORTH for part in wide)
    return parts if has_sky else wide


def _stretches(room: Mask, cells: Mask, side: Direction) -> Iterator[Stretch]:
    along = abs(side.step[0])
    first = int(room.any(axis=along).argmax())
    for block in blocks(cells & straight_walls(room, side)):
        yield Stretch(side, block[0][along] - first, block)


def _is_wide(room: Mask, side: Direction, cells: Sequence[Point]) -> bool:
    return 2 * len(cells) > _length(room, side) - 2


def _length(room: Mask, side: Direction) -> int:
    return int(np.count_nonzero(room.any(axis=abs(side.step[0]))))


def _is_barred(grid: SymbolGrid, cell: Point) -> bool:
    return bool(grid.at(cell).deadly or grid.at(cell).needs or grid.at(cell).spends)


def doors_of(grid: SymbolGrid) -> list[Stretch]:
    room, doors = ~grid.where(OUTSIDE), grid.where(*(own for own in grid.symbols if own.door))
    return [door for side in DIRECTIONS for door in _stretches(room, doors, side)]


def draw_door(grid: SymbolGrid, stretch: Stretch, others: list[Stretch], width: int | None) -> None:
    """Give an open side a door like those that face it: the room's own, or else the `others`.

    A side that is one door from corner to corner stays so, unless only narrower doors face it.
    """
    side, first, cells = stretch
    movement, side_view = grid.vocabulary.movement, grid.vocabulary.side_view
    facing = [door for door in [*doors_of(grid), *others] if door.side is side.opposite]
    fitting = [door for door in facing if len(door.cells) <= len(cells)]
    if grid.at(cells[0]).door:
        if not fitting or any(len(door.cells) == len(cells) for door in fitting):
            return
        grid.wall_up(list(cells), "no door that faces it is as wide", but_for_a_door=True)
    own = [door for door in doors_of(grid) if door in fitting]
    usual = Counter((len(door.cells), door.offset) for door in own or fitting).most_common(1)
    least = (movement.height or USUAL_HEIGHT) if side_view else movement.square
    size, offset = usual[0][0] if usual else (least, None)
    size = width or size
    last = len(cells) - size
    wanted = last if side_view else last // 2 if offset is None else offset - first
    lanes = _lanes(grid.solid(), side, cells)
    free = [at for at in range(last + 1) if all(lanes[at : at + size])]
    if free:
        at = min(free, key=lambda at: abs(at - wanted))
        grid.paint(list(cells[at : at + size]), DOOR)
