"""LDtk's tiles, which may be stacked or off the grid, split into layers of one tile a cell."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import structs

from latchwork.art.drawing import FLIP_X, FLIP_Y, Layer, Object, ObjectLayer, TileLayer
from latchwork.formats.ldtk.project import MAX_PROJECT_CELLS
from latchwork.formats.ldtk.schema import TileInstance
from latchwork.geometry import ALL_STEPS, Point

_FLIPS = (0, FLIP_X, FLIP_Y, FLIP_X | FLIP_Y)
MAX_STACK = 256
_TOO_HIGH = f"a stack of tiles is past the limit of {MAX_STACK}"
# Tiles scattered at random would need a layer for each offset. Past this limit, they are objects.
_MOST_OFFSETS = 16


def split_layers(
    tiles: list[TileInstance],
    gids: dict[int, int],
    side: int,
    blank: TileLayer,
    size: int,
    ids: Iterator[int],
) -> Iterator[Layer]:
    """Layers like `blank`, from the bottom up, that together look as `tiles` do.

    Tiles are `side` pixels wide and cells `size`. One with no gid is left out. Any objects
    take their ids from `ids`.
    """
    tile_cells = _tile_cells(side, size, *blank.cells.shape)
    groups = _sorted_into_layers([tile for tile in tiles if tile.id in gids], tile_cells)
    scattered = len({offset for _, offset, _ in groups}) > _MOST_OFFSETS
    if len(groups) * blank.cells.size > MAX_PROJECT_CELLS and not scattered:
        raise ValueError(f"{blank.name}'s stacks are past the limit of {MAX_PROJECT_CELLS:,} cells")
    loose: dict[int, list[TileInstance]] = defaultdict(list)
    layers: list[Layer] = []
    for (part, (dx, dy), alpha), group in sorted(groups.items()):
        if scattered and (dx, dy) != (0, side - size):
            loose[part] += group.values()
            continue
        cells = blank.cells.copy()
        np.put(cells, list(group), [gids[tile.id] | _FLIPS[tile.flips] for tile in group.values()])
        offset, opacity = (blank.offset[0] + dx, blank.offset[1] + dy), blank.opacity * alpha
        layers.append(
            structs.replace(blank, part=part, cells=cells, offset=offset, opacity=opacity)
        )
    look: dict[str, Any] = {name: getattr(blank, name) for name in Layer.__struct_fields__}
    for part, off_grid in loose.items():
        objects = tuple(_object(tile, next(ids), gids, side) for tile in off_grid)
        layers.append(structs.replace(ObjectLayer(**look, objects=objects), part=part))
    yield from sorted(layers, key=lambda layer: layer.part)


class _TileCells(dict[Point, tuple[int, Point, bool]]):
    """For a tile's pixel: its cell, its offset from there, and whether any of it is on the map."""

    def __init__(self, side: int, size: int, height: int, width: int) -> None:
        self.side, self.size, self.height, self.width = side, size, height, width

    def __missing__(self, pixel: Point) -> tuple[int, Point, bool]:
        (x, y), side, size = pixel, self.side, self.size
        columns = range(max(x // size, 0), min((x + side - 1) // size + 1, self.width))
        rows = range(max(y // size, 0), min((y + side - 1) // size + 1, self.height))
        offset = x - columns.start * size, y + side - (rows.start + 1) * size
        cell, is_on_map = rows.start * self.width + columns.start, bool(rows and columns)
        self[pixel] = cell, offset, is_on_map
        return self[pixel]


_tile_cells = lru_cache(maxsize=32)(_TileCells)


def _sorted_into_layers(
    tiles: list[TileInstance], tile_cells: _TileCells
) -> dict[tuple[int, Point, float], dict[int, TileInstance]]:
    """Tiles by height, offset and alpha, then by cell. Each lies above those that it overlaps."""
    groups: dict[tuple[int, Point, float], dict[int, TileInstance]] = defaultdict(dict)
    heights = dict.fromkeys([tile.px for tile in tiles], 0)
    overlapping = _overlapping(heights, tile_cells)
    for tile in tiles:
        pixel = tile.px
        cell, offset, shows = tile_cells[pixel]
        part = heights[pixel]
        if pixel in overlapping:
            part = max(part, *[heights[other] for other in overlapping[pixel]])
        heights[pixel] = part + 1
        if shows:
            groups[part, offset, tile.alpha][cell] = tile
    if max(heights.values(), default=0) > MAX_STACK:
        raise ValueError(_TOO_HIGH)
    return groups


def _overlapping(pixels: Collection[Point], tile_cells: _TileCells) -> dict[Point, list[Point]]:
    """For a tile at each pixel, the pixels whose tiles overlap it. None do on a plain grid."""
    side, found = tile_cells.side, dict[Point, list[Point]]()
    if side == tile_cells.size and {tile_cells[at][1] for at in pixels} == {(0, 0)}:
        return found
    # Tiles whose corners lie in one square of their own size all overlap.
    squares: dict[Point, list[Point]] = defaultdict(list)
    for x, y in pixels:
        if tile_cells[x, y][2]:
            squares[x // side, y // side].append((x, y))
    if max(map(len, squares.values()), default=0) > MAX_STACK:
        raise ValueError(_TOO_HIGH)
    for (column, row), own in squares.items():
        beside = [at for dx, dy in ALL_STEPS for at in squares.get((column + dx, row + dy), ())]
        for x, y in own:
            near = [at for at in beside if abs(at[0] - x) < side and abs(at[1] - y) < side]
            found[x, y] = own + near
    return found


def _object(tile: TileInstance, number: int, gids: dict[int, int], side: int) -> Object:
    (x, y), gid = tile.px, gids[tile.id] | _FLIPS[tile.flips]
    return Object(id=number, x=x, y=y, width=side, height=side, gid=gid, opacity=tile.alpha)
