"""Redraws the hand-laid tiles in and around a sealed or cut door, from examples in its own room.

A tile depends on the shape around it: a wall ends in a jamb, has a top above it and a shadow
below. Where that shape changes, a cell copies a *model*: a cell that was drawn in the new shape.

    ttt  ttt      tttttttt      t  wall top
    ##j..j##  ->  ########      j  jamb
    sss..sss      ssssssss      s  shadow
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from latchwork.art.changes import Cells, Copy
from latchwork.art.drawing import Gids, TileLayer
from latchwork.art.references import DOOR, NOTHING, OPEN, SHUT_DOOR, SOLID
from latchwork.geometry import ALL_STEPS, Point, grown, points

Stack = tuple[int, ...]
"""The gids on one cell."""

_SIDE = 16
"""What a difference at a cell's side costs. It outweighs all those at its corners."""
_COSTS = np.array([_SIDE] * 4 + [1] * 4)
_NEAREST = 16


class DoorFrames:
    """`shape` has a character of `RoomArt.shape` for every cell of the drawing."""

    def __init__(self, shape: NDArray[np.str_], layers: Iterable[TileLayer]) -> None:
        self._shape = shape
        self._kinds = np.select(
            [shape == NOTHING, np.isin(shape, [SOLID, SHUT_DOOR])], [NOTHING, SOLID], OPEN
        )
        self._around = np.array([_beside(self._kinds, step) for step in ALL_STEPS])
        self._by_door = grown(np.isin(shape, [DOOR, SHUT_DOOR]), ALL_STEPS)
        self._layers: dict[str, list[Gids]] = {}
        for layer in layers:
            self._layers.setdefault(layer.name, []).append(layer.cells)
        self._known: dict[tuple[Point, tuple[str, ...]], list[Copy]] = {}
        self.model = cache(self._model)

    def _model(self, cell: Point, kind: str) -> Point:
        """What a door's own cell copies: plain wall that faces the same way, or open floor."""
        x, y = cell
        if kind == OPEN:
            return self._plainest(self._best(cell, OPEN, (OPEN,) * len(ALL_STEPS))) or cell
        beside = (self._at(self._shape, (x + dx, y + dy)) for dx, dy in ALL_STEPS)
        drawn = zip(beside, self._around[:, y, x].tolist(), strict=True)
        around = tuple(SOLID if mark == DOOR else kind for mark, kind in drawn)
        return self._wall(cell, around) or self._plainest(self._best(cell, SOLID, around)) or cell

    def copies(self, sealed: Cells, cut: Cells) -> Iterator[Copy]:
        """What sealed cells copy, and what the cells beside all these doors do."""
        if not (self._layers and (sealed or cut)):
            return
        kinds, changed = self._kinds.copy(), np.zeros(self._kinds.shape, np.bool_)
        for kind, cells in (SOLID, sealed), (OPEN, cut):
            for x, y in cells:
                kinds[y, x], changed[y, x] = kind, True
        for cell in sorted(sealed):
            yield from ((name, cell, self.model(cell, SOLID)) for name in self._layers)
        is_plain = np.isin(self._shape, [NOTHING, SOLID, OPEN])
        for x, y in points(grown(changed, ALL_STEPS) & ~changed & is_plain):
            key = (x, y), tuple(self._at(kinds, (x + dx, y + dy)) for dx, dy in ALL_STEPS)
            if key not in self._known:
                find = self._wall_copies if kinds[y, x] == SOLID else self._trim_copies
                self._known[key] = list(find(*key))
            yield from self._known[key]

    def _wall_copies(self, cell: Point, around: tuple[str, ...]) -> Iterator[Copy]:
        """A wall that would not be drawn so takes its model's tiles, but keeps a torch or such."""
        examples = self._examples(cell, SOLID, around)
        if not (model := self._wall(cell, around)) or self._stack(cell) in map(
            self._stack, examples
        ):
            return
        elsewhere = points((self._shape == SOLID) & ~self._by_door)
        for name in self._layers:
            is_used = (self._stack(other, name) == self._stack(cell, name) for other in elsewhere)
            if any(self._stack(model, name)) or not any(is_used):
                yield name, cell, model

    def _trim_copies(self, cell: Point, around: tuple[str, ...]) -> Iterator[Copy]:
        """Floor and outside gain what runs along a wall, or lose it. Other art stays."""
        x, y = cell
        kind, drawn = str(self._shape[y, x]), tuple(self._around[:, y, x].tolist())
        along, before = (self._examples(cell, kind, each) for each in (around, drawn))
        away = self._examples(cell, kind, (kind,) * len(ALL_STEPS))
        for name in self._layers:
            own = self._stack(cell, name)
            plain, model = self._plainest(away, name), self._usual(along, name)
            bare = self._stack(plain, name) if plain else (0,) * len(own)
            was = self._usual(before, name) if len(before) > 2 else None
            had_trim = was and self._stack(was, name) == own != bare
            if had_trim and not along:
                model = plain or self._empty(kind, name)
            if not model or own in (self._stack(other, name) for other in along):
                continue
            if had_trim or self._stack(model, name) != bare:
                yield name, cell, model

    def _wall(self, cell: Point, around: tuple[str, ...]) -> Point | None:
        """A wall with such surroundings. In an unbroken wall, the room's usual one will do."""
        if examples := self._examples(cell, SOLID, around):
            stacks = Counter(map(self._stack, examples))
            is_mosaic = len(stacks) == len(examples) > 2
            return None if is_mosaic else self._plainest(self._best(cell, SOLID, around))
        x, y = cell
        if around.count(SOLID) < list(self._around[:, y, x]).count(SOLID):
            return None
        return self._usual(points((self._shape == SOLID) & ~self._by_door))

    def _ranked(self, cell: Point, kind: str, around: tuple[str, ...]) -> list[tuple[int, Point]]:
        """The cells of a kind that best match the surroundings, nearest first, with their costs."""
        rows, columns = (self._shape == kind).nonzero()
        theirs, ours = self._around[:, rows, columns], np.array(around)[:, None]
        # Which way a wall faces matters more than how thick it is.
        differences = (theirs != ours).astype(int) + ((theirs == NOTHING) != (ours == NOTHING))
        costs = _COSTS @ differences
        order = np.lexsort((abs(columns - cell[0]) + abs(rows - cell[1]), costs))[:_NEAREST]
        cells = zip(columns[order].tolist(), rows[order].tolist(), strict=True)
        return list(zip(costs[order].tolist(), cells, strict=True))

    def _examples(self, cell: Point, kind: str, around: tuple[str, ...]) -> list[Point]:
        """The cells that were drawn with these surroundings on all four sides."""
        return [other for cost, other in self._ranked(cell, kind, around) if cost < _SIDE]

    def _best(self, cell: Point, kind: str, around: tuple[str, ...]) -> list[Point]:
        """The examples or, if there are none, the cells that come closest to being one."""
        ranked = self._ranked(cell, kind, around)
        return [other for cost, other in ranked if cost // _SIDE == ranked[0][0] // _SIDE]

    def _plainest(self, cells: list[Point], layer: str | None = None) -> Point | None:
        """The first of the cells that have the most common tiles."""
        stacks = [self._stack(cell, layer) for cell in cells]
        return cells[stacks.index(Counter(stacks).most_common(1)[0][0])] if cells else None

    def _usual(self, cells: list[Point], layer: str | None = None) -> Point | None:
        """The same, if most of the cells have those tiles."""
        if not (plainest := self._plainest(cells, layer)):
            return None
        stacks = [self._stack(cell, layer) for cell in cells]
        return plainest if 2 * stacks.count(self._stack(plainest, layer)) > len(cells) else None

    def _empty(self, kind: str, layer: str) -> Point | None:
        cells = points(self._shape == kind)
        return next((cell for cell in cells if not any(self._stack(cell, layer))), None)

    def _stack(self, cell: Point, layer: str | None = None) -> Stack:
        """A cell's tiles on the layers of one name, or on all."""
        names = self._layers if layer is None else [layer]
        return tuple(gids.item(cell[::-1]) for name in names for gids in self._layers[name])

    @staticmethod
    def _at(grid: NDArray[np.str_], cell: Point) -> str:
        (x, y), (height, width) = cell, grid.shape
        return str(grid[y, x]) if 0 <= x < width and 0 <= y < height else NOTHING


def _beside(kinds: NDArray[np.str_], step: Point) -> NDArray[np.str_]:
    """What lies one step from each cell."""
    padded = np.pad(kinds, 1, constant_values=NOTHING)
    return np.roll(padded, (-step[1], -step[0]), (0, 1))[1:-1, 1:-1]
