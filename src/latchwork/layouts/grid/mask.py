"""The array: which of its cells may hold a room, and how they lie beside each other."""

from functools import cached_property
from math import ceil, fsum, isqrt

import numpy as np

from latchwork.errors import BadInput, Failure, Fault, Impossible
from latchwork.geometry import Mask, Point, box_around
from latchwork.kit import Legend, Source
from latchwork.kit.drawing import TextMap
from latchwork.layouts.grid.ports import DOWN, SIDES, UP, Ports, cell_distances, side_of
from latchwork.layouts.grid.settings import MAX_CELLS_A_SIDE, Grid
from latchwork.movement.terrain import Movement
from latchwork.movement.top import largest_region

SHUT, FREE, FRONTIER = range(3)
"""A cell can take no room; or it can; or it can, and it lies beside a room."""
MAX_CELLS = MAX_CELLS_A_SIDE**2
"""Of all floors together."""
Exit = tuple[int, int]
"""A port, and how far the cell beyond it lies from the first cell of its room."""


class CellArray:
    """Cells are numbered row by row and floor by floor. A shut border spares all edge tests.

    With `fill` and no `rooms`, a level has about `likely_rooms` and at most `most_rooms`.
    """

    def __init__(self, settings: Grid, ports: Ports) -> None:
        self.floors = floors = settings.floors or 1
        self.has_large_rooms = ports.has_large_rooms
        self.widest_room = max(sum(box_around(shape)[2:]) - 1 for shape in ports.first)
        """The most cells that a way through one room can advance."""
        mean_cells = _mean_cells(ports)
        self._drawn, self._free, has = self._cells(settings, mean_cells)
        cells = int(self._free.sum()) * floors
        if self._free.size * floors > MAX_CELLS:
            problem = f"the array has {self._free.size * floors:,} cells on {floors} floors"
            raise BadInput(Fault(f"{problem}, past the limit of {MAX_CELLS:,}", key="grid.floors"))
        self.cells_a_floor = cells // floors
        self.smallest_room = fewest = min(map(len, ports.shape_of.values()))
        if (settings.rooms or 0) * fewest > cells:
            each = f", and each room takes {fewest} or more" if fewest > 1 else ""
            facts = {"total": settings.rooms, "array": has, "cells": cells, "each": each}
            raise Impossible(Failure("grid.too_few_cells", (), **facts))
        self.most_rooms = settings.rooms or cells // fewest
        self.likely_rooms = settings.rooms or max(int(cells / mean_cells), 2, floors)
        self.stride: int = self._free.shape[1] + 2
        self.floor_rows: int = self._free.shape[0] + 2
        self.floor_size = self.stride * self.floor_rows
        self.status = np.pad(self._free, 1).astype(np.uint8).tobytes() * floors
        self.centre = self._index(*_middle(self._free))
        self.more_cells = [len(shape) - fewest for shape in ports.shape]
        """For each port, how much larger than the smallest room its shape is."""
        self._measure(ports)

    @cached_property
    def outermost(self) -> list[list[int]]:
        """For each side, the free cells of the top floor that lie farthest that way."""
        rows, columns = self._free.nonzero()
        cells = (rows + 1) * self.stride + columns + 1
        return [cells[way == way.max()].tolist() for way in (-rows, columns, rows, -columns)]

    @cached_property
    def to_fill(self) -> list[int]:
        """Every cell, and also those that a mask cuts off from the rest."""
        cells: list[int] = np.flatnonzero(
            np.tile(np.pad(self._drawn, 1), (self.floors, 1))
        ).tolist()
        return cells

    def _index(self, column: int, row: int) -> int:
        return (row + 1) * self.stride + column + 1

    def _measure(self, ports: Ports) -> None:
        """For each port, what lies how far from the first cell of its shape."""
        step = dict(enumerate((-self.stride, 1, self.stride, -1)))
        step |= {DOWN: self.floor_size, UP: -self.floor_size}
        self.offsets = [
            self._index(*cell) - self._index(*shape[0])
            for cell, shape in zip(ports.cell, ports.shape, strict=True)
        ]
        """Its own cell."""
        self.steps = [own + step.get(side_of(port), 0) for port, own in enumerate(self.offsets)]
        """The cell beyond it."""
        self.covered: list[list[tuple[int, int]]] = []
        """Each cell of its shape, with the first of that cell's ports."""
        self.rest: list[list[int]] = []
        """The other cells of its shape, counted from its own. Each lies beside an earlier one."""
        self.exits: list[list[Exit]] = []
        """Each port that leads out of its shape, on the same floor."""
        self.stairs: list[list[Exit]] = []
        """Each that leads down."""
        for shape, first in ports.first.items():
            own = range(first, first + 8 * len(shape))
            exits = [(port, self.steps[port]) for port in ports.of_shape[shape]]
            self.covered += [[(self.offsets[port], port) for port in own[::8]]] * len(own)
            for cell in shape:
                nearest_first = [*cell_distances(shape, cell)][1:]
                rest = [self._index(*other) - self._index(*cell) for other in nearest_first]
                self.rest += [rest] * 8
            self.exits += [[each for each in exits if side_of(each[0]) in SIDES]] * len(own)
            self.stairs += [[each for each in exits if side_of(each[0]) == DOWN]] * len(own)

    def _cells(self, settings: Grid, mean_cells: float) -> tuple[Mask, Mask, str]:
        """All the cells of one floor, those that growth may use, and the key that gives them."""
        if settings.mask is not None:
            drawn = _drawn(settings.mask, settings.size)
            return drawn, largest_region(drawn, Movement()), "grid.mask joins"
        rooms = ceil((settings.rooms or 0) / self.floors)
        cells = ceil(rooms * mean_cells) + self.widest_room**2 // 2
        side = ample = isqrt(4 * cells) | 1
        if settings.goal != "far":
            # The way to the goal must cross the array, and leave about half the rooms for branches.
            side = max(rooms // 2 + 1, isqrt(cells) + self.widest_room - 1)
            side *= 1 + ("centre" in (settings.start, settings.goal))
            side = min(side, ample if settings.size else isqrt(2 * cells) + 1)
        columns, rows = settings.size or (side, side)
        free = drawn = np.ones((rows, columns), np.bool_)
        if (settings.directs_route or self.has_large_rooms) and not settings.fill:
            free = _window(settings, columns, rows, side)
        return drawn, free, f"grid.size = [{columns}, {rows}] has"


def _window(settings: Grid, columns: int, rows: int, side: int) -> Mask:
    """The part of a large array that a level can span: about a square, toward the start's side."""
    width = min(max(side, ceil(side * side / rows)), columns)
    height = min(max(side, ceil(side * side / columns)), rows)
    ends = () if "centre" in (settings.start, settings.goal) else (settings.start, settings.goal)

    def first(whole: int, part: int, low: str, high: str) -> int:
        offsets = {low: 0, high: whole - part}
        return next((offsets[end] for end in ends if end in offsets), whole // 2 - part // 2)

    left, top = first(columns, width, "left", "right"), first(rows, height, "top", "bottom")
    free = np.zeros((rows, columns), np.bool_)
    free[top : top + height, left : left + width] = True
    return free


def _mean_cells(ports: Ports) -> float:
    """Of a room, by weight."""
    cells = {variant.template: len(shape) for variant, shape in ports.shape_of.items()}
    if not ports.has_large_rooms:
        return 1
    return fsum(room.weight * n for room, n in cells.items()) / fsum(room.weight for room in cells)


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
