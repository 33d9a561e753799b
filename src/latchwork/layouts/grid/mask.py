"""The array: which of its cells may hold a room, and where its centre is."""

from math import isqrt

import numpy as np

from latchwork.errors import BadInput, Failure, Fault, Impossible
from latchwork.geometry import Mask, Point
from latchwork.kit import Legend, Source
from latchwork.kit.drawing import TextMap
from latchwork.layouts.grid.settings import MAX_CELLS_A_SIDE, Grid
from latchwork.movement.terrain import Movement
from latchwork.movement.top import largest_region

SHUT, FREE, FRONTIER = range(3)
"""A cell can take no room; or it can; or it can, and it lies beside a room."""


class CellArray:
    """Cells are numbered row by row, within a border of shut ones that spares all edge tests."""

    def __init__(self, settings: Grid) -> None:
        if settings.mask is None:
            columns, rows = settings.size or (isqrt(4 * settings.rooms) | 1,) * 2
            free = np.ones((rows, columns), np.bool_)
            has = f"grid.size = [{columns}, {rows}] has"
        else:
            free = largest_region(_drawn(settings.mask, settings.size), Movement())
            has = "grid.mask joins"
        if settings.rooms > (cells := int(free.sum())):
            raise Impossible(
                Failure("grid.too_few_cells", total=settings.rooms, array=has, cells=cells)
            )
        self.stride = stride = free.shape[1] + 2
        self.steps = (-stride, 1, stride, -1)
        """From a cell to its neighbour on each side, clockwise from north."""
        self.status = np.pad(free, 1).astype(np.uint8).tobytes()
        column, row = _middle(free)
        self.centre = (row + 1) * stride + column + 1


def _drawn(mask: str, size: tuple[int, int] | None) -> Mask:
    def refusal(message: str) -> BadInput:
        return BadInput(Fault(message, key="grid.mask"))

    try:
        drawing = TextMap(mask, Legend({}), Source(), max_side=MAX_CELLS_A_SIDE)
    except BadInput as error:
        raise refusal(error.faults[0].message) from None
    advice = "draw '.' where a room may go, and '#' or a space where none may"
    if strays := drawing.meanings.keys() - set(".# "):
        raise refusal(f"unknown character {min(strays)!r}; {advice}")
    if "." not in drawing.meanings:
        raise refusal(f"it has no free cell; {advice}")
    if size and size != (drawing.width, drawing.height):
        raise refusal(f"it is {drawing.width}×{drawing.height}, but grid.size is {list(size)}")
    return drawing.where(".")


def _middle(free: Mask) -> Point:
    """The free cell that is nearest to the middle of the array."""
    rows, columns = free.nonzero()
    nearest = ((rows - free.shape[0] // 2) ** 2 + (columns - free.shape[1] // 2) ** 2).argmin()
    return int(columns[nearest]), int(rows[nearest])
