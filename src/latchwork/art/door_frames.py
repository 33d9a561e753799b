"""Redraws the hand-laid tiles in and around a sealed or cut door, from examples in its own room.

A tile depends on the shape around it: a wall ends in a jamb, has a top above it and a shadow
below. Where that shape changes, a cell copies a *model*: a cell that was drawn in the new shape.

    ttt..ttt      tttttttt      t  wall top
    ##j..j##  ->  ########      j  jamb
    sss..sss      ssssssss      s  shadow
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from latchwork.art.changes import Cells, Copy
from latchwork.art.drawing import Gids, TileLayer
from latchwork.art.references import DOOR, NOTHING, OPEN, SHUT_DOOR, SOLID
from latchwork.geometry import ALL_STEPS, Mask, Point, grown, points

Marks = NDArray[np.str_]
Stack = tuple[int, ...]
"""The gids on one cell."""
Around = tuple[str, ...]
"""What lies at each of `_STEPS` from a cell: `SOLID`, `OPEN` or `NOTHING`."""

_STEPS = (*ALL_STEPS, (0, 2))
"""Sides, corners, and two down: the cell above a jamb may hold that jamb's top."""
_SIDE, _TWO_DOWN = 64, 16
_COSTS = np.array([_SIDE] * 4 + [1] * 4 + [_TWO_DOWN])
"""What a difference at each step costs. Each kind outweighs all the lesser ones together."""
_NEAREST, _LEAST_TRIM = 16, 3


