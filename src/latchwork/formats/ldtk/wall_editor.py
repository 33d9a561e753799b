"""Seals and cuts doors in an LDtk level: new IntGrid values, and the tiles that go with them."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache
from math import ceil

import numpy as np
from msgspec import structs

from latchwork.art import drawing
from latchwork.art.changes import Changes, layer_models
from latchwork.art.doors import door_state
from latchwork.art.references import NOTHING, OPEN, SOLID, RoomArt
from latchwork.formats.ldtk.auto_layers import (
    AutoLayer,
    IntGridValues,
    auto_layers,
    rebaked,
    values_at,
)
from latchwork.formats.ldtk.project import LdtkProject
from latchwork.formats.ldtk.schema import EntityInstance, LayerInstance, LdtkLevel, TileInstance
from latchwork.geometry import STRAIGHT_STEPS, Point, points, shrunk

_RARE = 4
"""A material is rare in a wall that has this many times as much of another."""


class WallEditor:
    """Changes the walls of one level. Cells are the room's tiles, whatever a layer's own grid."""

    def __init__(self, project: LdtkProject, ldtk_level: LdtkLevel, art: RoomArt) -> None:
        self.ldtk_level, self.size = ldtk_level, project.grid_size
        self.art = art
        self.automatic: dict[int, AutoLayer] = auto_layers(project, ldtk_level)
        grids = [
            room_values(each, ldtk_level, self.size)
            for each in ldtk_level.layers
            if each.int_grid_csv
        ]
        shape = np.array([list(row) for row in art.shape])
        inner = shrunk(shape != NOTHING, STRAIGHT_STEPS)
        # A room with open sides may have all its walls in the middle.
        outer = (shape == SOLID) & ~inner
        walls, floors = (
            _cells_by_values([(x + art.x, y + art.y) for x, y in points(mask)], grids)
            for mask in (outer if outer.any() else shape == SOLID, shape == OPEN)
        )
        # Water may be solid too, or open. But it is rare in an outer wall, and is not plain floor.
        most = max(map(len, walls.values()), default=0)
        common = [cells for cells in walls.values() if len(cells) * _RARE > most]
        plainest = max(floors, key=lambda paint: (paint.count(0), len(floors[paint])), default=())
        self.wall_near = _nearest([cell for cells in common for cell in cells])
        self.floor_near = _nearest(floors.get(plainest, []))

    def model(self, cell: Point, kind: str) -> Point:
        """The nearest wall if `kind` is `SOLID`, and else the nearest floor."""
        return self.wall_near(cell) if kind == SOLID else self.floor_near(cell)

    def rebuilt(self, changes: Changes) -> LdtkLevel:
        """The level with each changed cell copied from its model."""
        layers = [self._copied(own, changes) for own in self.ldtk_level.layers]
        return rebaked(structs.replace(self.ldtk_level, layer_instances=layers), self.automatic)

    def _copied(self, layer: LayerInstance, changes: Changes) -> LayerInstance:
        if is_door_art(layer):
            return layer
        if layer.kind == "Entities":
            entities = (self._outside(own, layer, changes.sealed) for own in layer.entity_instances)
            return structs.replace(layer, entity_instances=list(filter(None, entities)))
        copies = dict(self._copies(layer, changes))
        if layer.kind == "Tiles":
            return structs.replace(layer, grid_tiles=_restacked(layer, copies))
        values = layer.int_grid_csv.copy()
        for (x, y), (from_x, from_y) in copies.items() if values else ():
            values[y * layer.columns + x] = layer.int_grid_csv[from_y * layer.columns + from_x]
        return structs.replace(layer, int_grid_csv=values)

    def _copies(self, layer: LayerInstance, changes: Changes) -> Iterator[tuple[Point, Point]]:
        """Each changed cell of a layer's own grid, and the cell that it copies."""
        for cell, model in layer_models(changes, self.model, layer.name, self.art).items():
            for pair in zip(self._under(cell, layer), self._under(model, layer), strict=True):
                if all(0 <= x < layer.columns and 0 <= y < layer.rows for x, y in pair):
                    yield pair

    def _under(self, cell: Point, layer: LayerInstance) -> list[Point]:
        """A layer's cells that one of the room's covers."""
        count = max(1, self.size // layer.grid_size)
        steps = [(step + 0.5) / count for step in range(count)]
        x, y = cell
        # Tiles that are drawn a whole cell off, as wall tops are, still belong to their own cells.
        dx, dy = (
            int(offset / layer.grid_size) * layer.grid_size * (layer.kind == "Tiles")
            for offset in (layer.left, layer.top)
        )
        spots = (((x + i) * self.size + dx, (y + j) * self.size + dy) for j in steps for i in steps)
        return [layer.cell_at(*spot) for spot in spots]

    def _outside(
        self, entity: EntityInstance, layer: LayerInstance, sealed: frozenset[Point]
    ) -> EntityInstance | None:
        """What is left of an entity beside the new walls: a ladder stops short, a door is gone."""
        size, (left, top) = self.size, entity.corner
        left, top = left + layer.left, top + layer.top
        right, bottom = left + entity.width, top + entity.height
        columns, rows = _span(left, right, size), _span(top, bottom, size)
        walled = [(x, y) for x, y in sealed if x in columns and y in rows]
        if not walled:
            return entity
        if len(walled) == len(columns) * len(rows):
            return None
        in_column, in_row = Counter(x for x, _ in walled), Counter(y for _, y in walled)
        left, right = _kept(left, right, size, lambda x: in_column[x] < len(rows))
        top, bottom = _kept(top, bottom, size, lambda y: in_row[y] < len(columns))
        width, height = round(right - left), round(bottom - top)
        return entity.covering(left - layer.left, top - layer.top, width, height)


def room_values(layer: LayerInstance, ldtk_level: LdtkLevel, size: int) -> IntGridValues:
    """An IntGrid's value at the middle of each of the room's tiles."""
    columns, rows = ldtk_level.size_in_cells(size)
    return values_at(
        layer, (np.arange(columns) + 0.5) * size, (np.arange(rows)[:, None] + 0.5) * size
    )


def is_door_art(layer: LayerInstance) -> bool:
    """Whether a layer holds the designer's own art for open doors, or for sealed ones."""
    return layer.kind != "IntGrid" and door_state(drawing.Layer(name=layer.name)) is not None


def _cells_by_values(
    cells: list[Point], grids: list[IntGridValues]
) -> dict[tuple[int, ...], list[Point]]:
    """Cells, sorted by the values that all the IntGrids have there."""
    found: dict[tuple[int, ...], list[Point]] = {}
    rows = [grid.tolist() for grid in grids]
    for x, y in cells:
        found.setdefault(tuple([grid[y][x] for grid in rows]), []).append((x, y))
    return found


def _nearest(cells: list[Point]) -> Callable[[Point], Point]:
    spots = np.array(cells)
    return cache(lambda cell: cells[((spots - cell) ** 2).sum(axis=1).argmin()] if cells else cell)


def _restacked(layer: LayerInstance, copies: dict[Point, Point]) -> list[TileInstance]:
    size = layer.grid_size
    stacks: dict[Point, list[TileInstance]] = {}
    for tile in layer.grid_tiles:
        stacks.setdefault((tile.px[0] // size, tile.px[1] // size), []).append(tile)
    stacks |= {
        (x, y): [
            structs.replace(tile, px=(x * size, y * size), cause=(y * layer.columns + x,))
            for tile in stacks.get(source, ())
        ]
        for (x, y), source in copies.items()
    }
    return [tile for stack in stacks.values() for tile in stack]


def _span(low: float, high: float, size: int) -> range:
    """The cells whose middles a stretch covers, or else the one under its own middle."""
    middle = int((low + high) / 2 // size)
    covered = range(ceil(low / size - 0.5), ceil(high / size - 0.5))
    return covered or range(middle, middle + 1)


def _kept(low: float, high: float, size: int, free: Callable[[int], bool]) -> tuple[float, float]:
    """A stretch without the cells at its ends that are not `free`."""
    cells = _span(low, high, size)
    first, last = next(filter(free, cells)), next(filter(free, reversed(cells)))
    low = low if first == cells[0] else first * size
    return low, high if last == cells[-1] else (last + 1) * size
