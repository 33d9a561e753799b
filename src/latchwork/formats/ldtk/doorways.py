"""A level once its doors are sealed or cut: new IntGrid values, and the tiles that go with them."""

from collections import Counter
from collections.abc import Callable
from functools import cache

import numpy as np
from msgspec import structs

from latchwork.art import drawing
from latchwork.art.changes import Changes, layer_models
from latchwork.art.doors import door_state
from latchwork.art.references import NOTHING, OPEN, SOLID, RoomArt
from latchwork.formats.ldtk.project import Project
from latchwork.formats.ldtk.rules import AutoLayer, Values, auto_layers, values_of
from latchwork.formats.ldtk.schema import Entity, Layer, Sheet, Tile
from latchwork.geometry import STRAIGHT_STEPS, Point, points, shrunk

_RARE = 4
"""A material is rare in a wall that has this many times as much of another."""


class Mason:
    """Changes the walls of one level. Cells are the room's tiles, whatever a layer's own grid."""

    def __init__(self, project: Project, sheet: Sheet, art: RoomArt) -> None:
        self.sheet, self.size = sheet, project.grid_size
        self.art = art
        self.automatic: dict[int, AutoLayer] = auto_layers(project, sheet)
        grids = [room_values(each, sheet, self.size) for each in sheet.layers if each.int_grid_csv]
        shape = np.array([list(row) for row in art.shape])
        inner = shrunk(shape != NOTHING, STRAIGHT_STEPS)
        walls, floors = (
            _paints([(x + art.x, y + art.y) for x, y in points(mask)], grids)
            for mask in ((shape == SOLID) & ~inner, shape == OPEN)
        )
        # Water may be solid too, or open. It is rare in an outer wall, and is more than dry floor.
        most = max(map(len, walls.values()), default=0)
        common = [cells for cells in walls.values() if len(cells) * _RARE > most]
        plainest = max(floors, key=lambda paint: (paint.count(0), len(floors[paint])), default=())
        self.wall_near = _nearest([cell for cells in common for cell in cells])
        self.floor_near = _nearest(floors.get(plainest, []))

    def model(self, cell: Point, kind: str) -> Point:
        """The nearest wall if `kind` is `SOLID`, and else the nearest floor."""
        return self.wall_near(cell) if kind == SOLID else self.floor_near(cell)

    def rebuilt(self, changes: Changes) -> Sheet:
        """The level with each changed cell made like its model."""
        layers = {own.layer_def_uid: self._copied(own, changes) for own in self.sheet.layers}
        for uid, automatic in self.automatic.items():
            tiles = automatic.rebaked(values_of(layers[automatic.source.uid]))
            layers[uid] = structs.replace(layers[uid], auto_layer_tiles=tiles)
        return structs.replace(self.sheet, layer_instances=list(layers.values()))

    def _copied(self, layer: Layer, changes: Changes) -> Layer:
        if is_door_art(layer):
            return layer
        if layer.kind == "Entities":
            entities = (self._outside(own, layer, changes.sealed) for own in layer.entity_instances)
            return structs.replace(layer, entity_instances=list(filter(None, entities)))
        copies = {
            target: source
            for cell, model in layer_models(changes, self.model, layer.name, self.art).items()
            for target, source in zip(
                self._under(cell, layer), self._under(model, layer), strict=True
            )
            if all(0 <= x < layer.columns and 0 <= y < layer.rows for x, y in (target, source))
        }
        if layer.kind == "Tiles":
            return structs.replace(layer, grid_tiles=_restacked(layer, copies))
        values = layer.int_grid_csv.copy()
        for (x, y), (from_x, from_y) in copies.items() if values else ():
            values[y * layer.columns + x] = layer.int_grid_csv[from_y * layer.columns + from_x]
        return structs.replace(layer, int_grid_csv=values)

    def _under(self, cell: Point, layer: Layer) -> list[Point]:
        """A layer's cells that one of the room's covers."""
        count = max(1, self.size // layer.grid_size)
        steps = [(step + 0.5) / count for step in range(count)]
        x, y = cell
        return [
            layer.cell_at((x + i) * self.size, (y + j) * self.size) for j in steps for i in steps
        ]

    def _outside(self, entity: Entity, layer: Layer, sealed: frozenset[Point]) -> Entity | None:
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


def room_values(layer: Layer, sheet: Sheet, size: int) -> Values:
    """An IntGrid's value at the middle of each of the room's tiles."""
    rows = ((np.arange(-(-sheet.px_hei // size)) + 0.5) * size - layer.top) // layer.grid_size
    columns = ((np.arange(-(-sheet.px_wid // size)) + 0.5) * size - layer.left) // layer.grid_size
    rows, columns = rows.clip(0, layer.rows - 1), columns.clip(0, layer.columns - 1)
    values: Values = values_of(layer)[np.ix_(rows.astype(int), columns.astype(int))]
    return values


def is_door_art(layer: Layer) -> bool:
    """Whether a layer holds the designer's own art for open doors, or for sealed ones."""
    return layer.kind != "IntGrid" and door_state(drawing.Layer(name=layer.name)) is not None


def _paints(cells: list[Point], grids: list[Values]) -> dict[tuple[int, ...], list[Point]]:
    """Cells, sorted by the values that all the IntGrids have there."""
    found: dict[tuple[int, ...], list[Point]] = {}
    rows = [grid.tolist() for grid in grids]
    for x, y in cells:
        found.setdefault(tuple([grid[y][x] for grid in rows]), []).append((x, y))
    return found


def _nearest(cells: list[Point]) -> Callable[[Point], Point]:
    spots = np.array(cells)
    return cache(lambda cell: cells[((spots - cell) ** 2).sum(axis=1).argmin()] if cells else cell)


def _restacked(layer: Layer, copies: dict[Point, Point]) -> list[Tile]:
    size = layer.grid_size
    stacks: dict[Point, list[Tile]] = {}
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
    covered = range(-int((size / 2 - low) // size), -int((size / 2 - high) // size))
    return covered or range(middle, middle + 1)


def _kept(low: float, high: float, size: int, free: Callable[[int], bool]) -> tuple[float, float]:
    """A stretch without the cells at its ends that are not `free`."""
    cells = _span(low, high, size)
    first, last = next(filter(free, cells)), next(filter(free, reversed(cells)))
    low = low if first == cells[0] else first * size
    return low, high if last == cells[-1] else (last + 1) * size