class DoorFrames:
    """`shape` has a character of `RoomArt.shape` for every cell of the drawing.

    On `backed` cells an object or an IntGrid makes the wall, so their tiles may be only art.
    """

    def __init__(self, shape: Marks, layers: Iterable[TileLayer], backed: Mask) -> None:
        self._shape, self._backed = shape, backed
        is_wall = np.isin(shape, [SOLID, SHUT_DOOR])
        self._kinds = np.select([shape == NOTHING, is_wall], [NOTHING, SOLID], OPEN)
        self._around = _surroundings(self._kinds)
        self._all_sealed = _surroundings(np.where(shape == DOOR, SOLID, self._kinds))
        self._by_door = grown(np.isin(shape, [DOOR, SHUT_DOOR]), _STEPS)
        self._layers: dict[str, list[Gids]] = {}
        for layer in layers:
            self._layers.setdefault(layer.name, []).append(layer.cells)
        self.model, self._copies = cache(self._model), cache(self._copies_for)

    def copies(self, sealed: Cells, cut: Cells) -> Iterator[Copy]:
        """What the cells of these doors copy, and the cells beside them."""
        if not (self._layers and (sealed or cut)):
            return
        kinds = self._kinds.copy()
        for kind, cells in (SOLID, sealed), (OPEN, cut):
            for x, y in cells:
                kinds[y, x] = kind
        around, changed = _surroundings(kinds), kinds != self._kinds
        is_plain = np.isin(self._shape, [NOTHING, SOLID, OPEN])
        # The wall that closes an open side is ours, so the designer drew no trim for it.
        by_door = grown(changed & ((self._shape == DOOR) | (kinds == OPEN)), _STEPS)
        for x, y in points(changed | (is_plain & by_door & (around != self._around).any(axis=0))):
            yield from self._copies((x, y), kinds.item(y, x), tuple(around[:, y, x].tolist()))

    def _model(self, cell: Point, kind: str) -> Point:
        """What a door's own cell copies: plain wall that faces the same way, or open floor."""
        if kind == OPEN:
            return self._plainest(self._closest(cell, OPEN, (OPEN,) * len(_STEPS))) or cell
        around = tuple(self._all_sealed[:, cell[1], cell[0]].tolist())
        # Along an open side, a wall with these surroundings would be a slope or a ledge.
        if around[:4].count(OPEN) > 1 and NOTHING in around:
            return self._commonest_wall or cell
        return self._wall(cell, around) or self._plainest(self._closest(cell, kind, around)) or cell

    @cached_property
    def _commonest_wall(self) -> Point | None:
        return self._plainest(points(self._shape == SOLID))

    def _copies_for(self, cell: Point, kind: str, around: Around) -> list[Copy]:
        if kind == self._kinds[cell[::-1]]:
            return list((self._wall_copies if kind == SOLID else self._trim_copies)(cell, around))
        if kind == SOLID:
            return [(name, cell, self.model(cell, SOLID)) for name in self._layers]
        # A cut door has the floor of a drawn one, but not its gate or the like.
        return [
            (name, cell, model)
            for model in self._examples(cell, DOOR, around)[:1]
            for name in self._layers
            if self._stack(model, name) in self._stacks(points(self._shape == OPEN), name)
        ]

    def _wall_copies(self, cell: Point, around: Around) -> Iterator[Copy]:
        """A wall that would not be drawn so takes its model's tiles, but keeps a torch or such."""
        model, examples = self._wall(cell, around), self._examples(cell, SOLID, around)
        fitting = (self._stack(cell, name) in self._stacks(examples, name) for name in self._layers)
        if not model or all(fitting) or self._backed[model[::-1]] > self._backed[cell[::-1]]:
            return
        for name in self._layers:
            if any(self._stack(model, name)) or not self._is_ornament(cell, name):
                yield name, cell, model

    def _trim_copies(self, cell: Point, around: Around) -> Iterator[Copy]:
        """Floor and outside gain the *trim* that runs along a wall, or lose it. Other art stays."""
        kind = self._shape.item(cell[::-1])
        along = self._examples(cell, kind, around)
        away = self._examples(cell, kind, (kind,) * len(_STEPS))
        for name in self._layers:
            if self._stack(cell, name) in self._stacks(along, name):
                continue
            model = self._usual(along, name)
            if self._lost_wall(cell, around) and self._is_trim(cell, name, away):
                yield name, cell, model or self._plainest(away, name) or self._empty(cell, name)
            elif model and self._is_trim(model, name, away):
                yield name, cell, model

    def _wall(self, cell: Point, around: Around) -> Point | None:
        """A wall with such surroundings, or else what comes closest without looking wrong."""
        if examples := self._examples(cell, SOLID, around):
            return None if self._is_mural(examples) else self._plainest(examples)
        if not self._lost_wall(cell, around):
            return self._usual(self._off_doors(SOLID))
        # A corner beside a cut door is the end of a wall, as a jamb is.
        joins = np.array(around[:4])[:, None, None] == SOLID
        ends = ((self._around[:4] == SOLID) == joins).all(axis=0) & (self._shape == SOLID)
        return next((other for _, other in self._ranked(cell, ends, around)), None)

    def _is_ornament(self, cell: Point, layer: str) -> bool:
        """Whether a wall's tiles are also found away from doors, on wall that is mostly bare."""
        own = self._stack(cell, layer)
        for x, y in self._off_doors(SOLID) if any(own) else ():
            if self._stack((x, y), layer) == own:
                alike = self._examples((x, y), SOLID, tuple(self._around[:, y, x].tolist()))
                return 2 * sum(map(any, self._stacks(alike, layer))) <= len(alike)
        return False

    def _is_mural(self, cells: list[Point]) -> bool:
        """Whether no tile repeats, as in a painted picture that was cut into tiles."""
        layers = ([*filter(any, self._stacks(cells, name))] for name in self._layers)
        return len(cells) > 2 and all(len(set(stacks)) == len(stacks) for stacks in layers)

    def _lost_wall(self, cell: Point, around: Around) -> bool:
        drawn: list[str] = self._around[:4, cell[1], cell[0]].tolist()
        return around[:4].count(SOLID) < drawn.count(SOLID)

    def _is_trim(self, cell: Point, layer: str, away: list[Point]) -> bool:
        """Whether a cell's tiles are not used `away` from walls, and are more than a lone crate."""
        own = self._stack(cell, layer)
        if not any(own) or own in self._stacks(away, layer):
            return False
        return self._stacks(self._like(cell), layer).count(own) >= _LEAST_TRIM

    def _ranked(self, cell: Point, among: Mask, around: Around) -> list[tuple[int, Point]]:
        """The cells that best match the surroundings, nearest first, with their costs."""
        rows, columns = among.nonzero()
        theirs, ours = self._around[:, rows, columns], np.array(around)[:, None]
        # Which way a wall faces matters more than how thick it is.
        costs = _COSTS @ ((theirs != ours).astype(int) + ((theirs == NOTHING) != (ours == NOTHING)))
        order = np.lexsort((abs(columns - cell[0]) + abs(rows - cell[1]), costs))[:_NEAREST]
        cells = zip(columns[order].tolist(), rows[order].tolist(), strict=True)
        return list(zip(costs[order].tolist(), cells, strict=True))

    def _closest(self, cell: Point, kind: str, around: Around, most: float = np.inf) -> list[Point]:
        """The cells of a kind that match best, whatever lies at their corners."""
        ranked = self._ranked(cell, self._shape == kind, around)
        tiers = [(cost // _TWO_DOWN, other) for cost, other in ranked if cost < most]
        return [other for tier, other in tiers if tier == tiers[0][0]]

    def _examples(self, cell: Point, kind: str, around: Around) -> list[Point]:
        """Those of them that match on all four sides."""
        return self._closest(cell, kind, around, _SIDE)

    def _plainest(self, cells: list[Point], layer: str | None = None) -> Point | None:
        """The first of the cells whose tiles are the most common, on one layer or on all."""
        names = self._layers if layer is None else [layer]
        counts = {name: Counter(self._stacks(cells, name)) for name in names}
        return max(
            cells,
            key=lambda cell: sum(counts[name][self._stack(cell, name)] for name in names),
            default=None,
        )

    def _usual(self, cells: list[Point], layer: str | None = None) -> Point | None:
        """The same, if most of the cells have just those tiles."""
        plainest = self._plainest(cells, layer)
        count = self._stacks(cells, layer).count(self._stack(plainest, layer)) if plainest else 0
        return plainest if 2 * count > len(cells) else None

    def _empty(self, cell: Point, layer: str) -> Point:
        return next(
            (other for other in self._like(cell) if not any(self._stack(other, layer))), cell
        )

    def _like(self, cell: Point) -> list[Point]:
        return points(self._shape == self._shape[cell[::-1]])

    def _off_doors(self, kind: str) -> list[Point]:
        return points((self._shape == kind) & ~self._by_door)

    def _stacks(self, cells: list[Point], layer: str | None = None) -> list[Stack]:
        return [self._stack(cell, layer) for cell in cells]

    def _stack(self, cell: Point, layer: str | None = None) -> Stack:
        """A cell's tiles on the layers of one name, or on all."""
        names = self._layers if layer is None else [layer]
        return tuple(gids.item(cell[::-1]) for name in names for gids in self._layers[name])


def _surroundings(kinds: Marks) -> Marks:
    """`Around` for every cell, as `[step, y, x]`. Only a wall on a wall looks two down."""
    padded, (height, width) = np.pad(kinds, 2, constant_values=NOTHING), kinds.shape
    around = np.array([padded[2 + dy :, 2 + dx :][:height, :width] for dx, dy in _STEPS])
    on_wall = (kinds == SOLID) & (around[_STEPS.index((0, 1))] == SOLID)
    around[-1] = np.where(on_wall, around[-1], kinds)
    return around
